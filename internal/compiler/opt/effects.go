package opt

import (
	"slices"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// Memory falls into alias classes, such that accesses to different classes never meet. Each field is a class, whatever the
// object, and so are the array elements of each kind.

// effects are the alias classes that some values may write.
type effects struct {
	all      bool
	elements kindSet
	fields   []*vmiface.Field
}

// A kindSet has a bit for each vmiface.Kind.
type kindSet uint16

const allKinds = ^kindSet(0)

func (e *effects) none() bool { return !e.all && e.elements == 0 && e.fields == nil }

// add adds what v may write.
func (e *effects) add(v *ssa.Value) {
	switch v.Op {
	case ssa.StoreField:
		if !slices.Contains(e.fields, v.Field) {
			e.fields = append(e.fields, v.Field)
		}
	case ssa.StoreElem:
		e.elements |= elementClass(v)
	case ssa.Vector:
		e.elements = allKinds
	case ssa.Fence:
		if kind := asm.FenceKind(v.Aux); kind == asm.Acquire || kind == asm.Full {
			e.all = true // other threads' writes must be seen from here on
		}
	case ssa.CallRoutine:
		e.addRoutine(routine.ID(v.Aux))
	default:
		e.all = e.all || v.Op.WritesAnything()
	}
}

func (e *effects) addRoutine(id routine.ID) {
	switch id {
	case routine.ModFloat, routine.ModDouble, routine.MonitorExit, routine.AllocMultiArray, routine.Clone:
		// These write to no object that exists.
	case routine.TryArrayCopy:
		e.elements = allKinds
	default:
		e.all = true
	}
}

// changes reports whether the effects may change what a load or store accesses.
func (e *effects) changes(access *ssa.Value) bool {
	if isElement(access) {
		return e.all || e.elements&elementClass(access) != 0
	}
	return e.all && !readsConstant(access) || slices.Contains(e.fields, access.Field)
}

// readsConstant reports whether an access loads what only a constructor writes. It asks for a final class, because a class
// library replaces some constant fields of others, where the old value would do but is not meant to be read again.
func readsConstant(access *ssa.Value) bool {
	field := access.Field
	if access.Op != ssa.LoadField || field == nil || access.Args[0].IsAllocation() || field.Access().Has(vmiface.Static) {
		return false
	}
	return field.Traits().Has(vmiface.Constant) && field.Class().Access().Has(vmiface.Final)
}

func loopEffects(l *ssa.Loop) *effects {
	var e effects
	for _, b := range l.Blocks {
		for v := range b.Each {
			e.add(v)
		}
	}
	return &e
}

func isElement(v *ssa.Value) bool { return v.Op == ssa.LoadElem || v.Op == ssa.StoreElem }

func isStore(v *ssa.Value) bool { return v.Op == ssa.StoreField || v.Op == ssa.StoreElem }

// stored returns the value that a store writes.
func stored(store *ssa.Value) *ssa.Value { return store.Args[len(store.Args)-1] }

func elementClass(access *ssa.Value) kindSet {
	if access.Has(ssa.InBytes) {
		return 1 << vmiface.Byte
	}
	return 1 << access.Kind
}

// mayShareElements reports whether two accesses to elements may be to one array.
func mayShareElements(a, b *ssa.Value) bool {
	return elementClass(a) == elementClass(b) && ssa.MayAlias(a.Args[0], b.Args[0])
}

// mayOverlap reports whether two accesses may be to the same bytes.
func mayOverlap(a, b *ssa.Value) bool {
	switch {
	case !isElement(a) || !isElement(b):
		return a.Field == b.Field && ssa.MayAlias(a.Args[0], b.Args[0])
	case !mayShareElements(a, b):
		return false
	case a.Kind != b.Kind: // their indices count in different units
		return true
	}
	i, c := a.Args[1].Offset()
	j, d := b.Args[1].Offset()
	if i.Op == ssa.Const && j.Op == ssa.Const {
		return i.Aux+c == j.Aux+d
	}
	return i != j || c == d
}
