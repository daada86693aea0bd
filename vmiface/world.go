package vmiface

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jitvm/jitvm/layout"
)

// world stops and starts threads. A thread is running, and then polls, or detached, and then touches neither the heap
// nor its frames. Stopping waits until all are detached. Each side writes its own flag and then reads the other's, so
// at least one of them sees the conflict.
type world struct {
	lock     sync.RWMutex // held for writing while stopped; a thread that finds the world stopping queues as a reader
	stopping atomic.Bool
	detached chan struct{} // nudges the stopper

	list    sync.Mutex // guards the rest, with lock held for reading
	threads []*Thread
	freeIDs []uint16
	lastID  uint16
}

// Going to sleep and waking up costs more than most waits.
const (
	// stopSpins is how often a stopper looks at a running thread first.
	stopSpins = 10_000
	// shortStop is how long a stopped thread watches for the end of the stop first.
	shortStop = 100 * time.Microsecond
)

// stopTheWorld runs work while no other thread runs. self is the calling thread if that is running, and otherwise nil.
func (rt *Runtime) stopTheWorld(self *Thread, work func()) {
	w := &rt.world
	if self != nil {
		self.detach()
	}
	w.lock.Lock()
	defer w.lock.Unlock()
	w.stopping.Store(true)
	defer w.stopping.Store(false)
	if self != nil {
		defer self.v.State.Store(layout.ThreadStateRunning)
	}
	for _, t := range w.threads {
		if t.wasRunning = t.v.State.Load() == layout.ThreadStateRunning; t.wasRunning {
			t.v.Reschedule.Store(-1)
		}
	}
	for _, t := range w.threads {
		for spins := 0; t.v.State.Load() == layout.ThreadStateRunning; spins++ {
			if spins > stopSpins {
				<-w.detached
			}
		}
		t.handover.pass()
	}
	work()
}

func (t *Thread) attach() {
	t.v.State.Store(layout.ThreadStateRunning)
	if t.rt.world.stopping.Load() {
		t.yieldToStop()
	}
}

func (t *Thread) detach() {
	t.handover.pass()
	t.v.State.Store(layout.ThreadStateDetached)
	if w := &t.rt.world; w.stopping.Load() {
		select {
		case w.detached <- struct{}{}:
		default:
		}
	}
}

func (t *Thread) yieldToStop() {
	t.detach()
	w := &t.rt.world
	for start := time.Now(); !w.lock.TryRLock(); runtime.Gosched() {
		if time.Since(start) > shortStop {
			w.lock.RLock()
			break
		}
	}
	t.v.State.Store(layout.ThreadStateRunning)
	w.lock.RUnlock()
}

// Poll is a sync point: it lets a collection or an invalidation happen, and returns the cause of a cancellation. Go code
// that runs for long calls it often.
func (t *Thread) Poll() error {
	if t.v.Reschedule.Load() < 0 {
		return t.syncPoint()
	}
	return nil
}

func (t *Thread) syncPoint() error {
	t.v.Reschedule.Store(0)
	if t.v.Interrupted.PC != 0 {
		t.reportInterrupt()
	}
	if t.rt.world.stopping.Load() {
		t.yieldToStop()
	}
	if cause := t.cancelled.Load(); cause != nil {
		t.v.Reschedule.Store(-1)
		return *cause
	}
	return nil
}

// Blocking runs a function that may wait, such as for input or a lock, while collections go on without the thread. The
// function must not call the thread's methods, and may touch no part of the heap but primitives in objects that are kept alive.
func (t *Thread) Blocking(wait func()) {
	t.detach()
	defer t.attach()
	wait()
}

// Unblock lets a function that Blocking runs use the thread again, for as long as work takes. It may be on any goroutine.
func (t *Thread) Unblock(work func()) {
	t.attach()
	defer t.detach()
	work()
}

// Yield lets other goroutines run.
func (t *Thread) Yield() { t.Blocking(runtime.Gosched) }

// Threads returns the threads that are not closed.
func (rt *Runtime) Threads() []*Thread {
	w := &rt.world
	w.list.Lock()
	defer w.list.Unlock()
	return slices.Clone(w.threads)
}
