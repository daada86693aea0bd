package opt

import (
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
)

// If-conversion computes both ways of a short branch and selects between the results, which costs less than the
// mispredictions of a branch that goes either way. It takes a diamond: two ways of one block each, that meet at once.
// Both then run every time, so neither may have an effect or rely on the test.

const (
	// minSelectChance is how often the rarer way must be taken for a branch to be thought unpredictable.
	minSelectChance = 0.18
	// maxSelectCost bounds the operations of both ways and the selects together.
	maxSelectCost = 5
)

// convertBranches goes backwards, so that an inner diamond is gone when the outer one is looked at.
func convertBranches(f *ssa.Func) (changed bool) {
	for _, b := range slices.Backward(f.Blocks) {
		if d, ok := diamondAt(b); ok && d.isWorthSelecting() {
			d.convert()
			changed = true
		}
	}
	if changed {
		settle(f)
		simplify(f)
	}
	return changed
}

func (d diamond) isWorthSelecting() bool {
	test := d.top.End
	hasConditionalMove := test.Cond.OrdersFloats() || test.Cond.ComparesIntegers() && !test.Args[0].Type.IsFloat()
	if !hasConditionalMove {
		return false
	}
	if slices.ContainsFunc(d.yes.Values, mustStay) || slices.ContainsFunc(d.no.Values, mustStay) {
		return false
	}
	cost := len(d.yes.Values) + len(d.no.Values)
	for _, phi := range d.merge.Phis {
		if ifYes, ifNo := d.inputs(phi); ifYes == ifNo {
			continue
		}
		if phi.Type.IsFloat() {
			return false
		}
		cost++
	}
	return cost == 0 || cost <= maxSelectCost && isUnpredictable(d.top)
}

func mustStay(v *ssa.Value) bool { return !v.Op.IsPure() || v.Op.IsPinned() || v.Type.IsFloat() }

func isUnpredictable(branch *ssa.Block) bool {
	return min(branch.Succs[0].Chance, branch.Succs[1].Chance) >= minSelectChance
}

func (d diamond) convert() {
	b, test := d.top, d.top.End
	for _, v := range slices.Concat(d.yes.Values, d.no.Values) {
		b.Append(v)
	}
	b.Func.Origin = test.Origin
	for _, phi := range d.merge.Phis {
		ifYes, ifNo := d.inputs(phi)
		phi.Args[d.merge.PredIndex(d.yes)] = b.Select(test.Cond, test.Args[0], test.Args[1], ifYes, ifNo)
	}
	d.collapse()
}
