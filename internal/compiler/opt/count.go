package opt

import (
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/vmiface"
)

// Counting turns more loops into counted ones. An int that steps by one until it equals its limit is guessed to start on
// the right side of it, so that != can become an order.
//
// Any other loop whose test is bound to pass a known number of times gets a second counter, and becomes a nest:
//
//	outer:  count = min(strip, the times that the test will pass); j = 0
//	header: if j < count goto body, which also does j++
//	check:  if the old test fails goto exit
//	again:  poll; goto outer
//
// That serves long counters, unsigned orders, and two counters that move towards each other. It guesses nothing: count
// covers only iterations in which nothing has wrapped around, and the old test decides what comes after them. The inner
// loop keeps its sync point for predication, which needs the state and then drops it.

// minNestTrips is the number of iterations from which a nest pays for computing its count.
const minNestTrips = 12

func count(f *ssa.Func) (changed bool) {
	var nests []*countedLoop
	for _, loop := range f.Loops {
		if l := countLoop(loop); l != nil && l.poll != nil {
			continue
		}
		if l := findCounter(loop, (*countedLoop).risesByOne); l != nil {
			l.counter.Flags |= ssa.NonNegative // which settles range checks even if the limit changes
		}
		l := findCounter(loop, func(l *countedLoop) bool { return l.poll != nil && l.approach() != 0 })
		if l == nil {
			continue
		}
		f.Origin = l.poll.Origin
		switch {
		case l.cond == ssa.Ne && l.counter.Type == ssa.Int && abs(l.approach()) == 1 && l.speculates():
			l.order()
			changed = true
		case l.trips >= minNestTrips && l.isInnermost() && l.testsFirst() && !l.hasSlowSteps():
			nests = append(nests, l)
		}
	}
	for _, l := range nests {
		f.Origin = l.poll.Origin
		l.dropChecksOfLimit()
		l.nest()
	}
	return changed || len(nests) > 0
}

// approach returns by how much the counter gains on its limit in each iteration: upwards if that is positive. It returns 0
// if that is not known, or if the counter moves away.
func (l *countedLoop) approach() int64 {
	own, limits := l.constantStep(l.counter), l.constantStep(l.limit)
	switch {
	case !l.Invariant(l.limit) && own*limits >= 0:
		return 0
	case l.cond == ssa.Ne,
		own > 0 && (l.upwards() || l.cond == ssa.Below || l.cond == ssa.BelowEq),
		own < 0 && (l.cond == ssa.Gt || l.cond == ssa.Ge || l.cond == ssa.Above || l.cond == ssa.AboveEq):
		return own - limits
	}
	return 0
}

// order replaces != by < or >.
func (l *countedLoop) order() {
	cond := ssa.Lt
	if l.approach() < 0 {
		cond = ssa.Gt
	}
	beforeLimit := l.pre.Func.NewTest(ssa.Guard, ssa.Void, cond.Swap().Not(), l.atEntry(l.tested), l.limit)
	if beforeLimit.Decide() != ssa.True {
		l.guardEntry(beforeLimit, vmiface.TrapPredicate)
	}
	if l.test.Block.Succs[0] != l.body {
		cond = cond.Not()
	}
	l.test.Cond = cond
	l.test.SetArgs(l.tested, l.limit)
}

// risesByOne reports whether the counter starts at 0 or more, and gets one more only while it is less than something.
func (l *countedLoop) risesByOne() bool {
	return l.cond == ssa.Lt && l.ahead == 0 && l.stride.IsConst(1) && isNonNegative(l.initial(l.counter))
}

// dropChecksOfLimit drops the range checks that the test has made, while that is still plain to see.
func (l *countedLoop) dropChecksOfLimit() {
	isMade := func(v *ssa.Value) bool {
		return v.Op == ssa.Guard && (v.Cond == ssa.Below || v.Cond == ssa.Lt) && v.Args[0] == l.counter && v.Args[1] == l.limit
	}
	for _, b := range l.Blocks {
		if b != l.Header && l.risesByOne() {
			b.Values = slices.DeleteFunc(b.Values, isMade)
		}
	}
}

func (l *countedLoop) nest() {
	header, f, approach := l.Header, l.pre.Func, l.approach()
	poll := f.Clone(l.poll)
	l.enclose(poll, func() *ssa.Value {
		j := header.NewPhi(ssa.Int)
		for _, pred := range header.Preds {
			if pred == l.pre {
				j.Args = append(j.Args, f.Int(0))
			} else {
				j.Args = append(j.Args, pred.Append(f.NewValue(ssa.Add, ssa.Int, j, f.Int(1))))
			}
		}
		return f.NewTest(ssa.If, ssa.Void, ssa.Lt, j, l.stripCount(approach))
	})
}

// stripCount computes how often the test is sure to pass, as an int of less than stripLength. It is 0 only if the test fails.
func (l *countedLoop) stripCount(approach int64) *ssa.Value {
	pre, f, t := l.pre, l.pre.Func, l.counter.Type
	first, limit := l.atEntry(l.tested), l.initial(l.limit)
	gap := pre.Op(ssa.Sub, t, limit, first) // without a sign
	if approach < 0 {
		gap = pre.Op(ssa.Sub, t, first, limit)
	}
	if ssa.Eq.Settles(l.cond) != ssa.True { // the limit itself does not pass
		gap = pre.OpConst(ssa.Add, gap, -1)
	}
	widest := f.Const(t, min((stripLength-2)*abs(approach), maxStrip))
	gap = l.as(ssa.Int, pre.Select(ssa.Below, gap, widest, gap, widest))
	steps := pre.OpConst(ssa.UDiv, gap, abs(approach))
	count := pre.Select(l.cond, first, limit, pre.OpConst(ssa.Add, steps, 1), f.Int(0))
	return pre.OpConst(ssa.And, count, stripLength-1) // which changes nothing, but shows that the loop is short
}
