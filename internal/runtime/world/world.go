// Package world stops and starts a runtime's threads, and lets one thread sleep, be woken and be cancelled.
//
// # The idea
//
// Collecting, invalidating code and reading another thread's stack all need the threads to stand still. A thread cannot be
// halted from outside, so it cooperates. It is either running, and then polls a word of its record at each sync point
// (what others call a safepoint), or detached, and then touches neither the heap nor its frames. To stop the world is to
// set the poll word of each running thread, and to wait until all have detached.
//
// Attaching and detaching happen around every call from Go and every wait, so they take no lock. An attaching thread writes its
// state and then reads the world's flag; a stopper writes the flag and then reads the states. Both are sequentially
// consistent, so at least one sees the other. A thread that sees the flag detaches again and queues behind the stopper.
//
// Most of a great many threads are waiting, and a stop must not pay for those. So a stop that finds a thread at rest makes it
// dormant: later stops pass it over, and so do collections once they have scanned it. It lists itself again as it attaches.
//
// Cancellation rides on the same poll: it sets the word, and wakes the thread if that sleeps.
//
// # Invariants
//
//   - While the work of a stop runs, no thread does more than find the flag set and detach again.
//   - The set of members changes only between stops.
//   - A thread waits only while it is detached, so a stop takes no longer than the way to the next sync point.
//   - A dormant member is detached, and its roots have not changed since it became so.
//   - No two members have the same id, and none has the id 0.
//
// The stop lock is taken before the lock of the list.
package world

import (
	"cmp"
	"errors"
	"iter"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/jitvm/jitvm/internal/runtime/lock"
	"github.com/jitvm/jitvm/internal/runtime/mem"
)

// stopSpins is how often a stopper looks at a running thread before it sleeps. Sleeping and waking up cost more than most
// threads take to reach a sync point.
const stopSpins = 10_000

// ErrFull reports that the world has as many members as its limit allows.
var ErrFull = errors.New("too many threads")

// A World is a set of threads that stop together. T is the owner's type for a thread.
type World[T any] struct {
	shared
	threads []T // by id
}

// An ID tells a member from the others. It is used again once the member has left.
type ID uint32

// shared is what every member refers to.
type shared struct {
	stop   stop
	roster roster
	alarm  alarm

	sleeping   atomic.Int32 // the members that are in Sleep
	processors int32
}

// stop is the state of the handshake.
type stop struct {
	lock     lock.RWMutex[lock.World] // the stopper writes; whoever must be between stops reads
	pending  atomic.Bool
	detached chan struct{} // wakes the stopper
	chore    func() bool
}

// Init prepares a world.
func (w *World[T]) Init(limits Limits) {
	w.roster.limits, w.roster.alarm = limits, &w.alarm
	w.roster.meter.process = processUsage()
	w.alarm.planned = noTick
	w.processors = int32(runtime.GOMAXPROCS(0))
	w.stop.detached = make(chan struct{}, 1)
	w.threads = make([]T, 1)
}

// Close ends the world's own goroutine.
func (w *World[T]) Close() { w.alarm.close() }

// Join makes a thread a detached member. setUp runs first, with the member ready but in no list, and may refuse it. A
// running thread must not call Join.
func (w *World[T]) Join(thread T, m *Member, entry Entry, setUp func() error) error {
	wake := make(chan struct{}, 1)
	w.stop.lock.RLock()
	defer w.stop.lock.RUnlock()
	w.roster.mu.Lock()
	defer w.roster.mu.Unlock()
	id, err := w.roster.admit(entry.Light)
	if err != nil {
		return err
	}
	*m = Member{record: entry.Record, sleeper: entry.Sleeper, light: entry.Light, shared: &w.shared, id: id, wake: wake}
	if err := setUp(); err != nil {
		return err
	}
	if !m.light && w.othersBusy() { // hurrying a flood of light threads would have them all under way at once
		m.beginBy = w.alarm.expect(clock())
	}
	w.roster.add(m)
	if int(id) == len(w.threads) {
		w.threads = append(w.threads, thread)
	}
	w.threads[id] = thread
	return nil
}

// Leave calls tearDown between stops, and removes the member before the next stop if that reports true. Nothing touches its
// record once Leave has returned true. A running thread must not call Leave.
func (w *World[T]) Leave(m *Member, tearDown func() bool) bool {
	w.stop.lock.RLock()
	defer w.stop.lock.RUnlock()
	if !tearDown() {
		return false
	}
	m.stopTimer()
	defer w.alarm.awaitNudge()
	w.roster.mu.Lock()
	defer w.roster.mu.Unlock()
	w.roster.remove(m)
	var none T
	w.threads[m.id] = none
	return true
}

// Count returns the number of members.
func (w *World[T]) Count() int { return int(w.roster.count.Load()) }

// Room returns the number of members that may yet join, if they are light.
func (w *World[T]) Room() int { return w.roster.limits.All - int(w.roster.count.Load()) }

// Threads returns the threads, oldest first.
func (w *World[T]) Threads() []T {
	w.roster.mu.Lock()
	defer w.roster.mu.Unlock()
	members := slices.Clone(w.roster.members)
	slices.SortFunc(members, func(a, b *Member) int { return cmp.Compare(a.serial, b.serial) })
	return slices.AppendSeq(make([]T, 0, len(members)), w.threadsOf(members))
}

func (w *World[T]) threadsOf(members []*Member) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, m := range members {
			if !yield(w.threads[m.id]) {
				return
			}
		}
	}
}

// Stopped yields all threads, in no order, to the work of a stop.
func (w *World[T]) Stopped() iter.Seq[T] { return w.threadsOf(w.roster.members) }

// Awake is Stopped without the dormant threads.
func (w *World[T]) Awake() iter.Seq[T] { return w.threadsOf(w.roster.members[:w.roster.awake]) }

// Scan is Stopped without the threads that have been dormant since it last yielded them, unless anew is set.
func (w *World[T]) Scan(anew bool) iter.Seq[T] {
	r := &w.roster
	unscanned := r.members[:r.scanned]
	if anew {
		unscanned = r.members
	}
	r.scanned = r.awake
	return w.threadsOf(unscanned)
}

// Stop runs work while no other thread runs. self is the calling thread if that is running, and otherwise nil.
func (w *World[T]) Stop(self *Member, work func()) {
	if self != nil {
		self.Detach() // another stopper may be ahead, and waiting for this thread
	}
	w.stop.lock.Lock()
	defer w.stop.lock.Unlock()
	w.stop.pending.Store(true)
	defer w.stop.pending.Store(false)
	if self != nil {
		defer self.setRunning()
	}
	awake := w.roster.members[:w.roster.awake]
	for _, m := range awake {
		m.wasRunning = m.mayRun()
		if m.wasRunning {
			m.requestSyncPoint()
		}
	}
	for _, m := range awake {
		for spins := 0; m.mayRun(); spins++ {
			if spins > stopSpins {
				w.stop.awaitDetachment()
			}
		}
		m.handover.pass()
	}
	for _, m := range slices.Backward(awake) {
		if m.resting && !m.wasRunning {
			w.makeDormant(m)
		}
	}
	work()
}

// awaitDetachment does not rely on the signal, because Detach has no fence: a thread may have missed the flag while its own
// store was yet to be seen.
func (s *stop) awaitDetachment() {
	select {
	case <-s.detached:
	case <-time.After(time.Millisecond):
	}
}

func (w *World[T]) makeDormant(m *Member) {
	m.sleeper.Doze()
	m.StopWork()
	w.roster.mu.Lock() // for Threads, which may come at any time
	defer w.roster.mu.Unlock()
	w.roster.setAside(m)
}

// SetChore gives stopped threads something to do, before any has joined. They call chore while they watch for the end of a
// stop, and watch on for as long as it reports that there was work.
func (w *World[T]) SetChore(chore func() bool) { w.stop.chore = chore }

// Stopping reports whether a stop has begun and not yet ended.
func (w *World[T]) Stopping() bool { return w.stop.pending.Load() }

// StoppingWord returns the address of the 32-bit word that Stopping reads, for generated code that attaches and detaches
// its thread by itself.
func (w *World[T]) StoppingWord() mem.Addr { return mem.Of(&w.stop.pending) }
