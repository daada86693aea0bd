package vm

import (
	"context"

	"github.com/jitvm/jitvm/internal/runtime/regabi"
	"github.com/jitvm/jitvm/vmiface"
)

// This file makes the calls that direct.go plans.

// callAnywhere is a regabi.Body for any member, on any thread.
func (d *directCall) callAnywhere(r *regabi.Registers, keep func()) error {
	err := d.vm.withThread(d.contextIn(r), func(t *vmiface.Thread) error {
		var slots [maxDirectSlots]vmiface.Value
		if err := d.takeStrings(t, r, &slots); err != nil {
			return err
		}
		if err := d.takeOthers(t, r, &slots); err != nil {
			return err
		}
		result, err := d.perform(t, slots[:d.slots])
		if err != nil {
			return err
		}
		return d.giveResult(t, r, result)
	})
	if err == nil && keep != nil {
		keep()
	}
	return err
}

// outermost returns callAnywhere for a method. It takes the commonest case, in which the pool's first thread is idle, past the
// layers of withThread and Thread.Invoke, which take longer than the call itself. A method value would be one more.
//
//go:noinline
func (d *directCall) outermost() regabi.Body {
	v, c, t := d.vm, d.vm.idle.first, d.vm.idle.first.Thread
	threads, slots := v.library.Threads, c.slots[:d.slots]
	return func(r *regabi.Registers, keep func()) error {
		if keep != nil || v.scopes.Load() > 0 && d.contextIn(r).Done() != nil || t.BeginRun() != nil {
			return d.callAnywhere(r, keep)
		}
		defer t.EndRun()
		if isSameContext(c.ctx, d.contextIn(r)) && (!c.mayEnd || c.ctx.Err() == nil) && threads.Stopped() == nil {
			threads.ClearSignals(t)
		} else if err := v.beginCall(d.contextIn(r), d.contextIn(r).Done(), c); err != nil {
			return v.endCall(c, err)
		}
		if len(d.strings) > 0 {
			if err := d.takeStrings(t, r, &c.slots); err != nil {
				return v.endCall(c, err)
			}
		}
		if !d.takeAsBefore(r, &c.slots) {
			if err := d.takeAnew(c, r); err != nil {
				return v.endCall(c, err)
			}
		}
		result, err := t.Call(d.target, slots)
		switch {
		case err != nil:
		case d.returnsReference:
			err = d.giveResult(t, r, result)
		default:
			d.giveNumber(r, result)
		}
		if err != nil || t.Supervisor() != nil {
			return v.endCall(c, err)
		}
		return nil // and the thread stays ready for the context
	}
}

// contextIn returns the context among the arguments, if there is one.
func (d *directCall) contextIn(r *regabi.Registers) context.Context {
	if d.hasContext {
		return *regabi.As[context.Context](r, 0)
	}
	return context.Background()
}

// giveResult gets a reference that may not be saved, and reaches no sync point before it has a handle.
func (d *directCall) giveResult(t *vmiface.Thread, r *regabi.Registers, result vmiface.Value) error {
	switch d.returns {
	case crossSigned, crossUnsigned, crossFloat:
		d.giveNumber(r, result)
	case crossString:
		text := ""
		if result.Ref() != vmiface.Null {
			text = d.vm.classes.GoString(result.Ref())
		}
		regabi.ReturnString(r, text)
	case crossHandle:
		o, err := d.vm.trip(t).decodeHandle(result.Ref(), d.result)
		regabi.ReturnPointer(r, o)
		return err
	}
	return nil
}

// giveNumber sets both sorts of register, since the caller ignores the other.
func (d *directCall) giveNumber(r *regabi.Registers, result vmiface.Value) {
	r.Ints[0] = uint64(int64(result) << (d.aboveResult & 63) >> (d.aboveResult & 63))
	r.Floats[0] = uint64(result)
}
