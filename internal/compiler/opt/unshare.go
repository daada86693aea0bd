package opt

import (
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
)

// In p && q ? x : y, both tests lead to the block that computes y, so the branch on q is no diamond and cannot become a
// select. If that branch is unpredictable, it gets a copy of the block for itself. Numbering then often finds that q has
// made the copy's checks and loads already, as in the step of a merge sort.
//
// The shared block dominates nothing but itself, so only the phis of its successor can use its values.

// maxUnsharedSize bounds the values of a block that is copied.
const maxUnsharedSize = 4

func unshare(f *ssa.Func) (changed bool) {
	for _, b := range f.Blocks {
		if b.Loop == nil || b.End.Op != ssa.If || !isUnpredictable(b) {
			continue
		}
		for i, way := range b.Succs {
			if shared := sharedWay(way, b.Succs[1-i]); shared != nil {
				takeCopy(way, shared)
				changed = true
				break
			}
		}
	}
	return changed
}

// sharedWay returns the small block to which one way of a branch jumps at once, if that goes on to where the other way does.
func sharedWay(way, other *ssa.Block) *ssa.Block {
	if len(way.Values) != 0 || way.End.Op != ssa.Goto || other.End.Op != ssa.Goto || slices.ContainsFunc(other.Values, mustStay) {
		return nil
	}
	shared := way.Succs[0]
	hasEffect := func(v *ssa.Value) bool { return !v.Op.IsPure() && v.Op != ssa.Guard && !isPlainLoad(v) }
	isSmall := len(shared.Phis) == 0 && len(shared.Values) <= maxUnsharedSize && !slices.ContainsFunc(shared.Values, hasEffect)
	if !isSmall || len(shared.Preds) < 2 || shared.IsHeader() || shared.End.Op != ssa.Goto || shared.Succs[0] != other.Succs[0] {
		return nil
	}
	return shared
}

// takeCopy has a block do the work of its successor, and skip that.
func takeCopy(b, shared *ssa.Block) {
	merge, copies := shared.Succs[0], map[*ssa.Value]*ssa.Value{}
	for _, v := range shared.Values {
		own := b.Func.Clone(v)
		own.Substitute(lookUp(copies))
		copies[v] = b.Append(own)
	}
	for _, phi := range merge.Phis {
		phi.Args = append(phi.Args, lookUp(copies)(phi.Args[merge.PredIndex(shared)]))
	}
	b.Redirect(b.End, merge)
}
