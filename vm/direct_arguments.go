package vm

import (
	"reflect"

	"github.com/jitvm/jitvm/internal/runtime/regabi"
	"github.com/jitvm/jitvm/vmiface"
)

// This file takes the arguments of a direct call from Go's registers to a method's slots.

// takeAsBefore takes all but the strings, if they are in range and of the same classes as last time, so that the target is too.
// It saves no object, so the call must follow with no sync point between.
func (d *directCall) takeAsBefore(r *regabi.Registers, slots *[maxDirectSlots]vmiface.Value) bool {
	if !d.repeats {
		return false
	}
	d.takeCopies(r, slots)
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
	for _, a := range d.objects {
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

// takeAnew checks and converts all but the strings, finds the target, and notes all that for takeAsBefore.
func (d *directCall) takeAnew(c *caller, r *regabi.Registers) (err error) {
	t := c.Thread
	d.repeats = false
	if err := d.takeOthers(t, r, &c.slots); err != nil {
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
	for _, a := range d.objects {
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
	n = int64(r.Word(a.offset)) << (a.unused & 63) >> (a.unused & 63)
	return n, !a.isInt || int64(int32(n)) == n
}

// object returns the Object that an argument is or holds, and false if it needs a conversion.
func (a *directReference) object(r *regabi.Registers) (o *Object, ok bool) {
	if a.crossing == crossHandle {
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

// takeStrings makes them, and saves them.
func (d *directCall) takeStrings(t *vmiface.Thread, r *regabi.Registers, slots *[maxDirectSlots]vmiface.Value) error {
	for _, a := range d.strings {
		str, err := d.vm.classes.NewString(t, *regabi.As[string](r, a.word))
		if err != nil {
			return errArgument(a.param, err)
		}
		slots[a.slot] = str.Value()
	}
	vmiface.PublishFence()
	return nil
}

func (d *directCall) takeCopies(r *regabi.Registers, slots *[maxDirectSlots]vmiface.Value) {
	for _, a := range d.copies {
		slots[a.slot%maxDirectSlots] = vmiface.Value(r.Word(int(a.offset)) & a.mask)
	}
}

// takeOthers converts all but the strings, and saves the objects.
func (d *directCall) takeOthers(t *vmiface.Thread, r *regabi.Registers, slots *[maxDirectSlots]vmiface.Value) error {
	d.takeCopies(r, slots)
	for _, a := range d.numbers {
		n, fits := a.read(r)
		if !fits {
			return errArgument(a.param, errRange(n))
		}
		slots[a.slot] = vmiface.Value(n)
	}
	for _, a := range d.objects {
		value, err := d.takeObject(t, r, a)
		if err != nil {
			return errArgument(a.param, err)
		}
		slots[a.slot] = value
	}
	return nil
}

func (d *directCall) takeObject(t *vmiface.Thread, r *regabi.Registers, a *directReference) (vmiface.Value, error) {
	x, to := d.vm.trip(t), d.java.params[a.param]
	if o, ok := a.object(r); ok {
		return x.encodeObject(o, to)
	}
	return x.encode(reflect.ValueOf(a.held(r)), to, false)
}
