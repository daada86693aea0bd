package opt

import (
	"cmp"
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
)

// Before a loop is copied, it is closed: whatever uses its values afterwards gets them through phis in its exits. Others call
// that loop-closed SSA form. A copy then only has to add an argument to each of those phis.

// canCopy reports whether a loop is a small, innermost one that gains by being copied.
func (e *loopEntry) canCopy(maxSize int) bool {
	return e.size() <= maxSize && e.isInnermost() && !e.hasSlowSteps() && !e.hasHandler()
}

// hasHandler reports whether a call in the loop has one. Copies could not share its successors.
func (e *loopEntry) hasHandler() bool {
	return slices.ContainsFunc(e.Blocks, func(b *ssa.Block) bool { return b.End.Op.IsCall() })
}

func (e *loopEntry) size() (values int) {
	for _, b := range e.Blocks {
		values += len(b.Values) + 1
	}
	return values
}

// withExitEdges returns the blocks to copy. Each exit is about to become a merge, so the edge to it gets a block of its own.
func (e *loopEntry) withExitEdges() []*ssa.Block {
	blocks := slices.Clone(e.Blocks)
	for _, b := range e.Blocks {
		for i, succ := range b.Succs {
			if !e.Contains(succ) {
				splitEdge(b, i)
				blocks = append(blocks, b.Succs[i])
			}
		}
	}
	return blocks
}

// cleanUp runs some passes on a function that has got copies, and leaves it settled.
func cleanUp(f *ssa.Func, passes ...func(*ssa.Func) bool) {
	settle(f)
	for _, run := range passes {
		pass{run: run}.apply(f)
	}
}

func (e *loopEntry) close() {
	c := closer{e.Loop, map[arrival]*ssa.Value{}}
	for _, b := range e.pre.Func.Blocks {
		if e.Contains(b) {
			continue
		}
		for _, phi := range b.Phis {
			for i, pred := range b.Preds {
				phi.Args[i] = c.valueIn(pred, phi.Args[i])
			}
		}
		if e.Header.Dominates(b) {
			for v := range b.Each {
				v.Substitute(func(x *ssa.Value) *ssa.Value { return c.valueIn(b, x) })
			}
		}
	}
}

type closer struct {
	*ssa.Loop
	known map[arrival]*ssa.Value
}

// An arrival is a value of the loop at the start of a block outside it.
type arrival struct {
	value *ssa.Value
	block *ssa.Block
}

// valueIn returns what stands for a value in a block that it dominates. It searches backwards, and adds a phi in each exit
// and in each merge on its way. Those that merge nothing are left to simplification.
func (c closer) valueIn(b *ssa.Block, v *ssa.Value) *ssa.Value {
	if c.Invariant(v) || c.Contains(b) {
		return v
	}
	at := arrival{v, b}
	switch {
	case c.known[at] != nil:
	case !c.Contains(b.Dom) && len(b.Preds) == 1:
		c.known[at] = c.valueIn(b.Dom, v)
	default:
		phi := b.NewPhi(v.Type)
		phi.Class, phi.Flags = v.Class, v.Flags&(ssa.NonNull|ssa.Exact|ssa.NonNegative)
		c.known[at] = phi
		for _, pred := range b.Preds {
			phi.Args = append(phi.Args, c.valueIn(pred, v))
		}
	}
	return c.known[at]
}

// copyBlocks makes a twin of each block. An edge out of them is made again from the twin, with its phi arguments. An edge into
// them is listed among the twin's predecessors, for the caller to replace.
func copyBlocks(blocks []*ssa.Block) (twins map[*ssa.Block]*ssa.Block) {
	f := blocks[0].Func
	twins = map[*ssa.Block]*ssa.Block{}
	copies := map[*ssa.Value]*ssa.Value{}
	for _, b := range blocks {
		twin := f.NewBlock()
		twin.Chance, twin.Bounded, twin.Table = b.Chance, b.Bounded, b.Table
		twins[b] = twin
		clone := func(v *ssa.Value) *ssa.Value {
			copies[v] = f.Clone(v)
			copies[v].Block = twin
			return copies[v]
		}
		twin.Phis, twin.Values, twin.End = mapped(b.Phis, clone), mapped(b.Values, clone), clone(b.End)
	}
	copyOf, twinOf := lookUp(copies), lookUp(twins)
	for _, b := range blocks {
		twin := twins[b]
		twin.Preds, twin.Succs = mapped(b.Preds, twinOf), mapped(b.Succs, twinOf)
		for _, v := range slices.Concat(twin.Phis, twin.Values, []*ssa.Value{twin.End}) {
			v.Substitute(copyOf)
		}
		for _, succ := range b.Succs {
			if twins[succ] != nil {
				continue
			}
			for _, phi := range succ.Phis {
				phi.Args = append(phi.Args, copyOf(phi.Args[succ.PredIndex(b)]))
			}
			succ.Preds = append(succ.Preds, twin)
		}
	}
	return twins
}

func mapped[T, U any](list []T, to func(T) U) []U {
	result := make([]U, len(list))
	for i, x := range list {
		result[i] = to(x)
	}
	return result
}

// lookUp returns a function that maps what the table has, and leaves the rest as it is.
func lookUp[T any](table map[*T]*T) func(*T) *T {
	return func(x *T) *T { return cmp.Or(table[x], x) }
}
