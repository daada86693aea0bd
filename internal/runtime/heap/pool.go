package heap

import (
	"math/bits"
	"os"

	"github.com/jitvm/jitvm/internal/runtime/mem"
)

const (
	pageShift = 14
	pageSize  = 1 << pageShift
	// hintedRun is the longest run of pages with a search hint of its own.
	hintedRun = 8
)

// A pagePool hands out runs of pages, lowest first, and returns free ones to the system, highest first. New objects
// therefore keep landing on the same pages, which stay in the processor's cache.
type pagePool struct {
	backing   backing
	base      mem.Addr
	size      int
	used      bitmap
	committed bitmap // pages that may hold something other than zeros

	usedCount, committedCount int
	top                       int                // no page from here up was ever used
	idleTop                   int                // no page from here up is committed but free
	hints                     [hintedRun + 1]int // no free run of n pages starts below hints[n]
}

func (p *pagePool) init(maxBytes int) error {
	if err := p.backing.reserve(maxBytes); err != nil {
		return err
	}
	p.base, p.size = p.backing.objects.start, p.backing.size
	p.used, p.committed = make(bitmap, p.size/64), make(bitmap, p.size/64)
	return nil
}

func (p *pagePool) contains(a mem.Addr) bool  { return a-p.base < mem.Addr(p.size)<<pageShift }
func (p *pagePool) address(page int) mem.Addr { return p.base.Add(page << pageShift) }

// find returns the lowest free run of n pages.
func (p *pagePool) find(n int) (first int, ok bool) {
	for first = p.hints[min(n, hintedRun)]; ; {
		first = p.used.nextUnset(first, p.size)
		if first+n > p.size {
			return 0, false
		}
		end := p.used.nextSet(first, first+n)
		if end == first+n {
			break
		}
		first = end
	}
	if n <= hintedRun {
		p.hints[n] = first
	}
	return first, true
}

// take uses a free page, and reports whether it needs zeroing.
func (p *pagePool) take(page int) (dirty bool) {
	p.used.set(page)
	p.usedCount++
	p.top = max(p.top, page+1)
	if p.committed.has(page) {
		return true
	}
	p.committed.set(page)
	p.committedCount++
	return false
}

func (p *pagePool) give(first, n int) {
	for page := first; page < first+n; page++ {
		p.used.unset(page)
	}
	p.usedCount -= n
	p.idleTop = max(p.idleTop, first+n)
	for run := 1; run <= hintedRun; run++ {
		p.hints[run] = min(p.hints[run], max(first-run+1, 0))
	}
}

// release returns free pages to the system until only keep are committed, or about limit have gone.
func (p *pagePool) release(keep, limit int) {
	unit := max(os.Getpagesize()/pageSize, 1)
	for p.committedCount > keep && limit > 0 && p.idleTop > 0 {
		word := (p.idleTop - 1) / 64
		idle := p.committed[word] &^ p.used[word] & (^uint64(0) >> (63 - (p.idleTop-1)%64))
		if idle == 0 {
			p.idleTop = word * 64
			continue
		}
		end := word*64 + bits.Len64(idle)
		p.idleTop = end - bits.LeadingZeros64(^(idle << bits.LeadingZeros64(idle)))
		first, end := mem.AlignUp(p.idleTop, unit), end&^(unit-1)
		// Pages that the system will not take, such as locked ones, stay committed.
		if first >= end || p.backing.discard(first, end) != nil {
			continue
		}
		for page := first; page < end; page++ {
			p.committed.unset(page)
		}
		p.committedCount -= end - first
		limit -= end - first
	}
}
