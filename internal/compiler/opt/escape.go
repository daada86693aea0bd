package opt

import (
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/vmiface"
)

// Escape analysis finds the objects that need not be allocated. An object is local if it is only read, written, locked and
// named in frame states. Then its fields become plain values (scalars.go), its monitor is never entered (locks.go), and if
// the code deoptimizes, the runtime makes the object from Value.Objects. Once no object is local, those that escape only
// on some paths, or through phis, are rewritten so that they are (partial.go).
//
// An object that is stored in another escapes until that one is gone, so the pass works in rounds.

const (
	// maxVirtualLength is the length of the longest array that is kept in values.
	maxVirtualLength = 16
	maxEscapeRounds  = 8
)

func removeAllocations(f *ssa.Func) (changed bool) {
	firstCopy := ssa.ID(f.NumValues())
	for range maxEscapeRounds {
		if removeBoxes(f) {
			f.Tidy()
		}
		objects, held := findLocalObjects(f)
		if len(objects) == 0 && makeLocal(f, firstCopy) {
			objects, held = findLocalObjects(f)
		}
		if len(objects) == 0 {
			break
		}
		replaceByScalars(f, objects, held)
		f.Tidy()
		dropTrivialPhis(f)
		number(f)
		settle(f)
	}
	changed = unwrapBoxes(f)
	return dropCheckpoints(f) || changed
}

func dropCheckpoints(f *ssa.Func) (changed bool) {
	for _, b := range f.Blocks {
		before := len(b.Values)
		b.Values = slices.DeleteFunc(b.Values, func(v *ssa.Value) bool { return v.Op == ssa.Checkpoint })
		changed = changed || len(b.Values) < before
	}
	return changed
}

// A cell is a field or an element of an allocation.
type cell struct {
	object *ssa.Value
	offset int32
	kind   vmiface.Kind
}

// cellOf returns the part of an allocation that v accesses, if v is a plain access that lies within it.
func cellOf(v *ssa.Value) (c cell, ok bool) {
	if len(v.Args) == 0 || !v.Args[0].IsAllocation() {
		return c, false
	}
	return cellIn(v.Args[0], v)
}

// cellIn is cellOf as if v accessed this allocation.
func cellIn(object, v *ssa.Value) (c cell, ok bool) {
	switch v.Op {
	case ssa.LoadField, ssa.StoreField:
		ok = v.Aux == vmiface.OffsetExisting || v.Aux == vmiface.OffsetAbsent
		if field := v.Field; field != nil {
			isOwn := object.Op == ssa.New && object.Class.IsSubtypeOf(field.Class()) && !field.Access().Has(vmiface.Static)
			ok = isOwn && field.Strength() == vmiface.Strong
		}
		return cell{object, int32(v.Aux), v.Kind}, ok
	case ssa.LoadElem, ssa.StoreElem:
		index := v.Args[1]
		if object.Op != ssa.NewArray || index.Op != ssa.Const || uint64(index.Aux) >= uint64(object.Args[0].Aux) {
			return c, false
		}
		kind := object.Class.ElementKind()
		ok = kind == v.Kind || kind == vmiface.Boolean && v.Kind == vmiface.Byte
		return cell{object, int32(kind.ElementOffset(int(index.Aux))), kind}, ok
	}
	return c, false
}

// localObjects has the allocations that do not escape, each with the cells that are stored to.
type localObjects map[*ssa.Value][]cell

func (objects localObjects) has(v *ssa.Value) bool {
	if v == nil || !v.IsAllocation() {
		return false
	}
	_, local := objects[v]
	return local
}

func (objects localObjects) escape(values []*ssa.Value) {
	for _, v := range values {
		if v.IsAllocation() {
			delete(objects, v)
		}
	}
}

// findLocalObjects starts from all allocations, and strikes out those that escape. It also returns the monitors that are held
// at the start of each block, if the function locks an allocation and its locking is clear.
func findLocalObjects(f *ssa.Func) (objects localObjects, held []locks) {
	objects = localObjects{}
	locksOwn := false
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.Op == ssa.New || isShortArray(v) {
				objects[v] = nil
			}
			locksOwn = locksOwn || isLocking(v) && v.Args[0].IsAllocation()
		}
	}
	if locksOwn {
		held = findLocks(f)
	}
	for _, b := range f.Blocks {
		if len(objects) == 0 {
			break
		}
		for _, phi := range b.Phis {
			objects.escape(phi.Args)
		}
		for v := range b.Each {
			objects.noteUse(v, held != nil)
		}
	}
	return objects, held
}

func isShortArray(v *ssa.Value) bool {
	return v.Op == ssa.NewArray && v.Args[0].Op == ssa.Const && uint64(v.Args[0].Aux) <= maxVirtualLength
}

// noteUse strikes out the objects that v lets escape, and notes the cell that it stores to.
func (objects localObjects) noteUse(v *ssa.Value, lockingIsClear bool) {
	c, isAccess := cellOf(v)
	switch {
	case isAccess:
		if isStore(v) && objects.has(c.object) && !slices.Contains(objects[c.object], c) {
			objects[c.object] = append(objects[c.object], c)
		}
		objects.escape(v.Args[1:])
	case v.Op == ssa.Fence, lockingIsClear && isLocking(v):
		// These go with the object.
	default:
		objects.escape(v.Args)
	}
}
