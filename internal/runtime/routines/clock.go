package routines

import (
	"sync"
	"sync/atomic"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/runtime/mem"
)

// The kernel maps a library into each process, the vDSO, whose clock_gettime needs no system call. On amd64 the routines call
// that. On arm64 only Go may: its signal handler finds no goroutine while the vDSO runs, unless Go has made the call.

// A clockID is an argument of clock_gettime.
type clockID int

const wallClock, monotonicClock clockID = 0, 1

// clockGettime is the function's address once that has been found.
var clockGettime atomic.Uintptr

// FindClock lets the routines that read a clock do so without Go, where they can. It is called when one first reaches Go.
var FindClock = sync.OnceFunc(func() { clockGettime.Store(uintptr(findClockGettime())) })

func readClock(id clockID) body {
	return func(e *emitter) {
		if e.Arch() == asm.AMD64 {
			e.callClockGettime(id)
		}
		e.toGo()
	}
}

// callClockGettime goes on to the next instruction only if there is no such function. C keeps asm.Thread and asm.G.
func (e *emitter) callClockGettime(id clockID) {
	const cFirst, cSecond = asm.R5, asm.R4 // rdi and rsi
	const frameSize, seconds, nanoseconds = 32, 0, 8
	missing := e.NewLabel()
	e.Mov(asm.W64, asm.R0, asm.Imm(mem.Of(&clockGettime)))
	e.Load(asm.U64, asm.R0, asm.At(asm.R0, 0))
	e.Branch(asm.W64, asm.Eq, asm.R0, asm.Imm(0), missing)
	e.Enter(frameSize)
	e.Mov(asm.W32, cFirst, asm.Imm(id))
	e.Lea(cSecond, asm.At(asm.SP, 0))
	e.Call(asm.R0)
	e.Load(asm.U64, asm.R0, asm.At(asm.SP, seconds))
	e.Mul(asm.W64, asm.R0, asm.R0, asm.Imm(1e9))
	e.Add(asm.W64, asm.R0, asm.R0, asm.At(asm.SP, nanoseconds))
	e.Leave(frameSize)
	e.Ret()
	e.Bind(missing)
}
