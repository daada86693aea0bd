package opt

import "github.com/jitvm/jitvm/internal/compiler/ssa"

// A sync point in each iteration is a large part of a small loop, and without one a long loop would keep the collector
// waiting. Strip-mining cuts the iterations into strips of a few thousand, and polls between strips:
//
//	outer:  end = min(limit, counter + strip)
//	header: if counter < end goto body
//	check:  if counter >= limit goto exit
//	again:  poll; goto outer
//
// The header runs once more for each strip than it did, so it must have no effects. A test at the end of the iteration
// will do as well.

const (
	// stripLength is the number of iterations between sync points.
	stripLength = 8192
	// assumedStride stands for a stride that is no constant.
	assumedStride = 16
	// maxStrip keeps a strip's span within an int.
	maxStrip = 1 << 30
	// nextStripChance is the probability that a strip is not the last.
	nextStripChance = 0.001
)

func stripMine(f *ssa.Func) (changed bool) {
	for _, l := range innermostCounted(f) {
		if l.poll != nil && (l.testsFirst() || l.testsLast()) && !l.hasSlowSteps() {
			l.cutIntoStrips()
			changed = true
		}
	}
	return changed
}

// strip returns how far the counter may move between two sync points.
func (l *countedLoop) strip() int64 {
	if l.stride.Op != ssa.Const {
		return stripLength * assumedStride
	}
	return min(stripLength*abs(l.stride.Aux), maxStrip)
}

// hasSlowSteps reports whether the loop allocates arrays, or calls in more than a few of its iterations. Nothing bounds the
// time that those take, and beside them a sync point costs little.
func (e *loopEntry) hasSlowSteps() bool {
	for _, b := range e.Blocks {
		often := b.Frequency > e.Header.Frequency/100
		for v := range b.Each {
			if v.Op == ssa.NewArray || often && v.Op.IsCall() {
				return true
			}
		}
	}
	return false
}

// testsFirst reports whether the header has the test, and running it twice does no more than running it once.
func (l *countedLoop) testsFirst() bool {
	var e effects
	for _, v := range l.Header.Values[1:] { // after the sync point
		if v.Op.MayCollect() {
			return false
		}
		e.add(v)
	}
	return l.test.Block == l.Header && e.none()
}

func (l *countedLoop) cutIntoStrips() {
	f := l.pre.Func
	f.Origin = l.poll.Origin
	l.enclose(l.poll, func() *ssa.Value {
		test := f.NewTest(ssa.If, ssa.Void, l.cond, l.tested, l.stripEnd())
		test.Flags = ssa.Counted
		return test
	})
	l.removePoll()
}

// enclose puts a loop around this one, which takes over the test and has a sync point. inner makes the test that ends a strip.
func (l *countedLoop) enclose(poll *ssa.Value, inner func() *ssa.Value) {
	exit, f := l.exit(), l.pre.Func
	outer, check, again := f.NewBlock(), f.NewBlock(), f.NewBlock()
	copies := l.enterThrough(outer, outer)
	resumed := func(v *ssa.Value) *ssa.Value { return v }
	if !l.testsFirst() { // the iteration is over
		resumed = l.next
	}
	for i, own := range copies {
		own.Close(resumed(l.Header.Phis[i]))
	}
	poll.Substitute(resumed)
	again.Append(poll)
	again.Goto(outer)

	l.test.Block.Redirect(inner(), l.body, check)
	check.Finish(f.NewTest(ssa.If, ssa.Void, l.cond, l.tested, l.limit), again, exit)
	check.Chance = exit.Chance
	again.Chance, exit.Chance = nextStripChance, 1-nextStripChance
}

// stripEnd computes where the next strip ends: a strip's span from where it starts, or at the limit if that comes first.
func (l *countedLoop) stripEnd() *ssa.Value {
	span := l.strip()
	if !l.upwards() {
		span = -span
	}
	start := l.pre.OpConst(ssa.Add, l.initial(l.counter), l.ahead)
	end := l.addWithin(start, span, l.limit)
	return l.pre.Select(l.cond, end, l.limit, end, l.limit)
}
