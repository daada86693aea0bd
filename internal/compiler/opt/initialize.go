package opt

import (
	"slices"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/compiler/ssa"
)

// Until a new object is first used for more than its own accesses, nothing else can see or change it. So a zero need not be
// stored over its zeros, and a volatile store to it need not be ordered before later loads. Constructors do both often.

// maxUnpublished bounds the objects that are followed at a time.
const maxUnpublished = 8

// An unpublished object has the cells that have been written so far.
type unpublished struct {
	object  *ssa.Value
	written []cell
}

func initialize(f *ssa.Func) (changed bool) {
	var objects []unpublished
	isNeedless := func(v *ssa.Value) bool {
		if v.IsAllocation() {
			objects = append(objects[max(0, len(objects)+1-maxUnpublished):], unpublished{object: v})
			return false
		}
		if len(objects) == 0 || len(v.Args) == 0 {
			return false
		}
		c, isAccess := cellOf(v)
		published := v.Args
		if isAccess || v.Op == ssa.Fence {
			published = v.Args[1:]
		}
		objects = slices.DeleteFunc(objects, func(o unpublished) bool { return slices.Contains(published, o.object) })
		i := slices.IndexFunc(objects, func(o unpublished) bool { return o.object == v.Args[0] })
		switch {
		case i < 0:
		case v.Op == ssa.Fence && asm.FenceKind(v.Aux) == asm.Full:
			v.Aux = int64(asm.StoreStore)
		case isStore(v) && !slices.Contains(objects[i].written, c):
			if value := stored(v); value.Op == ssa.Const && value.Aux == 0 {
				changed = true
				return true
			}
			objects[i].written = append(objects[i].written, c)
		}
		return false
	}
	for _, b := range f.Blocks {
		objects = objects[:0]
		b.Values = slices.DeleteFunc(b.Values, isNeedless)
	}
	return changed
}
