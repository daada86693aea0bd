package opt

import (
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
)

// An idle loop has no effect, and of all that it computes only its induction variables are used afterwards. Those get their
// final values at once, and the loop goes. It must be a counted one, since an endless loop has to stay.

func removeIdleLoops(f *ssa.Func) (changed bool) {
	for range maxRounds { // a loop around an idle one may be idle too
		idle := slices.DeleteFunc(innermostCounted(f), func(l *countedLoop) bool { return !l.hasNoEffect() })
		if len(idle) == 0 || f.Irreducible {
			break
		}
		outlives := findUsesAfterLoops(f)
		idle = slices.DeleteFunc(idle, func(l *countedLoop) bool { return !l.onlyCounts(outlives) })
		if len(idle) == 0 {
			break
		}
		for _, l := range idle {
			l.remove()
		}
		changed = true
		cleanUp(f, simplify)
	}
	return changed
}

func (l *countedLoop) hasNoEffect() bool {
	hasEffect := func(v *ssa.Value) bool { return !v.Op.IsPure() && !isPlainLoad(v) && v != l.poll }
	for _, b := range l.Blocks {
		exits := slices.ContainsFunc(b.Succs, func(succ *ssa.Block) bool { return !l.Contains(succ) })
		if exits && b.End != l.test || b.End.Op.IsCall() || slices.ContainsFunc(b.Values, hasEffect) {
			return false
		}
	}
	return l.test.Block == l.Header
}

// findUsesAfterLoops says of each value whether it is used outside its innermost loop.
func findUsesAfterLoops(f *ssa.Func) []bool {
	outlives := make([]bool, f.NumValues())
	for _, b := range f.Blocks {
		note := func(v *ssa.Value) {
			if v.Block != nil && v.Block.Loop != nil && !v.Block.Loop.Contains(b) {
				outlives[v.ID] = true
			}
		}
		for _, v := range slices.Concat(b.Phis, b.Values, []*ssa.Value{b.End}) {
			for _, arg := range v.Args {
				note(arg)
			}
			v.EachStateValue(note)
		}
	}
	return outlives
}

// onlyCounts reports whether all that outlives the loop follows from its induction variables. That can only be in the header.
func (l *countedLoop) onlyCounts(outlives []bool) bool {
	for _, v := range slices.Backward(l.Header.Values) {
		for _, arg := range v.Args {
			outlives[arg.ID] = outlives[arg.ID] || outlives[v.ID]
		}
	}
	return !slices.ContainsFunc(l.Header.Phis, func(phi *ssa.Value) bool { return outlives[phi.ID] && l.step(phi) == nil })
}

// remove leaves the header to run once, as it would after the last iteration.
func (l *countedLoop) remove() {
	l.pre.Func.Origin = l.test.Origin
	l.skip(l.iterations())
	if l.poll != nil {
		l.Header.Values = l.Header.Values[1:]
	}
	exit := l.exit()
	l.body.RemovePred(l.Header)
	becomeJump(l.Header, exit)
}
