package frontend

import (
	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// byteArray marks an array that is known to be of bytes. The same instructions serve arrays of booleans.
const byteArray = ssa.Marked

func (b *builder) fence(kind asm.FenceKind) *ssa.Value {
	v := b.NewValue(ssa.Fence, ssa.Void)
	v.Aux = int64(kind)
	return b.block.Append(v)
}

// initialize makes sure that a class is initialised, or being so by this thread, as it is in its own static methods.
func (b *builder) initialize(c *vmiface.Class) {
	if c.IsInitialized() {
		return
	}
	for s := b.scope; s != nil; s = s.caller {
		if s.Class() == c && s.Access().Has(vmiface.Static) {
			return
		}
	}
	state := b.load(ssa.LoadRaw, vmiface.Byte, layout.ClassStateAndAccess, b.Descriptor(c))
	ready, pending := b.split(ssa.Eq, state, b.Int(layout.StateInitialized), 1-rare)
	b.follow(pending)
	v := b.routine(routine.InitializeClass, ssa.Void, b.Descriptor(c))
	v.State = b.stateBefore()
	b.call(v)
	b.join([]path{ready, b.leave()})
	b.fence(asm.Acquire)
}

func (b *builder) allocate(op ssa.Op, c *vmiface.Class, args ...*ssa.Value) *ssa.Value {
	v := b.NewValue(op, ssa.Ref, args...)
	v.State = b.stateBefore()
	v.Flags = ssa.NonNull | ssa.Exact
	v.Class = c
	return b.block.Append(v)
}

func (b *builder) newMultiArray(c *vmiface.Class) {
	dimensions := int(b.in.Value)
	if dimensions > layout.MaxArgs-2 { // the routine also takes the class and the count
		b.deoptimize(noTrap)
		return
	}
	args := make([]*ssa.Value, 2+dimensions)
	args[0] = b.Descriptor(c)
	args[1] = b.Int(dimensions)
	for i := dimensions - 1; i >= 0; i-- {
		args[2+i] = b.pop(ssa.Int)
	}
	v := b.routine(routine.AllocMultiArray, ssa.Ref, args...)
	v.State = b.stateBefore()
	v.Flags = ssa.NonNull | ssa.Exact
	v.Class = c
	b.push(b.call(v))
}

// holder pops the object that has a field, or gives the mirror that has it.
func (b *builder) holder(f *vmiface.Field) *ssa.Value {
	if !f.Access().Has(vmiface.Static) {
		return b.nonNull(b.pop(ssa.Ref))
	}
	b.initialize(f.Class())
	return b.Object(f.Class().Mirror())
}

func (b *builder) fieldAccess(op ssa.Op, t ssa.Type, f *vmiface.Field, args ...*ssa.Value) *ssa.Value {
	v := b.NewValue(op, t, args...)
	v.Field = f
	v.Kind = f.Kind()
	v.Aux = int64(f.Offset())
	// The collector clears a weak field behind the compiler's back.
	if f.Access().Has(vmiface.Volatile) || f.Strength() != vmiface.Strong {
		v.Flags |= ssa.Volatile
	}
	return v
}

func (b *builder) getField(f *vmiface.Field) {
	holder := b.holder(f)
	if assumed := b.assumeField(f, holder); assumed != nil {
		b.push(assumed)
		return
	}
	v := b.fieldAccess(ssa.LoadField, ssa.TypeOf(f.Kind()), f, holder)
	declare(v, f.Class(), f.Descriptor())
	b.push(b.captured(b.block.Emit(v)))
	if f.Access().Has(vmiface.Volatile) {
		b.fence(asm.Acquire).SetArgs(holder)
	}
}

func (b *builder) putField(f *vmiface.Field) {
	value := b.narrow(f.Kind(), b.pop(ssa.TypeOf(f.Kind())))
	v := b.fieldAccess(ssa.StoreField, ssa.Void, f, b.holder(f), value)
	if !f.Access().Has(vmiface.Volatile) {
		b.block.Append(v)
		b.capture(v.Args[0], f, value)
		return
	}
	b.fence(asm.Release).SetArgs(v.Args[0])
	b.block.Append(v)
	b.fence(asm.Full).SetArgs(v.Args[0])
}

func (b *builder) length(array *ssa.Value) *ssa.Value {
	b.nonNull(array)
	return b.block.Op(ssa.Length, ssa.Int, array)
}

// element pops an array and an index, and checks them.
func (b *builder) element() (array, index *ssa.Value) {
	index = b.pop(ssa.Int)
	array = b.pop(ssa.Ref)
	length := b.length(array)
	b.check(ssa.Below, index, length, routine.ThrowArrayIndex, index, length) // unsigned, so a negative index fails too
	return array, index
}

func (b *builder) loadElement(kind vmiface.Kind) {
	array, index := b.element()
	v := b.load(ssa.LoadElem, kind, 0, array, index)
	b.push(v)
	if c := b.typeOf(array).class; kind == vmiface.Reference && c != nil && c.Element() != nil {
		b.note(v, refType{class: c.Element()})
	}
}

func (b *builder) storeElement(kind vmiface.Kind) {
	value := b.pop(ssa.TypeOf(kind))
	array, index := b.element()
	switch kind {
	case vmiface.Reference:
		b.checkStore(array, value)
	case vmiface.Byte:
		value = b.byteOrBoolean(array, value)
	}
	value = b.narrow(kind, value)
	store := b.block.Append(b.NewValue(ssa.StoreElem, ssa.Void, array, index, value))
	store.Kind = kind
}

// byteOrBoolean keeps only the lowest bit of what bastore puts into a boolean array.
func (b *builder) byteOrBoolean(array, value *ssa.Value) *ssa.Value {
	if array.Has(byteArray) || ssa.Bounds(value).Within(0, 1) {
		return value
	}
	kind := b.classField(b.classOf(array), vmiface.Byte, layout.ClassElementKind)
	mask := b.block.Select(ssa.Eq, kind, b.Int(int(vmiface.Boolean)), b.Int(1), b.Int(-1))
	return b.block.Op(ssa.And, ssa.Int, value, mask)
}

// classField reads from the descriptor of the class with an id.
func (b *builder) classField(id *ssa.Value, kind vmiface.Kind, offset int) *ssa.Value {
	return b.load(ssa.LoadClass, kind, offset, b.block.Op(ssa.Descriptor, ssa.Long, id))
}
