//go:build linux && (amd64 || arm64)

package vmiface_test

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/layout"
	. "github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// The parts of a lock word.
const (
	slowBit  = 1 << layout.MonitorSlowPos << layout.MonitorShift
	nestUnit = 1 << layout.MonitorNestPos << layout.MonitorShift
	ownerBit = 1 << layout.MonitorIDPos << layout.MonitorShift
	// firstOwner is what names the first thread: its id lies in the upper half of the word.
	firstOwner = 1 << 16 / ownerBit
	// countedEntries is the depth at which the nest count is full.
	countedEntries = ownerBit / nestUnit
)

func lockWord(object Ref) *uint32 { return At[uint32](object, layout.ObjectMonitor) }

// A monitorPair has both monitor routines.
type monitorPair struct {
	*scene
	enter, exit *Method
}

func checkMonitors(s *scene, id routine.ID) {
	p := monitorPair{s, s.caller(routine.MonitorEnter), s.caller(routine.MonitorExit)}
	s.raises(Fault{Kind: NullPointer}, s.caller(id), 0)
	s.raises(Fault{Kind: IllegalMonitorState}, p.exit, s.new(s.object).Value())
	p.checkGrowth()
	p.checkQueue()
	p.checkOrder()
	p.checkLooseEntries()
	p.checkEmptyStack()
	for _, owner := range []uint32{1, 2, 0x100, 0x8001, MaxLightThreads} {
		s.state().LockID = owner * ownerBit
		p.checkNesting()
		p.checkOtherOwners()
	}
	p.checkStackOfMonitors()
}

// checkGrowth also leaves a stack of held monitors that need not move again, which the other checks rely on.
func (p monitorPair) checkGrowth() {
	var objects []Ref
	for range 10 * countedEntries {
		object := p.new(p.object)
		p.call(p.enter, object.Value())
		objects = append(objects, object)
	}
	p.Equal(objects, p.t.Monitors())
	for _, object := range slices.Backward(objects) {
		p.stays(p.exit, object.Value())
		p.False(p.t.Holds(object))
	}
}

// step checks a routine against Go's way of doing the same, and whether it needs Go.
func (p monitorPair) step(m *Method, object Ref, inGo bool) {
	p.tb.Helper()
	model, call := p.t.Exit, p.stays
	if m == p.enter {
		model = p.t.Enter
	}
	if inGo {
		call = p.leaves
	}
	top := p.state().LockTop
	soil(top+2*layout.WordSize, 0)
	below := mem.Addr(min(4, 1+len(p.t.Monitors())) * layout.WordSize) // one word lies below the stack
	nearTop := mem.Slice[byte](top-below, int(below)+2*layout.WordSize)
	p.agrees(func() { p.NoError(model(object)) }, func() { call(m, object.Value()) }, p.bytesOf(object), nearTop)
}

// oldObject returns an object with bits set on both sides of its lock bits.
func (s *scene) oldObject() Ref {
	object := s.new(s.figure)
	s.figure.Field("first").Set(s.t, object, dirt)
	s.t.Collect()
	return object
}

func (p monitorPair) checkNesting() {
	const deepest = countedEntries + 3
	object := p.oldObject()
	if *color(object)%2 == 0 {
		p.t.Collect() // so that all of the color's bits are set
	}
	free := *lockWord(object)
	for _, waiters := range []uint32{0, slowBit} {
		held := func(depth int) uint32 {
			return free | p.state().LockID | waiters | uint32(min(depth, countedEntries)-1)*nestUnit
		}
		for depth := 1; depth <= deepest; depth++ {
			p.step(p.enter, object, depth > countedEntries)
			*lockWord(object) |= waiters
			p.Equal(held(depth), *lockWord(object))
		}
		for depth := deepest; depth > 0; depth-- {
			p.Equal(held(depth), *lockWord(object))
			p.step(p.exit, object, depth >= countedEntries || depth == 1 && waiters != 0)
		}
		p.Equal(free, *lockWord(object))
	}
}

// checkOtherOwners gives a monitor to owners that differ from the thread in one bit.
func (p monitorPair) checkOtherOwners() {
	object := p.oldObject()
	free := *lockWord(object)
	for bit := uint32(ownerBit); bit != 0; bit <<= 1 {
		for _, nest := range []uint32{0, nestUnit} {
			other := p.state().LockID ^ bit
			if other == 0 {
				continue
			}
			// A thread that is cancelled in Wait still lists the monitor that it gave up.
			p.stays(p.enter, object.Value())
			*lockWord(object) = free | other | nest
			p.leaves(p.exit, object.Value())
			p.Equal(free|other|nest, *lockWord(object))

			p.t.WatchContention(func(blocked bool) {
				if blocked {
					*lockWord(object) = free
				}
			})
			p.leaves(p.enter, object.Value())
			p.Equal(free|p.state().LockID, *lockWord(object))
			p.stays(p.exit, object.Value())
		}
	}
}

// checkOrder leaves monitors in another order than it entered them.
func (p monitorPair) checkOrder() {
	a, b, c := p.oldObject(), p.oldObject(), p.oldObject()
	for _, object := range []Ref{a, b, a, c} {
		p.step(p.enter, object, false)
	}
	p.step(p.exit, b, true)
	p.step(p.exit, a, true)
	p.Equal([]bool{true, false, true}, []bool{p.t.Holds(a), p.t.Holds(b), p.t.Holds(c)})
	p.step(p.exit, c, false)
	p.step(p.exit, a, false)
	p.False(p.t.Holds(a))
}

// checkLooseEntries fills the nest count with entries that the stack of held monitors does not list.
func (p monitorPair) checkLooseEntries() {
	for _, loose := range []int{1, countedEntries - 1, countedEntries} {
		object, other := p.new(p.object), p.new(p.object)
		p.stays(p.enter, other.Value())
		for range loose {
			p.NoError(p.t.EnterLoose(object))
		}
		for _, m := range []*Method{p.enter, p.exit} {
			for range countedEntries {
				p.call(m, object.Value())
			}
		}
		p.EqualValues(loose-1, *lockWord(object)%ownerBit/nestUnit)
		for range loose {
			p.NoError(p.t.ExitLoose(object))
		}
		p.stays(p.exit, other.Value())
	}
}

// checkEmptyStack leaves a monitor that only foreign code has entered. The routine looks below the empty stack of held
// monitors, where it must not find the last of the saved references.
func (p monitorPair) checkEmptyStack() {
	object, state := p.new(p.object), p.state()
	*mem.At[Ref](state.SavedRefs.Add(int(state.SavedRefsLimit-1) * layout.WordSize)) = object
	p.NoError(p.t.EnterLoose(object))
	defer func(top mem.Addr) { state.LockTop = top }(state.LockTop) // or a failure would hang the end of Run
	p.raises(Fault{Kind: IllegalMonitorState}, p.exit, object.Value())
	p.NoError(p.t.ExitLoose(object))
}

// checkStackOfMonitors moves that stack to the boundary, and fills it.
func (p monitorPair) checkStackOfMonitors() {
	object, state := p.oldObject(), p.state()
	defer p.snapshot().restore()
	state.LockLimit = state.LockTop
	p.agrees(nothing, func() { p.ErrorContains(errorOf(p.invoke(p.enter, object.Value())), "more monitors") }, p.bytesOf(object))
	state.LockLimit = state.LockTop + window

	// Only a comparison of 32 bits takes this entry for the object.
	p.stays(p.enter, object.Value())
	*mem.At[Ref](state.LockTop - layout.WordSize) += window
	p.raises(Fault{Kind: IllegalMonitorState}, p.exit, object.Value())
	*lockWord(object) &^= layout.MonitorMask

	object = p.atBoundary(object)
	state.LockTop = boundary() - layout.WordSize
	p.stays(p.enter, object.Value())
	p.Equal(boundary(), state.LockTop)
	p.stays(p.exit, object.Value())
	p.Equal(boundary()-layout.WordSize, state.LockTop)
}

// untilQueued does something, and waits until a thread has then joined the queue of a monitor that this one holds.
func (p monitorPair) untilQueued(object Ref, act func()) {
	atomic.AndUint32(lockWord(object), ^uint32(slowBit)) // a thread sets it as it queues
	act()
	for atomic.LoadUint32(lockWord(object))&slowBit == 0 {
		p.t.Yield()
	}
}

// takeTurn appends a digit to the number in an array, under its monitor. A thread with an odd digit watches contention.
func (p monitorPair) takeTurn(t *Thread, array Ref, digit int64) error {
	var reports, want []bool
	if digit%2 == 1 {
		want = []bool{true, false}
		t.WatchContention(func(blocked bool) { reports = append(reports, blocked) })
	}
	if _, err := t.Invoke(p.enter, array.Value()); err != nil {
		return err
	}
	if !t.Holds(array) || t.Mark() != 0 || !slices.Equal(want, reports) {
		return fmt.Errorf("owner: %v, saved references: %d, reports of contention: %v", t.Holds(array), t.Mark(), reports)
	}
	number := &Elements[int64](array)[0]
	*number = *number*10 + digit
	return errorOf(t.Invoke(p.exit, array.Value()))
}

// checkQueue has four threads queue for a monitor, and may cancel one. That wakes the first, which queues again.
func (p monitorPair) checkQueue() {
	array := p.newArray(Long, 1)
	for cancelled, order := range []int64{0: 1234, 1: 342, 2: 341, 3: 241, 4: 231} {
		Elements[int64](array)[0] = 0
		p.stays(p.enter, array.Value())
		ctx, cancel := context.WithCancel(p.tb.Context())
		joins := map[int]func() error{}
		for digit := 1; digit <= 4; digit++ {
			own := p.tb.Context()
			if digit == cancelled {
				own = ctx
			}
			p.untilQueued(array, func() {
				joins[digit] = p.spawn(own, func(t *Thread) error { return p.takeTurn(t, array, int64(digit)) })
			})
		}
		if cancelled != 0 {
			p.untilQueued(array, func() {
				cancel()
				p.ErrorIs(joins[cancelled](), context.Canceled)
			})
			delete(joins, cancelled)
		}
		p.leaves(p.exit, array.Value())
		for _, join := range joins {
			p.NoError(join())
		}
		cancel()
		p.Equal(order, Elements[int64](array)[0])
	}
}
