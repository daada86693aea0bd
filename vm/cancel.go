package vm

import (
	"context"
	"errors"
	"time"

	"github.com/jitvm/jitvm/internal/java/cancel"
	"github.com/jitvm/jitvm/vmiface"
)

// WithCancelGrace is for libraries with shared state of their own, such as a database. When a call's context ends, its
// thread is interrupted and has d to end by itself, with all its handlers. Only then is it stopped in the usual way. Either
// way the call returns the context's error.
func WithCancelGrace(d time.Duration) Option {
	return func(c *config) { c.canceller.Grace = max(d, 0) }
}

// WithHardCancel has a call stop at once when its context ends, wherever it is, and run no finally block. That taints the
// VM, so it suits one that is closed afterwards.
func WithHardCancel() Option { return func(c *config) { c.canceller.Hard = true } }

// Tainted reports whether a cancelled call had to be stopped hard. The VM goes on, but state that its calls share may be
// half changed, so a server should replace it.
func (v *VM) Tainted() bool { return v.TaintReason() != nil }

// TaintReason says where and why the first such call was stopped. It returns nil unless the VM is tainted.
func (v *VM) TaintReason() error { return v.config.canceller.Taint() }

// cancel starts to stop the call that a thread serves, if its context has ended. Any goroutine may call it.
func (v *VM) cancel(c *caller) {
	elsewhere := func(work func(*vmiface.Thread) error) {
		// If that fails, the grace period passes and the thread is stopped all the same.
		go func() { _ = v.withThread(context.Background(), work) }()
	}
	v.config.canceller.Cancel(cancel.VM{Classes: v.classes, Elsewhere: elsewhere}, c.Thread, c.cause)
}

// explainCall is explain for a call that its context may have cancelled.
func (v *VM) explainCall(t *vmiface.Thread, err error) error {
	err = v.explain(t, err)
	if c := cancel.Of(t); c != nil && errors.Is(err, vmiface.ErrUnwinding) {
		return c.Cause()
	}
	return err
}
