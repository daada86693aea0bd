package asm

const (
	neonNarrow           = 0x0e212800 // xtn
	neonNarrowSaturating = 0x0e214800 // sqxtn
	neonNarrowDoubles    = 0x0e616800 // fcvtn
	neonWidenFloats      = 0x0e617800 // fcvtl
	neonIntsToFloats     = 0x4e21d800 // scvtf
	neonFloatsToInts     = 0x4ea1b800 // fcvtzs
	neonMulLong          = 0x0e20c000 // smull
	neonAddPairs         = 0x4e20bc00 // addp
	neonShiftBy          = 0x4e204400 // sshl
	neonNegate           = 0x6e20b800
	neonFloatMulAdd      = 0x4e20cc00 // fmla
	neonUnsigned         = 1 << 29    // the U bit
)

func (t arm64Target) packedConvert(from, to Lane, dst, x FReg) {
	unary := func(instruction uint32) {
		t.neon(instruction, dst, uint32(x), 0)
		x = dst
	}
	switch {
	case to == Int64:
		t.packedShift(PackedShl, Int64, dst, x, 32)
		t.packedShift(PackedSar, Int64, dst, dst, 32)
	case from == Int32 && to == Float64:
		t.packedConvert(Int32, Int64, dst, x)
		t.neon(neonIntsToFloats|to.neonSize(), dst, uint32(dst), 0)
	case from == Int32:
		unary(neonIntsToFloats)
	case to == Float64:
		unary(neonNarrow | Int32.neonSize())
		unary(neonWidenFloats)
	case to == Float32:
		unary(neonNarrowDoubles)
	case from == Float64:
		unary(neonFloatsToInts | from.neonSize())
		unary(neonNarrowSaturating | Int32.neonSize())
	default:
		unary(neonFloatsToInts)
	}
	if from == Float64 {
		t.neon(neonWidenUnsigned, dst, uint32(dst), 32)
	}
}

// packedMulLow takes y first, which may be dst.
func (t arm64Target) packedMulLow(op PackedOp, dst, x, y FReg) {
	multiply := neonMulLong | Int32.neonSize()
	if op == PackedUMulLow {
		multiply |= neonUnsigned
	}
	t.neon(neonNarrow|Int32.neonSize(), arm64FloatScratch, uint32(y), 0)
	t.neon(neonNarrow|Int32.neonSize(), dst, uint32(x), 0)
	t.neon(multiply, dst, uint32(dst), uint32(arm64FloatScratch))
}

func (t arm64Target) packedMulPairs(dst, x, y FReg) {
	multiply := neonMulLong | Int16.neonSize()
	t.neon(multiply|neonWholeRegister, arm64FloatScratch, uint32(x), uint32(y)) // the upper halves
	t.neon(multiply, dst, uint32(x), uint32(y))
	t.neon(neonAddPairs|Int32.neonSize(), dst, uint32(dst), uint32(arm64FloatScratch))
}

func (t arm64Target) packedStoreLow(l Lane, typ Type, m Mem, src FReg) {
	count := vectorSize // of bytes
	for size := l.log2Size(); size > typ.log2Size(); size-- {
		t.neon(neonNarrow|uint32(size-1)<<22, arm64FloatScratch, uint32(src), 0)
		src = arm64FloatScratch
		count /= 2
	}
	if count == 2 {
		t.floatToBits(W32, valueScratch, src)
		t.store(U16, m, regOperand(valueScratch))
	} else {
		t.floatStore(Width(count/8), m, src)
	}
}

// packedShiftBy shifts right by a negative count.
func (t arm64Target) packedShiftBy(op PackedOp, l Lane, dst, x FReg, count Reg) {
	const counts = arm64FloatScratch
	t.packedFill(l, counts, count)
	if op != PackedShl {
		t.neon(neonNegate|l.neonSize(), counts, uint32(counts), 0)
	}
	shift := neonShiftBy | l.neonSize()
	if op != PackedSar {
		shift |= neonUnsigned
	}
	t.neon(shift, dst, uint32(x), uint32(counts))
}

func (t arm64Target) packedFloatMulAdd(l Lane, dst, x, y, z FReg) {
	sum := dst
	if dst != z && (dst == x || dst == y) {
		sum = arm64FloatScratch
	}
	t.floatMove(sum, z)
	t.neon(neonFloatMulAdd|l.neonSize(), sum, uint32(x), uint32(y))
	t.floatMove(dst, sum)
}
