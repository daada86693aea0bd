//go:build linux && (amd64 || arm64)

package jni

import (
	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/cabi"
	"github.com/jitvm/jitvm/internal/mem"
	"github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// hotCalls is the number of calls after which a method gets a stub.
const hotCalls = 500

// installStub has compiled code call the method through a stub that builds the block in its own frame, in place of an
// interpreter frame and a copy in Go. If there is no room for one, calls go on as before.
func (n *method) installStub() {
	// A VM that only interprets has no code address for any method. Go enters a synchronized method's monitor.
	if n.m.CodeAddress() == 0 || n.m.Access().Has(vmiface.Synchronized) {
		return
	}
	compilation, err := n.emitStub()
	if err != nil {
		return
	}
	size := len(compilation.Code.Bytes)
	at, err := n.rt.AllocCode(2*size+vmiface.PageSize(), size)
	if err != nil {
		return
	}
	n.rt.ServeForeign(n.serveStub)
	if n.rt.WriteCode(at, compilation.Code) == nil {
		_, _ = n.m.RegisterNativeStub(vmiface.Placement{Code: at, FrameSize: compilation.FrameSize}) // fails only in a closed runtime
	}
}

// emitStub lays the frame out as the block, and above it the words to which the jobjects point. The frame has no map, so
// the collector finds the references there by itself.
func (n *method) emitStub() (*vmiface.Compilation, error) {
	word := func(i int) asm.Mem { return asm.At(asm.SP, i*cabi.WordSize) }
	e := vmiface.NewEmitter(vmiface.Request{Method: n.m, Arch: cabi.Host})
	held := n.firstSlot + n.m.ArgSlots()
	e.Prologue(held+len(n.refs), false)
	n.m.Signature().EmitStoreArgs(e.Assembler, word(n.firstSlot))
	for i, slot := range n.refs {
		null := e.NewLabel()
		e.Load(asm.U64, asm.R0, word(n.firstSlot+slot))
		e.Store(asm.U64, word(held+i), asm.R0)
		e.Branch(asm.W64, asm.Eq, asm.R0, asm.Imm(0), null)
		e.Lea(asm.R0, word(held+i))
		e.Store(asm.U64, word(n.firstSlot+slot), asm.R0)
		e.Bind(null)
	}
	if n.class != 0 {
		e.Mov(asm.W64, asm.R0, asm.Imm(n.class))
		e.Store(asm.U64, word(blockClass), asm.R0)
	}
	e.Store(asm.U64, word(blockFunction), asm.Imm(n.m.Index()))
	e.CallRoutine(routine.CallForeign, nil)
	e.Return()
	return e.Finish()
}

// serveStub is Go's part of every stub, which has left its method's index in the place of the function.
func (b *bridge) serveStub(t *vmiface.Thread, frame vmiface.Addr) (vmiface.Value, error) {
	block := mem.At[blockHead](mem.Addr(frame))
	n := b.methods.Get(uint32(block[blockFunction]))
	function := n.function.Load()
	e, ok := t.Companion().(*env)
	if !ok || function == 0 {
		var err error
		if e, function, err = n.prepare(t); err != nil {
			return 0, err
		}
	}
	block[blockFunction], block[blockEnv] = uint64(function), uint64(e.addr())
	return e.callC(n.stub, block, n.result)
}
