package monitor

import (
	"sync/atomic"

	"github.com/jitvm/jitvm/internal/runtime/lock"
	"github.com/jitvm/jitvm/internal/runtime/mem"
)

// A Table has the queues of all of a runtime's monitors. Its zero value is empty.
type Table struct {
	mu       lock.Mutex[lock.Leaf]
	entering queues // for the monitor to be free
	waiting  queues // for a notification

	// waiters counts those in waiting by a hash of their object, so that a notification of nobody mostly takes no lock.
	waiters [61]atomic.Int32
}

func (t *Table) waitersLike(object mem.Addr) *atomic.Int32 {
	return &t.waiters[object%mem.Addr(len(t.waiters))]
}

// A waiter is one stay of a thread in a queue. Whoever wakes it also takes it out.
type waiter struct {
	owner *Owner
	woken atomic.Bool

	previous, next *waiter // in a ring, or nil outside a queue
}

// An attempt is how lockOrQueue has ended.
type attempt uint8

const (
	locked attempt = iota
	queued
	queuedFirst // and has set the slow bit, which the owner may miss
)

// lockOrQueue takes a monitor if it is free. Otherwise it queues w, to be woken by the owner's last exit.
func (t *Table) lockOrQueue(object mem.Addr, bits uint32, w *waiter) attempt {
	t.mu.Lock()
	defer t.mu.Unlock()
	word := lockWord(object)
	for !tryLock(word, bits) {
		// An owner that finds the slow bit takes mu next, and so finds w.
		if old := word.Load(); old&idMask != 0 && word.CompareAndSwap(old, old|slowBit) {
			t.entering.add(object, w)
			if old&slowBit == 0 {
				return queuedFirst
			}
			return queued
		}
	}
	if t.entering[object] != nil {
		word.Or(slowBit)
	}
	return locked
}

// markIfQueued is for a woken thread that has taken the monitor: its exit must wake the next.
func (t *Table) markIfQueued(object mem.Addr) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.entering[object] != nil {
		lockWord(object).Or(slowBit)
	}
}

// passOn wakes an entrant if the monitor has been left free with its slow bit set.
func (t *Table) passOn(object mem.Addr) {
	word := lockWord(object)
	for old := word.Load(); old&lockMask == slowBit; old = word.Load() {
		if word.CompareAndSwap(old, old&^slowBit) {
			t.wakeEntrant(object)
			return
		}
	}
}

func (t *Table) wakeEntrant(object mem.Addr) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.entering.wakeFirst(object)
}

// giveUpEntering takes a cancelled thread out of its queue. It wakes the next, in case it had just been this one's turn.
func (t *Table) giveUpEntering(object mem.Addr, w *waiter) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.entering.remove(object, w)
	t.entering.wakeFirst(object)
}

func (t *Table) startWaiting(object mem.Addr, w *waiter) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.waitersLike(object).Add(1)
	t.waiting.add(object, w)
}

// stopWaiting takes a thread out of its queue, unless a notification has done so, which it reports.
func (t *Table) stopWaiting(object mem.Addr, w *waiter) (notified bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.waitersLike(object).Add(-1)
	if w.woken.Load() {
		return true
	}
	t.waiting.remove(object, w)
	return false
}

func (t *Table) notify(object mem.Addr, all bool) {
	if t.waitersLike(object).Load() == 0 {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	woke := t.waiting.wakeFirst(object)
	for all && woke {
		woke = t.waiting.wakeFirst(object)
	}
}

// A Wait is what a thread queues for: an object's monitor, or a Notification on it.
type Wait struct {
	Object       mem.Addr
	Notification bool
}

// Waits returns the threads that are in a queue.
func (t *Table) Waits() map[*Owner]Wait {
	t.mu.Lock()
	defer t.mu.Unlock()
	waits := map[*Owner]Wait{}
	collect := func(from queues, notification bool) {
		for object, first := range from {
			for w, more := first, true; more; w, more = w.next, w.next != first {
				waits[w.owner] = Wait{object, notification}
			}
		}
	}
	collect(t.entering, false)
	collect(t.waiting, true)
	return waits
}

// queues has each object's oldest waiter, which leads to the others.
type queues map[mem.Addr]*waiter

func (q *queues) add(object mem.Addr, w *waiter) {
	if *q == nil {
		*q = queues{}
	}
	first := (*q)[object]
	if first == nil {
		w.previous, w.next = w, w
		(*q)[object] = w
		return
	}
	w.previous, w.next = first.previous, first
	w.previous.next, first.previous = w, w
}

func (q queues) remove(object mem.Addr, w *waiter) {
	switch {
	case w.next == nil:
		return
	case w.next == w:
		delete(q, object)
	case q[object] == w:
		q[object] = w.next
	}
	w.previous.next, w.next.previous = w.next, w.previous
	w.previous, w.next = nil, nil
}

// wakeFirst wakes the oldest waiter of an object, and reports whether there was one.
func (q queues) wakeFirst(object mem.Addr) bool {
	w := q[object]
	if w == nil {
		return false
	}
	q.remove(object, w)
	w.woken.Store(true)
	w.owner.member.Wake()
	return true
}
