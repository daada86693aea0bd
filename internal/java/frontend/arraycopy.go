package frontend

import (
	"math/bits"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// System.arraycopy has three forms, each of which leaves to the next what it turns down: a few loads and stores in line, the
// routine, and the native method, which alone raises exceptions. The ranges may overlap, so all loads come before any store.

const (
	// maxUnrolled is the constant length up to which a copy has a load and a store for each element. Escape analysis follows those.
	maxUnrolled = 8
	// pieces is the number of loads in a short copy of unknown length. They overlap as much as the length needs.
	pieces = 4
	// shortChance is the guess at how often a copy of unknown length is short.
	shortChance = 0.6
)

// An elementCopy has the arguments of System.arraycopy, and the kind of the elements.
type elementCopy struct {
	source, from, target, to, count *ssa.Value
	kind                            vmiface.Kind
}

func (b *builder) arrayCopy(m *vmiface.Method, args []*ssa.Value) {
	var done []path
	b.join(b.copyInLine(elementCopy{source: args[0], from: args[1], target: args[2], to: args[3], count: args[4]}, &done))
	if b.block != nil {
		copied, refused := b.split(ssa.Ne, b.block.Append(b.routine(routine.TryArrayCopy, ssa.Int, args...)), b.Int(0), 0.99)
		b.follow(copied)
		b.collect(&done, nil)
		b.follow(refused)
		b.callMethod(m, args)
		b.collect(&done, nil)
	}
	b.join(done)
}

// copyInLine adds to done the paths on which it has made the copy, and returns the others.
func (b *builder) copyInLine(c elementCopy, done *[]path) (refused []path) {
	kind, known := b.elementKind(c.source)
	if !known {
		kind, known = b.elementKind(c.target)
	}
	c.kind = kind
	unrolled := c.count.Op == ssa.Const && uint64(c.count.Aux) <= maxUnrolled
	if !known || !unrolled && (kind == vmiface.Reference || b.callFrequency() < hotFrequency) {
		return []path{b.leave()}
	}

	holds := func(cond ssa.Cond, x, y *ssa.Value, chance float64) bool {
		yes, no := b.split(cond, x, y, chance)
		b.follow(no)
		b.collect(&refused, nil)
		return b.follow(yes)
	}
	// With a short count and an index that is not negative, the sum does not wrap around as an unsigned number.
	within := func(array, index *ssa.Value) bool {
		return holds(ssa.Ge, index, b.Int(0), 1-rare) &&
			holds(ssa.BelowEq, b.block.Op(ssa.Add, ssa.Int, index, c.count), b.block.Op(ssa.Length, ssa.Int, array), 1-rare)
	}
	null := b.Object(vmiface.Null)
	switch {
	case !unrolled && !holds(ssa.Below, b.block.OpConst(ssa.Add, c.count, -1), b.Int(pieces*c.perPiece()), shortChance):
	case !holds(ssa.Ne, c.source, null, 1-rare) || !holds(ssa.Ne, c.target, null, 1-rare):
	case !b.samePrimitives(c) && !holds(ssa.Eq, b.classOf(c.source), b.classOf(c.target), 1-rare):
	case !within(c.source, c.from) || !within(c.target, c.to):
	case unrolled:
		b.copyEach(c)
		b.collect(done, nil)
	default:
		b.copyShort(c, done)
	}
	return refused
}

// elementKind returns that of a reference which is sure to be null or an array.
func (b *builder) elementKind(array *ssa.Value) (kind vmiface.Kind, known bool) {
	if c := b.typeOf(array).class; c != nil && c.IsArray() {
		return c.ElementKind(), true
	}
	return kind, false
}

// samePrimitives reports whether both arrays are known to be of one primitive type.
func (b *builder) samePrimitives(c elementCopy) bool {
	source, sourceKnown := b.elementKind(c.source)
	target, targetKnown := b.elementKind(c.target)
	return sourceKnown && targetKnown && source == target && source != vmiface.Reference
}

// perPiece returns the elements that one load of a short copy takes.
func (c elementCopy) perPiece() int { return min(pieces, layout.WordSize/c.kind.Size()) }

// copyEach copies a constant number of elements.
func (b *builder) copyEach(c elementCopy) {
	offsets := make([]*ssa.Value, c.count.Aux)
	for i := range offsets {
		offsets[i] = b.Int(i)
	}
	b.copyElements(c, offsets...)
}

// copyShort copies from one element up to as many as the pieces hold.
func (b *builder) copyShort(c elementCopy, done *[]path) {
	width, first := c.perPiece(), b.Int(0)
	if width > 1 {
		few, more := b.split(ssa.Lt, c.count, b.Int(width), 0.25)
		if b.follow(few) { // one, two or three
			b.copyElements(c, first, b.block.OpConst(ssa.Shr, c.count, 1), b.block.OpConst(ssa.Add, c.count, -1))
			b.collect(done, nil)
		}
		if !b.follow(more) {
			return
		}
	}
	// The inner pieces lie on the outer ones until there is room for two, and then beside them.
	shift := int64(bits.TrailingZeros(uint(width)))
	second := b.block.OpConst(ssa.Shl, b.block.OpConst(ssa.Shr, c.count, shift+1), shift)
	last := b.block.OpConst(ssa.Add, c.count, int64(-width))
	b.copyPieces(c, first, second, b.block.Op(ssa.Sub, ssa.Int, last, second), last)
	b.collect(done, nil)
}

// copyElements copies the elements at some offsets within the range.
func (b *builder) copyElements(c elementCopy, offsets ...*ssa.Value) {
	kind := c.kind
	if kind == vmiface.Boolean {
		kind = vmiface.Byte // as baload and bastore have it, so that the optimizer sees them meet
	}
	values := make([]*ssa.Value, len(offsets))
	for i, offset := range offsets {
		values[i] = b.load(ssa.LoadElem, kind, 0, c.source, b.block.Op(ssa.Add, ssa.Int, c.from, offset))
	}
	for i, offset := range offsets {
		store := b.NewValue(ssa.StoreElem, ssa.Void, c.target, b.block.Op(ssa.Add, ssa.Int, c.to, offset), values[i])
		store.Kind = kind
		b.block.Append(store)
	}
}

// copyPieces copies the pieces that start at some offsets within the range, which count elements.
func (b *builder) copyPieces(c elementCopy, offsets ...*ssa.Value) {
	piece := vmiface.Long
	if c.perPiece()*c.kind.Size() < layout.WordSize {
		piece = vmiface.Int
	}
	address := func(index, offset *ssa.Value) *ssa.Value {
		element := b.block.Op(ssa.ZeroExtend, ssa.Long, b.block.Op(ssa.Add, ssa.Int, index, offset))
		return b.block.OpConst(ssa.Add, b.block.OpConst(ssa.Shl, element, int64(c.kind.Shift())), layout.ArrayElements)
	}
	values := make([]*ssa.Value, len(offsets))
	for i, offset := range offsets {
		values[i] = b.load(ssa.LoadAny, piece, 0, c.source, address(c.from, offset))
	}
	for i, offset := range offsets {
		store := b.NewValue(ssa.StoreAny, ssa.Void, c.target, address(c.to, offset), values[i])
		store.Kind = piece
		b.block.Append(store)
	}
}
