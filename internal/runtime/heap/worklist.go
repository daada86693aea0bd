package heap

import (
	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/layout"
)

// A workList is what a marker has yet to look at.
type workList struct {
	stack  []mem.Addr
	arrays []slots // the unscanned rest of long arrays
}

// slots is a range of references, or of tagged words, in a row.
type slots struct {
	start, end mem.Addr
	tagged     bool
}

func (w *workList) empty() bool { return len(w.stack)+len(w.arrays) == 0 }

// giveHalf moves half of the oldest array, or else references from the bottom of the stack. Those tend to lead to the most.
func (w *workList) giveHalf(to *workList) {
	if len(w.arrays) == 0 {
		to.stack, w.stack = moveBottom(to.stack, w.stack, min(len(w.stack)/2, maxOffer))
		return
	}
	rest := &w.arrays[0]
	if rest.end-rest.start <= pieceBytes {
		to.arrays, w.arrays = moveBottom(to.arrays, w.arrays, 1)
		return
	}
	middle := rest.start + (rest.end-rest.start)/2&^(layout.WordSize-1)
	to.arrays = append(to.arrays, slots{middle, rest.end, rest.tagged})
	rest.end = middle
}

// moveBottom moves the first n items of one list to another, and fills their place from its end.
func moveBottom[T any](to, from []T, n int) (more, fewer []T) {
	to = append(to, from[:n]...)
	kept := len(from) - n
	copy(from, from[kept:])
	return to, from[:kept]
}

func (w *workList) takeAll(from *workList) {
	w.stack, from.stack = append(w.stack, from.stack...), from.stack[:0]
	w.arrays, from.arrays = append(w.arrays, from.arrays...), from.arrays[:0]
}
