package world

import (
	"runtime"
	"sync/atomic"
	"time"

	"github.com/jitvm/jitvm/internal/runtime/lock"
	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/view"
	"github.com/jitvm/jitvm/layout"
)

// shortStop is how long a stopped thread watches for the end of the stop before it sleeps. That covers the collector's
// pauses, to which sleeping and waking up would add as much again.
const shortStop = 500 * time.Microsecond

// An Entry describes a thread that joins a world.
type Entry struct {
	// Record has the state and the poll word, where generated code sees them.
	Record  *view.Thread
	Sleeper Sleeper
	// Light keeps the thread from counting towards Limits.Full.
	Light bool
}

// A Sleeper is told when its thread is likely to wait for long, and when it goes on.
type Sleeper interface {
	// Doze is called by the running thread or by a stopper, and may be called again before Rouse.
	Doze()
	// Rouse is called by the thread after Doze, once it is running again.
	Rouse()
}

// A Member is one thread's side of the protocol. World.Join prepares it. Any goroutine may call Cancel and Wake; the rest
// is for the thread itself.
type Member struct {
	*shared
	record  *view.Thread
	sleeper Sleeper
	id      ID
	light   bool
	serial  uint64
	index   int // in the roster

	use        atomic.Uint32
	resting    bool // whether Rest has detached it
	dormant    bool
	wasRunning bool
	handover   handover
	account    account

	cancelled  atomic.Pointer[error]
	supervisor atomic.Pointer[Supervisor]
	wake       chan struct{}
	due        atomic.Int64  // 0 outside Sleep; inside it unwoken, or the tick under which the alarm counts a Wake
	timer      *time.Timer   // ends a sleep; nil until the first with a timeout
	timerDue   time.Duration // by the clock
	begun      bool
	beginBy    tick // that under which it counts a member that has yet to run
}

// Retire gives a member that has left another record.
func (m *Member) Retire(record *view.Thread) { m.record = record }

// ID returns the member's number.
func (m *Member) ID() ID { return m.id }

// Light reports whether the member joined as a light one.
func (m *Member) Light() bool { return m.light }

// Running reports whether the thread is attached.
func (m *Member) Running() bool { return m.record.State.Load() == layout.ThreadStateRunning }

// WasRunning tells the work of a stop whether the thread had to be stopped. It is false for the stopper.
func (m *Member) WasRunning() bool { return m.wasRunning }

func (m *Member) setRunning() { m.record.State.Store(layout.ThreadStateRunning) }

func (m *Member) requestSyncPoint() { m.record.Reschedule.Store(-1) }

// Attach makes the thread running, once no stop is under way.
func (m *Member) Attach() {
	lock.MayTake[lock.World]()
	m.setRunning()
	if m.stop.pending.Load() || m.dormant {
		m.yieldToStop()
	}
	m.resting = false
}

// Rest is Detach for a thread that changes none of its roots until it calls Attach, so that it may become dormant.
func (m *Member) Rest() {
	m.resting = true
	m.Detach()
}

// Detach lets stops go ahead without the thread.
func (m *Member) Detach() {
	m.handover.pass()
	mem.StoreRelease(&m.record.State, layout.ThreadStateDetached)
	if m.stop.pending.Load() {
		signal(m.stop.detached)
	}
}

// signal leaves a token in a channel with room for one, unless one is there.
func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// yieldToStop waits, detached, for the end of the stop.
func (m *Member) yieldToStop() {
	m.Detach()
	stops := &m.stop.lock
	start := time.Now()
	for !stops.TryRLock() {
		if m.stop.chore != nil && m.stop.chore() {
			start = time.Now()
		}
		if time.Since(start) > shortStop {
			stops.RLock()
			break
		}
		runtime.Gosched()
	}
	m.setRunning() // under the lock, so the next stopper sees it
	if !m.dormant {
		stops.RUnlock()
		return
	}
	m.roster.mu.Lock()
	m.roster.rouse(m)
	m.roster.mu.Unlock()
	stops.RUnlock()
	m.StartWork()
	m.sleeper.Rouse()
}

// SyncPoint answers a poll word that is set: it waits out a stop, and returns the cause of a cancellation. A profiler's
// signal sets the word too, and leaves a note in the record; interrupted is called first if there is one.
func (m *Member) SyncPoint(interrupted func()) error {
	lock.MayTake[lock.World]()
	request := m.record.Reschedule.Swap(0) // before the reasons are read, so that no new one is lost
	if m.record.Interrupted.PC != 0 {
		interrupted()
	}
	if request == yieldRequest {
		m.Detach()
		runtime.Gosched()
		m.Attach()
	}
	if m.stop.pending.Load() {
		m.yieldToStop()
	}
	if cause := m.cancelled.Load(); cause != nil {
		m.requestSyncPoint() // every later poll must fail too
		return *cause
	}
	return m.askSupervisor(false)
}

// Cancel has each sync point and sleep of the thread fail with cause, until Unclaim. The first cause stays.
func (m *Member) Cancel(cause error) {
	m.cancelled.CompareAndSwap(nil, &cause)
	m.requestSyncPoint()
	m.Wake()
}

// Cancelled returns the cause of a cancellation, or nil.
func (m *Member) Cancelled() error {
	if cause := m.cancelled.Load(); cause != nil {
		return *cause
	}
	return nil
}

// Begin says that a new member has been given a processor, and reports whether this is the first time.
func (m *Member) Begin() (first bool) {
	first = !m.begun
	if first {
		m.begin()
	}
	return first
}

func (m *Member) begin() {
	m.begun = true
	m.alarm.arrive(m.beginBy)
	m.StartWork()
}

// Alone reports whether only one thread can run at a time, so that it is no use to spin until another has acted.
func (m *Member) Alone() bool { return m.processors == 1 }
