package ssa

import (
	"math"
	"math/bits"

	"github.com/jitvm/jitvm/vmiface"
)

// Bounds are found on demand, from a value's operation and the bounds of its arguments, a few levels deep. Nothing is
// stored, so nothing goes stale. They hold wherever the value is used; what a branch adds is the business of opt's facts.

const (
	// boundsDepth is the number of operations that Bounds looks through.
	boundsDepth = 3
	// maxBoundedPhi is the number of arguments up to which it looks through a phi.
	maxBoundedPhi = 3
)

// A Range is the integers from Lo to Hi inclusive.
type Range struct{ Lo, Hi int64 }

// Within reports whether the range lies between lo and hi.
func (r Range) Within(lo, hi int64) bool { return lo <= r.Lo && r.Hi <= hi }

// Intersect returns what lies in both ranges.
func (r Range) Intersect(other Range) Range { return Range{max(r.Lo, other.Lo), min(r.Hi, other.Hi)} }

// Union returns the least range that holds both.
func (r Range) Union(other Range) Range { return Range{min(r.Lo, other.Lo), max(r.Hi, other.Hi)} }

// Plus returns the range moved by a constant.
func (r Range) Plus(c int64) Range { return Range{r.Lo + c, r.Hi + c} }

// FitsInt reports whether both ends of the range are ints.
func (r Range) FitsInt() bool { return fitsInt(r.Lo) && fitsInt(r.Hi) }

// RangeOf returns all values of a kind.
func RangeOf(k vmiface.Kind) Range {
	switch k {
	case vmiface.Boolean:
		return Range{0, 1}
	case vmiface.Byte:
		return Range{math.MinInt8, math.MaxInt8}
	case vmiface.Char:
		return Range{0, math.MaxUint16}
	case vmiface.Short:
		return Range{math.MinInt16, math.MaxInt16}
	case vmiface.Int:
		return Range{math.MinInt32, math.MaxInt32}
	}
	return Range{math.MinInt64, math.MaxInt64}
}

// Bounds returns a range that holds an integer wherever it is used.
func Bounds(v *Value) Range { return bounds(v, boundsDepth) }

func bounds(v *Value, depth int) Range {
	v = v.Resolved()
	if v.Op == Const {
		return Range{v.Aux, v.Aux}
	}
	all := RangeOf(vmiface.Long)
	if v.Type == Int {
		all = RangeOf(vmiface.Int)
	}
	if depth > 0 && !v.HasOperand() {
		if r, ok := derive(v, all, depth-1); ok && r.Within(all.Lo, all.Hi) {
			all = r
		}
	}
	if v.Has(NonNegative) {
		all.Lo = max(all.Lo, 0)
	}
	return all
}

// derive returns the range of the mathematical result. The caller drops it if it exceeds all, the range of the type, since
// then the operation may wrap. Arguments that fit an int keep the arithmetic here from wrapping.
func derive(v *Value, all Range, depth int) (r Range, ok bool) {
	arg := func(i int) Range { return bounds(v.Args[i], depth) }
	switch v.Op {
	case Length:
		return Range{0, vmiface.MaxArrayLength}, true
	case LoadField, LoadElem, LoadAny, LoadRaw, Narrow, Call:
		if v.Has(Unsigned) {
			return Range{0, math.MaxUint8}, true
		}
		return RangeOf(v.Kind), true
	case Phi:
		if v.Has(Open) || len(v.Args) > maxBoundedPhi {
			return all, false
		}
		r = Range{all.Hi, all.Lo} // empty
		for _, x := range v.Args {
			r = r.Union(bounds(x, min(depth, 1)))
		}
		return r, len(v.Args) > 0
	case Set:
		return Range{0, 1}, true
	case Compare:
		return Range{-1, 1}, true
	case PopCount, LeadingZeros, TrailingZeros:
		return Range{0, v.Type.Bits()}, true
	case ZeroExtend:
		return Range{0, math.MaxUint32}, true
	case Convert:
		return arg(0), !v.Args[0].Type.IsFloat()
	case Add:
		x, y := arg(0), arg(1)
		return Range{x.Lo + y.Lo, x.Hi + y.Hi}, x.FitsInt() && y.FitsInt()
	case Sub:
		x, y := arg(0), arg(1)
		return Range{x.Lo - y.Hi, x.Hi - y.Lo}, x.FitsInt() && y.FitsInt()
	case And: // no greater than an argument that has no sign
		r = all
		for _, x := range [...]Range{arg(0), arg(1)} {
			if x.Lo >= 0 {
				r = Range{0, min(r.Hi, x.Hi)}
			}
		}
		return r, true
	case Or, Xor: // no higher bit is set than in the arguments
		x, y := arg(0), arg(1)
		width := bits.Len64(uint64(x.Hi | y.Hi))
		return Range{0, int64(uint64(1)<<width - 1)}, x.Lo >= 0 && y.Lo >= 0
	case Select:
		return arg(2).Union(arg(3)), true
	case Shl, Shr, Sar, Mul, Div, Rem:
		if c := v.Args[1]; c.Op == Const {
			return deriveByConst(v, arg(0), c.Aux)
		}
	}
	return all, false
}

func deriveByConst(v *Value, x Range, c int64) (r Range, ok bool) {
	count := c & (v.Type.Bits() - 1)
	switch {
	case v.Op == Sar, v.Op == Shr && x.Lo >= 0:
		return Range{x.Lo >> count, x.Hi >> count}, true
	case v.Op == Shr:
		return Range{0, int64(uint64(math.MaxUint64) >> (64 - v.Type.Bits() + count))}, count > 0
	case v.Op == Shl:
		return Range{x.Lo << count, x.Hi << count}, x.FitsInt() && count < 32
	case c <= 0:
		return r, false
	case v.Op == Mul:
		return Range{x.Lo * c, x.Hi * c}, x.FitsInt() && c <= math.MaxInt32
	case v.Op == Div:
		return Range{x.Lo / c, x.Hi / c}, true
	case v.Op == Rem && x.Lo >= 0:
		return Range{0, c - 1}, true
	}
	return Range{1 - c, c - 1}, v.Op == Rem
}

// CompareRanges decides an integer condition from the ranges of its arguments.
func CompareRanges(cond Cond, x, y Range) Truth {
	switch cond {
	case Eq:
		return x.equals(y)
	case Lt:
		return x.less(y)
	case Below:
		return x.below(y)
	case Gt, Above:
		return CompareRanges(cond.Swap(), y, x)
	case Ne, Ge, Le, AboveEq, BelowEq:
		return CompareRanges(cond.Not(), x, y).Not()
	}
	return Unknown
}

func (r Range) equals(other Range) Truth {
	switch {
	case r.Hi < other.Lo || other.Hi < r.Lo:
		return False
	case r.Lo == r.Hi && other.Lo == other.Hi:
		return True
	}
	return Unknown
}

func (r Range) less(other Range) Truth {
	switch {
	case r.Hi < other.Lo:
		return True
	case r.Lo >= other.Hi:
		return False
	}
	return Unknown
}

// below is less without signs, where the negative numbers keep their order above all others.
func (r Range) below(other Range) Truth {
	switch {
	case r.Lo >= 0 && other.Lo >= 0, r.Hi < 0 && other.Hi < 0:
		return r.less(other)
	case r.Lo >= 0 && other.Hi < 0:
		return True
	case r.Hi < 0 && other.Lo >= 0:
		return False
	}
	return Unknown
}
