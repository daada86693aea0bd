package asm

// target selects the machine instructions for the portable ones. Its operands have been checked.
type target interface {
	move(w Width, dst, src Reg)
	moveImm(w Width, dst Reg, v int64)
	load(t Type, dst Reg, m Mem)
	store(t Type, m Mem, src operand)
	lea(dst Reg, m Mem)
	extend(t Type, dst, src Reg)
	addMem(w Width, m Mem, src operand)
	moveLabel(dst Reg, l Label)
	moveRelocated(dst Reg, kind RelocKind, value uint64)

	binary(op binaryOp, w Width, dst, a Reg, b operand)
	shift(op shiftOp, w Width, dst, a Reg, count operand)
	unary(op unaryOp, w Width, dst, src Reg)
	divide(op divideOp, s signedness, w Width, dst, a, b Reg)
	mulHigh(s signedness, dst, a, b Reg)
	mulAccumulate(sum [3]Reg, a Reg, b operand)
	binaryBranch(op binaryOp, w Width, c OCond, dst, a Reg, b operand, l Label)

	jump(l Label)
	branch(w Width, c Cond, a Reg, b operand, l Label)
	branchMem(t Type, c Cond, m Mem, b operand, l Label)
	branchTest(w Width, c Cond, a Reg, b operand, l Label)
	branchIfEitherNegative(x, y Mem, l Label)
	set(w Width, c Cond, dst, a Reg, b operand)
	choose(w Width, c Cond, a Reg, b operand, dst, ifTrue, ifFalse Reg)
	jumpThrough(table Label, index Reg)

	transfer(op transferOp, to operand)
	transferNear(op transferOp, to Addr)
	callLabel(l Label)
	ret()
	trap()
	enter(frameSize int)
	leave(frameSize int)
	popReturn(dst Reg)
	pushReturn(src Reg)

	compareAndSwap(w Width, m Mem, value Reg, fail Label)
	atomic(op atomicOp, w Width, dst Reg, m Mem, v Reg)
	fence(kind FenceKind)
	prefetch(m Mem)

	floatMove(dst, src FReg)
	floatLoad(w Width, dst FReg, m Mem)
	floatStore(w Width, m Mem, src FReg)
	floatConst(w Width, dst FReg, bits uint64)
	floatBinary(op floatBinaryOp, w Width, dst, a FReg, b operand)
	floatExtremum(op extremumOp, w Width, dst, a, b FReg)
	floatMulAdd(w Width, dst, a, b, c FReg)
	floatUnary(op floatUnaryOp, w Width, dst, src FReg)
	floatChoose(w Width, c FCond, a, b FReg, dst, ifTrue, ifFalse Reg)
	floatBranch(w Width, c FCond, a, b FReg, l Label)
	floatToBits(w Width, dst Reg, src FReg)
	floatFromBits(w Width, dst FReg, src Reg)
	intToFloat(from, to Width, dst FReg, src Reg)
	floatToInt(from, to Width, dst Reg, src FReg)
	uintToFloat(from, to Width, dst FReg, src Reg)
	floatToUint(from, to Width, dst Reg, src FReg)
	vectorLoad(dst FReg, m Mem)
	vectorStore(m Mem, src FReg)

	packedLoad(l Lane, t Type, dst FReg, m Mem)
	packedStore(m Mem, src FReg)
	packedFill(l Lane, dst FReg, src Reg)
	packed(op PackedOp, l Lane, dst, x, y FReg)
	packedShift(op PackedOp, l Lane, dst, x FReg, count int)
	packedShiftBy(op PackedOp, l Lane, dst, x FReg, count Reg)
	packedFloatMulAdd(l Lane, dst, x, y, z FReg)
	packedConvert(from, to Lane, dst, x FReg)
	packedStoreLow(l Lane, t Type, m Mem, src FReg)
	packedBranchAny(x FReg, l Label)
	packedEnd()
	packedCompare(l Lane, c Cond, dst, x, y FReg)
	packedFloatCompare(l Lane, c FCond, dst, x, y FReg)
	packedBlend(dst, mask, ifSet, ifClear FReg)
	packedMask(l Lane, dst Reg, x FReg)
	packedShuffle(dst, table, indexes FReg)
	packedLoadTable(dst FReg, m Mem)
	packedExtract(l Lane, dst Reg, x FReg, index int)
	packedInsert(l Lane, dst FReg, index int, src Reg)
	packedSum(l Lane, dst, x FReg)

	carrylessMul(h half, dst, x, y FReg)
	crc32(p Polynomial, t Type, dst, crc, data Reg)
	aes(round AESRound, dst, state, key FReg)
	hashBlock(h Hash, state, block Reg) // with the constants at Tmp
}

// half is a half of a register, numbered as instructions do.
type half uint8

const (
	lowerHalf half = iota
	upperHalf
)

type binaryOp uint8

const (
	opAdd binaryOp = iota
	opSub          // with an immediate only in binaryBranch
	opAnd
	opOr
	opXor
	opMul
)

// shiftOp is a shift or rotation. An immediate count is at least 1 and less than the width.
type shiftOp uint8

const (
	opShl shiftOp = iota
	opShr
	opSar
	opRor
)

type unaryOp uint8

const (
	opNeg unaryOp = iota
	opNot
	opByteSwap
	opPopCount
	opLeadingZeros
	opTrailingZeros
)

type signedness uint8

const (
	asSigned signedness = iota
	asUnsigned
)

type divideOp uint8

const (
	opDiv divideOp = iota
	opRem
)

type transferOp uint8

const (
	opCall transferOp = iota
	opJump
)

type atomicOp uint8

const (
	opAtomicAdd atomicOp = iota
	opAtomicSwap
)

type floatBinaryOp uint8

const (
	opFAdd floatBinaryOp = iota
	opFSub
	opFMul
	opFDiv
)

type extremumOp uint8

const (
	opFMin extremumOp = iota
	opFMax
)

type floatUnaryOp uint8

const (
	opFNeg floatUnaryOp = iota
	opFAbs
	opFSqrt
	opFConvert // the width is the destination's
	opFRint
	opFFloor
	opFCeil
)
