// Package cancel stops a Java thread whose caller has lost interest, at a place where that does no harm to the state which
// it shares with later calls.
//
// A Cancellation supervises the thread: at a sync point or a wait it looks at the stack, and either lets the thread go on
// for now or delivers. It lets the thread go on
//   - while a class is loaded, linked or initialised;
//   - inside a finally block, whether that runs for the cancellation, for an exception or in the ordinary way;
//   - in the class library, until that returns to the program's code or waits;
//   - briefly, where the program seems to be changing shared state.
//
// To deliver is to abort with vmiface.ErrUnwinding. That is no exception, so natives, reflection and compiled handlers
// cannot catch or wrap it. The interpreter runs the handlers that clean up, and carries on with the abort however their
// frame ends.
//
// Every moment is charged to one account, and each account has a bound, so no code outlasts its cancellation. Past a bound
// the stop is hard, as with vmiface.Thread.Cancel, and the VM is tainted.
//
// The thread goes on in one of two gaits. Ticking, it runs at full speed and is looked at every millisecond. Stepping, it
// asks at every sync point, which is several times slower but does not miss a brief chance to deliver.
package cancel

import (
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/jitvm/jitvm/internal/java/interp"
	"github.com/jitvm/jitvm/internal/java/loader"
	"github.com/jitvm/jitvm/vmiface"
)

const (
	step = 0
	tick = time.Millisecond
	// idling is the gait of a call that has got a cancellation meant for an earlier one.
	idling = time.Second

	// choosing is how long the program's own code runs in search of a good place to stop. Then any will do.
	choosing = 4 * time.Millisecond
	// steppedCleanup is how much of the finally blocks is stepped through. Long ones need their full speed.
	steppedCleanup = 30 * time.Millisecond
	// betweenLooks is the longest that a stepping thread goes without a look at its whole stack.
	betweenLooks = 500 * time.Microsecond
)

// Bounds are how long a cancelled thread may go on, as a meter counts time.
type Bounds struct {
	// Grace comes first: the thread is interrupted, and may end by itself.
	Grace                     time.Duration
	Loading, Library, Cleanup time.Duration
}

// DefaultBounds are those that docs/serving.md states.
func DefaultBounds() Bounds {
	return Bounds{Loading: 5 * time.Second, Library: 30 * time.Millisecond, Cleanup: 250 * time.Millisecond}
}

// A Canceller cancels the threads of one VM.
type Canceller struct {
	Bounds
	// Hard makes every stop hard at once.
	Hard bool

	taint atomic.Pointer[error]
}

// A VM is what a cancellation needs of the VM that it happens in.
type VM struct {
	Classes *loader.Registry
	// Elsewhere runs work on another thread, and does not wait for it.
	Elsewhere func(work func(*vmiface.Thread) error)
}

// Cancel starts the cancellation of a thread's call, unless one is under way. Any goroutine may call it, and need not know which
// call the thread has come to. The thread itself asks causeNow, and goes on undisturbed for as long as that returns nil.
func (k *Canceller) Cancel(vm VM, t *vmiface.Thread, causeNow func() error) {
	t.Supervise(&Cancellation{Canceller: k, VM: vm, t: t, causeNow: causeNow})
}

// Taint describes the first stop that may have damaged the VM, or returns nil.
func (k *Canceller) Taint() error {
	if reason := k.taint.Load(); reason != nil {
		return *reason
	}
	return nil
}

// An account is what a stretch of a cancelled thread's time is charged to.
type account uint8

const (
	running  account = iota // the library's code, and the program's while a place is chosen
	queueing                // the library's waits for a lock
	loading
	cleaning
	gracing
	accounts
)

// A Cancellation is the vmiface.Supervisor of one cancelled call. Only the thread itself uses it.
type Cancellation struct {
	*Canceller
	VM
	t        *vmiface.Thread
	causeNow func() error
	cause    error // once causeNow has given one

	meter   meter
	account account
	spent   [accounts]time.Duration

	noticed      bool // the thread has asked
	graced       bool // it has had the interrupt that starts the grace period
	interrupted  bool // it has had one to end a wait, and that is yet to be delivered
	owesFlag     bool // that interrupt is yet to be taken back
	delivered    bool
	handedOver   bool // a handler has since passed the exception to a future
	stepping     bool
	watching     bool // for the library's return
	interpreting bool
	linked       bool // it has met new code since the meter was read
	repairing    bool // it runs Java code on the cancellation's behalf

	holder  holder            // the frame for whose sake a stepping thread goes on, if any
	callers []*vmiface.Method // of the holder
	methods map[*vmiface.Method]*method
}

// Of returns the cancellation of a thread, or nil.
func Of(t *vmiface.Thread) *Cancellation {
	if c, ok := t.Supervisor().(*Cancellation); ok && c.applies() {
		return c
	}
	return nil
}

// applies reports whether the call that the thread serves is to be cancelled.
func (c *Cancellation) applies() bool {
	if c.cause == nil {
		c.cause = c.causeNow()
	}
	return c.cause != nil
}

// Cause returns what the cancellation was started with.
func (c *Cancellation) Cause() error { return c.cause }

// Outcome returns how the call ends, given how its code did. A thread that has noticed its cancellation may have been
// interrupted, so neither its result nor its exception is to be believed.
func (c *Cancellation) Outcome(err error) error {
	if c.noticed && (err == nil || errors.Is(err, vmiface.ErrThrown)) {
		c.t.Catch()
		return c.cause
	}
	return err
}

// Check is vmiface.Supervisor's.
func (c *Cancellation) Check(waiting bool) (again time.Duration, err error) {
	if !c.applies() {
		return idling, nil
	}
	if !c.noticed {
		c.noticed = true
		c.meter.start()
	}
	switch {
	case c.Hard:
		return step, c.stopHard("every stop is hard in this VM")
	case c.repairing:
		return tick, nil
	case c.stepping && !waiting && !c.isWorthALook():
		return step, nil
	}
	c.stepping, c.holder = false, holder{}
	if c.spent[gracing] < c.Grace {
		return c.grantGrace(waiting), nil
	}
	return c.look(waiting)
}

// look decides by the whole stack.
func (c *Cancellation) look(waiting bool) (again time.Duration, err error) {
	s := c.survey()
	c.watching = c.watching && !s.inProgram
	switch {
	case s.loading:
		return c.postpone(loading, waiting, tick)
	case s.holder.why == inCleanup && (waiting || c.spent[cleaning] > steppedCleanup):
		return c.postpone(cleaning, waiting, tick)
	case s.holder.why == inCleanup:
		c.holder = s.holder
		return c.postpone(cleaning, false, step)
	case waiting:
		return c.endWait(s.place)
	case !s.inProgram:
		return c.awaitProgram()
	case c.handedOver && s.holder.why == changingShared && c.spent[cleaning] < steppedCleanup:
		c.holder = s.holder
		return c.postpone(cleaning, false, step)
	case c.delivered || c.interrupted || s.inNative():
		return c.deliver()
	case s.holder.why == changingShared && c.spent[running] < choosing:
		c.holder = s.holder
		return c.postpone(running, false, step)
	case s.atEntry && c.spent[running]+c.spent[loading]+c.spent[cleaning] < choosing:
		// An update that spans a few calls is far commoner than one that spans the turns of a loop.
		return c.postpone(running, false, step)
	}
	return c.deliver()
}

// awaitProgram lets the library go on. Most of its calls are short, and are stepped through. A long one gets its full speed,
// with a watch on its return. The last of its time is interpreted step by step, since it may be calling the program's code,
// such as a stream's lambda, and an inlined call has no sync point.
func (c *Cancellation) awaitProgram() (time.Duration, error) {
	late := c.Library * 3 / 4
	switch spent := c.spent[running]; {
	case spent < tick || c.interrupted || c.delivered:
		c.watching = false
	case spent < late:
		if !c.watching {
			c.watching = true
			interp.WatchReturn(c.t, func(m *vmiface.Method) bool { return !isLibrary(m) })
		}
		return c.postpone(running, false, tick)
	case !c.interpreting:
		c.switchTo(running, false)
		c.interpreting, c.spent[running] = true, late // a late tick must not use up this last chance
		c.t.DeoptimizeStack()
	}
	return c.postpone(running, false, step)
}

// postpone lets the thread go on at an account's expense, unless that has run out.
func (c *Cancellation) postpone(a account, waiting bool, gait time.Duration) (time.Duration, error) {
	if c.delivered && a == running {
		a = cleaning
	}
	c.switchTo(a, waiting)
	if bound := c.bound(a); c.spent[a] >= bound && a != queueing {
		what := [...]string{running: "the class library", loading: "loading or initialising a class", cleaning: "cleaning up"}
		return step, c.stopHard(fmt.Sprintf("%s took more than %v", what[a], bound))
	}
	c.stepping = gait == step
	return gait, nil
}

// switchTo charges the time since the last look, and names the account for what follows.
func (c *Cancellation) switchTo(a account, waiting bool) {
	if a == c.account && !waiting && !c.meter.waiting && c.meter.age() < betweenLooks {
		return // reading the meter takes a system call
	}
	if a == loading || a == gracing {
		c.account = a // it began at some time since
	}
	if c.linked && c.account != gracing && c.spent[loading] < c.Loading {
		c.account = loading // most of that is done in Go, and leaves no frame to be seen
	}
	c.linked = false
	c.spent[c.account] += c.meter.read(c.bound(c.account))
	c.account, c.meter.waiting = a, waiting
}

func (c *Cancellation) bound(a account) time.Duration {
	return [...]time.Duration{running: c.Library, queueing: c.Library, loading: c.Loading, cleaning: c.Cleanup, gracing: c.Grace}[a]
}

func (c *Cancellation) deliver() (time.Duration, error) {
	c.owesFlag, c.interrupted = c.owesFlag || c.interrupted, false
	c.switchTo(cleaning, false)
	c.delivered, c.handedOver, c.interpreting = true, false, false
	return step, vmiface.ErrUnwinding
}

func (c *Cancellation) stopHard(why string) error {
	c.noteTaint(c.t.Position(), why)
	c.t.Cancel(c.cause)
	return c.cause
}

func (c *Cancellation) noteTaint(at vmiface.Position, why string) {
	if at.Method == nil {
		return // no Java code was cut short
	}
	reason := fmt.Errorf("a cancelled call was cut short in %s.%s: %s", loader.Name(at.Method.Class()), at.Method.Name(), why)
	c.taint.CompareAndSwap(nil, &reason)
}

// Missed is vmiface.Supervisor's.
func (c *Cancellation) Missed(at vmiface.Position) {
	for _, h := range at.Method.Handlers() {
		if (at.PC < 0 || covers(h, at.PC)) && c.CleansUp(at.Method, h) {
			c.noteTaint(at, "its compiler gave no frame state, from which to run a finally block")
			return
		}
	}
}

// CallbackFailed tells that a Go function has returned an error, as one does whose context has ended. It returns the
// abort that takes the exception's place where that would break a class for good, and otherwise nil.
func CallbackFailed(t *vmiface.Thread) error {
	if c := Of(t); c != nil && c.survey().loading {
		return c.stopHard("a Go function failed while a class was being loaded or initialised")
	}
	return nil
}
