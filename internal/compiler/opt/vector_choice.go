package opt

import (
	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/compiler/ssa"
)

// A condition becomes a mask: a register with all bits set in the lanes where it holds, and none in the others.

// unsignedConds has the condition that orders numbers without a sign as each one does those that are not negative.
var unsignedConds = map[ssa.Cond]ssa.Cond{ssa.Lt: ssa.Below, ssa.Le: ssa.BelowEq, ssa.Gt: ssa.Above, ssa.Ge: ssa.AboveEq}

func (v *vectorizer) mask(cond ssa.Cond, x, y *ssa.Value) int {
	switch {
	case !cond.ComparesIntegers() && !cond.OrdersFloats():
		return v.fail()
	case v.fitSigned(x, y):
	case !v.fitUnsigned(x, y):
		return v.fail()
	case cond.IsSigned():
		cond = unsignedConds[cond]
	}
	lane := v.lane(x.Type)
	mask := v.compare(cond, lane, v.reg(x), v.reg(y))
	if lane.Size() < v.size {
		return v.convertLanes(asm.Int32, asm.Int64, mask)
	}
	return mask
}

func (v *vectorizer) compare(cond ssa.Cond, lane asm.Lane, x, y int) int {
	return v.emit(ssa.KernelStep{Does: ssa.StepCompare, Cond: cond, Lane: lane, X: x, Y: y})
}

func (v *vectorizer) blend(mask, ifSet, ifClear int) int {
	return v.emit(ssa.KernelStep{Does: ssa.StepBlend, X: mask, Y: ifSet, Z: ifClear})
}

func (v *vectorizer) choose(choice *ssa.Value) int {
	cond, x, y, ifTrue, ifFalse := choice.Cond, choice.Args[0], choice.Args[1], choice.Args[2], choice.Args[3]
	lane := v.lane(choice.Type)
	isZero := func(c *ssa.Value) bool { return c.Op == ssa.Const && c.Aux == 0 }
	extreme, isExtremum := extremum(choice)
	switch {
	case isExtremum && v.fitSigned(x, y):
		return v.combine(extreme, lane, v.reg(x), v.reg(y))
	case cond == ssa.Lt && y.IsConst(0) && ifFalse == x && ifTrue.Op == ssa.Neg && ifTrue.Args[0] == x && v.fitSigned(x):
		return v.combine(asm.PackedMax, lane, v.reg(x), v.reg(ifTrue)) // |x|
	case isZero(ifFalse):
		return v.op(asm.PackedAnd, lane, v.mask(cond, x, y), v.reg(ifTrue))
	case isZero(ifTrue):
		return v.op(asm.PackedAnd, lane, v.mask(cond.Not(), x, y), v.reg(ifFalse))
	case cond == ssa.Ne, cond == ssa.Le, cond == ssa.Ge: // their negations take one instruction less
		return v.blend(v.mask(cond.Not(), x, y), v.reg(ifFalse), v.reg(ifTrue))
	}
	return v.blend(v.mask(cond, x, y), v.reg(ifTrue), v.reg(ifFalse))
}

// combine is op, with the least and the greatest of longs, for which there is no instruction.
func (v *vectorizer) combine(op asm.PackedOp, lane asm.Lane, x, y int) int {
	switch {
	case op == asm.PackedMin && lane == asm.Int64:
		return v.blend(v.compare(ssa.Gt, lane, x, y), y, x)
	case op == asm.PackedMax && lane == asm.Int64:
		return v.blend(v.compare(ssa.Gt, lane, y, x), y, x)
	}
	return v.op(op, lane, x, y)
}

// extremum recognises the choice of the lesser or the greater of two integers.
func extremum(choice *ssa.Value) (op asm.PackedOp, ok bool) {
	x, y, ifTrue, ifFalse := choice.Args[0], choice.Args[1], choice.Args[2], choice.Args[3]
	picksFirst, picksSecond := ifTrue == x && ifFalse == y, ifTrue == y && ifFalse == x
	firstIsLess := choice.Cond == ssa.Lt || choice.Cond == ssa.Le
	op = asm.PackedMax
	if firstIsLess == picksFirst {
		op = asm.PackedMin
	}
	return op, choice.Cond.IsSigned() && (picksFirst || picksSecond)
}

// floatExtremum takes x if it is NaN or wins, and else y. Of two that are equal, it joins the signs, since they may be zeros.
func (v *vectorizer) floatExtremum(extremum *ssa.Value) int {
	lane, x, y := v.lane(extremum.Type), v.reg(extremum.Args[0]), v.reg(extremum.Args[1])
	wins, joinSigns := ssa.FGt, asm.PackedAnd
	if extremum.Op == ssa.Min {
		wins, joinSigns = ssa.FLt, asm.PackedOr
	}
	second := v.blend(v.compare(ssa.Eq, lane, x, y), v.op(joinSigns, lane, x, y), y)
	takesFirst := v.op(asm.PackedOr, lane, v.compare(wins, lane, x, y), v.compare(ssa.Ne, lane, x, x))
	return v.blend(takesFirst, x, second)
}

// stopIf has the kernel stop at the first group of iterations in which a condition holds for some lane. The loop then does
// that group again, so the kernel may stop where the condition does not hold, and must have had no effect before it.
func (v *vectorizer) stopIf(cond ssa.Cond, x, y *ssa.Value) {
	var lanes int
	switch lane, isWhole := v.lane(x.Type), x.Type.IsInteger() && x.Type.Size() >= v.size; {
	case v.sum != nil || v.hasStored():
		v.fail()
	case isWhole && cond == ssa.Eq: // equal numbers have equal low bits
		lanes = v.compare(cond, lane, v.reg(x), v.reg(y))
	case isWhole && cond == ssa.Ne && (v.fitSigned(x, y) || v.fitUnsigned(x, y)):
		lanes = v.op(asm.PackedXor, lane, v.reg(x), v.reg(y))
	default:
		lanes = v.mask(cond, x, y)
	}
	v.stops = true
	v.emit(ssa.KernelStep{Does: ssa.StepStop, X: lanes})
}
