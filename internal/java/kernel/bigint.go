package kernel

import (
	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/stubs"
)

// BigInteger has ints, the most significant first. These leaves copy them to limbs of 64 bits, the least significant first, in
// the free part of the thread's stack. They work out a product column by column, as Comba does: all that goes into one limb
// is summed in three registers, so that no partial product goes to memory.

const (
	limb = 8
	// maxInts bounds the stack that a leaf takes, and maxProducts, of two ints each, its time.
	maxInts, maxProducts = 8 << 10, 1 << 20
)

const (
	// The numbers lie at these addresses, and the sizes of the first two, in bytes, in the thread's argument words.
	xLimbs, yLimbs, productLimbs = asm.R7, asm.R8, asm.R9
	// column is the offset of the limb in hand. Its terms lie upwards from rising and downwards from falling, for terms bytes.
	column, rising, falling, terms = asm.R10, asm.R1, asm.R2, spare
)

var sum = [3]asm.Reg{asm.R4, asm.R5, asm.R6}

// What does not fit in the registers.
const (
	xSizeWord = iota
	ySizeWord
	resultWord     // the array
	resultIntsWord // how many to write there
	modulusWord    // the address of its ints
	inverseWord
)

func (e *emitter) keep(word int, r asm.Reg) { e.Store(asm.U64, stubs.ArgWord(word), r) }

// keepResult refuses an array that is too short.
func (e *emitter) keepResult(array, count asm.Reg) {
	e.locate(asm.Tmp, array, asm.NoReg, count, ints)
	e.keep(resultWord, array)
	e.keep(resultIntsWord, count)
}

// reserve makes room for two numbers of some ints, and their product.
func (e *emitter) reserve(xInts, yInts asm.Reg) {
	e.Mul(w64, spare, xInts, yInts)
	e.Sub(w64, spare, spare, asm.Imm(1)) // 0 is too large too
	e.refuseIf(asm.AboveEq, spare, asm.Imm(maxProducts))
	e.Add(w64, spare, xInts, yInts)
	e.refuseIf(asm.Above, spare, asm.Imm(maxInts))
	for word, size := range []struct{ dst, ints asm.Reg }{xSizeWord: {spare, xInts}, ySizeWord: {column, yInts}} {
		e.Add(w32, size.dst, size.ints, asm.Imm(1))
		e.Shr(w32, size.dst, size.dst, asm.Imm(1))
		e.Mul(w32, size.dst, size.dst, asm.Imm(limb))
		e.keep(word, size.dst)
	}
	e.Sub(w64, xLimbs, asm.SP, spare)
	e.Sub(w64, yLimbs, xLimbs, column)
	e.Sub(w64, productLimbs, yLimbs, spare)
	e.Sub(w64, productLimbs, productLimbs, column)
	e.refuseIf(asm.Below, productLimbs, asm.At(asm.Thread, layout.ThreadNativeStackLimit))
}

// convert copies a number between its ints and its limbs, and clobbers column and terms. Two ints are a limb with its halves swapped.
func (e *emitter) convert(limbsAt, intsAt, count asm.Reg, toLimbs bool) {
	const left, at = terms, column
	move := func(inInts asm.Type, intsPlace asm.Mem, turn asm.Imm) {
		from, fromType, to, toType := intsPlace, inInts, asm.At(at, 0), asm.U64
		if !toLimbs {
			from, fromType, to, toType = to, toType, from, fromType
		}
		e.Load(fromType, asm.Tmp, from)
		e.Ror(w64, asm.Tmp, asm.Tmp, turn)
		e.Store(toType, to, asm.Tmp)
	}
	e.Mov(w64, at, limbsAt)
	e.Mov(w32, left, count)
	e.while(asm.Above, left, asm.Imm(1), func() {
		e.advance(-2, left)
		move(asm.U64, ints.at(intsAt, left), 32)
		e.advance(limb, at)
	})
	e.when(asm.Ne, left, asm.Imm(0), func() { move(asm.U32, asm.At(intsAt, 0), 0) })
}

// readLimbs clobbers the array's register.
func (e *emitter) readLimbs(limbsAt, array, count asm.Reg) {
	e.locate(array, array, asm.NoReg, count, ints)
	e.convert(limbsAt, array, count, true)
}

// answerLimbs ends the leaf with the number at productLimbs.
func (e *emitter) answerLimbs() {
	e.Load(asm.U64, asm.R0, stubs.ArgWord(resultWord))
	e.Lea(asm.R1, asm.At(asm.R0, layout.ArrayElements))
	e.Load(asm.U64, asm.R2, stubs.ArgWord(resultIntsWord))
	e.convert(productLimbs, asm.R1, asm.R2, false)
	e.Ret()
}

// addProduct adds a limb times a factor to the sum.
func (e *emitter) addProduct(x asm.Operand, y asm.Mem) {
	e.Mov(w64, asm.RAX, x)
	e.MulAccumulate(sum, asm.RAX, y)
}

// addTerms adds the column's products.
func (e *emitter) addTerms() {
	const unrolled = 4
	add := func(n int) {
		for i := range n {
			e.addProduct(asm.At(rising, i*limb), asm.At(falling, -i*limb))
		}
		e.advance(n*limb, rising)
		e.advance(-n*limb, falling)
	}
	for n := 1; n < unrolled; n *= 2 {
		skip := e.NewLabel()
		e.BranchTest(w32, asm.Eq, terms, asm.Imm(n*limb), skip)
		add(n)
		e.Bind(skip)
	}
	e.And(w32, terms, terms, asm.Imm(-unrolled*limb))
	e.Add(w64, terms, terms, rising)
	e.while(asm.Ne, rising, terms, func() { add(unrolled) })
}

func (e *emitter) startColumns() {
	for _, r := range append(sum[:], column) {
		e.Mov(w32, r, asm.Imm(0))
	}
}

// carry goes on to the next column.
func (e *emitter) carry() {
	e.Mov(w64, sum[0], sum[1])
	e.Mov(w64, sum[1], sum[2])
	e.Mov(w32, sum[2], asm.Imm(0))
	e.advance(limb, column)
}

func inColumn(limbs asm.Reg) asm.Mem { return bytes.at(limbs, column) }

func (e *emitter) endColumn() {
	e.Store(asm.U64, inColumn(productLimbs), sum[0])
	e.carry()
}

// toEnd repeats body until column is past the product.
func (e *emitter) toEnd(body func()) {
	e.Load(asm.U64, asm.Tmp, stubs.ArgWord(xSizeWord))
	e.Add(w64, asm.Tmp, asm.Tmp, stubs.ArgWord(ySizeWord))
	e.while(asm.Ne, column, asm.Tmp, body)
}

// firstTerm sets rising to the offset in x of the column's first term, and falling to the address of its partner in y.
func (e *emitter) firstTerm(y asm.Reg) {
	e.Load(asm.U64, falling, stubs.ArgWord(ySizeWord))
	e.advance(-limb, falling)
	e.Select(w64, asm.Lt, column, falling, falling, column, falling)
	e.Sub(w64, rising, column, falling)
	e.Add(w64, falling, falling, y)
}

// addTermsUpTo adds the terms from the first, for as long as their offset in x is below terms.
func (e *emitter) addTermsUpTo(x asm.Reg) {
	e.Sub(w64, terms, terms, rising)
	e.Add(w64, rising, rising, x)
	e.addTerms()
}

func (e *emitter) multiply() {
	e.startColumns()
	e.toEnd(func() {
		e.firstTerm(yLimbs)
		e.Add(w64, terms, column, asm.Imm(limb))
		e.Load(asm.U64, asm.RAX, stubs.ArgWord(xSizeWord))
		e.Select(w64, asm.Lt, terms, asm.RAX, terms, terms, asm.RAX)
		e.addTermsUpTo(xLimbs)
		e.endColumn()
	})
}

// square sums each product of two different limbs once. A second pass doubles that, and adds the squares of the limbs.
func (e *emitter) square() {
	e.startColumns()
	e.toEnd(func() {
		e.firstTerm(xLimbs)
		e.Add(w32, terms, column, asm.Imm(limb))
		e.Shr(w32, terms, terms, asm.Imm(1))
		e.And(w32, terms, terms, asm.Imm(-limb))
		e.addTermsUpTo(xLimbs)
		e.endColumn()
	})
	e.startColumns()
	e.Mov(w64, rising, xLimbs)
	e.toEnd(func() {
		e.addProduct(asm.At(rising, 0), asm.At(rising, 0))
		e.advance(limb, rising)
		for range 2 {
			e.addProduct(asm.Imm(2), inColumn(productLimbs))
			e.endColumn()
		}
	})
}

// multiplyToLen is (int[] x, int xCount, int[] y, int yCount, int[] result).
func (e *emitter) multiplyToLen() {
	const x, xCount, y, yCount, result, count = asm.R0, asm.R1, asm.R2, asm.R3, asm.R4, asm.R5
	e.Add(w64, count, xCount, yCount)
	e.keepResult(result, count)
	e.refuseIf(asm.Eq, result, x) // the library would read what it has written
	e.refuseIf(asm.Eq, result, y)
	e.reserve(xCount, yCount)
	e.readLimbs(xLimbs, x, xCount)
	e.readLimbs(yLimbs, y, yCount)
	e.multiply()
	e.answerLimbs()
}

// squareToLen is (int[] x, int count, int[] result, int resultCount).
func (e *emitter) squareToLen() {
	const x, count, result, resultCount = asm.R0, asm.R1, asm.R2, asm.R3
	e.Add(w64, spare, count, count)
	e.refuseIf(asm.Ne, spare, resultCount)
	e.keepResult(result, resultCount)
	e.refuseIf(asm.Eq, result, x)
	e.reserve(count, count)
	e.readLimbs(xLimbs, x, count)
	e.square()
	e.answerLimbs()
}

// montgomeryMultiply is (int[] x, int[] y, int[] modulus, int count, long inverse, int[] result). The library's result may be a
// longer array, but only its first count ints are read.
func (e *emitter) montgomeryMultiply() {
	const x, y, count = asm.R0, asm.R1, asm.R3
	e.startMontgomery(asm.R2, count, asm.R4, asm.R5)
	e.readLimbs(xLimbs, x, count)
	e.readLimbs(yLimbs, y, count)
	e.multiply()
	e.reduce()
}

// montgomerySquare is the same without y.
func (e *emitter) montgomerySquare() {
	const x, count = asm.R0, asm.R2
	e.startMontgomery(asm.R1, count, asm.R3, asm.R4)
	e.readLimbs(xLimbs, x, count)
	e.square()
	e.reduce()
}

func (e *emitter) startMontgomery(modulus, count, inverse, result asm.Reg) {
	e.BranchTest(w32, asm.Ne, count, asm.Imm(1), e.refuse)
	e.keepResult(result, count)
	e.locate(modulus, modulus, asm.NoReg, count, ints)
	e.keep(modulusWord, modulus)
	e.keep(inverseWord, inverse)
	e.reserve(count, count)
}

// reduce ends the leaf with the product's Montgomery reduction. It adds the multiple of the modulus that clears the lower half,
// whose limbs take the place of those that they clear, and keeps the upper half.
func (e *emitter) reduce() {
	const modulus = yLimbs
	size := stubs.ArgWord(xSizeWord)
	e.Load(asm.U64, asm.R0, stubs.ArgWord(modulusWord))
	e.Load(asm.U64, asm.R1, stubs.ArgWord(resultIntsWord))
	e.convert(modulus, asm.R0, asm.R1, true)
	e.startColumns()
	e.while(asm.Ne, column, size, func() {
		e.addProduct(asm.Imm(1), inColumn(productLimbs))
		e.Mov(w64, rising, productLimbs)
		e.Lea(falling, inColumn(modulus))
		e.Mov(w32, terms, column)
		e.addTerms()
		e.Mul(w64, asm.RAX, sum[0], stubs.ArgWord(inverseWord))
		e.Store(asm.U64, inColumn(productLimbs), asm.RAX)
		e.addProduct(asm.RAX, asm.At(modulus, 0))
		e.carry()
	})
	e.toEnd(func() {
		e.addProduct(asm.Imm(1), inColumn(productLimbs))
		e.firstTerm(modulus)
		e.Load(asm.U64, terms, size)
		e.addTermsUpTo(productLimbs)
		e.endColumn()
	})
	e.Add(w64, productLimbs, productLimbs, size)

	// Factors below the modulus leave less than twice that.
	const overflow, digit, borrow = asm.R4, asm.R1, asm.R2
	subtract, reduced := e.NewLabel(), e.NewLabel()
	e.Branch(w64, asm.Ne, overflow, asm.Imm(0), subtract)
	e.Load(asm.U64, column, size)
	e.while(asm.Ne, column, asm.Imm(0), func() {
		e.advance(-limb, column)
		e.Load(asm.U64, digit, inColumn(productLimbs))
		e.Branch(w64, asm.Below, digit, inColumn(modulus), reduced)
		e.Branch(w64, asm.Above, digit, inColumn(modulus), subtract)
	})
	e.Bind(subtract)
	e.Mov(w32, column, asm.Imm(0))
	e.Mov(w32, borrow, asm.Imm(0))
	e.while(asm.Ne, column, size, func() {
		e.Load(asm.U64, digit, inColumn(productLimbs))
		e.Set(w64, asm.Below, spare, digit, inColumn(modulus))
		e.Sub(w64, digit, digit, inColumn(modulus))
		e.Set(w64, asm.Below, asm.Tmp, digit, borrow)
		e.Sub(w64, digit, digit, borrow)
		e.Or(w32, borrow, spare, asm.Tmp)
		e.Store(asm.U64, inColumn(productLimbs), digit)
		e.advance(limb, column)
	})
	e.Bind(reduced)
	e.answerLimbs()
}

// mulAdd is (int[] total, int[] x, int skipped, int count, int factor). It adds x times the factor to total, leaving out some
// ints at its end, and returns the carry.
func (e *emitter) mulAdd() {
	const total, x, count, factor, carry, high = asm.R7, asm.R1, asm.R8, asm.R9, asm.R4, asm.R5
	const skipped, one = asm.R2, asm.R10
	e.Mov(w64, total, asm.R0)
	e.Mov(w32, count, asm.R3)
	e.Mov(w32, factor, asm.R4)
	e.refuseIf(asm.Eq, total, x)
	e.refuseIf(asm.Above, count, asm.Imm(maxProducts/4))
	e.locate(x, x, asm.NoReg, count, ints)
	e.locate(asm.R0, total, skipped, count, ints)
	e.length(asm.R0, total)
	e.Sub(w32, asm.R0, asm.R0, skipped)
	e.Sub(w32, asm.R0, asm.R0, count)
	e.Lea(total, displaced(ints.at(total, asm.R0), layout.ArrayElements))
	e.Mov(w32, carry, asm.Imm(0))
	e.Mov(w32, one, asm.Imm(1))
	e.while(asm.Above, count, asm.Imm(1), func() {
		e.advance(-2, count)
		e.Mov(w32, high, asm.Imm(0))
		for _, term := range [][2]asm.Reg{{total, one}, {x, factor}} {
			e.Load(asm.U64, asm.RAX, ints.at(term[0], count))
			e.Ror(w64, asm.RAX, asm.RAX, asm.Imm(32))
			e.MulAccumulate(sum, asm.RAX, term[1])
		}
		e.Ror(w64, carry, carry, asm.Imm(32))
		e.Store(asm.U64, ints.at(total, count), carry)
		e.Mov(w64, carry, high)
	})
	e.when(asm.Ne, count, asm.Imm(0), func() {
		e.Load(asm.U32, spare, asm.At(x, 0))
		e.Mul(w64, spare, spare, factor)
		e.Add(w64, carry, carry, spare)
		e.Load(asm.U32, spare, asm.At(total, 0))
		e.Add(w64, carry, carry, spare)
		e.Store(asm.U32, asm.At(total, 0), carry)
		e.Shr(w64, carry, carry, asm.Imm(32))
	})
	e.answer(carry)
}
