package asm

// packedConversions lists the pairs of lanes that PackedConvert takes.
var packedConversions = [Float64 + 1][Float64 + 1]bool{
	Int32:   {Int64: true, Float32: true, Float64: true},
	Float32: {Int32: true, Float64: true},
	Float64: {Int32: true, Float32: true},
}

// ConvertsTo reports whether [Assembler.PackedConvert] takes the pair of lanes. The answer is the same for both targets.
func (l Lane) ConvertsTo(to Lane) bool {
	return l <= Float64 && to <= Float64 && packedConversions[l][to]
}

// PackedConvert converts each number of x as IntToFloat, FloatToInt, FConvert or Extend would.
//
// If the two lanes differ in size, the larger counts, and the smaller number is in its lower half. The upper half is
// ignored in x, and zero in dst.
func (a *Assembler) PackedConvert(from, to Lane, dst, x FReg) {
	c := a.checkPacked("PackedConvert", from).fregs(dst, x)
	if !from.ConvertsTo(to) {
		c.failf("no conversion from lane %d to lane %d", from, to)
	}
	if c.ok() {
		a.target.packedConvert(from, to, dst, x)
	}
}

// PackedStoreLow writes the low bits of each lane of src to consecutive values of type t at m, which need not be aligned.
func (a *Assembler) PackedStoreLow(l Lane, t Type, m Mem, src FReg) {
	c := a.checkPacked("PackedStoreLow", l).memType(t).mem(m).fregs(src)
	switch {
	case !c.ok():
	case t.log2Size() > l.log2Size():
		c.failf("the type is wider than the lane")
	case !fitsSigned(int64(m.Disp)+vectorSize, 32):
		c.failf("the displacement is too large")
	case t.log2Size() == l.log2Size():
		a.target.packedStore(m, src)
	default:
		a.target.packedStoreLow(l, t, m, src)
	}
}

// PackedShiftBy is like PackedShift, for a count in a register. All 64 bits of that count, and it may also be 0.
func (a *Assembler) PackedShiftBy(op PackedOp, l Lane, dst, x FReg, count Reg) {
	c := a.checkPacked("PackedShiftBy", l).fregs(dst, x).regs(count)
	if !op.Supports(l) || !op.isShift() {
		c.failf("no shift %d for lane %d", op, l)
	}
	if c.ok() {
		a.target.packedShiftBy(op, l, dst, x, count)
	}
}

// PackedFMulAdd sets each floating-point lane of dst to x * y + z, rounded once. It needs [FeatureFMulAdd].
func (a *Assembler) PackedFMulAdd(l Lane, dst, x, y, z FReg) {
	c := a.checkPacked("PackedFMulAdd", l).fregs(dst, x, y, z).feature(FeatureFMulAdd)
	if !l.isFloat() {
		c.failf("the lane is not a floating-point number")
	}
	if c.ok() {
		a.target.packedFloatMulAdd(l, dst, x, y, z)
	}
}
