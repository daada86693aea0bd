package vmiface

import "github.com/jitvm/jitvm/internal/runtime/codespace"

// Code is an installed Compilation. It is in use until it is retired, when calls stop reaching it. It may be invalidated
// too, and then its frames go on in the interpreter. Its memory is freed once it is retired and has no frame.
type Code struct {
	block       codespace.Block[*Code]
	request     Request
	sites       siteTable
	constants   []Value
	roots       []*Handle
	weak        *mentions // in place of roots, if the code mentions a class that can be unloaded
	assumptions []Assumption
}

// newCode returns code that has no memory yet.
func newCode(req Request, frameSize int) *Code {
	c := &Code{request: req}
	c.block = codespace.Block[*Code]{
		Code: c, Method: req.Method, Mode: &req.Method.mode, FrameSize: frameSize,
		OSR: req.OSR, Loop: codespace.Loop{PC: req.PC, Monitors: req.Monitors},
	}
	return c
}

// codeOf returns the code of a block, or nil for none.
func codeOf(b *codespace.Block[*Code]) *Code {
	if b == nil {
		return nil
	}
	return b.Code
}

func (c *Code) runtime() *Runtime { return c.request.Method.class.rt }

// ID returns the code's number in the order of installation, from 1.
func (c *Code) ID() int { return c.block.ID() }

// Request returns what the code was compiled for.
func (c *Code) Request() Request { return c.request }

// Address returns the code's entry.
func (c *Code) Address() Addr { return c.block.Addr }

// Size returns the length of the machine code.
func (c *Code) Size() int { return c.block.Size }

// InUse reports whether calls still reach the code.
func (c *Code) InUse() bool { return c.block.InUse() }

// dead reports whether the code has been invalidated or freed.
func (c *Code) dead() bool { return c.block.Invalid() }

func (c *Code) freeRoots() {
	for _, root := range c.roots {
		root.Free()
	}
}

// Code returns the code that calls of the method reach, or nil in interpreted mode.
func (m *Method) Code() *Code { return codeOf(m.mode.Called()) }

// OSRCode returns the code in use with an entry at pc for a frame with so many monitors, or nil.
func (m *Method) OSRCode(pc, monitors int) *Code {
	return codeOf(m.mode.AtLoop(codespace.Loop{PC: pc, Monitors: monitors}))
}

// InstalledCode returns the code that calls reach, oldest first.
func (rt *Runtime) InstalledCode() (all []*Code) {
	for _, b := range rt.code.InUse() {
		all = append(all, b.Code)
	}
	return all
}

// Retire sends later calls to the interpreter, and reports whether the code was in use. Frames that are in it go on;
// Reclaim frees it once there are none.
func (c *Code) Retire(reason string) bool {
	rt := c.runtime()
	if rt.code.Hold() != nil {
		return false
	}
	defer rt.code.Release()
	if !rt.code.Retire(&c.block) {
		return false
	}
	rt.events.record(Event{Kind: Retired, Request: c.request, Code: c, Reason: reason})
	return true
}

// noteDeoptimization tells of a frame that goes to the interpreter. A trap means that the code has speculated wrongly, so
// the code is retired, and the profile keeps the reason for the next compilation.
func (c *Code) noteDeoptimization(at Position, trap Trap) {
	reason := "invalidated"
	if trap != 0 {
		reason = trap.String()
		// With no room for a profile, the next compilation repeats the mistake.
		if p, err := at.Method.StartProfile(nil); err == nil {
			p.RecordTrap(at.PC, trap)
		}
		if p, err := c.request.Method.StartProfile(nil); err == nil && c.InUse() {
			p.Deoptimizations++
		}
	}
	c.runtime().events.record(Event{Kind: Deoptimized, Request: c.request, Code: c, At: at, Reason: reason})
	if trap != 0 {
		c.Retire(reason)
	}
}
