package heap

import (
	"math"

	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/view"
)

// A group is a set of classes that can be unloaded together. The marker treats it as one more object: an instance of one of
// the classes refers to it, as do their mirrors and the group's anchor, and Config.Group scans it. Its mark is as sticky as
// any other. An object's class never changes, so these references need no barrier.

// groupMarks is a marker's state for groups. A helper scans none, and leaves those that it marks to the leader.
type groupMarks struct {
	scan    func(*Marker, view.GroupID)
	until   []Epoch // by id, the first epoch in which the group is not marked
	pending []view.GroupID
}

// MarkGroup keeps a group alive. id may be 0.
func (m *Marker) MarkGroup(id view.GroupID) {
	if m.GroupAlive(id) {
		return
	}
	g := &m.groups
	if missing := int(id) + 1 - len(g.until); missing > 0 {
		g.until = append(g.until, make([]Epoch, missing)...)
	}
	g.until[id] = m.epoch + 1
	g.pending = append(g.pending, id)
}

// GroupAlive is Alive for a group. The classes that are in none, which have the id 0, always are.
func (m *Marker) GroupAlive(id view.GroupID) bool {
	until := m.groups.until
	return int(id) < len(until) && until[id] > m.epoch || id == 0 || id == view.GroupOfAnchor
}

// markGroupOf marks the group of an object whose class has one.
func (m *Marker) markGroupOf(ref mem.Addr, class *view.Class) {
	if class.Group == view.GroupOfAnchor {
		m.MarkGroup(mem.At[view.Anchor](ref).Group)
	} else if !m.GroupAlive(class.Group) { // which spares nearly every instance a call
		m.MarkGroup(class.Group)
	}
}

// markMirrored marks the group of the class that a mirror stands for.
func (m *Marker) markMirrored(mirror mem.Addr) {
	if of := mem.At[view.Mirror](mirror).Of; of != 0 {
		m.MarkGroup(m.class(of).Group)
	}
}

// scanGroup scans a group that has been marked, and reports false if none is waiting.
func (m *Marker) scanGroup() bool {
	g := &m.groups
	last := len(g.pending) - 1
	if last < 0 || g.scan == nil {
		return false
	}
	id := g.pending[last]
	g.pending = g.pending[:last]
	m.work++
	g.scan(m, id)
	return true
}

// AdvanceMajor marks for one slice, and begins a major cycle if none is in progress. It is for memory outside the heap that
// only such a cycle frees, and whose allocation must therefore pay for one.
func (m *Mutator) AdvanceMajor() {
	h := m.heap
	m.pause(func() {
		if h.cycle == noCycle {
			h.begin(majorCycle)
		}
		h.slice(budget{h.pacer.sliceTime, math.MaxInt})
	})
}

// CollectSoft runs a complete major cycle that clears soft references too.
func (m *Mutator) CollectSoft() { m.pause(func() { m.heap.collectAll(true) }) }
