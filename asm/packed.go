package asm

// A Lane is the type of the elements of a packed register.
type Lane uint8

// The lanes. Integers are signed.
const (
	Int8 Lane = iota
	Int16
	Int32
	Int64
	Float32
	Float64
)

// Size returns the lane's size in bytes.
func (l Lane) Size() int { return 1 << l.log2Size() }

func (l Lane) log2Size() uint8 {
	if l >= Float32 {
		return uint8(l) - 2
	}
	return uint8(l)
}

// A PackedOp is an operation on each lane of a register.
type PackedOp uint8

// The packed operations. The comparisons set all the bits of a lane, or none.
const (
	PackedAdd PackedOp = iota
	PackedSub
	PackedMul
	PackedDiv
	PackedAnd
	PackedOr
	PackedXor
	PackedMin
	PackedMax
	PackedEqual
	PackedGreater
	PackedSqrt // of x alone
	PackedShl  // these three are for PackedShift
	PackedShr
	PackedSar
)

// Supports reports whether the operation exists for a lane. The answer is the same for both targets.
func (op PackedOp) Supports(l Lane) bool {
	return op <= PackedSar && l <= Float64 && avxPacked[op][l] != 0
}

// PackedSize returns the bytes that the packed instructions work on: 16 on arm64, and 32 on an amd64 host with AVX2.
// Without that it is 0, and there are none.
func (a Arch) PackedSize() int {
	switch {
	case a == ARM64:
		return 16
	case a == AMD64 && hostFeatures().avx2:
		return 32
	}
	return 0
}

func (a *Assembler) checkPacked(name string, l Lane) checker {
	c := a.check(name).known("lane", uint8(l), uint8(Float64))
	if c.ok() && a.arch == AMD64 && !a.buf.features.avx2 {
		c.failf("the processor has no AVX2")
	}
	return c
}

// PackedLoad fills the lanes of dst with the consecutive values at m, each widened as t says if it is smaller than a lane.
// m need not be aligned.
func (a *Assembler) PackedLoad(l Lane, t Type, dst FReg, m Mem) {
	c := a.checkPacked("PackedLoad", l).memType(t).fregs(dst).mem(m)
	if c.ok() && uint8(t.log2Size()) > l.log2Size() {
		c.failf("the type is wider than the lane")
	}
	if c.ok() {
		a.target.packedLoad(l, t, dst, m)
	}
}

// PackedStore writes all of src to m, which need not be aligned.
func (a *Assembler) PackedStore(m Mem, src FReg) {
	if a.checkPacked("PackedStore", Int8).mem(m).fregs(src).ok() {
		a.target.packedStore(m, src)
	}
}

// PackedFill sets each lane of dst to the low bits of src.
func (a *Assembler) PackedFill(l Lane, dst FReg, src Reg) {
	if a.checkPacked("PackedFill", l).fregs(dst).regs(src).ok() {
		a.target.packedFill(l, dst, src)
	}
}

// Packed sets each lane of dst to op of the same lanes of x and y.
func (a *Assembler) Packed(op PackedOp, l Lane, dst, x, y FReg) {
	c := a.checkPacked("Packed", l).fregs(dst, x, y)
	if !op.Supports(l) || op >= PackedShl {
		c.failf("no operation %d for lane %d", op, l)
	}
	if c.ok() {
		a.target.packed(op, l, dst, x, y)
	}
}

// PackedShift sets each lane of dst to that of x, shifted by a count from 1 to the lane's width less one.
func (a *Assembler) PackedShift(op PackedOp, l Lane, dst, x FReg, count int) {
	c := a.checkPacked("PackedShift", l).fregs(dst, x)
	if !op.Supports(l) || op < PackedShl || count < 1 || count >= 8*l.Size() {
		c.failf("no shift %d by %d for lane %d", op, count, l)
	}
	if c.ok() {
		a.target.packedShift(op, l, dst, x, count)
	}
}

// PackedBranchAny continues at l if any bit of x is set.
func (a *Assembler) PackedBranchAny(x FReg, l Label) {
	if a.checkPacked("PackedBranchAny", Int8).fregs(x).label(l).ok() {
		a.target.packedBranchAny(x, l)
	}
}

// PackedEnd follows the last packed instruction before any call or return; without it, some amd64 processors run other
// code slowly. Of each floating-point register, it keeps only the low 128 bits.
func (a *Assembler) PackedEnd() {
	if a.checkPacked("PackedEnd", Int8).ok() {
		a.target.packedEnd()
	}
}

func (t Type) isSigned() bool { return t == I8 || t == I16 || t == I32 }
