package vmiface

import (
	"slices"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/stubs"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// This file is deoptimization. Optimized code covers only the cases that its compiler expected. For any other, the frame's
// site says where each of the interpreter's values is, so the frame is replaced by one interpreted frame for each inlined
// call. Objects and locks that the compiler removed are made real, and the Host's interpreter takes over. That is slow, but
// rare, and it spares the code a general path beside each special one.

// A [FieldValue] with one of these offsets is no part of its [Object]. It serves code that knows only when it runs whether
// the object is still to be made. Unless it is zero, nothing is allocated and the other fields are ignored, but not the locks.
const (
	// OffsetExisting has the Reference that is the object. If that is InObjects, it names a later one.
	OffsetExisting = -8
	// OffsetAbsent has an Int that says that there is no object, and that references to it are null.
	OffsetAbsent = -4
)

// deoptimizeOnReturn serves a frame that was invalidated during a call, which has now returned.
func (t *Thread) deoptimizeOnReturn(routine.ID) stubs.Resumption {
	f := t.innermost()
	how := Resumption{Action: f.site.Action}
	if how.Action == Return {
		how.Result = Value(*stubs.SavedReg(f.sp, asm.R0))
		if f.site.Result == Float || f.site.Result == Double {
			how.Result = Value(*stubs.SavedFReg(f.sp, asm.F0))
		}
	}
	return t.deoptimize(&f, how, 0)
}

// deoptimize replaces the innermost native frame by interpreted ones and runs those to their end, as if the frame's caller
// had called the interpreter. A trap is noted for the next compilation, and retires the code.
func (t *Thread) deoptimize(f *walkedFrame, how Resumption, trap Trap) stubs.Resumption {
	r, err := t.interpretFrame(f, how, trap)
	if err != nil {
		return t.unwind(err)
	}
	return r
}

// interpretFrame is deoptimize, but leaves an error to its caller, so that unwinding takes no Go stack for each frame.
func (t *Thread) interpretFrame(f *walkedFrame, how Resumption, trap Trap) (stubs.Resumption, error) {
	state := f.site.State
	f.code.noteDeoptimization(state.Position, trap)
	if !t.overdraw(state.frameSizes()) {
		t.monitors.Release(f.site.enteredMonitors())
		t.dropFrame(f)
		return stubs.Resumption{}, t.Raise(Fault{Kind: StackOverflow})
	}
	base := mem.At[Frame](t.stackTop)
	r := rebuilding{Thread: t, from: *f}
	r.readObjects()
	r.pushFrames(state)
	t.dropFrame(f)
	if err := r.allocateObjects(how); err != nil {
		t.monitors.Release(f.site.enteredMonitors())
		t.unlinkFrame(base)
		return stubs.Resumption{}, err
	}
	r.noteSyncObjects(state)

	// Going on in the interpreter that entered the loop keeps the stack level, however often a loop changes hands.
	if act := t.activation(); act.osr && act.exit == act.base {
		t.ending.resumed = &Resumption{how.Action, how.Result}
		return stubs.Resumption{}, nil
	}
	t.nesting++
	result, err := t.rt.resumer.Resume(t, base, how)
	t.nesting--
	if err != nil {
		return stubs.Resumption{}, err
	}
	return t.finishCall(f.code.request.Method, result, nil), nil
}

// A rebuilding is a compiled frame on its way to being interpreted ones.
type rebuilding struct {
	*Thread
	from    walkedFrame // a copy, so that unwinding keeps its frames off Go's heap
	fields  []Value     // of all the site's objects, in order
	waiting []waitingSlot
}

// A waitingSlot is to hold an object that is not yet allocated.
type waitingSlot struct {
	slot *Value
	at   Location
}

func (r *rebuilding) read(at Location) Value {
	if at.Place == InObjects {
		return 0
	}
	value := r.from.read(at)
	if at.Half {
		value = Value(uint32(value))
	}
	return r.tag(at, value)
}

// tag puts a value into a tagged word, if its location asks for that. The zero Encoding changes nothing.
func (r *rebuilding) tag(at Location, value Value) Value {
	if at.Tag == Int {
		value = IntValue(value.Int())
	}
	return r.rt.Tagging().Of(at.Tag).Tag(value)
}

func (r *rebuilding) readObjects() {
	for _, object := range r.from.site.Objects {
		for _, field := range object.Fields {
			r.fields = append(r.fields, r.read(field.Location))
		}
	}
}

// pushFrames pushes the frames of a state, oldest first.
func (r *rebuilding) pushFrames(state *FrameState) {
	if state.Caller != nil {
		r.pushFrames(state.Caller)
	}
	frame := r.pushFrame(state.Method)
	frame.SetPC(state.PC)
	frame.v.SyncCount = uint32(state.Monitors)
	slots := frame.Slots()
	clear(slots)
	for _, slot := range state.Slots {
		slots[slot.Slot] = r.read(slot.Location)
		if slot.Place == InObjects {
			r.waiting = append(r.waiting, waitingSlot{&slots[slot.Slot], slot.Location})
		}
	}
}

// noteSyncObjects gives each new frame the first of its monitors.
func (r *rebuilding) noteSyncObjects(state *FrameState) {
	held := r.Monitors()
	for frame := r.Frame(); state != nil; frame, state = frame.Caller(), state.Caller {
		if state.Monitors > 0 {
			first := len(held) - state.Monitors
			frame.v.SyncObject = mem.Addr(held[first])
			held = held[:first]
		}
	}
}

// allocateObjects makes the objects that the code did without. If there is no room for them, the frames cannot go on.
func (r *rebuilding) allocateObjects(how Resumption) error {
	site := r.from.site
	if len(site.Objects) == 0 {
		return nil
	}
	defer r.Release(r.Mark())
	// Allocating may collect, and the compiled frame is gone. So all that it referred to is saved first.
	pending := r.Catch()
	kept := []Ref{pending}
	tagging := r.rt.Tagging()
	if how.Action == Return {
		kept = append(kept, tagging.referent(site.Result, how.Result))
	}
	r.eachField(func(_ int, field FieldValue, value Value) {
		kept = append(kept, tagging.referent(field.Kind, value))
	})
	for _, object := range site.Objects {
		kept = append(kept, object.Class.group.Anchor())
	}
	for _, ref := range kept {
		if err := r.Save(ref); err != nil {
			return err
		}
	}
	r.rebuildsForHandler = how.Action == Throw
	objects, isNew, err := r.findObjects()
	r.rebuildsForHandler = false
	if err != nil {
		return err
	}
	r.eachField(func(object int, field FieldValue, value Value) {
		if field.Place == InObjects {
			value = r.tag(field.Location, objects[field.Index].Value())
		}
		if isNew[object] && field.Offset >= 0 {
			r.Store(objects[object], field.Kind, int(field.Offset), value)
		}
	})
	mem.PublishFence() // their constructors' fences were removed with them
	for _, w := range r.waiting {
		*w.slot = r.tag(w.at, objects[w.at.Index].Value())
	}
	r.v.PendingException = mem.Addr(pending)
	return r.lockObjects(objects)
}

// findObjects returns the site's objects, and which of them it had to allocate. Those are still empty.
func (r *rebuilding) findObjects() (objects []Ref, isNew []bool, err error) {
	described := r.from.site.Objects
	objects, isNew = make([]Ref, len(described)), make([]bool, len(described))
	values := r.fields
	for i, object := range slices.Backward(described) {
		own := values[len(values)-len(object.Fields):]
		values = values[:len(values)-len(own)]
		var absent bool
		for j, field := range object.Fields {
			switch {
			case field.Offset == OffsetAbsent:
				absent = own[j].Int() != 0
			case field.Offset == OffsetExisting && field.Place == InObjects:
				objects[i] = objects[field.Index]
			case field.Offset == OffsetExisting:
				objects[i] = own[j].Ref()
			case object.Shared != Null:
				objects[i] = sharedBox(object.Shared, field, own[j])
			}
		}
		isNew[i] = objects[i] == Null && !absent
		if isNew[i] && object.Class.IsArray() {
			objects[i], err = r.NewArray(object.Class, object.Length)
		} else if isNew[i] {
			objects[i], err = r.New(object.Class)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return objects, isNew, nil
}

// sharedBox returns the element of an Object's Shared array that holds a value, or Null.
func sharedBox(shared Ref, field FieldValue, value Value) Ref {
	element := func(i int) Ref { return shared.Load(Reference, Reference.ElementOffset(i)).Ref() }
	index := uint64(value - element(0).Load(field.Kind, int(field.Offset)))
	if field.Kind != Long {
		index = uint64(uint32(index))
	}
	if index >= uint64(shared.Length()) {
		return Null
	}
	return element(int(index))
}

// lockObjects enters the monitors that the code did without, and puts each in its place among those that are held.
func (r *rebuilding) lockObjects(objects []Ref) error {
	site := r.from.site
	all := make([]Ref, site.State.monitors()) // the frames' monitors, in their right order
	first := len(r.Monitors()) - site.enteredMonitors()
	entered := slices.Clone(r.Monitors()[first:])
	for i, object := range site.Objects {
		for _, place := range object.Locks {
			if err := r.Enter(objects[i]); err != nil {
				r.monitors.Release(len(r.Monitors()) - first - len(entered))
				return err
			}
			all[place] = objects[i]
		}
	}
	for i := range all {
		if all[i] == Null {
			all[i], entered = entered[0], entered[1:]
		}
	}
	copy(r.Monitors()[first:], all)
	return nil
}

func (r *rebuilding) eachField(visit func(object int, field FieldValue, value Value)) {
	values := r.fields
	for i, object := range r.from.site.Objects {
		for _, field := range object.Fields {
			visit(i, field, values[0])
			values = values[1:]
		}
	}
}
