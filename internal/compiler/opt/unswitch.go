package opt

import (
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
)

// Unswitching takes a branch whose condition does not change out of a loop: the test is made once, in front of two copies
// of the loop, each of which has only one of the ways. What a way checks is then checked in every iteration, and so can be
// hoisted or predicated, and a body with no branch left can be unrolled.
//
// Before the loop is copied, it is closed: whatever uses its values afterwards gets them through phis in its exits. The
// copy then only has to add an argument to each of those.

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
		for _, cleanUp := range [...]func(*ssa.Func) bool{simplify, number, hoist} {
			settle(f)
			cleanUp(f)
		}
		settle(f)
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
			if e := entryOf(l); e != nil && b.Frequency >= minUnswitchedShare*l.Header.Frequency && e.isWorthCopying(maxSize) {
				loop, test, often = e, end, b.Frequency
			}
		}
	}
	return loop, test
}

// isWorthCopying refuses a call with a handler, whose successors cannot be shared.
func (e *loopEntry) isWorthCopying(maxSize int) bool {
	endsInCall := func(b *ssa.Block) bool { return b.End.Op.IsCall() }
	return e.trips >= minUnswitchedTrips && e.size() <= maxSize && e.isInnermost() && !e.hasSlowSteps() &&
		!slices.ContainsFunc(e.Blocks, endsInCall)
}

func (e *loopEntry) size() (values int) {
	for _, b := range e.Blocks {
		values += len(b.Values) + 1
	}
	return values
}

func (e *loopEntry) unswitch(test *ssa.Value) {
	// Each exit is about to become a merge, so the edge to it gets a block, which is copied along with the loop.
	blocks := slices.Clone(e.Blocks)
	for _, b := range e.Blocks {
		for i, succ := range b.Succs {
			if !e.Contains(succ) {
				splitEdge(b, i)
				blocks = append(blocks, b.Succs[i])
			}
		}
	}
	twins := copyBlocks(blocks)

	way, f := e.Header.PredIndex(e.pre), e.pre.Func
	yes, no := e.pre.Branch(f.Clone(test), test.Block.Succs[0].Chance)
	enterBy(yes, e.Header, way)
	enterBy(no, twins[e.Header], way)
	foldBranch(twins[test.Block], func(*ssa.Value) ssa.Truth { return ssa.False })
	foldBranch(test.Block, func(*ssa.Value) ssa.Truth { return ssa.True })
}
