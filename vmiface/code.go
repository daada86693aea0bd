package vmiface

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/stubs"
)

// The life of code, which only moves forwards.
const (
	codeInUse   = iota // calls reach it
	codeRetired        // its frames go on
	codeInvalid        // its frames are deoptimized as they are returned to
	codeFreed
)

// Code is an installed Compilation.
type Code struct {
	rt          *Runtime
	id          int
	request     Request
	addr        Addr
	size        int
	frameSize   int
	sites       []Site
	constants   []Value
	roots       []*Handle
	assumptions []Assumption
	manual      bool // placed by hand, so that only FreeCode gives up its memory
	state       atomic.Uint32
}

// ID returns the code's number in the order of installation, from 1.
func (c *Code) ID() int { return c.id }

// Request returns what the code was compiled for.
func (c *Code) Request() Request { return c.request }

// Address returns the code's entry.
func (c *Code) Address() Addr { return c.addr }

// Size returns the length of the machine code.
func (c *Code) Size() int { return c.size }

// InUse reports whether calls still reach the code.
func (c *Code) InUse() bool { return c.state.Load() == codeInUse }

func (c *Code) dead() bool { return c.state.Load() >= codeInvalid }

// siteAt searches by hand, because package slices would copy each site that it looks at.
func (c *Code) siteAt(offset int) *Site {
	for sites := c.sites; len(sites) > 0; {
		switch middle := len(sites) / 2; {
		case sites[middle].Offset < offset:
			sites = sites[middle+1:]
		case sites[middle].Offset > offset:
			sites = sites[:middle]
		default:
			return &sites[middle]
		}
	}
	return nil
}

// forget ends code that no frame is in. The code space's lock is held.
func (c *Code) forget() {
	c.state.Store(codeFreed)
	for _, root := range c.roots {
		root.Free()
	}
	delete(c.rt.code.blocks, c.addr)
	c.rt.code.native.Load().index.set(c.addr, nil)
}

// Code returns the code that calls of the method reach, or nil in interpreted mode.
func (m *Method) Code() *Code { return m.compiled.Load() }

// OSRCode returns the code in use with an entry at pc for a frame with so many monitors, or nil.
func (m *Method) OSRCode(pc, monitors int) *Code {
	if all := m.osr.Load(); all != nil {
		for _, c := range *all {
			if c.request.PC == pc && c.request.Monitors == monitors {
				return c
			}
		}
	}
	return nil
}

// Install places a compilation in executable memory and has calls reach it, retiring the code that they reached before.
func (rt *Runtime) Install(req Request, c *Compilation) (*Code, error) { return rt.install(req, c, 0) }

func (rt *Runtime) install(req Request, c *Compilation, took time.Duration) (*Code, error) {
	if err := rt.code.use(); err != nil {
		return nil, err
	}
	defer rt.code.users.RUnlock()
	if err := rt.check(req, c); err != nil {
		rt.events.send(Event{Kind: Failed, Request: req, Reason: err.Error(), Took: took})
		return nil, fmt.Errorf("%v: %w", req.Method, err)
	}
	cache := rt.code.native.Load().cache
	discard := func(err error) error {
		rt.events.send(Event{Kind: Discarded, Request: req, Compilation: c, Reason: err.Error(), Took: took})
		return fmt.Errorf("%v: %w", req.Method, err)
	}
	at, err := cache.Alloc(len(c.Code.Bytes))
	if err != nil {
		return nil, discard(err)
	}
	code := &Code{
		rt: rt, request: req, addr: Addr(at), size: len(c.Code.Bytes), frameSize: c.FrameSize, sites: c.Sites,
		constants: c.Constants, assumptions: c.Assumptions,
	}
	var replaced *Code
	linked, err := c.Code.Link(code.addr)
	if err == nil {
		err = cache.Write(at, linked)
	}
	if err == nil {
		replaced, err = rt.publish(code, c.Roots)
	}
	if err != nil {
		return nil, discard(errors.Join(err, cache.Free(at)))
	}
	rt.announce(code, replaced, c, took)
	return code, nil
}

func (rt *Runtime) announce(code, replaced *Code, c *Compilation, took time.Duration) {
	rt.events.send(Event{Kind: Compiled, Request: code.request, Code: code, Compilation: c, Took: took})
	if replaced != nil {
		replaced.Retire("replaced")
	}
}

func (rt *Runtime) check(req Request, c *Compilation) error {
	switch {
	case req.Method == nil || req.Method.class.rt != rt:
		return errors.New("not a method of this runtime")
	case c == nil:
		return errNoCode
	case !slices.IsSortedFunc(c.Sites, func(a, b Site) int { return cmp.Compare(a.Offset, b.Offset) }):
		return errors.New("sites are out of order")
	case rt.resumer == nil && slices.ContainsFunc(c.Sites, func(s Site) bool { return s.State != nil }):
		return errors.New("frame states need a Host that is a Resumer")
	}
	return cmp.Or(checkCode(c.Code), checkFrameSize(c.FrameSize))
}

var errNoCode = errors.New("no code")

func checkCode(code *asm.Code) error {
	if code == nil || len(code.Bytes) == 0 {
		return errNoCode
	}
	if host, _ := asm.Host(); code.Arch != host {
		return fmt.Errorf("code for %v on %v", code.Arch, host)
	}
	return nil
}

func checkFrameSize(size int) error {
	if size <= 0 || size%16 != 0 {
		return fmt.Errorf("frame size %d is not a positive multiple of 16", size)
	}
	return nil
}

// publish switches the method to the code, unless an assumption is broken. No class is added meanwhile.
func (rt *Runtime) publish(code *Code, roots []Ref) (replaced *Code, err error) {
	rt.hierarchy.Lock()
	defer rt.hierarchy.Unlock()
	for _, a := range code.assumptions {
		if !a.holds() {
			return nil, ErrStale
		}
	}
	s, m := &rt.code, code.request.Method
	s.mu.Lock()
	defer s.mu.Unlock()
	sig := m.Signature()
	entry, err := s.stub(s.entries, sig, sig.EmitEntry)
	if err != nil {
		return nil, err
	}
	for _, a := range code.assumptions {
		if a.class == nil {
			rt.watchPlace(a.place, code)
		} else if d := a.class.dependents; len(d) == 0 || d[len(d)-1] != code {
			a.class.dependents = append(slices.DeleteFunc(d, (*Code).dead), code)
		}
	}
	for _, r := range roots {
		code.roots = append(code.roots, rt.handles.add(r))
	}
	return s.switchTo(code, entry), nil
}

// switchTo has calls reach the code, and returns what they reached before. mu is held.
func (s *codeSpace) switchTo(code *Code, entry Addr) (replaced *Code) {
	m := code.request.Method
	s.lastID++
	code.id = s.lastID
	s.blocks[code.addr] = code
	s.native.Load().index.set(code.addr, code)
	if code.request.OSR {
		replaced = m.OSRCode(code.request.PC, code.request.Monitors)
		m.osr.Store(new(append(m.osrCodeExcept(replaced), code)))
		return replaced
	}
	replaced = m.compiled.Swap(code)
	stubs.ToCompiled(m.Address(), code.addr, entry)
	return replaced
}

func (m *Method) osrCodeExcept(unwanted *Code) []*Code {
	all := m.osr.Load()
	if all == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(*all), func(c *Code) bool { return c == unwanted })
}

// Retire sends later calls to the interpreter, and reports whether the code was in use. Frames that are in it go on;
// Reclaim frees it once there are none.
func (c *Code) Retire(reason string) bool {
	s, m := &c.rt.code, c.request.Method
	if s.use() != nil {
		return false
	}
	defer s.users.RUnlock()
	s.mu.Lock()
	retired := c.state.CompareAndSwap(codeInUse, codeRetired)
	if c.request.OSR {
		m.osr.Store(new(m.osrCodeExcept(c)))
	} else if m.compiled.CompareAndSwap(c, nil) {
		s.toInterpreted(m)
	}
	s.mu.Unlock()
	if retired {
		c.rt.events.send(Event{Kind: Retired, Request: c.request, Code: c, Reason: reason})
	}
	return retired
}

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
	c.rt.events.send(Event{Kind: Deoptimized, Request: c.request, Code: c, At: at, Reason: reason})
	if trap != 0 {
		c.Retire(reason)
	}
}
