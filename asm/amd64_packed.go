package asm

// The packed instructions have three encodings: VEX with 256 bits, VEX with 128, and the legacy one with 128, which
// overwrites its first source and needs operands in memory to be aligned. The helpers here hide the difference.

import (
	"github.com/twitchyliquid64/golang-asm/obj"
	"github.com/twitchyliquid64/golang-asm/obj/x86"
)

type (
	sseByLane [Float64 + 1]sseOp
	sseBySize [4]sseOp // by the logarithm of the lane's size
)

var (
	ssePackedMove = sseOp{x86.AMOVOU, x86.AVMOVDQU}
	ssePackedAnd  = sseOp{x86.APAND, x86.AVPAND}
	ssePackedOr   = sseOp{x86.APOR, x86.AVPOR}
	ssePackedXor  = sseOp{x86.APXOR, x86.AVPXOR}
	ssePackedTest = sseOp{x86.APTEST, x86.AVPTEST}

	ssePackedRound  = sseByLane{Float32: {x86.AROUNDPS, x86.AVROUNDPS}, Float64: {x86.AROUNDPD, x86.AVROUNDPD}}
	packedRoundings = [...]floatUnaryOp{PackedFloor: opFFloor, PackedCeil: opFCeil, PackedRint: opFRint}

	ssePacked = [packedOpCount]sseByLane{
		PackedAdd: {
			{x86.APADDB, x86.AVPADDB}, {x86.APADDW, x86.AVPADDW}, {x86.APADDL, x86.AVPADDD}, {x86.APADDQ, x86.AVPADDQ},
			{x86.AADDPS, x86.AVADDPS}, {x86.AADDPD, x86.AVADDPD},
		},
		PackedSub: {
			{x86.APSUBB, x86.AVPSUBB}, {x86.APSUBW, x86.AVPSUBW}, {x86.APSUBL, x86.AVPSUBD}, {x86.APSUBQ, x86.AVPSUBQ},
			{x86.ASUBPS, x86.AVSUBPS}, {x86.ASUBPD, x86.AVSUBPD},
		},
		PackedMul: {
			Int16: {x86.APMULLW, x86.AVPMULLW}, Int32: {x86.APMULLD, x86.AVPMULLD},
			Float32: {x86.AMULPS, x86.AVMULPS}, Float64: {x86.AMULPD, x86.AVMULPD},
		},
		PackedDiv: {Float32: {x86.ADIVPS, x86.AVDIVPS}, Float64: {x86.ADIVPD, x86.AVDIVPD}},
		PackedAnd: {ssePackedAnd, ssePackedAnd, ssePackedAnd, ssePackedAnd, sseAnd, {x86.AANDPD, x86.AVANDPD}},
		PackedOr:  {ssePackedOr, ssePackedOr, ssePackedOr, ssePackedOr, sseOr, {x86.AORPD, x86.AVORPD}},
		PackedXor: {ssePackedXor, ssePackedXor, ssePackedXor, ssePackedXor, sseXor, {x86.AXORPD, x86.AVXORPD}},
		PackedMin: {{x86.APMINSB, x86.AVPMINSB}, {x86.APMINSW, x86.AVPMINSW}, {x86.APMINSD, x86.AVPMINSD}},
		PackedMax: {{x86.APMAXSB, x86.AVPMAXSB}, {x86.APMAXSW, x86.AVPMAXSW}, {x86.APMAXSD, x86.AVPMAXSD}},
		PackedEqual: {
			{x86.APCMPEQB, x86.AVPCMPEQB}, {x86.APCMPEQW, x86.AVPCMPEQW},
			{x86.APCMPEQL, x86.AVPCMPEQD}, {x86.APCMPEQQ, x86.AVPCMPEQQ},
		},
		PackedGreater: {
			{x86.APCMPGTB, x86.AVPCMPGTB}, {x86.APCMPGTW, x86.AVPCMPGTW},
			{x86.APCMPGTL, x86.AVPCMPGTD}, {x86.APCMPGTQ, x86.AVPCMPGTQ},
		},
		PackedSqrt: {Float32: {x86.ASQRTPS, x86.AVSQRTPS}, Float64: {x86.ASQRTPD, x86.AVSQRTPD}},
		PackedShl:  {Int16: {x86.APSLLW, x86.AVPSLLW}, Int32: {x86.APSLLL, x86.AVPSLLD}, Int64: {x86.APSLLQ, x86.AVPSLLQ}},
		PackedShr:  {Int16: {x86.APSRLW, x86.AVPSRLW}, Int32: {x86.APSRLL, x86.AVPSRLD}, Int64: {x86.APSRLQ, x86.AVPSRLQ}},
		PackedSar:  {Int16: {x86.APSRAW, x86.AVPSRAW}, Int32: {x86.APSRAL, x86.AVPSRAD}},

		PackedMulLow:   {Int64: {x86.APMULDQ, x86.AVPMULDQ}},
		PackedUMulLow:  {Int64: {x86.APMULULQ, x86.AVPMULUDQ}},
		PackedMulPairs: {Int32: {x86.APMADDWL, x86.AVPMADDWD}},

		PackedFloor: ssePackedRound, PackedCeil: ssePackedRound, PackedRint: ssePackedRound,
	}
	sseWiden = [U64 + 1]sseBySize{
		I8:  {1: {x86.APMOVSXBW, x86.AVPMOVSXBW}, 2: {x86.APMOVSXBD, x86.AVPMOVSXBD}, 3: {x86.APMOVSXBQ, x86.AVPMOVSXBQ}},
		U8:  {1: {x86.APMOVZXBW, x86.AVPMOVZXBW}, 2: {x86.APMOVZXBD, x86.AVPMOVZXBD}, 3: {x86.APMOVZXBQ, x86.AVPMOVZXBQ}},
		I16: {2: {x86.APMOVSXWD, x86.AVPMOVSXWD}, 3: {x86.APMOVSXWQ, x86.AVPMOVSXWQ}},
		U16: {2: {x86.APMOVZXWD, x86.AVPMOVZXWD}, 3: {x86.APMOVZXWQ, x86.AVPMOVZXWQ}},
		I32: {3: {x86.APMOVSXDQ, x86.AVPMOVSXDQ}},
		U32: {3: {x86.APMOVZXDQ, x86.AVPMOVZXDQ}},
	}

	// These two go by the logarithm of the lane's size.
	avxBroadcast     = [4]obj.As{x86.AVPBROADCASTB, x86.AVPBROADCASTW, x86.AVPBROADCASTD, x86.AVPBROADCASTQ}
	firstLaneIndexes = [4]uint64{0, 0x0100_0100_0100_0100, 0x03020100_03020100, 0x0706050403020100}
)

func (t amd64Target) wide() bool { return t.packedSize() == 2*vectorSize }

// lanes returns as much of f as the packed instructions work on.
func (t amd64Target) lanes(f FReg) arg {
	if t.wide() {
		return machineReg(x86.REG_Y0 + int16(f))
	}
	return t.freg(f)
}

// repeated returns aligned memory with word in every 64 bits.
func (t amd64Target) repeated(word uint64) arg { return t.at(t.pattern(word)) }

// lanewise emits dst = x op y. y may be dst, unless either of the others is the scratch register.
func (t amd64Target) lanewise(op sseOp, dst, x, y FReg) {
	t.lanewiseWith(op, dst, x, t.lanes(t.rescue(y, dst, x)))
}

// lanewiseWith is like sse3, for all lanes.
func (t amd64Target) lanewiseWith(op sseOp, dst, x FReg, y arg) {
	if t.wide() {
		t.op3(op.vex, y, t.lanes(x), t.lanes(dst))
	} else {
		t.sse3(op, dst, x, y)
	}
}

func (t amd64Target) packedLoad(l Lane, typ Type, dst FReg, m Mem) {
	op := ssePackedMove
	if typ.log2Size() < l.log2Size() {
		op = sseWiden[typ][l.log2Size()]
	}
	t.sse(op, t.mem(m), t.lanes(dst))
}

func (t amd64Target) packedLoadTable(dst FReg, m Mem) {
	if t.wide() {
		t.op(x86.AVBROADCASTI128, t.mem(m), t.lanes(dst))
	} else {
		t.vectorLoad(dst, m)
	}
}

func (t amd64Target) packedStore(m Mem, src FReg) { t.sse(ssePackedMove, t.lanes(src), t.mem(m)) }

func (t amd64Target) packedFill(l Lane, dst FReg, src Reg) {
	t.floatFromBits(W64, dst, src)
	if t.features.avx2 {
		t.op(avxBroadcast[l.log2Size()], t.freg(dst), t.lanes(dst))
	} else {
		t.sse3(sseShuffleBytes, dst, dst, t.repeated(firstLaneIndexes[l.log2Size()]))
	}
}

func (t amd64Target) packed(op PackedOp, l Lane, dst, x, y FReg) {
	switch {
	case op == PackedSqrt:
		t.sse(ssePacked[op][l], t.lanes(x), t.lanes(dst))
	case op.isUnary():
		t.sseImm(ssePacked[op][l], constant(sseRoundingModes[packedRoundings[op]]), t.lanes(x), t.lanes(dst))
	default:
		t.lanewise(ssePacked[op][l], dst, x, y)
	}
}

func (t amd64Target) packedShift(op PackedOp, l Lane, dst, x FReg, count int) {
	t.lanewiseWith(ssePacked[op][l], dst, x, constant(int64(count)))
}

func (t amd64Target) packedBranchAny(x FReg, l Label) {
	t.sse(ssePackedTest, t.lanes(x), t.lanes(x))
	t.jumpIf(x86.AJNE, l)
}

func (t amd64Target) packedEnd() {
	if t.features.avx2 {
		t.op(x86.AVZEROUPPER, arg{}, arg{})
	}
}
