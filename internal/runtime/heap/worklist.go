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
	if len(w.arrays) > 0 {
		rest := &w.arrays[0]
		middle := rest.start + (rest.end-rest.start)/2&^(layout.WordSize-1)
		to.arrays = append(to.arrays, slots{middle, rest.end, rest.tagged})
		rest.end = middle
		return
	}
	n := min(len(w.stack)/2, maxOffer)
	to.stack = append(to.stack, w.stack[:n]...)
	kept := len(w.stack) - n
	copy(w.stack, w.stack[kept:])
	w.stack = w.stack[:kept]
}

func (w *workList) takeAll(from *workList) {
	w.stack, from.stack = append(w.stack, from.stack...), from.stack[:0]
	w.arrays, from.arrays = append(w.arrays, from.arrays...), from.arrays[:0]
}
