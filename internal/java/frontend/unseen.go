package frontend

import (
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/vmiface"
)

// When a guard that stands for a branch fails, the interpreter executes the branch again, and all that it does with the
// operands is to go the other way. So the guard's state has constants that send it there. The real operands then have one
// use less, and a load or a mask can become part of the comparison.
//
// This is right only because a guard with a state of its own never fails unless its condition does.

// guardUsualWay is guard for the condition under which the current branch goes the way that it always has.
func (b *builder) guardUsualWay(cond ssa.Cond, x, y *ssa.Value) {
	actual := b.stateBefore()
	state := *actual
	state.Slots = slices.Clone(state.Slots)
	operands := state.Slots[len(state.Slots)-(b.height-b.frame.top):]
	constants := b.failing(cond, x.Type)
	for i := range operands {
		operands[i].Value = constants[i]
	}
	b.before = &state
	b.guard(cond, x, y, vmiface.TrapUnreached)
	b.before = actual
}

// failing returns two operands for which a condition does not hold. The second is 0 or null, as some branches imply.
func (b *builder) failing(cond ssa.Cond, t ssa.Type) [2]*ssa.Value {
	zero := b.Const(t, 0)
	switch {
	case cond == ssa.Eq && t == ssa.Ref:
		return [2]*ssa.Value{b.Object(b.Request.Method.Class().Mirror()), zero}
	case cond == ssa.Eq, cond == ssa.Le:
		return [2]*ssa.Value{b.Int(1), zero}
	case cond == ssa.Ge:
		return [2]*ssa.Value{b.Int(-1), zero}
	}
	return [2]*ssa.Value{zero, zero}
}
