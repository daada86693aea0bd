package regalloc

import (
	"cmp"
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
)

const (
	// warmShare is the part of the hottest path's frequency from which another path has a say at a merge.
	warmShare = 0.2
	// hotCalls is the number of calls for each iteration from which a loop keeps little in registers.
	hotCalls = 0.3
)

// A merge chooses the places at the start of a block.
type merge struct {
	*allocator
	*ssa.Block
	entry []placed // in the order of in
	in    []use
	pred  *ssa.Block // the hottest so far
}

// enter chooses where the values that are live into a block are.
func (a *allocator) enter(b *ssa.Block) {
	s := &a.blocks[b.Index]
	m := merge{allocator: a, Block: b, in: s.in, entry: placedKind.Make(a.arena, len(s.in))}
	for _, pred := range b.Preds {
		if pred.Index < b.Index && (m.pred == nil || pred.Frequency > m.pred.Frequency) {
			m.pred = pred
		}
	}
	for i, u := range m.in {
		m.entry[i].Value = u.Value
	}
	s.entry = m.entry
	if m.pred != nil {
		a.recall(m.pred)
		if len(b.Preds) == 1 && len(b.Phis) == 0 {
			for i, u := range m.in {
				m.entry[i] = a.recalled(u.Value)
			}
		} else {
			m.choose()
		}
	}
	a.avoid = 0
	if b.Loop != nil {
		for _, p := range a.blocks[b.Loop.Header.Index].entry {
			a.avoid |= p.reg.set() &^ 1
		}
	}
}

// recall makes the places at the end of a block the ones that recalled gives.
func (a *allocator) recall(b *ssa.Block) {
	a.live.clear()
	for _, p := range a.blocks[b.Index].exit {
		a.live.add(p.Value)
	}
	a.recalling = a.blocks[b.Index].exit
}

func (a *allocator) recalled(v *ssa.Value) placed {
	if !a.live.has(v) {
		return placed{Value: v} // a constant
	}
	return a.recalling[a.live.index[v.ID]]
}

// source returns what a value that is live into a block is at the end of the predecessor with an index.
func source(v *ssa.Value, b *ssa.Block, pred int) *ssa.Value {
	if v.Op == ssa.Phi && v.Block == b {
		return v.Args[pred]
	}
	return v
}

func (m *merge) isPhi(v *ssa.Value) bool { return v.Op == ssa.Phi && v.Block == m.Block }

// A candidate is a live value that may get a register.
type candidate struct {
	index int // in merge.in
	reg   reg // where it is on the way in
	own   bool
}

func (m *merge) choose() {
	hottest := m.PredIndex(m.pred)
	all := make([]candidate, len(m.in))
	for i, u := range m.in {
		p := m.recalled(source(u.Value, m.Block, hottest))
		all[i] = candidate{i, p.reg, p.reg != 0 && !m.isPhi(u.Value)}
		m.entry[i].stored = p.stored && !m.isPhi(u.Value)
	}
	if !m.IsHeader() {
		m.hearOthers(all)
	}
	slices.SortStableFunc(all, func(x, y candidate) int { return cmp.Compare(m.in[x.index].distance, m.in[y.index].distance) })
	for c := range numClasses {
		m.place(c, m.admit(c, all))
	}
	for i := range m.entry {
		if p := &m.entry[i]; p.reg == 0 {
			p.stored = true
		} else if m.isPhi(p.Value) {
			m.of(p.Value).hint = p.reg
		}
	}
	locs := locKind.Make(m.arena, len(m.Phis))
	for _, p := range m.entry {
		if m.isPhi(p.Value) {
			locs[slices.Index(m.Phis, p.Value)] = p.loc()
		}
	}
	m.Blocks[m.Index].Phis = locs
}

// hearOthers spares the other warm paths the stores, and the loads soon after, that following the hottest would cost.
func (m *merge) hearOthers(all []candidate) {
	for j, pred := range m.Preds {
		if pred == m.pred || pred.Index >= m.Index || pred.Frequency < warmShare*m.pred.Frequency {
			continue
		}
		m.recall(pred)
		for i, u := range m.in {
			p := m.recalled(source(u.Value, m.Block, j))
			if m.entry[i].stored = m.entry[i].stored && p.stored; all[i].reg == 0 && u.distance < unlikely {
				all[i].reg = p.reg
			}
		}
	}
}

// admit picks those of a class that get registers, from candidates that are ordered by their next use.
func (m *merge) admit(c class, all []candidate) (chosen []candidate) {
	room, roomForFar := m.classes[c].count(), m.classes[c].count()
	load := false // what is in memory or is a constant
	if m.IsHeader() {
		p, near := m.loops[m.Loop], 0
		for _, u := range m.in {
			if classOf(u.Value) == c && u.distance < far {
				near++
			}
		}
		calls := p.calls >= hotCalls*m.Frequency
		if calls || p.all[c] > room {
			for i, u := range m.in {
				m.entry[i].stored = m.entry[i].stored || classOf(u.Value) == c && !m.isPhi(u.Value)
			}
		}
		if load, roomForFar = !calls, room-p.near[c]; calls {
			roomForFar = 0
		} else if p.near[c] > room {
			room = max(room-(p.near[c]-near), room/2)
		}
	}
	for _, x := range all {
		switch u := m.in[x.index]; {
		case classOf(u.Value) != c || len(chosen) >= room:
		case u.distance < far && (x.reg != 0 || load || m.isPhi(u.Value)):
			chosen = append(chosen, x)
		case (x.reg != 0 || m.isPhi(u.Value)) && roomForFar > 0: // a phi in memory costs a copy on every way in
			chosen, roomForFar = append(chosen, x), roomForFar-1
		}
	}
	return chosen
}

// place leaves values where they are, puts phis where their arguments are, and finds room for the rest.
func (m *merge) place(c class, chosen []candidate) {
	free := m.classes[c]
	for _, pick := range [...]func(candidate) reg{
		func(x candidate) reg {
			if x.own {
				return x.reg
			}
			return 0
		},
		func(x candidate) reg { return x.reg },
		func(x candidate) reg { return m.hint(m.in[x.index].Value) },
		func(candidate) reg { return free.highest() },
	} {
		for _, x := range chosen {
			if p := &m.entry[x.index]; p.reg == 0 {
				if r := pick(x); free.has(r) {
					p.reg, free = r, free&^r.set()
				}
			}
		}
	}
}
