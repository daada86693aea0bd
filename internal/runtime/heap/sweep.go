package heap

// Reclaiming takes two steps. Sorting counts a span's marks, and frees it, lists it as partly free, or leaves it.
// Sweeping turns the gaps between marks into zeroed runs, and waits until a thread is about to allocate there.

import (
	"iter"
	"math/bits"

	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/view"
)

const (
	// sortRate is the number of pages sorted for each page allocated, and pauseSortPages the most that a pause sorts.
	sortRate, pauseSortPages = 256, 1024
	// A span whose gaps have less than crampedGap bytes on average costs more to fill than to leave, for up to maxCramped pages.
	crampedGap, maxCramped = 512, 4 << 20 / pageSize
	// poisonWord is neither a class id nor an address, so a use of a freed cell fails at once.
	poisonWord = 0xdbdbdbdb_dbdbdbdb
)

// endMinor sorts the young spans, the only ones whose marks have changed. Of a large nursery it leaves most to allocation.
func (s *space) endMinor() {
	s.age()
	s.sortAged(pauseSortPages)
	if s.poison {
		s.sortAged(s.pool.size)
	}
}

func (s *space) age() {
	for _, sp := range s.young {
		s.pages[sp].young = false
	}
	s.aged, s.young = append(s.aged, s.young...), s.young[:0]
}

func (s *space) sortAged(pages int) {
	for pages > 0 && len(s.aged) > 0 {
		sp, _ := pop(&s.aged)
		pages -= int(s.pages[sp].pages)
		s.sort(sp, false)
		if len(s.aged) == 0 {
			s.occupied = s.pool.usedCount
		}
	}
}

// endMajor adopts the new marks. Sorting every span would take too long for a pause, so allocation does it.
func (s *space) endMajor() {
	s.age()
	s.aged = s.aged[:0]
	for _, h := range s.homes {
		for class := range h.partial {
			h.partial[class] = h.partial[class][:0]
		}
	}
	for class := range s.filed {
		s.filed[class] = s.filed[class][:0]
	}
	s.survivors ^= 1
	s.crampedPages = 0
	s.unsorted, s.unsortedEnd = 0, s.pool.top
	if s.poison {
		s.sortAll(true)
	}
}

func (s *space) sortAll(thrifty bool) { s.sortSome(s.pool.size, thrifty) }

func (s *space) sortSome(pages int, thrifty bool) {
	for end := min(s.unsorted+pages, s.unsortedEnd); s.unsorted < end; s.unsorted++ {
		sp := span(s.unsorted)
		if p := &s.pages[sp]; p.pages != 0 && p.sorted != s.survivors {
			clear(s.marksOf(sp, p.sorted))
			p.sorted, p.cramped = s.survivors, false
			if p.home == crampedHome {
				p.home = commonHome
			}
			s.sort(sp, thrifty)
		}
	}
}

// sort decides a span's fate. If memory is short and thrifty is set, even a nearly full span is worth sweeping, and its
// empty pages are worth freeing.
func (s *space) sort(sp span, thrifty bool) {
	if s.poison {
		for start, end := range s.gaps(sp) {
			words := mem.Slice[uint64](start, int(end-start)/8)
			for i := range words {
				words[i] = poisonWord
			}
		}
	}
	p := &s.pages[sp]
	live, pages := s.marksOf(sp, s.survivors).count(), int(p.pages)
	switch {
	case live == 0:
		s.free(int(sp), pages)
	case p.class == largeClass, thrifty && s.trim(sp):
	case p.class == mixedClass:
		s.listPartial(sp)
	default:
		cells := pages * pageSize / p.cellSize
		if free := cells - live; free > 0 && (thrifty || free*8 >= cells) {
			s.listPartial(sp)
		}
	}
}

func (s *space) listPartial(sp span) {
	p := &s.pages[sp]
	if p.cramped && p.home != crampedHome && s.crampedPages < maxCramped {
		p.home = crampedHome
		s.crampedPages += int(p.pages)
	}
	spans := &s.homes[p.home].partial[p.class]
	*spans = append(*spans, sp)
}

// gaps yields the ranges of a span's cells that hold no survivor.
func (s *space) gaps(sp span) iter.Seq2[mem.Addr, mem.Addr] {
	return func(yield func(start, end mem.Addr) bool) {
		if s.pages[sp].class == mixedClass {
			s.mixedGaps(sp, yield)
			return
		}
		start, end := s.bounds(sp)
		cellSize := mem.Addr(s.pages[sp].cellSize)
		next := start
		for i, word := range s.marksOf(sp, s.survivors) {
			for ; word != 0; word &= word - 1 {
				// The marked cell starts in either half of the bit's bytes, so it contains the last of them.
				inside := start.Add((i*64+bits.TrailingZeros64(word))*minCell + minCell - 1)
				if gap := inside - next; gap >= cellSize {
					cell := inside - gap%cellSize
					if !yield(next, cell) {
						return
					}
					next = cell
				}
				next += cellSize
			}
		}
		if next < end {
			yield(next, end)
		}
	}
}

// sweep fills a buffer with free cells of a class, from a span that the caller has acquired, and returns their total size and
// the number of gaps that they lie in.
func (s *space) sweep(c choice, class sizeClass, b *view.Buffer) (bytes, runs int) {
	sp := c.span
	cellSize := s.pages[sp].cellSize
	mixed := cellSize == mixedSizes
	if mixed {
		cellSize = cellSizes[class]
	}
	*b = view.Buffer{CellSize: uint64(cellSize)}
	if c.fresh {
		for i, p := range s.pages[sp:][:s.pages[sp].pages] {
			if p.dirty {
				clear(mem.Slice[byte](s.pool.address(int(sp)+i), pageSize))
			}
		}
		if !s.pages[sp].dirty {
			// The first store to a page of a bitmap faults, and a pause could have hundreds of those.
			s.marksOf(sp, 0)[0], s.marksOf(sp, 1)[0] = 0, 0
		}
		b.Cursor, b.Limit = s.bounds(sp)
		return int(b.Limit - b.Cursor), 0
	}
	var previous mem.Addr
	for start, end := range s.gaps(sp) {
		if mixed {
			start, end = s.cut(start, end, class)
		}
		size := int(end - start)
		if size == 0 {
			continue
		}
		clear(mem.Slice[byte](start, size))
		mem.At[view.Run](start).Bytes = uint32(size)
		if previous == 0 {
			b.Next = start
		} else {
			mem.At[view.Run](previous).Next = uint32(start - previous)
		}
		previous = start
		bytes += size
		runs++
	}
	s.pages[sp].cramped = bytes < runs*crampedGap
	return bytes, runs
}
