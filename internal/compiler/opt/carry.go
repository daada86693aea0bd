package opt

import (
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
)

// A loop that keeps a sum or a position in a field, or in one element, waits in each iteration for its last store to come
// back from memory. If that store is the only one that can reach the place, and every iteration makes it, the place is read
// once in front of the loop, and a phi carries the stored value round. The store stays, so memory is always up to date.

// carry is the last part of hoisting, and relies on what that has found out.
func (h *hoister) carry() (changed bool) {
	if h.effects.all || h.effects.none() || !h.isInnermost() || h.pre.Func.Irreducible {
		return false
	}
	var loads, writers []*ssa.Value
	for _, b := range h.Blocks {
		for v := range b.Each {
			var e effects
			e.add(v)
			if !e.none() {
				writers = append(writers, v)
			} else if (v.Op == ssa.LoadField || v.Op == ssa.LoadElem) && h.canLoadInFront(v) {
				loads = append(loads, v)
			}
		}
	}
	if len(loads)*len(writers) > maxCarriedPairs {
		return false
	}
	for _, load := range loads {
		if store := soleWriter(load, writers); store != nil && h.always(store.Block) && precedes(load, store) {
			h.carryRound(load, store)
			changed = true
		}
	}
	return changed
}

// maxCarriedPairs bounds the work for one loop.
const maxCarriedPairs = 1000

// soleWriter returns the store to the very place of a load, if nothing else may change that.
func soleWriter(load *ssa.Value, writers []*ssa.Value) (store *ssa.Value) {
	for _, v := range writers {
		var e effects
		e.add(v)
		switch {
		case !e.changes(load):
		case store != nil || !isStore(v) || v.Has(ssa.Volatile) || !samePlace(v, load):
			return nil
		default:
			store = v
		}
	}
	return store
}

// precedes reports whether x comes before y in the order of the blocks and of their values.
func precedes(x, y *ssa.Value) bool {
	if x.Block != y.Block {
		return x.Block.Index < y.Block.Index
	}
	return slices.Index(x.Block.Values, x) < slices.Index(x.Block.Values, y)
}

func (h *hoister) carryRound(load, store *ssa.Value) {
	phi := h.Header.NewPhi(load.Type)
	phi.Class = load.Class
	for _, pred := range h.Header.Preds {
		if pred == h.pre {
			phi.Args = append(phi.Args, h.putInFront(h.pre.Func.Clone(load)))
		} else {
			phi.Args = append(phi.Args, stored(store))
		}
	}
	load.Replace(phi)
}
