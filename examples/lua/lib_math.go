package main

// The math library, and LuaJIT's library of operations on 32 bits.

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/jitvm/jitvm/jit/precise"
)

func mathLibrary() map[string]builtin {
	source := new(rand.PCG)
	random := rand.New(source)
	library := map[string]builtin{
		"atan2": func(a arguments) value { return number(math.Atan2(a.number(1), a.number(2))) },
		"fmod":  func(a arguments) value { return number(remainder(a.number(1), a.number(2))) },
		"ldexp": func(a arguments) value { return number(math.Ldexp(a.number(1), a.integer(2))) },
		"pow":   func(a arguments) value { return number(precise.Pow(a.number(1), a.number(2))) },
		"max":   func(a arguments) value { return extreme(a, 1) },
		"min":   func(a arguments) value { return extreme(a, -1) },
		"frexp": func(a arguments) value {
			fraction, exponent := math.Frexp(a.number(1))
			return a.list(number(fraction), number(exponent))
		},
		"modf": func(a arguments) value {
			whole, fraction := math.Modf(a.number(1))
			if math.IsInf(whole, 0) {
				fraction = math.Copysign(0, whole)
			}
			return a.list(number(whole), number(fraction))
		},
		"random": func(a arguments) value { return drawRandom(a, random.Float64()) },
		"randomseed": func(a arguments) value {
			source.Seed(uint64(a.integer(1)), 0)
			return a.none
		},
	}
	for name, f := range map[string]func(float64) float64{
		"abs": math.Abs, "acos": math.Acos, "asin": math.Asin, "atan": math.Atan, "ceil": math.Ceil, "cos": precise.Cos,
		"cosh": math.Cosh, "exp": precise.Exp, "floor": math.Floor, "log": precise.Log, "log10": precise.Log10, "sin": precise.Sin,
		"sinh": math.Sinh, "sqrt": math.Sqrt, "tan": precise.Tan, "tanh": math.Tanh,
		"deg": func(x float64) float64 { return x / (math.Pi / 180) },
		"rad": func(x float64) float64 { return x * (math.Pi / 180) },
	} {
		library[name] = func(a arguments) value { return number(f(a.number(1))) }
	}
	return library
}

// remainder is math.Mod, which takes a step for each bit of the quotient.
func remainder(x, y float64) float64 {
	if x == math.Trunc(x) && y == math.Trunc(y) && y != 0 && max(math.Abs(x), math.Abs(y)) < 1<<62 {
		return math.Copysign(float64(int64(x)%int64(y)), x)
	}
	return math.Mod(x, y)
}

func extreme(a arguments, sign float64) value {
	best := a.number(1)
	for i := 2; i <= len(a.args); i++ {
		if n := a.number(i); sign*n > sign*best {
			best = n
		}
	}
	return number(best)
}

func drawRandom(a arguments, fraction float64) value {
	low := 1
	switch len(a.args) {
	case 0:
		return number(fraction)
	case 1:
	case 2:
		low = a.integer(1)
	default:
		panic(a.failed("wrong number of arguments"))
	}
	high := a.integer(len(a.args))
	if low > high {
		panic(a.bad(len(a.args), "interval is empty"))
	}
	return number(low + int(fraction*float64(high-low+1)))
}

// bitsMagic, when added to a number of ordinary size, rounds it and leaves it in the low bits of the sum.
const bitsMagic = 1<<52 + 1<<51

func (a arguments) bits(i int) uint32 { return uint32(math.Float64bits(a.number(i) + bitsMagic)) }

func signed(bits uint32) value { return number(int(int32(bits))) }

func folding(combine func(x, y uint32) uint32) builtin {
	return func(a arguments) value {
		result := a.bits(1)
		for i := 2; i <= len(a.args); i++ {
			result = combine(result, a.bits(i))
		}
		return signed(result)
	}
}

func shifting(shift func(x uint32, by int) uint32) builtin {
	return func(a arguments) value { return signed(shift(a.bits(1), int(a.bits(2)%32))) }
}

var bitLibrary = map[string]builtin{
	"tobit":   func(a arguments) value { return signed(a.bits(1)) },
	"bnot":    func(a arguments) value { return signed(^a.bits(1)) },
	"bswap":   func(a arguments) value { return signed(bits.ReverseBytes32(a.bits(1))) },
	"band":    folding(func(x, y uint32) uint32 { return x & y }),
	"bor":     folding(func(x, y uint32) uint32 { return x | y }),
	"bxor":    folding(func(x, y uint32) uint32 { return x ^ y }),
	"lshift":  shifting(func(x uint32, by int) uint32 { return x << by }),
	"rshift":  shifting(func(x uint32, by int) uint32 { return x >> by }),
	"arshift": shifting(func(x uint32, by int) uint32 { return uint32(int32(x) >> by) }),
	"rol":     shifting(bits.RotateLeft32),
	"ror":     shifting(func(x uint32, by int) uint32 { return bits.RotateLeft32(x, -by) }),
	"tohex": func(a arguments) value {
		format, digits := "%08x", a.integerOr(2, 8)
		if digits < 0 {
			format, digits = "%08X", -digits
		}
		return a.str(fmt.Sprintf(format, a.bits(1))[8-min(digits, 8):])
	},
}
