package routines

import (
	"math"

	"github.com/jitvm/jitvm/asm"
)

// remainder computes F0 % F1 by long division. Each subtraction takes a number from one less than twice as large, so it is exact.
func (e *emitter) remainder(w asm.Width) {
	const x, y, rest, divisor, step, next, half = asm.F0, asm.F1, asm.F2, asm.F3, asm.F4, asm.F5, asm.F6
	constant := func(dst asm.FReg, v float64) {
		if w == asm.W32 {
			e.FConst(w, dst, uint64(math.Float32bits(float32(v))))
		} else {
			e.FConst(w, dst, math.Float64bits(v))
		}
	}
	invalid, small, shrink, skip, done := e.NewLabel(), e.NewLabel(), e.NewLabel(), e.NewLabel(), e.NewLabel()
	e.FAbs(w, rest, x)
	e.FAbs(w, divisor, y)
	constant(next, math.Inf(1))
	e.FBranch(w, asm.FNotLt, rest, next, invalid)
	constant(next, 0)
	e.FBranch(w, asm.FNotGt, divisor, next, invalid)
	e.FBranch(w, asm.FLt, rest, divisor, small)

	e.FMov(next, divisor)
	grow := e.here()
	e.FMov(step, next)
	e.FAdd(w, next, step, step)
	e.FBranch(w, asm.FLe, next, rest, grow)

	constant(half, 0.5)
	e.Bind(shrink)
	e.FBranch(w, asm.FLt, rest, step, skip)
	e.FSub(w, rest, rest, step)
	e.Bind(skip)
	e.FBranch(w, asm.FLt, rest, divisor, done)
	e.FMul(w, step, step, half)
	e.Jump(shrink)

	e.Bind(done)
	e.FToBits(w, asm.R0, x)
	e.FMov(x, rest)
	e.Branch(w, asm.Ge, asm.R0, asm.Imm(0), small)
	e.FNeg(w, x, x)
	e.Bind(small)
	e.Ret()

	e.Bind(invalid)
	constant(x, math.Float64frombits(0x7ff8<<48))
	e.Ret()
}
