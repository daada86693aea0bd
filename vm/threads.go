package vm

import (
	"context"
	"sync"
	"time"

	"github.com/jitvm/jitvm/internal/java/cancel"
	_ "github.com/jitvm/jitvm/internal/java/natives/thread" // Go inlines the methods only of a package that is imported
	"github.com/jitvm/jitvm/internal/runtime/lock"
	"github.com/jitvm/jitvm/vmiface"
)

// Java code runs only on a vmiface.Thread, which has stacks of its own and, for the class library, a java.lang.Thread.
// Those cost far more to make than a short call does. So a call from Go borrows a thread from a pool, and runs it on the
// calling goroutine. The cost is that Java's thread-local state does not follow a goroutine from one call to the next.

// maxIdleThreads bounds what a burst of calls leaves behind.
const maxIdleThreads = 64

// A caller is a thread that serves calls from Go, one at a time.
type caller struct {
	*vmiface.Thread
	main   bool            // otherwise Java sees a daemon
	ctx    context.Context // of the call in progress, or perhaps of the last
	mayEnd bool            // whether that has a Done channel
	watch  watch
	slots  [maxDirectSlots]vmiface.Value // of an outermost call, where generated code can read them
}

// cause returns why the context of the call in progress has ended, or nil. Only the thread itself calls it.
func (c *caller) cause() error {
	if c.ctx == nil || c.ctx.Err() == nil {
		return nil
	}
	return context.Cause(c.ctx)
}

// A threadPool holds the callers that are between calls.
type threadPool struct {
	// first serves every call that finds it idle. It is never taken out, since Run itself turns a second user away.
	first *caller
	all   sync.Map // from *vmiface.Thread to *caller, busy or not

	mu     lock.Mutex[lock.Table]
	others []*caller
}

func (p *threadPool) adopt(t *vmiface.Thread) *caller {
	c := &caller{Thread: t}
	p.all.Store(t, c)
	return c
}

// put gives the pool its first thread.
func (p *threadPool) put(t *vmiface.Thread) { p.first = p.adopt(t) }

func (p *threadPool) take() *caller {
	p.mu.Lock()
	defer p.mu.Unlock()
	n := len(p.others)
	if n == 0 {
		return nil
	}
	c := p.others[n-1]
	p.others = p.others[:n-1]
	return c
}

// giveBack reports whether the pool had room.
func (p *threadPool) giveBack(c *caller) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.others) == maxIdleThreads {
		return false
	}
	p.others = append(p.others, c)
	return true
}

// callerOf returns nil for a thread that Java started.
func (p *threadPool) callerOf(t *vmiface.Thread) *caller {
	c, _ := p.all.Load(t)
	known, _ := c.(*caller)
	return known
}

// contextOf returns the context of the Go call that a running thread serves, or nil for a thread that Java started.
func (p *threadPool) contextOf(t *vmiface.Thread) context.Context {
	if c := p.callerOf(t); c != nil {
		return c.ctx
	}
	return nil
}

// withThread runs body on a Java thread, which is that of a callback or of Pin if ctx came from there.
func (v *VM) withThread(ctx context.Context, body func(*vmiface.Thread) error) error {
	done := ctx.Done()
	if done != nil && v.scopes.Load() > 0 {
		if scope := v.scopeOf(ctx); scope != nil {
			return scope.reenter(body)
		}
		if pin := v.pinOf(ctx); pin != nil {
			defer pin.unlock()
			return v.serve(ctx, done, pin.caller, body)
		}
	}
	if err := v.serve(ctx, done, v.idle.first, body); err != vmiface.ErrBusy {
		return err
	}
	return v.withOtherThread(ctx, body)
}

func (v *VM) withOtherThread(ctx context.Context, body func(*vmiface.Thread) error) error {
	c := v.idle.take()
	if c == nil {
		t, err := v.rt.NewThread(0)
		if err != nil {
			return err
		}
		c = v.idle.adopt(t)
	}
	defer func() {
		if !v.idle.giveBack(c) {
			v.dismiss(c)
		}
	}()
	return v.serve(ctx, ctx.Done(), c, body)
}

// serve runs body on a caller, until done, which is that of ctx.
func (v *VM) serve(ctx context.Context, done <-chan struct{}, c *caller, body func(*vmiface.Thread) error) error {
	return c.Run(context.Background(), func() error {
		err := v.beginCall(ctx, done, c)
		if err == nil {
			err = body(c.Thread)
		}
		return v.endCall(c, err)
	})
}

// beginCall readies a running caller for an outermost call. endCall follows, whatever it returns.
func (v *VM) beginCall(ctx context.Context, done <-chan struct{}, c *caller) error {
	c.ctx, c.mayEnd = ctx, done != nil
	if done != nil {
		if c.watch.done != done {
			v.startWatch(ctx, c)
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
	threads := v.library.Threads
	if err := threads.Stopped(); err != nil {
		return err
	}
	if c.Object() == vmiface.Null {
		if err := v.attach(c); err != nil {
			return err
		}
	}
	threads.ClearSignals(c.Thread)
	return nil
}

// endCall returns how a call ends, given how its code did.
func (v *VM) endCall(c *caller, err error) error {
	if cancellation := cancel.Of(c.Thread); cancellation != nil {
		err = cancellation.Outcome(err)
	}
	if err != nil {
		err = v.fail(c, err)
	}
	c.ctx = nil
	return err
}

// fail ends a caller's outermost call with an error.
func (v *VM) fail(c *caller, err error) error {
	// Describing an exception runs Java code, which may be cut short too.
	defer func() {
		if _, thrown := err.(*Exception); !thrown && c.Object() != vmiface.Null {
			v.library.Threads.CloseScopes(c.Thread)
		}
	}()
	err = v.explainCall(c.Thread, err)
	return err
}

func (v *VM) attach(c *caller) error {
	if c.main {
		return v.library.Threads.Attach(c.Thread, "main", false)
	}
	return v.library.Threads.Attach(c.Thread, "go", true)
}

// dismiss ends a caller, in Java's eyes too.
func (v *VM) dismiss(c *caller) {
	// Ending a thread takes its monitor, which another may never give up.
	const patience = 100 * time.Millisecond
	ctx, stop := context.WithTimeout(context.Background(), patience)
	defer stop()
	_ = c.Run(ctx, func() error { // whatever the outcome, the library has forgotten the thread
		if c.Object() == vmiface.Null {
			return nil
		}
		return v.library.Threads.Detach(c.Thread)
	})
	c.watch.stop()
	v.idle.all.Delete(c.Thread)
	_ = c.Close() // fails only inside Run
}
