package opt

import (
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
)

// Flattening replaces a loop with a small, constant number of iterations by as many copies of its body. Others call it full
// unrolling. The counter is a constant in each copy, so what depends on it folds, and the loop around may become an
// innermost one.

const (
	maxFlatTrips = 8
	// maxFlatSize bounds the values of all copies of one loop, and flatBudget those of all loops in a function.
	maxFlatSize, flatBudget = 160, 400
	// maxUnpackedSize is maxFlatSize for a loop over a short new array, such as that of variable arguments. Each element and its
	// class become known, and escape analysis can remove the array.
	maxUnpackedSize = 700
	// minFlatFrequency is how often a loop must be entered, for each run of the function.
	minFlatFrequency = 0.3
)

func flatten(f *ssa.Func) (changed bool) {
	budget := flatBudget
	for range maxRounds {
		var loops []*countedLoop
		for _, loop := range f.Loops {
			l := countLoop(loop)
			if l == nil || l.constantTrips() == 0 || len(l.Header.Preds) != 2 || l.pre.Frequency < minFlatFrequency {
				continue
			}
			holdsChosen := slices.ContainsFunc(loops, func(inner *countedLoop) bool { return l.Contains(inner.Header) })
			if l.canCopy(min(budget, maxFlatSize)/l.constantTrips()) || budget > 0 && !holdsChosen && l.unpacksArray() {
				budget -= l.size() * l.constantTrips()
				loops = append(loops, l)
			}
		}
		if len(loops) == 0 {
			break
		}
		// All are closed first, while the analysis still holds. Closing one may put phis into those after it, which must then
		// close over them too.
		slices.SortFunc(loops, func(x, y *countedLoop) int { return x.Header.Index - y.Header.Index })
		for _, l := range loops {
			l.close()
		}
		for _, l := range loops {
			l.flatten()
		}
		changed = true
		cleanUp(f, simplify, number)
	}
	return changed
}

func (l *countedLoop) unpacksArray() bool {
	indexesNew := func(v *ssa.Value) bool { return isElement(v) && v.Args[1] == l.counter && isShortArray(v.Args[0]) }
	return l.size()*l.constantTrips() <= maxUnpackedSize && !l.hasHandler() &&
		slices.ContainsFunc(l.Blocks, func(b *ssa.Block) bool { return slices.ContainsFunc(b.Values, indexesNew) })
}

// constantTrips returns how often the test passes, or 0 unless that is a small constant.
func (l *countedLoop) constantTrips() int {
	first := l.initial(l.counter)
	if first.Op != ssa.Const || l.stride.Op != ssa.Const || l.limit.Op != ssa.Const {
		return 0
	}
	for trips := range maxFlatTrips + 1 {
		tested := int64(int32(first.Aux + int64(trips)*l.stride.Aux + l.ahead))
		if ssa.CompareRanges(l.cond, ssa.Range{Lo: tested, Hi: tested}, ssa.Bounds(l.limit)) == ssa.False {
			return trips
		}
	}
	return 0
}

// flatten peels off every iteration that passes the test. What is left of the loop runs as far as the test, and leaves.
func (l *countedLoop) flatten() {
	trips := l.constantTrips()
	l.Header.Values = slices.DeleteFunc(l.Header.Values, func(v *ssa.Value) bool { return v.Op == ssa.Poll })
	blocks := l.withExitEdges()
	for range trips {
		l.peel(blocks)
	}
	exit := l.exit()
	l.body.RemovePred(l.test.Block)
	becomeJump(l.test.Block, exit)
}

// peel puts a copy of one iteration in front of a closed loop with one back edge.
func (l *countedLoop) peel(blocks []*ssa.Block) {
	way := l.Header.PredIndex(l.pre)
	twins := copyBlocks(blocks)
	header, latch := twins[l.Header], twins[l.Header.Preds[1-way]]
	for i, phi := range header.Phis {
		l.Header.Phis[i].Args[way] = phi.Args[1-way]
		phi.Args = phi.Args[way : way+1]
	}
	header.Preds, header.Bounded = []*ssa.Block{l.pre}, false
	l.pre.Succs[0] = header
	enterBy(latch, l.Header, way)
	l.pre = latch
}
