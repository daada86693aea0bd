package ssa

import (
	"fmt"
	"slices"
)

// Check returns a *Violation unless these invariants hold, after Analyze and Tidy:
//
//   - Edges are listed at both ends, and a block has as many successors as its end needs.
//   - No edge is critical: a successor of a block that branches has no other predecessor. So there is always a block for
//     the moves that an edge needs.
//   - A phi has an argument of its own type for each predecessor, and any other operation as many as it takes.
//   - A definition dominates its uses, in frame states too; a phi uses its argument at the end of the predecessor.
//   - The arguments of arithmetic and of conditions agree in type.
//   - Whatever may deoptimize has a state, and describes each Virtual value that the state reaches.
//   - A Result comes first in a successor of a call.
func (f *Func) Check() error {
	c := checker{position: make([]int, f.numValues)}
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			c.position[phi.ID] = phiPosition
		}
		for i, v := range b.Values {
			c.position[v.ID] = firstPosition + i
		}
	}
	for _, b := range f.Blocks {
		c.edges(b)
		c.phis(b)
		c.values(b)
		if c.violation != nil {
			return fmt.Errorf("block b%d: %w", b.Index, c.violation)
		}
	}
	return nil
}

// A Violation is a value that breaks an invariant.
type Violation struct {
	Value   *Value
	Problem string
}

func (v *Violation) Error() string { return fmt.Sprintf("%v %s", v.Value, v.Problem) }

// The positions within a block.
const (
	noPosition = iota // of a value that is in no block
	phiPosition
	firstPosition
)

type checker struct {
	position  []int // by value
	violation *Violation
}

// require keeps the first violation.
func (c *checker) require(ok bool, v *Value, problem string) {
	if !ok && c.violation == nil {
		c.violation = &Violation{v, problem}
	}
}

func (c *checker) edges(b *Block) {
	end := b.End
	c.require(end.Op.EndsBlock() || end.Op.IsCall(), end, "cannot end a block")
	c.require(hasItsSuccessors(b), end, "has the wrong number of successors")
	for _, succ := range b.Succs {
		c.require(slices.Contains(succ.Preds, b), end, "is not among its successor's predecessors")
		c.require(len(b.Succs) == 1 || len(succ.Preds) == 1, end, "has a critical edge")
	}
	for _, pred := range b.Preds {
		c.require(slices.Contains(pred.Succs, b), pred.End, "does not lead to its successor")
	}
}

func hasItsSuccessors(b *Block) bool {
	switch op, n := b.End.Op, len(b.Succs); {
	case op == Goto:
		return n == 1
	case op == If, op.IsCall():
		return n == 2
	case op == Switch:
		return n >= 2 && len(b.Table) > 0 && int(slices.Max(b.Table)) < n
	default:
		return n == 0
	}
}

func (c *checker) phis(b *Block) {
	for _, phi := range b.Phis {
		if phi.Op != Phi || phi.Block != b || len(phi.Args) != len(b.Preds) {
			c.require(false, phi, "is no phi of its block")
			continue
		}
		for i, pred := range b.Preds {
			c.require(phi.Args[i].Type == phi.Type, phi, "has an argument of another type")
			c.use(phi, phi.Args[i], pred, firstPosition+len(pred.Values))
		}
	}
}

func (c *checker) values(b *Block) {
	followsCall := len(b.Preds) == 1 && b.Preds[0].End.Op.IsCall()
	position := firstPosition
	for v := range b.Each {
		c.require(v.Block == b, v, "names another block")
		c.require(v.Op != Result || position == firstPosition && followsCall, v, "does not follow a call")
		c.arguments(v, position)
		c.state(v, position)
		position++
	}
}

func (c *checker) arguments(v *Value, position int) {
	n := int(ops[v.Op].args)
	if v.HasOperand() {
		n = min(max(len(v.Args), 2), 3)
	}
	if n != varies && n != len(v.Args) {
		c.require(false, v, "has the wrong number of arguments")
		return
	}
	for _, arg := range v.Args {
		c.use(v, arg, v.Block, position)
	}
	if v.HasOperand() {
		c.require(v.Args[0].Type == TypeOf(v.Operand.Kind), v, "has an operand of another type")
	} else if v.Op.Tests() || v.Op.IsBinary() {
		c.require(v.Args[0].Type == v.Args[1].Type, v, "has arguments of two types")
	}
	if v.Op.has(keepsType) {
		c.require(v.Args[0].Type == v.Type, v, "has another type than its argument")
	}
}

func (c *checker) state(v *Value, position int) {
	c.require(v.State != nil || !v.Op.has(needsState), v, "has no state")
	v.EachStateValue(func(value *Value) {
		if value.Op != Virtual {
			c.use(v, value, v.Block, position)
			return
		}
		described := slices.ContainsFunc(v.Objects, func(o Object) bool { return o.Identity == value })
		c.require(described, v, "lacks an object")
	})
}

// use checks that def is defined at a position in a block.
func (c *checker) use(user, def *Value, b *Block, position int) {
	if def.Op == Const {
		return
	}
	defined := c.position[def.ID]
	if defined == noPosition || def.Type == Void || !def.Block.Dominates(b) || def.Block == b && defined >= position {
		c.require(false, user, "uses "+def.String()+", which does not dominate it")
	}
}
