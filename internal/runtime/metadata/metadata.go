// Package metadata holds what generated code reads about classes: descriptors, dispatch tables, link records and profiles.
//
// # The idea
//
// Generated code has the addresses of these records built in, and Go's collector knows nothing of that code. So they lie
// outside Go's heap, in one reservation of address space that is committed as it fills. With one
// reservation, a class is named by its descriptor's 32-bit distance from the base. That id is what an object's header
// holds, and turning it into the descriptor is one addition.
//
// Every record has an Owner, which stands for a class loader. An owner takes the space a chunk at a time and bumps a pointer
// through it, so its records lie together, and cost no header each. The price is that no single record can be freed.
// A group of classes that can be unloaded is an owner too, and all its records are freed at once.
//
// Package view declares the records. This package allocates them, and builds and searches those that have an algorithm to
// them: the superclass display and the interface tables.
//
// # Invariants
//
//   - A record starts zeroed, is aligned to a word, never moves, and holds no pointer into Go's heap.
//   - No chunk has records of two owners.
//   - The first bytes of the space stay zero. So no class has the id 0, and the base serves as the table of no interface.
//   - Records stay readable after Close, for as long as Go can reach the lease that Close was given.
//
// Space.mu guards allocation, and nothing else is locked under it. A class's records are filled by the one thread that
// defines it, before any other can know of them.
package metadata

import (
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/jitvm/jitvm/internal/runtime/lifetime"
	"github.com/jitvm/jitvm/internal/runtime/lock"
	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/view"
	"github.com/jitvm/jitvm/layout"
)

const (
	// spaceSize keeps class ids positive in 32 bits.
	spaceSize = 1 << 30
	// addressShare is the part of a limit on the process's addresses that a space may take.
	addressShare = 32
	// commitSize is the step in which the space becomes usable. It is the usual size of a huge page.
	commitSize = 2 << 20
	// smallProgram is the part that stays on small pages. A JDK's start alone takes half of it.
	smallProgram = 4 << 20
	// chunkSize is what an owner takes at a time. A record that is no smaller gets a chunk to itself.
	chunkSize = 16 << 10
	// zeroPrefix is the bytes at the base that are never handed out.
	zeroPrefix = 256
)

// ErrFull reports that the space has no room for a record.
var ErrFull = errors.New("class metadata exceeds its limit")

// An Owner names a group of records that share a lifetime. Owner 0 exists from the start.
type Owner uint64

// A Space has one runtime's metadata. It is safe for use by many goroutines.
type Space struct {
	region    mem.Region
	classes   atomic.Int64 // how many descriptors have been made
	size      int
	committed atomic.Int64 // bytes from the base; it grows under mu

	mu        lock.Mutex[lock.Leaf]
	used      int
	arenas    map[Owner]*arena // nil once the space is closed
	lastOwner Owner
	numbers   [numberKinds]numbering
	groups    numbering
	spare     buddies
	usage     Usage
}

// An arena is one owner's share of the space.
type arena struct {
	next, end mem.Addr // the free rest of its newest chunk
	links     map[linkKey]*view.Link
	bytes     int        // of its chunks, and what it has been charged
	mortal    *mortality // nil if it lasts as long as the space
}

// New reserves a space.
func New() (*Space, error) {
	size := mem.AlignUp(min(spaceSize, mem.AddressLimit()/addressShare), commitSize)
	region, err := mem.Reserve(size)
	if err != nil {
		return nil, err
	}
	if size > smallProgram {
		mem.AdviseHugePages(region.Start().Add(smallProgram), size-smallProgram, true)
	}
	s := &Space{region: region, size: size, arenas: map[Owner]*arena{}, spare: buddies{base: region.Start()}}
	if _, err := s.takeChunk(zeroPrefix); err != nil {
		return nil, errors.Join(err, region.Unmap())
	}
	return s, nil
}

// Close has later allocations fail. It unmaps the unused part now, and the records once the lease is unreachable.
func (s *Space) Close(lease *mem.Lease) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.arenas = nil
	return s.region.Retire(s.Base().Add(s.used), lease)
}

// Base returns the address that class ids count from.
func (s *Space) Base() mem.Addr { return s.region.Start() }

// Left returns the bytes that no owner has.
func (s *Space) Left() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.size - s.used + s.spare.bytes
}

// NewOwner returns an owner that has never been used.
func (s *Space) NewOwner() Owner {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastOwner++
	return s.lastOwner
}

// CouldHold reports whether a record of so many bytes could lie at an address. If so, it is safe to read there until Close.
func (s *Space) CouldHold(at mem.Addr, size int) bool {
	return at%layout.WordSize == 0 && s.region.Contains(at) && int64(at-s.Base())+int64(size) <= s.committed.Load()
}

// Alloc returns size bytes. It fails with ErrFull or lifetime.ErrClosed.
func (s *Space) Alloc(owner Owner, size int) (mem.Addr, error) {
	if size < 0 || size > spaceSize {
		return 0, ErrFull
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	a, err := s.arenaOf(owner)
	if err != nil {
		return 0, err
	}
	return s.allocIn(a, size)
}

// Make is Alloc for n records of a type. It returns nil for none.
func Make[T any](s *Space, owner Owner, n int) ([]T, error) {
	if n == 0 {
		return nil, nil
	}
	at, err := s.Alloc(owner, n*mem.SizeOf[T]())
	if err != nil {
		return nil, err
	}
	return mem.Slice[T](at, n), nil
}

// arenaOf returns an owner's arena, which may be new. mu is held.
func (s *Space) arenaOf(owner Owner) (*arena, error) {
	if s.arenas == nil {
		return nil, lifetime.ErrClosed
	}
	a := s.arenas[owner]
	if a == nil {
		a = new(arena)
		if owner >= mortalOwners {
			a.mortal = new(mortality)
		}
		s.arenas[owner] = a
	}
	return a, nil
}

// allocIn takes size bytes of an arena. mu is held.
func (s *Space) allocIn(a *arena, size int) (mem.Addr, error) {
	size = mem.AlignUp(size, layout.WordSize)
	if a.next == 0 || a.next.Add(size) > a.end {
		start, bytes, err := s.grow(a, size)
		if err != nil {
			return 0, err
		}
		s.charge(a, bytes)
		if a.next != 0 && bytes-size < int(a.end-a.next) {
			return start, nil // the arena keeps the rest of its old chunk
		}
		a.next, a.end = start, start.Add(bytes)
	}
	at := a.next
	a.next = at.Add(size)
	return at, nil
}

// grow returns a new chunk for an arena, with room for a record. mu is held.
func (s *Space) grow(a *arena, size int) (start mem.Addr, bytes int, err error) {
	if a.mortal != nil {
		c, err := s.takeBuddy(max(size, min(a.bytes/mortalGrowth, chunkSize)))
		if err == nil {
			a.mortal.chunks = append(a.mortal.chunks, c)
		}
		return c.at, c.size(), err
	}
	bytes = max(size, chunkSize)
	start, err = s.takeChunk(bytes)
	if err != nil { // unloaded classes may have left room
		if c, ok := s.spare.take(orderOf(bytes)); ok {
			return c.at, c.size(), nil
		}
	}
	return start, bytes, err
}

func (s *Space) takeChunk(size int) (mem.Addr, error) {
	if size > s.size-s.used {
		return 0, ErrFull
	}
	if had, need := int(s.committed.Load()), mem.AlignUp(s.used+size, commitSize); need > had {
		if err := mem.Commit(s.Base().Add(had), need-had); err != nil {
			return 0, fmt.Errorf("%w: %w", ErrFull, err)
		}
		s.committed.Store(int64(need))
	}
	chunk := s.Base().Add(s.used)
	s.used += size
	return chunk, nil
}
