package opt

import "github.com/jitvm/jitvm/internal/compiler/ssa"

// Unswitching takes a branch whose condition does not change out of a loop: the test is made once, in front of two copies
// of the loop, each of which has only one of the ways. What a way checks is then checked in every iteration, and so can be
// hoisted or predicated, and a body with no branch left can be unrolled.

const (
	// maxUnswitchedSize bounds the values of a loop that is copied, and unswitchBudget those of all in a function.
	maxUnswitchedSize, unswitchBudget = 120, 300
	// minUnswitchedTrips is the number of iterations from which the copy pays.
	minUnswitchedTrips = 5
	// minUnswitchedShare is the part of the iterations in which the branch must run.
	minUnswitchedShare = 0.3
)

func unswitch(f *ssa.Func) (changed bool) {
	budget := unswitchBudget
	for range maxRounds {
		e, test := hottestSwitch(f, min(budget, maxUnswitchedSize))
		if e == nil {
			break
		}
		budget -= e.size()
		e.close()
		e.unswitch(test)
		changed = true
		cleanUp(f, simplify, number, hoist)
	}
	return changed
}

// hottestSwitch returns the invariant branch that runs most often, among the loops that are worth copying.
func hottestSwitch(f *ssa.Func, maxSize int) (loop *loopEntry, test *ssa.Value) {
	often := 1.0 // for each run of the function
	for _, l := range f.Loops {
		for _, b := range l.Blocks {
			end := b.End
			if end.Op != ssa.If || b.Frequency <= often || !l.Invariant(end.Args[0]) || !l.Invariant(end.Args[1]) {
				continue
			}
			e := entryOf(l)
			if e != nil && e.trips >= minUnswitchedTrips && b.Frequency >= minUnswitchedShare*l.Header.Frequency && e.canCopy(maxSize) {
				loop, test, often = e, end, b.Frequency
			}
		}
	}
	return loop, test
}

func (e *loopEntry) unswitch(test *ssa.Value) {
	twins := copyBlocks(e.withExitEdges())
	way, f := e.Header.PredIndex(e.pre), e.pre.Func
	yes, no := e.pre.Branch(f.Clone(test), test.Block.Succs[0].Chance)
	enterBy(yes, e.Header, way)
	enterBy(no, twins[e.Header], way)
	foldBranch(twins[test.Block], func(*ssa.Value) ssa.Truth { return ssa.False })
	foldBranch(test.Block, func(*ssa.Value) ssa.Truth { return ssa.True })
}
