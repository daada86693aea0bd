package asm

import (
	"github.com/twitchyliquid64/golang-asm/obj"
	"github.com/twitchyliquid64/golang-asm/obj/x86"
)

type byLane [Float64 + 1]obj.As

var (
	avxPacked = [...]byLane{
		PackedAdd:     {x86.AVPADDB, x86.AVPADDW, x86.AVPADDD, x86.AVPADDQ, x86.AVADDPS, x86.AVADDPD},
		PackedSub:     {x86.AVPSUBB, x86.AVPSUBW, x86.AVPSUBD, x86.AVPSUBQ, x86.AVSUBPS, x86.AVSUBPD},
		PackedMul:     {Int16: x86.AVPMULLW, Int32: x86.AVPMULLD, Float32: x86.AVMULPS, Float64: x86.AVMULPD},
		PackedDiv:     {Float32: x86.AVDIVPS, Float64: x86.AVDIVPD},
		PackedAnd:     {x86.AVPAND, x86.AVPAND, x86.AVPAND, x86.AVPAND, x86.AVANDPS, x86.AVANDPD},
		PackedOr:      {x86.AVPOR, x86.AVPOR, x86.AVPOR, x86.AVPOR, x86.AVORPS, x86.AVORPD},
		PackedXor:     {x86.AVPXOR, x86.AVPXOR, x86.AVPXOR, x86.AVPXOR, x86.AVXORPS, x86.AVXORPD},
		PackedMin:     {x86.AVPMINSB, x86.AVPMINSW, x86.AVPMINSD},
		PackedMax:     {x86.AVPMAXSB, x86.AVPMAXSW, x86.AVPMAXSD},
		PackedEqual:   {x86.AVPCMPEQB, x86.AVPCMPEQW, x86.AVPCMPEQD, x86.AVPCMPEQQ},
		PackedGreater: {x86.AVPCMPGTB, x86.AVPCMPGTW, x86.AVPCMPGTD, x86.AVPCMPGTQ},
		PackedSqrt:    {Float32: x86.AVSQRTPS, Float64: x86.AVSQRTPD},
		PackedShl:     {Int16: x86.AVPSLLW, Int32: x86.AVPSLLD, Int64: x86.AVPSLLQ},
		PackedShr:     {Int16: x86.AVPSRLW, Int32: x86.AVPSRLD, Int64: x86.AVPSRLQ},
		PackedSar:     {Int16: x86.AVPSRAW, Int32: x86.AVPSRAD},
	}
	// These two go by the logarithm of the lane's size.
	avxBroadcast = [4]obj.As{x86.AVPBROADCASTB, x86.AVPBROADCASTW, x86.AVPBROADCASTD, x86.AVPBROADCASTQ}
	avxWiden     = [U64 + 1][4]obj.As{
		I8:  {1: x86.AVPMOVSXBW, 2: x86.AVPMOVSXBD, 3: x86.AVPMOVSXBQ},
		U8:  {1: x86.AVPMOVZXBW, 2: x86.AVPMOVZXBD, 3: x86.AVPMOVZXBQ},
		I16: {2: x86.AVPMOVSXWD, 3: x86.AVPMOVSXWQ},
		U16: {2: x86.AVPMOVZXWD, 3: x86.AVPMOVZXWQ},
		I32: {3: x86.AVPMOVSXDQ},
		U32: {3: x86.AVPMOVZXDQ},
	}
)

func (amd64Target) ymm(f FReg) arg { return machineReg(x86.REG_Y0 + int16(f)) }

func (t amd64Target) packedLoad(l Lane, typ Type, dst FReg, m Mem) {
	as := avxWiden[typ][l.log2Size()]
	if as == 0 {
		as = x86.AVMOVDQU
	}
	t.op(as, t.mem(m), t.ymm(dst))
}

func (t amd64Target) packedStore(m Mem, src FReg) { t.op(x86.AVMOVDQU, t.ymm(src), t.mem(m)) }

func (t amd64Target) packedFill(l Lane, dst FReg, src Reg) {
	t.floatFromBits(W64, dst, src)
	t.op(avxBroadcast[l.log2Size()], t.freg(dst), t.ymm(dst))
}

func (t amd64Target) packed(op PackedOp, l Lane, dst, x, y FReg) {
	if op == PackedSqrt {
		t.op(avxPacked[op][l], t.ymm(x), t.ymm(dst))
	} else {
		t.op3(avxPacked[op][l], t.ymm(y), t.ymm(x), t.ymm(dst))
	}
}

func (t amd64Target) packedShift(op PackedOp, l Lane, dst, x FReg, count int) {
	t.op3(avxPacked[op][l], constant(int64(count)), t.ymm(x), t.ymm(dst))
}

func (t amd64Target) packedBranchAny(x FReg, l Label) {
	t.op(x86.AVPTEST, t.ymm(x), t.ymm(x))
	t.jumpIf(x86.AJNE, l)
}

func (t amd64Target) packedEnd() { t.op(x86.AVZEROUPPER, arg{}, arg{}) }
