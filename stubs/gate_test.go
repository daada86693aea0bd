//go:build linux && (amd64 || arm64)

package stubs

import (
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/layout"
)

func TestCallReturnsBothResultRegisters(t *testing.T) {
	r := newRig(t)
	code := r.place(func(a *asm.Assembler) {
		a.Add(asm.W64, asm.R0, MethodReg, asm.At(SlotsReg, 0))
		a.FLoad(asm.W64, asm.F0, asm.At(SlotsReg, 8))
		a.Ret()
	})
	slots := []uint64{40, 0x0123456789abcdef}
	r0, f0 := r.Call(r.gate, code, 2, &slots[0])
	assert.Equal(t, uint64(42), r0)
	assert.Equal(t, slots[1], f0)
}

// adder places code that adds its argument, kept in its frame, to the result of an upcall.
func (r *rig) adder() asm.Addr {
	upcall := r.routine(7)
	return r.place(func(a *asm.Assembler) {
		a.Enter(32)
		a.Load(asm.U64, asm.R0, asm.At(SlotsReg, 0))
		a.Store(asm.U64, asm.At(asm.SP, 0), asm.R0)
		a.CallNear(upcall)
		a.Add(asm.W64, asm.R0, asm.R0, asm.At(asm.SP, 0))
		a.Leave(32)
		a.Ret()
	})
}

func TestCallsNestWhileGoStackMoves(t *testing.T) {
	const depth = 5000
	r := newRig(t)
	code, sp, left := r.adder(), r.SP(), uint64(depth)
	r.serve = func(n Upcall) Resumption {
		require.Equal(t, Upcall(7), n)
		if left--; left == 0 {
			runtime.GC()
			return Resumption{}
		}
		return Resumption{Result: r.run(code, left)}
	}
	assert.Equal(t, uint64(depth*(depth+1)/2), r.run(code, depth))
	assert.Equal(t, sp, r.SP())
}

//go:noinline
func recurse(n int) uint64 {
	var ballast [64]uint64
	if n > 0 {
		ballast[n%64] = recurse(n-1) + 1
	}
	return ballast[n%64]
}

func TestUpcallMayGrowAndShrinkGoStack(t *testing.T) {
	r := newRig(t)
	code := r.adder()
	r.serve = func(Upcall) Resumption {
		defer runtime.GC()
		return Resumption{Result: recurse(20_000)}
	}
	for i := range uint64(4) {
		assert.Equal(t, 20_000+i, r.run(code, i))
	}
}

func TestPanicPassesThroughTheGate(t *testing.T) {
	r := newRig(t)
	code, level := r.adder(), 0
	r.serve = func(Upcall) Resumption {
		switch level++; level {
		case 1:
			sp := r.SP()
			assert.PanicsWithValue(t, "deep", func() { r.run(code, 1000) })
			r.SetSP(sp)
			return Resumption{Result: r.run(code, 20)}
		case 2:
			return Resumption{Result: r.run(code, 1000)}
		case 3:
			panic("deep")
		}
		return Resumption{Result: 300}
	}
	assert.Equal(t, uint64(321), r.run(code, 1))
}

func TestHandlerMayEndTheCall(t *testing.T) {
	r := newRig(t)
	code, base := r.adder(), r.CallSP()
	r.serve = func(Upcall) Resumption {
		assert.Equal(t, r.gate.Leave(), *ReturnAddress(base))
		r.SetSP(base)
		return Resumption{Result: 5}
	}
	assert.Equal(t, uint64(5), r.run(code, 1000))
}

func TestSavingUpcallKeepsEveryRegister(t *testing.T) {
	r := newRig(t)
	arch, _ := asm.Host()
	saving := r.place(func(a *asm.Assembler) { r.gate.EmitSavingUpcall(a, 1) })
	code := r.place(func(a *asm.Assembler) {
		a.Enter(16)
		for i := range arch.Regs() {
			a.Mov(asm.W64, asm.R0+asm.Reg(i), asm.Imm(1<<40+i))
		}
		for i := range arch.FRegs() {
			a.FConst(asm.W64, asm.F0+asm.FReg(i), 2<<40+uint64(i))
		}
		a.CallNear(saving)
		a.CallNear(saving)
		a.Leave(16)
		a.Ret()
	})
	nested := r.place(func(a *asm.Assembler) { a.Enter(16); a.Leave(16); a.Ret() })
	var calls uint64
	r.serve = func(Upcall) Resumption {
		r.run(nested)
		for i := range arch.Regs() {
			reg := SavedReg(r.SP(), asm.R0+asm.Reg(i))
			assert.Equal(t, 1<<40+uint64(i)+calls, *reg)
			*reg++
		}
		for i := range arch.FRegs() {
			assert.Equal(t, 2<<40+uint64(i), *SavedFReg(r.SP(), asm.F0+asm.FReg(i)))
		}
		calls++
		return Resumption{Restore: true}
	}
	assert.Equal(t, uint64(1<<40+2), r.run(code))
}

// If Go's preemption word moves, this test hangs in runtime.GC.
func TestSpinningCodeLetsGoCollect(t *testing.T) {
	for _, procs := range []int{1, 4} {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(procs))
		r := newRig(t)
		upcall := r.routine(0)
		code := r.place(func(a *asm.Assembler) {
			spin, slow := a.NewLabel(), a.NewLabel()
			a.Enter(16)
			a.Bind(slow)
			a.CallNear(upcall)
			a.Bind(spin)
			EmitGoPoll(a, slow)
			a.Jump(spin)
		})
		var upcalls atomic.Int64
		started, base := make(chan struct{}), r.CallSP()
		r.serve = func(Upcall) Resumption {
			if upcalls.Add(1) == 1 {
				close(started)
			}
			if r.thread.Reschedule.Load() < 0 {
				r.SetSP(base)
			}
			return Resumption{}
		}
		var spinner sync.WaitGroup
		spinner.Go(func() { r.run(code) })
		<-started
		for range 3 {
			runtime.GC()
		}
		assert.Greater(t, upcalls.Load(), int64(1), "Go interrupted the loop")
		r.thread.Reschedule.Store(-1)
		spinner.Wait()
		assert.Less(t, upcalls.Load(), int64(100_000), "the poll is taken only on request")
	}
}

func TestNoMappingIsWritableAndExecutable(t *testing.T) {
	r := newRig(t)
	r.serve = func(Upcall) Resumption {
		maps, err := os.ReadFile("/proc/self/maps")
		require.NoError(t, err)
		var views uint64
		for line := range strings.Lines(string(maps)) {
			permissions := strings.Fields(line)[1]
			assert.NotContains(t, permissions, "wx", line)
			if strings.Contains(line, "jitvm-code") && permissions == "r-xs" {
				views++
			}
		}
		return Resumption{Result: views}
	}
	assert.NotZero(t, r.run(r.adder(), 0), "the cache is among the mappings")
}

func TestContextNeedsAStack(t *testing.T) {
	_, err := NewContext(0, nil)
	assert.ErrorContains(t, err, "0 bytes")
}

func TestStackLimitLeavesTheSlack(t *testing.T) {
	r := newRig(t)
	assert.GreaterOrEqual(t, int(r.thread.NativeStackLimit-r.stack.Bottom()), layout.NativeStackSlack+redZone)
}
