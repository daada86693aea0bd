package opt

import (
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// Coarsening saves the atomic instructions of monitors that other threads can see. It drops a lock inside another on the
// same object, and keeps a monitor that would be left only to be entered again a few operations later.
//
// Between those two nothing calls, allocates or loops, so other threads wait no more than a moment longer. Each way out
// from there, by a branch or a failed guard, leaves the monitor first. A small loop that locks in each iteration is unrolled
// beforehand, so that it keeps the monitor for a few at a time.

// The most that may lie between two locks that are merged.
const maxGapValues, maxGapExits = 40, 4

// A loop is unrolled to at most so many iterations, and so many values.
const maxLockedTurns, maxLockedSize = 8, 400

func coarsenLocks(f *ssa.Func) (changed bool) {
	if !locksAnything(f) {
		return false
	}
	unrolled := unrollLockingLoop(f)
	heldAtStart := findLocks(f)
	if heldAtStart == nil {
		return unrolled
	}
	n := nesting{f: f, identities: map[*ssa.Value]*ssa.Value{}}
	for _, b := range f.Blocks {
		n.held = heldAtStart[b.Index]
		b.Values = slices.DeleteFunc(b.Values, n.absorb)
		n.describe(b.End, n.held)
	}
	changed = unrolled || len(n.identities) > 0
	for _, exit := range n.exits {
		if g, ok := findGap(exit, nil); ok {
			g.close()
			changed = true
		}
	}
	if changed { // loads need no longer be repeated
		settle(f)
		number(f)
	}
	return changed
}

func locksAnything(f *ssa.Func) bool {
	return slices.ContainsFunc(f.Blocks, func(b *ssa.Block) bool { return slices.ContainsFunc(b.Values, isLocking) })
}

// unrollLockingLoop unrolls the hottest small loop that has a gap round its back edge, and reports whether there is one.
func unrollLockingLoop(f *ssa.Func) bool {
	var best *loopEntry
	for _, l := range f.Loops {
		e := entryOf(l)
		if e == nil || best != nil && best.Header.Frequency >= l.Header.Frequency {
			continue
		}
		if l.Header.Frequency >= maxLockedTurns*e.pre.Frequency && 2*e.size() <= maxLockedSize && e.locksEachTurn() && !e.hasHandler() {
			best = e
		}
	}
	if best == nil {
		return false
	}
	entry, again := best.waysIn(best.Header)
	connect(best.Header, entry, best.chain(again, min(maxLockedTurns, maxLockedSize/best.size())-1))
	settle(f)
	simplify(f)
	settle(f)
	return true
}

func (e *loopEntry) locksEachTurn() bool {
	reachesNext := func(v *ssa.Value) bool {
		if !isRoutine(v, routine.MonitorExit) || !e.Invariant(v.Args[0]) || !e.always(v.Block) {
			return false
		}
		g, ok := findGap(v, e.Header)
		return ok && g.goesRound
	}
	return slices.ContainsFunc(e.Blocks, func(b *ssa.Block) bool { return slices.ContainsFunc(b.Values, reachesNext) })
}

// nesting is a walk that drops nested locks.
type nesting struct {
	f          *ssa.Func
	held       locks
	identities map[*ssa.Value]*ssa.Value // under which states describe the objects of those locks
	exits      []*ssa.Value              // that stay, and are sure to succeed
}

// absorb reports whether v enters or leaves a nested lock.
func (n *nesting) absorb(v *ssa.Value) bool {
	before := n.held
	n.held, _ = n.held.after(v)
	switch isExit := isRoutine(v, routine.MonitorExit); {
	case isExit && before.innermost().nested:
		return true
	case isExit && before.innermost().object != nil:
		n.exits = append(n.exits, v)
	case isRoutine(v, routine.MonitorEnter) && n.held.innermost().nested:
		if n.identities[v.Args[0]] == nil {
			identity := n.f.NewValue(ssa.Virtual, ssa.Ref)
			identity.Class = n.f.Request.Method.Class() // any will do, since the object is never made
			n.identities[v.Args[0]] = identity
		}
		return true
	}
	n.describe(v, before)
	return false
}

// describe has deoptimization at v enter the monitors of the nested locks.
func (n *nesting) describe(v *ssa.Value, held locks) {
	for _, l := range held {
		if !l.nested || v.State == nil {
			continue
		}
		identity := n.identities[l.object]
		if i := slices.IndexFunc(v.Objects, func(o ssa.Object) bool { return o.Identity == identity }); i >= 0 {
			v.Objects[i].Locks = append(v.Objects[i].Locks, l.depth)
			continue
		}
		existing := ssa.ObjectField{Offset: vmiface.OffsetExisting, Kind: vmiface.Reference, Value: l.object}
		v.Objects = append(slices.Clip(v.Objects), ssa.Object{Identity: identity, Fields: []ssa.ObjectField{existing}, Locks: []int{l.depth}})
	}
}

// A gap is the likely path from leaving a monitor to entering it again.
type gap struct {
	exit, entry *ssa.Value
	guards      []*ssa.Value
	branches    []*ssa.Block // that turn off the path
	goesRound   bool
}

// findGap may pass a header, unless that is nil, and its sync point. Such a gap cannot be closed.
func findGap(exit *ssa.Value, header *ssa.Block) (g gap, ok bool) {
	g.exit = exit
	b := exit.Block
	ahead := b.Values[slices.Index(b.Values, exit)+1:]
	for range maxGapValues {
		if len(ahead) == 0 && b.End.Op == ssa.Goto && b.Succs[0] == header {
			b, ahead, g.goesRound = header, header.Values, true
			continue
		}
		if len(ahead) == 0 {
			if b.End.Op != ssa.If {
				return g, false
			}
			likely, other := b.Succs[0], b.Succs[1]
			if other.Chance > likely.Chance {
				likely, other = other, likely
			}
			g.branches = append(g.branches, other)
			b, ahead = likely, likely.Values
			continue
		}
		switch v := ahead[0]; {
		case isRoutine(v, routine.MonitorEnter) && v.Args[0] == exit.Args[0]:
			g.entry = v
			return g, len(g.guards)+len(g.branches) <= maxGapExits
		case v.Op == ssa.Guard:
			g.guards = append(g.guards, v)
		case v.Op == ssa.Poll && b == header:
		case !v.Op.IsComputation() && !v.Op.IsAccess():
			return g, false
		}
		ahead = ahead[1:]
	}
	return g, false
}

func (g gap) close() {
	for _, v := range []*ssa.Value{g.exit, g.entry} {
		v.Block.Values = slices.DeleteFunc(v.Block.Values, func(other *ssa.Value) bool { return other == v })
	}
	for _, guard := range g.guards {
		g.branches = append(g.branches, branchAt(guard.Block, slices.Index(guard.Block.Values, guard)))
	}
	for _, b := range g.branches {
		exit := b.Func.Clone(g.exit)
		exit.Block, exit.State, exit.Objects = b, nil, nil // it cannot fail
		b.Values = slices.Insert(b.Values, 0, exit)
	}
}
