package elementary

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/dev/bigmath"
)

// A function ignores y unless it is pow.
type function struct {
	name  string
	inGo  func(x, y float64) float64
	emit  func(*asm.Assembler, asm.Label)
	exact func(x, y float64) *big.Float
	peer  func(x, y float64) float64
	// draw returns arguments with a finite result, many of them hard ones.
	draw  func(*rand.Rand) (x, y float64)
	bound float64 // in units of the last place
}

func unary[R any](f func(float64) R) func(x, y float64) R {
	return func(x, _ float64) R { return f(x) }
}

func ofBig(f func(*big.Float) *big.Float) func(x, y float64) *big.Float {
	return func(x, _ float64) *big.Float { return f(bigmath.Of(x)) }
}

func exactTan(x *big.Float) *big.Float { return bigmath.Quo(bigmath.Sin(x), bigmath.Cos(x)) }
func exactLog10(x float64) *big.Float  { return bigmath.Quo(bigmath.Log(x), bigmath.Log(10)) }
func exactPow(x, y float64) *big.Float {
	return bigmath.Exp(bigmath.Mul(bigmath.Of(y), bigmath.Log(x)))
}

var functions = []function{
	{"exp", unary(Exp), EmitExp, ofBig(bigmath.Exp), unary(math.Exp), drawExponent, 0.501},
	{"log", unary(Log), EmitLog, unary(bigmath.Log), unary(math.Log), drawPositive, 0.501},
	{"log10", unary(Log10), EmitLog10, unary(exactLog10), unary(math.Log10), drawPositive, 0.501},
	{"pow", Pow, EmitPow, exactPow, math.Pow, drawPower, 0.53},
	{"sin", unary(Sin), EmitSin, ofBig(bigmath.Sin), unary(math.Sin), drawAngle, 0.501},
	{"cos", unary(Cos), EmitCos, ofBig(bigmath.Cos), unary(math.Cos), drawAngle, 0.501},
	{"tan", unary(Tan), EmitTan, ofBig(exactTan), unary(math.Tan), drawAngle, 0.501},
}

func oneOf(r *rand.Rand, choices ...float64) float64 { return choices[r.IntN(len(choices))] }

// scattered returns a number of either sign, with an exponent in a range.
func scattered(r *rand.Rand, least, most int) float64 {
	return math.Ldexp(oneOf(r, 1, -1)*(1+r.Float64()), least+r.IntN(most-least+1))
}

func drawExponent(r *rand.Rand) (x, y float64) {
	betweenEntries := (float64(r.IntN(64)) - 31.5) * expStep
	return oneOf(r, scattered(r, -60, 8), 709.7-r.Float64()*1455, -708-r.Float64()*38, betweenEntries), 0
}

func drawPositive(r *rand.Rand) (x, y float64) {
	betweenEntries := math.Float64frombits(logStart + r.Uint64N(129)<<(mantissaBits-logBits) - r.Uint64N(2))
	return oneOf(r, math.Abs(scattered(r, -1074, 1022)), 1+scattered(r, -52, -2), 1+scattered(r, -10, -5), betweenEntries), 0
}

func drawPower(r *rand.Rand) (x, y float64) {
	x, _ = drawPositive(r)
	exponent, _ := drawExponent(r)
	if x == 1 {
		return x, exponent
	}
	return x, exponent / Log(x)
}

func drawAngle(r *rand.Rand) (x, y float64) {
	nearZero := math.Round(scattered(r, 0, 36)) * (math.Pi / 2)
	betweenEntries := (float64(r.IntN(8)+quarter*r.IntN(4)) - 3.5) * angleStep
	const closestToZero = 6381956970095103 * 0x1p797 // of all numbers, to a multiple of π/2
	return oneOf(r, scattered(r, -30, 4), scattered(r, -8, -4), scattered(r, 4, 40), scattered(r, 30, 1022), nearZero, betweenEntries,
		oneOf(r, closestToZero, math.MaxFloat64, r.Float64(), r.Float64())), 0
}

// eachCase runs a check of each function on so many arguments, or on a tenth of that if the test is short.
func eachCase(t *testing.T, cases int, check func(t *testing.T, f function, x, y float64)) {
	if testing.Short() {
		cases /= 10
	}
	for _, f := range functions {
		t.Run(f.name, func(t *testing.T) {
			r := rand.New(rand.NewPCG(1, 2))
			for range cases {
				x, y := f.draw(r)
				check(t, f, x, y)
			}
		})
	}
}

func checkAccuracy(t *testing.T, f function, x, y float64) {
	got, want := f.inGo(x, y), f.exact(x, y)
	lastPlace := max(want.MantExp(nil)-53, -1074)
	miss := bigmath.Sub(bigmath.Of(got), want)
	units, _ := miss.SetMantExp(miss, -lastPlace).Float64()
	if math.Abs(units) > f.bound {
		t.Errorf("(%x, %x) gives %x, which is %.4f units off", x, y, got, units)
	}
}

func TestResultsAreAlmostCorrectlyRounded(t *testing.T) { eachCase(t, 250, checkAccuracy) }

// checkMonotonic finds an argument at which the result changes, since a wrong order can show only there, and looks at its neighbours.
func checkMonotonic(t *testing.T, f func(float64) float64, x float64) {
	at := func(steps int64) float64 { return f(math.Float64frombits(math.Float64bits(x) + uint64(steps))) }
	same, other := int64(0), int64(1)
	for at(other) == at(0) {
		same, other = other, 2*other
		if other > 1<<40 {
			return
		}
	}
	for other-same > 1 {
		if middle := (same + other) / 2; at(middle) == at(0) {
			same = middle
		} else {
			other = middle
		}
	}
	rises, falls := false, false
	for i := same - 4; i < same+4; i++ {
		rises, falls = rises || at(i+1) > at(i), falls || at(i+1) < at(i)
	}
	if rises && falls {
		t.Errorf("rises and falls %d steps from %x", same, x)
	}
}

func checkAllMonotonic(t *testing.T, f function, x, y float64) {
	nearPole := f.name == "tan" && math.Abs(Tan(x)) > 1e6
	if x != 0 && !nearPole && (math.Abs(x) < 1e3 || f.name[0] == 'l' || f.name == "pow") {
		checkMonotonic(t, func(x float64) float64 { return f.inGo(x, y) }, x)
	}
	if f.name == "pow" {
		checkMonotonic(t, func(y float64) float64 { return Pow(x, y) }, y)
	}
}

func TestResultsAreMonotonic(t *testing.T) { eachCase(t, 3000, checkAllMonotonic) }

func TestExactResults(t *testing.T) {
	for n := -22; n <= 22; n++ {
		literal, err := strconv.ParseFloat(fmt.Sprint("1e", n), 64)
		require.NoError(t, err)
		assert.Equal(t, literal, Pow(10, float64(n)))
		assert.Equal(t, float64(n), Log10(literal))
	}
	for n := -1074; n <= 1023; n++ {
		require.Equal(t, math.Ldexp(1, n), Pow(2, float64(n)))
	}
	for base := -99.; base <= 99; base++ {
		for n, power := 1., base; math.Abs(power) < 1<<53 && n < 60; n, power = n+1, power*base {
			require.Equal(t, power, Pow(base, n))
		}
	}
	assert.Equal(t, math.E, Exp(1))
	assert.Equal(t, 1., Log(math.E))
	assert.Equal(t, 1.2246467991473532e-16, Sin(math.Pi))
	assert.Equal(t, 0.49999999999999994, Sin(0.5235987755982988))
	assert.Equal(t, -0.8522008497671888, Sin(1e22))
}

func specials() (all []float64) {
	for _, x := range []float64{0, 0x1p-1074, 0x1p-1022, 0.5, 1, 2, 3, 709, 746, 1<<31 - 1, 1 << 31, 1<<53 - 1, 1 << 63, math.MaxFloat64, math.Inf(1)} {
		all = append(all, x, -x)
	}
	return append(all, math.NaN())
}

func TestSpecialResultsAreThoseOfPackageMath(t *testing.T) {
	class := func(x float64) string {
		if x == 0 || math.IsInf(x, 0) || math.IsNaN(x) {
			return fmt.Sprint(x)
		}
		return "ordinary"
	}
	for _, f := range functions {
		for _, x := range specials() {
			for _, y := range specials() {
				require.Equal(t, class(f.peer(x, y)), class(f.inGo(x, y)), "%s(%v, %v)", f.name, x, y)
			}
		}
	}
}

// The sum is the same on every target, with and without an instruction for FMA.
func TestBitsAreTheSameEverywhere(t *testing.T) {
	var sum uint64
	r := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		x, y := math.Abs(scattered(r, -12, 40)), scattered(r, -12, 3)
		for _, result := range []float64{Exp(y), Log(x), Log10(x), Pow(x, y), Sin(x), Cos(x), Tan(x)} {
			sum = sum*31 + math.Float64bits(result)
		}
	}
	assert.Equal(t, "294d9582e4f24dee", fmt.Sprintf("%x", sum))
}

func BenchmarkAgainstPackageMath(b *testing.B) {
	for _, f := range functions {
		for name, compute := range map[string]func(x, y float64) float64{"own": f.inGo, "math": f.peer} {
			b.Run(f.name+"/"+name, func(b *testing.B) {
				for x := 0.1; b.Loop(); x += 1e-7 {
					compute(x, 1.7)
				}
			})
		}
	}
}
