package vmiface

import (
	"runtime"
	"slices"

	"github.com/jitvm/jitvm/internal/runtime/lock"
	"github.com/jitvm/jitvm/internal/runtime/mem"
)

// A Profile is what has been seen of a method's execution. Threads update it without synchronisation, so a count may
// be a little low. Counts that it hands out by address are valid for as long as the Profile is reachable.
type Profile struct {
	*MethodCounts
	class     *Class // keeps the counts from being unmapped or used again
	positions []int32
	sites     []SiteCounts
	traps     []Trap // by bytecode position

	casesLock lock.Mutex[lock.Hierarchy]
	cases     map[int][]uint32
}

// MethodCounts count events of a whole method.
type MethodCounts struct {
	Calls     uint32 // in the interpreter
	BackEdges uint32 // in the interpreter
	// Deoptimizations counts the traps that retired code compiled for this method.
	Deoptimizations uint32
}

// SiteCounts count events at one instruction.
type SiteCounts struct {
	// Counts are, for a branch, the times that it was not taken and taken; for a call, cast or array store, the
	// times that each of Classes was seen (in a store, as the array's), or in Counts[0] the calls that have no receiver.
	Counts  [2]uint32
	Classes [2]ClassID
	// Others counts the objects of further classes, and Nulls the null references.
	Others, Nulls uint32
}

// See counts an object.
func (s *SiteCounts) See(r Ref) {
	if r == Null {
		s.Nulls++
		return
	}
	switch id := r.ClassID(); {
	case s.Classes[0] == id:
		s.Counts[0]++
	case s.Classes[1] == id:
		s.Counts[1]++
	case s.Classes[0] == 0:
		s.Classes[0], s.Counts[0] = id, 1
	case s.Classes[1] == 0:
		s.Classes[1], s.Counts[1] = id, 1
	default:
		s.Others++
	}
}

// A Trap is a set of reasons for which compiled code gives way to the interpreter.
type Trap uint8

// The reasons.
const (
	// TrapException: the instruction threw, or an exception passed through it.
	TrapException Trap = 1 << iota
	// TrapUnreached: a branch went a way that it had never gone.
	TrapUnreached
	// TrapClass: an object was not of a class that had been seen there.
	TrapClass
	// TrapUnlinked: the instruction was not linked yet.
	TrapUnlinked
	// TrapPredicate: a check that was moved in front of a loop failed.
	TrapPredicate
	// TrapLongLoop: a loop that had always been short would have run too long without a sync point.
	TrapLongLoop
)

func (t Trap) String() string {
	switch t {
	case TrapException:
		return "exception"
	case TrapUnreached:
		return "unreached"
	case TrapClass:
		return "class check"
	case TrapUnlinked:
		return "unlinked"
	case TrapPredicate:
		return "loop predicate"
	case TrapLongLoop:
		return "long loop"
	}
	return "trap"
}

// StartProfile gives the method a profile with counts for the instructions at the given ascending positions, unless it
// has one with counts, and returns it. Traps and method counts seen so far carry over.
func (m *Method) StartProfile(positions []int32) (*Profile, error) {
	if m.class.rt.users.Closed() {
		return nil, ErrClosed
	}
	for {
		old := m.profile.Load()
		if old != nil && (len(old.positions) > 0 || len(positions) == 0) {
			return old, nil
		}
		sites, err := makeMetadata[SiteCounts](m.class, len(positions))
		if err != nil {
			return nil, err
		}
		p := &Profile{class: m.class, positions: positions, sites: sites}
		if old != nil {
			p.MethodCounts, p.traps = old.MethodCounts, old.traps
		} else {
			head := mem.SizeOf[MethodCounts]() // and after that, a Trap for each byte of code
			at, err := m.class.rt.metadata.Alloc(m.class.owner(), head+len(m.code))
			if err != nil {
				return nil, err
			}
			p.MethodCounts, p.traps = mem.At[MethodCounts](at), mem.Slice[Trap](at.Add(head), len(m.code))
		}
		if m.profile.CompareAndSwap(old, p) {
			return p, nil
		}
	}
}

// StartCases gives the switch at pc n counts, unless it has them, and returns them. It follows the StartProfile that
// has the positions.
func (m *Method) StartCases(pc, n int) ([]uint32, error) {
	p, err := m.StartProfile(nil)
	if err != nil {
		return nil, err
	}
	p.casesLock.Lock()
	defer p.casesLock.Unlock()
	if p.cases == nil {
		p.cases = map[int][]uint32{}
	}
	if p.cases[pc] == nil {
		p.cases[pc], err = makeMetadata[uint32](m.class, n)
	}
	return p.cases[pc], err
}

// Cases returns a copy of the counts of the switch at pc: one for each key, in ascending order, and then one for the
// default. It is nil if there are none. p may be nil.
func (p *Profile) Cases(pc int) []uint32 {
	if p == nil {
		return nil
	}
	p.casesLock.Lock()
	defer p.casesLock.Unlock()
	return slices.Clone(p.cases[pc])
}

// Profile returns the method's profile, or nil.
func (m *Method) Profile() *Profile { return m.profile.Load() }

// Sites returns the counts, in the order of the positions that StartProfile was given. They are for the interpreter to write.
// A class that they name may be unloaded at any sync point, so a compiler uses At.
func (p *Profile) Sites() []SiteCounts { return p.sites }

// At returns a copy of the counts of the instruction at pc, which are zero if there are none. p may be nil. The classes
// that they name stay loaded until the compilations in progress have ended.
func (p *Profile) At(pc int) SiteCounts {
	if p == nil {
		return SiteCounts{}
	}
	i, ok := slices.BinarySearch(p.positions, int32(pc))
	if !ok {
		return SiteCounts{}
	}
	rt, counts := p.class.rt, p.sites[i]
	if counts.Classes == [2]ClassID{} || !rt.groups.inUse.Load() {
		return leased(p, counts)
	}
	rt.lockBetweenDecisions()
	defer rt.hierarchy.Unlock()
	counts = p.sites[i]
	if p.class.group.Unloaded() { // its profiles are no longer cleaned
		counts.Classes = [2]ClassID{}
	}
	for _, id := range counts.Classes {
		if id != 0 {
			rt.lend(rt.Class(id))
		}
	}
	return leased(p, counts)
}

// Traps returns what has gone against a compiler's expectations at pc. p may be nil.
func (p *Profile) Traps(pc int) Trap {
	if p == nil || pc >= len(p.traps) {
		return 0
	}
	return leased(p, p.traps[pc])
}

// RecordTrap notes a reason at pc. An interpreter calls it with TrapException for each frame that an exception reaches.
func (p *Profile) RecordTrap(pc int, reason Trap) {
	if pc < len(p.traps) {
		p.traps[pc] |= reason
	}
	runtime.KeepAlive(p)
}
