package elementary

import "math"

const (
	// ln2Hi, like each logarithm in logTable, is a multiple of 2**-42, so that their multiples and sums are exact.
	ln2Hi = 0x1.62e42fefa38p-1
	ln2Lo = math.Ln2 - ln2Hi

	log10EHi = 0x1.bcb7b1526e50ep-2
	log10ELo = math.Log10E - log10EHi
)

// logSeries is that of (log(1+r) - r + r*r/2) / r**3.
var logSeries = []float64{1. / 3, -1. / 4, 1. / 5, -1. / 6, 1. / 7, -1. / 8, 1. / 9}

// isPositive also asks that x be finite.
func isPositive(x float64) bool { return 0 < x && x <= math.MaxFloat64 }

// Log returns the natural logarithm of x.
func Log(x float64) float64 {
	if !isPositive(x) {
		return math.Log(x)
	}
	l := log(x)
	return l.hi + l.lo
}

// Log10 returns the decimal logarithm of x.
func Log10(x float64) float64 {
	if !isPositive(x) {
		return math.Log(x)
	}
	l := log(x).times(pair{log10EHi, log10ELo})
	return l.hi + l.lo
}

// log splits x into 2**k * m, with m from about 0.71 to 1.42. The table has a number near 1/m, with so few bits that its
// product with m, less one, is exact.
func log(x float64) pair {
	var k int64
	if x < 0x1p-1022 {
		x, k = mul(x, 0x1p52), -52
	}
	bits := int64(math.Float64bits(x))
	above := bits - logStart
	exponent := above >> mantissaBits
	entry := &logTable[above>>(mantissaBits-logBits)&(1<<logBits-1)]
	m := math.Float64frombits(uint64(bits - exponent<<mantissaBits))
	twos := float64(k + exponent)

	q := quadratic(fma(m, entry.inverse, -1), -0.5, logSeries)
	l := sum(fma(twos, ln2Hi, entry.log.hi), q.hi)
	l.lo = l.lo + fma(twos, ln2Lo, entry.log.lo) + q.lo
	return l
}
