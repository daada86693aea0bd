package opt

import (
	"iter"

	"github.com/jitvm/jitvm/internal/compiler/arena"
	"github.com/jitvm/jitvm/internal/compiler/ssa"
)

// factsSearched bounds the facts that one question looks at for a value.
const factsSearched = 24

// facts are the conditions that guards and branches have established, during a walk in reverse postorder.
//
// Each value has a list of the facts about it, newest first. Nothing is taken out of a list when the walk leaves a branch:
// a fact counts only if its block dominates the present one.
type facts struct {
	block  *ssa.Block // the present one
	newest []int32    // by value: 1 + the index in all, or 0
	all    []fact
}

// A fact relates a value to other, from somewhere in block on and in all that block dominates.
type fact struct {
	cond  ssa.Cond
	older int32 // like facts.newest
	other *ssa.Value
	block *ssa.Block
}

var factKind, indexKind = arena.NewKind[fact](), arena.NewKind[int32]()

func newFacts(f *ssa.Func) *facts { return &facts{newest: indexKind.Make(f.Arena, f.NumValues())} }

// enter learns what the branch that leads to a block has tested.
func (fs *facts) enter(b *ssa.Block) {
	fs.block = b
	if len(b.Preds) == 1 && b.Preds[0].End.Op == ssa.If {
		test := b.Preds[0].End
		cond := test.Cond
		if b != test.Block.Succs[0] {
			cond = cond.Not()
		}
		fs.add(cond, test.Args[0], test.Args[1])
	}
}

func (fs *facts) add(cond ssa.Cond, x, y *ssa.Value) {
	fs.relate(x, cond, y)
	if cond.CanSwap() {
		fs.relate(y, cond.Swap(), x)
	}
}

func (fs *facts) relate(v *ssa.Value, cond ssa.Cond, other *ssa.Value) {
	if v.Op != ssa.Const && int(v.ID) < len(fs.newest) {
		fs.all = factKind.Append(fs.block.Func.Arena, fs.all, fact{cond, fs.newest[v.ID], other, fs.block})
		fs.newest[v.ID] = int32(len(fs.all))
	}
}

// about yields the facts of v that hold here.
func (fs *facts) about(v *ssa.Value) iter.Seq2[ssa.Cond, *ssa.Value] {
	return func(yield func(ssa.Cond, *ssa.Value) bool) {
		if int(v.ID) >= len(fs.newest) {
			return
		}
		link := fs.newest[v.ID]
		for n := 0; link != 0 && n < factsSearched; n++ {
			f := &fs.all[link-1]
			if f.block.Dominates(fs.block) && !yield(f.cond, f.other) {
				return
			}
			link = f.older
		}
	}
}

// decide says whether a test is known to hold here.
func (fs *facts) decide(test *ssa.Value) ssa.Truth {
	if truth := test.Decide(); truth != ssa.Unknown {
		return truth
	}
	cond, x, y := test.Cond, test.Args[0], test.Args[1]
	for known, other := range fs.about(x) {
		truth := ssa.Unknown
		if other == y {
			truth = known.Settles(cond)
		} else if x.Op == ssa.ClassOf && other.Op == ssa.Const && y.Op == ssa.Const {
			truth = classImplication(known, other, cond, y)
		}
		if truth != ssa.Unknown {
			return truth
		}
	}
	if !x.Type.IsInteger() || !cond.ComparesIntegers() {
		return ssa.Unknown
	}
	rx := fs.rangeOf(x)
	if cond == ssa.Below && (rx.Lo >= 0 && fs.less(x, y) || fs.isMaskedBy(x, y)) { // a range check
		return ssa.True
	}
	return ssa.CompareRanges(cond, rx, fs.rangeOf(y))
}

// classImplication says what a relation of a class id to one class means for its relation to another.
func classImplication(known ssa.Cond, class *ssa.Value, asked ssa.Cond, other *ssa.Value) ssa.Truth {
	if !asked.TestsSubtype() {
		return ssa.Unknown
	}
	switch isSubtype := class.Class.IsSubtypeOf(other.Class); {
	case isSubtype && (known == ssa.Eq || known == ssa.Subtype):
		return ssa.Subtype.Settles(asked)
	case known == ssa.Eq:
		return ssa.NotSubtype.Settles(asked)
	}
	return ssa.Unknown
}

// rangeOf returns a range that holds an integer here.
func (fs *facts) rangeOf(v *ssa.Value) ssa.Range {
	r := fs.narrowed(v)
	if x, c := v.Offset(); c != 0 && v.Type == ssa.Int {
		if sum := fs.narrowed(x).Plus(c); sum.FitsInt() {
			r = r.Intersect(sum)
		}
	}
	return r
}

// narrowed tightens a value's bounds by the facts about it. It may return an empty range, but only where control cannot be.
func (fs *facts) narrowed(v *ssa.Value) ssa.Range {
	r := ssa.Bounds(v)
	for cond, other := range fs.about(v) {
		switch o := ssa.Bounds(other); {
		case cond == ssa.Eq:
			r = r.Intersect(o)
		case cond == ssa.Lt:
			r.Hi = min(r.Hi, o.Hi-1)
		case cond == ssa.Le:
			r.Hi = min(r.Hi, o.Hi)
		case cond == ssa.Gt:
			r.Lo = max(r.Lo, o.Lo+1)
		case cond == ssa.Ge:
			r.Lo = max(r.Lo, o.Lo)
		case cond == ssa.Below && o.Lo >= 0:
			r = r.Intersect(ssa.Range{Lo: 0, Hi: o.Hi - 1})
		case cond == ssa.Above && r.Lo >= 0 && o.Lo >= 0:
			r.Lo = max(r.Lo, o.Lo+1)
		case cond == ssa.Ne && o.Lo == o.Hi && o.Lo == r.Lo:
			r.Lo++
		}
	}
	return r
}

// less reports whether x < y is known, through at most one other value.
func (fs *facts) less(x, y *ssa.Value) bool {
	if base, c := x.Offset(); c < 0 && isNonNegative(base) && fs.atMost(base, y) { // base - 1 < base <= y
		return true
	}
	if x.Op == ssa.Rem && x.Args[1] == y && isNonNegative(y) { // z % y < y
		return true
	}
	for cond, between := range fs.about(x) {
		isLess := cond == ssa.Lt || cond == ssa.Below && isNonNegative(between)
		if isLess && fs.atMost(between, y) { // x < between <= y
			return true
		}
	}
	return false
}

// isMaskedBy reports whether x is z & (n-1) for a positive n, as the index into a hash table is.
func (fs *facts) isMaskedBy(x, n *ssa.Value) bool {
	isMask := func(v *ssa.Value) bool {
		base, c := v.Offset()
		return base == n && c == -1
	}
	return x.Op == ssa.And && (isMask(x.Args[0]) || isMask(x.Args[1])) && fs.rangeOf(n).Lo > 0
}

func isNonNegative(v *ssa.Value) bool { return ssa.Bounds(v).Lo >= 0 }

// atMost reports whether x <= y is known.
func (fs *facts) atMost(x, y *ssa.Value) bool {
	if base, c := x.Offset(); base == y && (c == 0 || c < 0 && isNonNegative(y)) {
		return true
	}
	for cond, other := range fs.about(x) {
		if other == y && cond.Settles(ssa.Le) == ssa.True {
			return true
		}
	}
	return false
}
