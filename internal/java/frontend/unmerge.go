package frontend

import (
	"slices"

	bc "github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/vmiface"
)

// An inlined method often returns null or a truth value on some of its paths, and its caller tests that at once. Merging the
// paths would forget what each knew, so the merge is undone, and each path that knows the test's outcome goes straight on.
// Others call this jump threading. Doing it here needs no repair of the SSA form, since frames place the phis anyway.
//
// A merge can be undone while its block has nothing but phis, and no caller's state names them: then only the frame does.

// maxUnmerged bounds the paths that are taken apart for one instruction.
const maxUnmerged = 32

// translateApart translates a test of a phi separately for the paths that decide it, and reports whether there are any.
func (b *builder) translateApart() bool {
	if !testsTopOfStack(b.in.Op) {
		return false
	}
	tested := b.frame.top - 1
	if !b.isFreshPhi(b.frame.slots[tested], b.block) {
		return false
	}
	merges, paths := b.takeApart(b.here(), tested)
	isPlain := func(p path) bool { return showsOutcome(b.in.Op, p, tested) }
	if !slices.ContainsFunc(paths, isPlain) {
		return false
	}
	for _, merge := range merges {
		for _, pred := range merge.Preds {
			pred.End, pred.Succs = nil, nil
		}
		merge.Preds, merge.Phis = nil, nil
	}
	b.adoptChances(paths, tested)
	var rest, after []path
	translate := func(paths []path) {
		b.joinFrames(paths)
		b.begin(b.in)
		b.translate()
		b.collect(&after, nil)
	}
	b.apart = true
	for _, p := range paths {
		if isPlain(p) {
			translate([]path{p})
		} else {
			rest = append(rest, p)
		}
	}
	b.apart = false
	if len(rest) > 0 {
		translate(rest)
	}
	if len(after) > 0 {
		b.joinFrames(after)
	}
	return true
}

func testsTopOfStack(op bc.Op) bool { return testsNull(op) || op >= bc.Ifeq && op <= bc.Ifle }

func testsNull(op bc.Op) bool {
	return op == bc.Ifnull || op == bc.Ifnonnull || op == bc.Checkcast || op == bc.Instanceof
}

// showsOutcome reports whether testing a slot on one path costs nothing more than that path has done already.
func showsOutcome(op bc.Op, p path, slot int) bool {
	v := p.frame.slots[slot]
	if op == bc.Ifnull || op == bc.Ifnonnull {
		return v.Op == ssa.Const || p.facts.typeOf(v).nonNull
	}
	return v.Op == ssa.Const || v.Op == ssa.Set
}

// isFreshPhi reports whether v is a phi of a block whose merge can still be undone.
func (b *builder) isFreshPhi(v *ssa.Value, block *ssa.Block) bool {
	return v != nil && v.Op == ssa.Phi && v.Block == block && len(block.Values) == 0 && block != b.scope.entry && b.merges[block] != nil
}

// takeApart returns the paths that have met to make a slot's value, each with its own frame, and the blocks in which they met.
// It returns none if they are too many.
func (b *builder) takeApart(whole path, slot int) (merges []*ssa.Block, paths []path) {
	for work := []path{whole}; len(work) > 0; {
		p := work[0]
		work = work[1:]
		if !b.isFreshPhi(p.frame.slots[slot], p.block) {
			paths = append(paths, p)
			continue
		}
		merges = append(merges, p.block)
		for i, part := range b.merges[p.block] {
			part.frame = p.frame.clone(b.Arena)
			for j, v := range part.frame.slots {
				if v != nil && v.Op == ssa.Phi && v.Block == p.block {
					part.frame.slots[j] = v.Args[i]
				}
			}
			work = append(work, part)
		}
		if len(paths)+len(work) > maxUnmerged {
			return nil, nil
		}
	}
	return merges, paths
}

// adoptChances gives a callee's branch that only yields true or false the profile of this test, which no other caller shares.
func (b *builder) adoptChances(paths []path, slot int) {
	counts := b.scope.profile.At(b.in.PC).Counts
	if len(paths) != 2 || b.in.Op != bc.Ifeq && b.in.Op != bc.Ifne || max(counts[taken], counts[notTaken]) < minSamples {
		return
	}
	zero, one := paths[0], paths[1]
	if one.frame.slots[slot].IsConst(0) {
		zero, one = one, zero
	}
	areSiblings := len(zero.block.Preds) == 1 && slices.Equal(zero.block.Preds, one.block.Preds) && zero.block.Preds[0].End.Op == ssa.If
	if !areSiblings || !zero.frame.slots[slot].IsConst(0) || !one.frame.slots[slot].IsConst(1) {
		return
	}
	jumps, stays := zero.block, one.block
	if b.in.Op == bc.Ifne {
		jumps, stays = stays, jumps
	}
	jumps.Chance = b.chanceTaken(counts)
	stays.Chance = 1 - jumps.Chance
}

// guardAgainst ends a path that the profile has never seen go on. If the path has only just left a branch, that becomes a
// guard, which keeps the likely way in one block.
func (b *builder) guardAgainst() {
	block := b.block
	if len(block.Values) > 0 || len(block.Preds) != 1 || !mayBecomeGuard(block.Preds[0].End) {
		b.deoptimize(vmiface.TrapUnreached)
		return
	}
	from := block.Preds[0]
	guard, other := from.End, from.Succs[1-from.SuccIndex(block)]
	if from.Succs[0] == block {
		guard.Cond = guard.Cond.Not()
	}
	guard.Op, guard.State, guard.Aux = ssa.Guard, b.stateBefore(), int64(vmiface.TrapUnreached)
	from.Append(guard)
	block.Preds, other.Preds, other.Chance = nil, nil, 1
	from.Goto(other)
	b.block = nil
}

func mayBecomeGuard(end *ssa.Value) bool { return end.Op == ssa.If && !end.Has(endsLoop) }
