package opt

import (
	"slices"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/vmiface"
)

// All accesses of a loop move by one element in each iteration, and the same way. The kernel has one index for them, which is
// the counter or its negation. Where that is not the index of an element as it stands, the kernel gets an address that
// makes up the difference.

// A stream is where an access goes: so many elements or bytes past a base.
type stream struct {
	base, offset *ssa.Value
	index        linearIndex // of the offset
}

// A packedAccess is a load or store, whose first iteration is at an argument of the kernel + its first index + disp.
type packedAccess struct {
	*ssa.Value
	stream
	arg  int
	disp int64
}

var elementTypes = map[vmiface.Kind]asm.Type{
	vmiface.Boolean: asm.U8, vmiface.Byte: asm.I8, vmiface.Char: asm.U16, vmiface.Short: asm.I16, vmiface.Int: asm.I32,
	vmiface.Float: asm.U32, vmiface.Long: asm.U64, vmiface.Double: asm.U64,
}

// streamOf reports whether a value is an access to numbers at a linear offset from a fixed base.
func (w *vectorLoop) streamOf(v *ssa.Value) (s stream, ok bool) {
	switch op := v.Op; {
	case isElement(v), op == ssa.LoadAny, op == ssa.StoreAny:
		s.base, s.offset = v.Args[0], v.Args[1]
	case (op == ssa.LoadRaw && len(v.Args) == 1 || op == ssa.StoreRaw && len(v.Args) == 2) && v.Args[0].Op == ssa.Offset:
		s.base, s.offset = v.Args[0].Args[0], v.Args[0].Args[1]
	default:
		return s, false
	}
	_, isNumber := elementTypes[v.Kind]
	s.index, ok = w.linearize(s.offset)
	return s, ok && isNumber && w.Invariant(s.base) && v.Aux == 0 && !v.Has(ssa.Volatile) && abs(s.index.constant) < maxDisplacement
}

// offsetSize returns the bytes that one of an access's offset stands for.
func offsetSize(access *ssa.Value) int64 {
	if isElement(access) {
		return int64(access.Kind.Size())
	}
	return 1
}

// readAccess reports whether a value is an access that keeps pace with the others.
func (w *vectorLoop) readAccess(v *ssa.Value) bool {
	s, ok := w.streamOf(v)
	if !ok {
		return false
	}
	bytes, size := s.index.scale*offsetSize(v), int64(v.Kind.Size())
	if w.unit == 0 {
		w.unit = bytes / size
	}
	return abs(w.unit) == 1 && bytes == w.unit*size
}

// firstIndex computes the kernels' index in the first iteration.
func (w *vectorLoop) firstIndex() *ssa.Value {
	if w.from == nil {
		w.from = w.pre.OpConst(ssa.Mul, w.long(w.initial(w.counter)), w.unit)
	}
	return w.from
}

// An anchor is the address that serves all accesses which differ only in their offset's constant.
type anchor struct {
	address  *ssa.Value
	constant int64 // that it includes
}

type anchorKey struct {
	base *ssa.Value
	kind vmiface.Kind
	slope
}

// locate returns where an access is. An index is computed as the loop would, since a sum of ints may wrap around on its way.
func (v *vectorizer) locate(x *ssa.Value) packedAccess {
	s, _ := v.streamOf(x)
	a, unit := packedAccess{Value: x, stream: s}, offsetSize(x)
	if isElement(x) {
		a.disp = int64(x.Kind.ElementOffset(0))
	}
	cannotWrap := s.index.constant >= 0 || s.index.scale == 1 && isNonNegative(v.counter)
	if isElement(x) && s.index.terms == (slope{}).terms && cannotWrap {
		a.arg, a.disp = v.arg(s.base), a.disp+s.index.constant*unit
		return a
	}
	pre, key := v.pre, anchorKey{s.base, x.Kind, s.index.slope}
	if v.anchors[key].address == nil {
		first := pre.OpConst(ssa.Mul, v.long(v.atEntry(s.offset)), unit)
		skipped := pre.OpConst(ssa.Mul, v.firstIndex(), int64(x.Kind.Size()))
		v.anchors[key] = anchor{pre.Op(ssa.Add, ssa.Long, v.address(s.base), pre.Op(ssa.Sub, ssa.Long, first, skipped)), s.index.constant}
	}
	a.arg, a.disp = v.arg(v.anchors[key].address), a.disp+(s.index.constant-v.anchors[key].constant)*unit
	return a
}

// address may hide an array from the collector, which moves nothing and sees the array in the loop.
func (w *vectorLoop) address(base *ssa.Value) *ssa.Value {
	if base.Type == ssa.Ref {
		return w.pre.Op(ssa.Bitcast, ssa.Long, base)
	}
	return base
}

// access returns the step for a load or store.
func (v *vectorizer) access(x *ssa.Value, does ssa.StepKind) ssa.KernelStep {
	if x.Kind.Size() > v.size {
		v.fail()
		return ssa.KernelStep{}
	}
	a := v.locate(x)
	v.accesses = append(v.accesses, a)
	step := ssa.KernelStep{Does: does, Lane: integerLanes[v.size], Type: elementTypes[x.Kind], Arg: a.arg, Imm: a.disp}
	if x.Has(ssa.Unsigned) {
		step.Type = asm.U8
	}
	if v.down { // the first iteration is in the last lane
		step.Imm -= int64((v.Lanes - 1) * x.Kind.Size())
	}
	return step
}

func (v *vectorizer) store(x *ssa.Value) {
	value := stored(x)
	if value.Op == ssa.Narrow && value.Kind.Size() >= x.Kind.Size() { // the store drops those bits anyway
		value = value.Args[0]
	}
	source := v.reg(value)
	step := v.access(x, ssa.StepStore)
	step.X = source
	v.emit(step)
}

func (v *vectorizer) hasStored() bool {
	return slices.ContainsFunc(v.accesses, func(a packedAccess) bool { return !isPlainLoad(a.Value) })
}

// isUnitCheck reports whether a guard is a range check of an index that moves by one in each iteration.
func (w *vectorLoop) isUnitCheck(guard *ssa.Value) bool {
	if guard.Cond != ssa.Below || !guard.Args[0].Type.IsInteger() || !w.Invariant(guard.Args[1]) {
		return false
	}
	index, ok := w.linearize(guard.Args[0])
	return ok && abs(index.scale) == 1
}

// isChecked reports whether the kernels stay within the array of a load, whether or not an iteration would make it.
func (w *vectorLoop) isChecked(load *ssa.Value) bool {
	return load.Op == ssa.LoadElem && !load.Has(ssa.InBytes) && slices.ContainsFunc(w.checks, func(guard *ssa.Value) bool {
		index, bound := guard.Args[0], guard.Args[1]
		return index == load.Args[1] && bound.Op == ssa.Length && bound.Args[0] == load.Args[0]
	})
}

// withinRange computes how many of some iterations would pass the range checks.
func (w *vectorLoop) withinRange(count *ssa.Value) *ssa.Value {
	pre := w.pre
	for _, guard := range w.checks {
		index, _ := w.linearize(guard.Args[0])
		first, bound := w.atEntry(guard.Args[0]), guard.Args[1]
		room := pre.OpConst(ssa.Add, first, 1)
		if index.scale == w.stride.Aux {
			room = pre.Op(ssa.Sub, first.Type, bound, first)
		}
		room = pre.Select(ssa.Below, first, bound, room, pre.Func.Const(first.Type, 0))
		if room.Type == ssa.Int {
			room = pre.Op(ssa.ZeroExtend, ssa.Long, room)
		}
		count = pre.Select(ssa.Below, room, count, room, count)
	}
	return count
}

// unlessOverlapping computes count, or 0 if a store would disturb another lane's access. It returns nil if one always would.
func (v *vectorizer) unlessOverlapping(count *ssa.Value) *ssa.Value {
	for i, store := range v.accesses {
		for j, other := range v.accesses {
			areElements := isElement(store.Value) && isElement(other.Value)
			switch {
			case count == nil:
				return nil
			case isPlainLoad(store.Value), i == j, areElements && !mayShareElements(store.Value, other.Value):
			case store.Kind.Size() != other.Kind.Size():
				count = v.unlessMeeting(count, store, other)
			default:
				count = v.unlessNear(count, store, other, j < i && isPlainLoad(other.Value))
			}
		}
	}
	return count
}

// unlessNear is unlessOverlapping for elements of one size. They clash if the store is ahead of the other by more than
// -behind bytes and less than a group's. A load that comes first may run ahead of the store, so for that behind is 0.
func (v *vectorizer) unlessNear(count *ssa.Value, store, other packedAccess, isEarlierLoad bool) *ssa.Value {
	width := int64(v.Lanes * store.Kind.Size())
	behind := width
	if isEarlierLoad {
		behind = 0
	}
	if v.down {
		store, other = other, store
	}
	// With the same slope, the addresses in one array are just so far apart.
	apart := (store.index.constant - other.index.constant) * offsetSize(store.Value)
	areElements := isElement(store.Value) && isElement(other.Value)
	sameBase := store.base == other.base && isElement(store.Value) == isElement(other.Value)
	switch sameSlope := store.index.slope == other.index.slope; {
	case sameSlope && (areElements || sameBase) && (apart <= -behind || apart == 0 || apart >= width):
		return count
	case sameSlope && sameBase:
		return nil
	}
	pre, f := v.pre, v.pre.Func
	bases := pre.Op(ssa.Sub, ssa.Long, v.address(v.args[store.arg]), v.address(v.args[other.arg]))
	// Shifted to start at 0, the range that clashes takes one unsigned comparison.
	shifted := pre.OpConst(ssa.Add, bases, store.disp-other.disp+behind-1)
	return pre.Select(ssa.Below, shifted, f.Const(ssa.Long, width+behind-1), f.Const(ssa.Long, 0), count)
}

// unlessMeeting is unlessOverlapping for elements of two sizes, which must have no byte in common in the whole loop.
func (v *vectorizer) unlessMeeting(count *ssa.Value, x, y packedAccess) *ssa.Value {
	if v.down {
		return nil
	}
	pre, zero := v.pre, v.pre.Func.Const(ssa.Long, 0)
	extent := func(a packedAccess) (start, end *ssa.Value) {
		size := int64(a.Kind.Size())
		base := pre.OpConst(ssa.Add, v.address(v.args[a.arg]), a.disp)
		start = pre.Op(ssa.Add, ssa.Long, base, pre.OpConst(ssa.Mul, v.firstIndex(), size))
		return start, pre.Op(ssa.Add, ssa.Long, start, pre.OpConst(ssa.Mul, count, size))
	}
	xStart, xEnd := extent(x)
	yStart, yEnd := extent(y)
	return pre.Select(ssa.BelowEq, xEnd, yStart, count, pre.Select(ssa.BelowEq, yEnd, xStart, count, zero))
}
