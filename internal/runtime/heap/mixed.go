package heap

// A few survivors would keep a whole span for their own size. So any class may take a span's gaps, which makes it mixed.
// The page table then no longer says where cells start or how big they are, and space.starts does, with a byte for each
// granule. It has an entry for every survivor, and none inside one. In a young span the other entries are the cells that
// were handed out; in an old one they are stale, and have no mark.
//
// Finding out what fits a span means walking its marks. That is put off until the gaps waste much, and is called filing.

import (
	"math/bits"

	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/layout"
)

const (
	// mixedClass and mixedSizes are the class and the cell size of a mixed span.
	mixedClass = largeClass + 1
	mixedSizes = -1
	// Gaps are left to their own sizes until they are one part in slackShare of what is alive, and also minSlack bytes
	// or one part in maxSlackShare of the heap.
	slackShare, minSlack, maxSlackShare = 4, 16 << 20, 16
	// fileRate is the most spans that are filed for one that is needed, as long as there are free pages too.
	fileRate = 16
)

// A cellStart describes the cell that starts in a granule: one more than its class, and in the low bit which word it starts at.
type cellStart uint8

const noStart cellStart = 0

func startOf(cell mem.Addr, class sizeClass) cellStart {
	return cellStart(class+1)<<1 | cellStart(cell/layout.WordSize&1)
}

func (c cellStart) size() int            { return cellSizes[c>>1-1] }
func (c cellStart) offset() int          { return int(c&1) * layout.WordSize }
func (c cellStart) isAt(a mem.Addr) bool { return c != noStart && int(a%minCell) == c.offset() }

// nextFiled returns an old span with gaps for a class, and leaves those with larger gaps to larger classes if it can.
func (s *space) nextFiled(class sizeClass) (sp span, ok bool) {
	if class == largeClass {
		return 0, false
	}
	if sp, ok = s.popFiled(class); !ok && s.fileSome() {
		sp, ok = s.popFiled(class)
	}
	return sp, ok
}

func (s *space) popFiled(class sizeClass) (sp span, ok bool) {
	for ; class < largeClass && !ok; class++ {
		sp, ok = pop(&s.filed[class])
	}
	return sp, ok
}

func pop[T any](list *[]T) (item T, ok bool) {
	last := len(*list) - 1
	if last < 0 {
		return item, false
	}
	item, *list = (*list)[last], (*list)[:last]
	return item, true
}

// donor returns the list whose spans are filed next. Spans that are mixed already come first, and then those of the class
// that has the most to spare.
func (s *space) donor() *[]span {
	longest := &s.homes[0].partial[0]
	for _, h := range s.homes {
		if mixed := &h.partial[mixedClass]; len(*mixed) > 0 {
			return mixed
		}
		for class := range largeClass {
			if spans := &h.partial[class]; len(*spans) > len(*longest) {
				longest = spans
			}
		}
	}
	return longest
}

// fileSome reports false if there is no span left to file.
func (s *space) fileSome() bool {
	donor := s.donor()
	for filed := range fileRate {
		sp, ok := pop(donor)
		if !ok {
			return filed > 0
		}
		if !s.trim(sp) {
			s.file(sp)
		}
	}
	return true
}

// file lists a span for the largest class whose gaps are an eighth of it. Less is not worth a sweep.
func (s *space) file(sp span) {
	var bytes [largeClass]int // in the gaps for which each class is the largest
	for start, end := range s.gaps(sp) {
		if class, ok := largestFor(start, end); ok {
			bytes[class] += int(end - start)
		}
	}
	p, total := &s.pages[sp], 0
	for class := int(largeClass) - 1; class >= 0; class-- {
		total += bytes[class]
		if total*8 >= int(p.pages)*pageSize || sizeClass(class) == p.class {
			s.filed[class] = append(s.filed[class], sp)
			return
		}
	}
}

// largestFor returns the largest class with a cell that fits a gap. All smaller ones fit too.
func largestFor(start, end mem.Addr) (class sizeClass, ok bool) {
	size := int(end - start)
	if size > layout.MaxBufferedSize {
		size = max(int(end-alignToCard(start)), layout.MaxBufferedSize)
	}
	return classOf(size+1) - 1, size >= minCell
}

func alignToCard(a mem.Addr) mem.Addr { return mem.Addr(mem.AlignUp(int(a), cardSize)) }

// mix makes an old span mixed.
func (s *space) mix(sp span) {
	p := s.pages[sp]
	if p.class == mixedClass {
		return
	}
	start, end := s.bounds(sp)
	clear(s.starts[int(sp)*granulesPerPage:][:int(p.pages)*granulesPerPage])
	s.cut(start, end, p.class)
	s.describe(int(sp), int(p.pages), mixedClass, mixedSizes)
}

// cut makes a gap of a mixed span into cells of a class, and returns their range, which may be empty.
func (s *space) cut(start, end mem.Addr, class sizeClass) (first, limit mem.Addr) {
	clear(s.starts[s.granule(start):s.granule(end)])
	if !class.buffered() {
		start = min(alignToCard(start), end)
	}
	size := mem.Addr(cellSizes[class])
	end -= (end - start) % size
	// The entries repeat after two cells, which are a whole number of granules.
	for cell := start; cell < min(start+2*size, end); cell += size {
		s.starts[s.granule(cell)] = startOf(cell, class)
	}
	entries := s.starts[s.granule(start):s.granule(end)]
	for done := int(2 * size / minCell); done < len(entries); done *= 2 {
		copy(entries[done:], entries[:done])
	}
	return start, end
}

// mixedGaps is gaps for a mixed span.
func (s *space) mixedGaps(sp span, yield func(start, end mem.Addr) bool) {
	start, end := s.bounds(sp)
	next, starts := start, s.starts[s.granule(start):]
	for i, word := range s.marksOf(sp, s.survivors) {
		for ; word != 0; word &= word - 1 {
			granule := i*64 + bits.TrailingZeros64(word)
			cell := start.Add(granule*minCell + starts[granule].offset())
			if next < cell && !yield(next, cell) {
				return
			}
			next = cell.Add(starts[granule].size())
		}
	}
	if next < end {
		yield(next, end)
	}
}

// trim frees the pages of an unlisted old span that no survivor touches, and reports whether there were any. The rest
// become mixed spans, since their cells no longer start where the pages do.
func (s *space) trim(sp span) bool {
	pages := int(s.pages[sp].pages)
	if pages == 1 {
		return false
	}
	empty := bitmap{0} // no span of cells has 64 pages
	base, limit := s.bounds(sp)
	for start, end := range s.gaps(sp) {
		first, last := int(start-base+pageSize-1)/pageSize, int(end-base)/pageSize
		if end == limit {
			last = pages
		}
		for i := first; i < last; i++ {
			empty.set(i)
		}
	}
	if empty.count() == 0 {
		return false
	}
	s.mix(sp)
	for first := 0; first < pages; {
		kept := empty.nextUnset(first, pages)
		end := empty.nextSet(kept, pages)
		if first < kept {
			s.free(int(sp)+first, kept-first)
		}
		if kept < end {
			s.listPartial(s.describe(int(sp)+kept, end-kept, mixedClass, mixedSizes))
		}
		first = end
	}
	return true
}
