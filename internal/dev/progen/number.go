package progen

import (
	"math"

	"github.com/jitvm/jitvm/bytecode"
)

// This file generates expressions, and numeric ones in particular. Each function leaves one value on the operand stack.
// Those that take a parameter named operand get their operands from it, so that a kernel can supply its own.

// maxDepth bounds the nesting of expressions.
const maxDepth = 4

// value pushes a value of a declared type.
func (m *method) value(declared typ) {
	t := m.generated(declared)
	m.node(func() {
		m.stacked = true
		switch {
		case m.depth >= maxDepth || m.below(maxDepth+2) < m.depth:
			m.leaf(t)
		case t.isNumber():
			m.number(t)
		default:
			m.object(t)
		}
	}, func() { m.initial(t) })
	if t == tObject && declared != t {
		m.Type(bytecode.Checkcast, objectClass) // a verifier lets an Object pass for any interface, but not an array
	}
}

// leaf pushes a value that has no operands.
func (m *method) leaf(t typ) {
	switch {
	case t == tInt && len(m.counters) > 0 && m.oneIn(3):
		m.Local(bytecode.Iload, pick(m, m.counters...))
	case m.oneIn(4):
		m.initial(t)
	default:
		m.load(m.variable(t))
	}
}

// initial pushes a value that needs no variable.
func (m *method) initial(t typ) {
	switch {
	case !t.isNumber():
		m.initialObject(t)
	case m.oneIn(3):
		m.world(t.field(), t)
	default:
		m.constant(t)
	}
}

func (m *method) constant(t typ) {
	if t.isIntegral() {
		m.integer(t, m.awkwardInteger(t.bits()))
		return
	}
	v := pick(m, 0, math.Copysign(0, -1), 1, -1, 2, 0.5, 0.1, 3, -7.25, 1e10, float64(m.below(2000)-1000)/8)
	if m.oneIn(12) {
		v = pick(m, math.NaN(), math.Inf(1), math.Inf(-1), 1<<31, 1<<63, math.MaxFloat32, math.SmallestNonzeroFloat32)
	}
	if t == tFloat {
		m.Float(float32(v))
	} else {
		m.Double(v)
	}
}

// awkwardInteger returns a number of the sort that folding rules and encodings treat specially.
func (m *method) awkwardInteger(bits int) int64 {
	power := int64(1) << m.below(bits)
	digit := int64(m.below(10))
	shiftCount := int64(m.below(70))
	negative := int64(-m.below(20))
	extreme := pick[int64](m, 0xFF, 0xFFFF, 0xFFFFFFFF, 1<<(bits-1)-1, -1<<(bits-1))
	ofAnyLength := int64(m.next()) >> m.below(64)
	return pick(m, 0, 1, -1, 2, digit, shiftCount, negative, power, power-1, -power, power+1, extreme, ofAnyLength)
}

func (m *method) integer(t typ, v int64) {
	if t == tLong {
		m.Long(v)
	} else {
		m.Int(int32(v))
	}
}

func (m *method) number(t typ) {
	m.choose(
		option{24, func() { m.arithmetic(t, m.value) }},
		option{when(t.isIntegral(), 3), func() { m.divide(t) }},
		option{when(t.isIntegral(), 1), func() { m.divideTwice(t) }},
		option{when(t == tInt, 2), m.testMerged},
		option{6, func() { m.conversion(t, m.value) }},
		option{4, func() { m.library(t, m.value) }},
		option{3, func() { m.conditional(t) }},
		option{4, func() { m.readField(t) }},
		option{6, func() { m.readElement(t) }},
		option{2, func() { m.unbox(t) }},
		option{4, func() { m.callFor(t) }},
		option{1, func() { m.shuffle(t) }},
		option{1, func() { m.interrupted(t) }},
		option{when(t == tInt, 3), m.intOnly},
	)
}

func (m *method) arithmetic(t typ, operand func(typ)) {
	operand(t)
	m.operate(t, operand)
}

// operate combines the value on the stack with another. It never throws.
func (m *method) operate(t typ, operand func(typ)) {
	ops := []bytecode.Op{bytecode.Iadd, bytecode.Iadd, bytecode.Isub, bytecode.Imul}
	if t.isIntegral() {
		ops = append(ops, bytecode.Iand, bytecode.Ior, bytecode.Ixor, bytecode.Ishl, bytecode.Ishr, bytecode.Iushr)
	} else {
		ops = append(ops, pick(m, bytecode.Idiv, bytecode.Idiv, bytecode.Irem))
	}
	op := pick(m, ops...)
	right := t
	if op == bytecode.Ishl || op == bytecode.Ishr || op == bytecode.Iushr {
		right = tInt
	}
	switch m.below(16) {
	case 0:
		op = bytecode.Ineg
	case 1, 2, 3, 4, 5:
		m.constant(right)
	default:
		operand(right)
	}
	m.Op(t.op(op))
}

func (m *method) divide(t typ) {
	m.value(t)
	switch n := m.below(8); {
	case n < 4: // by a constant, which a compiler turns into shifts or a multiplication
		odd := m.awkwardInteger(t.bits()) | 1
		m.integer(t, pick(m, 3, 7, -1, 10, 1000003, odd, 1<<m.below(31), -1<<m.below(t.bits())))
	case n < 7: // by a value that is not zero
		m.value(t)
		m.integer(t, 1)
		m.Op(t.op(bytecode.Ior))
	default: // by any value, so it may throw
		m.value(t)
	}
	m.Op(t.op(pick(m, bytecode.Idiv, bytecode.Irem)))
}

func (m *method) conversion(t typ, operand func(typ)) {
	from := pick(m, m.numberType(), m.numberType(), pick(m, numbers...))
	operand(from)
	m.convert(from, t)
	if t == tInt && (from == t || m.oneIn(4)) {
		m.Op(pick(m, bytecode.I2b, bytecode.I2c, bytecode.I2s))
	}
}

// conversions holds the opcodes by the types that they convert from and to.
var conversions = map[typ]map[typ]bytecode.Op{
	tInt:    {tLong: bytecode.I2l, tFloat: bytecode.I2f, tDouble: bytecode.I2d},
	tLong:   {tInt: bytecode.L2i, tFloat: bytecode.L2f, tDouble: bytecode.L2d},
	tFloat:  {tInt: bytecode.F2i, tLong: bytecode.F2l, tDouble: bytecode.F2d},
	tDouble: {tInt: bytecode.D2i, tLong: bytecode.D2l, tFloat: bytecode.D2f},
}

func (m *method) convert(from, to typ) {
	if from != to {
		m.Op(conversions[from][to])
	}
}

// A function is a method of the class library whose result the specification fixes.
type function struct {
	class, name string
	params      []typ
	result      typ
}

// functions lists them by result.
var functions = func() map[typ][]function {
	all := map[typ][]function{}
	add := func(class string, result typ, params []typ, names ...string) {
		for _, name := range names {
			all[result] = append(all[result], function{class, name, params, result})
		}
	}
	const math = "java/lang/Math"
	for _, t := range numbers {
		box := boxes[t].class
		add(math, t, []typ{t}, "abs")
		add(math, t, []typ{t, t}, "min", "max", "min", "max")
		add(box, tInt, []typ{t, t}, "compare")
		if t.isIntegral() {
			add(box, t, []typ{t}, "reverseBytes", "highestOneBit")
			add(box, t, []typ{t, tInt}, "rotateLeft", "rotateRight")
			add(box, tInt, []typ{t}, "bitCount", "numberOfLeadingZeros", "numberOfTrailingZeros", "signum")
			add(box, tInt, []typ{t, t}, "compareUnsigned")
			add(math, t, []typ{t, t}, "addExact")
		}
	}
	add(math, tLong, []typ{tLong, tLong}, "multiplyHigh")
	add(math, tDouble, []typ{tDouble}, "sqrt", "floor", "ceil", "rint")
	add(math, tDouble, []typ{tDouble}, "exp", "log", "log10", "sin", "cos", "tan")
	add(math, tDouble, []typ{tDouble, tDouble}, "pow", "pow")
	add(math, tLong, []typ{tDouble}, "round")
	add(boxes[tFloat].class, tInt, []typ{tFloat}, "floatToIntBits")
	add(boxes[tFloat].class, tFloat, []typ{tInt}, "intBitsToFloat")
	add(boxes[tDouble].class, tLong, []typ{tDouble}, "doubleToLongBits")
	add(boxes[tDouble].class, tDouble, []typ{tLong}, "longBitsToDouble")
	return all
}()

func (m *method) library(t typ, operand func(typ)) {
	f := pick(m, functions[t]...)
	for _, param := range f.params {
		operand(param)
	}
	m.static(f.class, f.name, f.result, f.params...)
}

func (m *method) conditional(t typ) {
	m.either(m.condition, func() { m.value(t) }, func() { m.value(t) })
}

// shuffle moves operands about in ways that javac never does, and leaves one of type t.
func (m *method) shuffle(t typ) {
	below := m.numberType()
	m.value(below)
	m.value(t)
	tuck := [2][2]bytecode.Op{{bytecode.DupX1, bytecode.DupX2}, {bytecode.Dup2X1, bytecode.Dup2X2}}
	m.Op(tuck[t.slots()-1][below.slots()-1])
	m.convert(t, below)
	if below.slots() == 1 && m.oneIn(2) {
		m.Op(bytecode.Swap)
	}
	m.Op(below.op(bytecode.Isub))
	m.convert(below, t)
	m.Op(t.op(bytecode.Iadd))
}

// interrupted runs a statement while an operand waits on the stack.
func (m *method) interrupted(t typ) {
	m.value(t)
	if !m.flat && m.nesting <= maxNesting { // a statement's operands start afresh, so only this ends the recursion
		m.exits = nil
		m.statements(1)
	}
	m.operate(t, m.value)
}

// intOnly pushes an int by an operation that no other type has.
func (m *method) intOnly() {
	m.choose(
		option{3, func() { m.compare(pick(m, tLong, tFloat, tDouble)) }},
		option{2, func() {
			m.value(m.elementType().array())
			m.Op(bytecode.Arraylength)
		}},
		option{2, m.instanceOf},
		option{1, func() {
			for range 2 {
				m.value(pick(m, tObject, m.anyReference()))
				m.Member(bytecode.Invokevirtual, objectClass, "getClass", "()Ljava/lang/Class;")
			}
			m.static("java/util/Objects", "equals", tBoolean, tObject, tObject)
		}},
		option{1, func() {
			m.world(tString.field(), tString)
			m.index()
			m.Member(bytecode.Invokevirtual, tString.class(), "charAt", "(I)C")
		}},
		option{1, func() {
			m.value(tCell)
			m.value(tInt)
			m.Member(bytecode.Invokevirtual, cellClass, "bump", "(I)I")
		}},
		option{1, func() {
			m.value(tCell)
			m.static("java/lang/Thread", "holdsLock", tBoolean, tObject)
		}},
		option{1, func() {
			m.value(m.baseType())
			m.Member(bytecode.Getfield, "Shape", "state", "I")
		}},
	)
}

func (m *method) compare(t typ) {
	m.value(t)
	m.value(t)
	m.Op(m.comparison(t))
}

func (m *method) comparison(t typ) bytecode.Op {
	return map[typ]bytecode.Op{
		tLong: bytecode.Lcmp, tFloat: pick(m, bytecode.Fcmpl, bytecode.Fcmpg), tDouble: pick(m, bytecode.Dcmpl, bytecode.Dcmpg),
	}[t]
}
