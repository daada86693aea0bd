//go:build linux && (amd64 || arm64)

package vmiface_test

import (
	"cmp"
	"math"
	"math/big"
	"math/rand/v2"

	. "github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// samples returns the edge values of a kind, and some random ones.
func samples(k Kind, random *rand.Rand) (all []Value) {
	for _, n := range []int64{0, 1, 2, 7, 31, 32, 63, 64, 1<<24 + 1, math.MaxInt32, 1 << 31, 1 << 32, 1<<53 + 1, 1<<62 + 1<<38 + 1, math.MaxInt64, math.MinInt64} {
		for _, n := range []int64{n, -n} {
			all = append(all, map[Kind]Value{Float: FloatValue(float32(n)), Double: DoubleValue(float64(n)), Int: IntValue(int32(n)), Long: LongValue(n)}[k])
		}
	}
	for _, f := range []float64{
		0, 0.1, 0.5, 2.5, math.MaxInt32 + 0.5, math.SmallestNonzeroFloat32, math.MaxFloat32, math.SmallestNonzeroFloat64,
		3 * math.SmallestNonzeroFloat64,
		math.MaxFloat64, math.Inf(1), math.NaN(),
	} {
		if k == Float {
			all = append(all, FloatValue(float32(f)), FloatValue(-float32(f)))
		} else if k == Double {
			all = append(all, DoubleValue(f), DoubleValue(-f))
		}
	}
	for range 20 {
		all = append(all, Value(random.Uint64()>>(64-8*k.Size())))
	}
	return all
}

type number interface {
	int32 | int64 | float32 | float64
}

// canonical returns the Value that holds n, the same one for every NaN.
func canonical[T number](n T) Value {
	if math.IsNaN(float64(n)) {
		return DoubleValue(math.NaN())
	}
	return valueOf(n)
}

func valueOf[T number](n T) Value {
	switch n := any(n).(type) {
	case int32:
		return IntValue(n)
	case float32:
		return FloatValue(n)
	case float64:
		return DoubleValue(n)
	}
	return Value(int64(n))
}

func numberIn[T number](v Value) (n T) {
	switch any(n).(type) {
	case float32:
		return T(v.Float())
	case float64:
		return T(v.Double())
	}
	return T(v.Long())
}

// binary checks a routine against a function over all pairs of samples. A second argument that the routine lacks is 0.
func binary[X, Y, Z number](want func(X, Y) Z) routineCheck {
	return func(s *scene, id routine.ID) {
		m, random := s.caller(id), rand.New(rand.NewPCG(uint64(id), 1))
		xs, ys := samples(m.Params()[0], random), []Value{0}
		if len(m.Params()) > 1 {
			ys = samples(m.Params()[1], random)
		}
		for _, x := range xs {
			for _, y := range ys {
				if id.Spec().Throws && y == 0 {
					s.raises(Fault{Kind: DivisionByZero}, m, x, y)
					continue
				}
				got, x, y := numberIn[Z](s.stays(m, x, y)), numberIn[X](x), numberIn[Y](y)
				if canonical(got) != canonical(want(x, y)) {
					s.Failf("wrong result", "%v(%v, %v) = %v, not %v", id, x, y, got, want(x, y))
				}
			}
		}
	}
}

func unary[X, Z number](want func(X) Z) routineCheck {
	return binary(func(x X, _ int32) Z { return want(x) })
}

func add[T number](x, y T) T              { return x + y }
func subtract[T number](x, y T) T         { return x - y }
func multiply[T number](x, y T) T         { return x * y }
func divide[T number](x, y T) T           { return x / y }
func negate[T number](x T) T              { return -x }
func convert[X, Z number](x X) Z          { return Z(x) }
func remainder[T int32 | int64](x, y T) T { return x % y }

func modulo[T float32 | float64](x, y T) T { return T(math.Mod(float64(x), float64(y))) }

// checkModulo also looks at the bits of each NaN, which are those that the processor gives, as in the interpreter.
func checkModulo[T float32 | float64](s *scene, id routine.ID) {
	binary(modulo[T])(s, id)
	m := s.caller(id)
	all := samples(m.Result(), rand.New(rand.NewPCG(1, 1)))
	for _, x := range all {
		for _, y := range all {
			if a, b := numberIn[T](x), numberIn[T](y); isNaN(modulo(a, b)) == 1 {
				s.Equal(valueOf(a/b*0), s.stays(m, x, y), "%v %% %v", a, b)
			}
		}
	}
}

func isNaN[T number](x T) int32 { return BoolValue(math.IsNaN(float64(x))).Int() }

func compare[T number](unordered int32) func(x, y T) int32 {
	return func(x, y T) int32 {
		if isNaN(x)+isNaN(y) > 0 {
			return unordered
		}
		return int32(cmp.Compare(x, y))
	}
}

func saturate[X float32 | float64, Z int32 | int64](least, most Z) func(X) Z {
	return func(x X) Z {
		if isNaN(x) == 1 {
			return 0
		}
		n, _ := big.NewFloat(float64(x)).Int64()
		return Z(min(max(n, int64(least)), int64(most)))
	}
}

func arithmeticChecks() map[routine.ID]routineCheck {
	return map[routine.ID]routineCheck{
		routine.Div32: binary(divide[int32]), routine.Mod32: binary(remainder[int32]),
		routine.Div64: binary(divide[int64]), routine.Mod64: binary(remainder[int64]),
		routine.Mul64: binary(multiply[int64]), routine.CmpLong: binary(compare[int64](0)),

		routine.ShiftLongL:  binary(func(x int64, n int32) int64 { return x << (n & 63) }),
		routine.ShiftLongR:  binary(func(x int64, n int32) int64 { return x >> (n & 63) }),
		routine.UshiftLongR: binary(func(x int64, n int32) int64 { return int64(uint64(x) >> (n & 63)) }),

		routine.AddFloat: binary(add[float32]), routine.AddDouble: binary(add[float64]),
		routine.SubFloat: binary(subtract[float32]), routine.SubDouble: binary(subtract[float64]),
		routine.MulFloat: binary(multiply[float32]), routine.MulDouble: binary(multiply[float64]),
		routine.DivFloat: binary(divide[float32]), routine.DivDouble: binary(divide[float64]),
		routine.ModFloat: checkModulo[float32], routine.ModDouble: checkModulo[float64],
		routine.NegFloat: unary(negate[float32]), routine.NegDouble: unary(negate[float64]),
		routine.IsNanFloat: unary(isNaN[float32]), routine.IsNanDouble: unary(isNaN[float64]),
		routine.CmpFloatModeL: binary(compare[float32](-1)), routine.CmpDoubleModeL: binary(compare[float64](-1)),
		routine.CmpFloatModeG: binary(compare[float32](1)), routine.CmpDoubleModeG: binary(compare[float64](1)),

		routine.IntToFloat: unary(convert[int32, float32]), routine.IntToDouble: unary(convert[int32, float64]),
		routine.LongToFloat: unary(convert[int64, float32]), routine.LongToDouble: unary(convert[int64, float64]),
		routine.FloatToDouble: unary(convert[float32, float64]), routine.DoubleToFloat: unary(convert[float64, float32]),

		routine.FloatToInt:   unary(saturate[float32, int32](math.MinInt32, math.MaxInt32)),
		routine.DoubleToInt:  unary(saturate[float64, int32](math.MinInt32, math.MaxInt32)),
		routine.FloatToLong:  unary(saturate[float32, int64](math.MinInt64, math.MaxInt64)),
		routine.DoubleToLong: unary(saturate[float64, int64](math.MinInt64, math.MaxInt64)),
	}
}
