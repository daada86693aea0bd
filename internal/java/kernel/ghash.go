package kernel

import "github.com/jitvm/jitvm/asm"

// GHASH adds each block to its state, and multiplies that by its key. With the bytes reversed and the key times x, it is POLYVAL
// (RFC 8452, appendix A), whose products take two more multiplications to reduce. Several blocks share those, if each is
// multiplied by its own power of the key.

// polyvalTop is the upper half of the field's polynomial, without its leading term.
const polyvalTop = 0xc2 << 56

// ghashBlock is (byte[] data, int from, long[] state, long[] key).
func (e *emitter) ghashBlock() {
	e.Mov(w64, asm.R4, asm.R3)
	e.Mov(w64, asm.R3, asm.R2)
	e.Mov(w32, asm.R2, asm.Imm(1))
	e.ghashBlocks()
}

// ghashBlocks is (byte[] data, int from, int blocks, long[] state, long[] key). The longs are the more significant half first.
func (e *emitter) ghashBlocks() {
	const data, from, left, stateAt, keyAt, high, low = asm.R0, asm.R1, asm.R2, asm.R3, asm.R4, asm.R5, asm.R6
	const state, x, factor, part, lows, middles, highs, polynomial, swap, reverse = asm.F0, asm.F1, asm.F2, asm.F3, asm.F4, asm.F5,
		asm.F6, asm.F7, asm.F8, asm.F9
	const powers = 8
	e.useNarrow()
	e.refuseIf(asm.Above, left, asm.Imm(maxCiphered/vector))
	e.Mul(w32, left, left, asm.Imm(vector))
	e.locate(data, data, from, left, bytes)
	e.locate(stateAt, stateAt, asm.NoReg, asm.Imm(2), longs)
	e.locate(keyAt, keyAt, asm.NoReg, asm.Imm(2), longs)
	e.pair(polynomial, polyvalTop, 0)
	e.constant(swap, func(i int) int { return i ^ 8 })
	e.constant(reverse, func(i int) int { return vector - 1 - i })

	// Each power is kept in the thread's argument words, and after it the same with its halves swapped.
	keep := func(power int) {
		e.VStore(scratchVector(2*power), x)
		e.PackedShuffle(part, x, swap)
		e.VStore(scratchVector(2*power+1), part)
	}
	start := func() {
		for _, sum := range []asm.FReg{lows, middles, highs} {
			e.xor(sum, sum, sum)
		}
	}
	addProduct := func(power int) {
		for swapped, sums := range [][2]asm.FReg{{lows, highs}, {middles, middles}} {
			e.VLoad(factor, scratchVector(2*power+swapped))
			e.CarrylessMul(part, x, factor)
			e.xor(sums[0], sums[0], part)
			e.CarrylessMulUpper(part, x, factor)
			e.xor(sums[1], sums[1], part)
		}
	}
	reduce := func(dst asm.FReg) {
		for _, step := range [][3]asm.FReg{{middles, lows, middles}, {dst, middles, highs}} {
			sum, lower, upper := step[0], step[1], step[2]
			e.CarrylessMul(part, lower, polynomial)
			e.PackedShuffle(lower, lower, swap)
			e.xor(lower, lower, upper)
			e.xor(sum, lower, part)
		}
	}
	addBlocks := func(blocks int) {
		e.while(asm.AboveEq, left, asm.Imm(blocks*vector), func() {
			start()
			for block := blocks - 1; block >= 0; block-- { // the first one last, since it waits for the state
				e.VLoad(x, asm.At(data, block*vector))
				e.PackedShuffle(x, x, reverse)
				if block == 0 {
					e.xor(x, x, state)
				}
				addProduct(blocks - block)
			}
			reduce(state)
			e.advance(blocks*vector, data)
			e.advance(-blocks*vector, left)
		})
	}

	// The key times x is a rotation to the left, and the rest of the polynomial if a bit has gone round.
	e.Load(asm.U64, high, asm.At(keyAt, 0))
	e.Load(asm.U64, low, asm.At(keyAt, 8))
	e.Sar(w64, from, high, asm.Imm(63))
	e.Shr(w64, spare, low, asm.Imm(63))
	e.Lea(high, asm.Mem{Base: spare, Index: high, Shift: 1})
	e.Add(w64, low, low, low)
	e.Sub(w64, low, low, from)
	e.And(w64, from, from, asm.Imm(polyvalTop-1<<64))
	e.Xor(w64, high, high, from)
	e.FFromBits(w64, x, low)
	e.PackedInsert(asm.Int64, x, 1, high)
	keep(1)

	e.VLoad(state, asm.At(stateAt, 0))
	e.PackedShuffle(state, state, swap)
	e.when(asm.AboveEq, left, asm.Imm(2*powers*vector), func() {
		for power := 2; power <= powers; power++ {
			start()
			e.VLoad(x, scratchVector(2*(power/2)))
			addProduct(power - power/2)
			reduce(x)
			keep(power)
		}
		addBlocks(powers)
	})
	addBlocks(1)
	e.PackedShuffle(state, state, swap)
	e.VStore(asm.At(stateAt, 0), state)
	e.done()
}
