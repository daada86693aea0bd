package routines

import (
	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/layout"
)

// maxCopy is the number of bytes beyond which Go's wider moves repay the upcall.
const maxCopy = 8192

// The registers of a copy, which leave room for subtype. In the end they hold two addresses and a number of bytes.
const source, target, count, copyX, copyY, holder = asm.R7, asm.R8, asm.R4, asm.R5, asm.R6, asm.R9

// tryArrayCopy does a short copy that raises nothing, and returns whether it did. Whatever it has stored by the time that
// it gives up, the full copy stores again.
func (e *emitter) tryArrayCopy() {
	const from, to, class = asm.R1, asm.R3, asm.R10
	refuse, references, copying := e.NewLabel(), e.NewLabel(), e.NewLabel()
	shape := asm.At(class, layout.ClassShape)
	// locate checks both ranges. As unsigned 64-bit numbers, a negative index or count is too large.
	locate := func(shift asm.Operand) {
		for _, side := range [][3]asm.Reg{{source, asm.R0, from}, {target, asm.R2, to}} {
			start, array, index := side[0], side[1], side[2]
			e.Add(asm.W64, copyY, index, count)
			e.Load(asm.U32, asm.Tmp, asm.At(array, layout.ArrayLength))
			e.Branch(asm.W64, asm.Above, copyY, asm.Tmp, refuse)
			e.Shl(asm.W64, index, index, shift)
			e.Lea(start, asm.Mem{Base: array, Index: index, Disp: layout.ArrayElements})
		}
		e.Shl(asm.W64, count, count, shift)
		e.Branch(asm.W64, asm.Above, count, asm.Imm(maxCopy), refuse)
	}
	answer := func(done asm.Imm) {
		e.Mov(asm.W32, asm.R0, done)
		e.Ret()
	}

	e.Branch(asm.W64, asm.Eq, asm.R0, asm.Imm(0), refuse)
	e.Branch(asm.W64, asm.Eq, asm.R2, asm.Imm(0), refuse)
	e.Load(asm.U32, copyX, asm.At(asm.R2, layout.ObjectClass))
	e.Add(asm.W64, class, copyX, thread(layout.ThreadClassBase))
	e.BranchMem(asm.U8, asm.Ne, shape, asm.Imm(layout.ShapePrimitiveArray), references)
	e.BranchMem(asm.U32, asm.Ne, asm.At(asm.R0, layout.ObjectClass), copyX, refuse)
	e.Load(asm.U8, copyX, asm.At(class, layout.ClassElementShift))
	locate(copyX)
	e.Bind(copying)
	e.move(func() { answer(1) })

	e.Bind(references)
	e.BranchMem(asm.U8, asm.Ne, shape, asm.Imm(layout.ShapeReferenceArray), refuse)
	e.descriptor(copyX, asm.At(asm.R0, layout.ObjectClass))
	e.BranchMem(asm.U8, asm.Ne, asm.At(copyX, layout.ClassShape), asm.Imm(layout.ShapeReferenceArray), refuse)
	locate(asm.Imm(3))
	e.Mov(asm.W64, holder, asm.R2)
	e.Mov(asm.W64, asm.R0, copyX)
	e.rangeBarrier(refuse)
	e.Mov(asm.W64, asm.R1, class)
	e.subtype()
	e.Branch(asm.W32, asm.Ne, asm.R0, asm.Imm(0), copying)
	e.descriptor(class, asm.At(class, layout.ClassElementClass))
	e.moveChecked(class, refuse)
	answer(1)

	e.Bind(refuse)
	answer(0)
}

// rangeBarrier is the write barrier for the target. It may come before the stores, since no sync point lies between. It
// goes to full rather than fill the grey list.
func (e *emitter) rangeBarrier(full asm.Label) {
	const slot, end, card = copyX, copyY, asm.R1
	done, carded, clean := e.NewLabel(), e.NewLabel(), e.NewLabel()
	color := asm.At(holder, layout.ObjectColor)
	push := func(entry asm.Reg) {
		e.Load(asm.U64, asm.Tmp, gcEnv(layout.GCEnvGreyList))
		e.Add(asm.W64, asm.Tmp, asm.Tmp, asm.Imm(layout.WordSize))
		e.Branch(asm.W64, asm.Eq, asm.Tmp, gcEnv(layout.GCEnvGreyLimit), full)
		e.Store(asm.U64, asm.At(asm.Tmp, -layout.WordSize), entry)
		e.Store(asm.U64, gcEnv(layout.GCEnvGreyList), asm.Tmp)
	}
	e.unlessBlack(color, asm.Tmp, done)
	e.BranchMem(asm.U32, asm.AboveEq, asm.At(holder, layout.ArrayLength), asm.Imm(layout.ArrayCardedLength), carded)
	push(holder)
	e.Store(asm.U8, color, asm.Imm(layout.ColorGrey))
	e.Jump(done)

	e.Bind(carded)
	e.Add(asm.W64, end, target, count)
	e.Or(asm.W64, slot, target, asm.Imm(cardTag))
	next := e.boundedLoop()
	e.Branch(asm.W64, asm.Above, slot, end, done)
	e.Shr(asm.W64, card, slot, asm.Imm(layout.CardShift))
	e.Add(asm.W64, card, card, gcEnv(layout.GCEnvCards))
	e.BranchMem(asm.U8, asm.Ne, asm.At(card, 0), asm.Imm(0), clean)
	push(slot)
	e.Store(asm.U8, asm.At(card, 0), asm.Imm(1))
	e.Bind(clean)
	e.Or(asm.W64, slot, slot, asm.Imm(1<<layout.CardShift-1))
	e.Add(asm.W64, slot, slot, asm.Imm(1+cardTag))
	e.Jump(next)
	e.Bind(done)
}

// moveChecked copies references between two arrays, and goes to unfit at one that is not an instance of the class. Each
// is read once, since another thread may change it.
func (e *emitter) moveChecked(class asm.Reg, unfit asm.Label) {
	const offset, value = copyX, copyY
	const fitting = asm.R3 // the id of the last class that was found to fit, which the next element most likely has
	fits, other, done := e.NewLabel(), e.NewLabel(), e.NewLabel()
	e.Branch(asm.W64, asm.Eq, count, asm.Imm(0), done)
	e.Sub(asm.W64, fitting, class, thread(layout.ThreadClassBase))
	e.Mov(asm.W64, offset, asm.Imm(0))
	next := e.boundedLoop()
	e.Load(asm.U64, value, asm.Mem{Base: source, Index: offset})
	e.Branch(asm.W64, asm.Eq, value, asm.Imm(0), fits)
	e.BranchMem(asm.U32, asm.Ne, asm.At(value, layout.ObjectClass), fitting, other)
	e.Bind(fits)
	e.Store(asm.U64, asm.Mem{Base: target, Index: offset}, value)
	e.Add(asm.W64, offset, offset, asm.Imm(layout.WordSize))
	e.Branch(asm.W64, asm.Ne, offset, count, next)
	e.Jump(done)

	e.Bind(other)
	e.Load(asm.U32, fitting, asm.At(value, layout.ObjectClass))
	e.Add(asm.W64, asm.R0, fitting, thread(layout.ThreadClassBase))
	e.Mov(asm.W64, asm.R1, class)
	e.subtype()
	e.Branch(asm.W32, asm.Eq, asm.R0, asm.Imm(0), unfit)
	e.Jump(fits)
	e.Bind(done)
}

// clone copies an object into a new cell of the same size, which needs no barrier.
func (e *emitter) clone() {
	slow := e.NewLabel()
	e.checkNull(asm.R0)
	e.Mov(asm.W64, source, asm.R0)
	e.descriptor(asm.R0, asm.At(source, layout.ObjectClass))
	e.Load(asm.U32, asm.R1, asm.At(source, layout.ArrayLength)) // no cell is too small for this
	e.takeCell(slow)
	e.Load(asm.U64, count, asm.At(asm.R3, layout.BufferCellSize))
	e.Sub(asm.W64, count, count, asm.Imm(layout.ObjectHeaderSize))
	e.Add(asm.W64, source, source, asm.Imm(layout.ObjectHeaderSize))
	e.Add(asm.W64, target, asm.R2, asm.Imm(layout.ObjectHeaderSize))
	e.move(func() {
		e.Fence(asm.StoreStore)
		e.Mov(asm.W64, asm.R0, asm.R2)
		e.Ret()
	})
	e.Bind(slow)
	e.Mov(asm.W64, asm.R0, source)
	e.toGo()
}

// move copies between ranges that may overlap, and ends in what finish emits. Both ends are loaded before anything is
// stored, so the loops between them need no remainder.
func (e *emitter) move(finish func()) {
	const vector, x, y = 16, copyX, copyY
	const step = 4 * vector
	start := func(base asm.Reg, offset int) asm.Mem { return asm.At(base, offset) }
	end := func(base asm.Reg, size int) asm.Mem { return asm.Mem{Base: base, Index: count, Disp: int32(-size)} }
	// The vectors of the ends lie from F0 up, and those of a step beyond them.
	eachEnd := func(vectors int, base asm.Reg, visit func(asm.FReg, asm.Mem)) {
		for i := range vectors {
			visit(asm.F0+asm.FReg(2*i), start(base, i*vector))
			visit(asm.F1+asm.FReg(2*i), end(base, (i+1)*vector))
		}
	}
	store := func(f asm.FReg, m asm.Mem) { e.VStore(m, f) }
	moveStep := func() {
		for _, side := range []struct {
			base  asm.Reg
			visit func(asm.FReg, asm.Mem)
		}{{source, e.VLoad}, {target, store}} {
			for i := range step / vector {
				side.visit(asm.F8+asm.FReg(i), asm.Mem{Base: side.base, Index: x, Disp: int32(i * vector)})
			}
		}
	}
	long, ends, backwards := e.NewLabel(), e.NewLabel(), e.NewLabel()

	e.Branch(asm.W64, asm.AboveEq, count, asm.Imm(vector), long)
	for i, t := range []asm.Type{asm.U64, asm.U32, asm.U16, asm.U8} {
		size, shorter := 8>>i, e.NewLabel()
		e.Branch(asm.W64, asm.Below, count, asm.Imm(size), shorter)
		e.Load(t, x, start(source, 0))
		e.Load(t, y, end(source, size))
		e.Store(t, start(target, 0), x)
		e.Store(t, end(target, size), y)
		finish()
		e.Bind(shorter)
	}
	finish()

	e.Bind(long)
	for _, vectors := range []int{1, 2} {
		longer := e.NewLabel()
		e.Branch(asm.W64, asm.Above, count, asm.Imm(2*vectors*vector), longer)
		eachEnd(vectors, source, e.VLoad)
		eachEnd(vectors, target, store)
		finish()
		e.Bind(longer)
	}
	eachEnd(step/vector, source, e.VLoad)
	e.Branch(asm.W64, asm.BelowEq, count, asm.Imm(2*step), ends)
	e.Sub(asm.W64, x, target, source)
	e.Branch(asm.W64, asm.Below, x, count, backwards)
	// The steps store to aligned addresses.
	e.And(asm.W64, y, target, asm.Imm(vector-1))
	e.Mov(asm.W64, x, asm.Imm(step))
	e.Sub(asm.W64, x, x, y)
	e.Sub(asm.W64, y, count, asm.Imm(step))
	up := e.boundedLoop()
	moveStep()
	e.Add(asm.W64, x, x, asm.Imm(step))
	e.Branch(asm.W64, asm.Lt, x, y, up)
	e.Jump(ends)

	e.Bind(backwards)
	e.Lea(x, end(target, 2*step-vector+1))
	e.And(asm.W64, x, x, asm.Imm(-vector))
	e.Sub(asm.W64, x, x, target)
	down := e.boundedLoop()
	moveStep()
	e.Sub(asm.W64, x, x, asm.Imm(step))
	e.Branch(asm.W64, asm.Gt, x, asm.Imm(0), down)

	e.Bind(ends)
	eachEnd(step/vector, target, store)
	finish()
}
