package heap

// Marking is shared between processors. The thread that has stopped the world is the leader, and marks alone until another
// asks for work. Helpers are the threads that wait for the stop to end, and goroutines that the leader summons once it has
// marked for a while. Each has a Marker of its own, and puts half of its work on offer whenever another has none.
//
// The leader never waits for a helper to arrive, only for those that hold work. Before it goes on it recalls them and takes
// over what they have left and found, so the rest of the collector sees one marker.
//
// Two markers may both find an object unmarked, and both scan it. That does no harm: they store the same color, and the
// bitmap tells the second one not to count the object.

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jitvm/jitvm/internal/runtime/lock"
	"github.com/jitvm/jitvm/internal/runtime/mem"
)

const (
	// maxCrew is the most markers at work at once. More would queue for the crew's lock.
	maxCrew = 16
	// shareWork is the marking done between two looks at whether another marker wants work.
	shareWork = 256
	// An offer has between minOffer and maxOffer references.
	minOffer, maxOffer = 8, 256
	// summonAfter is how long the leader marks before it pays for waking a processor, unless it is behind.
	summonAfter = 100 * time.Microsecond
	// patience is how long the leader spins for a helper, and linger how long a goroutine spins for work. That spans the
	// time between the slices of a cycle.
	patience, linger = 50 * time.Microsecond, 300 * time.Microsecond
)

// A crew shares out the work of marking.
type crew struct {
	_        [mem.CacheLine]byte // helpers watch the flags, and must not take the line of what the leader writes
	size     int32               // the most helpers
	behind   bool                // the last slice left work undone
	summoned atomic.Int32
	busy     atomic.Int32 // the helpers that hold work
	working  sync.WaitGroup
	wanted   atomic.Bool // some marker has no work
	open     atomic.Bool // helpers may work
	stocked  atomic.Bool // there is work that they may take

	mu      lock.Mutex[lock.Leaf]
	leader  *Marker
	grey    *greyLists
	greyDue bool // whether the leader has come to the grey lists
	offered workList
	idle    []*Marker
}

func (c *crew) init(leader *Marker, grey *greyLists) {
	c.size = int32(min(runtime.GOMAXPROCS(0), maxCrew) - 1)
	c.leader, c.grey = leader, grey
}

// Assist is for a thread that waits for a stop to end. It marks if there is work to share, and reports whether there was.
func (h *Heap) Assist() bool { return h.crew.assist() }

// drain is for the leader. It reports whether the markers ran out of work within a budget.
func (c *crew) drain(start time.Time, b budget) bool {
	m := c.leader
	c.wanted.Store(false)
	c.greyDue = false
	defer c.recall()
	for work := b.work; ; {
		step := min(work, clockWork)
		if m.shared {
			step = min(work, shareWork)
		}
		if !m.trace(step) && !c.awaitOffer() {
			c.recall()
			if !m.hasWork() && c.grey.full.count == 0 {
				c.behind = false
				return true
			}
		}
		work -= step
		took := time.Since(start)
		if work <= 0 || took >= b.time {
			c.behind = true
			return false
		}
		if c.wanted.Load() {
			c.share(m)
		} else if (c.behind || took > summonAfter) && c.hasSurplus(m) {
			c.summon()
		}
	}
}

// hasSurplus reports whether a marker could give another something to do.
func (c *crew) hasSurplus(m *Marker) bool {
	return len(m.stack) >= 2*minOffer || len(m.arrays) > 0 || !m.shared && c.greyDue && c.grey.full.count > 0
}

func (c *crew) summon() {
	if c.busy.Load() < c.size && c.summoned.Load() < c.size {
		c.summoned.Add(1)
		go c.serve()
	}
}

func (c *crew) serve() {
	defer c.summoned.Add(-1)
	for since := time.Now(); time.Since(since) < linger; runtime.Gosched() {
		if c.assist() {
			since = time.Now()
		}
	}
}

func (c *crew) want() {
	if !c.wanted.Load() { // a store would take the cache line from those at work
		c.wanted.Store(true)
	}
}

// share puts half of a marker's work on offer. The leader's first offer opens the work to helpers.
func (c *crew) share(m *Marker) {
	if !c.hasSurplus(m) {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if !m.shared {
		m.shared = true
		c.open.Store(true)
	}
	m.giveHalf(&c.offered)
	c.wanted.Store(false)
	c.takeStock()
}

func (c *crew) takeStock() {
	c.stocked.Store(c.open.Load() && (!c.offered.empty() || c.greyDue && c.grey.full.count > 0))
}

// supply gives a marker work that is on offer, or else entries of the grey lists, and reports false if there are none.
func (c *crew) supply(m *Marker) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer c.takeStock()
	if !c.offered.empty() {
		m.takeAll(&c.offered)
		return true
	}
	c.greyDue = c.greyDue || m == c.leader
	return c.greyDue && c.grey.consume(m.takeReported)
}

// awaitOffer is for a leader with no work. It reports false if no helper has any, or none will share it soon.
func (c *crew) awaitOffer() bool {
	for start := time.Now(); c.busy.Load() > 0 && time.Since(start) < patience; c.want() {
		if c.stocked.Load() {
			return true
		}
	}
	return false
}

func (c *crew) assist() bool {
	m := c.hire()
	if m == nil {
		c.want()
		return false
	}
	defer c.dismiss(m)
	for c.open.Load() && m.trace(shareWork) {
		if c.wanted.Load() {
			c.share(m)
		}
	}
	m.flushMarks()
	return true
}

// hire returns a marker for a helper, or nil if there is nothing for it to do.
func (c *crew) hire() *Marker {
	if !c.stocked.Load() {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.stocked.Load() || c.busy.Load() >= c.size {
		return nil
	}
	c.busy.Add(1)
	c.working.Add(1)
	m, ok := pop(&c.idle)
	if !ok {
		m = &Marker{crew: c, shared: true}
	}
	m.rules = c.leader.rules
	return m
}

func (c *crew) dismiss(m *Marker) {
	c.mu.Lock()
	c.idle = append(c.idle, m)
	c.mu.Unlock()
	c.working.Done()
	c.busy.Add(-1)
}

// recall ends the sharing, and gives the leader all that the helpers have left and found.
func (c *crew) recall() {
	m := c.leader
	if !m.shared {
		return
	}
	c.mu.Lock()
	c.open.Store(false)
	c.takeStock()
	c.mu.Unlock()
	m.flushMarks()
	for start := time.Now(); c.busy.Load() > 0 && time.Since(start) < patience; {
	}
	c.working.Wait()

	m.shared = false
	m.takeAll(&c.offered)
	for _, helper := range c.idle {
		m.absorb(helper)
	}
}

func (m *Marker) absorb(helper *Marker) {
	m.takeAll(&helper.workList)
	m.references = append(m.references, helper.references...)
	for _, id := range helper.groups.pending {
		m.MarkGroup(id)
	}
	m.keptSoft = m.keptSoft || helper.keptSoft
	m.bytes += helper.bytes
	m.work += helper.work
	helper.references, helper.groups.pending = helper.references[:0], helper.groups.pending[:0]
	helper.keptSoft, helper.bytes, helper.work = false, 0, 0
}
