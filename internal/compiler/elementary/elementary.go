// Package elementary computes exp, log, log10, pow, sin, cos and tan, in Go and in machine code, with the same bits.
//
// Each function takes from a table its value at a nearby point, and corrects that with a Taylor series in the small
// distance. The leading terms are kept exactly, as a pair of numbers, and only the last addition rounds. So the error is
// below 0.501 of a unit in the last place, and below 0.53 for a power near the ends of the range. What is lost before that
// addition is less than what one step of the argument changes, so the results are monotonic wherever the function is.
//
// The bits are the same on every processor because each step is one operation of IEEE 754:
//   - A fused multiply-add is always written as one. Where the processor has none, Go emulates it and there is no machine code.
//   - Any other product goes through mul, which keeps Go from fusing it.
//   - Each function in emit.go does what its namesake in Go does, in the same order.
//
// Special values give what package math gives.
package elementary

//go:generate go run ../../dev/genmath tables.go

import "math"

// A pair is the sum of two numbers, of which lo is much the smaller.
type pair struct{ hi, lo float64 }

// Adding shifter rounds a number to an integer, which is then in the low bits of the sum.
const shifter = 0x1.8p52

const (
	mantissaBits = 52
	exponentBias = 1023
)

func fma(x, y, z float64) float64 { return math.FMA(x, y, z) }

func mul(x, y float64) float64 { return float64(x * y) }

// sum adds exactly, provided that x is the larger or a multiple of the last place of y.
func sum(x, y float64) pair {
	hi := x + y
	return pair{hi, x - hi + y}
}

// times leaves out only the product of the small parts.
func (p pair) times(q pair) pair {
	hi := mul(p.hi, q.hi)
	return pair{hi, fma(p.lo, q.hi, fma(p.hi, q.lo, fma(p.hi, q.hi, -hi)))}
}

// polynomial takes an odd number of coefficients, the constant one first. It takes them by twos, which halves the chain of
// operations that wait for each other.
func polynomial(c []float64, x, square float64) float64 {
	p := c[len(c)-1]
	for i := len(c) - 3; i >= 0; i -= 2 {
		p = fma(p, square, fma(c[i+1], x, c[i]))
	}
	return p
}

func powerOfTwo(k int) float64 { return math.Float64frombits(uint64(k+exponentBias) << mantissaBits) }
