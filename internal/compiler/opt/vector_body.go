package opt

import "github.com/jitvm/jitvm/internal/compiler/ssa"

// A kernel has no branches: every lane computes all ways, and a phi becomes selects on the conditions that lead to it. So
// whatever only some iterations do must be harmless in the others. That leaves out stores and exits, and loads unless their
// range is checked in front of the kernel.

// maxVectorBlocks bounds the blocks of a loop, and so the selects that one phi becomes.
const maxVectorBlocks = 20

// A vectorLoop is what all kernels of a loop share.
type vectorLoop struct {
	*countedLoop
	effects []*ssa.Value // the accesses and the exits, in order
	stores  bool
	sums    []*packedSum
	checks  []*ssa.Value // the range checks that cut the kernels short, in place of stopping them

	unit    int64 // the elements that an access moves on for one of the counter: 1 or -1
	down    bool  // whether the accesses go to ever lower addresses
	from    *ssa.Value
	anchors map[anchorKey]anchor
	selects map[*ssa.Value]*ssa.Value // what each phi has become
}

// readBody returns nil unless the loop looks as if it could use packed registers.
func (l *countedLoop) readBody() *vectorLoop {
	stride := l.constantStep(l.counter)
	if l.poll != nil || abs(stride) != 1 || l.trips < minVectorTrips || len(l.Header.Preds) != 2 || len(l.Blocks) > maxVectorBlocks {
		return nil
	}
	w := &vectorLoop{countedLoop: l, anchors: map[anchorKey]anchor{}, selects: map[*ssa.Value]*ssa.Value{}}
	for _, b := range l.Blocks {
		for _, pred := range b.Preds {
			if b != l.Header && pred.Index >= b.Index { // a cycle that is no loop
				return nil
			}
		}
		for v := range b.Each {
			if !w.read(v, l.always(b)) {
				return nil
			}
		}
	}
	if w.unit == 0 {
		w.unit = stride
	}
	w.down = w.unit != stride
	for _, phi := range l.Header.Phis {
		if l.constantStep(phi) != 0 {
			continue
		}
		sum := w.readSum(phi)
		if sum == nil {
			return nil
		}
		w.sums = append(w.sums, sum)
	}
	return w
}

// read notes what a value does, and reports whether a kernel might do the same.
func (w *vectorLoop) read(v *ssa.Value, always bool) bool {
	switch op := v.Op; {
	case op.IsPure(), op == ssa.Goto, v == w.test, op == ssa.If && !leaves(w.Loop, v.Block):
		return true
	case op == ssa.Guard && w.isUnitCheck(v):
		w.checks = append(w.checks, v)
		return true
	case op == ssa.Guard, op == ssa.If:
	case !w.readAccess(v):
		return false
	case !isPlainLoad(v):
		w.stores = true
	default:
		always = always || w.isChecked(v)
	}
	w.effects = append(w.effects, v)
	return always
}

// plain returns a value of the body, or the selects that stand for it if it is a phi where branches meet.
func (w *vectorLoop) plain(v *ssa.Value) *ssa.Value {
	if v.Op != ssa.Phi || v.Block == w.Header || w.Invariant(v) {
		return v
	}
	if w.selects[v] == nil {
		w.selects[v] = w.plain(w.arriving(v, v.Block.Dom, map[*ssa.Block]*ssa.Value{}))
	}
	return w.selects[v]
}

// arriving returns what a phi will be once control has come to a block before it, or nil if no way leads from there to the phi.
func (w *vectorLoop) arriving(phi *ssa.Value, b *ssa.Block, known map[*ssa.Block]*ssa.Value) (v *ssa.Value) {
	if seen, ok := known[b]; ok {
		return seen
	}
	var ways [2]*ssa.Value
	for i, succ := range b.Succs {
		if succ == phi.Block {
			ways[i] = phi.Args[succ.PredIndex(b)]
		} else if w.Contains(succ) && succ != w.Header && succ.Index < phi.Block.Index {
			ways[i] = w.arriving(phi, succ, known)
		}
	}
	switch {
	case ways[0] == nil:
		v = ways[1]
	case ways[1] == nil, ways[0] == ways[1]:
		v = ways[0]
	default:
		v = w.imagine(ssa.Select, b.End.Args[0], b.End.Args[1], ways[0], ways[1])
		v.Cond = b.End.Cond
	}
	known[b] = v
	return v
}

// imagine makes a value that only kernels compute. It has the type of its last argument, and counts as being in the loop.
func (w *vectorLoop) imagine(op ssa.Op, args ...*ssa.Value) *ssa.Value {
	v := w.pre.Func.NewValue(op, args[len(args)-1].Type, args...)
	v.Block = w.Header
	return v
}
