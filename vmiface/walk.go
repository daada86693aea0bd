package vmiface

import (
	"fmt"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/mem"
	"github.com/jitvm/jitvm/stubs"
)

// A walkedFrame is a frame of any of the three kinds: interpreted (no code), compiled with side tables (a site), or
// compiled with neither or with a frame record of its own.
type walkedFrame struct {
	record  *Frame
	code    *Code
	site    *Site
	sp      Addr
	saved   bool // the frame's registers lie below sp
	patched bool // its return address leads to deoptimization
}

// walk yields the thread's frames, newest first. The thread is the caller's own or is stopped. Frame records form one
// chain through both stacks; each activation knows where its native frames belong in it.
func (t *Thread) walk(yield func(*walkedFrame) bool) {
	var f walkedFrame
	record := t.v.Frame
	interpreted := func(until mem.Addr) bool {
		for record != until && t.region.Contains(record) {
			f = walkedFrame{record: mem.At[Frame](record)}
			record = f.record.v.Caller
			if !yield(&f) {
				return false
			}
		}
		return true
	}
	for i := len(t.activations) - 1; i >= 0; i-- {
		act := &t.activations[i]
		if !interpreted(act.record) {
			return
		}
		for sp := act.exit; sp < act.base; sp += Addr(f.code.frameSize) {
			t.nativeFrame(&f, sp, record)
			f.saved = act.saved && sp == act.exit
			if f.record != nil {
				record = f.record.v.Caller
			}
			if !yield(&f) {
				return
			}
		}
	}
	interpreted(0)
}

// nativeFrame describes the compiled frame at sp. It owns the record if that lies inside it.
func (t *Thread) nativeFrame(f *walkedFrame, sp Addr, record mem.Addr) {
	*f = walkedFrame{sp: sp}
	pc := t.detached.pc
	if sp != t.detached.sp {
		pc = *stubs.ReturnAddress(sp)
	}
	if pc == t.rt.code.native.Load().deoptReturn {
		pc, f.patched = t.patched[sp], true
	}
	if f.code = t.rt.code.containing(pc); f.code == nil {
		panic(fmt.Sprintf("vmiface: return address %#x is in no installed code: is a FrameSize wrong?", pc))
	}
	f.site = f.code.siteAt(int(pc - f.code.addr))
	if Addr(record)-sp < Addr(f.code.frameSize) {
		f.record = mem.At[Frame](record)
	}
}

// read returns the value at a location of a compiled frame.
func (f *walkedFrame) read(at Location) Value {
	switch at.Place {
	case InReg:
		return Value(*stubs.SavedReg(f.sp, asm.Reg(at.Index)))
	case InFReg:
		return Value(*stubs.SavedFReg(f.sp, asm.FReg(at.Index)))
	case OnStack:
		return *mem.At[Value](mem.Addr(f.sp).Add(int(at.Index)))
	}
	return f.code.constants[at.Index]
}

// A Position is an instruction of a method. PC is -1 where it is not known.
type Position struct {
	Method *Method
	PC     int
}

// Stack yields the thread's calls, newest first, the same whether they are interpreted, compiled or inlined. The thread
// must be the caller's own, or be stopped by Runtime.Inspect.
func (t *Thread) Stack(yield func(Position) bool) {
	for f := range t.walk {
		at := Position{PC: -1}
		switch {
		case f.code == nil:
			at = Position{t.MethodOf(f.record), f.record.PC()}
		case f.site != nil && f.site.State != nil:
			for state := f.site.State; state != nil; state = state.Caller {
				if !yield(state.Position) {
					return
				}
			}
			continue
		case f.record != nil:
			at = Position{t.MethodOf(f.record), int(f.record.v.Position)}
		default:
			at.Method = f.code.request.Method
		}
		if !yield(at) {
			return
		}
	}
}

// Position returns the first of Stack. Its Method is nil if the thread is in no call.
func (t *Thread) Position() Position {
	for at := range t.Stack {
		return at
	}
	return Position{PC: -1}
}

// Inspect stops the world and calls look for each thread, saying whether it had been running. self is the calling
// thread if that is running, and otherwise nil.
func (rt *Runtime) Inspect(self *Thread, look func(t *Thread, running bool)) {
	rt.stopTheWorld(self, func() {
		for _, t := range rt.world.threads {
			look(t, t.wasRunning)
		}
	})
}
