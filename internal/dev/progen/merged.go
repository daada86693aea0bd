package progen

import (
	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/internal/java/classfile"
)

// testMerged pushes an int that depends on a test of what several paths have just brought, some of them constants. A compiler
// may lead those paths past the test.
func (m *method) testMerged() {
	t := pick(m, tInt, tCell)
	kept := m.temporary(t)
	test := func(to classfile.Label) {
		m.merged(t, 1+m.below(3))
		m.store(kept)
		m.load(kept)
		switch {
		case t == tInt:
			m.Jump(pick(m, bytecode.Ifeq, bytecode.Ifne, bytecode.Ifeq+bytecode.Op(m.below(6))), to)
		case m.oneIn(3):
			m.Type(bytecode.Instanceof, cellClass).Jump(pick(m, bytecode.Ifeq, bytecode.Ifne), to)
		case m.oneIn(2):
			m.Type(bytecode.Checkcast, cellClass)
			fallthrough
		default:
			m.Jump(pick(m, bytecode.Ifnull, bytecode.Ifnonnull), to)
		}
	}
	useKept := func() {
		m.load(kept)
		if t == tCell {
			m.static("java/util/Objects", "isNull", tBoolean, tObject)
		}
		m.operate(tInt, m.leaf)
	}
	m.either(test, useKept, func() { m.leaf(tInt) })
}

// merged pushes a value out of nested conditionals.
func (m *method) merged(t typ, depth int) {
	switch {
	case depth > 0:
		inner := func() { m.merged(t, m.below(depth)) }
		m.either(pick(m, m.condition, m.rarely), inner, inner)
	case m.oneIn(3):
		m.value(t)
	case t == tInt:
		m.Int(int32(m.below(2)))
	case m.oneIn(2):
		m.Op(bytecode.AconstNull)
	default:
		m.create(t, m.initial)
	}
}

// divideTwice combines the quotient and the remainder of the same numbers, which one division can serve.
func (m *method) divideTwice(t typ) {
	x, y := m.temporary(t), m.temporary(t)
	m.value(t)
	m.store(x)
	m.value(t)
	if !m.oneIn(8) { // so that it seldom throws
		m.integer(t, 1)
		m.Op(t.op(bytecode.Ior))
	}
	m.store(y)
	for _, op := range pick(m, [2]bytecode.Op{bytecode.Idiv, bytecode.Irem}, [2]bytecode.Op{bytecode.Irem, bytecode.Idiv}) {
		m.load(x)
		m.load(y)
		m.Op(t.op(op))
	}
	m.Op(t.op(bytecode.Ixor))
}
