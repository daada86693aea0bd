package vmiface

import (
	"fmt"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/stubs"
)

// This file is the stack walker, which serves the collector, exceptions, stack traces, sampling and the freeing of code. A
// thread has two stacks. Interpreted frames lie on one, each with a record that points to the one before. Compiled frames lie
// on the other, with no such link: the return address finds the code, and the code's frame size finds the caller. So a
// compiled call keeps no books, and a walk pays one look-up for each frame.

// A walkedFrame is an interpreted or a compiled frame.
type walkedFrame struct {
	record  *Frame // nil in a compiled frame, unless its code keeps a record as the interpreter does
	code    *Code  // nil in an interpreted frame
	site    *Site  // nil unless the compiler has described the call that the frame is in
	sp      Addr
	saved   bool // the frame's registers lie below sp
	patched bool // its return address leads to deoptimization
}

// end returns the stack pointer of a compiled frame's caller.
func (f *walkedFrame) end() Addr { return f.sp + Addr(f.code.block.FrameSize) }

// walk yields the thread's frames, newest first. The thread is the caller's own or is stopped. Frame records form one
// chain through both stacks; each activation knows where its native frames belong in it.
func (t *Thread) walk(yield func(*walkedFrame) bool) {
	var f walkedFrame
	record := t.v.Frame
	// interpreted yields the records on the interpreter's stack, down to until or to one that lies in a compiled frame.
	interpreted := func(until mem.Addr) bool {
		for record != until && t.slot.Interprets(record) {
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
		for sp := act.exit; sp < act.base; sp = f.end() {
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
	if pc == t.rt.code.DeoptReturn() {
		pc, f.patched = t.patched[sp], true
	}
	f.code = codeOf(t.rt.code.Containing(pc))
	if f.code == nil {
		panic(fmt.Sprintf("vmiface: return address %#x is in no installed code: is a FrameSize wrong?", pc))
	}
	f.site = f.code.sites.at(int(pc - f.code.block.Addr))
	if sp <= Addr(record) && Addr(record) < f.end() {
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

// A Level is one call in a thread's stack.
type Level struct {
	Position
	// Code is nil in a call that is interpreted or written in Go. Inlined says that the next level is in the same frame.
	Code    *Code
	Inlined bool
	// Monitors is the number that the call has entered, as far as its code says.
	Monitors int
}

// Levels yields the thread's calls, newest first. The thread must be the caller's own, or be stopped by Runtime.Inspect.
func (t *Thread) Levels(yield func(Level) bool) {
	for f := range t.walk {
		if !t.levelsOf(f, yield) {
			return
		}
	}
}

// levelsOf yields the calls in one frame, and reports whether to go on.
func (t *Thread) levelsOf(f *walkedFrame, yield func(Level) bool) bool {
	level := Level{Code: f.code}
	switch {
	case f.code == nil:
		level.Position, level.Monitors = Position{t.MethodOf(f.record), f.record.PC()}, int(f.record.v.SyncCount)
	case f.site != nil && f.site.State != nil:
		for state := f.site.State; state != nil; state = state.Caller {
			if !yield(Level{state.Position, f.code, state.Caller != nil, state.Monitors}) {
				return false
			}
		}
		return true
	case f.record != nil:
		level.Position, level.Monitors = Position{t.MethodOf(f.record), int(f.record.v.Position)}, int(f.record.v.SyncCount)
	default:
		level.Position = Position{f.code.request.Method, -1}
	}
	return yield(level)
}

// Stack yields the positions of Levels, which are the same whether calls are interpreted, compiled or inlined.
func (t *Thread) Stack(yield func(Position) bool) {
	for level := range t.Levels {
		if !yield(level.Position) {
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
