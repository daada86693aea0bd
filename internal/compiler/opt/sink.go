package opt

import (
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
)

// Some computations survive only because a frame state names them, such as the three-way comparison under a branch that
// became a guard. Sinking moves them to where the guard has failed: it becomes a branch to a block that computes them
// and deoptimizes. An exit, here, is a guard or the Deopt that ends such a block.
//
// The extra blocks would hinder other passes, so this one comes last.

// maxSunkCopies bounds the exits that get a copy of one computation.
const maxSunkCopies = 3

type sinking struct {
	stays  []bool  // by value
	copies []uint8 // by value: the exits that name it
}

func sink(f *ssa.Func) (changed bool) {
	s := sinking{make([]bool, f.NumValues()), make([]uint8, f.NumValues())}
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			s.noteUses(phi)
		}
		for v := range b.Each {
			s.noteUses(v)
		}
	}
	for _, b := range f.Blocks { // which leaves out those that are added meanwhile
		if b.End.Op == ssa.Deopt && s.wantsCopies(b.End) {
			s.copyInto(b)
			changed = true
		}
		for i, v := range slices.Backward(b.Values) {
			if v.Op == ssa.Guard && s.wantsCopies(v) {
				s.copyInto(branchAt(b, i))
				changed = true
			}
		}
	}
	return changed
}

func (s *sinking) sinks(v *ssa.Value) bool {
	return v.Op.IsComputation() && !v.Op.IsPinned() && v.Op != ssa.Box && int(v.ID) < len(s.stays) && !s.stays[v.ID]
}

func (s *sinking) keep(v *ssa.Value) {
	for work := []*ssa.Value{v}; len(work) > 0; {
		v, work = work[len(work)-1], work[:len(work)-1]
		if s.sinks(v) {
			s.stays[v.ID] = true
			work = append(work, v.Args...)
		}
	}
}

// noteUses keeps in place what a value needs on the usual path, and what an exit needs from far away.
func (s *sinking) noteUses(user *ssa.Value) {
	if !s.sinks(user) {
		for _, arg := range user.Args {
			s.keep(arg)
		}
	}
	home := homeOf(user)
	user.EachStateValue(func(v *ssa.Value) {
		if !s.sinks(v) {
			return
		}
		s.copies[v.ID]++
		if v.Block != home || s.copies[v.ID] > maxSunkCopies {
			s.keep(v)
		}
	})
}

// homeOf returns the block that an exit leaves, or nil if the value is no exit.
func homeOf(v *ssa.Value) *ssa.Block {
	switch {
	case v.Op == ssa.Guard:
		return v.Block
	case v.Op == ssa.Deopt && len(v.Block.Preds) == 1:
		return v.Block.Preds[0]
	}
	return nil
}

func (s *sinking) wantsCopies(exit *ssa.Value) (wants bool) {
	exit.EachStateValue(func(v *ssa.Value) { wants = wants || s.sinks(v) })
	return wants
}

// copyInto computes, in a block that deoptimizes, the sinking values of its state.
func (s *sinking) copyInto(b *ssa.Block) {
	copies := map[*ssa.Value]*ssa.Value{}
	var copyOf func(*ssa.Value) *ssa.Value
	copyOf = func(v *ssa.Value) *ssa.Value {
		if !s.sinks(v) {
			return v
		}
		if copies[v] == nil {
			own := b.Func.Clone(v)
			own.Substitute(copyOf)
			copies[v] = b.Append(own)
		}
		return copies[v]
	}
	b.End.Substitute(copyOf)
}

// branchAt cuts a block at the guard with an index, and returns the block to which its failure now leads.
func branchAt(b *ssa.Block, index int) (failed *ssa.Block) {
	const chanceOfFailure = 1e-7
	test, rest, end, succs, table := b.Values[index], b.Values[index+1:], b.End, b.Succs, b.Table
	b.Values, b.Table = b.Values[:index:index], nil
	exit := b.Func.NewValue(ssa.Deopt, ssa.Void)
	exit.State, exit.Objects, exit.Aux, exit.Origin = test.State, test.Objects, test.Aux, test.Origin
	test.Op, test.State, test.Objects, test.Aux = ssa.If, nil, nil, 0

	passed, failed := b.Branch(test, 1-chanceOfFailure)
	failed.Finish(exit)
	passed.Values, passed.End, passed.Succs, passed.Table = rest, end, succs, table
	for v := range passed.Each {
		v.Block = passed
	}
	for _, succ := range succs {
		succ.Preds[succ.PredIndex(b)] = passed
	}
	return failed
}
