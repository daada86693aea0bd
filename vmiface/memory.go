package vmiface

import (
	"encoding/binary"
	"fmt"
	"os"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/codecache"
)

// IsBigEndian reports whether the host stores a word's most significant byte first.
func IsBigEndian() bool { return binary.NativeEndian.Uint16([]byte{0, 1}) == 1 }

// PageSize returns the size of the pages that Runtime.AllocPages hands out.
func PageSize() int { return os.Getpagesize() }

// A manualBlock is executable memory that its owner, not Install, allocated.
type manualBlock struct {
	freed bool // Reclaim releases it once no frame is in it
	kept  bool // it holds a stub that stays in use
}

// inCache runs work with the code space started, open and locked.
func (s *codeSpace) inCache(work func(*codecache.Cache) error) error {
	if err := s.use(); err != nil {
		return err
	}
	defer s.users.RUnlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	return work(s.native.Load().cache)
}

// owned returns the manual allocation that contains an address, and its start. mu is held.
func (s *codeSpace) owned(at Addr) (*manualBlock, Addr, error) {
	start, _ := s.native.Load().cache.Lookup(codecache.Addr(at))
	block := s.manual[Addr(start)]
	if block == nil || block.freed {
		return nil, 0, fmt.Errorf("%#x is not in memory from AllocCode or AllocPages, or that is freed", at)
	}
	return block, Addr(start), nil
}

// ownedStart is owned for an address that must start its allocation.
func (s *codeSpace) ownedStart(at Addr) (*manualBlock, error) {
	block, start, err := s.owned(at)
	if err == nil && start != at {
		return nil, fmt.Errorf("%#x is not the start of its allocation at %#x", at, start)
	}
	return block, err
}

func (s *codeSpace) allocManual(alloc func(*codecache.Cache) (codecache.Addr, error)) (at Addr, err error) {
	err = s.inCache(func(cache *codecache.Cache) error {
		s.barInterrupts()
		start, err := alloc(cache)
		if at = Addr(start); err == nil {
			s.manual[at] = &manualBlock{}
		}
		return err
	})
	return at, err
}

// AllocPages returns n executable pages, which lie outside the code budget.
func (rt *Runtime) AllocPages(n int) (Addr, error) {
	return rt.code.allocManual(func(c *codecache.Cache) (codecache.Addr, error) { return c.AllocPages(n) })
}

// AllocCode returns an executable block of at least size bytes, with a use counter. The error wraps codecache.ErrFull
// if the rounded size is more than the caller's remaining budget, or than the runtime's.
func (rt *Runtime) AllocCode(remaining, size int) (Addr, error) {
	return rt.code.allocManual(func(c *codecache.Cache) (codecache.Addr, error) { return c.AllocWithin(remaining, size) })
}

// WriteCode relocates code and copies it to an address in memory from AllocCode or AllocPages. Every core then fetches
// the new instructions. Memory that a method or a stub has been switched to cannot be written again.
func (rt *Runtime) WriteCode(at Addr, code *asm.Code) error {
	s := &rt.code
	return s.inCache(func(cache *codecache.Cache) error {
		block, start, err := s.owned(at)
		if err != nil {
			return err
		}
		if block.kept || s.blocks[start] != nil {
			return fmt.Errorf("the code at %#x is published, and cannot be changed", start)
		}
		if err := checkCode(code); err != nil {
			return err
		}
		linked, err := code.Link(at)
		if err != nil {
			return err
		}
		return cache.Write(codecache.Addr(at), linked)
	})
}

// FreeCode gives up the result of AllocCode or AllocPages, which no method may still be switched to. The memory is
// reused once no frame is in it: now, or at a later Reclaim. self is as for Reclaim.
func (rt *Runtime) FreeCode(self *Thread, at Addr) error {
	s := &rt.code
	err := s.inCache(func(*codecache.Cache) error {
		block, err := s.ownedStart(at)
		if err != nil {
			return err
		}
		if block.kept {
			return fmt.Errorf("the code at %#x is a registered stub", at)
		}
		if c := s.blocks[at]; c != nil && c.InUse() {
			return fmt.Errorf("calls of %v still reach the code at %#x", c.request.Method, at)
		}
		block.freed = true
		return nil
	})
	if err != nil {
		return err
	}
	return rt.Reclaim(self)
}

// atBlock runs work on the allocation that starts at an address, installed or manual, unless its owner has freed it.
func (s *codeSpace) atBlock(at Addr, work func(*codecache.Cache, codecache.Addr) error) error {
	return s.inCache(func(cache *codecache.Cache) error {
		if c := s.blocks[at]; c == nil || c.manual {
			if _, err := s.ownedStart(at); err != nil {
				return err
			}
		}
		return work(cache, codecache.Addr(at))
	})
}

// CodeSize returns the bytes that the block at a code address takes.
func (rt *Runtime) CodeSize(at Addr) (size int, err error) {
	err = rt.code.atBlock(at, func(cache *codecache.Cache, at codecache.Addr) (err error) {
		size, err = cache.Size(at)
		return err
	})
	return size, err
}

// UseCount returns the counter of the block at a code address. Code bumps it at codecache.CounterOffset, and Evict
// reads it.
func (rt *Runtime) UseCount(at Addr) (count uint32, err error) {
	err = rt.code.atBlock(at, func(cache *codecache.Cache, at codecache.Addr) (err error) {
		count, err = cache.Counter(at)
		return err
	})
	return count, err
}

// SetUseCount sets that counter.
func (rt *Runtime) SetUseCount(at Addr, count uint32) error {
	return rt.code.atBlock(at, func(cache *codecache.Cache, at codecache.Addr) error { return cache.SetCounter(at, count) })
}
