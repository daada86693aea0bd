package opt

import (
	"math"
	"math/bits"
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/vmiface"
)

// Lowering picks the forms that both targets do best. They say less than the forms that they replace, and the other passes
// do not understand them, so it comes late.

// maxDisplacement bounds the elements that an address's constant part skips.
const maxDisplacement = 1 << 20

func lower(f *ssa.Func) bool {
	for _, b := range f.Blocks {
		b.Rewrite(func(v *ssa.Value) *ssa.Value {
			if by := lowerValue(b, v); by != v {
				return by
			}
			return b.Append(v)
		})
		lowerValue(b, b.End)
	}
	return true
}

// lowerValue changes v, or returns what replaces it.
func lowerValue(b *ssa.Block, v *ssa.Value) *ssa.Value {
	switch v.Op {
	case ssa.Div, ssa.Rem:
		return lowerDivision(b, v)
	case ssa.UDiv:
		return lowerUnsignedDivision(b, v)
	case ssa.Add:
		lowerSum(b, v)
	case ssa.Mul:
		return lowerProduct(b, v)
	case ssa.And:
		return lowerByteMask(v)
	case ssa.Convert:
		return lowerWidening(v)
	case ssa.If, ssa.Guard:
		lowerBitTest(b, v)
	case ssa.LoadElem:
		lowerIndex(b, v)
	case ssa.StoreElem:
		lowerIndex(b, v)
		lowerStored(v)
	case ssa.StoreField:
		lowerStored(v)
	case ssa.LoadRaw, ssa.StoreRaw:
		lowerAddress(v)
	case ssa.Fence:
		v.Args = nil // only escape analysis wants the object, and it would take a register
	}
	return v
}

// lowerAddress moves into a raw access what its address adds to a pointer: constants, and one index, perhaps scaled.
func lowerAddress(v *ssa.Value) {
	isNear := func(c int64) bool { return v.Aux+c > -maxDisplacement && v.Aux+c < maxDisplacement }
	base := v.Args[0]
	for base.Op == ssa.Offset && base.Args[1].Op == ssa.Const && isNear(base.Args[1].Aux) {
		v.Aux += base.Args[1].Aux
		base = base.Args[0]
	}
	if base.Op != ssa.Offset {
		v.Args[0] = base
		return
	}
	index, step := base.Args[1], int64(1)
	if index.Op == ssa.Shl && index.Args[1].IsConst(int64(v.Kind.Shift())) {
		v.Flags |= ssa.Scaled
		index, step = index.Args[0], int64(v.Kind.Size())
	}
	// An int that is not negative is the same number in a 64-bit register.
	if index.Op == ssa.ZeroExtend {
		index = index.Args[0]
		if x, c := index.Offset(); c > 0 && isNear(c*step) && ssa.Bounds(x).Lo >= 0 {
			index = x
			v.Aux += c * step
		}
	}
	v.SetArgs(slices.Concat([]*ssa.Value{base.Args[0], index}, v.Args[1:])...)
}

// lowerSum turns (sum + x) + y into sum + (x + y), where sum is carried round a loop. Each iteration then waits for one
// addition of the one before, and not for all of them.
func lowerSum(b *ssa.Block, v *ssa.Value) {
	partial, y := v.Args[0], v.Args[1]
	if !v.Type.IsInteger() || partial.Op != ssa.Add || partial.Uses != 1 || partial.Block != b || y.Op == ssa.Const {
		return
	}
	if sum, x := partial.Args[0], partial.Args[1]; sum.Op == ssa.Phi && b.Loop != nil && sum.Block == b.Loop.Header {
		v.SetArgs(sum, b.Op(ssa.Add, v.Type, x, y))
	}
}

// lowerProduct multiplies a hash in a loop by a shift, whose result the next iteration need not wait for as long.
func lowerProduct(b *ssa.Block, v *ssa.Value) *ssa.Value {
	x, factor := v.Args[0], v.Args[1]
	if b.Loop == nil || v.Type.IsFloat() || factor.Op != ssa.Const || factor.Aux < 15 || !isCarried(x, b.Loop) {
		return v
	}
	switch c := factor.Aux; {
	case isPowerOfTwo(c + 1): // x * (2ⁿ-1) = x<<n - x
		return b.Op(ssa.Sub, v.Type, b.OpConst(ssa.Mul, x, c+1), x)
	case isPowerOfTwo(c - 1): // x * (2ⁿ+1) = x<<n + x
		return b.Op(ssa.Add, v.Type, b.OpConst(ssa.Mul, x, c-1), x)
	}
	return v
}

// isCarried reports whether a value is a phi of a loop's header, or what a few steps of a hash have made of one.
func isCarried(x *ssa.Value, loop *ssa.Loop) bool {
	for range 4 * maxCopies {
		if !x.Op.IsBinary() && !x.Op.IsShift() || x.Args[1].Op == ssa.Const && x.Op == ssa.Add {
			break
		}
		x = x.Args[0].Resolved()
	}
	return x.Op == ssa.Phi && x.Block == loop.Header && !slices.ContainsFunc(x.Args, func(next *ssa.Value) bool {
		base, c := next.Offset()
		return base == x && c != 0 // a counter, for which nothing waits
	})
}

// lowerByteMask loads a byte without its sign, in place of masking that off.
func lowerByteMask(and *ssa.Value) *ssa.Value {
	load := and.Args[0]
	if !and.Args[1].IsConst(0xff) || !isPlainLoad(load) || load.Kind != vmiface.Byte || load.Uses != 1 {
		return and
	}
	load.Flags |= ssa.Unsigned
	return load
}

// lowerWidening leaves the extension of an int to its load, or extends with zeros one that has no sign. Its register has
// them already.
func lowerWidening(v *ssa.Value) *ssa.Value {
	switch x := v.Args[0]; {
	case v.Type != ssa.Long || x.Type != ssa.Int:
	case isPlainLoad(x) && x.Uses == 1 && x.Kind == vmiface.Int:
		x.Type = ssa.Long
		return x
	case isNonNegative(x):
		v.Op = ssa.ZeroExtend
	}
	return v
}

// bitTests has the condition on x and y for each one on x & y and zero.
var bitTests = [...]ssa.Cond{ssa.Eq: ssa.Disjoint, ssa.Ne: ssa.Overlaps}

// lowerBitTest tests x & y against zero without computing it.
func lowerBitTest(b *ssa.Block, test *ssa.Value) {
	and := test.Args[0]
	if and.Op == ssa.And && and.Uses == 1 && and.Block == b && test.Args[1].IsConst(0) && test.Cond.IsEquality() {
		test.Cond = bitTests[test.Cond]
		test.SetArgs(and.Args[0], and.Args[1])
	}
}

// lowerIndex moves the constant part of an index into the address. The rest must not be negative, since a negative int
// is not that number in a 64-bit register. One that has just served as an index is not.
func lowerIndex(b *ssa.Block, access *ssa.Value) {
	index, c := access.Args[1].Offset()
	hasServed := func(v *ssa.Value) bool { return isElement(v) && v.Args[1] == index }
	earlier := b.Values[max(len(b.Values)-unrolledSize, 0):]
	if c != 0 && abs(c) < maxDisplacement && (isNonNegative(index) || slices.ContainsFunc(earlier, hasServed)) {
		access.Args[1], access.Aux = index, c
	}
}

// lowerStored leaves it to a store to drop the bits that do not fit.
func lowerStored(store *ssa.Value) {
	if value := stored(store); value.Op == ssa.Narrow && value.Kind.Size() >= store.Kind.Size() {
		store.Args[len(store.Args)-1] = value.Args[0]
	}
}

// lowerDivision replaces the division of integers by a constant, which takes a processor many times as long as a
// multiplication does.
func lowerDivision(b *ssa.Block, v *ssa.Value) *ssa.Value {
	x, divisor := v.Args[0], v.Args[1]
	if v.Type.IsFloat() || divisor.Op != ssa.Const || divisor.Aux == 0 || divisor.Aux == math.MinInt64 {
		return v
	}
	d := abs(divisor.Aux)
	signed := !isNonNegative(x)
	var quotient *ssa.Value
	switch {
	case d == 1:
		quotient = x
	case isPowerOfTwo(d) && !signed && v.Op == ssa.Rem:
		return b.OpConst(ssa.And, x, d-1)
	case isPowerOfTwo(d):
		quotient = divideByShift(b, x, d, signed)
	default:
		quotient = divideByReciprocal(b, x, d, signed)
	}
	switch {
	case v.Op == ssa.Rem:
		return b.Op(ssa.Sub, v.Type, x, b.OpConst(ssa.Mul, quotient, d))
	case divisor.Aux < 0:
		return b.Op(ssa.Neg, v.Type, quotient)
	}
	return quotient
}

// lowerUnsignedDivision divides an int by a constant as a long, in which it has no sign.
func lowerUnsignedDivision(b *ssa.Block, v *ssa.Value) *ssa.Value {
	x, divisor := v.Args[0], v.Args[1]
	if v.Type != ssa.Int || divisor.Op != ssa.Const || divisor.Aux <= 0 || isPowerOfTwo(divisor.Aux) {
		return v
	}
	return b.Op(ssa.Convert, ssa.Int, divideByReciprocal(b, b.Op(ssa.ZeroExtend, ssa.Long, x), divisor.Aux, false))
}

func isPowerOfTwo(c int64) bool { return c&(c-1) == 0 }

// signOf returns -1 for a negative integer, and otherwise 0.
func signOf(b *ssa.Block, x *ssa.Value) *ssa.Value { return b.OpConst(ssa.Sar, x, x.Type.Bits()-1) }

// divideByShift adds d-1 to a negative dividend first, because a shift rounds down and division towards zero.
func divideByShift(b *ssa.Block, x *ssa.Value, d int64, signed bool) *ssa.Value {
	shift := int64(bits.TrailingZeros64(uint64(d)))
	if signed {
		bias := b.OpConst(ssa.Shr, signOf(b, x), x.Type.Bits()-shift)
		x = b.Op(ssa.Add, x.Type, x, bias)
	}
	return b.OpConst(ssa.Sar, x, shift)
}

// divideByReciprocal multiplies by 1/d, rounded up at a precision that leaves every quotient exact, after Granlund and
// Montgomery. That rounds down, so the quotient of a negative dividend is one too low.
func divideByReciprocal(b *ssa.Block, x *ssa.Value, d int64, signed bool) (quotient *ssa.Value) {
	shift := int64(bits.Len64(uint64(d))) - 1
	if x.Type == ssa.Int {
		multiplier := int64(1<<(32+shift)/uint64(d) + 1)
		product := b.OpConst(ssa.Mul, b.Op(ssa.Convert, ssa.Long, x), multiplier)
		quotient = b.Op(ssa.Convert, ssa.Int, b.OpConst(ssa.Sar, product, 32+shift))
	} else {
		// The multiplier has its top bit set, so as a signed number it is 2⁶⁴ short, and the high half is x short.
		multiplier, _ := bits.Div64(1<<shift, 0, uint64(d))
		high := b.OpConst(ssa.MulHigh, x, int64(multiplier+1))
		quotient = b.OpConst(ssa.Sar, b.Op(ssa.Add, ssa.Long, high, x), shift)
	}
	if signed {
		quotient = b.Op(ssa.Sub, x.Type, quotient, signOf(b, x))
	}
	return quotient
}
