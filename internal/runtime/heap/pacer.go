package heap

import "time"

const (
	// sliceTime leaves room, within a pause of 1 ms, for the roots and for ending a cycle.
	sliceTime = 400 * time.Microsecond
	// markRate is the number of bytes marked for each byte allocated during a cycle, unless memory is short.
	markRate = 8

	// minNursery is for each busy thread, so that more of them do not make the world stop more often.
	minNursery = 4 << 20
	maxNursery = 112 << 20
	// threadNursery is added for each thread, which takes whole pages however little it allocates.
	threadNursery = 128 << 10
	// nurseryPerWork is the allocation that makes one unit of a minor cycle's work negligible.
	nurseryPerWork = 1024

	// minGrowth is the least that old objects may grow by between major cycles, memory permitting.
	minGrowth = 64 << 20
	// majorEvery forces a major cycle after this many times the old objects' size has been allocated, so that old
	// garbage goes even if nothing is promoted.
	majorEvery = 256

	// Old garbage cuts free memory into gaps, each of which costs allocation as much time as marking runCost bytes takes. A major
	// cycle is due once the gaps that are new since the last have cost as much as it would. majorCost is its fixed part.
	runCost, majorCost = 128, 4 << 20

	// keepTime is how long memory stays committed after it was last needed. Programs go through phases, and taking a
	// page back from the system costs far more than zeroing it.
	keepTime = 3 * time.Second

	// A collection of a full heap is futile if it frees less than one part in futileShare.
	futileShare = 50
	maxFutile   = 3
)

// A pacer decides when to collect. Its clock is the number of bytes allocated.
type pacer struct {
	maxBytes  int
	nextSlice int
	sliceTime time.Duration
	rate      int
	overdue   int // the clock by which the cycle should have ended

	nursery   int // the allocation between minor cycles, if there is room
	live      int
	liveLimit int // the value of live that starts a major cycle
	lastMajor int
	futile    int

	ended     int     // the clock when the last cycle ended
	leastRuns float64 // the fewest gaps for each byte that a cycle has had since the last major one, which that cannot remove
	extraRuns int     // the gaps beyond those, since then

	kept   int // the largest footprint of late
	keptAt time.Time
}

// An outcome is what the pacer learns from a cycle.
type outcome struct {
	allocated, live, work, threads, busy int
	runs                                 int // the gaps that were allocated in
	occupied                             int // bytes of the pages that the survivors of a minor cycle kept in use, this one or the one before
}

func newPacer(maxBytes int) pacer {
	p := pacer{maxBytes: maxBytes}
	p.cycleEnded(majorCycle, outcome{})
	return p
}

func (p *pacer) room() int { return max(p.maxBytes-p.live, pageSize) }

func (p *pacer) cycleBegan(kind cycleKind, allocated int) {
	expected := p.nursery
	if kind == majorCycle {
		expected = p.live
	}
	p.rate = max(markRate, 2*expected/p.room())
	p.sliceTime = sliceTime
	p.overdue = allocated + 2*expected/p.rate + minNursery
}

// sliceEnded lets the program allocate in proportion to what a slice has marked.
func (p *pacer) sliceEnded(marked int) {
	p.nextSlice += max(marked/p.rate, pageSize)
	if p.nextSlice > p.overdue {
		// The program makes work faster than slices do it. Longer pauses are the only way to finish.
		p.sliceTime = min(p.sliceTime+p.sliceTime/4, time.Hour)
	}
}

func (p *pacer) cycleEnded(kind cycleKind, o outcome) {
	p.live = o.live
	if kind == majorCycle {
		p.lastMajor = o.allocated
		p.leastRuns, p.extraRuns = 1, 0
		p.liveLimit = p.live + max(min(max(p.live*2/5, minGrowth), p.room()/2), min(minGrowth, p.maxBytes/futileShare))
	} else {
		p.resizeNursery(o)
		p.countRuns(o.runs, o.allocated-p.ended)
	}
	p.ended = o.allocated
	// The nursery may borrow the room that old objects have not grown into yet.
	limit := min(maxNursery/2+max(p.liveLimit-p.live, 0), maxNursery, p.maxBytes/4)
	p.nursery = min(max(p.nursery, max(o.busy, 1)*minNursery+o.threads*threadNursery), limit)
	p.nextSlice = o.allocated + max(min(p.nursery, p.room()/2), min(minNursery, p.maxBytes/futileShare))
	if p.majorDue(o.allocated) {
		p.nextSlice = o.allocated + pageSize
	}
	need := p.footprint()
	if kind == minorCycle {
		// Where survivors are scattered, the nursery's pages come on top of theirs.
		need = max(need, o.occupied+p.nursery)
	}
	if now := time.Now(); need >= p.kept || now.Sub(p.keptAt) > keepTime {
		p.kept, p.keptAt = need, now
	}
}

// resizeNursery follows a minor cycle's work. A small nursery stays in the cache, but a large one gives objects time to die.
func (p *pacer) resizeNursery(o outcome) {
	wanted, least := o.work*nurseryPerWork, p.nursery*3/4
	if o.busy > 1 { // a pause holds them all up, and marking gains less from their processors than they do
		wanted, least = 2*wanted, p.nursery*15/16
	}
	p.nursery = min(max(wanted, least), 2*p.nursery)
}

func (p *pacer) countRuns(runs, bytes int) {
	if bytes > 0 {
		p.leastRuns = min(p.leastRuns, float64(runs)/float64(bytes))
		p.extraRuns += runs - int(p.leastRuns*float64(bytes))
	}
}

func (p *pacer) majorDue(allocated int) bool {
	cluttered := p.extraRuns*runCost >= p.live+majorCost
	return p.live >= p.liveLimit || cluttered || (allocated-p.lastMajor)/majorEvery > max(p.live, minNursery)
}

// footprint returns the memory that the heap will need by the end of the next major cycle. More is not worth keeping.
func (p *pacer) footprint() int {
	peak := max(p.live, p.liveLimit)
	return min(peak+peak/markRate+min(p.nursery, maxNursery/2), p.maxBytes)
}

// worthwhile judges the bytes freed from a full heap.
func (p *pacer) worthwhile(freed int) bool {
	if freed < p.maxBytes/futileShare {
		return false
	}
	p.futile = 0
	return true
}

// thrashing counts a futile collection, and reports whether it is time to give up.
func (p *pacer) thrashing() bool {
	p.futile = (p.futile + 1) % maxFutile
	return p.futile == 0
}
