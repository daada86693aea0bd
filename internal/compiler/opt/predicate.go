package opt

import (
	"math"
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/vmiface"
)

// Predication replaces what a counted loop checks in each iteration by predicates: guards in front of the loop that cover
// all its iterations. There are three sorts.
//
//   - The counter moves towards the limit and does not wrap around. All else rests on this.
//   - An index that is linear in the counter is in range at both ends of the loop, and so in between. Its range check goes.
//   - The loop has so few iterations that it keeps no one waiting. Its sync point goes.
//
// Predicates compute in longs, where no sum of ints wraps. One that folding can prove costs nothing, and needs no speculation.

// fewTrips is the average number of iterations up to which a loop is expected never to need a sync point.
const fewTrips = 64

// A predicator is a counted loop with the least and the greatest that its counter is in the body, as longs.
type predicator struct {
	*countedLoop
	low, high *ssa.Value
	// testedLast says that low and high hold before the test too, since they include the iteration that fails it.
	testedLast bool
}

// predicate takes outer loops first, for inner ones to know their counters' signs.
func predicate(f *ssa.Func) (changed bool) {
	var innermost []*predicator
	for _, loop := range slices.Backward(f.Loops) {
		l := countLoop(loop)
		if l == nil || l.poll == nil {
			continue
		}
		changed = true
		p := &predicator{countedLoop: l}
		if !p.boundCounter() {
			continue
		}
		l.test.Flags |= ssa.Counted
		p.dropRangeChecks()
		if l.isInnermost() {
			innermost = append(innermost, p)
		}
	}
	for _, p := range innermost {
		p.dropPollIfShort()
	}
	return changed
}

// A requirement is a comparison that must hold in front of the loop.
type requirement struct {
	x    *ssa.Value
	cond ssa.Cond
	y    *ssa.Value
}

// require makes sure of all the requirements or of none, and reports which. Unless mayGuard is set, they must be proved.
func (p *predicator) require(mayGuard bool, all ...requirement) bool {
	var open []*ssa.Value
	for _, r := range all {
		guard := p.pre.Func.NewTest(ssa.Guard, ssa.Void, r.cond, r.x, r.y)
		switch truth := guard.Decide(); {
		case truth == ssa.True:
		case truth == ssa.Unknown && mayGuard && p.speculates():
			open = append(open, guard)
		default:
			return false
		}
	}
	for _, guard := range open {
		p.guardEntry(guard, vmiface.TrapPredicate)
	}
	return true
}

// boundCounter sets low and high, and makes sure that the counter moves towards the limit and that nothing wraps around.
func (p *predicator) boundCounter() bool {
	pre, f := p.pre, p.pre.Func
	f.Origin = p.poll.Origin
	first := p.long(p.initial(p.counter))
	last := pre.OpConst(ssa.Add, p.long(p.limit), lastPassing(p.cond)-p.ahead)
	firstTested := pre.OpConst(ssa.Add, first, p.ahead)
	afterLast := pre.Op(ssa.Add, ssa.Long, last, p.long(p.stride))
	minInt, maxInt := f.Const(ssa.Long, math.MinInt32), f.Const(ssa.Long, math.MaxInt32)

	var approaches, stops requirement
	if p.upwards() {
		p.low, p.high = first, last
		approaches = requirement{p.stride, ssa.Gt, f.Int(0)}
		stops = requirement{pre.OpConst(ssa.Add, afterLast, max(p.ahead, 0)), ssa.Le, maxInt}
	} else {
		p.low, p.high = last, first
		approaches = requirement{p.stride, ssa.Lt, f.Int(0)}
		stops = requirement{pre.OpConst(ssa.Add, afterLast, min(p.ahead, 0)), ssa.Ge, minInt}
	}
	if !p.require(true, requirement{firstTested, ssa.Ge, minInt}, requirement{firstTested, ssa.Le, maxInt}, approaches, stops) {
		return false
	}
	if p.upwards() && isNonNegative(first) {
		p.counter.Flags |= ssa.NonNegative
	}
	p.testedLast = p.testsLast() && p.stride.Op == ssa.Const
	if p.testedLast && p.upwards() {
		p.high = pre.Select(ssa.Gt, afterLast, first, afterLast, first)
	} else if p.testedLast {
		p.low = pre.Select(ssa.Lt, afterLast, first, afterLast, first)
	}
	return true
}

// lastPassing returns how far from the limit the last number lies that passes a loop's test.
func lastPassing(cond ssa.Cond) int64 {
	switch cond {
	case ssa.Lt:
		return -1
	case ssa.Gt:
		return 1
	}
	return 0
}

// A checkGroup is the guards that differ only in the index's constant, so that two predicates serve them all.
type checkGroup struct {
	checkKey
	constants ssa.Range
	guards    []*ssa.Value
}

type checkKey struct {
	slope
	cond   ssa.Cond
	bound  *ssa.Value
	always bool // a check that some iterations skip may well be out of range in them, so it must be proved
}

func (p *predicator) dropRangeChecks() {
	for _, g := range p.groupRangeChecks() {
		if !p.predicateGroup(g) {
			continue
		}
		for _, guard := range g.guards {
			b := guard.Block
			b.Values = slices.DeleteFunc(b.Values, func(v *ssa.Value) bool { return v == guard })
		}
	}
}

// groupRangeChecks finds the guards that compare a linear index with a fixed bound, where low and high hold.
func (p *predicator) groupRangeChecks() (groups []*checkGroup) {
	for _, b := range p.Blocks {
		if !p.body.Dominates(b) && !p.testedLast {
			continue
		}
		for _, v := range b.Values {
			if !p.isRangeCheck(v) {
				continue
			}
			index, ok := p.linearize(v.Args[0])
			if !ok || index.scale == 0 {
				continue
			}
			key := checkKey{index.slope, v.Cond, v.Args[1], p.always(b)}
			constant := ssa.Range{Lo: index.constant, Hi: index.constant}
			i := slices.IndexFunc(groups, func(g *checkGroup) bool { return g.checkKey == key })
			if i < 0 {
				i = len(groups)
				groups = append(groups, &checkGroup{checkKey: key, constants: constant})
			}
			groups[i].constants = groups[i].constants.Union(constant)
			groups[i].guards = append(groups[i].guards, v)
		}
	}
	return groups
}

func (p *predicator) isRangeCheck(v *ssa.Value) bool {
	if v.Op != ssa.Guard || !v.Args[0].Type.IsInteger() || !p.Invariant(v.Args[1]) {
		return false
	}
	return v.Cond == ssa.Below || v.Cond == ssa.Lt || v.Cond == ssa.Ge
}

// predicateGroup makes sure that floor <= index < ceiling for the group's least and greatest index, and reports whether
// it could.
func (p *predicator) predicateGroup(g *checkGroup) bool {
	f := p.pre.Func
	low, high := p.reached()
	if g.scale < 0 {
		low, high = high, low
	}
	all := ssa.RangeOf(g.bound.Type.Kind())
	floor, ceiling := f.Const(ssa.Long, 0), p.long(g.bound)
	switch g.cond {
	case ssa.Lt:
		floor = f.Const(ssa.Long, all.Lo)
	case ssa.Ge:
		floor, ceiling = ceiling, f.Const(ssa.Long, min(all.Hi, math.MaxInt64-1)+1)
	}
	least := p.indexAt(low, linearIndex{g.slope, g.constants.Lo})
	greatest := p.indexAt(high, linearIndex{g.slope, g.constants.Hi})
	inRange := []requirement{{least, ssa.Ge, floor}, {greatest, ssa.Lt, ceiling}}
	if g.hasLongs() { // an index that starts far from both ends of the longs cannot wrap around
		inRange = append(inRange, requirement{p.pre.OpConst(ssa.Add, least, 1<<62), ssa.Ge, f.Const(ssa.Long, 0)})
	}
	if !p.require(g.always, inRange...) {
		return false
	}
	// The counter only rises, and starts no lower than an index that is not negative.
	if g.cond == ssa.Below && p.upwards() && g.slope == (slope{scale: 1}) && g.constants.Lo <= 0 {
		p.counter.Flags |= ssa.NonNegative
	}
	return true
}

// reached returns low and high without the values that a long stride steps over, which may well be out of range.
func (p *predicator) reached() (low, high *ssa.Value) {
	pre, step := p.pre, abs(p.stride.Aux)
	if p.stride.Op != ssa.Const || step == 1 {
		return p.low, p.high
	}
	span := pre.Op(ssa.Sub, ssa.Long, p.high, p.low)
	if isPowerOfTwo(step) {
		span = pre.OpConst(ssa.And, span, -step)
	} else {
		span = pre.OpConst(ssa.Mul, pre.OpConst(ssa.Div, span, step), step)
	}
	if p.upwards() {
		return p.low, pre.Op(ssa.Add, ssa.Long, p.low, span)
	}
	return pre.Op(ssa.Sub, ssa.Long, p.high, span), p.high
}

// indexAt computes, in front of the loop, what an index is for one value of the counter.
func (p *predicator) indexAt(counter *ssa.Value, index linearIndex) *ssa.Value {
	sum := p.pre.OpConst(ssa.Mul, counter, index.scale)
	for _, t := range index.terms {
		if t.value != nil {
			product := p.pre.OpConst(ssa.Mul, p.long(t.value), t.factor)
			sum = p.pre.Op(ssa.Add, ssa.Long, sum, product)
		}
	}
	return p.pre.OpConst(ssa.Add, sum, index.constant)
}

// dropPollIfShort removes the sync point of a loop that fits into one strip: for certain, or as far as the profile knows.
func (p *predicator) dropPollIfShort() {
	if p.hasSlowSteps() {
		return
	}
	f, strip := p.pre.Func, p.strip()
	f.Origin = p.poll.Origin
	switch {
	case p.isWithin(strip):
		p.removePoll()
	case p.trips <= fewTrips && p.poll.Has(ssa.Brief):
		high, c := p.high.Offset()
		low, d := p.low.Offset()
		isShort := f.NewTest(ssa.Guard, ssa.Void, ssa.Lt, p.pre.Op(ssa.Sub, ssa.Long, high, low), f.Const(ssa.Long, strip-c+d))
		if isShort.Decide() != ssa.True {
			p.guardEntry(isShort, vmiface.TrapLongLoop)
		}
		p.removePoll()
	}
}

// isWithin reports whether the counter is known to move no further than a span.
func (p *predicator) isWithin(span int64) bool {
	high, low := ssa.Bounds(p.high), ssa.Bounds(p.low)
	return high.Hi < 1<<40 && low.Lo > -1<<40 && high.Hi-low.Lo <= span
}
