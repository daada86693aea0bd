// Package number has the natives of Math, StrictMath, Float and Double.
package number

import (
	"math"

	"github.com/jitvm/jitvm/internal/compiler/elementary"
	"github.com/jitvm/jitvm/internal/java/floattext"
	"github.com/jitvm/jitvm/internal/java/natives/bind"
	"github.com/jitvm/jitvm/internal/java/strictmath"
)

// Family returns the natives, which have no state.
func Family() bind.Family {
	return bind.Family{
		"java/lang/Double":     doubleBits,
		"java/lang/Float":      floatBits,
		"java/lang/FloatText":  floatText,
		"java/lang/Math":       plainMath,
		"java/lang/StrictMath": strictMath,
	}
}

func doubleBits() bind.Table {
	return bind.Table{"doubleToRawLongBits": math.Float64bits, "longBitsToDouble": math.Float64frombits}
}

func floatBits() bind.Table {
	return bind.Table{"floatToRawIntBits": math.Float32bits, "intBitsToFloat": math.Float32frombits}
}

// instructions has the methods that compiled code does with one instruction. They run in place of the library's
// bytecode, which gives other NaNs than the instruction, and not the same in every release.
func instructions() bind.Table {
	return bind.Table{
		"abs(F)F": absFloat,
		"abs(D)D": math.Abs,
		"floor":   unary(math.Floor),
		"ceil":    unary(math.Ceil),
		"rint":    unary(math.RoundToEven),
		"fma":     bind.OneOf(fmaDouble, fmaFloat),
	}
}

// plainMath has the functions that compiled code computes in the same way, where the library would call StrictMath.
func plainMath() bind.Table {
	return instructions().With(bind.Table{
		"exp":   unary(elementary.Exp),
		"log":   unary(elementary.Log),
		"log10": unary(elementary.Log10),
		"pow":   binary(pow),
		"sin":   unary(elementary.Sin),
		"cos":   unary(elementary.Cos),
		"tan":   unary(elementary.Tan),
	})
}

// pow differs from that of C and Go, in which any power of one is one.
func pow(x, y float64) float64 {
	if math.Abs(x) == 1 && (math.IsInf(y, 0) || math.IsNaN(y)) {
		return math.NaN()
	}
	return elementary.Pow(x, y)
}

func strictMath() bind.Table {
	return instructions().With(bind.Table{
		"sin":           unary(strictmath.Sin),
		"cos":           unary(strictmath.Cos),
		"tan":           unary(strictmath.Tan),
		"asin":          unary(strictmath.Asin),
		"acos":          unary(strictmath.Acos),
		"atan":          unary(strictmath.Atan),
		"sinh":          unary(strictmath.Sinh),
		"cosh":          unary(strictmath.Cosh),
		"tanh":          unary(strictmath.Tanh),
		"expm1":         unary(strictmath.Expm1),
		"log":           unary(strictmath.Log),
		"log10":         unary(strictmath.Log10),
		"log1p":         unary(strictmath.Log1p),
		"sqrt":          unary(math.Sqrt),
		"atan2":         binary(strictmath.Atan2),
		"IEEEremainder": binary(math.Remainder),

		// These are native only in the embedded core.
		"exp":   unary(strictmath.Exp),
		"cbrt":  unary(strictmath.Cbrt),
		"pow":   binary(strictmath.Pow),
		"hypot": binary(strictmath.Hypot),
	})
}

func absFloat(x float32) float32 { return math.Float32frombits(math.Float32bits(x) & math.MaxInt32) }

func unary(f func(float64) float64) func(float64) float64 {
	return func(x float64) float64 { return withOwnNaN(f(x), x, x) }
}

func binary(f func(x, y float64) float64) func(x, y float64) float64 {
	return func(x, y float64) float64 { return withOwnNaN(f(x, y), x, y) }
}

// withOwnNaN returns a function's result. For Go's NaN it gives the one that the processor's arithmetic would, as
// HotSpot's C does: an operand's, made quiet, or else the default.
func withOwnNaN(result, x, y float64) float64 {
	switch {
	case !math.IsNaN(result):
		return result
	case math.IsNaN(x) || math.IsNaN(y):
		return x - y
	}
	return defaultNaN()
}

// floatText serves a class of the embedded core. OpenJDK does the same work in Java, with far more classes.
func floatText() bind.Table {
	return bind.Table{"format": formatFloat, "parse": parseFloat}
}

func formatFloat(x float64, bits int32) string { return floattext.Format(x, int(bits)) }

func parseFloat(env bind.Env, text string, bits int32) (float64, error) {
	x, err := floattext.Parse(text, int(bits))
	if err != nil {
		return 0, env.Throw("java/lang/NumberFormatException", err.Error())
	}
	return x, nil
}
