package frontend

import (
	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

const (
	// minSamples is how often an instruction must have run for what it never did to count.
	minSamples = 20
	// rare is the chance of a way that is there for completeness.
	rare = 1e-4
	// loopExitChance is that of leaving a loop at a branch that has never run.
	loopExitChance = 0.1

	// noTrap is for a way out to the interpreter that is no failed guess, so that the code stays in use.
	noTrap vmiface.Trap = 0
)

// endsLoop marks a branch that may leave a loop.
const endsLoop = ssa.Marked

// split ends the path with a test. The paths that it returns have no block if control cannot take them.
func (b *builder) split(cond ssa.Cond, x, y *ssa.Value, chance float64) (yes, no path) {
	test := b.NewTest(ssa.If, ssa.Void, cond, x, y)
	switch b.decide(test) {
	case ssa.True:
		return b.leave(), path{}
	case ssa.False:
		return path{}, b.leave()
	}
	first, second := b.block.Branch(test, chance)
	facts := b.facts
	side := func(block *ssa.Block, cond ssa.Cond) path {
		b.block, b.facts = block, facts
		b.learn(cond, test.Args[0], test.Args[1])
		return b.leave()
	}
	return side(first, test.Cond), side(second, test.Cond.Not())
}

// guard has the interpreter execute the instruction unless the condition holds.
func (b *builder) guard(cond ssa.Cond, x, y *ssa.Value, trap vmiface.Trap) {
	v := b.NewTest(ssa.Guard, ssa.Void, cond, x, y)
	if b.decide(v) != ssa.True {
		v.State = b.stateBefore()
		v.Aux = int64(trap)
		b.block.Append(v)
		b.learn(v.Cond, v.Args[0], v.Args[1])
	}
}

// deoptimize ends the path by having the interpreter execute the instruction.
func (b *builder) deoptimize(trap vmiface.Trap) {
	v := b.NewValue(ssa.Deopt, ssa.Void)
	v.State = b.stateBefore()
	v.Aux = int64(trap)
	b.leave().block.Finish(v)
}

// trapped reports whether the instruction has gone against expectations for a reason.
func (b *builder) trapped(reason vmiface.Trap) bool {
	return b.scope.profile.Traps(b.in.PC)&reason != 0
}

// mayGuess reports whether a guard with this reason may stand for what the profile has not seen.
func (b *builder) mayGuess(reason vmiface.Trap) bool { return !b.careful && !b.trapped(reason) }

// check throws through a routine unless the condition holds. Until the instruction has once thrown, that is only a guard,
// and the interpreter does the throwing.
func (b *builder) check(cond ssa.Cond, x, y *ssa.Value, thrower routine.ID, args ...*ssa.Value) {
	if !b.trapped(vmiface.TrapException) {
		b.guard(cond, x, y, vmiface.TrapException)
		return
	}
	ok, failed := b.split(cond, x, y, 1-rare)
	if b.follow(failed) && !b.catchUnseen(thrower) {
		b.raise(thrower, args...)
	}
	b.resume(ok)
}

// resume follows a path. If control cannot take it, the rest of the instruction goes into a block that nothing reaches.
func (b *builder) resume(p path) {
	if !b.follow(p) {
		b.block = b.NewBlock()
	}
}

func (b *builder) nonNull(v *ssa.Value) *ssa.Value {
	b.check(ssa.Ne, v, b.Object(vmiface.Null), routine.ThrowNullPointer)
	return v
}

// The two ways out of a conditional branch, as its profile counts them.
const (
	notTaken = 0
	taken    = 1
)

// conditional translates a branch that is taken if the condition holds. A way that it has never gone is not compiled.
func (b *builder) conditional(cond ssa.Cond, x, y *ssa.Value) {
	s := b.scope
	targets := [2]int{notTaken: b.in.Next, taken: b.in.Target}
	counts := s.profile.At(b.in.PC).Counts
	unseen, hasUnseen := b.unseenWay(counts)

	// A loop's exit stays a branch, because the loop passes find the number of iterations from it.
	if hasUnseen && !s.leavesLoop(s.current.block, targets[unseen]) {
		if unseen == taken {
			b.guardBranch(cond.Not(), x, y, targets[notTaken], targets[taken])
		} else {
			b.guardBranch(cond, x, y, targets[taken], targets[notTaken])
		}
		return
	}

	var ways [2]path
	from := b.block
	ways[taken], ways[notTaken] = b.split(cond, x, y, b.chanceTaken(counts))
	bothPossible := ways[taken].block != nil && ways[notTaken].block != nil
	if bothPossible && (s.leavesLoop(s.current.block, targets[taken]) || s.leavesLoop(s.current.block, targets[notTaken])) {
		from.End.Flags |= endsLoop
	}
	stillRunning := b.Request.OSR && s.caller == nil // so an exit that was never seen is yet to come
	for way, p := range ways {
		if hasUnseen && way == unseen && bothPossible && !stillRunning {
			b.follow(p)
			b.deoptimize(vmiface.TrapUnreached)
		} else {
			b.checkpointAt(p, targets[way])
			s.jump(p, targets[way])
		}
	}
}

// unseenWay returns the way that the current branch may be guessed never to go, if there is one.
func (b *builder) unseenWay(counts [2]uint32) (way int, ok bool) {
	switch {
	case max(counts[taken], counts[notTaken]) < minSamples || !b.mayGuess(vmiface.TrapUnreached):
		return 0, false
	case counts[notTaken] == 0:
		return notTaken, true
	}
	return taken, counts[taken] == 0
}

// guardBranch goes on at the usual target, behind a guard that the condition holds.
func (b *builder) guardBranch(cond ssa.Cond, x, y *ssa.Value, usual, unseen int) {
	switch {
	case b.decide(b.NewTest(ssa.If, ssa.Void, cond, x, y)) != ssa.False:
		b.guardUsualWay(cond, x, y)
		b.scope.jump(b.leave(), usual)
	case b.apart: // the path comes out of a callee, whose profile has it from other callers
		b.guardAgainst()
	default: // the profile is that of all callers, so this one's constants may say otherwise
		b.scope.jump(b.leave(), unseen)
	}
}

// chanceTaken estimates how likely the current branch is to be taken. It is never certain either way.
func (b *builder) chanceTaken(counts [2]uint32) float64 {
	s := b.scope
	total := float64(counts[notTaken]) + float64(counts[taken])
	if total == 0 {
		exitsIfTaken := s.leavesLoop(s.current.block, b.in.Target)
		exitsIfNot := s.leavesLoop(s.current.block, b.in.Next)
		switch {
		case exitsIfTaken && !exitsIfNot:
			return loopExitChance
		case exitsIfNot && !exitsIfTaken:
			return 1 - loopExitChance
		}
	}
	// Half a count on each side keeps a few samples from saying too much.
	chance := (float64(counts[taken]) + 0.5) / (total + 1)
	return min(max(chance, rare), 1-rare)
}
