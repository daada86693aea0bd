package codegen

import (
	"slices"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/compiler/regalloc"
	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/stubs"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// control emits the operations that call, or may leave the block.
func (g *generator) control(s *regalloc.Step) {
	succs := s.Block.Succs
	switch s.Op {
	case ssa.New:
		g.New(s.Dst.Reg(), s.Class, g.site(s))
	case ssa.NewArray:
		if s.In[0].Place == regalloc.Nowhere {
			g.NewArrayOf(s.Dst.Reg(), s.Class, int32(s.Args[0].Aux), g.site(s))
		} else {
			g.NewArray(s.Dst.Reg(), s.Class, s.In[0].Reg(), s.Temps.Lowest().Reg(), g.site(s))
		}
	case ssa.Poll:
		g.SyncPoint(g.site(s))
	case ssa.Call, ssa.CallRoutine:
		g.call(s)
	case ssa.CallLeaf, ssa.CallWriter:
		g.CallNear(asm.Addr(s.Aux))
	case ssa.TailCall:
		g.TailCall()
	case ssa.Guard: // which falls through where it holds
		g.branch(s, s.Cond.Not(), g.trapLabel(s))
	case ssa.Deopt:
		g.deoptimize(s)
	case ssa.Goto:
		g.goTo(succs[0])
	case ssa.If:
		// Where neither way follows, the likelier one takes the first jump.
		cond, first, second := s.Cond, succs[0], succs[1]
		if g.label(first) == g.next || g.label(second) != g.next && second.Chance > first.Chance {
			cond, first, second = cond.Not(), second, first
		}
		g.branch(s, cond, g.label(first))
		g.goTo(second)
	case ssa.Switch:
		targets := make([]asm.Label, len(s.Block.Table))
		for i, succ := range s.Block.Table {
			targets[i] = g.label(succs[succ])
		}
		index := s.Temps.Lowest().Reg() // the jump overwrites it
		g.Mov(asm.W32, index, s.In[0].Reg())
		g.Switch(index, targets)
	case ssa.Return:
		g.Return()
	case ssa.Unreachable:
		g.Trap()
	default:
		g.unknown(s)
	}
}

func (g *generator) label(b *ssa.Block) asm.Label { return g.labels[b.Index] }

// goTo jumps to a block, unless that comes next.
func (g *generator) goTo(b *ssa.Block) {
	if g.label(b) != g.next {
		g.Jump(g.label(b))
	}
}

// call emits a call whose arguments are in place. One that ends its block has a handler, which is the second successor.
func (g *generator) call(s *regalloc.Step) {
	site, ends := g.site(s), s.Value == s.Block.End
	if ends {
		site.Landing = g.label(s.Block.Succs[1])
	}
	switch {
	case s.Op == ssa.CallRoutine:
		g.CallRoutine(routine.ID(s.Aux), site)
	case !hasDescriptor(s.Value):
		g.CallMethod(s.Method, site)
	default:
		stubs.EmitCall(g.Assembler)
		g.Describe(site)
	}
	if ends {
		g.goTo(s.Block.Succs[0])
	}
}

// hasDescriptor reports whether a call's last argument is the descriptor of the method to call. A tail call's always is.
func hasDescriptor(call *ssa.Value) bool {
	return call.Method == nil || len(call.Args) > len(call.Method.Params())
}

func (g *generator) deoptimize(s *regalloc.Step) {
	g.CallRoutine(routine.Deoptimize, g.site(s))
	g.MarkUnreachable()
}

// A trapStub is the call of Deoptimize that a guard branches to.
type trapStub struct {
	*regalloc.Step
	label asm.Label
}

// trapLabel returns where a guard goes when it fails. It shares the stub of the guard before if nothing tells the two apart,
// as with the checks of one instruction.
func (g *generator) trapLabel(s *regalloc.Step) asm.Label {
	last := g.lastTrap
	if last.Step != nil && last.State == s.State && last.Aux == s.Aux && slices.Equal(last.Saved, s.Saved) &&
		len(last.Objects)+len(s.Objects) == 0 {
		return last.label
	}
	stub := trapStub{s, g.NewLabel()}
	g.lastTrap = stub
	g.Later(func() {
		g.Bind(stub.label)
		g.deoptimize(s)
	})
	return stub.label
}
