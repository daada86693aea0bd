package stubs

import (
	"errors"
	"fmt"
	"math"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/lifetime"
	"github.com/jitvm/jitvm/internal/mem"
	"github.com/jitvm/jitvm/internal/view"
)

// stackReserve lies below the stack limit, for code that runs to report an overflow.
const stackReserve = 256 << 10

// A Handler serves a Context's upcalls. It may call into the Context again.
type Handler interface {
	// Upcall serves one request, and says how generated code goes on.
	Upcall(n Upcall) Resumption
}

// An Owner is a Handler that promises to close its Context only when no call is under way or can start. Its calls save the
// two atomic operations that otherwise let Close come at any time.
type Owner interface {
	Handler
	// OwnsContext only marks the type.
	OwnsContext()
}

// A Resumption says how generated code goes on after an upcall.
type Resumption struct {
	// Result arrives in both R0 and F0.
	Result uint64
	// Restore brings back the registers of a saving upcall instead.
	Restore bool
}

// ErrClosed means that a Context was used after Close.
var ErrClosed = errors.New("context is closed")

// A Context is a native stack and the thread record of package layout. One goroutine at a time may use it, and any may
// close it. Code that overflows the stack, past its limit and a reserve, faults in guard pages and ends the process.
type Context struct {
	thread  *view.Thread
	stack   mem.Stack
	handler Handler

	users lifetime.Count // the calls under way are one user
	held  bool           // whether they have been counted; with an Owner they always have

	// sp is the thread's word while the context is held, and otherwise idleSP, since the thread may then be unmapped.
	sp     *mem.Addr
	idleSP mem.Addr

	gate        *Gate        // of the latest call
	releaseGate func() error // ends the hold on its cache
}

// NewContext maps a context with stackSize bytes of stack above its limit.
func NewContext(stackSize int, handler Handler) (*Context, error) {
	if stackSize <= 0 || stackSize > math.MaxInt/2 {
		return nil, fmt.Errorf("native stack of %d bytes", stackSize)
	}
	record := mem.AlignUp(mem.SizeOf[view.Thread](), 64)
	stack, err := mem.MapStack(stackReserve + stackSize + record)
	if err != nil {
		return nil, fmt.Errorf("native stack: %w", err)
	}
	top := stack.Top().Add(-record)
	thread := mem.At[view.Thread](top)
	thread.Self = top
	thread.Gate.NativeSP = top
	thread.NativeStackLimit = stack.Bottom().Add(stackReserve)
	c := &Context{thread: thread, stack: stack, handler: handler, idleSP: top, releaseGate: func() error { return nil }}
	c.sp = &c.idleSP
	if c.isOwned() {
		c.hold()
	}
	return c, nil
}

// Close refuses further calls, and unmaps the context: now, or when the calls under way have ended. A second
// Close reports ErrClosed.
func (c *Context) Close() error {
	if !c.users.Close() {
		return ErrClosed
	}
	if c.isOwned() {
		c.release()
	}
	return c.leave()
}

func (c *Context) isOwned() bool {
	_, owned := c.handler.(Owner)
	return owned
}

func (c *Context) leave() error {
	if !c.users.Release() {
		return nil
	}
	return errors.Join(c.releaseGate(), c.stack.Unmap())
}

// hold keeps the context mapped until release, unless it is closed.
func (c *Context) hold() bool {
	if !c.users.Acquire() {
		return false
	}
	c.held, c.sp = true, &c.thread.Gate.NativeSP
	*c.sp = c.idleSP
	return true
}

func (c *Context) release() {
	c.idleSP = *c.sp
	c.held, c.sp = false, &c.idleSP
	_ = c.leave() // the Close that this may complete has returned
}

// Thread returns the address that generated code has in asm.Thread.
func (c *Context) Thread() asm.Addr { return asm.Addr(mem.Of(c.thread)) }
