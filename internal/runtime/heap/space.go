package heap

import (
	"iter"

	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/view"
	"github.com/jitvm/jitvm/layout"
)

const (
	// A granule is minCell bytes, so that at most one cell starts in each.
	granulesPerPage  = pageSize / minCell
	markWordsPerPage = granulesPerPage / 64
)

// A page describes one page of a span, and is all zero for a free one.
type page struct {
	cellSize int   // or mixedSizes
	first    int32 // the span's first page
	dirty    bool  // the page needed zeroing when the span was made

	// The rest is set only in a span's first page.
	class   sizeClass
	young   bool
	sorted  uint8 // the value of space.survivors when the span was made or last sorted
	home    homeID
	cramped bool // its gaps were small when it was last swept
	pages   int32
}

// A span is named by the index of its first page.
type span int32

// A space is the heap's memory: the pages, and the tables that describe them.
type space struct {
	pool   pagePool
	pages  []page
	cards  mem.Addr    // biased, as layout.GCEnvCards says
	starts []cellStart // for each granule of a mixed span

	// Each bitmap has a bit for every granule. marks[survivors] holds the result of the last cycle, and a minor
	// cycle adds to it. A major cycle fills the other, which sorting has cleared.
	marks     [2]bitmap
	survivors uint8

	maxPages  int
	overdraft int // pages that may be used beyond maxPages, to make up for gaps
	slack     int // pages that gaps may waste before other sizes prefer them to free pages

	crampedPages int // that have gone to crampedHome since the last major cycle

	young    []span
	aged     []span // were young when a minor cycle ended, and have not been sorted since
	occupied int    // the pages in use when those last had been
	// An old span with free cells is in at most one of these lists.
	homes   []*home
	filed   [largeClass][]span // by the largest class that its gaps serve well
	stripes int                // the number that lanes have been given, lowest first, in this cycle
	// The pages in [unsorted, unsortedEnd) have not been looked at since the last major cycle.
	unsorted, unsortedEnd int
	poison                bool
}

func newSpace(maxBytes int, poison bool) (*space, error) {
	s := &space{maxPages: maxBytes / pageSize, poison: poison, homes: []*home{commonHome: {}, crampedHome: {taken: true}}}
	if err := s.pool.init(maxBytes); err != nil {
		return nil, err
	}
	b := &s.pool.backing
	s.pages = mem.Slice[page](b.pages.start, b.size)
	s.cards = b.cards.start - s.pool.base>>layout.CardShift
	s.starts = mem.Slice[cellStart](b.starts.start, b.size*granulesPerPage)
	for i, marks := range b.marks {
		s.marks[i] = mem.Slice[uint64](marks.start, b.size*markWordsPerPage)
	}
	return s, nil
}

func (s *space) pageOf(a mem.Addr) *page { return &s.pages[(a-s.pool.base)>>pageShift] }
func (s *space) granule(a mem.Addr) int  { return int((a - s.pool.base) / minCell) }

// sizeOf returns the size of the cell that starts at an address.
func (s *space) sizeOf(cell mem.Addr) int {
	if size := s.pageOf(cell).cellSize; size != mixedSizes {
		return size
	}
	return s.starts[s.granule(cell)].size()
}

// bounds returns the addresses of a span's cells.
func (s *space) bounds(sp span) (start, end mem.Addr) {
	p := &s.pages[sp]
	bytes := int(p.pages) * pageSize
	if p.class != mixedClass {
		bytes -= bytes % p.cellSize
	}
	start = s.pool.address(int(sp))
	return start, start.Add(bytes)
}

// marksOf returns a span's part of a bitmap. A large object needs only the first word.
func (s *space) marksOf(sp span, which uint8) bitmap {
	words := 1
	if p := &s.pages[sp]; p.class != largeClass {
		words = int(p.pages) * markWordsPerPage
	}
	return s.marks[which][int(sp)*markWordsPerPage:][:words]
}

// arrayOf returns the carded array that has a slot.
func (s *space) arrayOf(slot mem.Addr) mem.Addr {
	p := s.pageOf(slot)
	if p.cellSize != mixedSizes {
		return slot - (slot-s.pool.address(int(p.first)))%mem.Addr(p.cellSize)
	}
	card := slot &^ (cardSize - 1)
	for s.starts[s.granule(card)] == noStart {
		card -= cardSize
	}
	return card
}

// isCell reports whether a cell starts at a, which lies in a span.
func (s *space) isCell(sp span, a mem.Addr) bool {
	size := s.pages[sp].cellSize
	if size == mixedSizes {
		return s.starts[s.granule(a)].isAt(a)
	}
	start, end := s.bounds(sp)
	return a < end && (a-start)%mem.Addr(size) == 0
}

// isObject reports whether a, which may be any bits, is an object that is safe to trace.
func (s *space) isObject(a mem.Addr) bool {
	if a-s.pool.base >= mem.Addr(s.pool.top)<<pageShift || s.pageOf(a).cellSize == 0 {
		return false
	}
	sp := span(s.pageOf(a).first)
	if !s.isCell(sp, a) {
		return false
	}
	if s.pages[sp].young {
		return mem.At[view.Object](a).Class != 0
	}
	return s.marks[s.survivors].has(s.granule(a))
}

// objects yields a span's objects, lowest first.
func (s *space) objects(sp span) iter.Seq[mem.Addr] {
	return func(yield func(mem.Addr) bool) {
		step := s.pages[sp].cellSize
		if step == mixedSizes {
			step = layout.ObjectGranule
		}
		for at, end := s.bounds(sp); at < end; at = at.Add(step) {
			if s.isObject(at) && !yield(at) {
				return
			}
		}
	}
}

// acquire makes a span young, for a thread to sweep. Pages beyond the limit are taken only as far as extra allows. used is
// the bytes of the cells that are not known to be free.
func (s *space) acquire(l *lane, r request, extra, used int) choice {
	if l.home == commonHome && l.busy() {
		s.settle(l)
	}
	c := l.takeAhead(r.class)
	if !c.ok {
		c = s.choose(l, r, extra, used)
	}
	if !c.ok {
		return c
	}
	p := &s.pages[c.span]
	if p.class != r.class {
		s.mix(c.span)
	}
	l.took(r.class, p.pages)
	p.young, p.home = true, l.home
	s.young = append(s.young, c.span)
	return c
}

// choose prefers a span of the class itself. Free pages are quicker to fill than the gaps of other sizes or other threads, so
// those come first only once they waste much.
func (s *space) choose(l *lane, r request, extra, used int) choice {
	class := r.class
	cellSize, pages := class.geometry(r.size)
	for noPages := false; ; {
		s.sortSome(pages*sortRate, false)
		s.sortAged(pages * sortRate)
		sorted := s.unsorted == s.unsortedEnd && len(s.aged) == 0
		if c := s.nextOld(l, class, noPages || sorted && s.waste(used) >= s.slack); c.ok {
			return c
		}
		if sp, ok := s.newSpan(l, class, cellSize, pages, extra); ok {
			return choice{span: sp, fresh: true, ok: true}
		}
		if noPages && !s.fileSome() {
			return choice{}
		}
		noPages = sorted
	}
}

// nextOld returns an old span with gaps for a class. If thrifty is set, it may be one of another class or another thread.
func (s *space) nextOld(l *lane, class sizeClass, thrifty bool) choice {
	sp, ok := s.nextPartial(l, class, thrifty)
	if !ok && thrifty {
		sp, ok = s.nextFiled(class)
	}
	return choice{span: sp, ok: ok}
}

// newSpan makes a span of free pages. What is left of the reserve stays committed beyond it.
func (s *space) newSpan(l *lane, class sizeClass, cellSize, pages, extra int) (sp span, ok bool) {
	if s.pool.usedCount+pages > s.maxPages+s.overdraft+extra {
		return 0, false
	}
	first, pages, ok := s.nextPages(l, class, pages)
	if !ok || s.pool.backing.commit(first+pages+reservePages-extra) != nil {
		return 0, false
	}
	for i := first; i < first+pages; i++ {
		s.pages[i].dirty = s.pool.take(i)
	}
	return s.describe(first, pages, class, cellSize), true
}

// describe makes pages that are in use into one span.
func (s *space) describe(first, pages int, class sizeClass, cellSize int) span {
	for i := first; i < first+pages; i++ {
		s.pages[i] = page{cellSize: cellSize, first: int32(first), dirty: s.pages[i].dirty}
	}
	p := &s.pages[first]
	p.class, p.pages, p.sorted = class, int32(pages), s.survivors
	return span(first)
}

func (s *space) free(first, pages int) {
	clear(s.pages[first:][:pages])
	s.pool.give(first, pages)
}

// waste returns the pages in use beyond those that so many live bytes would fill.
func (s *space) waste(live int) int { return max(s.pool.usedCount-(live+pageSize-1)/pageSize, 0) }

// overdraw lets the heap have as many pages beyond its limit as gaps waste, and returns the bytes that this adds.
func (s *space) overdraw(live int) (gained int) {
	before := s.overdraft
	s.overdraft = s.waste(live)
	return (s.overdraft - before) * pageSize
}
