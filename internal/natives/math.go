package natives

import (
	"math"

	"github.com/jitvm/jitvm/internal/strictmath"
	"github.com/jitvm/jitvm/vmiface"
)

func floatBitsNative(method string) vmiface.NativeFunc {
	switch method {
	case "floatToRawIntBits(F)I", "intBitsToFloat(I)F", "doubleToRawLongBits(D)J", "longBitsToDouble(J)D":
		return func(_ *vmiface.Thread, args []vmiface.Value) (vmiface.Value, error) { return args[0], nil }
	}
	return nil
}

func strictMathNative(method string) vmiface.NativeFunc {
	switch method {
	case "sin(D)D":
		return unary(strictmath.Sin)
	case "cos(D)D":
		return unary(strictmath.Cos)
	case "tan(D)D":
		return unary(strictmath.Tan)
	case "asin(D)D":
		return unary(strictmath.Asin)
	case "acos(D)D":
		return unary(strictmath.Acos)
	case "atan(D)D":
		return unary(strictmath.Atan)
	case "sinh(D)D":
		return unary(strictmath.Sinh)
	case "cosh(D)D":
		return unary(strictmath.Cosh)
	case "tanh(D)D":
		return unary(strictmath.Tanh)
	case "expm1(D)D":
		return unary(strictmath.Expm1)
	case "log(D)D":
		return unary(strictmath.Log)
	case "log10(D)D":
		return unary(strictmath.Log10)
	case "log1p(D)D":
		return unary(strictmath.Log1p)
	case "sqrt(D)D":
		return unary(math.Sqrt)
	case "atan2(DD)D":
		return binary(strictmath.Atan2)
	case "IEEEremainder(DD)D":
		return binary(math.Remainder)
	}
	return coreMathNative(method)
}

func unary(f func(float64) float64) vmiface.NativeFunc {
	return func(_ *vmiface.Thread, args []vmiface.Value) (vmiface.Value, error) {
		return vmiface.DoubleValue(f(args[0].Double())), nil
	}
}

func binary(f func(float64, float64) float64) vmiface.NativeFunc {
	return func(_ *vmiface.Thread, args []vmiface.Value) (vmiface.Value, error) {
		return vmiface.DoubleValue(f(args[0].Double(), args[2].Double())), nil
	}
}
