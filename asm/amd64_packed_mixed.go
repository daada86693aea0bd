package asm

import (
	"math"

	"github.com/twitchyliquid64/golang-asm/obj"
	"github.com/twitchyliquid64/golang-asm/obj/x86"
)

// A sseNarrowing turns doubles into half as many bytes. golang-asm names its VEX forms by the size of their source.
type sseNarrowing struct {
	sseOp
	wide obj.As
}

var (
	sseIntsToFloats    = sseOp{x86.ACVTPL2PS, x86.AVCVTDQ2PS}
	sseFloatsToInts    = sseOp{x86.ACVTTPS2PL, x86.AVCVTTPS2DQ}
	sseToDoubles       = sseByLane{Int32: {x86.ACVTPL2PD, x86.AVCVTDQ2PD}, Float32: {x86.ACVTPS2PD, x86.AVCVTPS2PD}}
	sseDoublesToInts   = sseNarrowing{sseOp{x86.ACVTTPD2PL, x86.AVCVTTPD2DQX}, x86.AVCVTTPD2DQY}
	sseDoublesToFloats = sseNarrowing{sseOp{x86.ACVTPD2PS, x86.AVCVTPD2PSX}, x86.AVCVTPD2PSY}
	sseMinDoubles      = sseOp{x86.AMINPD, x86.AVMINPD}
)

// packedConvert mends the conversions to integers, which give the least one for NaN and for all that is out of range.
func (t amd64Target) packedConvert(from, to Lane, dst, x FReg) {
	const scratch = amd64FloatScratch
	switch {
	case to == Int64:
		t.lanewiseWith(ssePacked[PackedMulLow][Int64], dst, x, t.repeated(1))
	case to == Float64:
		t.gatherLowerHalves(dst, x)
		t.sse(sseToDoubles[from], t.freg(dst), t.lanes(dst))
	case from == Int32:
		t.sse(sseIntsToFloats, t.lanes(x), t.lanes(dst))
	case to == Float32:
		t.narrowDoubles(sseDoublesToFloats, dst, x)
	case from == Float64:
		t.withoutNaNs(from, x)
		t.lanewiseWith(sseMinDoubles, scratch, scratch, t.repeated(math.Float64bits(math.MaxInt32)))
		t.narrowDoubles(sseDoublesToInts, dst, scratch)
	default:
		const inBothHalves = 1<<32 + 1
		t.withoutNaNs(from, x)
		t.sse(ssePackedMove, t.repeated(uint64(math.Float32bits(1<<31))*inBothHalves), t.lanes(dst))
		t.packedFloatCompare(from, FLe, dst, dst, scratch)
		t.sse(sseFloatsToInts, t.lanes(scratch), t.lanes(scratch))
		t.lanewise(ssePackedXor, dst, dst, scratch) // the complement of the least integer is the greatest
	}
}

// withoutNaNs copies x to the scratch register, with zero for each NaN.
func (t amd64Target) withoutNaNs(l Lane, x FReg) {
	t.packedFloatCompare(l, FOrdered, amd64FloatScratch, x, x)
	t.lanewise(ssePackedAnd, amd64FloatScratch, amd64FloatScratch, x)
}

// gatherLowerHalves brings the lower halves of the 64-bit lanes together, at the start of dst.
func (t amd64Target) gatherLowerHalves(dst, x FReg) {
	const firstAndThird = 0b10_00
	t.sseImm(sseShuffleWords, constant(firstAndThird), t.lanes(x), t.lanes(dst))
	if t.wide() {
		t.op3(x86.AVPERMQ, constant(firstAndThird), t.lanes(dst), t.lanes(dst))
	}
}

func (t amd64Target) narrowDoubles(op sseNarrowing, dst, x FReg) {
	if t.wide() {
		t.op(op.wide, t.lanes(x), t.freg(dst))
	} else {
		t.sse(op.sseOp, t.freg(x), t.freg(dst))
	}
	t.sse(sseWiden[U32][Int64.log2Size()], t.freg(dst), t.lanes(dst))
}

// packedStoreLow shuffles the bytes to the start of each half of the register, and stores the halves one by one.
func (t amd64Target) packedStoreLow(l Lane, typ Type, m Mem, src FReg) {
	size := 1 << typ.log2Size()
	count := vectorSize / l.Size() * size // of bytes, from each half
	var indexes uint64
	for i := range count {
		indexes |= uint64(i/size*l.Size()+i%size) << (8 * i)
	}
	store := func(x FReg) {
		if count == 2 {
			t.sseImm(sseExtract[Int16.log2Size()], constant(0), t.freg(x), t.mem(m))
		} else {
			t.floatStore(Width(count/8), m, x)
		}
		m.Disp += int32(count)
	}
	t.lanewiseWith(sseShuffleBytes, amd64FloatScratch, src, t.repeated(indexes))
	store(amd64FloatScratch)
	if t.wide() {
		store(t.half(upperHalf, amd64FloatScratch))
	}
}

func (t amd64Target) packedShiftBy(op PackedOp, l Lane, dst, x FReg, count Reg) {
	t.floatFromBits(W64, amd64FloatScratch, count)
	t.lanewiseWith(ssePacked[op][l], dst, x, t.freg(amd64FloatScratch))
}

func (t amd64Target) packedFloatMulAdd(l Lane, dst, x, y, z FReg) {
	move := func(to, from FReg) {
		if to != from {
			t.sse(sseMove, t.lanes(from), t.lanes(to))
		}
	}
	sum := dst
	if dst != z && (dst == x || dst == y) {
		sum = amd64FloatScratch
	}
	move(sum, z)
	t.op3([...]obj.As{Float32: x86.AVFMADD231PS, Float64: x86.AVFMADD231PD}[l], t.lanes(y), t.lanes(x), t.lanes(sum))
	move(dst, sum)
}
