package heap

import (
	"math"
	"time"
)

type cycleKind uint8

const (
	noCycle cycleKind = iota
	minorCycle
	majorCycle
)

// clockWork is the marking done between two looks at the clock.
const clockWork = 1024

// A budget limits a slice of marking.
type budget struct {
	time time.Duration
	work int
}

func unlimited() budget { return budget{math.MaxInt64, math.MaxInt} }

// Collect runs a complete major cycle, and returns spare pages to the system.
func (m *Mutator) Collect() {
	h := m.heap
	m.pause(func() { h.collectAll(false) })
	h.mu.Lock()
	defer h.mu.Unlock()
	h.space.pool.release(h.pacer.footprint()/pageSize, math.MaxInt)
}

// pause runs work with the world stopped, and counts the time.
func (m *Mutator) pause(work func()) { m.pauseIf(func() bool { return true }, work) }

// pauseIf is like pause, but asks once the world has stopped: another thread may have done the work meanwhile.
func (m *Mutator) pauseIf(needed func() bool, work func()) {
	h := m.heap
	m.stop(func() {
		if !needed() {
			return
		}
		start := time.Now()
		work()
		took := time.Since(start)
		if h.stress != nil {
			h.stress.charge(start)
		}
		h.mu.Lock()
		defer h.mu.Unlock()
		h.stats.Pauses++
		h.stats.TotalPause += took
		h.stats.MaxPause = max(h.stats.MaxPause, took)
	})
}

// payForAllocation does the marking that allocation so far has made due.
func (m *Mutator) payForAllocation() {
	h := m.heap
	if h.stress != nil {
		m.stressPause()
	}
	// One thread pays for all. If each queued for a stop of its own, the cost would be the square of their number.
	if !h.sliceDue() || !h.paying.CompareAndSwap(false, true) {
		return
	}
	defer h.paying.Store(false)
	for h.sliceDue() {
		m.pauseIf(h.sliceDue, h.pacedSlice)
	}
}

func (h *Heap) sliceDue() bool { return int(h.allocated.Load()) >= h.pacer.nextSlice }

func (h *Heap) pacedSlice() {
	if h.cycle == noCycle {
		h.begin(minorCycle)
	}
	before := h.marker.bytes
	if !h.slice(budget{h.pacer.sliceTime, math.MaxInt}) {
		h.pacer.sliceEnded(h.marker.bytes - before)
	} else if h.pacer.majorDue(int(h.allocated.Load())) {
		// The grey lists are empty now, so starting costs next to nothing.
		h.begin(majorCycle)
	}
}

// collectAll finishes the cycle in progress, whose marks may be out of date, and then runs a whole major one.
func (h *Heap) collectAll(clearSoft bool) {
	if h.cycle != noCycle {
		h.slice(unlimited())
	}
	h.begin(majorCycle)
	h.marker.clearSoft = clearSoft
	h.slice(unlimited())
	h.marker.clearSoft = false
	h.mu.Lock()
	defer h.mu.Unlock()
	h.space.sortAll(true)
}

// rescue collects ever harder until a request can be met. A collection that frees next to nothing does not count as
// success, since the program would only be back at once.
func (m *Mutator) rescue(r request) bool {
	h := m.heap
	if m.supply(r, 0) {
		return true
	}
	used := h.Stats().Used
	gained := 0 // by an overdraft
	recovered := func() bool { return h.pacer.worthwhile(int(used-h.Stats().Used)+gained) && m.supply(r, 0) }
	if h.cycle == noCycle {
		h.begin(minorCycle)
	}
	h.slice(unlimited())
	if recovered() {
		return true
	}
	h.collectAll(false)
	if recovered() {
		return true
	}
	gained = h.overdraw()
	if recovered() {
		return true
	}
	if h.marker.keptSoft {
		h.collectAll(true)
		gained += h.overdraw()
		if recovered() {
			return true
		}
	}
	return !h.pacer.thrashing() && m.supply(r, 0)
}

func (h *Heap) overdraw() (gained int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.space.overdraw(int(h.stats.Live))
}

func (h *Heap) begin(kind cycleKind) {
	h.cycle = kind
	h.marker.bytes, h.marker.work = 0, 0
	h.pacer.cycleBegan(kind, int(h.allocated.Load()))
	if kind == minorCycle {
		return
	}
	h.gatherGrey()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.space.sortAll(false)
	h.marker.unmarkAll(&h.grey)
	for m := range h.mutators {
		m.thread.GCEnv.White = h.marker.white()
	}
}

// slice marks within a budget, and reports whether that ended the cycle.
func (h *Heap) slice(b budget) (ended bool) {
	start := time.Now()
	h.gatherGrey()
	// With thousands of threads, visiting them would use up the slice.
	b.time = max(b.time, 4*time.Since(start))
	// An attempt to finish is wasted unless there is time left to trace what the roots lead to.
	if !h.crew.drain(start, b) || time.Since(start) > b.time/2 {
		return false
	}
	h.config.Roots(&h.marker)
	// However long the roots took, tracing gets a share.
	if !h.crew.drain(time.Now(), budget{max(b.time-time.Since(start), b.time/4), b.work}) {
		return false
	}
	h.end()
	return true
}

func (h *Heap) gatherGrey() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for m := range h.mutators {
		m.submitGrey()
	}
}

func (h *Heap) end() {
	h.settleReferences()
	if h.config.Unreachable != nil {
		h.config.Unreachable(&h.marker)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	busy, runs := 0, 0
	for m := range h.mutators {
		h.allocated.Add(int64(-m.emptyBuffers()))
		runs += m.lane.runs
		h.space.endLane(&m.lane)
		if m.lane.busy() {
			busy++
		}
	}
	h.space.stripes = 0
	h.allocatedBefore = h.allocated.Load()
	if h.cycle == minorCycle {
		h.space.endMinor()
		h.stats.Minor++
		h.stats.Live += int64(h.marker.bytes)
	} else {
		h.space.endMajor()
		h.stats.Major++
		h.stats.Live = int64(h.marker.bytes)
	}
	h.pacer.cycleEnded(h.cycle, outcome{
		allocated: int(h.allocatedBefore), live: int(h.stats.Live), work: h.marker.work, threads: len(h.mutators), busy: busy,
		occupied: h.space.occupied * pageSize, runs: runs,
	})
	h.aim()
	h.cycle = noCycle
}

// aim sets the space's limits for the next cycle.
func (h *Heap) aim() {
	s := h.space
	s.overdraft = min(s.overdraft, s.waste(int(h.stats.Live)))
	s.slack = max(int(h.stats.Live)/slackShare, min(minSlack, h.config.MaxBytes/maxSlackShare)) / pageSize
	if h.config.Stress {
		s.slack = 0
	}
}
