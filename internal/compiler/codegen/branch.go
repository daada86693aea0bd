package codegen

import (
	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/compiler/regalloc"
	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/stubs"
	"github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// The assembler's name for each condition. A test of bits compares x & y with zero.
var (
	intConds = [...]asm.Cond{
		ssa.Eq: asm.Eq, ssa.Ne: asm.Ne, ssa.Lt: asm.Lt, ssa.Ge: asm.Ge, ssa.Gt: asm.Gt, ssa.Le: asm.Le,
		ssa.Below: asm.Below, ssa.AboveEq: asm.AboveEq, ssa.Above: asm.Above, ssa.BelowEq: asm.BelowEq,
		ssa.Disjoint: asm.Eq, ssa.Overlaps: asm.Ne,
	}
	floatConds = [...]asm.FCond{
		ssa.Eq: asm.FEq, ssa.Ne: asm.FNe, ssa.FLt: asm.FLt, ssa.FNotLt: asm.FNotLt, ssa.FLe: asm.FLe, ssa.FNotLe: asm.FNotLe,
		ssa.FGt: asm.FGt, ssa.FNotGt: asm.FNotGt, ssa.FGe: asm.FGe, ssa.FNotGe: asm.FNotGe,
	}
)

// branch goes to a label if a condition holds of the step's first two arguments.
func (g *generator) branch(s *regalloc.Step, cond ssa.Cond, to asm.Label) {
	switch t := s.Args[0].Type; {
	case s.HasOperand():
		g.BranchMem(sizedTypes[s.Operand.Kind.Shift()], intConds[cond.Swap()], memoryOperand(s), g.operand(s, 0), to)
	case t.IsFloat():
		g.FBranch(widthOf(t), floatConds[cond], s.In[0].FReg(), s.In[1].FReg(), to)
	case cond.TestsSubtype():
		g.branchOnSubtype(s, cond == ssa.Subtype, to)
	case cond.TestsOverflow():
		g.branchOnOverflow(s, cond, to)
	case cond.TestsBits():
		g.BranchTest(widthOf(t), intConds[cond], s.In[0].Reg(), g.operand(s, 1), to)
	default:
		g.Branch(widthOf(t), intConds[cond], s.In[0].Reg(), g.operand(s, 1), to)
	}
}

var overflowTests = [...]struct {
	emit func(*asm.Assembler, asm.Width, asm.OCond, asm.Reg, asm.Reg, asm.Operand, asm.Label)
	cond asm.OCond
}{
	ssa.AddOverflows: {(*asm.Assembler).AddBranch, asm.Overflow},
	ssa.AddFits:      {(*asm.Assembler).AddBranch, asm.NoOverflow},
	ssa.SubOverflows: {(*asm.Assembler).SubBranch, asm.Overflow},
	ssa.SubFits:      {(*asm.Assembler).SubBranch, asm.NoOverflow},
	ssa.MulOverflows: {(*asm.Assembler).MulBranch, asm.Overflow},
	ssa.MulFits:      {(*asm.Assembler).MulBranch, asm.NoOverflow},
}

// branchOnOverflow computes the result only for its flags. The operands must survive, since a failed guard's state may name them.
func (g *generator) branchOnOverflow(s *regalloc.Step, cond ssa.Cond, to asm.Label) {
	test := overflowTests[cond]
	test.emit(g.Assembler, widthOf(s.Args[0].Type), test.cond, asm.Tmp, s.In[0].Reg(), g.operand(s, 1), to)
}

func classBase() asm.Mem { return asm.At(asm.Thread, layout.ThreadClassBase) }

// branchOnSubtype goes to a label if it is as wanted whether one class id is a subtype of another.
//
// Where the supertype is a constant, that takes one look. A class's display lists its superclasses by depth, so it has the
// supertype at that one's depth or nowhere. Its interfaces are in a hash table without collisions.
func (g *generator) branchOnSubtype(s *regalloc.Step, wanted bool, to asm.Label) {
	id, cond := s.In[0].Reg(), asm.Ne
	if wanted {
		cond = asm.Eq
	}
	switch super := s.Args[1].Class; {
	case s.Args[1].Op != ssa.Const, super.IsArray(), !super.IsInterface() && super.Depth() >= layout.AncestorsCapacity:
		g.branchOnAnySubtype(s, wanted, to)
	case super.IsInterface():
		index, key := s.Temps.Lowest().Reg(), asm.Imm(super.InterfaceID())
		g.Add(asm.W64, asm.Tmp, id, classBase())
		g.Load(asm.U32, index, asm.At(asm.Tmp, layout.ClassImplementsMask))
		g.And(asm.W32, index, index, key)
		g.Load(asm.U64, asm.Tmp, asm.At(asm.Tmp, layout.ClassImplements))
		g.Load(asm.U64, asm.Tmp, asm.Mem{Base: asm.Tmp, Index: index, Shift: 3})
		g.BranchMem(asm.U32, cond, asm.At(asm.Tmp, layout.ITableID), key, to)
	default:
		entry := layout.ClassAncestors + layout.AncestorsEntries + 4*super.Depth()
		g.Load(asm.U64, asm.Tmp, classBase())
		g.BranchMem(asm.U32, cond, asm.Mem{Base: asm.Tmp, Index: id, Disp: int32(entry)}, asm.Imm(super.ID()), to)
	}
}

// branchOnAnySubtype asks a routine, except in the two common cases: the class is the supertype itself, or the supertype is
// the root of all classes, as the element class of most arrays is.
func (g *generator) branchOnAnySubtype(s *regalloc.Step, wanted bool, to asm.Label) {
	id, super, on := s.In[0].Reg(), g.operand(s, 1), g.NewLabel()
	yes, no := to, on
	if !wanted {
		yes, no = on, to
	}
	if s.Args[1].Op != ssa.Const {
		g.Branch(asm.W32, asm.Eq, s.In[1].Reg(), asm.Imm(rootOf(g.Func.Request.Method.Class()).ID()), yes)
	}
	slow := g.NewLabel()
	g.Branch(asm.W32, asm.Ne, id, super, slow)
	if wanted {
		g.Jump(yes)
	}
	g.Bind(on)
	g.Later(func() {
		g.Bind(slow)
		g.Store(asm.U32, stubs.ArgWord(0), id)
		g.Store(asm.U32, stubs.ArgWord(1), super)
		g.CallRoutine(routine.SubtypeSlow, nil)
		g.BranchMem(asm.U32, asm.Ne, stubs.ArgWord(0), asm.Imm(0), yes)
		g.Jump(no)
	})
}

func rootOf(c *vmiface.Class) *vmiface.Class {
	for c.Super() != nil {
		c = c.Super()
	}
	return c
}
