package vmiface

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/jitvm/jitvm/internal/runtime/heap"
	"github.com/jitvm/jitvm/internal/runtime/lock"
	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/monitor"
	"github.com/jitvm/jitvm/internal/runtime/stacks"
	"github.com/jitvm/jitvm/internal/runtime/view"
	"github.com/jitvm/jitvm/internal/runtime/world"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/stubs"
)

const (
	// MaxThreads is the most threads that NewThread makes, whatever Config.MaxThreads is.
	MaxThreads = math.MaxUint16
	// MaxLightThreads is the most threads that there can be, those of NewLightThread included.
	MaxLightThreads = monitor.MaxOwners
)

// ErrTooManyThreads reports that the runtime has as many threads as Config.MaxThreads allows.
var ErrTooManyThreads = world.ErrFull

// ErrBusy is what Run returns, having done nothing, for a thread that is in Run already.
var ErrBusy = errors.New("thread is already running")

// A Thread is a thread of the hosted program: its stacks, its allocation buffers and its monitors. One goroutine at a
// time uses it, inside Run; Cancel and Wake may be called from any.
type Thread struct {
	v        *view.Thread // the record that generated code sees
	rt       *Runtime
	mutator  *heap.Mutator
	monitors monitor.Owner
	saves    savedStack
	sleepState

	// The interpreter's stack is ready for frames up to the limit, which moves out as far as the maximum.
	stackTop, stackLimit, stackMax mem.Addr

	nesting int      // of calls from Go, each of which takes Go stack
	raising faultSet // the faults whose exceptions are being made
	// rebuildsForHandler lets deoptimization use the heap's reserve, or a full heap would have its error pass handlers by.
	rebuildsForHandler bool

	// The native stack.
	context     *stubs.Context
	idleSP      Addr
	activations []activation
	ending      ending
	patched     map[Addr]Addr // by stack pointer, the return addresses that now lead to deoptimization
	detached    detachment
	foreignState

	member world.Member
	slot   *stacks.Slot
	mapped lock.Mutex[lock.Leaf] // keeps Cancel apart from the closing
}

// NewThread returns a thread with stacks of the given size, or of the runtime's if that is 0. It must not be called by a
// running thread, except inside Blocking.
func (rt *Runtime) NewThread(stackSize int) (*Thread, error) { return rt.newThread(stackSize, false) }

// NewLightThread is NewThread for the threads that a program may have by the hundred thousand, such as Java's virtual ones.
// It differs only in the limit that applies: see Config.MaxThreads.
func (rt *Runtime) NewLightThread(stackSize int) (*Thread, error) {
	return rt.newThread(stackSize, true)
}

func (rt *Runtime) newThread(stackSize int, light bool) (*Thread, error) {
	if stackSize == 0 {
		stackSize = rt.config.StackSize
	}
	if err := checkStackSize(stackSize); err != nil {
		return nil, err
	}
	stackSize = mem.AlignUp(stackSize, 4096)
	if err := rt.users.Hold(); err != nil {
		return nil, err
	}
	defer rt.users.Release()
	slot, err := rt.stacks.Take(stackSize)
	if err != nil {
		return nil, fmt.Errorf("thread: %w", err)
	}
	t := &Thread{rt: rt, slot: slot, v: slot.Record()}
	t.context, err = stubs.NewContext(stackSize, (*upcalls)(t))
	if err == nil {
		entry := world.Entry{Record: t.v, Sleeper: (*sleeper)(t), Light: light}
		err = rt.world.Join(t, &t.member, entry, func() error { return t.setUp(stackSize) })
	}
	if err != nil {
		rt.stacks.Put(slot)
		return nil, err
	}
	return t, nil
}

// Record tells stubs.NewContext that the thread has memory of its own.
func (u *upcalls) Record() *view.Thread { return u.v }

// setUp finishes a thread that is joining the world. No collection is under way, and Close has yet to list the threads
// unless it is seen here.
func (t *Thread) setUp(stackSize int) error {
	rt, v := t.rt, t.v
	if rt.users.Closed() {
		return ErrClosed
	}
	v.ClassBase = rt.classBase
	v.Stack = t.slot.Base()
	t.stackTop, t.idleSP = v.Stack, t.context.SP()
	t.setStackMax(v.Stack.Add(stackSize))
	t.saves.start(v)
	// This is generous, because inlining lets a small native frame hold several monitors.
	t.monitors.Init(&rt.monitors, &t.member, v, 4*stackSize/layout.WordSize)
	t.stopper, t.invalidations = t.pause, rt.invalidations
	t.borrowMutator()
	return nil
}

// Close ends a thread that is not in Run, and leaves its memory to the next. Like NewThread, it is not for running threads
// to call. What needs a running thread fails afterwards, as it does once the runtime is closed.
func (t *Thread) Close() error {
	if t.tryClose(&t.rt.closedRecord) {
		t.member.Retire(t.v)
		t.rt.stacks.Put(t.slot)
	} else if !t.isClosed() {
		return errors.New("thread is running")
	}
	return nil
}

// tryClose closes the thread unless it is in Run or closed, and reports whether it did. From then on the thread uses the
// given record, or keeps its own if that is nil.
func (t *Thread) tryClose(record *view.Thread) bool {
	return t.rt.world.Leave(&t.member, func() bool {
		if !t.member.TryClose() {
			return false
		}
		t.member.Begin()
		t.returnMutator()
		t.mapped.Lock()
		defer t.mapped.Unlock()
		// With all three stacks full, a later use fails and touches none.
		t.v.SavedRefsLimit, t.stackLimit, t.stackMax = 0, 0, 0
		if record != nil {
			t.v = record
		}
		t.monitors.Close(t.v)
		_ = t.context.Close() // fails only the second time
		return true
	})
}

func (t *Thread) isClosed() bool { return t.member.Closed() }

// InRun reports whether a goroutine is inside the thread's Run. Any goroutine may call it.
func (t *Thread) InRun() bool { return t.member.Claimed() }

// Runtime returns the thread's runtime.
func (t *Thread) Runtime() *Runtime { return t.rt }

// Object returns the object that stands for the thread in the hosted language.
func (t *Thread) Object() Ref { return Ref(t.v.JavaThread) }

// SetObject sets that object, which the thread keeps alive.
func (t *Thread) SetObject(r Ref) { t.v.JavaThread = mem.Addr(r) }

// Run calls body on this goroutine with the thread running, so that it may use the heap and invoke methods. When ctx
// ends, the thread is cancelled. Whatever way body ends, a panic included, the thread is left with no frame, monitor or
// saved reference, and can run again.
func (t *Thread) Run(ctx context.Context, body func() error) error {
	if err := t.BeginRun(); err != nil {
		return err
	}
	defer t.EndRun()
	if ctx.Done() != nil {
		return t.runUntil(ctx, body)
	}
	return body()
}

// BeginRun is the first half of Run, for a caller to whom that costs too much. Unless it fails, EndRun must be deferred.
func (t *Thread) BeginRun() error {
	if !t.member.Claim() {
		return t.errNotIdle()
	}
	if !t.member.IsSettled() || t.rt.metering.Load() || t.rt.users.Closed() {
		return t.settle()
	}
	return nil
}

// settle is the part of BeginRun that a thread's repeated calls do not need.
func (t *Thread) settle() error {
	t.member.Attach()
	if first := t.member.Begin(); !first && t.member.Light() { // it has been kept from another task
		t.slot.Trim()
		t.setStackMax(t.stackMax)
	}
	t.startWork()
	if t.rt.users.Closed() {
		t.EndRun()
		return ErrClosed
	}
	return nil
}

func (t *Thread) errNotIdle() error {
	if t.isClosed() {
		return ErrClosed
	}
	return ErrBusy
}

func (t *Thread) errNotRunning() error {
	if t.isClosed() {
		return ErrClosed
	}
	return errors.New("thread is not in Run")
}

// runUntil cancels the thread if ctx ends before body does.
func (t *Thread) runUntil(ctx context.Context, body func() error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	done := make(chan struct{})
	unregister := context.AfterFunc(ctx, func() {
		t.Cancel(context.Cause(ctx))
		close(done)
	})
	defer func() {
		if !unregister() {
			<-done
		}
	}()
	return body()
}

// EndRun is the second half of Run, which leaves the thread idle. It does nothing if the thread is idle or closed.
func (t *Thread) EndRun() {
	switch {
	case t.member.Running() && !t.needsTidying():
		t.v.PendingException, t.v.SavedRefsIndex = 0, 0
		t.member.Detach()
	case t.InRun():
		t.tidy()
	default:
		return
	}
	t.member.Unclaim()
}

// needsTidying is false after most calls that have returned.
func (t *Thread) needsTidying() bool {
	return t.v.Frame != 0 || t.nesting != 0 || len(t.activations) > 0 || t.patched != nil ||
		t.monitors.HoldsAny() || len(t.saves.outgrown) > keptSavedStacks || t.companion != nil || t.rt.metering.Load()
}

// tidy detaches the thread at the end of Run. After a panic, any state may be left to clear.
func (t *Thread) tidy() {
	if v := t.v; t.member.Running() {
		t.monitors.ReleaseAll()
		v.Frame, v.PendingException, v.SavedRefsIndex = 0, 0, 0
		t.stackTop, t.nesting = v.Stack, 0
		if len(t.saves.outgrown) > keptSavedStacks {
			t.saves.shrink(v)
		}
		t.context.SetSP(t.idleSP)
		t.activations, t.patched, t.ending = t.activations[:0], nil, ending{}
		t.stopWork()
		t.member.Detach()
	}
	t.dismissCompanion()
}
