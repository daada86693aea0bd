package opt

import (
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/vmiface"
)

// A load that is used once becomes an operand of its user, and a store of what was loaded from the same place, plus
// something, becomes an update. That saves a register, and on amd64 an instruction. On arm64 the assembler loads into a
// register of its own, and the instructions are the same as before.
//
// The load so moves down to its user, within one block and past nothing that writes or orders memory. In the equations,
// [p] is such a load and ~ is any comparison of integers.

// maxOperandDistance bounds the values that a load moves past, since its address stays in registers that long.
const maxOperandDistance = 8

func foldOperands(f *ssa.Func) (changed bool) {
	for _, b := range f.Blocks {
		// Backwards, so that a store gets to a load before the sum does.
		changed = foldOperand(b.End, b.Values) || changed
		for i, v := range slices.Backward(b.Values) {
			changed = foldOperand(v, b.Values[:i]) || changed
		}
	}
	return changed
}

// recent is the values of a block that come before the one in hand.
type recent []*ssa.Value

func foldOperand(v *ssa.Value, before recent) bool {
	switch op := v.Op; {
	case v.HasOperand():
		return false
	case op == ssa.StoreField, op == ssa.StoreElem, op == ssa.StoreRaw:
		return before.foldUpdate(v, stored(v))
	case op == ssa.If, op == ssa.Guard:
		return before.foldComparison(v, v.Args[0], v.Args[1])
	case op.IsBinary() && (v.Type.IsFloat() || !op.Divides()):
		return before.foldArithmetic(v, v.Args[0], v.Args[1])
	}
	return false
}

func (r recent) foldComparison(test, x, y *ssa.Value) bool {
	switch {
	case !test.Cond.ComparesIntegers() || x.Type.IsFloat():
		return false
	case r.offersWhole(y): // x ~ [p]
		return takeOperand(test, x, y)
	case y.Op == ssa.Const && isIndexed(x): // an index and a constant in one instruction take a processor longer
		return false
	case r.offersWhole(x), r.offers(x) && testsByte(test.Cond, x, y): // [p] ~ y = y ~ [p], swapped
		test.Cond = test.Cond.Swap()
		return takeOperand(test, y, x)
	}
	return false
}

// foldArithmetic keeps the order of floats, which decides between two NaNs.
func (r recent) foldArithmetic(v, x, y *ssa.Value) bool {
	switch {
	case x.Op == ssa.Const && !v.Type.IsFloat(), y.Op == ssa.Const: // the result needs a register anyway
		return false
	case r.offersWhole(y): // x op [p]
		return takeOperand(v, x, y)
	case r.offersWhole(x) && v.Op.IsCommutative() && !v.Type.IsFloat(): // [p] op y = y op [p]
		return takeOperand(v, y, x)
	}
	return false
}

func (r recent) foldUpdate(store, sum *ssa.Value) bool {
	if sum.Op != ssa.Add || !sum.Type.IsInteger() || sum.Uses != 1 || sum.Block != store.Block || store.Has(ssa.Volatile) {
		return false
	}
	for i, load := range sum.Args {
		if r.offersWhole(load) && sameOperand(load, store) { // [p] = [p] + x
			store.Op, store.Kind, store.Field, store.Aux, store.Flags = ssa.Update, vmiface.Void, nil, 0, 0
			return takeOperand(store, sum.Args[1-i], load)
		}
	}
	return false
}

// offers reports whether a value is a load that can move down to the value in hand.
func (r recent) offers(load *ssa.Value) bool {
	if load.Uses != 1 || !isPlainLoad(load) {
		return false
	}
	for _, v := range slices.Backward(r[max(len(r)-maxOperandDistance, 0):]) {
		if v == load {
			return true
		}
		if !v.Op.IsPure() && v.Op != ssa.Guard && !isPlainLoad(v) {
			break
		}
	}
	return false
}

// offersWhole is offers for a load that widens nothing.
func (r recent) offersWhole(load *ssa.Value) bool {
	if !r.offers(load) {
		return false
	}
	place, _ := load.Place()
	return place.Kind.Size() == load.Type.Size()
}

func isPlainLoad(v *ssa.Value) bool {
	switch v.Op {
	case ssa.Length, ssa.ClassOf, ssa.LoadClass, ssa.LoadField, ssa.LoadElem, ssa.LoadRaw, ssa.LoadAny:
		return !v.Has(ssa.Volatile)
	}
	return false
}

// testsByte reports whether a test is one for the equality of a byte and a constant that it can hold.
func testsByte(cond ssa.Cond, load, c *ssa.Value) bool {
	holds := ssa.Bounds(load)
	return cond.IsEquality() && load.Kind != vmiface.Void && load.Kind.Size() == 1 && holds.Within(-128, 255) &&
		c.Op == ssa.Const && holds.Lo <= c.Aux && c.Aux <= holds.Hi
}

// operandOf is Place with a small constant index moved into the displacement.
func operandOf(access *ssa.Value) (ssa.Operand, []*ssa.Value) {
	place, address := access.Place()
	if len(address) == 2 && address[1].Op == ssa.Const && uint64(address[1].Aux) < maxDisplacement {
		return ssa.Operand{Kind: place.Kind, Disp: place.Disp + int32(address[1].Aux)<<place.Shift}, address[:1]
	}
	return place, address
}

func isIndexed(v *ssa.Value) bool {
	if !isPlainLoad(v) {
		return false
	}
	_, address := operandOf(v)
	return len(address) == 2
}

func sameOperand(x, y *ssa.Value) bool {
	p, pAddress := operandOf(x)
	q, qAddress := operandOf(y)
	return p == q && slices.Equal(pAddress, qAddress)
}

// takeOperand has v work on x and on the place of a load, and returns true.
func takeOperand(v, x, load *ssa.Value) bool {
	place, address := operandOf(load)
	v.Operand = place
	v.SetArgs(x)
	v.Args = append(v.Args, address...)
	load.Uses = 0
	return true
}
