package monitor

import (
	"time"

	"github.com/jitvm/jitvm/internal/runtime/goruntime"
	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/world"
)

// A thread that has set the slow bit makes sure that the owner has not missed it: after about the time for which a processor
// holds a store back, and once more after far longer than any does.
const firstLook, lastLook = time.Microsecond, 2 * time.Millisecond

// WatchContention has watch called, unless it is nil, as the thread starts and stops queueing to enter a monitor.
func (o *Owner) WatchContention(watch func(blocked bool)) { o.contention = watch }

// acquire takes a monitor that the thread does not own, and gives it the lock bits.
func (o *Owner) acquire(object mem.Addr, bits uint32) error {
	if o.spin(object, bits) {
		return nil
	}
	o.queuedFor = object
	defer func() { o.queuedFor = 0 }()
	if watch := o.contention; watch != nil {
		watch(true)
		defer watch(false)
	}
	for {
		w := &waiter{owner: o}
		attempt := o.table.lockOrQueue(object, bits, w)
		if attempt == locked {
			return nil
		}
		if err := o.awaitTurn(object, w, attempt); err != nil {
			o.table.giveUpEntering(object, w)
			return err
		}
		// It spins again, since to queue at once would have a busy owner wake a thread at each exit.
		if o.spin(object, bits) {
			o.table.markIfQueued(object)
			return nil
		}
	}
}

// spin tries a monitor for a short while, and reports whether it has taken it.
func (o *Owner) spin(object mem.Addr, bits uint32) bool {
	word := lockWord(object)
	return tryLock(word, bits) || !o.member.Alone() && o.spinner.retry(func() bool { return tryLock(word, bits) })
}

// awaitTurn sleeps until a thread in the queue for a monitor is woken.
func (o *Owner) awaitTurn(object mem.Addr, w *waiter, how attempt) error {
	if how == queuedFirst {
		idleUntil(goruntime.Monotonic() + firstLook)
		o.table.passOn(object)
		if err := o.member.Sleep(lastLook, w.woken.Load); err != nil {
			return err
		}
		o.table.passOn(object)
	}
	return o.member.Sleep(world.Forever, w.woken.Load)
}

// Wait frees a monitor until the thread is notified, the timeout passes, or interrupted reports true after a wake-up. Then
// it takes the monitor back, with all its entries, and reports whether it was notified. It fails with ErrNotOwner, or if
// the thread is cancelled: the entries then stay on the stack, and undoing them does nothing.
func (o *Owner) Wait(object mem.Addr, timeout time.Duration, interrupted func() bool) (notified bool, err error) {
	if !o.Holds(object) {
		return false, ErrNotOwner
	}
	w := &waiter{owner: o}
	o.table.startWaiting(object, w)
	bits := lockWord(object).Load() & (idMask | nestMask)
	o.unlock(object)

	err = o.member.Sleep(timeout, func() bool { return w.woken.Load() || interrupted() })
	notified = o.table.stopWaiting(object, w)
	if err != nil {
		if notified {
			o.table.notify(object, false) // pass it on, or it would be lost
		}
		return false, err
	}
	return notified, o.acquire(object, bits)
}

// Notify wakes the thread that has waited longest on a monitor, or all of them. It fails with ErrNotOwner.
func (o *Owner) Notify(object mem.Addr, all bool) error {
	if !o.Holds(object) {
		return ErrNotOwner
	}
	o.table.notify(object, all)
	return nil
}
