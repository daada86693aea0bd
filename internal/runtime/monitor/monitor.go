// Package monitor gives every object a re-entrant lock with a set of waiters, as Java's synchronized, wait and notify need.
//
// # The idea
//
// Most monitors are never contended, so a monitor is just some bits of its object's header, a thin lock: the owner's id, a
// count of nested entries, and a slow bit. Generated code enters and leaves by itself (see package routines). Other VMs
// inflate a contended lock into a record of its own. Here the bits remain the lock, and threads that must wait queue in a
// Table on the side, under the object's address. The cost is one Go mutex that all contended monitors share; the gain is
// that nothing has to be deflated, and the collector knows of no monitor.
//
// A thread that queues sets the slow bit, so that the owner's last exit looks in the table and wakes one. The lock is not
// handed over: the woken thread competes with newcomers, because a running one makes better use of it.
//
// Entering is one atomic operation. Leaving is none: generated code clears the upper half of the word, where the id is, with
// a plain store, and looks at the slow bit before and after. The second look may be ahead of the store, and so miss a thread
// that sets the bit just then. Therefore the thread that sets it looks again by itself, soon afterwards.
//
// Each entry is also pushed on its thread's stack of held monitors. So unwinding releases a frame's monitors by their
// number, and the true depth is known when the nest count is full. Foreign code may hold a monitor across calls, out of
// stack order: such an entry is loose, and is kept in a list instead.
//
// # Invariants
//
//   - A free monitor has no id and no nest count, and the slow bit only until a thread has been woken.
//   - Only the owner changes the id and the nest count.
//   - The nest count is the owner's number of entries less one, or its maximum if that is less.
//   - While threads queue to enter, either the slow bit is set, or a woken thread is on its way, which sets the bit again
//     or wakes the next.
//   - The lock word also has the collector's color, so every change of its lower half is atomic and keeps the other bits.
//   - An object that is a key of the table is among the roots of each Owner in its queue.
//
// The table's mutex is held for a few steps at a time, and never across a sync point.
package monitor

import (
	"errors"
	"slices"
	"sync/atomic"

	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/view"
	"github.com/jitvm/jitvm/internal/runtime/world"
	"github.com/jitvm/jitvm/layout"
)

// The lock bits, in their places in the lock word.
const (
	lockMask = layout.MonitorMask
	slowBit  = 1 << layout.MonitorSlowPos << layout.MonitorShift
	nestUnit = 1 << layout.MonitorNestPos << layout.MonitorShift
	idUnit   = 1 << layout.MonitorIDPos << layout.MonitorShift
	nestMask = idUnit - nestUnit
	idMask   = lockMask &^ (idUnit - 1)

	maxNest = nestMask / nestUnit

	// MaxOwners is the highest id that the lock bits have room for.
	MaxOwners = idMask / idUnit
)

var (
	// ErrNotOwner reports an operation on a monitor that the thread has not entered.
	ErrNotOwner = errors.New("monitor not held")
	// ErrStackFull reports that the stack of held monitors has no room for another entry.
	ErrStackFull = errors.New("a thread holds more monitors than its stack size allows")
)

func lockWord(object mem.Addr) *atomic.Uint32 {
	return mem.At[atomic.Uint32](object + layout.ObjectMonitor)
}

// An Owner is one thread's side of the monitors. Only that thread uses it, while running, or else the work of a stop.
// No method accepts a null object.
type Owner struct {
	record *view.Thread // has the id and the top and limit of the stack, where generated code sees them
	table  *Table
	member *world.Member

	// The stack of held monitors moves as it grows. Generated code compares with the top entry before it looks at the depth,
	// so a zero word lies below the first.
	stack    []mem.Addr
	base     mem.Addr
	capacity int         // that it may grow to, in entries
	first    [8]mem.Addr // where it starts

	loose      []mem.Addr
	queuedFor  mem.Addr // the object that the thread waits to enter, or 0
	contention func(blocked bool)
	spinner    spinner
}

// Init gives a thread that has joined its world a stack for so many held monitors. The Owner must be on Go's heap.
func (o *Owner) Init(table *Table, member *world.Member, record *view.Thread, capacity int) {
	*o = Owner{record: record, table: table, member: member, capacity: capacity}
	record.LockID = lockID(member.ID())
	o.useStack(o.first[:], 0)
}

// lockID rotates an id, so that any below 65,536 lies wholly in the upper half of the lock word.
func lockID(id world.ID) uint32 { return uint32(id)<<16 | uint32(id)>>16*idUnit }

func (o *Owner) useStack(stack []mem.Addr, entries int) {
	o.stack, o.base = stack, mem.Of(&stack[1])
	o.record.LockTop, o.record.LockLimit = o.base.Add(entries*layout.WordSize), o.end()
}

func (o *Owner) end() mem.Addr { return o.base.Add((len(o.stack) - 1) * layout.WordSize) }

// grow makes room on a full stack, and reports whether it could.
func (o *Owner) grow() bool {
	entries := len(o.stack) - 1
	if entries >= o.capacity || o.record.LockLimit != o.end() {
		return false
	}
	grown := make([]mem.Addr, 1+min(4*entries, o.capacity))
	copy(grown, o.stack)
	o.useStack(grown, entries)
	return true
}

// Close has every later Enter fail. The owner may be given another record for that, whose stack must be empty and full.
func (o *Owner) Close(record *view.Thread) {
	o.record.LockTop, o.record.LockLimit = 0, 0
	o.record, o.base = record, 0
}

// Held returns the owner's stack, oldest first, in the caller's type for references. It has the monitors that Wait has
// freed, and no loose ones. The caller may reorder it.
func Held[Ref ~uintptr](o *Owner) []Ref {
	return mem.Slice[Ref](o.base, int(o.record.LockTop-o.base)/layout.WordSize)
}

// VisitRoots names the objects that the collector must keep for the sake of their monitors.
func (o *Owner) VisitRoots(visit func(mem.Addr)) {
	for _, object := range Held[mem.Addr](o) {
		visit(object)
	}
	for _, object := range o.loose {
		visit(object)
	}
	if o.queuedFor != 0 {
		visit(o.queuedFor)
	}
}

// Holds reports whether the thread owns an object's monitor.
func (o *Owner) Holds(object mem.Addr) bool { return lockWord(object).Load()&idMask == o.record.LockID }

// Enter enters a monitor, waiting for its owner if need be. It fails with ErrStackFull, or if the thread is cancelled
// while it waits.
func (o *Owner) Enter(object mem.Addr) error {
	record, word := o.record, lockWord(object)
	if record.LockTop == record.LockLimit && !o.grow() {
		return ErrStackFull
	}
	if old := word.Load(); old&idMask == record.LockID {
		if old&nestMask != nestMask {
			word.Add(nestUnit)
		}
	} else if !tryLock(word, record.LockID) {
		if err := o.acquire(object, record.LockID); err != nil {
			return err
		}
	}
	*mem.At[mem.Addr](record.LockTop) = object
	record.LockTop += layout.WordSize
	return nil
}

// tryLock gives a free monitor the given lock bits, and reports whether it did.
func tryLock(word *atomic.Uint32, bits uint32) bool {
	old := word.Load()
	return old&idMask == 0 && word.CompareAndSwap(old, old|bits)
}

// Exit undoes the newest entry of a monitor, and reports whether the newest n entries of the stack had one.
func (o *Owner) Exit(object mem.Addr, n int) bool {
	held := Held[mem.Addr](o)
	last := len(held) - 1
	for i := last; i >= 0 && last-i < n; i-- {
		if held[i] != object {
			continue
		}
		if i != last {
			copy(held[i:], held[i+1:])
		}
		o.record.LockTop -= layout.WordSize
		o.leave(object)
		return true
	}
	return false
}

// A Mark is a height of the stack of held monitors.
type Mark int

// Mark returns the height of the stack.
func (o *Owner) Mark() Mark { return Mark(o.record.LockTop - o.base) }

// Below returns the height without the newest n entries.
func (m Mark) Below(n int) Mark { return m - Mark(n*layout.WordSize) }

// Release undoes the newest n entries, or all if there are fewer.
func (o *Owner) Release(n int) { o.ReleaseTo(o.Mark().Below(n)) }

// ReleaseTo undoes the entries above a mark.
func (o *Owner) ReleaseTo(mark Mark) {
	bottom := o.base.Add(max(int(mark), 0))
	for o.record.LockTop > bottom {
		o.record.LockTop -= layout.WordSize
		o.leave(*mem.At[mem.Addr](o.record.LockTop))
	}
}

// HoldsAny reports whether the thread has any entry to undo.
func (o *Owner) HoldsAny() bool { return o.record.LockTop != o.base || len(o.loose) > 0 }

// ReleaseAll undoes all entries, the loose ones too.
func (o *Owner) ReleaseAll() {
	o.ReleaseTo(0)
	for len(o.loose) > 0 {
		o.ExitLoose(o.loose[len(o.loose)-1])
	}
}

// Loosen moves the newest entry off the stack. Only ExitLoose and ReleaseAll undo it then.
func (o *Owner) Loosen() {
	o.record.LockTop -= layout.WordSize
	o.loose = append(o.loose, *mem.At[mem.Addr](o.record.LockTop))
}

// ExitLoose undoes a loose entry of a monitor, and reports whether there was one.
func (o *Owner) ExitLoose(object mem.Addr) bool {
	for i, entered := range slices.Backward(o.loose) {
		if entered == object {
			o.loose = slices.Delete(o.loose, i, i+1)
			o.leave(object)
			return true
		}
	}
	return false
}

// leave updates the lock bits for an entry that has just been removed from the stack or the loose ones.
func (o *Owner) leave(object mem.Addr) {
	word := lockWord(object)
	old := word.Load()
	switch {
	case old&idMask != o.record.LockID:
		// Generated code has freed the monitor and then seen the slow bit, or the thread was cancelled in Wait.
		o.table.passOn(object)
	case old&nestMask == 0:
		o.unlock(object)
	case old&nestMask == nestMask && o.hasMoreEntries(object, maxNest):
		// The count is full, and so it stays.
	default:
		word.Add(^uint32(nestUnit - 1)) // subtracts nestUnit
	}
}

// hasMoreEntries reports whether the thread has more than n entries of a monitor. It stops counting at that, so that
// leaving a deep recursion does not take quadratic time.
func (o *Owner) hasMoreEntries(object mem.Addr, n int) bool {
	count := 0
	for _, entries := range [...][]mem.Addr{o.loose, Held[mem.Addr](o)} {
		for _, entered := range slices.Backward(entries) {
			if entered == object {
				count++
			}
			if count > n {
				return true
			}
		}
	}
	return false
}

// unlock frees a monitor whatever its nest count.
func (o *Owner) unlock(object mem.Addr) {
	if old := lockWord(object).And(^uint32(lockMask)); old&slowBit != 0 {
		o.table.wakeEntrant(object)
	}
}
