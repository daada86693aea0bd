package vmiface

import (
	"errors"

	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/view"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/stubs"
)

// This file takes exceptions and aborts through compiled frames. Calls return no status, so code that does not throw pays
// nothing. A routine that fails looks up each frame by its return address, and drops frames until one may catch. That one
// goes on at its jump buffer or its handler, or else is deoptimized, for the interpreter to search its handlers.

// activation returns the newest one.
func (t *Thread) activation() *activation { return &t.activations[len(t.activations)-1] }

// innermost describes the frame that made the upcall in progress.
func (t *Thread) innermost() (f walkedFrame) {
	t.nativeFrame(&f, t.activation().exit, t.v.Frame)
	return f
}

// dropFrame discards the innermost native frame. The upcall in progress becomes its caller's.
func (t *Thread) dropFrame(f *walkedFrame) {
	if f.patched {
		delete(t.patched, f.sp)
	}
	act := t.activation()
	act.exit, act.saved = f.end(), false
	t.context.SetSP(act.exit)
}

// abandon is dropFrame for a frame that ends early, with its record and monitors.
func (t *Thread) abandon(f *walkedFrame) {
	if f.record != nil {
		t.monitors.Release(f.record.Monitors())
		t.v.Frame, t.v.SavedRefsIndex = f.record.v.Caller, f.record.v.OldIndex
	} else if f.site != nil {
		t.monitors.Release(f.site.enteredMonitors())
	}
	t.dropFrame(f)
}

// unwind ends the upcall in progress with an exception or an abort: at a handler, or else by ending the activation.
func (t *Thread) unwind(err error) stubs.Resumption {
	act := t.activation()
	for ; act.exit < act.base; act = t.activation() {
		f := t.innermost()
		if err != ErrThrown && errors.Is(err, ErrUnwinding) {
			err = t.cleanUp(&f)
			if err == nil {
				return stubs.Resumption{}
			}
			continue
		}
		if err != ErrThrown || !f.mayCatch() {
			t.abandon(&f)
			continue
		}
		r, next := t.catchIn(&f)
		if next == nil {
			return r
		}
		err = next // the frame went on in the interpreter, and ended with this
	}
	t.monitors.ReleaseTo(act.locks)
	t.ending.err = err
	return stubs.Resumption{}
}

func (f *walkedFrame) hasJumpBuffer() bool { return f.record != nil && f.record.v.PCOrJumpBuffer != 0 }

func (f *walkedFrame) hasHandler() bool { return f.site != nil && f.site.Handler != 0 && !f.patched }

func (f *walkedFrame) mayCatch() bool {
	return f.hasJumpBuffer() || f.hasHandler() || f.site != nil && f.site.State.catches()
}

// catchIn hands the pending exception to a frame that may catch it. After an error the frame is gone.
func (t *Thread) catchIn(f *walkedFrame) (stubs.Resumption, error) {
	switch {
	case f.hasJumpBuffer():
		buffer := mem.At[view.JumpBuffer](mem.Addr(f.record.v.PCOrJumpBuffer))
		*stubs.ReturnAddress(Addr(buffer.SP)) = Addr(buffer.PC)
		t.context.SetSP(Addr(buffer.SP))
		return stubs.Resumption{Result: 1}, nil // as a second return from routine.SetJump
	case f.hasHandler():
		*stubs.ReturnAddress(f.sp) = f.code.block.Addr + Addr(f.site.Handler)
		return stubs.Resumption{Result: uint64(t.Catch())}, nil
	}
	var trap Trap
	switch {
	case f.patched: // the frame was bound for the interpreter anyway, so the code is not to blame
	case f.site.Action == Return:
		trap = TrapException
	default:
		trap = f.site.Trap
	}
	return t.interpretFrame(f, Resumption{Action: Throw}, trap)
}

// finishCall gives the outcome of a method that ran in Go to its compiled caller.
func (t *Thread) finishCall(m *Method, result Value, err error) stubs.Resumption {
	if err != nil {
		return t.unwind(err)
	}
	if m.result.Size() < layout.WordSize {
		result = Value(uint32(result))
	}
	return stubs.Resumption{Result: uint64(result)}
}
