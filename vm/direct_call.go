package vm

import (
	"context"
	"reflect"

	"github.com/jitvm/jitvm/internal/runtime/regabi"
	"github.com/jitvm/jitvm/vmiface"
)

// This file makes the calls that direct.go plans.

// callAnywhere is a regabi.Body for any member, on any thread.
func (d *directCall) callAnywhere(r *regabi.Registers, keep func()) error {
	err := d.vm.withThread(d.contextIn(r), func(t *vmiface.Thread) error {
		var slots [maxDirectSlots]vmiface.Value
		if err := d.takeArguments(t, r, &slots); err != nil {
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

// takeAsBefore reports whether the arguments are in range and of the same classes as last time, so that the target is too.
// It saves no object, so the call must follow with no sync point between.
func (d *directCall) takeAsBefore(r *regabi.Registers, slots *[maxDirectSlots]vmiface.Value) bool {
	if !d.repeats {
		return false
	}
	for _, a := range d.numbers {
		n, fits := a.read(r)
		if !fits {
			return false
		}
		slots[a.slot%maxDirectSlots] = vmiface.Value(n)
	}
	for _, a := range d.interfaces {
		if held := r.Word(a.offset); held != a.heldType && held != 0 {
			return false
		}
	}
	for _, a := range d.references {
		ref := vmiface.Null
		if o := regabi.PointerAt[Object](r, a.pointer); o != nil {
			handle := o.handle.Load()
			if handle == nil || o.class != a.class {
				return false
			}
			ref = handle.Ref()
		}
		slots[a.slot%maxDirectSlots] = ref.Value()
	}
	return slots[0] != 0 || d.isStatic
}

// takeAnew checks and converts the arguments, finds the target, and notes all that for takeAsBefore.
func (d *directCall) takeAnew(c *caller, r *regabi.Registers) (err error) {
	t := c.Thread
	d.repeats = false
	if err := d.takeArguments(t, r, &c.slots); err != nil {
		return err
	}
	vmiface.PublishFence() // of the objects that it has built
	if d.isStatic {
		d.target, err = d.method, t.Initialize(d.method.Class())
	} else {
		d.target, err = selectTarget(t, d.method, c.slots[0].Ref())
	}
	if err != nil {
		return err
	}
	for _, a := range d.references {
		if !a.note(r) {
			return nil
		}
	}
	d.repeats = true
	return nil
}

// note remembers an argument that has passed its checks, and reports whether that is null or a handle.
func (a *directReference) note(r *regabi.Registers) bool {
	o, ok := a.object(r)
	switch {
	case !ok || o != regabi.PointerAt[Object](r, a.pointer): // as in a struct that merely has one
		return false
	case o != nil:
		a.class, a.heldType = o.class, r.Word(a.offset)
	}
	return true
}

// read returns an argument's slot, or else the number that does not fit.
func (a *directNumber) read(r *regabi.Registers) (n int64, fits bool) {
	n = int64((r.Word(a.offset)&a.mask ^ a.sign) - a.sign)
	return n, !a.isInt || int64(int32(n)) == n
}

// object returns the Object that an argument is or holds, and false if it needs a conversion.
func (a *directReference) object(r *regabi.Registers) (o *Object, ok bool) {
	switch a.crossing {
	case crossString:
		return nil, false
	case crossHandle:
		return regabi.PointerAt[Object](r, a.pointer), true
	}
	held := a.held(r)
	o, ok = objectOf(held)
	return o, ok || held == nil
}

// held returns what an argument of an interface type holds. All interfaces with methods tell its type in the same way.
func (a *directReference) held(r *regabi.Registers) any {
	if a.crossing == crossAny {
		return *regabi.As[any](r, a.word)
	}
	return *regabi.As[Instance](r, a.word)
}

// takeArguments converts them all, and saves the objects.
func (d *directCall) takeArguments(t *vmiface.Thread, r *regabi.Registers, slots *[maxDirectSlots]vmiface.Value) error {
	for _, a := range d.numbers {
		n, fits := a.read(r)
		if !fits {
			return errArgument(a.param, errRange(n))
		}
		slots[a.slot] = vmiface.Value(n)
	}
	for _, a := range d.references {
		value, err := d.takeReference(t, r, a)
		if err != nil {
			return errArgument(a.param, err)
		}
		slots[a.slot] = value
	}
	return nil
}

func (d *directCall) takeReference(t *vmiface.Thread, r *regabi.Registers, a *directReference) (vmiface.Value, error) {
	if a.crossing == crossString {
		str, err := d.vm.classes.NewString(t, *regabi.As[string](r, a.word))
		return str.Value(), err
	}
	x, to := d.vm.trip(t), d.java.params[a.param]
	if o, ok := a.object(r); ok {
		return x.encodeObject(o, to)
	}
	return x.encode(reflect.ValueOf(a.held(r)), to, false)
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
