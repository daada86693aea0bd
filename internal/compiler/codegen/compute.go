package codegen

import (
	"math"
	"slices"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/compiler/regalloc"
	"github.com/jitvm/jitvm/internal/compiler/ssa"
)

// The operations that are one instruction of the assembler's.
var (
	intBinary = [...]func(*asm.Assembler, asm.Width, asm.Reg, asm.Reg, asm.Operand){
		ssa.Add: (*asm.Assembler).Add, ssa.Sub: (*asm.Assembler).Sub, ssa.Mul: (*asm.Assembler).Mul,
		ssa.And: (*asm.Assembler).And, ssa.Or: (*asm.Assembler).Or, ssa.Xor: (*asm.Assembler).Xor,
		ssa.Shl: (*asm.Assembler).Shl, ssa.Shr: (*asm.Assembler).Shr, ssa.Sar: (*asm.Assembler).Sar,
		ssa.Ror: (*asm.Assembler).Ror,
	}
	intWide = [...]func(*asm.Assembler, asm.Width, asm.Reg, asm.Reg, asm.Reg){
		ssa.Div: (*asm.Assembler).Div, ssa.Rem: (*asm.Assembler).Rem, ssa.UDiv: (*asm.Assembler).UDiv, ssa.URem: (*asm.Assembler).URem,
	}
	intUnary = [...]func(*asm.Assembler, asm.Width, asm.Reg, asm.Reg){
		ssa.Neg: (*asm.Assembler).Neg, ssa.PopCount: (*asm.Assembler).PopCount, ssa.ByteSwap: (*asm.Assembler).ByteSwap,
		ssa.LeadingZeros: (*asm.Assembler).LeadingZeros, ssa.TrailingZeros: (*asm.Assembler).TrailingZeros,
	}
	floatBinary = [...]func(*asm.Assembler, asm.Width, asm.FReg, asm.FReg, asm.FOperand){
		ssa.Add: (*asm.Assembler).FAdd, ssa.Sub: (*asm.Assembler).FSub, ssa.Mul: (*asm.Assembler).FMul,
		ssa.Div: (*asm.Assembler).FDiv,
	}
	floatUnary = [...]func(*asm.Assembler, asm.Width, asm.FReg, asm.FReg){
		ssa.Neg: (*asm.Assembler).FNeg, ssa.Abs: (*asm.Assembler).FAbs, ssa.Sqrt: (*asm.Assembler).FSqrt,
		ssa.Floor: (*asm.Assembler).FFloor, ssa.Ceil: (*asm.Assembler).FCeil, ssa.Rint: (*asm.Assembler).FRint,
	}
)

// compute emits the operations that touch no memory.
func (g *generator) compute(s *regalloc.Step) {
	w, dst, x := widthOf(s.Type), s.Dst, s.In[0]
	switch op := s.Op; {
	case s.HasOperand() && s.Type.IsFloat():
		floatBinary[op](g.Assembler, w, dst.FReg(), x.FReg(), memoryOperand(s))
	case s.HasOperand():
		intBinary[op](g.Assembler, w, dst.Reg(), x.Reg(), memoryOperand(s))
	case op == ssa.Convert:
		g.convert(s)
	case op == ssa.UConvert && s.Type.IsFloat():
		g.UintToFloat(widthOf(s.Args[0].Type), w, dst.FReg(), x.Reg())
	case op == ssa.UConvert:
		g.FloatToUint(widthOf(s.Args[0].Type), w, dst.Reg(), x.FReg())
	case op == ssa.Bitcast:
		g.move(regalloc.Move{Value: s.Value, To: dst, From: x})
	case op == ssa.ZeroExtend: // the upper half is zero already
		g.move(regalloc.Move{Value: s.Args[0], To: dst, From: x})
	case op == ssa.Narrow:
		g.Extend(memoryType(s.Value), dst.Reg(), x.Reg())
	case (op == ssa.Min || op == ssa.Max) && accumulator(s.Value) >= 0:
		g.runningExtremum(s, accumulator(s.Value))
	case op == ssa.Min, op == ssa.Max:
		g.extremum(s)
	case op == ssa.MulAdd:
		g.FMulAdd(w, dst.FReg(), x.FReg(), s.In[1].FReg(), s.In[2].FReg())
	case op == ssa.Compare:
		g.compare(s)
	case op == ssa.Set, op == ssa.Select:
		g.choose(s)
	case s.Type.IsFloat() && len(s.In) == 1:
		floatUnary[op](g.Assembler, w, dst.FReg(), x.FReg())
	case s.Type.IsFloat() && s.In[1].Place == regalloc.InSlot:
		floatBinary[op](g.Assembler, w, dst.FReg(), x.FReg(), word(s.In[1]))
	case s.Type.IsFloat():
		floatBinary[op](g.Assembler, w, dst.FReg(), x.FReg(), s.In[1].FReg())
	case op.Divides():
		intWide[op](g.Assembler, w, dst.Reg(), x.Reg(), s.In[1].Reg())
	case op == ssa.Offset:
		g.Add(w, dst.Reg(), x.Reg(), g.operand(s, 1))
	case op == ssa.UMulHigh:
		g.UMulHigh(dst.Reg(), x.Reg(), s.In[1].Reg())
	case op == ssa.MulHigh:
		g.MulHigh(dst.Reg(), x.Reg(), s.In[1].Reg())
	case len(s.In) == 1:
		intUnary[op](g.Assembler, w, dst.Reg(), x.Reg())
	default:
		intBinary[op](g.Assembler, w, dst.Reg(), x.Reg(), g.operand(s, 1))
	}
}

// extremum passes a NaN on bit for bit, which neither processor's instruction does.
func (g *generator) extremum(s *regalloc.Step) {
	w, dst, x, y := widthOf(s.Type), s.Dst.FReg(), s.In[0].FReg(), s.In[1].FReg()
	unordered, second, done := g.NewLabel(), g.NewLabel(), g.NewLabel()
	g.FBranch(w, asm.FUnordered, x, y, unordered)
	if s.Op == ssa.Min {
		g.FMin(w, dst, x, y)
	} else {
		g.FMax(w, dst, x, y)
	}
	g.Bind(done)
	g.Later(func() {
		g.Bind(unordered)
		g.FBranch(w, asm.FOrdered, x, x, second)
		g.FMov(dst, x)
		g.Jump(done)
		g.Bind(second)
		g.FMov(dst, y)
		g.Jump(done)
	})
}

// accumulator returns which argument of a Min or a Max is the result so far of a loop, or -1.
func accumulator(v *ssa.Value) int {
	isLike := func(x *ssa.Value) bool { return x.Op == v.Op }
	const maxChain = 4 // as in an unrolled loop
	for i, x := range v.Args {
		for n := 0; n < maxChain && isLike(x); n++ {
			x = x.Args[i]
		}
		if x.Op == ssa.Phi && x.Block.IsHeader() && slices.ContainsFunc(x.Args, isLike) {
			return i
		}
	}
	return -1
}

// runningExtremum branches round the work, since the result so far seldom changes. The next iteration then need not wait.
func (g *generator) runningExtremum(s *regalloc.Step, accumulator int) {
	sofar, other := s.In[accumulator].FReg(), s.In[1-accumulator].FReg()
	changes, done, mayChange := g.NewLabel(), g.NewLabel(), asm.FNotGt
	if s.Op == ssa.Min {
		mayChange = asm.FNotLt
	}
	g.FBranch(widthOf(s.Type), mayChange, sofar, other, changes)
	g.FMov(s.Dst.FReg(), sofar)
	g.Bind(done)
	g.Later(func() {
		g.Bind(changes)
		g.extremum(s)
		g.Jump(done)
	})
}

func (g *generator) convert(s *regalloc.Step) {
	from, to, dst, x := s.Args[0].Type, s.Type, s.Dst, s.In[0]
	switch {
	case from.IsFloat() && to.IsFloat():
		g.FConvert(widthOf(to), dst.FReg(), x.FReg())
	case from.IsFloat():
		g.FloatToInt(widthOf(from), widthOf(to), dst.Reg(), x.FReg())
	case to.IsFloat():
		g.IntToFloat(widthOf(from), widthOf(to), dst.FReg(), x.Reg())
	case to == ssa.Long:
		g.Extend(asm.I32, dst.Reg(), x.Reg())
	case ssa.Bounds(s.Args[0]).Within(0, math.MaxUint32): // the upper half is zero already
		g.move(regalloc.Move{Value: s.Value, To: dst, From: x})
	default: // a long loses its upper half
		g.Mov(asm.W32, dst.Reg(), x.Reg())
	}
}

// compare emits -1, 0 or 1. For integers that is (x > y) - (x < y), with no branch.
func (g *generator) compare(s *regalloc.Step) {
	w, dst := widthOf(s.Args[0].Type), s.Dst.Reg()
	if !s.Args[0].Type.IsFloat() {
		g.Set(w, asm.Gt, asm.Tmp, s.In[0].Reg(), g.operand(s, 1))
		g.Set(w, asm.Lt, dst, s.In[0].Reg(), g.operand(s, 1))
		g.Sub(asm.W32, dst, asm.Tmp, dst)
		return
	}
	// Aux is the result for NaN, and for one of the two orders. The other order and equality are tested for.
	x, y := s.In[0].FReg(), s.In[1].FReg()
	done, ordered := g.NewLabel(), asm.FGt
	if s.Aux > 0 {
		ordered = asm.FLt
	}
	g.Mov(asm.W32, dst, asm.Imm(-s.Aux))
	g.FBranch(w, ordered, x, y, done)
	g.Mov(asm.W32, dst, asm.Imm(0))
	g.FBranch(w, asm.FEq, x, y, done)
	g.Mov(asm.W32, dst, asm.Imm(s.Aux))
	g.Bind(done)
}

// choose emits a Set or a Select, with no branch if it compares integers or orders floats.
func (g *generator) choose(s *regalloc.Step) {
	w, dst := widthOf(s.Args[0].Type), s.Dst.Reg()
	if s.Cond.ComparesIntegers() && !s.Args[0].Type.IsFloat() {
		if s.Op == ssa.Set {
			g.Set(w, intConds[s.Cond], dst, s.In[0].Reg(), g.operand(s, 1))
		} else {
			g.Select(w, intConds[s.Cond], s.In[0].Reg(), g.operand(s, 1), dst, s.In[2].Reg(), s.In[3].Reg())
		}
		return
	}
	if s.Cond.OrdersFloats() {
		ifTrue, ifFalse := asm.Tmp, dst
		if s.Op == ssa.Select {
			ifTrue, ifFalse = s.In[2].Reg(), s.In[3].Reg()
		} else {
			g.Mov(asm.W32, ifTrue, asm.Imm(1))
			g.Mov(asm.W32, ifFalse, asm.Imm(0))
		}
		g.FSelect(w, floatConds[s.Cond], s.In[0].FReg(), s.In[1].FReg(), dst, ifTrue, ifFalse)
		return
	}
	var ifTrue, ifFalse asm.Operand = asm.Imm(1), asm.Imm(0)
	if s.Op == ssa.Select {
		ifTrue, ifFalse = g.operand(s, 2), g.operand(s, 3)
	}
	holds, done := g.NewLabel(), g.NewLabel()
	g.branch(s, s.Cond, holds)
	g.Mov(asm.W64, dst, ifFalse)
	g.Jump(done)
	g.Bind(holds)
	g.Mov(asm.W64, dst, ifTrue)
	g.Bind(done)
}
