package opt

import (
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
)

// Unrolling puts a loop with several copies of the body in front of a counted loop, which is left with the remainder:
//
//	head:   if counter + (copies-1)*stride >= limit goto rest
//	run:    body; body; body; body; goto head
//	rest:   the loop as it was
//
// The new loop has no exit but its test, so all that follows still gets its values from the old one.

const (
	// unrolledSize is the number of values that the copies of a body may add up to.
	unrolledSize = 56
	maxCopies    = 4
	// minUnrolledTrips is the number of iterations, for each copy, from which unrolling pays.
	minUnrolledTrips = 3
	// maxUnrolledStride keeps the span of the copies far within an int.
	maxUnrolledStride = 1 << 20
)

func unroll(f *ssa.Func) (changed bool) {
	for _, l := range innermostCounted(f) {
		body, straight := l.straightBody()
		if !straight {
			continue
		}
		if copies := l.copiesOf(body); copies > 1 {
			l.unroll(body, copies)
			changed = true
		}
	}
	return changed
}

// copiesOf returns how many copies of a body are worth having.
func (l *countedLoop) copiesOf(body []*ssa.Value) int {
	mayCollect := func(v *ssa.Value) bool { return v.Op.MayCollect() }
	if l.stride.Op != ssa.Const || abs(l.stride.Aux) > maxUnrolledStride || slices.ContainsFunc(body, mayCollect) {
		return 1
	}
	copies := maxCopies
	for copies > 1 && (copies*len(body) > unrolledSize || l.trips < float64(copies*minUnrolledTrips)) {
		copies /= 2
	}
	return copies
}

func (l *countedLoop) unroll(body []*ssa.Value, copies int) {
	f := l.pre.Func
	f.Origin = l.counter.Origin
	cond, stop := l.unrolledLimit(copies)

	head, run, rest := f.NewBlock(), f.NewBlock(), f.NewBlock()
	phis := l.enterThrough(head, rest)
	head.Bounded = l.Header.Bounded
	tested := head.OpConst(ssa.Add, l.initial(l.counter), l.ahead)
	head.Finish(f.NewTest(ssa.If, ssa.Void, cond, tested, stop), run, rest)

	rest.Chance = min(float64(copies)/l.trips, 0.5)
	run.Chance = 1 - rest.Chance
	l.body.Chance = 1 - 1/float64(copies)
	l.exit().Chance = 1 - l.body.Chance

	current := slices.Clone(phis)
	for range copies {
		l.copyBody(body, run, current)
	}
	run.Goto(head)
	for i, phi := range phis {
		phi.Close(current[i])
	}
}

// unrolledLimit returns the strict test under which the last of the copies would pass the loop's own test.
func (l *countedLoop) unrolledLimit(copies int) (cond ssa.Cond, limit *ssa.Value) {
	cond, never := ssa.Lt, l.atEntry(l.tested)
	if !l.upwards() {
		cond = ssa.Gt
	}
	lastCopy := int64(copies-1) * l.stride.Aux
	offset := lastPassing(l.cond) - lastPassing(cond) - lastCopy
	return cond, l.addWithin(l.limit, offset, never)
}

// copyBody emits one iteration. current has what the header's phis are before it, and gets what they are after it.
func (l *countedLoop) copyBody(body []*ssa.Value, into *ssa.Block, current []*ssa.Value) {
	copies := map[*ssa.Value]*ssa.Value{}
	copyOf := lookUp(copies)
	for i, phi := range l.Header.Phis {
		copies[phi] = current[i]
	}
	for _, v := range body {
		copied := into.Func.Clone(v)
		copied.Substitute(copyOf)
		copies[v] = emitConstantLast(into, copied)
	}
	for i, phi := range l.Header.Phis {
		current[i] = copyOf(l.next(phi))
	}
}

// emitConstantLast emits a value of a copy. It adds the constant in an index last, so that all copies can share the rest.
func emitConstantLast(b *ssa.Block, v *ssa.Value) *ssa.Value {
	if !v.Type.IsInteger() || v.Op != ssa.Add && v.Op != ssa.Convert {
		return b.Emit(v)
	}
	for i, arg := range v.Args {
		x, c := arg.Offset()
		truncates := v.Op == ssa.Convert && arg.Type == ssa.Long                              // int(x + c) = int(x) + c
		addsFixed := v.Op == ssa.Add && v.Args[1-i].Op != ssa.Const && v.Args[1-i].Block != b // (x + c) + y = (x + y) + c
		if c != 0 && x.Op == ssa.Phi && (truncates || addsFixed) {
			v.Args[i] = x
			return b.OpConst(ssa.Add, b.Emit(v), c)
		}
	}
	return b.Emit(v)
}
