package routines

import (
	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/layout"
)

// maxCopy is the number of bytes beyond which Go's wider moves repay the upcall.
const maxCopy = 2048

// tryArrayCopy does a short copy between arrays of one class that needs no barrier, and returns whether it did.
func (e *emitter) tryArrayCopy() {
	const source, from, target, to, n, x, y = asm.R0, asm.R1, asm.R2, asm.R3, asm.R4, asm.R5, asm.R6
	refuse, primitive := e.NewLabel(), e.NewLabel()
	e.Branch(asm.W64, asm.Eq, source, asm.Imm(0), refuse)
	e.Branch(asm.W64, asm.Eq, target, asm.Imm(0), refuse)
	e.Load(asm.U32, x, asm.At(source, layout.ObjectClass))
	e.BranchMem(asm.U32, asm.Ne, asm.At(target, layout.ObjectClass), x, refuse)
	e.Add(asm.W64, x, x, thread(layout.ThreadClassBase))
	e.Load(asm.U8, y, asm.At(x, layout.ClassShape))
	e.Branch(asm.W32, asm.Eq, y, asm.Imm(layout.ShapePrimitiveArray), primitive)
	e.Branch(asm.W32, asm.Ne, y, asm.Imm(layout.ShapeReferenceArray), refuse)
	e.BranchMem(asm.U8, asm.Above, asm.At(target, layout.ObjectColor), asm.Imm(layout.ColorGrey), refuse)

	e.Bind(primitive)
	e.Load(asm.U8, x, asm.At(x, layout.ClassElementShift))
	for _, side := range [][2]asm.Reg{{source, from}, {target, to}} {
		// As unsigned 64-bit numbers, a negative index or count is too large.
		array, index := side[0], side[1]
		e.Add(asm.W64, y, index, n)
		e.Load(asm.U32, asm.Tmp, asm.At(array, layout.ArrayLength))
		e.Branch(asm.W64, asm.Above, y, asm.Tmp, refuse)
		e.Shl(asm.W64, index, index, x)
		e.Lea(array, asm.Mem{Base: array, Index: index, Disp: layout.ArrayElements})
	}
	e.Shl(asm.W64, n, n, x)
	e.Branch(asm.W64, asm.Above, n, asm.Imm(maxCopy), refuse)
	e.move(source, target, n, x, y)

	e.Bind(refuse)
	e.Mov(asm.W32, asm.R0, asm.Imm(0))
	e.Ret()
}

// move copies n bytes between ranges that may overlap, and returns 1. Both ends are loaded before anything is stored, so
// the loops between them need no remainder.
func (e *emitter) move(source, target, n, x, y asm.Reg) {
	const vector = 16
	succeed := func() {
		e.Mov(asm.W32, asm.R0, asm.Imm(1))
		e.Ret()
	}
	end := func(base asm.Reg, size int) asm.Mem { return asm.Mem{Base: base, Index: n, Disp: int32(-size)} }
	long, ends, backwards := e.NewLabel(), e.NewLabel(), e.NewLabel()

	e.Branch(asm.W64, asm.AboveEq, n, asm.Imm(vector), long)
	for i, t := range []asm.Type{asm.U64, asm.U32, asm.U16, asm.U8} {
		size, shorter := 8>>i, e.NewLabel()
		e.Branch(asm.W64, asm.Below, n, asm.Imm(size), shorter)
		e.Load(t, x, asm.At(source, 0))
		e.Load(t, y, end(source, size))
		e.Store(t, asm.At(target, 0), x)
		e.Store(t, end(target, size), y)
		succeed()
		e.Bind(shorter)
	}
	succeed()

	step := func() {
		e.VLoad(asm.F2, asm.Mem{Base: source, Index: x})
		e.VStore(asm.Mem{Base: target, Index: x}, asm.F2)
	}
	e.Bind(long)
	e.VLoad(asm.F0, asm.At(source, 0))
	e.VLoad(asm.F1, end(source, vector))
	e.Branch(asm.W64, asm.BelowEq, n, asm.Imm(2*vector), ends)
	e.Sub(asm.W64, x, target, source)
	e.Branch(asm.W64, asm.Below, x, n, backwards)
	e.Mov(asm.W64, x, asm.Imm(vector))
	e.Sub(asm.W64, y, n, asm.Imm(vector))
	up := e.here()
	step()
	e.Add(asm.W64, x, x, asm.Imm(vector))
	e.Branch(asm.W64, asm.Lt, x, y, up)
	e.Jump(ends)

	e.Bind(backwards)
	e.Sub(asm.W64, x, n, asm.Imm(2*vector))
	down := e.here()
	step()
	e.Sub(asm.W64, x, x, asm.Imm(vector))
	e.Branch(asm.W64, asm.Gt, x, asm.Imm(0), down)

	e.Bind(ends)
	e.VStore(asm.At(target, 0), asm.F0)
	e.VStore(end(target, vector), asm.F1)
	succeed()
}
