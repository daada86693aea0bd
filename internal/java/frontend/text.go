package frontend

import (
	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/vmiface"
)

// Most strings are too short for vectors, so their bytes are compared a word at a time. An array's size is a whole number of
// words, so its last word may be read, though what follows the last byte must be ignored. Both targets are little-endian.

const (
	// maxWordwise is the length of the longest text that is compared in line. It bounds loops that have no sync point.
	maxWordwise = 256
	// A constant of up to maxLiteral bytes is compared without a loop, and one of up to maxBytewise a byte at a time. That
	// lets escape analysis remove the other, and a processor forward the bytes that were just stored.
	maxLiteral, maxBytewise = 32, 3

	wordShift = 3
)

// outcomes are the paths on which an intrinsic has found its result.
type outcomes struct {
	*builder
	paths []path
}

// leaveIf ends with a result if a condition holds, and reports whether control can go on.
func (o *outcomes) leaveIf(cond ssa.Cond, x, y *ssa.Value, chance float64, result func() *ssa.Value) bool {
	if o.block == nil {
		return false
	}
	yes, no := o.split(cond, x, y, chance)
	if o.follow(yes) {
		o.collect(&o.paths, result())
	}
	return o.follow(no)
}

func (o *outcomes) always(result int) func() *ssa.Value {
	return func() *ssa.Value { return o.Int(result) }
}

// callIfLong leaves long texts to the method itself, and reports whether control can go on.
func (o *outcomes) callIfLong(length *ssa.Value, m *vmiface.Method, args ...*ssa.Value) bool {
	if o.mayGuess(vmiface.TrapLongLoop) {
		o.guard(ssa.Le, length, o.Int(maxWordwise), vmiface.TrapLongLoop)
		return true
	}
	return o.leaveIf(ssa.Gt, length, o.Int(maxWordwise), 0.05, func() *ssa.Value { return o.callMethod(m, args) })
}

// wordOf reads the word of an array of bytes that has an index among its words.
func (b *builder) wordOf(array, index *ssa.Value) *ssa.Value {
	v := b.NewValue(ssa.LoadElem, ssa.Long, array, index)
	v.Kind, v.Flags = vmiface.Long, ssa.InBytes
	return b.block.Append(v)
}

func (b *builder) differenceAt(x, y, index *ssa.Value) *ssa.Value {
	return b.block.Op(ssa.Xor, ssa.Long, b.wordOf(x, index), b.wordOf(y, index))
}

// shortLoop starts a loop that soon ends, and returns a phi for each first value.
func (b *builder) shortLoop(first ...*ssa.Value) (phis []*ssa.Value) {
	header := b.NewBlock()
	header.Bounded = true
	b.block.Goto(header)
	b.block = header
	for _, v := range first {
		phi := header.NewPhi(v.Type, v)
		phi.Flags = ssa.Open
		phis = append(phis, phi)
	}
	return phis
}

// goRound ends the path with the back edge of a shortLoop.
func (b *builder) goRound(phis []*ssa.Value, next ...*ssa.Value) {
	b.leave().block.Goto(phis[0].Block)
	for i, phi := range phis {
		phi.Close(next[i])
	}
}

// literal returns the bytes of a string's array, if that is a short constant.
func literal(array *ssa.Value) (text []int8, ok bool) {
	if array.Op != ssa.Const || array.Class == nil || array.Class.ElementKind() != vmiface.Byte {
		return nil, false
	}
	text = vmiface.Elements[int8](vmiface.Ref(array.Aux))
	return text, len(text) <= maxLiteral
}

// equalText gives 1 if the arrays of two strings have the same bytes, and otherwise 0.
func (b *builder) equalText(m *vmiface.Method, x, y *ssa.Value) *ssa.Value {
	o := outcomes{builder: b}
	length, zero := b.length(x), b.Int(0)
	if !o.leaveIf(ssa.Ne, length, b.length(y), 0.4, o.always(0)) {
		return b.joinValues(o.paths)
	}
	if text, ok := literal(x); ok {
		b.collect(&o.paths, b.equalsLiteral(y, text))
	} else if text, ok := literal(y); ok {
		b.collect(&o.paths, b.equalsLiteral(x, text))
	} else if o.leaveIf(ssa.Eq, length, zero, 0.01, o.always(1)) && o.callIfLong(length, m, x, y) {
		last := b.block.OpConst(ssa.Shr, b.block.OpConst(ssa.Add, length, -1), wordShift)
		excess := b.block.Op(ssa.Neg, ssa.Int, b.block.OpConst(ssa.Shl, length, 3)) // in bits, modulo those of a word
		phis := b.shortLoop(last, b.block.Op(ssa.Shl, ssa.Long, b.differenceAt(x, y, last), excess))
		index, difference := phis[0], phis[1]
		o.leaveIf(ssa.Ne, difference, b.Const(ssa.Long, 0), 0.3, o.always(0))
		o.leaveIf(ssa.Eq, index, zero, 0.6, o.always(1))
		next := b.block.OpConst(ssa.Add, index, -1)
		b.goRound(phis, next, b.differenceAt(x, y, next))
	}
	return b.joinValues(o.paths)
}

// equalsLiteral compares an array with a text of the same length.
func (b *builder) equalsLiteral(array *ssa.Value, text []int8) *ssa.Value {
	if len(text) <= maxBytewise {
		difference := b.Int(0)
		for i, c := range text {
			element := b.load(ssa.LoadElem, vmiface.Byte, 0, array, b.Int(i))
			difference = b.block.Op(ssa.Or, ssa.Int, difference, b.block.OpConst(ssa.Xor, element, int64(c)))
		}
		return b.set(ssa.Eq, difference, b.Int(0))
	}
	difference := b.Const(ssa.Long, 0)
	for start := 0; start < len(text); start += layout.WordSize {
		part := text[start:min(start+layout.WordSize, len(text))]
		var expected int64
		for i, c := range part {
			expected |= int64(uint8(c)) << (8 * i)
		}
		inPart := b.block.OpConst(ssa.Xor, b.wordOf(array, b.Int(start>>wordShift)), expected)
		difference = b.block.Op(ssa.Or, ssa.Long, difference, b.block.OpConst(ssa.Shl, inPart, int64(-8*len(part))))
	}
	return b.set(ssa.Eq, difference, b.Const(ssa.Long, 0))
}

// compareText gives the difference of the first bytes in which two Latin-1 strings differ, or else of their lengths.
func (b *builder) compareText(m *vmiface.Method, x, y *ssa.Value) *ssa.Value {
	o := outcomes{builder: b}
	xLength, yLength := b.length(x), b.length(y)
	common := b.block.Select(ssa.Lt, xLength, yLength, xLength, yLength)
	if !o.callIfLong(common, m, x, y) {
		return b.joinValues(o.paths)
	}
	longer := b.block.Op(ssa.Sub, ssa.Int, xLength, yLength)
	phis := b.shortLoop(b.Int(0))
	start := phis[0]
	o.leaveIf(ssa.Ge, start, common, 0.1, func() *ssa.Value { return longer })
	index := b.block.OpConst(ssa.Shr, start, wordShift)
	xWord, yWord := b.wordOf(x, index), b.wordOf(y, index)
	o.leaveIf(ssa.Ne, xWord, yWord, 0.7, func() *ssa.Value {
		lowest := b.block.Op(ssa.TrailingZeros, ssa.Long, b.block.Op(ssa.Xor, ssa.Long, xWord, yWord))
		bit := b.block.OpConst(ssa.And, b.block.Op(ssa.Convert, ssa.Int, lowest), -8)
		byteOf := func(word *ssa.Value) *ssa.Value {
			return b.block.OpConst(ssa.And, b.block.Op(ssa.Convert, ssa.Int, b.block.Op(ssa.Shr, ssa.Long, word, bit)), 0xff)
		}
		at := b.block.Op(ssa.Add, ssa.Int, start, b.block.OpConst(ssa.Shr, bit, 3))
		return b.block.Select(ssa.Lt, at, common, b.block.Op(ssa.Sub, ssa.Int, byteOf(xWord), byteOf(yWord)), longer)
	})
	if b.block != nil {
		b.goRound(phis, b.block.OpConst(ssa.Add, start, layout.WordSize))
	}
	return b.joinValues(o.paths)
}
