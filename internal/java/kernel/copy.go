package kernel

import "github.com/jitvm/jitvm/asm"

// The registers of a copy. The first four are those of the usual parameters: (source, int from, target, int to, int count).
const (
	source, sourceIndex, target, targetIndex, count = asm.R0, asm.R1, asm.R2, asm.R3, asm.R4

	copied, copiesTo = asm.R5, asm.R6
)

// locateBoth turns source and target into addresses. They are two arrays, so a copy that is refused can begin again.
func (e *emitter) locateBoth(inSource, inTarget element) {
	e.refuseIf(asm.Eq, source, target)
	e.locate(source, source, sourceIndex, count, inSource)
	e.locate(target, target, targetIndex, count, inTarget)
}

// inflate widens bytes to chars.
func (e *emitter) inflate(inTarget element) {
	e.locateBoth(bytes, inTarget)
	sweep := func() {
		step := e.PackedSize() / chars.size()
		e.when(asm.AboveEq, count, asm.Imm(step), func() {
			e.sweep(copied, count, copiesTo, step, func(asm.Label) {
				e.PackedLoad(asm.Int16, asm.U8, asm.F0, bytes.at(source, copied))
				e.PackedStore(chars.at(target, copied), asm.F0)
			})
			e.done()
		})
	}
	e.useWide()
	if e.wide {
		sweep()
	}
	e.useNarrow()
	sweep()
	e.while(asm.Ne, count, asm.Imm(0), func() {
		e.advance(-1, count)
		e.Load(asm.U8, spare, bytes.at(source, count))
		e.Store(asm.U16, chars.at(target, count), spare)
	})
	e.done()
}

// compress narrows chars to bytes up to the first that is above a limit, and returns how many.
func (e *emitter) compress(inSource element, limit int) {
	const first, second, excess, tooHigh, toLowHalf, toHighHalf = asm.F0, asm.F1, asm.F2, asm.F3, asm.F4, asm.F5
	const half, none = vector / 2, 0x80
	singly, stopped := e.NewLabel(), e.NewLabel()
	e.useNarrow()
	e.locateBoth(inSource, bytes)
	e.Mov(w32, copied, asm.Imm(0))
	e.Branch(w64, asm.Below, count, asm.Imm(half), singly)
	e.fill(asm.Int16, tooHigh, ^limit)
	e.constant(toLowHalf, func(i int) int { return 2*i | i/half*none })
	e.when(asm.AboveEq, count, asm.Imm(vector), func() {
		e.constant(toHighHalf, func(i int) int { return 2*(i%half) | (1-i/half)*none })
		e.sweep(copied, count, copiesTo, vector, func(asm.Label) {
			e.VLoad(first, chars.at(source, copied))
			e.VLoad(second, displaced(chars.at(source, copied), vector))
			e.or(excess, first, second)
			e.and(excess, excess, tooHigh)
			e.PackedBranchAny(excess, singly)
			e.PackedShuffle(first, first, toLowHalf)
			e.PackedShuffle(second, second, toHighHalf)
			e.or(first, first, second)
			e.VStore(bytes.at(target, copied), first)
		})
		e.answer(count)
	})
	e.sweep(copied, count, copiesTo, half, func(asm.Label) {
		e.VLoad(first, chars.at(source, copied))
		e.and(excess, first, tooHigh)
		e.PackedBranchAny(excess, singly)
		e.PackedShuffle(first, first, toLowHalf)
		e.FStore(w64, bytes.at(target, copied), first)
	})
	e.answer(count)

	// Another thread may have changed the char at which a sweep stopped, so this loop has a bound of its own.
	e.Bind(singly)
	e.Add(w64, copiesTo, copied, asm.Imm(vector))
	e.while(asm.Below, copied, count, func() {
		e.refuseIf(asm.Eq, copied, copiesTo)
		e.Load(asm.U16, spare, chars.at(source, copied))
		e.Branch(w32, asm.Above, spare, asm.Imm(limit), stopped)
		e.Store(asm.U8, bytes.at(target, copied), spare)
		e.advance(1, copied)
	})
	e.Bind(stopped)
	e.answer(copied)
}

// getChars is (byte[] source, int from, int end, char[] target, int to).
func (e *emitter) getChars() {
	e.Sub(w32, spare, asm.R2, sourceIndex)
	e.Mov(w64, target, asm.R3)
	e.Mov(w32, targetIndex, asm.R4)
	e.Mov(w32, count, spare)
	e.locateBoth(charsInBytes, chars)
	e.Add(w64, count, count, count)
	e.move()
}

// maxBulk is the number of bytes from which Go's wider moves repay the call of a native.
const maxBulk = 4 << 10

// copyMemory is (Unsafe, Object source, long offset, Object target, long offset, long count), whose caller has checked them.
func (e *emitter) copyMemory() {
	e.Add(w64, source, asm.R1, asm.R2)
	e.Add(w64, target, asm.R3, asm.R4)
	e.Mov(w64, count, asm.R5)
	e.refuseIf(asm.Above, count, asm.Imm(maxBulk))
	e.move()
}

// setMemory is (Unsafe, Object target, long offset, long count, byte value).
func (e *emitter) setMemory() {
	const value, everyByte = asm.R1, 0x0101010101010101
	e.Add(w64, target, asm.R1, asm.R2)
	e.Extend(asm.U8, value, asm.R4)
	e.Mul(w64, value, value, asm.Imm(everyByte))
	e.Mov(w64, count, asm.R3)
	e.useWide()
	e.when(asm.AboveEq, count, asm.Imm(2*vector), func() {
		e.PackedFill(asm.Int64, asm.F0, value)
		e.sweep(copied, count, copiesTo, e.PackedSize(), func(asm.Label) { e.PackedStore(bytes.at(target, copied), asm.F0) })
		e.done()
	})
	e.useNarrow()
	e.when(asm.AboveEq, count, asm.Imm(vector), func() {
		e.PackedFill(asm.Int64, asm.F0, value)
		e.VStore(asm.At(target, 0), asm.F0)
		e.VStore(lastOf(target, vector), asm.F0)
		e.done()
	})
	e.byEnds(func(t asm.Type, size int) {
		e.Store(t, asm.At(target, 0), value)
		e.Store(t, lastOf(target, size), value)
	})
}

// lastOf returns the last few of count bytes.
func lastOf(base asm.Reg, size int) asm.Mem { return displaced(bytes.at(base, count), -size) }

// byEnds ends the leaf for a count of up to 16 bytes, which two accesses of one size cover.
func (e *emitter) byEnds(access func(t asm.Type, size int)) {
	for i, t := range []asm.Type{asm.U64, asm.U32, asm.U16, asm.U8} {
		size := 8 >> i
		e.when(asm.AboveEq, count, asm.Imm(size), func() {
			access(t, size)
			e.done()
		})
	}
	e.done()
}

// move ends the leaf by copying count bytes. A short copy loads all before it stores any, and a long one refuses to overlap.
func (e *emitter) move() {
	e.useWide()
	e.when(asm.Above, count, asm.Imm(4*vector), func() {
		for _, order := range [][2]asm.Reg{{source, target}, {target, source}} {
			e.Sub(w64, spare, order[0], order[1])
			e.refuseIf(asm.Below, spare, count)
		}
		e.sweep(copied, count, copiesTo, e.PackedSize(), func(asm.Label) {
			e.PackedLoad(asm.Int8, asm.U8, asm.F0, bytes.at(source, copied))
			e.PackedStore(bytes.at(target, copied), asm.F0)
		})
		e.done()
	})
	e.useNarrow()
	for _, vectors := range []int{2, 1} { // at each end
		e.when(asm.Above, count, asm.Imm(vectors*vector), func() {
			for i := range vectors {
				e.VLoad(asm.F0+asm.FReg(i), asm.At(source, i*vector))
				e.VLoad(asm.F2+asm.FReg(i), lastOf(source, (i+1)*vector))
			}
			for i := range vectors {
				e.VStore(asm.At(target, i*vector), asm.F0+asm.FReg(i))
				e.VStore(lastOf(target, (i+1)*vector), asm.F2+asm.FReg(i))
			}
			e.done()
		})
	}
	e.byEnds(func(t asm.Type, size int) {
		e.Load(t, spare, asm.At(source, 0))
		e.Load(t, asm.Tmp, lastOf(source, size))
		e.Store(t, asm.At(target, 0), spare)
		e.Store(t, lastOf(target, size), asm.Tmp)
	})
}
