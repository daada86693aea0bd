package elementary

import (
	"math"
	"math/bits"
)

// An angle is a whole number of steps, and a rest of at most half a step. sinTable has the sine of each step of a turn and
// a half, so that the cosine follows a quarter later, even of an angle that is a quarter further on.
const (
	turn    = 1 << turnBits
	quarter = turn / 4

	angleStep  = 2 * math.Pi / turn
	angleStep1 = 0x1.921fb54442d18p-6
	angleStep2 = 0x1.1a62633145c07p-60
	angleStep3 = angleStep - angleStep1 - angleStep2

	tinyAngle = 0x1p-27 // below this, an angle is its own sine and tangent
	hugeAngle = 0x1p36  // from here on, three parts of the step are too few
)

// These are the series in r*r of (sin r - r) / r**3, and of (cos r - 1 + r*r/2) / r**4.
var (
	sinSeries = []float64{-1. / 6, 1. / 120, -1. / 5040}
	cosSeries = []float64{1. / 24, -1. / 720, 1. / 40320}
)

// Sin returns the sine of x.
func Sin(x float64) float64 {
	if math.Abs(x) < tinyAngle {
		return x
	}
	s := sine(reduce(x))
	return s.hi + s.lo
}

// Cos returns the cosine of x.
func Cos(x float64) float64 {
	if math.Abs(x) < tinyAngle {
		return 1
	}
	n, r := reduce(x)
	c := sine(n+quarter, r)
	return c.hi + c.lo
}

// Tan returns the tangent of x.
func Tan(x float64) float64 {
	if math.Abs(x) < tinyAngle {
		return x
	}
	n, r := reduce(x)
	s, c := sine(n, r), sine(n+quarter, r)
	s, c = sum(s.hi, s.lo), sum(c.hi, c.lo)
	q := s.hi / c.hi
	rest := fma(-q, c.lo, fma(-q, c.hi, s.hi)+s.lo)
	return q + rest/c.hi
}

// sine returns sin(a + r) = sin a * cos r + cos a * sin r, where a is n steps.
func sine(n uint64, r pair) pair {
	sin, cos := sinTable[n%turn], sinTable[n%turn+quarter]
	square := mul(r.hi, r.hi)
	fourth := mul(square, square)
	hi := fma(cos.hi, r.hi, sin.hi)
	lo := fma(cos.hi, r.hi, sin.hi-hi)
	slope := fma(-sin.hi, r.hi, cos.hi)
	lo += fma(slope, r.lo, fma(cos.lo, r.hi, sin.lo))

	higher := mul(mul(sin.hi, square), polynomial(cosSeries, square, fourth))
	higher = fma(mul(cos.hi, r.hi), polynomial(sinSeries, square, fourth), higher)
	lo = fma(higher, square, lo)
	return pair{hi, fma(mul(-sin.hi, 0.5), square, lo)}
}

// reduce returns an angle as n steps and a rest, which is NaN unless the angle is finite.
func reduce(x float64) (n uint64, r pair) {
	if math.Abs(x) >= hugeAngle && !math.IsInf(x, 0) {
		return reduceHuge(x)
	}
	shifted := fma(x, 1/angleStep, shifter)
	steps := shifted - shifter
	second := mul(steps, -angleStep2)
	r = sum(fma(steps, -angleStep1, x), second)
	r.lo += fma(steps, -angleStep3, fma(steps, -angleStep2, -second))
	return math.Float64bits(shifted), r
}

// reduceHuge multiplies x by those bits of 1/2π that decide the fraction of a turn, as Payne and Hanek do.
func reduceHuge(x float64) (n uint64, r pair) {
	if x < 0 {
		n, r = reduceHuge(-x)
		return -n, pair{-r.hi, -r.lo}
	}
	fraction, exponent := math.Frexp(x)
	mantissa := uint64(mul(fraction, 0x1p53))
	first := exponent - 53 + 64 // the bits before it make whole turns
	window := func(i int) uint64 {
		words := inverseTurn[first/64+i:]
		return words[0]<<(first%64) | words[1]>>(64-first%64)
	}
	carry, low := bits.Mul64(mantissa, window(2))
	high, middle := bits.Mul64(mantissa, window(1))
	middle, carry = bits.Add64(middle, carry, 0)
	high += mantissa*window(0) + carry

	// The bits after the steps, taken as signed, are the rest from the nearest step. Three pieces of them are exact numbers.
	n = (high + 1<<(63-turnBits)) >> (64 - turnBits)
	const piece = 1<<48 - 1
	top := int64(high<<turnBits) >> 16
	next := (high<<40 | middle>>24) & piece
	last := (middle<<24 | low>>40) & piece
	r = sum(mul(float64(top), 0x1p-48), mul(float64(next), 0x1p-96))
	r = sum(r.hi, r.lo+mul(float64(last), 0x1p-144))
	return n, r.times(pair{angleStep1, angleStep2})
}
