package opt

import (
	"math"
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/vmiface"
)

// The loop passes all work in a loop's preheader, the one block from which it is entered: what stands there runs once, for
// all iterations.
//
// A guard there needs a frame state to deoptimize to. It borrows that of the sync point at the head of the loop, with each
// phi replaced by its first value. If the guard fails, the interpreter runs the loop from its start, with every check in
// its own place. So such a guard may be stricter than the checks that it stands for.

// A loopEntry is a loop that has a preheader.
type loopEntry struct {
	*ssa.Loop
	pre *ssa.Block
	// poll is first in the header, so its state has nothing of an iteration done. It is nil if the loop has none there.
	poll *ssa.Value
	// onEntry is in no block. It holds the state on the way in, for the guards to share, once one has needed it.
	onEntry *ssa.Value
	trips   float64 // the iterations that are expected each time that the loop is entered
}

// entryOf returns nil for a loop that is entered from several blocks.
func entryOf(l *ssa.Loop) *loopEntry {
	pre := l.Preheader()
	if pre == nil {
		return nil
	}
	e := &loopEntry{Loop: l, pre: pre, trips: l.Header.Frequency / max(pre.Frequency, math.SmallestNonzeroFloat32)}
	if values := l.Header.Values; len(values) > 0 && values[0].Op == ssa.Poll {
		e.poll = values[0]
	}
	return e
}

// speculates reports whether checks may move in front of the loop. They may fail where the loop would not have; that is
// noted, and the next compilation leaves them where they are.
func (e *loopEntry) speculates() bool { return e.poll.Has(ssa.Speculate) }

// initial returns what a value of the header is on the way in.
func (e *loopEntry) initial(v *ssa.Value) *ssa.Value {
	if v.Op == ssa.Phi && v.Block == e.Header {
		return v.Args[e.Header.PredIndex(e.pre)]
	}
	return v
}

// atEntry computes, in front of the loop, what some arithmetic on the header's phis gives in the first iteration.
func (e *loopEntry) atEntry(v *ssa.Value) *ssa.Value {
	if v.Op == ssa.Phi || e.Invariant(v) {
		return e.initial(v)
	}
	first := e.pre.Func.Clone(v)
	first.Flags = 0
	first.Substitute(e.atEntry)
	return e.pre.Emit(first)
}

// step returns what every way round the loop adds to an induction variable, or nil if v is none. An induction variable is
// an integer phi of the header that moves by the same amount in each iteration.
func (e *loopEntry) step(v *ssa.Value) (step *ssa.Value) {
	if v.Op != ssa.Phi || v.Block != e.Header || !v.Type.IsInteger() {
		return nil
	}
	for i, next := range v.Args {
		if e.Header.Preds[i] == e.pre {
			continue
		}
		if next.Op != ssa.Add || next.Args[0] != v || !e.Invariant(next.Args[1]) || step != nil && step != next.Args[1] {
			return nil
		}
		step = next.Args[1]
	}
	return step
}

// constantStep returns the step of an induction variable, or 0 unless that is a small constant.
func (e *loopEntry) constantStep(v *ssa.Value) int64 {
	if step := e.step(v); step != nil && step.Op == ssa.Const && -maxFactor <= step.Aux && step.Aux <= maxFactor {
		return step.Aux
	}
	return 0
}

// skip has the induction variables start as they would be after a long number of iterations.
func (e *loopEntry) skip(count *ssa.Value) {
	way := e.Header.PredIndex(e.pre)
	for _, phi := range e.Header.Phis {
		if step := e.step(phi); step != nil {
			moved := e.pre.Op(ssa.Mul, phi.Type, e.as(phi.Type, count), step)
			phi.Args[way] = e.pre.Op(ssa.Add, phi.Type, moved, phi.Args[way])
		}
	}
}

// always reports whether every iteration that goes round passes a block.
func (e *loopEntry) always(b *ssa.Block) bool {
	for _, pred := range e.Header.Preds {
		if pred != e.pre && !b.Dominates(pred) {
			return false
		}
	}
	return true
}

func (e *loopEntry) isInnermost() bool {
	return !slices.ContainsFunc(e.Blocks, func(b *ssa.Block) bool { return b.Loop != e.Loop })
}

// guardEntry appends a guard to the preheader. If it fails, the interpreter runs the loop.
func (e *loopEntry) guardEntry(guard *ssa.Value, trap vmiface.Trap) {
	if e.onEntry == nil {
		e.onEntry = &ssa.Value{State: e.poll.State, Objects: e.poll.Objects}
		e.onEntry.Substitute(e.initial)
	}
	guard.Aux = int64(trap)
	guard.State, guard.Objects = e.onEntry.State, e.onEntry.Objects
	e.pre.Append(guard)
}

// removePoll takes the sync point out of the header of a loop that soon ends.
func (e *loopEntry) removePoll() {
	e.Header.Values = e.Header.Values[1:]
	e.Header.Bounded = true
}

// long widens an int in front of the loop, where sums of such values cannot wrap around.
func (e *loopEntry) long(v *ssa.Value) *ssa.Value { return e.as(ssa.Long, v) }

// as converts an integer in front of the loop, unless it has the type already.
func (e *loopEntry) as(t ssa.Type, v *ssa.Value) *ssa.Value {
	if v.Type == t {
		return v
	}
	return e.pre.Op(ssa.Convert, t, v)
}

// enterThrough leads the way into the loop to first, and on from last, which becomes the preheader. It gives first a copy of
// each of the header's phis, which the loop then starts with, and which the caller closes.
func (e *loopEntry) enterThrough(first, last *ssa.Block) (copies []*ssa.Value) {
	way := e.Header.PredIndex(e.pre)
	for _, phi := range e.Header.Phis {
		own := first.NewPhi(phi.Type, phi.Args[way])
		own.Class, own.Flags = phi.Class, phi.Flags|ssa.Open
		phi.Args[way] = own
		copies = append(copies, own)
	}
	e.pre.Succs[0] = first
	first.Preds = append(first.Preds, e.pre)
	enterBy(last, e.Header, way)
	e.pre = last
	return copies
}

// enterBy ends b with a jump to a header, and has it take the place of one of the header's predecessors.
func enterBy(b, header *ssa.Block, way int) {
	b.Finish(b.Func.NewValue(ssa.Goto, ssa.Void))
	b.Succs = []*ssa.Block{header}
	header.Preds[way] = b
}
