package opt

import (
	"math"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/vmiface"
)

// This file translates the arithmetic of one iteration into that of all lanes.
//
// All lanes of a kernel have one size. An int in a narrower lane has only its low bits right, which limits the operations on
// it. An int or a float in a wider lane is in the lower half, and the upper half means nothing.

var packedOps = map[ssa.Op]asm.PackedOp{
	ssa.Add: asm.PackedAdd, ssa.Sub: asm.PackedSub, ssa.Mul: asm.PackedMul, ssa.Div: asm.PackedDiv, ssa.And: asm.PackedAnd,
	ssa.Or: asm.PackedOr, ssa.Xor: asm.PackedXor, ssa.Shl: asm.PackedShl, ssa.Shr: asm.PackedShr, ssa.Sar: asm.PackedSar,
	ssa.Sqrt: asm.PackedSqrt, ssa.Floor: asm.PackedFloor, ssa.Ceil: asm.PackedCeil, ssa.Rint: asm.PackedRint,
}

var integerLanes = [...]asm.Lane{1: asm.Int8, 2: asm.Int16, 4: asm.Int32, 8: asm.Int64} // by size

// lane returns the lane in which to compute a type.
func (v *vectorizer) lane(t ssa.Type) asm.Lane {
	switch {
	case t.IsTraced(), t != ssa.Int && t.Size() > v.size:
		v.fail()
	case t == ssa.Float:
		return asm.Float32
	case t == ssa.Double:
		return asm.Float64
	}
	return integerLanes[min(v.size, t.Size())]
}

// isNarrow reports whether a lane holds only a part of an int.
func (v *vectorizer) isNarrow() bool { return v.size < ssa.Int.Size() }

// fitSigned reports whether a lane holds all of each value, if it is read with a sign.
func (v *vectorizer) fitSigned(values ...*ssa.Value) bool {
	return !v.isNarrow() || allWithin(values, -1<<(8*v.size-1), 1<<(8*v.size-1)-1)
}

// fitUnsigned is fitSigned for a narrow lane that is read without a sign.
func (v *vectorizer) fitUnsigned(values ...*ssa.Value) bool {
	return v.isNarrow() && allWithin(values, 0, 1<<(8*v.size)-1)
}

func allWithin(values []*ssa.Value, lo, hi int64) bool {
	for _, x := range values {
		if !ssa.Bounds(x).Within(lo, hi) {
			return false
		}
	}
	return true
}

// reg returns the register that has a value for each lane's iteration.
func (v *vectorizer) reg(x *ssa.Value) int {
	x = v.plain(x)
	r, ok := v.regOf[x]
	if !ok && !v.failed {
		r = v.compute(x)
		v.regOf[x] = r
	}
	return r
}

func (v *vectorizer) compute(x *ssa.Value) int {
	t, op, lane := x.Type, x.Op, v.lane(x.Type)
	arg := func(i int) int { return v.reg(x.Args[i]) }
	signBit := int64(1) << (t.Bits() - 1)
	switch {
	case v.Invariant(x):
		return v.fill(x)
	case op == ssa.Phi:
		return v.induction(x)
	case op == ssa.LoadElem, op == ssa.LoadRaw, op == ssa.LoadAny:
		return v.emit(v.access(x, ssa.StepLoad))
	case op == ssa.Mul && t == ssa.Long:
		return v.multiplyLongs(x.Args[0], x.Args[1])
	case op == ssa.Shl, op == ssa.Shr, op == ssa.Sar:
		return v.shift(x)
	case op == ssa.Add, op == ssa.Sub, op == ssa.Mul, op == ssa.Div, op == ssa.And, op == ssa.Or, op == ssa.Xor:
		return v.op(packedOps[op], lane, arg(0), arg(1))
	case op == ssa.Sqrt, op == ssa.Floor, op == ssa.Ceil, op == ssa.Rint:
		return v.op(packedOps[op], lane, arg(0), arg(0))
	case op == ssa.MulAdd:
		return v.emit(ssa.KernelStep{Does: ssa.StepMulAdd, Lane: lane, X: arg(0), Y: arg(1), Z: arg(2)})
	case op == ssa.Neg && t.IsInteger():
		return v.op(asm.PackedSub, lane, v.constant(lane, 0), arg(0))
	case op == ssa.Neg:
		return v.op(asm.PackedXor, lane, arg(0), v.constant(lane, signBit))
	case op == ssa.Abs:
		return v.op(asm.PackedAnd, lane, arg(0), v.constant(lane, signBit-1))
	case op == ssa.Min, op == ssa.Max:
		return v.floatExtremum(x)
	case op == ssa.Set:
		return v.op(asm.PackedAnd, lane, v.mask(x.Cond, x.Args[0], x.Args[1]), v.constant(lane, 1))
	case op == ssa.Select:
		return v.choose(x)
	case op == ssa.Bitcast:
		return arg(0)
	case op == ssa.ZeroExtend:
		return v.op(asm.PackedAnd, lane, arg(0), v.constant(lane, math.MaxUint32))
	case op == ssa.Narrow:
		return v.narrow(x)
	case op == ssa.Convert:
		return v.convert(x.Args[0], t)
	}
	return v.fail()
}

func (v *vectorizer) constant(lane asm.Lane, bits int64) int {
	return v.fillOnce(ssa.KernelStep{Does: ssa.StepFill, Lane: lane, Imm: bits})
}

func (v *vectorizer) fillOnce(step ssa.KernelStep) int {
	r, ok := v.fills[step]
	if !ok {
		r = v.emit(step)
		v.fills[step] = r
	}
	return r
}

// fill puts a value from outside the loop into every lane. It gets there through a general register.
func (v *vectorizer) fill(x *ssa.Value) int {
	lane := v.lane(x.Type)
	switch {
	case x.Op == ssa.Const:
		return v.constant(lane, x.Aux)
	case x.Type == ssa.Float:
		x = v.pre.Op(ssa.Bitcast, ssa.Int, x)
	case x.Type == ssa.Double:
		x = v.pre.Op(ssa.Bitcast, ssa.Long, x)
	}
	return v.fillOnce(ssa.KernelStep{Does: ssa.StepFill, Lane: lane, Arg: v.arg(x)})
}

// induction computes an induction variable as its first value, plus a distance for each lane that grows with each group.
func (v *vectorizer) induction(phi *ssa.Value) int {
	step, lanes := v.constantStep(phi), int64(v.Lanes)
	if step == 0 {
		return v.fail()
	}
	first, lane := v.initial(phi), integerLanes[v.size]
	ramp := ssa.KernelStep{Does: ssa.StepRamp, Lane: lane, Imm: step}
	if v.down { // the first iteration is in the last lane
		first, ramp.Imm = v.pre.OpConst(ssa.Add, first, (lanes-1)*step), -step
	}
	distances := v.emit(ramp)
	advance := ssa.KernelStep{Does: ssa.StepOp, Op: asm.PackedAdd, Lane: lane, Dst: distances, X: distances}
	advance.Y = v.constant(lane, lanes*step)
	v.advances = append(v.advances, advance)
	if first.IsConst(0) {
		return distances
	}
	return v.op(asm.PackedAdd, v.lane(phi.Type), distances, v.fill(first))
}

// multiplyLongs has no single instruction, unless both factors fit in half a lane.
func (v *vectorizer) multiplyLongs(x, y *ssa.Value) int {
	const half = 32
	lowerHalf := func(long *ssa.Value) int {
		if !v.Invariant(long) && (long.Op == ssa.ZeroExtend || long.Op == ssa.Convert && long.Args[0].Type == ssa.Int) {
			return v.reg(long.Args[0])
		}
		return v.reg(long)
	}
	if allWithin([]*ssa.Value{x, y}, math.MinInt32, math.MaxInt32) {
		return v.op(asm.PackedMulLow, asm.Int64, lowerHalf(x), lowerHalf(y))
	}
	product := v.op(asm.PackedUMulLow, asm.Int64, lowerHalf(x), lowerHalf(y))
	for _, factors := range [...][2]*ssa.Value{{x, y}, {y, x}} {
		if !ssa.Bounds(factors[0]).Within(0, math.MaxUint32) {
			upperHalf := v.shiftBy(asm.PackedShr, asm.Int64, v.reg(factors[0]), half)
			cross := v.op(asm.PackedUMulLow, asm.Int64, upperHalf, lowerHalf(factors[1]))
			product = v.op(asm.PackedAdd, asm.Int64, product, v.shiftBy(asm.PackedShl, asm.Int64, cross, half))
		}
	}
	return product
}

func (v *vectorizer) shift(x *ssa.Value) int {
	op, lane := packedOps[x.Op], v.lane(x.Type)
	value, count := x.Args[0], x.Args[1]
	// A shift to the right brings in the bits that a narrow lane lacks, so they must be known.
	switch {
	case x.Op == ssa.Shl:
	case v.fitUnsigned(value), !v.isNarrow() && isNonNegative(value):
		op = asm.PackedShr
	case v.isNarrow() && (x.Op == ssa.Shr || !v.fitSigned(value)):
		return v.fail()
	}
	switch {
	case count.Op == ssa.Const && op == asm.PackedSar && lane == asm.Int64:
		// The sign, wherever the shift has left it, is flipped and then subtracted.
		sign := v.constant(lane, int64(uint64(1)<<63>>count.Aux))
		shifted := v.shiftBy(asm.PackedShr, lane, v.reg(value), count.Aux)
		return v.op(asm.PackedSub, lane, v.op(asm.PackedXor, lane, shifted, sign), sign)
	case count.Op == ssa.Const:
		return v.shiftBy(op, lane, v.reg(value), count.Aux)
	case v.Invariant(count) && !v.isNarrow() && op.Supports(lane):
		bits := v.arg(v.pre.OpConst(ssa.And, count, x.Type.Bits()-1))
		return v.emit(ssa.KernelStep{Does: ssa.StepShift, Op: op, Lane: lane, X: v.reg(value), Arg: bits})
	}
	return v.fail()
}

func (v *vectorizer) shiftBy(op asm.PackedOp, lane asm.Lane, x int, count int64) int {
	if !op.Supports(lane) || count < 1 || count >= int64(8*lane.Size()) {
		return v.fail()
	}
	return v.emit(ssa.KernelStep{Does: ssa.StepShift, Op: op, Lane: lane, X: x, Imm: count})
}

func (v *vectorizer) narrow(x *ssa.Value) int {
	lane, value := v.lane(ssa.Int), v.reg(x.Args[0])
	dropped := int64(8 * (lane.Size() - x.Kind.Size()))
	switch {
	case x.Kind == vmiface.Boolean:
		return v.fail()
	case dropped <= 0:
		return value
	case x.Kind == vmiface.Char:
		return v.op(asm.PackedAnd, lane, value, v.constant(lane, math.MaxUint16))
	}
	return v.shiftBy(asm.PackedSar, lane, v.shiftBy(asm.PackedShl, lane, value, dropped), dropped)
}

func (v *vectorizer) convert(x *ssa.Value, to ssa.Type) int {
	switch {
	case x.Type == ssa.Long && to == ssa.Int:
		return v.reg(x)
	case x.Type == ssa.Int && to == ssa.Long && isPlainLoad(x) && !v.Invariant(x): // a load extends to the whole lane
		return v.reg(x)
	}
	return v.convertLanes(v.lane(x.Type), v.lane(to), v.reg(x))
}

func (v *vectorizer) convertLanes(from, to asm.Lane, x int) int {
	if !from.ConvertsTo(to) {
		return v.fail()
	}
	return v.emit(ssa.KernelStep{Does: ssa.StepConvert, From: from, Lane: to, X: x})
}
