package asm

import (
	"slices"

	"github.com/twitchyliquid64/golang-asm/obj/arm64"
	"github.com/twitchyliquid64/golang-asm/obj/x86"
)

// MulAccumulate adds the unsigned 128-bit product x * y to a sum of 192 bits, whose lowest word comes first. y is a Reg or a
// Mem. On amd64 it clobbers RAX and RDX, which may still be operands; on neither target may they be in the sum.
func (a *Assembler) MulAccumulate(sum [3]Reg, x Reg, y Operand) {
	c := a.check("MulAccumulate").regs(x)
	for i, r := range sum {
		c.writes(r).regs(r)
		if r == RAX || r == RDX || slices.Contains(sum[:i], r) {
			c.failf("%v cannot be word %d of the sum", r, i)
		}
	}
	b := c.operand(W64, y, isReg|isMem)
	if c.ok() {
		a.target.mulAccumulate(sum, x, b)
	}
}

func (t amd64Target) mulAccumulate(sum [3]Reg, a Reg, b operand) {
	t.wideProduct(x86.AMULQ, W64, a, b)
	t.op(x86.AADDQ, t.reg(RAX), t.reg(sum[0]))
	t.op(x86.AADCQ, t.reg(RDX), t.reg(sum[1]))
	t.op(x86.AADCQ, constant(0), t.reg(sum[2]))
}

func (t arm64Target) mulAccumulate(sum [3]Reg, a Reg, b operand) {
	const low, high = addrScratch, valueScratch
	factor := t.reg(t.value(W64, b))
	t.op(arm64.AMUL, low, a, factor)
	t.op(arm64.AUMULH, high, a, factor)
	t.op(arm64.AADDS, sum[0], sum[0], t.reg(low))
	t.op(arm64.AADCS, sum[1], sum[1], t.reg(high))
	t.op(arm64.AADC, sum[2], sum[2], t.reg(zeroReg))
}
