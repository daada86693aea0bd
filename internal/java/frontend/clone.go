package frontend

import (
	"slices"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// maxClonedInLine is the most fields or elements of a clone that is built from an allocation, loads and stores. Escape
// analysis can remove such a clone.
const maxClonedInLine = 16

// cloneArray is Object.clone for what is known to be an array, and nil for any other object.
func (b *builder) cloneArray(array *ssa.Value) *ssa.Value {
	b.guessClass(array, (*vmiface.Class).IsArray)
	known := b.typeOf(array)
	if known.class == nil || !known.class.IsArray() {
		return nil
	}
	length := b.length(array)
	if !known.exact || length.Op != ssa.Const || uint64(length.Aux) > maxClonedInLine {
		return b.cloneByRoutine(array)
	}
	clone := b.allocate(ssa.NewArray, known.class, length)
	b.copyEach(elementCopy{source: array, from: b.Int(0), target: clone, to: b.Int(0), count: length, kind: known.class.ElementKind()})
	return clone
}

// clone is Object.clone for an instance that is known to allow it and to have no finalizer, and nil for any other.
func (b *builder) clone(m *vmiface.Method, object *ssa.Value) *ssa.Value {
	known := b.typeOf(object)
	isCloneable := func(c *vmiface.Class) bool { return c.Loader() == libraryLoader && c.Name() == "java/lang/Cloneable" }
	if known.class == nil || known.class.IsInterface() || !slices.ContainsFunc(known.class.AllInterfaces(), isCloneable) {
		return nil
	}
	if !b.lacksFinalizer(m.Class(), object) {
		return nil
	}
	fields := instanceFields(known.class)
	isWeak := func(f *vmiface.Field) bool { return f.Strength() != vmiface.Strong }
	if !known.exact || len(fields) > maxClonedInLine || slices.ContainsFunc(fields, isWeak) {
		return b.cloneByRoutine(object)
	}
	clone := b.allocate(ssa.New, known.class)
	for _, f := range fields {
		value := b.block.Emit(b.fieldAccess(ssa.LoadField, ssa.TypeOf(f.Kind()), f, object))
		b.block.Append(b.fieldAccess(ssa.StoreField, ssa.Void, f, clone, value))
	}
	b.fence(asm.StoreStore).SetArgs(clone) // as a constructor does for final fields
	return clone
}

func instanceFields(c *vmiface.Class) (fields []*vmiface.Field) {
	for ; c != nil; c = c.Super() {
		for _, f := range c.Fields() {
			if !f.Access().Has(vmiface.Static) {
				fields = append(fields, f)
			}
		}
	}
	return fields
}

func (b *builder) cloneByRoutine(object *ssa.Value) *ssa.Value {
	known := b.typeOf(object)
	v := b.routine(routine.Clone, ssa.Ref, object)
	v.Class = known.class
	v.Kind = vmiface.Reference
	v.State = b.stateDuring()
	v.Flags = ssa.Returns | ssa.NonNull
	if known.exact {
		v.Flags |= ssa.Exact
	}
	return b.call(v)
}
