package progen

import (
	"math"

	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/internal/java/classfile"
)

// A kernel is the body of a loop that could be vectorized. Each of its statements works on the elements near the counter:
// it stores one (a map), accumulates them in a variable (a fold) or leaves the loop on a test (a search). A fold
// may have a condition, and a branch on a variable may choose between two statements.
type kernel struct {
	*method
	counter int
	element typ
}

func (m *method) kernelLoop() {
	l := m.tame(longTrips, !m.oneIn(3))
	element := m.numericElement()
	m.mayCatch(func() {
		m.repeat(l, func() {
			k := kernel{m, m.counters[len(m.counters)-1], element}
			for range pick(m, 1, 1, 1, 2, 3) {
				m.node(k.statement, func() {})
			}
		})
	})
}

func (k kernel) statement() {
	k.depth = 0
	t := k.element.onStack()
	fold := func() { k.fold(pick(k.method, t, t, tInt, tLong)) }
	k.choose(
		option{4, fold},
		option{2, func() { k.test(t, k.exits[len(k.exits)-1]) }},
		option{6, k.put},
		option{2, func() { k.either(func(to classfile.Label) { k.tests(t, to) }, func() {}, fold) }},
		option{1, func() { k.either(k.invariantTest, k.put, pick(k.method, k.put, fold)) }},
		option{1, k.accumulateInMemory},
		option{1, k.putEitherWay},
	)
}

func (k kernel) put() {
	from, to := k.element.onStack(), pick(k.method, k.element, k.element, k.numericElement())
	k.at(to)
	k.lane(from)
	k.convert(from, to.onStack())
	k.Op(to.elementOp(bytecode.Iastore))
}

// putEitherWay stores to one element on both ways of a branch.
func (k kernel) putEitherWay() {
	array, t := k.variable(k.element.array()), k.element.onStack()
	put := func() {
		k.load(array)
		k.Local(bytecode.Iload, k.counter)
		k.lane(t)
		k.Op(k.element.elementOp(bytecode.Iastore))
	}
	k.either(func(to classfile.Label) { k.tests(t, to) }, put, put)
}

// accumulateInMemory is a fold whose sum is an element.
func (k kernel) accumulateInMemory() {
	k.load(k.variable(k.element.array()))
	k.Int(int32(k.below(4))).Op(bytecode.Dup2, k.element.elementOp(bytecode.Iaload))
	k.operate(k.element.onStack(), k.lane)
	k.Op(k.element.elementOp(bytecode.Iastore))
}

// invariantTest goes both ways during the warm-up, if the variable differs from call to call.
func (k kernel) invariantTest(to classfile.Label) {
	k.load(k.variable(tInt))
	k.Int(pick[int32](k.method, 1, 2)).Op(bytecode.Iand).Jump(bytecode.Ifeq, to)
}

// tests is one test, or two that are joined by || or &&.
func (k kernel) tests(t typ, to classfile.Label) {
	skip := k.Label()
	if k.oneIn(3) {
		k.test(t, pick(k.method, to, skip))
	}
	k.test(t, to)
	k.Bind(skip)
}

func (k kernel) fold(t typ) {
	sum := k.variable(t)
	k.load(sum)
	switch k.below(4) {
	case 0:
		extremum := pick(k.method, "min", "max")
		for range pick(k.method, 1, 1, 2) {
			k.lane(t)
			k.static("java/lang/Math", extremum, t, t, t)
		}
	case 1:
		k.constant(t)
		k.Op(t.op(bytecode.Imul))
		fallthrough
	case 2:
		pick(k.method, k.lane, k.lane, k.product)(t)
		k.Op(t.op(bytecode.Iadd))
	default:
		k.operate(t, k.lane)
	}
	k.store(sum)
}

// at pushes an array and an index.
func (k kernel) at(element typ) {
	k.load(k.variable(element.array()))
	if k.oneIn(4) {
		k.linear(k.counter)
	} else {
		k.Local(bytecode.Iload, k.counter)
	}
}

func (k kernel) test(t typ, to classfile.Label) {
	k.lane(t)
	right := pick(k.method, k.lane, k.leaf, k.constant, k.smallNumber)
	right(t)
	relation := bytecode.Op(pick(k.method, 0, 0, k.below(6)))
	if t == tInt {
		k.Jump(bytecode.IfIcmpeq+relation, to)
	} else {
		k.Op(k.comparison(t)).Jump(bytecode.Ifeq+relation, to)
	}
}

// lane pushes an expression of elements, such as one lane of a vector would compute.
func (k kernel) lane(t typ) {
	k.node(func() {
		shallow := k.depth < maxDepth-1
		k.choose(
			option{14, func() { k.read(t) }},
			option{when(shallow, 2), func() { k.packable(t) }},
			option{2, func() { k.leaf(t) }},
			option{when(shallow, 12), func() { k.arithmetic(t, k.lane) }},
			option{when(shallow, 2), func() { k.conversion(t, k.lane) }},
			option{when(shallow, 2), func() { k.library(t, k.lane) }},
			option{when(shallow, 2), func() {
				k.either(func(to classfile.Label) { k.tests(t, to) }, func() { k.lane(t) }, func() { k.leaf(t) })
			}},
		)
	}, func() { k.initial(t) })
}

// read pushes an element, perhaps without its sign.
func (k kernel) read(t typ) {
	from := pick(k.method, k.element, k.element, k.element, k.numericElement())
	k.at(from)
	k.Op(from.elementOp(bytecode.Iaload))
	if from.onStack() == tInt && k.oneIn(6) {
		k.Int(pick[int32](k.method, 0xFF, 0xFF, 0xFFFF)).Op(bytecode.Iand)
	}
	k.convert(from.onStack(), t)
	if t == tLong && k.oneIn(4) {
		k.integer(tLong, math.MaxUint32)
		k.Op(bytecode.Land)
	}
}

func (k kernel) product(t typ) {
	k.read(t)
	k.read(t)
	k.Op(t.op(bytecode.Imul))
}

func (k kernel) smallNumber(t typ) {
	k.Int(int32(k.below(300) - 40))
	k.convert(tInt, t)
}

// packable calls one of the library's functions that have a packed form.
func (k kernel) packable(t typ) {
	k.lane(t)
	switch {
	case t == tDouble && k.oneIn(2):
		k.static("java/lang/Math", pick(k.method, "sqrt", "floor", "ceil", "rint"), t, t)
	case !t.isIntegral() && k.oneIn(3):
		k.read(t)
		k.read(t)
		k.static("java/lang/Math", "fma", t, t, t, t)
	case k.oneIn(2):
		k.static("java/lang/Math", "abs", t, t)
	default:
		pick(k.method, k.lane, k.smallNumber)(t)
		k.static("java/lang/Math", pick(k.method, "min", "max"), t, t, t)
	}
}
