package opt

import (
	"math"
	"slices"

	"github.com/jitvm/jitvm/internal/jit/ssa"
)

// stripLength is the number of iterations between sync points.
const stripLength = 4096

// stripMine takes the sync point out of the iterations. The header compares the counter with the end of a strip instead
// of the limit; a second, rare back edge polls and starts the next strip:
//
//	header: end = phi(...); if counter < end goto body
//	check:  if counter >= limit goto exit
//	again:  poll; end = min(limit, counter + strip); goto header
func (l *countedLoop) stripMine() {
	header, f := l.Header, l.pre.Func
	strip := int64(stripLength * 16)
	if l.stride.Op == ssa.Const {
		strip = min(stripLength*max(l.stride.Aux, -l.stride.Aux), 1<<30)
	}
	for _, b := range l.Blocks {
		for v := range b.Each {
			// Nothing bounds the time that these take, and beside them a poll costs little.
			if v.Op.IsCall() && b.Frequency > header.Frequency/100 || v.Op == ssa.NewArray {
				return
			}
		}
	}
	if ssa.Bounds(l.high).Hi-ssa.Bounds(l.low).Lo <= strip {
		header.Values = header.Values[1:]
		return
	}
	// The header runs once more for each strip.
	var e effects
	for _, v := range header.Values[1:] {
		if e.add(v); v.Op.MayCollect() {
			return
		}
	}
	if l.test.Block != header || e.all || e.elements != 0 || e.fields != nil {
		return
	}
	if !l.upwards() {
		strip = -strip
	}
	f.Origin = l.poll.Origin
	header.Values = header.Values[1:]
	end := header.NewPhi(ssa.Int)
	for _, pred := range header.Preds {
		if pred == l.pre {
			end.Args = append(end.Args, l.stripEnd(pred, pred.OpConst(ssa.Add, l.initial(l.counter), l.ahead), strip))
		} else {
			end.Args = append(end.Args, end)
		}
	}

	exit := header.Succs[1-slices.Index(header.Succs, l.body)]
	check, again := f.NewBlock(), f.NewBlock()
	check.Chance, again.Chance, exit.Chance = exit.Chance, 0.001, 0.999
	header.Redirect(f.NewTest(ssa.If, ssa.Void, l.cond, l.tested, end), l.body, check)
	check.Finish(f.NewTest(ssa.If, ssa.Void, l.cond, l.tested, l.limit), again, exit)
	again.Append(l.poll)
	next := l.stripEnd(again, l.tested, strip)
	again.Goto(header)
	for _, phi := range header.Phis {
		phi.Args = append(phi.Args, phi)
	}
	end.Args[len(end.Args)-1] = next
}

// stripEnd returns from + strip or the limit, whichever comes first.
func (l *countedLoop) stripEnd(b *ssa.Block, from *ssa.Value, strip int64) *ssa.Value {
	end := b.OpConst(ssa.Add, from, strip)
	if r := ssa.Bounds(from); r.Hi+strip > math.MaxInt32 || r.Lo+strip < math.MinInt32 {
		wrapped := ssa.Lt
		if strip < 0 {
			wrapped = ssa.Gt
		}
		end = b.Select(wrapped, end, from, l.limit, end)
	}
	return b.Select(l.cond, end, l.limit, end, l.limit)
}
