package opt

import (
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
)

// A counted loop is one of the form
//
//	for counter := first; counter + ahead < limit; counter += stride
//
// where the counter is an int, ahead is a constant, limit and stride do not change in the loop, and < may be any signed
// order. The test may stand anywhere, and the loop may have other exits too. These passes serve such loops, and each finds
// them anew:
//
//	count      brings other loops into this form
//	predicate  makes sure that the counter does not wrap around, and marks the loop's test as ssa.Counted
//	idle       removes a loop with that mark that does nothing but count
//	stripmine  takes the sync point out of an innermost loop with that mark
//	vectorize  and then unroll take the innermost loops that have the mark and no sync point

type countedLoop struct {
	*loopEntry
	test    *ssa.Value // the If
	body    *ssa.Block // its successor in the loop
	counter *ssa.Value // a phi of the header
	tested  *ssa.Value // counter + ahead
	ahead   int64
	cond    ssa.Cond // under which the loop goes on
	limit   *ssa.Value
	stride  *ssa.Value
	leads   map[*ssa.Value]*ssa.Value // see lead
}

func (l *countedLoop) upwards() bool { return l.cond == ssa.Lt || l.cond == ssa.Le }

// testsLast reports whether the test ends each iteration, as in do ... while.
func (l *countedLoop) testsLast() bool {
	return len(l.Header.Preds) == 2 && len(l.body.Values) == 0 && len(l.body.Succs) == 1 && l.body.Succs[0] == l.Header
}

// exit returns the successor of the test that is outside the loop.
func (l *countedLoop) exit() *ssa.Block {
	b := l.test.Block
	return b.Succs[1-b.SuccIndex(l.body)]
}

// countLoop returns nil unless the loop is a counted one.
func countLoop(loop *ssa.Loop) *countedLoop {
	return findCounter(loop, func(l *countedLoop) bool {
		return l.cond.IsSigned() && l.counter.Type == ssa.Int && l.Invariant(l.limit)
	})
}

// findCounter returns the loop as its first test sees it that compares an induction variable, and suits.
func findCounter(loop *ssa.Loop, suits func(*countedLoop) bool) *countedLoop {
	e := entryOf(loop)
	if e == nil {
		return nil
	}
	for _, b := range loop.Blocks {
		if b.Loop != loop || !leaves(loop, b) || !e.always(b) {
			continue
		}
		if l := (&countedLoop{loopEntry: e}); l.readTest(b.End) && suits(l) {
			return l
		}
	}
	return nil
}

// leaves reports whether a block ends in an If of which just one way stays in the loop.
func leaves(loop *ssa.Loop, b *ssa.Block) bool {
	return b.End.Op == ssa.If && loop.Contains(b.Succs[0]) != loop.Contains(b.Succs[1])
}

// readTest reports whether a test compares an induction variable, plus a constant, with something.
func (l *countedLoop) readTest(test *ssa.Value) bool {
	l.test = test
	l.body, l.cond = test.Block.Succs[0], test.Cond
	if !l.Contains(l.body) {
		l.body, l.cond = test.Block.Succs[1], test.Cond.Not()
	}
	l.tested, l.limit = test.Args[0], test.Args[1]
	if !l.cond.ComparesIntegers() {
		return false
	}
	if l.Invariant(l.tested) {
		l.tested, l.limit = l.limit, l.tested
		l.cond = l.cond.Swap()
	}
	l.counter, l.ahead = l.tested.Offset()
	l.stride = l.step(l.counter)
	return l.stride != nil
}

// iterations computes, as a long, how often the test passes.
func (l *countedLoop) iterations() *ssa.Value {
	pre, zero := l.pre, l.pre.Func.Const(ssa.Long, 0)
	from, to, stride := l.long(l.initial(l.counter)), l.long(l.limit), l.long(l.stride)
	beyond := lastPassing(l.cond) - l.ahead
	if !l.upwards() {
		from, to = to, from
		stride, beyond = pre.Op(ssa.Neg, ssa.Long, stride), -beyond
	}
	span := pre.Op(ssa.Add, ssa.Long, pre.OpConst(ssa.Add, pre.Op(ssa.Sub, ssa.Long, to, from), beyond), stride)
	return pre.Op(ssa.Div, ssa.Long, pre.Select(ssa.Lt, span, zero, zero, span), stride)
}

// innermostCounted returns the innermost loops that predication has marked, in the order in which they run.
func innermostCounted(f *ssa.Func) (loops []*countedLoop) {
	isMarked := func(b *ssa.Block) bool { return b.End.Has(ssa.Counted) }
	for _, loop := range slices.Backward(f.Loops) {
		if !slices.ContainsFunc(loop.Blocks, isMarked) {
			continue
		}
		if l := countLoop(loop); l != nil && l.test.Has(ssa.Counted) && l.isInnermost() {
			loops = append(loops, l)
		}
	}
	return loops
}

// straightBody returns the values of a loop that has no branch but its test, in order. It returns false for any other loop,
// and for one that still has its sync point.
func (l *countedLoop) straightBody() (values []*ssa.Value, ok bool) {
	for _, b := range l.Blocks {
		if b.End != l.test && b.End.Op != ssa.Goto {
			return nil, false
		}
		values = append(values, b.Values...)
	}
	return values, l.poll == nil
}

// next returns what a value of the header is in the next iteration of a loop with one back edge.
func (l *countedLoop) next(v *ssa.Value) *ssa.Value {
	if v.Op == ssa.Phi && v.Block == l.Header {
		return v.Args[1-l.Header.PredIndex(l.pre)]
	}
	return v
}

// addWithin returns the int x + c in front of the loop, or instead if that wraps around.
func (l *countedLoop) addWithin(x *ssa.Value, c int64, instead *ssa.Value) *ssa.Value {
	sum := l.pre.OpConst(ssa.Add, x, c)
	if ssa.Bounds(x).Plus(c).FitsInt() {
		return sum
	}
	wrapped := ssa.Lt
	if c < 0 {
		wrapped = ssa.Gt
	}
	return l.pre.Select(wrapped, sum, x, instead, sum)
}

func abs(c int64) int64 { return max(c, -c) }
