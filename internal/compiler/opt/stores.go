package opt

import (
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
)

// If every way into a merge within a loop ends by storing a number to the same element, the merge stores a phi instead. A
// store that every iteration makes can be vectorized, and a way without one can become a select.

func mergeStores(f *ssa.Func) (changed bool) {
	for _, b := range f.Blocks {
		if b.Loop == nil || b.IsHeader() || len(b.Preds) < 2 {
			continue
		}
		store := lastStore(b.Preds[0])
		differs := func(pred *ssa.Block) bool { return !storesAlike(lastStore(pred), store) }
		if store == nil || slices.ContainsFunc(b.Preds, differs) {
			continue
		}
		phi := b.NewPhi(stored(store).Type)
		for _, pred := range b.Preds {
			phi.Args = append(phi.Args, stored(lastStore(pred)))
			pred.Values = pred.Values[:len(pred.Values)-1]
		}
		store.Block, store.Args[2] = b, phi
		b.Values = append([]*ssa.Value{store}, b.Values...)
		changed = true
	}
	return changed
}

// lastStore returns the last value of a block if that stores a number to an element, or nil.
func lastStore(b *ssa.Block) *ssa.Value {
	if len(b.Values) == 0 {
		return nil
	}
	v := b.Values[len(b.Values)-1]
	if v.Op != ssa.StoreElem || stored(v).Type.IsTraced() {
		return nil
	}
	return v
}

func storesAlike(x, y *ssa.Value) bool { return x != nil && samePlace(x, y) && x.Flags == y.Flags }
