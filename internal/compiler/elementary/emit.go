package elementary

import (
	"encoding/binary"
	"math"

	"github.com/jitvm/jitvm/asm"
)

// The Emit functions write the body of a routine that has its arguments in F0 and F1, and leaves its result in F0. It goes
// to unusual for an argument that it leaves to Go: one that is special, subnormal or a huge angle, or whose result would be
// infinite or subnormal. It needs asm.FeatureFMulAdd, and clobbers all registers.

// EmitExp emits Exp.
func EmitExp(a *asm.Assembler, unusual asm.Label) {
	e := emitter{a, unusual}
	e.constant(asm.F1, 0)
	e.Mov(asm.W32, signReg, asm.Imm(0))
	e.exp()
}

// EmitLog emits Log.
func EmitLog(a *asm.Assembler, unusual asm.Label) {
	e := emitter{a, unusual}
	l := e.log()
	e.add(asm.F0, l.hi, l.lo)
}

// EmitLog10 emits Log10.
func EmitLog10(a *asm.Assembler, unusual asm.Label) {
	const factor, hi, lo = asm.F4, asm.F5, asm.F6
	e := emitter{a, unusual}
	l := e.log()
	e.product(regPair{hi, lo}, l.hi, e.constant(factor, log10EHi))
	e.fma(lo, l.hi, e.constant(temp, log10ELo), lo)
	e.fma(lo, l.lo, factor, lo)
	e.add(asm.F0, hi, lo)
}

// EmitPow emits Pow.
func EmitPow(a *asm.Assembler, unusual asm.Label) {
	const x, y = asm.F0, asm.F1
	e := emitter{a, unusual}
	square, root, positive, done := e.NewLabel(), e.NewLabel(), e.NewLabel(), e.NewLabel()
	e.FBranch(w, asm.FEq, y, e.constant(temp, 2), square)
	e.Mov(asm.W32, signReg, asm.Imm(0))
	e.FBranch(w, asm.FGt, x, e.constant(temp, 0), positive)
	e.FloatToInt(w, asm.W32, signReg, y)
	e.IntToFloat(asm.W32, w, temp, signReg)
	e.FBranch(w, asm.FNe, temp, y, unusual)
	e.Shl(w, signReg, signReg, asm.Imm(63))
	e.FNeg(w, x, x)
	e.Bind(positive)
	e.FBranch(w, asm.FEq, y, e.constant(temp, 0.5), root)

	raw, l, exponent := e.log(), regPair{asm.F4, asm.F5}, regPair{x, asm.F6}
	e.sum(l, raw.hi, raw.lo)
	e.product(exponent, y, l.hi)
	e.fma(asm.F1, y, l.lo, exponent.lo)
	e.exp()
	e.Jump(done)

	e.Bind(root)
	e.FSqrt(w, x, x)
	e.Jump(done)
	e.Bind(square)
	e.mul(x, x, x)
	e.Bind(done)
}

// EmitSin emits Sin.
func EmitSin(a *asm.Assembler, unusual asm.Label) {
	e := emitter{a, unusual}
	tiny := e.reduce()
	e.sine(first, 0)
	e.add(asm.F0, first.hi, first.lo)
	e.Bind(tiny)
}

// EmitCos emits Cos.
func EmitCos(a *asm.Assembler, unusual asm.Label) {
	e, done := emitter{a, unusual}, a.NewLabel()
	tiny := e.reduce()
	e.sine(first, quarter)
	e.add(asm.F0, first.hi, first.lo)
	e.Jump(done)
	e.Bind(tiny)
	e.constant(asm.F0, 1)
	e.Bind(done)
}

// EmitTan emits Tan.
func EmitTan(a *asm.Assembler, unusual asm.Label) {
	const q, minusQ, rest = asm.F0, asm.F1, asm.F2
	e, s, c := emitter{a, unusual}, regPair{asm.F11, asm.F12}, regPair{asm.F4, asm.F5}
	tiny := e.reduce()
	e.sine(first, 0)
	e.sum(s, first.hi, first.lo)
	e.sine(first, quarter)
	e.sum(c, first.hi, first.lo)
	e.FDiv(w, q, s.hi, c.hi)
	e.FNeg(w, minusQ, q)
	e.fma(rest, minusQ, c.hi, s.hi)
	e.add(rest, rest, s.lo)
	e.fma(rest, minusQ, c.lo, rest)
	e.FDiv(w, rest, rest, c.hi)
	e.add(q, q, rest)
	e.Bind(tiny)
}

type emitter struct {
	*asm.Assembler
	unusual asm.Label
}

// A regPair holds a pair.
type regPair struct{ hi, lo asm.FReg }

const (
	w = asm.W64

	stepsReg, entryReg, signReg = asm.R0, asm.R1, asm.R2
	// Any of the emitter's methods may clobber these.
	temp, temp2 = asm.F13, asm.F14
)

var first = regPair{asm.F2, asm.F3}

func (e emitter) add(dst, x asm.FReg, y asm.FOperand) { e.FAdd(w, dst, x, y) }
func (e emitter) sub(dst, x, y asm.FReg)              { e.FSub(w, dst, x, y) }
func (e emitter) mul(dst, x, y asm.FReg)              { e.FMul(w, dst, x, y) }
func (e emitter) fma(dst, x, y, z asm.FReg)           { e.FMulAdd(w, dst, x, y, z) }

func (e emitter) constant(dst asm.FReg, v float64) asm.FReg {
	e.FConst(w, dst, math.Float64bits(v))
	return dst
}

// field returns a number of the table's entry at entryReg.
func field(i int) asm.Mem { return asm.At(entryReg, 8*i) }

func (e emitter) load(dst asm.FReg, i int) asm.FReg {
	e.FLoad(w, dst, field(i))
	return dst
}

// lookUp points entryReg at the entry of a table whose index is the low bits of that register.
func lookUp[Entry any](e emitter, table []Entry, bits int) {
	data, _ := binary.Append(nil, binary.LittleEndian, table) // entries are made of numbers
	e.And(asm.W32, entryReg, entryReg, asm.Imm(1<<bits-1))
	e.Mul(asm.W32, entryReg, entryReg, asm.Imm(len(data)/len(table)))
	e.MovLabel(asm.Tmp, e.Data(16, data))
	e.Add(w, entryReg, entryReg, asm.Tmp)
}

// sum needs a dst that is neither operand, and so does product.
func (e emitter) sum(dst regPair, x, y asm.FReg) {
	e.add(dst.hi, x, y)
	e.sub(dst.lo, x, dst.hi)
	e.add(dst.lo, dst.lo, y)
}

// product multiplies exactly.
func (e emitter) product(dst regPair, x, y asm.FReg) {
	e.mul(dst.hi, x, y)
	e.FNeg(w, dst.lo, dst.hi)
	e.fma(dst.lo, x, y, dst.lo)
}

func (e emitter) polynomial(dst asm.FReg, c []float64, x, square asm.FReg) {
	e.constant(dst, c[len(c)-1])
	for i := len(c) - 3; i >= 0; i -= 2 {
		e.fma(temp, e.constant(temp, c[i+1]), x, e.constant(temp2, c[i]))
		e.fma(dst, dst, square, temp)
	}
}

// quadratic returns F8 and F9, and clobbers F10 to F12.
func (e emitter) quadratic(r asm.FReg, c float64, series []float64) regPair {
	const hi, lo, cr, square, p = asm.F8, asm.F9, asm.F10, asm.F11, asm.F12
	e.mul(cr, e.constant(temp, c), r)
	e.mul(square, r, r)
	e.polynomial(p, series, r, square)
	e.fma(hi, cr, r, r)
	e.sub(lo, r, hi)
	e.fma(lo, cr, r, lo)
	e.mul(square, square, r)
	e.fma(lo, square, p, lo)
	return regPair{hi, lo}
}

// countSteps rounds F0 times a factor to an integer, in dst and in the low bits of stepsReg.
func (e emitter) countSteps(dst asm.FReg, factor float64) {
	e.fma(dst, e.constant(dst, factor), asm.F0, e.constant(temp, shifter))
	e.FToBits(w, stepsReg, dst)
	e.sub(dst, dst, temp)
}

// exp takes the pair in F0 and F1, and gives the result the sign in signReg.
func (e emitter) exp() {
	const x, slight, steps, power, hi, lo = asm.F0, asm.F1, asm.F2, asm.F3, asm.F4, asm.F5
	extreme, done := e.NewLabel(), e.NewLabel()
	e.FAbs(w, temp, x)
	e.FBranch(w, asm.FNotLt, temp, e.constant(temp2, expNormal), extreme)
	e.countSteps(steps, 1/expStep)
	e.Mov(asm.W32, entryReg, stepsReg)
	lookUp(e, expTable[:], expBits)
	e.fma(x, steps, e.constant(temp, -expStepHi), x)
	e.fma(slight, steps, e.constant(temp, -expStepLo), slight)
	e.add(slight, slight, field(1))

	q := e.quadratic(x, 0.5, expSeries)
	e.fma(slight, slight, q.hi, slight)
	e.add(q.lo, q.lo, slight)
	e.fma(hi, e.load(power, 0), q.hi, power)
	e.sub(lo, power, hi)
	e.fma(lo, power, q.hi, lo)
	e.fma(lo, power, q.lo, lo)
	e.add(x, hi, lo)

	e.Sar(asm.W32, stepsReg, stepsReg, asm.Imm(expBits))
	e.Add(asm.W32, stepsReg, stepsReg, asm.Imm(exponentBias))
	e.Shl(w, stepsReg, stepsReg, asm.Imm(mantissaBits))
	e.Or(w, stepsReg, stepsReg, signReg)
	e.FFromBits(w, temp, stepsReg)
	e.mul(x, x, temp)
	e.Jump(done)

	e.Bind(extreme)
	e.FBranch(w, asm.FNotLt, x, e.constant(temp, expUnderflow), e.unusual)
	e.FFromBits(w, x, signReg)
	e.Bind(done)
}

// log takes F0, and keeps F1.
func (e emitter) log() regPair {
	const m, twos, known = asm.F0, asm.F4, asm.F5
	const bits, exponent, leastNormal, infinity = asm.R0, asm.R3, 1 << mantissaBits, 0x7ff << mantissaBits
	e.FToBits(w, bits, m)
	e.Sub(w, exponent, bits, asm.Imm(leastNormal))
	e.Branch(w, asm.AboveEq, exponent, asm.Imm(infinity-leastNormal), e.unusual)
	e.Sub(w, exponent, bits, asm.Imm(logStart))
	e.Shr(w, entryReg, exponent, asm.Imm(mantissaBits-logBits))
	lookUp(e, logTable[:], logBits)
	e.Sar(w, exponent, exponent, asm.Imm(mantissaBits))
	e.IntToFloat(asm.W32, w, twos, exponent)
	e.Shl(w, exponent, exponent, asm.Imm(mantissaBits))
	e.Sub(w, bits, bits, exponent)
	e.FFromBits(w, m, bits)

	e.fma(m, m, e.load(temp, 0), e.constant(temp2, -1))
	q := e.quadratic(m, -0.5, logSeries)
	e.fma(known, twos, e.constant(temp, ln2Hi), e.load(known, 1))
	e.sum(first, known, q.hi)
	e.fma(known, twos, e.constant(temp, ln2Lo), e.load(known, 2))
	e.add(first.lo, first.lo, known)
	e.add(first.lo, first.lo, q.lo)
	return first
}

// reduce leaves the rest of the angle in F0 and F1, and entryReg at the sine of its steps. With a tiny angle, it goes to the
// label that it returns.
func (e emitter) reduce() (tiny asm.Label) {
	const x, steps, rest, second, secondLo = asm.F0, asm.F2, asm.F3, asm.F4, asm.F5
	tiny = e.NewLabel()
	e.FAbs(w, temp, x)
	e.FBranch(w, asm.FLt, temp, e.constant(temp2, tinyAngle), tiny)
	e.FBranch(w, asm.FNotLt, temp, e.constant(temp2, hugeAngle), e.unusual)
	e.countSteps(steps, 1/angleStep)
	e.Mov(asm.W32, entryReg, stepsReg)
	lookUp(e, sinTable[:], turnBits)
	e.product(regPair{second, secondLo}, steps, e.constant(temp, -angleStep2))
	e.fma(rest, steps, e.constant(rest, -angleStep1), x)
	e.sum(regPair{x, asm.F1}, rest, second)
	e.fma(secondLo, steps, e.constant(temp, -angleStep3), secondLo)
	e.add(asm.F1, asm.F1, secondLo)
	return tiny
}

// sine follows reduce, and adds some steps to the angle. It clobbers F4 to F10.
func (e emitter) sine(dst regPair, steps int) {
	const r, rLo, sin, cos, square, fourth, small, higher, p = asm.F0, asm.F1, asm.F4, asm.F5, asm.F6, asm.F7, asm.F8, asm.F9, asm.F10
	sinAt, cosAt := 2*steps, 2*(steps+quarter)
	e.mul(square, r, r)
	e.mul(fourth, square, square)
	e.fma(dst.hi, e.load(cos, cosAt), r, e.load(sin, sinAt))
	e.sub(dst.lo, sin, dst.hi)
	e.fma(dst.lo, cos, r, dst.lo)

	e.polynomial(p, cosSeries, square, fourth)
	e.mul(higher, sin, square)
	e.mul(higher, higher, p)
	e.polynomial(p, sinSeries, square, fourth)
	e.mul(temp, cos, r)
	e.fma(higher, temp, p, higher)

	e.FNeg(w, sin, sin)
	e.fma(small, e.load(temp, cosAt+1), r, e.load(small, sinAt+1))
	e.fma(cos, sin, r, cos) // the slope
	e.fma(small, cos, rLo, small)
	e.add(dst.lo, dst.lo, small)
	e.fma(dst.lo, higher, square, dst.lo)
	e.mul(sin, sin, e.constant(temp, 0.5))
	e.fma(dst.lo, sin, square, dst.lo)
}
