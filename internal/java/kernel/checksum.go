package kernel

import (
	"encoding/binary"
	"hash/crc32"

	"github.com/jitvm/jitvm/asm"
)

// A checksum's leaves are (int sum, byte[] or long data, int from, int count).
const checksum, data, dataFrom, dataLeft = asm.R0, asm.R1, asm.R2, asm.R3

// An input turns data into the address of the first byte.
type input func(*emitter)

func (e *emitter) inArray() { e.locate(data, data, dataFrom, dataLeft, bytes) }

func (e *emitter) atAddress() {
	e.Extend(asm.I32, dataFrom, dataFrom)
	e.Add(w64, data, data, dataFrom)
}

func (e *emitter) consume(n int) {
	e.advance(n, data)
	e.advance(-n, dataLeft)
}

// A crc emits the steps of one cyclic redundancy check. The check is the remainder of the message, as a polynomial over GF(2). So
// any 16 bytes may be replaced by their product with a power of x, further on: that is folding, and takes two multiplications.
type crc struct {
	*emitter
	polynomial asm.Polynomial
	reversed   uint32
	// byTable is set if the processor has no instruction for the polynomial.
	byTable bool
}

const (
	crcTables, crcWord = asm.R4, asm.R5
	// folds is the number of vectors that are folded side by side, from F0 up.
	folds            = 4
	factors, product = asm.F4, asm.F5
)

// ieee emits the look-up of the tables for words of some size, if they are needed.
func (e *emitter) ieee(size int) crc {
	c := crc{e, asm.IEEE, crc32.IEEE, !e.Arch().Has(asm.FeatureCRC32IEEE)}
	if !c.byTable {
		return c
	}
	// Table i has the check of each byte with i zeros after it.
	var tables []byte
	entries := *crc32.IEEETable
	for range size {
		for i, entry := range entries {
			tables = binary.LittleEndian.AppendUint32(tables, entry)
			entries[i] = crc32.IEEETable[byte(entry)] ^ entry>>8
		}
	}
	e.address(crcTables, tables)
	return c
}

// crc32OfByte is (int sum, int b).
func (e *emitter) crc32OfByte() {
	e.Not(w32, checksum, checksum)
	e.ieee(1).addByte(asm.R1)
	e.Not(w32, checksum, checksum)
	e.Ret()
}

// maxChecked is the number of bytes from which wider multiplications repay the call of a native.
const maxChecked = 4 << 10

func (e *emitter) crc32(locate input) {
	locate(e)
	e.Not(w32, checksum, checksum)
	e.ieee(8).addAll()
	e.Not(w32, checksum, checksum)
	e.Ret()
}

// crc32C takes the index of the end in place of the count, and inverts nothing.
func (e *emitter) crc32C(locate input) {
	e.Sub(w32, dataLeft, dataLeft, dataFrom)
	locate(e)
	crc{emitter: e, polynomial: asm.Castagnoli, reversed: crc32.Castagnoli}.addAll()
	e.Ret()
}

// addByte clobbers b.
func (c crc) addByte(b asm.Reg) {
	if !c.byTable {
		c.CRC32(c.polynomial, asm.U8, checksum, checksum, b)
		return
	}
	c.Xor(w32, b, b, checksum)
	c.Extend(asm.U8, b, b)
	c.Shr(w32, checksum, checksum, asm.Imm(8))
	c.Xor(w32, checksum, checksum, ints.at(crcTables, b))
}

// addWord adds the 8 bytes in crcWord, and clobbers them.
func (c crc) addWord() {
	if !c.byTable {
		c.CRC32(c.polynomial, asm.U64, checksum, checksum, crcWord)
		return
	}
	c.Xor(w64, crcWord, crcWord, checksum)
	c.Mov(w32, checksum, asm.Imm(0))
	for zeros := 7; zeros >= 0; zeros-- {
		c.Shr(w64, spare, crcWord, asm.Imm(56-8*zeros))
		c.Extend(asm.U8, spare, spare)
		c.Xor(w32, checksum, checksum, displaced(ints.at(crcTables, spare), zeros*4*256))
	}
}

// power returns the remainder of x**n, with its bits reversed as the check's are.
func (c crc) power(n int) uint64 {
	remainder := uint32(1) << 31
	for range n {
		remainder = remainder>>1 ^ remainder&1*c.reversed
	}
	return uint64(remainder)
}

// A product of reversed numbers is one bit short, and a remainder in the low half of a word counts as 32 bits further on.
const productBias = 33

// foldBy prepares for folds over some vectors.
func (c crc) foldBy(vectors int) {
	bits := 8 * vector * vectors
	c.pair(factors, c.power(bits+64-productBias), c.power(bits-productBias))
}

func (c crc) fold(x asm.FReg) {
	c.CarrylessMul(product, x, factors)
	c.CarrylessMulUpper(x, x, factors)
	c.xor(x, x, product)
}

// foldNext folds each vector into the one at data.
func (c crc) foldNext() {
	for i := range asm.FReg(folds) {
		c.fold(i)
		c.xorWith(i, asm.At(data, int(i)*vector), product)
	}
}

// endFolds sets checksum to the check of the vectors.
func (c crc) endFolds() {
	const last = asm.FReg(folds - 1)
	for i := range last {
		c.foldBy(int(last - i))
		c.fold(i)
		c.xor(last, last, i)
	}
	c.Mov(w32, checksum, asm.Imm(0))
	for half := range 2 {
		c.PackedExtract(asm.Int64, crcWord, last, half)
		c.addWord()
	}
}

func (c crc) addAll() {
	const step = folds * vector
	c.refuseIf(asm.Above, dataLeft, asm.Imm(maxChecked))
	c.useNarrow()
	if c.Arch().Has(asm.FeatureCarrylessMul) {
		worthwhile := 2 * step
		if c.byTable {
			worthwhile = step
		}
		c.when(asm.AboveEq, dataLeft, asm.Imm(worthwhile), func() {
			for i := range asm.FReg(folds) {
				c.VLoad(i, asm.At(data, int(i)*vector))
			}
			c.Xor(w32, checksum, checksum, asm.At(data, 0))
			c.PackedInsert(asm.Int32, asm.F0, 0, checksum)
			c.consume(step)
			c.foldBy(folds)
			c.while(asm.AboveEq, dataLeft, asm.Imm(step), func() {
				c.foldNext()
				c.consume(step)
			})
			c.endFolds()
		})
	}
	c.while(asm.AboveEq, dataLeft, asm.Imm(8), func() {
		c.Load(asm.U64, crcWord, asm.At(data, 0))
		c.addWord()
		c.consume(8)
	})
	c.while(asm.Ne, dataLeft, asm.Imm(0), func() {
		c.Load(asm.U8, crcWord, asm.At(data, 0))
		c.addByte(crcWord)
		c.consume(1)
	})
}

// Adler-32 (RFC 1950) has two halves: the sum of the bytes, and the sum of those sums.
const (
	adlerLow, adlerHigh = asm.R4, asm.R5
	adlerModulus        = 65521
)

func (e *emitter) splitAdler() {
	e.Extend(asm.U16, adlerLow, checksum)
	e.Shr(w32, adlerHigh, checksum, asm.Imm(16))
}

func (e *emitter) answerAdler() {
	e.Shl(w32, adlerHigh, adlerHigh, asm.Imm(16))
	e.Or(w32, checksum, adlerHigh, adlerLow)
	e.answer(checksum)
}

// reduceAdler takes the modulus of a half that is less than twice that.
func (e *emitter) reduceAdler(half asm.Reg) {
	e.Sub(w32, spare, half, asm.Imm(adlerModulus))
	e.Select(w32, asm.Lt, spare, asm.Imm(0), half, half, spare)
}

// adler32OfByte is (int sum, int b).
func (e *emitter) adler32OfByte() {
	e.splitAdler()
	e.Extend(asm.U8, asm.R1, asm.R1)
	e.Add(w32, adlerLow, adlerLow, asm.R1)
	e.reduceAdler(adlerLow)
	e.Add(w32, adlerHigh, adlerHigh, adlerLow)
	e.reduceAdler(adlerHigh)
	e.answerAdler()
}

// adler32 keeps both sums for each lane over a piece of the data, and then weights the lanes.
func (e *emitter) adler32(locate input) {
	const maxSummed = 1 << 20 // without a sync point
	const maxPiece = 16 << 10 // so that a lane does not overflow
	const piece, end, sum = asm.R6, asm.R7, asm.R8
	const lows, highs, in, positions = asm.F0, asm.F1, asm.F2, asm.F3
	locate(e)
	e.refuseIf(asm.Above, dataLeft, asm.Imm(maxSummed))
	e.splitAdler()
	e.useWide()
	lanes := e.PackedSize() / ints.size()
	total := func(x asm.FReg) asm.Reg {
		e.PackedSum(asm.Int32, in, x)
		e.FToBits(w64, sum, in)
		return sum
	}
	e.while(asm.AboveEq, dataLeft, asm.Imm(4*lanes), func() {
		e.And(w32, piece, dataLeft, asm.Imm(-4*lanes))
		e.when(asm.Above, piece, asm.Imm(maxPiece), func() { e.Mov(w32, piece, asm.Imm(maxPiece)) })
		e.Sub(w64, dataLeft, dataLeft, piece)
		e.Add(w64, end, data, piece)
		e.xor(lows, lows, lows)
		e.xor(highs, highs, highs)
		e.while(asm.Ne, data, end, func() {
			for i := range 4 {
				e.PackedLoad(asm.Int32, asm.U8, in, asm.At(data, i*lanes))
				e.Packed(asm.PackedAdd, asm.Int32, lows, lows, in)
				e.Packed(asm.PackedAdd, asm.Int32, highs, highs, lows)
			}
			e.advance(4*lanes, data)
		})
		e.Mul(w64, piece, piece, adlerLow)
		e.Add(w64, adlerHigh, adlerHigh, piece)
		e.Add(w64, adlerLow, adlerLow, total(lows))
		e.Mul(w64, sum, total(highs), asm.Imm(lanes))
		e.Add(w64, adlerHigh, adlerHigh, sum)
		e.address(spare, vectorOf(func(i int) int { return i }))
		e.PackedLoad(asm.Int32, asm.U8, positions, asm.At(spare, 0))
		e.Packed(asm.PackedMul, asm.Int32, lows, lows, positions)
		e.Sub(w64, adlerHigh, adlerHigh, total(lows))
	})
	e.while(asm.Ne, dataLeft, asm.Imm(0), func() {
		e.Load(asm.U8, sum, asm.At(data, 0))
		e.Add(w64, adlerLow, adlerLow, sum)
		e.Add(w64, adlerHigh, adlerHigh, adlerLow)
		e.consume(1)
	})
	for _, half := range []asm.Reg{adlerLow, adlerHigh} {
		// Neither has 2**48, so the estimate of the quotient is at most one short.
		e.Mov(w64, sum, asm.Imm((1<<64)/adlerModulus))
		e.UMulHigh(sum, sum, half)
		e.Mul(w64, sum, sum, asm.Imm(adlerModulus))
		e.Sub(w32, half, half, sum)
		e.reduceAdler(half)
	}
	e.answerAdler()
}
