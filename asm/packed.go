package asm

// A Lane is the type of the elements of a packed register.
type Lane uint8

// The lanes. Integers are signed, unless an instruction says otherwise.
const (
	Int8 Lane = iota
	Int16
	Int32
	Int64
	Float32
	Float64
)

// vectorSize is the number of bytes that both targets have in a floating-point register.
const vectorSize = 16

var laneTraits = [Float64 + 1]struct {
	log2Size uint8
	float    bool
}{
	Int8: {0, false}, Int16: {1, false}, Int32: {2, false}, Int64: {3, false}, Float32: {2, true}, Float64: {3, true},
}

// Size returns the lane's size in bytes.
func (l Lane) Size() int { return 1 << l.log2Size() }

func (l Lane) log2Size() uint8 { return laneTraits[min(l, Float64)].log2Size }
func (l Lane) isFloat() bool   { return laneTraits[min(l, Float64)].float }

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
	PackedMulLow   // of Int64 lanes: the whole product of their lower halves
	PackedUMulLow  // likewise, without signs
	PackedMulPairs // of Int32 lanes: the product of their lower halves, plus that of their upper halves
	PackedFloor    // of x alone, like the next two
	PackedCeil
	PackedRint
	packedOpCount
)

func (op PackedOp) isShift() bool { return op == PackedShl || op == PackedShr || op == PackedSar }

func (op PackedOp) isUnary() bool {
	return op == PackedSqrt || op == PackedFloor || op == PackedCeil || op == PackedRint
}

// Supports reports whether the operation exists for a lane. The answer is the same for both targets.
func (op PackedOp) Supports(l Lane) bool {
	return op < packedOpCount && l <= Float64 && ssePacked[op][l] != sseOp{}
}

// PackedSize returns the bytes that the packed instructions work on: 16 on arm64, and 32 on an amd64 host with AVX2.
// Without AVX2 it is 0, for compilers that vectorize only where that pays most; [Assembler.PackedSize] then tells
// of the 16-byte forms.
func (a Arch) PackedSize() int {
	switch {
	case a == ARM64:
		return vectorSize
	case a == AMD64 && featuresOf(a).avx2:
		return 2 * vectorSize
	}
	return 0
}

// PackedSize returns the bytes that the next packed instruction works on: 32 with AVX2, and otherwise 16.
// All of them need [FeaturePacked].
func (a *Assembler) PackedSize() int {
	if a.buf == nil {
		return vectorSize
	}
	return a.buf.packedSize()
}

func (b *buffer) packedSize() int {
	if b.features.avx2 && !b.narrow {
		return 2 * vectorSize
	}
	return vectorSize
}

// NarrowPacked has all later packed instructions work on 16 bytes, whatever the processor.
func (a *Assembler) NarrowPacked() {
	if a.buf != nil {
		a.buf.narrow = true
	}
}

func (a *Assembler) checkPacked(name string, l Lane) checker {
	return a.check(name).known("lane", uint8(l), uint8(Float64)).feature(FeaturePacked)
}

// PackedLoad fills the lanes of dst with the consecutive values at m, each widened as t says if it is smaller than a lane.
// m need not be aligned.
func (a *Assembler) PackedLoad(l Lane, t Type, dst FReg, m Mem) {
	c := a.checkPacked("PackedLoad", l).memType(t).fregs(dst).mem(m)
	if c.ok() && t.log2Size() > l.log2Size() {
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
	if !op.Supports(l) || op.isShift() {
		c.failf("no operation %d for lane %d", op, l)
	}
	if c.ok() {
		a.target.packed(op, l, dst, x, y)
	}
}

// PackedShift sets each lane of dst to that of x, shifted by a count from 1 to the lane's width less one.
func (a *Assembler) PackedShift(op PackedOp, l Lane, dst, x FReg, count int) {
	c := a.checkPacked("PackedShift", l).fregs(dst, x)
	if !op.Supports(l) || !op.isShift() || count < 1 || count >= 8*l.Size() {
		c.failf("no shift %d by %d for lane %d", op, count, l)
	}
	if c.ok() {
		a.target.packedShift(op, l, dst, x, count)
	}
}

// PackedBranchAny continues at l if any bit of x is set.
func (a *Assembler) PackedBranchAny(x FReg, l Label) {
	if a.checkPacked("PackedBranchAny", Int8).fregs(x).target(l).ok() {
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
