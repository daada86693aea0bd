package heap

import (
	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/view"
	"github.com/jitvm/jitvm/layout"
)

// releaseRate bounds the pages that one refill returns to the system, and so the time that it takes.
const releaseRate = 64

// Mutator is one thread's access to the heap. Only that thread uses it, and only while it counts as running.
type Mutator struct {
	heap   *Heap
	thread *view.Thread
	stop   func(work func())
	grey   *greyChunk
	lane   lane
	// held are the buffers that generated code does not see: those of the bigger classes, and under stress the cells
	// that have not been rationed out yet.
	held [largeClass + 1]view.Buffer
}

// NewMutator fills in a thread's collector state and allocation buffers. stop must run work with every other thread
// stopped; it may first park the caller for another thread's stop.
func (h *Heap) NewMutator(t *view.Thread, stop func(work func())) *Mutator {
	m := &Mutator{heap: h, thread: t, stop: stop}
	t.MemArea = h.space.pool.base
	t.GCEnv = view.GCEnv{White: h.marker.white(), Cards: h.space.cards}
	for class := range t.Buffers {
		t.Buffers[class] = view.Buffer{CellSize: uint64(cellSizes[class])}
	}
	for granules := range t.BufferOfSize {
		offset, _, _ := BufferOffset(granules * layout.ObjectGranule)
		t.BufferOfSize[granules] = uint16(offset)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	m.startGrey()
	h.mutators[m] = struct{}{}
	return m
}

// Close hands the thread's buffers and grey list back to the heap.
func (m *Mutator) Close() {
	h := m.heap
	h.mu.Lock()
	defer h.mu.Unlock()
	if _, open := h.mutators[m]; open && !h.closed {
		m.emptyBuffers() // their cells stay counted, since only a cycle can hand them out again
		h.space.endLane(&m.lane)
		h.space.vacate(&m.lane)
		m.submitGrey()
	}
	delete(h.mutators, m)
}

// Alloc returns a zeroed cell of at least size bytes, and may collect first. The caller writes the header before its
// next sync point. Alloc fails only after a full collection that also cleared soft references.
func (m *Mutator) Alloc(size int) (mem.Addr, bool) {
	if uint(size) <= layout.MaxBufferedSize {
		if b := &m.thread.Buffers[bufferedClassOf(size)]; b.Cursor < b.Limit {
			return bump(b), true
		}
	}
	return m.allocSlow(size)
}

func (m *Mutator) allocSlow(size int) (mem.Addr, bool) {
	r := m.request(size)
	if ready(r.buffer) {
		return bump(r.buffer), true
	}
	m.payForAllocation()
	// Another thread's cycle may empty the buffer again before stop returns.
	for !m.supply(r, 0) {
		rescued := false
		m.pause(func() { rescued = m.rescue(r) })
		if !rescued {
			return 0, false
		}
	}
	return bump(r.buffer), true
}

// AllocReserved is like Alloc, but never collects and may use a small reserve beyond MaxBytes. It is for building the
// error that reports a full heap.
func (m *Mutator) AllocReserved(size int) (mem.Addr, bool) {
	r := m.request(size)
	if !m.supply(r, reservePages) {
		return 0, false
	}
	return bump(r.buffer), true
}

// A request is an allocation in progress.
type request struct {
	size   int
	class  sizeClass
	buffer *view.Buffer
}

func (m *Mutator) request(size int) request {
	// An absurd size becomes one that merely fits in no heap.
	size = int(min(uint(size), 2*maxHeap))
	class := classOf(size)
	if class.buffered() {
		return request{size, class, &m.thread.Buffers[class]}
	}
	return request{size, class, &m.held[class]}
}

// supply makes a request's buffer ready without collecting, using up to extra pages beyond the limit.
func (m *Mutator) supply(r request, extra int) bool {
	if m.heap.stress != nil && r.class.buffered() {
		return ready(r.buffer) || m.ration(r, extra)
	}
	return ready(r.buffer) || m.refill(r, extra)
}

func (m *Mutator) refill(r request, extra int) bool {
	h := m.heap
	c, ahead := m.acquire(r, extra)
	if !c.ok {
		return false
	}
	bytes, runs := h.space.sweep(c, r.class, r.buffer)
	r.buffer.Ahead = int64(ahead)
	m.lane.runs += runs
	h.allocated.Add(int64(bytes))
	return ready(r.buffer)
}

// acquire returns a span to sweep, and the distance from it to the one after.
func (m *Mutator) acquire(r request, extra int) (c choice, ahead int) {
	h := m.heap
	h.mu.Lock()
	defer h.mu.Unlock()
	// With an overdraft, the limit on pages is no limit on objects.
	used := int(h.used())
	if used+r.size > h.config.MaxBytes+extra*pageSize {
		return c, 0
	}
	c = h.space.acquire(&m.lane, r, extra, used)
	if c.ok {
		ahead = h.space.lookAhead(&m.lane, r, c.span, used)
	}
	h.space.pool.release(h.pacer.kept/pageSize, releaseRate+r.size/pageSize)
	return c, ahead
}

func (m *Mutator) emptyBuffers() (unused int) {
	for _, buffers := range [][]view.Buffer{m.thread.Buffers[:], m.held[:]} {
		for i := range buffers {
			unused += empty(&buffers[i])
		}
	}
	return unused
}
