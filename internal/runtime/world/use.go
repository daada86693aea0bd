package world

import (
	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/layout"
)

// One goroutine at a time uses a member, from Claim to Unclaim. Each call from Go does both, and an atomic operation takes
// a good part of a short call's time. So the one that claims also stands for the fence that attaching needs: a stopper takes
// a member that is being claimed for a running one.

// The values of Member.use.
const (
	idle = iota
	claiming
	claimed
	closed
)

// Claim starts to attach an idle member, and reports whether it was one. Attach must follow, unless IsSettled.
func (m *Member) Claim() bool {
	if !m.use.CompareAndSwap(idle, claiming) {
		return false
	}
	mem.StoreRelease(&m.record.State, layout.ThreadStateRunning)
	mem.StoreRelease(&m.use, claimed)
	return true
}

// IsSettled reports whether Claim has done all that a member needs: no stop concerns it, and it has begun and is not light.
func (m *Member) IsSettled() bool {
	return !m.stop.pending.Load() && !m.dormant && !m.resting && m.begun && !m.light
}

// Unclaim leaves a detached member idle, and ends its cancellation.
func (m *Member) Unclaim() {
	if m.supervisor.Load() != nil || m.cancelled.Load() != nil { // a load is far cheaper than an atomic store
		m.supervisor.Store(nil)
		m.cancelled.Store(nil)
	}
	mem.StoreRelease(&m.use, idle)
}

// TryClose has every later Claim fail, if the member is idle, and reports whether it was.
func (m *Member) TryClose() bool { return m.use.CompareAndSwap(idle, closed) }

// Claimed reports whether a goroutine is using the member. Any goroutine may call it.
func (m *Member) Claimed() bool {
	use := m.use.Load()
	return use == claiming || use == claimed
}

// Closed reports whether TryClose has succeeded. Any goroutine may call it.
func (m *Member) Closed() bool { return m.use.Load() == closed }

// mayRun is Running for a stopper.
func (m *Member) mayRun() bool { return m.use.Load() == claiming || m.Running() }
