// Package heap allocates and collects objects outside Go's heap, and never moves them.
//
// # The idea
//
// Memory is divided into pages. A span is a run of pages cut into cells of one size; a large object is a span of one
// cell. A thread takes a span for itself, zeroes its free cells, and bumps a cursor through them. A thread that
// allocates much has a lane, which keeps its spans together, and tells it which to prefetch.
//
// Survivors leave gaps between them. Once those waste a good part of the heap, other sizes take
// them, as in Immix, and the span becomes mixed. Gaps that are too small for what the program wants now must not count
// against it: if a full collection leaves too few pages, the heap gets an overdraft of as many as the gaps waste.
//
// Marks are sticky: an object that survives one cycle is old, and stays black. A minor cycle therefore traces only new
// objects, from the roots and from the black objects that the write barrier has turned grey. A major cycle first swaps
// the meanings of black and white, which unmarks everything at once. Either kind runs in short slices with the world
// stopped, paid for by allocation, and the same barrier reports what the threads changed in between. Roots have no
// barrier, so a cycle ends only in a pause that both scans them and runs out of work. Other processors help with a slice:
// see crew.go.
//
// The color in the header serves the barrier and the marker. A bitmap on the side repeats the marks, so that finding
// free cells never reads an object, and a span with no survivor is freed without being touched.
//
// # Invariants
//
//   - An object is marked if it is black or grey, and exactly then is its bit set in the bitmap being marked.
//   - A grey object is on a grey list, and so is a slot of every dirty card.
//   - If a black object refers to an unmarked one, the slot's card is dirty or the marker has that slot in hand.
//   - A span is young if a thread has taken it since the last cycle ended. Every cell of a young span is an object or
//     has class 0. In any other span the objects are the cells with a survivor's bit. No object refers to anything
//     else, so a conservative root that passes this test is safe to trace.
//   - The cells of a span have one size and lie in a row from its start, or else it is mixed and a table lists them. A
//     cell larger than layout.MaxBufferedSize is a whole number of cards, and starts at one.
//   - Only young spans are in allocation buffers, since the end of a cycle empties the buffers.
//
// These hold whenever no helper is marking, which is so outside pauses.
//
// Heap.mu guards what running threads share, and is never held across a stop or a callback. The marker and the pacer
// change only while the world is stopped.
package heap

import (
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/jitvm/jitvm/internal/runtime/lock"
	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/view"
)

// The range of Config.MaxBytes.
const (
	minHeap = 1 << 20
	maxHeap = 1 << 40
)

// Config describes a heap and its owner. The callbacks run with the world stopped, and must not allocate.
type Config struct {
	// MaxBytes limits the cells of objects. It limits their pages too, but for an overdraft.
	MaxBytes int
	// ClassBase is the address to which a class id is added to give its view.Class.
	ClassBase mem.Addr
	// Tag describes the references among tagged words.
	Tag Tag
	// Stress collects far more often than needed, checks exact roots and the heap, and poisons freed cells.
	Stress bool
	// Roots marks every reference held outside the heap. A cycle calls it at least once.
	Roots func(*Marker)
	// Group marks what a group of classes keeps alive, once the group is marked. It is needed only if there are groups.
	Group func(*Marker, view.GroupID)
	// Unreachable, if set, runs when marking has ended, so that weak tables can drop what is not Alive.
	Unreachable func(*Marker)
	// Cleared, if set, is told of each live reference object whose referent has just been cleared, or would have been
	// if it were not view.Finalizable.
	Cleared func(reference mem.Addr)
}

// Stats describes a heap. Cells count as allocated from the moment that they enter a thread's buffer.
type Stats struct {
	MaxBytes  int64
	Committed int64 // bytes of pages taken from the system, without the collector's tables
	Used      int64 // Live, and what was allocated since
	Live      int64 // bytes that were marked when the last cycle ended
	Allocated int64 // bytes allocated in all

	Minor, Major, Pauses int64
	MaxPause, TotalPause time.Duration // without the time that threads take to stop
}

// Heap is a garbage-collected heap.
type Heap struct {
	config    Config
	allocated atomic.Int64
	paying    atomic.Bool // whether a thread is in the slices that allocation has made due
	stress    *stress     // nil unless Config.Stress

	cycle  cycleKind
	marker Marker
	crew   crew
	pacer  pacer

	mu       lock.Mutex[lock.Leaf]
	closed   bool
	space    *space
	grey     greyLists
	mutators map[*Mutator]struct{}
	stats    Stats
	// allocatedBefore is the value of allocated when the last cycle ended.
	allocatedBefore int64
}

// New reserves addresses for a heap. Memory is taken as objects need it.
func New(config Config) (*Heap, error) {
	if config.MaxBytes < minHeap || config.MaxBytes > maxHeap {
		return nil, fmt.Errorf("heap size of %d bytes is not between 1 MB and 1 TB", config.MaxBytes)
	}
	if config.Roots == nil {
		return nil, errors.New("heap has no Roots function")
	}
	s, err := newSpace(config.MaxBytes, config.Stress)
	if err != nil {
		return nil, fmt.Errorf("reserve a heap of %d bytes: %w", config.MaxBytes, err)
	}
	h := &Heap{config: config, space: s, pacer: newPacer(config.MaxBytes), mutators: map[*Mutator]struct{}{}}
	h.marker.init(s, &h.crew, config)
	h.crew.init(&h.marker, &h.grey)
	h.aim()
	if config.Stress {
		h.stress = newStress()
	}
	return h, nil
}

// Contains reports whether addr lies in the addresses reserved for objects.
func (h *Heap) Contains(addr mem.Addr) bool { return h.space.pool.contains(addr) }

// ObjectSize returns the size of the cell that holds an object, which is at least what was asked for. It is 0 once the
// heap is closed.
func (h *Heap) ObjectSize(ref mem.Addr) int {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return 0
	}
	return h.space.sizeOf(ref)
}

// Stats returns the current figures. Any goroutine may call it.
func (h *Heap) Stats() Stats {
	h.mu.Lock()
	defer h.mu.Unlock()
	s := h.stats
	s.MaxBytes = int64(h.config.MaxBytes)
	s.Committed = int64(h.space.pool.committedCount) * pageSize
	s.Allocated = h.allocated.Load()
	s.Used = h.used()
	return s
}

func (h *Heap) used() int64 { return h.stats.Live + h.allocated.Load() - h.allocatedBefore }

// Close returns all memory to the system. After it, the only use of a Mutator is to close it. What were objects read as
// zeros, for as long as Go can reach the lease.
func (h *Heap) Close(lease *mem.Lease) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return errors.New("heap is already closed")
	}
	h.closed = true
	return h.space.pool.backing.close(h.space.pool.top, lease)
}
