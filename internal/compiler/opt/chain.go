package opt

import (
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
)

// This file strings copies of a loop together, each of which runs one iteration and has all the loop's exits.

// A way is a jump to a header, or to a copy of it, with its argument for each phi.
type way struct {
	from *ssa.Block
	args []*ssa.Value
}

// waysIn returns the way into the loop's header, or into a copy of that, and its back edges.
func (e *loopEntry) waysIn(header *ssa.Block) (entry, again []way) {
	for i, pred := range header.Preds {
		w := way{pred, mapped(header.Phis, func(phi *ssa.Value) *ssa.Value { return phi.Args[i] })}
		if pred == e.pre {
			entry = append(entry, w)
		} else {
			again = append(again, w)
		}
	}
	return entry, again
}

// connect makes some ways the only ones into a header.
func connect(header *ssa.Block, lists ...[]way) {
	ways := slices.Concat(lists...)
	header.Preds = mapped(ways, func(w way) *ssa.Block { return w.from })
	for i, phi := range header.Phis {
		phi.Args = mapped(ways, func(w way) *ssa.Value { return w.args[i] })
	}
	for _, w := range ways {
		w.from.Succs[0] = header
	}
}

// chain leads some ways through n copies, which have no sync point, and returns the ways on from the last. The caller
// connects the loop's own header anew.
func (e *loopEntry) chain(ways []way, n int) []way {
	e.close()
	blocks := e.withExitEdges()
	headers := make([]*ssa.Block, n)
	for i := range headers {
		headers[i] = copyBlocks(blocks)[e.Header]
	}
	for _, header := range headers {
		_, next := e.waysIn(header)
		connect(header, ways)
		header.Values = slices.DeleteFunc(header.Values, func(v *ssa.Value) bool { return v.Op == ssa.Poll })
		header.Bounded = false
		ways = next
	}
	return ways
}
