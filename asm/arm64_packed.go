package asm

// golang-asm has few of NEON's instructions, so these are their encodings for 128 bits, without registers and sizes.
var (
	neonInt = [...]uint32{
		PackedAdd: 0x4e208400, PackedSub: 0x6e208400, PackedMul: 0x4e209c00, PackedMin: 0x4e206c00, PackedMax: 0x4e206400,
		PackedEqual: 0x6e208c00, PackedGreater: 0x4e203400, PackedShl: 0x4f005400, PackedShr: 0x6f000400, PackedSar: 0x4f000400,
	}
	neonFloat = [...]uint32{
		PackedAdd: 0x4e20d400, PackedSub: 0x4ea0d400, PackedMul: 0x6e20dc00, PackedDiv: 0x6e20fc00, PackedSqrt: 0x6ea1f800,
		PackedFloor: 0x4e219800, PackedCeil: 0x4ea18800, PackedRint: 0x4e218800,
	}
	neonBitwise = [packedOpCount]uint32{PackedAnd: 0x4e201c00, PackedOr: 0x4ea01c00, PackedXor: 0x6e201c00}
)

const (
	neonDup           = 0x4e000c00
	neonWidenSigned   = 0x0f00a400
	neonWidenUnsigned = 0x2f00a400
	neonPairwiseMax   = 0x6ea0a400
)

// neon emits an instruction whose third field is a register or an immediate.
func (t arm64Target) neon(instruction uint32, dst FReg, first, third uint32) {
	t.fields(instruction, uint32(dst), first, third)
}

// neonSize returns the field for the size of the lanes. Floating-point instructions count from 32 bits.
func (l Lane) neonSize() uint32 {
	if l.isFloat() {
		return uint32(l.log2Size()-Float32.log2Size()) << 22
	}
	return uint32(l.log2Size()) << 22
}

// rightShiftField returns the immediate that gives both the lanes' width and the count.
func rightShiftField(width, count int) uint32 { return uint32(2*width - count) }

func (t arm64Target) packedLoad(l Lane, typ Type, dst FReg, m Mem) {
	size := typ.log2Size()
	switch l.log2Size() - size {
	case 0:
		t.vectorLoad(dst, m)
	case 1:
		t.floatLoad(W64, dst, m)
	case 2:
		t.floatLoad(W32, dst, m)
	default:
		t.load(U16, valueScratch, m)
		t.floatFromBits(W32, dst, valueScratch)
	}
	widen := uint32(neonWidenUnsigned)
	if typ.isSigned() {
		widen = neonWidenSigned
	}
	for ; size < l.log2Size(); size++ {
		t.neon(widen, dst, uint32(dst), 8<<size)
	}
}

func (t arm64Target) packedStore(m Mem, src FReg) { t.vectorStore(m, src) }

func (t arm64Target) packedFill(l Lane, dst FReg, src Reg) {
	t.neon(neonDup, dst, t.number(src), uint32(l.Size()))
}

func (t arm64Target) packed(op PackedOp, l Lane, dst, x, y FReg) {
	switch {
	case neonBitwise[op] != 0:
		t.neon(neonBitwise[op], dst, uint32(x), uint32(y))
	case op == PackedMulLow, op == PackedUMulLow:
		t.packedMulLow(op, dst, x, y)
	case op == PackedMulPairs:
		t.packedMulPairs(dst, x, y)
	case !l.isFloat():
		t.neon(neonInt[op]|l.neonSize(), dst, uint32(x), uint32(y))
	case op.isUnary():
		t.neon(neonFloat[op]|l.neonSize(), dst, uint32(x), 0)
	default:
		t.neon(neonFloat[op]|l.neonSize(), dst, uint32(x), uint32(y))
	}
}

func (t arm64Target) packedShift(op PackedOp, l Lane, dst, x FReg, count int) {
	width := 8 * l.Size()
	if op == PackedShl {
		t.neon(neonInt[op], dst, uint32(x), uint32(width+count))
	} else {
		t.neon(neonInt[op], dst, uint32(x), rightShiftField(width, count))
	}
}

func (t arm64Target) packedBranchAny(x FReg, l Label) {
	t.neon(neonPairwiseMax, arm64FloatScratch, uint32(x), uint32(x))
	t.floatToBits(W64, valueScratch, arm64FloatScratch)
	t.branch(W64, Ne, valueScratch, immOperand(0), l)
}

func (arm64Target) packedEnd() {}
