package bytecode

// cover is a segment tree that says which handlers cover each of a row of units (instructions or blocks). A unit's
// handlers are those of its leaf and of every node above it; the parent of node n is n/2 and node 0 is unused. It keeps
// many handlers over many units from costing their product.
type cover [][]int

// newCover builds the tree for n units. unit maps an instruction's index to its unit, and the end of the code to n.
// The nodes list the units at which handlers start. Handlers that do not lie on instructions are left out.
func newCover(n int, at positions, handlers []Handler, unit func(instr int) int) cover {
	if len(handlers) == 0 {
		return nil
	}
	c := make(cover, 2*n)
	for _, h := range handlers {
		start, end, target, ok := at.span(h)
		if !ok {
			continue
		}
		for lo, hi := n+unit(start), n+unit(end); lo < hi; lo, hi = lo/2, hi/2 {
			if lo%2 == 1 {
				c[lo] = append(c[lo], unit(target))
				lo++
			}
			if hi%2 == 1 {
				hi--
				c[hi] = append(c[hi], unit(target))
			}
		}
	}
	return c
}

// leaf returns a unit's node, or 0 if there are no handlers.
func (c cover) leaf(unit int) int {
	if len(c) == 0 {
		return 0
	}
	return len(c)/2 + unit
}
