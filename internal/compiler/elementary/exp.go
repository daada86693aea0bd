package elementary

import "math"

// The argument is a whole number of steps, and a rest. The steps give a power of two and an entry of expTable.
const (
	expStep   = math.Ln2 / (1 << expBits)
	expStepHi = 0x1.62e42fefa39efp-8
	expStepLo = expStep - expStepHi

	expNormal    = 708  // up to this magnitude, the result is a normal number
	expOverflow  = 710  // from here on it is infinite
	expUnderflow = -746 // and below this, zero
)

// expSeries is that of (e**r - 1 - r - r*r/2) / r**3.
var expSeries = []float64{1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040}

// Exp returns e**x.
func Exp(x float64) float64 { return exp(pair{hi: x}) }

func exp(x pair) float64 {
	switch {
	case math.IsNaN(x.hi):
		return x.hi
	case x.hi >= expOverflow:
		return math.Inf(1)
	case x.hi < expUnderflow:
		return 0
	}
	y, k := expUnscaled(x)
	switch {
	case math.Abs(x.hi) < expNormal:
		return mul(y.hi+y.lo, powerOfTwo(k))
	case k > 0:
		return math.Ldexp(y.hi+y.lo, k)
	}
	return scaleDown(y, k)
}

// expUnscaled returns e**x as y * 2**k.
func expUnscaled(x pair) (y pair, k int) {
	shifted := fma(x.hi, 1/expStep, shifter)
	n := int32(math.Float64bits(shifted))
	steps := shifted - shifter
	entry := &expTable[n&(1<<expBits-1)]
	r := fma(steps, -expStepHi, x.hi) // exact
	slight := fma(steps, -expStepLo, x.lo) + entry.tail

	q := quadratic(r, 0.5, expSeries) // e**r - 1
	q.lo += fma(slight, q.hi, slight)
	hi := fma(entry.power, q.hi, entry.power)
	lo := fma(entry.power, q.lo, fma(entry.power, q.hi, entry.power-hi))
	return pair{hi, lo}, int(n >> expBits)
}

// quadratic returns r + c*r*r + r**3 * series(r), with the first two terms exact. c is a power of two, or minus one.
func quadratic(r, c float64, series []float64) pair {
	cr, square := mul(c, r), mul(r, r)
	hi := fma(cr, r, r)
	lo := fma(cr, r, r-hi)
	return pair{hi, fma(mul(square, r), polynomial(series, r, square), lo)}
}

// scaleDown returns y * 2**k, which may be subnormal, with one rounding.
func scaleDown(y pair, k int) float64 {
	const leastNormal = 0x1p-1022
	scale := powerOfTwo(k + 1022)
	hi, lo := mul(y.hi, scale), mul(y.lo, scale)
	if hi+lo >= 1 {
		return mul(hi+lo, leastNormal)
	}
	raised := sum(1, hi) // numbers from 1 to 2 are spaced as the subnormal ones are
	return mul(raised.hi+(raised.lo+lo)-1, leastNormal)
}

// Pow returns x**y.
func Pow(x, y float64) float64 {
	switch {
	case y == 2:
		return mul(x, x)
	case !isPositive(math.Abs(x)) || !(math.Abs(y) <= math.MaxFloat64):
		return math.Pow(x, y)
	case x < 0 && y != math.Trunc(y):
		return math.NaN()
	case x < 0 && y/2 != math.Trunc(y/2):
		return -Pow(-x, y)
	case y == 0.5:
		return math.Sqrt(x)
	}
	l := log(math.Abs(x))
	l = sum(l.hi, l.lo)
	hi := mul(y, l.hi)
	return exp(pair{hi, fma(y, l.lo, fma(y, l.hi, -hi))})
}
