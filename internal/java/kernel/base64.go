package kernel

import (
	"slices"
	"strings"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/stubs"
)

// Base64 (RFC 4648) turns a group of three bytes into four digits. A vector holds four groups.
//
// Both leaves are (coder, byte[] source, int from, int end, byte[] target, int to, boolean isURL...).
const (
	letters                    = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	basicAlphabet, urlAlphabet = letters + "+/", letters + "-_"

	coded, codedFrom, codedCount, output, outputIndex = asm.R1, asm.R2, asm.R3, asm.R4, asm.R5
	alphabetTables                                    = asm.R0
)

// startCoding locates the source, and points alphabetTables at what a function makes of the alphabet.
func (e *emitter) startCoding(tables func(alphabet string) []byte) {
	const isURL = 6
	e.useNarrow()
	e.refuseIf(asm.Eq, coded, output)
	e.Sub(w32, codedCount, codedCount, codedFrom)
	e.locate(coded, coded, codedFrom, codedCount, bytes)
	e.address(alphabetTables, tables(basicAlphabet))
	e.Load(asm.U32, spare, stubs.ArgWord(isURL))
	e.when(asm.Ne, spare, asm.Imm(0), func() { e.address(alphabetTables, tables(urlAlphabet)) })
}

// encodingTables has what must be added to a digit's value, by its class, and then the alphabet. The capitals are class 0, the small
// letters class 1, and each other digit has its own.
func encodingTables(alphabet string) []byte {
	return append(vectorOf(func(class int) int {
		value := min(len(alphabet)-1, 50+class)
		if class == 0 {
			value = 0
		}
		return int(alphabet[value]) - value
	}), alphabet...)
}

func (e *emitter) encodeBase64() {
	const groups, group, stop, bits = asm.R6, asm.R7, asm.R8, asm.R9
	const in, values, part, spread, addends, lastCapital, lastLetter, masks = asm.F0, asm.F1, asm.F2, asm.F3, asm.F4, asm.F5, asm.F6, asm.F7
	const third = 0xaaaaaaab // times 2**-33
	e.startCoding(encodingTables)
	e.Mul(w64, groups, codedCount, asm.Imm(third))
	e.Shr(w64, groups, groups, asm.Imm(33))
	e.Mul(w64, group, groups, asm.Imm(3))
	e.refuseIf(asm.Ne, group, codedCount)
	e.Add(w64, group, group, groups)
	e.locate(output, output, outputIndex, group, bytes)

	e.when(asm.AboveEq, groups, asm.Imm(4), func() {
		const before = vector - 12 // bytes that are loaded in front of the groups, for which an array's header makes room
		e.constant(spread, func(i int) int { return before + i/4*3 + 2 - i%4%3 })
		e.VLoad(addends, asm.At(alphabetTables, 0))
		e.fill(asm.Int8, lastCapital, 25)
		e.fill(asm.Int8, lastLetter, 51)
		for digit := range 4 {
			e.fill(asm.Int32, masks+asm.FReg(digit), 0x3f<<(8*digit))
		}
		e.sweep(group, groups, stop, 4, func(asm.Label) {
			e.Lea(bits, asm.Mem{Base: group, Index: group, Shift: 1})
			e.VLoad(in, displaced(bytes.at(coded, bits), -before))
			e.PackedShuffle(in, in, spread)
			e.PackedShift(asm.PackedShr, asm.Int32, values, in, 18)
			e.and(values, values, masks)
			for digit, move := range []struct {
				op    asm.PackedOp
				count int
			}{{asm.PackedShr, 4}, {asm.PackedShl, 10}, {asm.PackedShl, 24}} {
				e.PackedShift(move.op, asm.Int32, part, in, move.count)
				e.and(part, part, masks+asm.FReg(digit+1))
				e.or(values, values, part)
			}
			e.Packed(asm.PackedMax, asm.Int8, in, values, lastLetter)
			e.Packed(asm.PackedSub, asm.Int8, in, in, lastLetter)
			e.Packed(asm.PackedGreater, asm.Int8, part, values, lastCapital)
			e.Packed(asm.PackedSub, asm.Int8, in, in, part)
			e.PackedShuffle(part, addends, in)
			e.Packed(asm.PackedAdd, asm.Int8, values, values, part)
			e.VStore(ints.at(output, group), values)
		})
		e.done()
	})
	e.while(asm.Ne, groups, asm.Imm(0), func() {
		e.Load(asm.U32, bits, asm.At(coded, -1))
		e.ByteSwap(w32, bits, bits)
		for digit := range 4 {
			e.Shr(w32, spare, bits, asm.Imm(18-6*digit))
			e.And(w32, spare, spare, asm.Imm(0x3f))
			e.Load(asm.U8, spare, displaced(bytes.at(alphabetTables, spare), vector))
			e.Store(asm.U8, asm.At(output, digit), spare)
		}
		e.advance(3, coded)
		e.advance(4, output)
		e.advance(-1, groups)
	})
	e.done()
}

// decodingTables has three vectors, and then the value of each byte, or -1.
//   - By a byte's low half, a bit for each high half with which it is no digit.
//   - By the high half, what must be added to a digit. The last digit is out of line with its neighbours, and looks 8 further on.
//   - That last digit.
func decodingTables(alphabet string) []byte {
	last := alphabet[len(alphabet)-1]
	invalid, addends, values := vectorOf(func(int) int { return -1 }), make([]byte, vector), make([]byte, 256)
	for i := range values {
		c, value := byte(i), strings.IndexByte(alphabet, byte(i))
		values[c] = byte(value)
		switch {
		case value < 0:
			continue
		case c == last:
			addends[c>>4|8] = byte(value) - c
		default:
			addends[c>>4] = byte(value) - c
		}
		invalid[c&15] &^= 1 << (c >> 4)
	}
	return slices.Concat(invalid, addends, vectorOf(func(int) int { return int(last) }), values)
}

// decodeBase64 stops before the first group that has anything but digits, and returns how many bytes it has written. It may
// also stop after maxDecoded digits, since its caller goes on from any group.
func (e *emitter) decodeBase64() {
	const maxDecoded = 64 << 10
	const start, room, bits = asm.R6, asm.R7, asm.R8
	const in, high, part, invalid, addends, lastDigit, bitOf, lowHalves, eight, pairMask, gather = asm.F0, asm.F1, asm.F2, asm.F3,
		asm.F4, asm.F5, asm.F6, asm.F7, asm.F8, asm.F9, asm.F10
	singly, stopped := e.NewLabel(), e.NewLabel()
	e.startCoding(decodingTables)
	e.when(asm.Above, codedCount, asm.Imm(maxDecoded), func() { e.Mov(w32, codedCount, asm.Imm(maxDecoded)) })
	e.length(room, output)
	e.refuseIf(asm.Below, room, outputIndex)
	e.Sub(w64, room, room, outputIndex)
	e.Lea(output, displaced(bytes.at(output, outputIndex), layout.ArrayElements))
	e.Mov(w64, start, output)
	proceed := func(groups int) {
		e.advance(4*groups, coded)
		e.advance(-4*groups, codedCount)
		e.advance(3*groups, output)
		e.advance(-3*groups, room)
	}

	e.Branch(w64, asm.Below, codedCount, asm.Imm(vector), singly)
	for i, table := range []asm.FReg{invalid, addends, lastDigit} {
		e.VLoad(table, asm.At(alphabetTables, i*vector))
	}
	e.constant(bitOf, func(half int) int { return 1<<half | half/8 }) // with bit 0, no byte is a digit
	e.fill(asm.Int8, lowHalves, 15)
	e.fill(asm.Int8, eight, 8)
	e.fill(asm.Int16, pairMask, 0xfff)
	e.constant(gather, func(i int) int { return i/3*4 + 2 - i%3 })
	e.while(asm.AboveEq, codedCount, asm.Imm(vector), func() {
		e.Branch(w64, asm.Below, room, asm.Imm(12), singly)
		e.VLoad(in, asm.At(coded, 0))
		e.PackedShift(asm.PackedShr, asm.Int16, high, in, 4)
		e.and(high, high, lowHalves)
		e.and(part, in, lowHalves)
		e.PackedShuffle(part, invalid, part)
		e.PackedShuffle(asm.F11, bitOf, high)
		e.and(part, part, asm.F11)
		e.PackedBranchAny(part, singly)

		e.Packed(asm.PackedEqual, asm.Int8, part, in, lastDigit)
		e.and(part, part, eight)
		e.or(high, high, part)
		e.PackedShuffle(part, addends, high)
		e.Packed(asm.PackedAdd, asm.Int8, in, in, part)
		join := func(l asm.Lane, bits int) { // of the values in the halves of each lane, the first is the more significant
			e.PackedShift(asm.PackedShr, l, part, in, 4*l.Size())
			e.PackedShift(asm.PackedShl, l, in, in, bits)
			e.or(in, in, part)
		}
		join(asm.Int16, 6)
		e.and(in, in, pairMask)
		join(asm.Int32, 12)
		e.PackedShuffle(in, in, gather)
		e.FStore(w64, asm.At(output, 0), in)
		e.PackedExtract(asm.Int32, bits, in, 2)
		e.Store(asm.U32, asm.At(output, 8), bits)
		proceed(4)
	})

	e.Bind(singly)
	e.while(asm.AboveEq, codedCount, asm.Imm(4), func() {
		e.Mov(w32, bits, asm.Imm(0))
		for digit := range 4 {
			e.Load(asm.U8, spare, asm.At(coded, digit))
			e.Load(asm.I8, spare, displaced(bytes.at(alphabetTables, spare), 3*vector))
			e.Shl(w32, bits, bits, asm.Imm(6))
			e.Or(w32, bits, bits, spare)
		}
		e.Branch(w32, asm.Lt, bits, asm.Imm(0), stopped)
		e.refuseIf(asm.Below, room, asm.Imm(3))
		for i := 2; i >= 0; i-- {
			e.Store(asm.U8, asm.At(output, i), bits)
			e.Shr(w32, bits, bits, asm.Imm(8))
		}
		proceed(1)
	})
	e.Bind(stopped)
	e.Sub(w64, output, output, start)
	e.answer(output)
}
