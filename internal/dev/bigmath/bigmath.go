// Package bigmath computes elementary functions slowly, to far more bits than a float64 has. It makes the tables of
// package elementary, and is the oracle of its tests.
package bigmath

import (
	"math"
	"math/big"
	"sync"
)

const (
	// precision is the number of bits that a function works with. It loses fewer than 64 of them.
	precision = 192
	// anglePrecision is enough to leave that many of the largest float64, once its whole turns are gone.
	anglePrecision = 1536
)

// Of returns a number with the working precision.
func Of(x float64) *big.Float { return new(big.Float).SetPrec(precision).SetFloat64(x) }

// Add returns x + y. Like Sub, Mul and Quo, it keeps the greater of their precisions.
func Add(x, y *big.Float) *big.Float { return new(big.Float).Add(x, y) }

// Sub returns x - y.
func Sub(x, y *big.Float) *big.Float { return new(big.Float).Sub(x, y) }

// Mul returns x * y.
func Mul(x, y *big.Float) *big.Float { return new(big.Float).Mul(x, y) }

// Quo returns x / y.
func Quo(x, y *big.Float) *big.Float { return new(big.Float).Quo(x, y) }

// series adds up terms until they no longer count. ratio turns each into the next, which has the index i.
func series(term *big.Float, ratio func(term *big.Float, i float64) *big.Float) *big.Float {
	sum := term
	for i := 1.; term.Sign() != 0 && term.MantExp(nil) > sum.MantExp(nil)-int(sum.Prec()); i++ {
		term = ratio(term, i)
		sum = Add(sum, term)
	}
	return sum
}

// Pi returns π, by Machin's formula. The caller must not change it.
var Pi = sync.OnceValue(func() *big.Float {
	arccot := func(n float64) *big.Float {
		return series(Quo(Of(1).SetPrec(anglePrecision), Of(n)), func(term *big.Float, i float64) *big.Float {
			return Quo(Mul(term, Of(1-2*i)), Of((2*i+1)*n*n))
		})
	}
	return Sub(Mul(Of(16), arccot(5)), Mul(Of(4), arccot(239)))
})

// Exp returns e**x, for x of at most a few thousand.
func Exp(x *big.Float) *big.Float {
	const halvings = 20
	small := Quo(x, Of(1<<halvings))
	y := series(Of(1), func(term *big.Float, i float64) *big.Float { return Quo(Mul(term, small), Of(i)) })
	for range halvings {
		y = Mul(y, y)
	}
	return y
}

// Log returns the natural logarithm of a positive x. One step of Halley's method triples the bits of an estimate.
func Log(x float64) *big.Float {
	estimate := math.Log(x)
	if x < 0x1p-1022 {
		estimate = math.Log(x*0x1p52) - 52*math.Ln2
	}
	power := Exp(Of(estimate))
	return Add(Of(estimate), Quo(Mul(Of(2), Sub(Of(x), power)), Add(Of(x), power)))
}

// Sin returns the sine of x.
func Sin(x *big.Float) *big.Float {
	turn := Mul(Of(2), Pi())
	turns, _ := Quo(x, turn).Int(nil)
	r := Sub(x, Mul(new(big.Float).SetInt(turns), turn)).SetPrec(precision)
	square := Mul(r, r)
	return series(r, func(term *big.Float, i float64) *big.Float { return Quo(Mul(term, square), Of(-2*i*(2*i+1))) })
}

// Cos returns the cosine of x.
func Cos(x *big.Float) *big.Float { return Sin(Add(x, Quo(Pi(), Of(2)))) }
