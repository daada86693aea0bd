package vmiface

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/codecache"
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
	roots       []Ref
	assumptions []Assumption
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

func (c *Code) siteAt(offset int) *Site {
	i, ok := slices.BinarySearchFunc(c.sites, offset, func(s Site, offset int) int { return s.Offset - offset })
	if !ok {
		return nil
	}
	return &c.sites[i]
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
	at, err := cache.Alloc(len(c.Code.Bytes))
	if err != nil {
		return nil, fmt.Errorf("%v: %w", req.Method, err)
	}
	code := &Code{
		rt: rt, request: req, addr: Addr(at), size: len(c.Code.Bytes), frameSize: c.FrameSize, sites: c.Sites,
		constants: c.Constants, roots: c.Roots, assumptions: c.Assumptions,
	}
	var replaced *Code
	linked, err := c.Code.Link(code.addr)
	if err == nil {
		err = cache.Write(at, linked)
	}
	if err == nil {
		replaced, err = rt.publish(code)
	}
	if err != nil {
		return nil, fmt.Errorf("%v: %w", req.Method, errors.Join(err, cache.Free(at)))
	}
	rt.events.send(Event{Kind: Compiled, Request: req, Code: code, Took: took})
	if replaced != nil {
		replaced.Retire("replaced")
	}
	return code, nil
}

func (rt *Runtime) check(req Request, c *Compilation) error {
	host, _ := asm.Host()
	switch {
	case req.Method == nil || req.Method.class.rt != rt:
		return errors.New("not a method of this runtime")
	case c == nil || c.Code == nil || len(c.Code.Bytes) == 0:
		return errors.New("no code")
	case c.Code.Arch != host:
		return fmt.Errorf("code for %v on %v", c.Code.Arch, host)
	case c.FrameSize <= 0 || c.FrameSize%16 != 0:
		return fmt.Errorf("frame size %d is not a positive multiple of 16", c.FrameSize)
	case !slices.IsSortedFunc(c.Sites, func(a, b Site) int { return cmp.Compare(a.Offset, b.Offset) }):
		return errors.New("sites are out of order")
	case rt.resumer == nil && slices.ContainsFunc(c.Sites, func(s Site) bool { return s.State != nil }):
		return errors.New("frame states need a Host that is a Resumer")
	}
	return nil
}

// publish switches the method to the code, unless an assumption is broken. No class is added meanwhile.
func (rt *Runtime) publish(code *Code) (replaced *Code, err error) {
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
		if d := a.class.dependents; len(d) == 0 || d[len(d)-1] != code {
			a.class.dependents = append(slices.DeleteFunc(d, (*Code).dead), code)
		}
	}
	s.lastID++
	code.id = s.lastID
	s.blocks[code.addr] = code
	if code.request.OSR {
		replaced = m.OSRCode(code.request.PC, code.request.Monitors)
		m.osr.Store(new(append(m.osrCodeExcept(replaced), code)))
		return replaced, nil
	}
	replaced = m.compiled.Swap(code)
	stubs.ToCompiled(m.Address(), code.addr, entry)
	return replaced, nil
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

// Invalidate retires the code, and has each of its frames that has a frame state go on in the interpreter. It stops the
// world: self is the calling thread if that is running, and otherwise nil.
func (c *Code) Invalidate(self *Thread, reason string) { c.rt.invalidate(self, []*Code{c}, reason) }

func (rt *Runtime) invalidate(self *Thread, codes []*Code, reason string) {
	if rt.code.use() != nil {
		return
	}
	defer rt.code.users.RUnlock()
	deoptReturn := rt.code.native.Load().deoptReturn
	rt.stopTheWorld(self, func() {
		for _, c := range codes {
			c.Retire(reason)
			if c.state.CompareAndSwap(codeRetired, codeInvalid) {
				rt.events.send(Event{Kind: Invalidated, Request: c.request, Code: c, Reason: reason})
			}
		}
		for _, t := range rt.world.threads {
			for f := range t.walk {
				if f.site == nil || f.site.State == nil || f.patched || !f.code.dead() {
					continue
				}
				if t.patched == nil {
					t.patched = map[Addr]Addr{}
				}
				slot := stubs.ReturnAddress(f.sp)
				t.patched[f.sp], *slot = *slot, deoptReturn
			}
		}
	})
}

// Reclaim frees the retired code that no frame is in. It stops the world if there is any retired code: self is the calling
// thread if that is running, and otherwise nil.
func (rt *Runtime) Reclaim(self *Thread) error {
	s := &rt.code
	if err := s.use(); err != nil {
		return err
	}
	defer s.users.RUnlock()
	unused := map[*Code]bool{}
	for _, c := range s.placed() {
		if !c.InUse() {
			unused[c] = true
		}
	}
	if len(unused) == 0 {
		return nil
	}
	var err error
	rt.stopTheWorld(self, func() {
		for _, t := range rt.world.threads {
			for f := range t.walk {
				delete(unused, f.code)
			}
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		for c := range unused {
			if c.state.Swap(codeFreed) != codeFreed {
				delete(s.blocks, c.addr)
				err = errors.Join(err, s.native.Load().cache.Free(codecache.Addr(c.addr)))
			}
		}
	})
	return err
}

// InstalledCode returns the code that calls reach, oldest first.
func (rt *Runtime) InstalledCode() []*Code {
	all := slices.DeleteFunc(rt.code.placed(), func(c *Code) bool { return !c.InUse() })
	slices.SortFunc(all, func(a, b *Code) int { return a.id - b.id })
	return all
}

// Evict retires the coldest code, by its use counter, until that frees the given bytes; halves the other counters, so
// that old use fades; and reclaims. It returns the number of methods retired. self is as for Reclaim.
func (rt *Runtime) Evict(self *Thread, bytes int) (int, error) {
	if err := rt.StartCode(); err != nil {
		return 0, err
	}
	cache := rt.code.native.Load().cache
	all, uses := rt.InstalledCode(), map[*Code]uint32{}
	for _, c := range all {
		// Code that was freed meanwhile has no counter to read or age.
		uses[c], _ = cache.Counter(codecache.Addr(c.addr))
		_ = cache.SetCounter(codecache.Addr(c.addr), uses[c]/2)
	}
	slices.SortStableFunc(all, func(a, b *Code) int { return cmp.Compare(uses[a], uses[b]) })
	evicted := 0
	for ; evicted < len(all) && bytes > 0; evicted++ {
		all[evicted].Retire("evicted")
		bytes -= all[evicted].size
	}
	return evicted, rt.Reclaim(self)
}
