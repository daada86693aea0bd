package vmiface

import (
	"cmp"
	"errors"
	"slices"

	"github.com/jitvm/jitvm/codecache"
	"github.com/jitvm/jitvm/stubs"
)

// Invalidate retires the code, and has each of its frames that has a frame state go on in the interpreter. It stops the
// world: self is the calling thread if that is running, and otherwise nil.
func (c *Code) Invalidate(self *Thread, reason string) { c.rt.invalidate(self, []*Code{c}, reason) }

func (rt *Runtime) invalidate(self *Thread, codes []*Code, reason string) {
	if rt.code.use() != nil {
		return
	}
	defer rt.code.users.RUnlock()
	rt.stopTheWorld(self, func() {
		for _, c := range codes {
			c.Retire(reason)
			if c.state.CompareAndSwap(codeRetired, codeInvalid) {
				rt.events.send(Event{Kind: Invalidated, Request: c.request, Code: c, Reason: reason})
			}
		}
		for _, t := range rt.world.threads {
			for f := range t.walk {
				if f.sp != t.detached.sp { // which is executing, and is looked at when it attaches
					t.divertIfInvalid(f)
				}
			}
		}
	})
}

// divertIfInvalid has the return into a frame of invalid code lead to deoptimization.
func (t *Thread) divertIfInvalid(f *walkedFrame) {
	if f.site != nil && f.code.dead() {
		t.divert(f)
	}
}

// Deoptimize has the thread's newest frame go on in the interpreter, if it is compiled and has a frame state, so that it
// reads again what its code has kept in registers. The code stays in use. The thread is stopped by Runtime.Inspect.
func (t *Thread) Deoptimize() {
	for f := range t.walk {
		if f.sp != t.detached.sp {
			t.divert(f)
		}
		return
	}
}

func (t *Thread) divert(f *walkedFrame) {
	if f.site == nil || f.site.State == nil || f.patched {
		return
	}
	if t.patched == nil {
		t.patched = map[Addr]Addr{}
	}
	slot := stubs.ReturnAddress(f.sp)
	t.patched[f.sp], *slot = *slot, t.rt.code.native.Load().deoptReturn
}

// Reclaim frees the retired code that no frame is in. It stops the world if there is any retired code: self is the calling
// thread if that is running, and otherwise nil.
func (rt *Runtime) Reclaim(self *Thread) error {
	s := &rt.code
	if err := s.use(); err != nil {
		return err
	}
	defer s.users.RUnlock()
	if len(s.unwanted()) == 0 {
		return nil
	}
	var err error
	rt.stopTheWorld(self, func() {
		unused := s.unwanted()
		for _, t := range rt.world.threads {
			for f := range t.walk {
				if f.code != nil {
					delete(unused, f.code.addr)
				}
			}
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		for at := range unused {
			if c := s.blocks[at]; c != nil {
				c.forget()
			}
			delete(s.manual, at)
			err = errors.Join(err, s.native.Load().cache.Free(codecache.Addr(at)))
		}
	})
	return err
}

// unwanted returns the blocks that no new call reaches and no owner keeps.
func (s *codeSpace) unwanted() map[Addr]bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	all := map[Addr]bool{}
	for at, c := range s.blocks {
		if !c.InUse() && !c.manual {
			all[at] = true
		}
	}
	for at, block := range s.manual {
		if block.freed {
			all[at] = true
		}
	}
	return all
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
	all, uses := slices.DeleteFunc(rt.InstalledCode(), func(c *Code) bool { return c.manual }), map[*Code]uint32{}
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
