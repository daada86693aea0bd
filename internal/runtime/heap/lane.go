package heap

import (
	"math/bits"
	"slices"

	"github.com/jitvm/jitvm/layout"
)

const (
	// A stripe is the pages of one word of the pool's bitmap.
	stripePages = 64
	// busyPages is what a thread must take in one cycle to count as busy in it and the next.
	busyPages = 32
	// A class that has one part in hotShare of a busy thread's pages gets spans of widePages, to come for the lock less often.
	hotShare, widePages = 3, 4
	// maxHomes is the most threads whose survivors are kept apart, and two more.
	maxHomes = 64
)

// A lane keeps the spans of a busy thread next to each other, and away from those of other busy threads. Otherwise each
// would prefetch what another is writing. It only steers the choice: any thread may take any free page.
//
// It also has the span that each buffer will get next, so that allocation can prefetch that while it fills the present one.
// Zeroing a span then finds it in the cache, and the wait for memory has overlapped with the program's work.
type lane struct {
	taken   int // pages, in this cycle
	runs    int // the gaps that it has been given in this cycle
	wasBusy bool
	stripe  int // one more than the stripe that fresh pages come from, or 0
	home    homeID

	// These count pages too, but are halved and not cleared when a cycle ends.
	lately   int32
	latelyOf [largeClass + 1]int32

	ahead [layout.BufferCount]choice
}

// A choice is a span for a thread to sweep. It is fresh if its pages were free.
type choice struct {
	span      span
	fresh, ok bool
}

// A home lists the old spans with free cells that one busy thread filled last. Their survivors are likely to be that thread's,
// so another that filled the gaps would write to the cache lines that it reads.
type home struct {
	partial [mixedClass + 1][]span // by class
	taken   bool
}

// A homeID is an index of space.homes.
type homeID uint8

const (
	// commonHome is never taken, and serves the threads that have no home.
	commonHome homeID = iota
	// crampedHome is always taken, by no thread. It has spans whose gaps are slow to fill, so that they are used last.
	crampedHome
)

func (l *lane) busy() bool { return l.wasBusy || l.taken >= busyPages }

// settle gives a busy lane a home.
func (s *space) settle(l *lane) {
	vacant := 1 + slices.IndexFunc(s.homes[1:], func(h *home) bool { return !h.taken })
	if vacant == 0 && len(s.homes) < maxHomes {
		vacant, s.homes = len(s.homes), append(s.homes, new(home))
	}
	l.home = homeID(vacant)
	s.homes[vacant].taken = vacant != 0
}

func (s *space) vacate(l *lane) { s.homes[l.home].taken, l.home = false, commonHome }

// nextPartial returns an old span with free cells. It is from another thread's home only if intrude is set.
func (s *space) nextPartial(l *lane, class sizeClass, intrude bool) (sp span, ok bool) {
	sp, ok = pop(&s.homes[l.home].partial[class])
	for _, h := range s.homes {
		if !ok && (intrude || !h.taken) {
			sp, ok = pop(&h.partial[class])
		}
	}
	return sp, ok
}

// nextPages returns a free run of at least n pages.
func (s *space) nextPages(l *lane, class sizeClass, n int) (first, pages int, ok bool) {
	used := s.pool.used
	// Where memory is short, it is packed as tightly as can be. A stripe that is not sorted yet would be passed over.
	if n > 1 || !l.busy() || len(s.aged) > 0 || s.pool.usedCount+stripePages > s.maxPages/2 {
		first, ok = s.pool.find(n)
		return first, n, ok
	}
	for l.stripe == 0 || ^used[l.stripe-1] == 0 {
		if s.stripes == len(used) {
			first, ok = s.pool.find(n)
			return first, n, ok
		}
		s.stripes++
		l.stripe = s.stripes
	}
	first = (l.stripe-1)*stripePages + bits.TrailingZeros64(^used[l.stripe-1])
	if l.latelyOf[class]*hotShare >= l.lately {
		n = used.nextSet(first, min(first+widePages, l.stripe*stripePages)) - first
	}
	return first, n, true
}

func (l *lane) took(class sizeClass, pages int32) {
	l.taken += int(pages)
	l.lately += pages
	l.latelyOf[class] += pages
}

// takeAhead returns the span that a lane has set aside for a class, if there is one.
func (l *lane) takeAhead(class sizeClass) (c choice) {
	if class.buffered() {
		c, l.ahead[class] = l.ahead[class], choice{}
	}
	return c
}

// lookAhead sets a span aside for a class that is likely to need one, and returns its distance from the present span, or 0.
func (s *space) lookAhead(l *lane, r request, present span, used int) (distance int) {
	const often = 4 // pages
	if !r.class.buffered() || !l.busy() || l.latelyOf[r.class] < often {
		return 0
	}
	next := s.choose(l, r, 0, used)
	if !next.ok {
		return 0
	}
	l.ahead[r.class] = next
	return int(next.span-present) * pageSize
}

// endLane gives back what a lane has set aside, when a cycle or its thread ends.
func (s *space) endLane(l *lane) {
	for class := range sizeClass(len(l.ahead)) {
		if c := l.takeAhead(class); c.fresh {
			s.free(int(c.span), int(s.pages[c.span].pages))
		} else if c.ok {
			s.listPartial(c.span)
		}
	}
	l.lately /= 2
	for class := range l.latelyOf {
		l.latelyOf[class] /= 2
	}
	l.taken, l.runs, l.wasBusy, l.stripe = 0, 0, l.taken >= busyPages, 0
	if !l.wasBusy {
		s.vacate(l)
	}
}
