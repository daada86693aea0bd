package jit

import (
	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/vmiface"
)

// These operations are on a VM's objects. They check for null and for an index out of range, and stores have the write
// barrier. The class is the language's to make sure of: by its own types, or by a test of the object itself, such as HasClass.
//
// An object that is only read, written, tagged and named by At is never allocated, unless the code deoptimizes. One
// that escapes only on a rare path may be allocated there, at the position of a check or of another allocation.

// Object returns a constant reference, or null. Something must keep the object alive until the code is installed, such as a
// vmiface.Handle; from then on the code does.
func (b *Method) Object(r vmiface.Ref) Value {
	if b.err != nil {
		return Value{}
	}
	return Value{b: b.Builder, typ: Ref, word: b.f.Object(r)}
}

// Class returns the class of a constant or a new object. It is nil if the class is not known.
func (v Value) Class() *vmiface.Class {
	if v.typ != Ref || v.b.err != nil || !v.word.Has(ssa.Exact) {
		return nil
	}
	return v.word.Class
}

// NotNull returns a reference that has just been read, with the promise that it is never null, whichever way control goes
// on. It then needs no check.
func (b *Method) NotNull(object Value) Value {
	if !b.accepts(only(Ref), object) {
		return Value{}
	}
	if object.word.Op != ssa.Const {
		object.word.Flags |= ssa.NonNull
	}
	return object
}

// New allocates an instance, whose fields are zero. It does not initialise the class.
func (b *Method) New(c *vmiface.Class) Value {
	switch {
	case !b.acceptsClass(c):
		return Value{}
	case c.IsArray():
		return b.fail("%v is a class of arrays", c)
	}
	return b.allocate(ssa.New, c)
}

// NewArray allocates an array of zeros, with an Int32 for its length.
func (b *Method) NewArray(c *vmiface.Class, length Value) Value {
	switch {
	case !b.acceptsClass(c) || !b.accepts(only(Int32), length):
		return Value{}
	case !c.IsArray():
		return b.fail("%v is no class of arrays", c)
	}
	b.check(ssa.Ge, length.word, b.f.Int(0), nil)
	return b.allocate(ssa.NewArray, c, length.word)
}

func (b *Method) acceptsClass(c *vmiface.Class) bool {
	if b.err == nil && (c == nil || c.Runtime() != b.m.scope.method.Class().Runtime()) {
		b.fail("not a class of this runtime")
	}
	return b.err == nil
}

func (b *Method) allocate(op ssa.Op, c *vmiface.Class, args ...*ssa.Value) Value {
	if !b.ready() {
		return Value{}
	}
	v := b.m.withState(b.f.NewValue(op, ssa.Ref, args...))
	v.Class, v.Flags = c, ssa.NonNull|ssa.Exact
	return b.value(Ref, b.block.Append(v))
}

// HasClass reports whether an object's own class is c.
func (b *Method) HasClass(object Value, c *vmiface.Class) Value {
	return b.testClass(ssa.Eq, object, c)
}

// IsInstance reports whether an object's class is c or a subtype.
func (b *Method) IsInstance(object Value, c *vmiface.Class) Value {
	return b.testClass(ssa.Subtype, object, c)
}

func (b *Method) testClass(cond ssa.Cond, object Value, c *vmiface.Class) Value {
	if !b.accepts(only(Ref), object) || !b.acceptsClass(c) {
		return Value{}
	}
	return b.test(cond, b.classID(object), b.f.ClassID(c))
}

func (b *Method) classID(object Value) *ssa.Value {
	return b.block.Op(ssa.ClassOf, ssa.Int, b.notNil(object.word))
}

// GetField reads a field of an object. For a static field, the object is the zero Value. A constant object's field with the
// trait vmiface.Constant or Stable is read at compile time.
func (b *Method) GetField(object Value, f *vmiface.Field) Value {
	holder := b.holder(object, f)
	if holder == nil {
		return Value{}
	}
	value := b.block.Emit(b.fieldAccess(ssa.LoadField, ssa.TypeOf(f.Kind()), f, holder))
	b.fenceIfVolatile(f, asm.Acquire)
	return b.value(kindTypes[f.Kind()], value)
}

// PutField writes a field of an object.
func (b *Method) PutField(object Value, f *vmiface.Field, v Value) {
	holder := b.holder(object, f)
	if holder != nil && f.Traits().Has(vmiface.Seldom) && !holder.IsAllocation() {
		b.fail("%v may change only through Thread.Rewrite", f)
	}
	if holder == nil || !b.accepts(only(kindTypes[f.Kind()]), v) {
		return
	}
	b.fenceIfVolatile(f, asm.Release)
	b.block.Append(b.fieldAccess(ssa.StoreField, ssa.Void, f, holder, v.word))
	b.fenceIfVolatile(f, asm.Full)
}

// holder returns the object that has a field, or nil after a mistake.
func (b *Method) holder(object Value, f *vmiface.Field) *ssa.Value {
	if f == nil {
		b.fail("got no field")
	}
	if b.err != nil || !b.acceptsClass(f.Class()) {
		return nil
	}
	if f.Access().Has(vmiface.Static) {
		object = b.Object(f.Class().Mirror())
	}
	if !b.accepts(only(Ref), object) {
		return nil
	}
	return b.notNil(object.word)
}

func (b *Method) fieldAccess(op ssa.Op, t ssa.Type, f *vmiface.Field, args ...*ssa.Value) *ssa.Value {
	v := b.f.NewValue(op, t, args...)
	v.Field, v.Kind, v.Aux = f, f.Kind(), int64(f.Offset())
	if f.Access().Has(vmiface.Volatile) {
		v.Flags = ssa.Volatile
	}
	return v
}

func (b *Method) fenceIfVolatile(f *vmiface.Field, kind asm.FenceKind) {
	if f.Access().Has(vmiface.Volatile) {
		b.block.Append(b.f.NewValue(ssa.Fence, ssa.Void)).Aux = int64(kind)
	}
}

// Length returns the length of an array, as an Int32.
func (b *Method) Length(array Value) Value {
	if !b.accepts(only(Ref), array) {
		return Value{}
	}
	return b.value(Int32, b.block.Op(ssa.Length, ssa.Int, b.notNil(array.word)))
}

// GetElement reads an element, at an Int32, of an array whose elements are of a kind.
func (b *Method) GetElement(k vmiface.Kind, array, index Value) Value {
	b.checkIndex(array, index)
	return b.GetElementUnchecked(k, array, index)
}

// PutElement writes such an element. It does not look at the class of an object that it stores.
func (b *Method) PutElement(k vmiface.Kind, array, index, v Value) {
	b.checkIndex(array, index)
	b.PutElementUnchecked(k, array, index, v)
}

func (b *Method) checkIndex(array, index Value) {
	if length := b.Length(array); b.accepts(only(Int32), index) {
		b.check(ssa.Below, index.word, length.word, ErrIndex)
	}
}

// GetElementUnchecked is GetElement where the language knows that there is an array, and that it has the element.
func (b *Method) GetElementUnchecked(k vmiface.Kind, array, index Value) Value {
	if !b.acceptsElement(k, array, index) {
		return Value{}
	}
	load := b.f.NewValue(ssa.LoadElem, ssa.TypeOf(k), array.word, index.word)
	load.Kind = k
	return b.value(kindTypes[k], b.block.Emit(load))
}

// PutElementUnchecked is to PutElement as GetElementUnchecked is to GetElement.
func (b *Method) PutElementUnchecked(k vmiface.Kind, array, index, v Value) {
	if b.acceptsElement(k, array, index) && b.accepts(only(kindTypes[k]), v) {
		b.block.Append(b.f.NewValue(ssa.StoreElem, ssa.Void, array.word, index.word, v.word)).Kind = k
	}
}

func (b *Method) acceptsElement(k vmiface.Kind, array, index Value) bool {
	return b.allows(kindTypes[k]) && b.accepts(only(Ref), array) && b.accepts(only(Int32), index)
}
