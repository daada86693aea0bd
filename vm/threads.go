package vm

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jitvm/jitvm/vmiface"
)

// maxIdleThreads bounds what a burst of calls leaves behind.
const maxIdleThreads = 64

// A caller is a thread that serves calls from Go, one at a time. Java sees it as a daemon.
type caller struct {
	*vmiface.Thread
	ctx   context.Context // of the call in progress
	watch *watch
}

// A threadPool holds the callers that are between calls. Calls that never overlap all get the same one.
type threadPool struct {
	first atomic.Pointer[caller]
	all   sync.Map // from *vmiface.Thread to *caller, busy or not

	mu     sync.Mutex
	others []*caller
}

func (p *threadPool) adopt(t *vmiface.Thread) *caller {
	c := &caller{Thread: t}
	p.all.Store(t, c)
	return c
}

func (p *threadPool) put(t *vmiface.Thread) { p.giveBack(p.adopt(t)) }

func (p *threadPool) take() *caller {
	if c := p.first.Swap(nil); c != nil {
		return c
	}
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
	if p.first.CompareAndSwap(nil, c) {
		return true
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.others) == maxIdleThreads {
		return false
	}
	p.others = append(p.others, c)
	return true
}

// contextOf returns the context of the Go call that a running thread serves, or nil for a thread that Java started.
func (p *threadPool) contextOf(t *vmiface.Thread) context.Context {
	if c, ok := p.all.Load(t); ok {
		return c.(*caller).ctx
	}
	return nil
}

// withThread runs body on a Java thread, which is that of a callback if ctx came from one.
func (v *VM) withThread(ctx context.Context, body func(*vmiface.Thread) error) error {
	if scope := v.scopeOf(ctx); scope != nil {
		return scope.reenter(body)
	}
	c := v.idle.take()
	if c == nil {
		t, err := v.rt.NewThread(0)
		if err != nil {
			return err
		}
		c = v.idle.adopt(t)
	}
	defer v.release(c)
	return v.serve(ctx, c, func() error {
		if c.Object() == vmiface.Null {
			if err := v.library.Attach(c.Thread, "go", true); err != nil {
				return err
			}
		}
		return body(c.Thread)
	})
}

// serve runs body on a caller, until ctx ends.
func (v *VM) serve(ctx context.Context, c *caller, body func() error) error {
	c.ctx = ctx
	return c.Run(context.Background(), func() error {
		if done := ctx.Done(); done != nil {
			w := v.watchFor(ctx, c)
			w.begin()
			defer w.end()
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
		}
		return v.perform(c.Thread, body)
	})
}

func (v *VM) release(c *caller) {
	if c.ctx = nil; !v.idle.giveBack(c) {
		v.dismiss(c)
	}
}

// dismiss ends a caller, in Java's eyes too.
func (v *VM) dismiss(c *caller) {
	// Ending a thread takes its monitor, which another may never give up.
	const patience = 100 * time.Millisecond
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_ = c.Run(ctx, func() error { // whatever the outcome, the library has forgotten the thread
		if c.Object() == vmiface.Null {
			return nil
		}
		return v.library.Detach(c.Thread)
	})
	c.watch.stop()
	v.idle.all.Delete(c.Thread)
	_ = c.Close() // fails only inside Run
}
