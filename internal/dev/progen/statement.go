package progen

import (
	"slices"

	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/internal/java/classfile"
)

// This file generates statements and control flow. A statement leaves the operand stack as it found it.

// maxNesting bounds the nesting of statements, in a program of the usual size.
const maxNesting = 3

func (m *method) statements(n int) {
	for range n {
		m.node(m.statement, func() {})
	}
}

// block is the inside of a compound statement.
func (m *method) block() { m.statements(1 + m.below(max(1, maxNesting+m.size-m.nesting))) }

func (m *method) statement() {
	m.line++
	m.Line(m.line).Op(bytecode.Nop)
	m.depth = 0
	m.nesting++
	compound := max(0, maxNesting+min(m.size, 1)-m.nesting) // a weight that falls to zero with depth
	catching := when(!m.stacked, compound)                  // a handler would lose the operands below
	m.choose(
		option{10, m.assign},
		option{2, func() { m.increment(m.variable(tInt), pick[int16](m, 1, -1, 3, 200, -32768)) }},
		option{5, m.writeField},
		option{5, m.writeElement},
		option{2, func() {
			t := m.anyType()
			m.value(t)
			m.mix(t)
		}},
		option{3, m.callForEffect},
		option{1, m.writeShape},
		option{1, m.copyArray},
		option{2, m.exit},
		option{2 * compound, func() { m.either(m.condition, m.block, func() { m.statements(m.below(2)) }) }},
		option{compound / 2, m.switchOn},
		option{compound / 2, m.smallArray},
		option{compound, m.smallObject},
		option{compound, m.juggleObjects},
		option{compound / 2, m.lockAgain},
		option{when(m.budget >= shortTrips, 4*compound), m.loop},
		option{when(m.budget >= longTrips, 2*compound), m.kernelLoop},
		option{when(m.budget >= shortTrips, compound/2), m.tangle},
		option{catching, func() { m.try(m.block) }},
		option{catching / 2, m.finally},
		option{compound / 2, m.synchronized},
		option{compound / 3, m.handOverHand},
	)
}

func (m *method) assign() {
	v := m.variable(m.anyType())
	if v.typ.isNumber() && m.oneIn(2) {
		m.load(v)
		m.operate(v.typ, m.value)
	} else {
		m.value(v.typ)
	}
	m.store(v)
}

// either runs one of two emitters, by a test that jumps for the first.
func (m *method) either(test func(to classfile.Label), ifTrue, ifFalse func()) {
	taken, done := m.Label(), m.Label()
	test(taken)
	ifFalse()
	m.Jump(bytecode.Goto, done).Bind(taken)
	ifTrue()
	m.Bind(done)
}

// condition emits a random test that jumps to a label or falls through.
func (m *method) condition(to classfile.Label) {
	relation := func(equal bytecode.Op) { m.Jump(equal+bytecode.Op(m.below(6)), to) }
	m.node(func() {
		m.choose(
			option{8, func() {
				m.value(tInt)
				m.value(tInt)
				relation(bytecode.IfIcmpeq)
			}},
			option{3, func() {
				m.value(tInt)
				relation(bytecode.Ifeq)
			}},
			option{2, func() {
				m.masked(pick[int32](m, 1, 1, 4, 7))
				m.Jump(pick(m, bytecode.Ifeq, bytecode.Ifne), to)
			}},
			option{4, func() {
				m.compare(pick(m, tLong, tFloat, tDouble))
				relation(bytecode.Ifeq)
			}},
			option{1, func() {
				m.instanceOf()
				m.Jump(pick(m, bytecode.Ifeq, bytecode.Ifne), to)
			}},
			option{1, func() {
				m.value(m.anyReference())
				m.Jump(pick(m, bytecode.Ifnull, bytecode.Ifnonnull), to)
			}},
			option{1, func() {
				t := m.anyReference()
				m.value(t)
				m.value(t)
				m.Jump(pick(m, bytecode.IfAcmpeq, bytecode.IfAcmpne), to)
			}},
			option{3, func() { m.rarely(to) }},
			option{when(m.depth < maxDepth, 2), func() {
				skip := m.Label()
				m.condition(pick(m, to, skip))
				m.condition(to)
				m.Bind(skip)
			}},
		)
	}, func() { m.rarely(to) })
}

// rarely is a condition that never jumps during the warm-up, so a compiler takes its target for dead code.
func (m *method) rarely(to classfile.Label) {
	skip := m.Label()
	if m.oneIn(2) {
		m.leaf(tInt)
		m.Int(1).Op(bytecode.Iand).Jump(bytecode.Ifeq, skip)
	}
	m.world("phase", tInt)
	m.Int(int32(m.below(2))).Jump(bytecode.IfIcmpgt, to).Bind(skip)
}

// exit is a break, a continue, a return or a throw, under a condition.
func (m *method) exit() {
	if len(m.exits) > 0 && !m.oneIn(4) {
		m.condition(pick(m, m.exits...))
		return
	}
	leave, stay := m.Label(), m.Label()
	test := pick(m, m.condition, m.rarely)
	test(leave)
	m.Jump(bytecode.Goto, stay).Bind(leave)
	if m.canReturn && m.oneIn(2) {
		m.leave()
	} else {
		m.construct("Thrown", m.value, tInt)
		m.Op(bytecode.Athrow)
	}
	m.Bind(stay)
}

func (m *method) addExits(labels ...classfile.Label) { m.exits = slices.Concat(m.exits, labels) }

func (m *method) switchOn() {
	done := m.Label()
	arms := make([]classfile.Label, 2+m.below(3))
	for i := range arms {
		arms[i] = m.Label()
	}
	first := pick[int32](m, 0, 0, 1, -3, 1<<31-12, -1<<31)
	step := pick[int32](m, 1, 1, 3, 1<<27)
	cases := map[int32]classfile.Label{}
	for i := range int32(m.below(12)) {
		cases[first+i*step] = pick(m, arms...)
	}
	m.masked(pick[int32](m, 7, 15, -1))
	m.Int(pick(m, 0, first)).Op(bytecode.Iadd).Switch(cases, pick(m, done, arms[0]))
	for _, arm := range arms {
		m.Bind(arm)
		m.statements(1)
		if !m.oneIn(3) {
			m.Jump(bytecode.Goto, done)
		}
	}
	m.Bind(done)
}

// caught lists the classes that handlers catch. The empty name catches all.
var caught = []string{
	"java/lang/RuntimeException", "java/lang/RuntimeException", "", "java/lang/IndexOutOfBoundsException",
	"java/lang/ArithmeticException", "java/lang/NullPointerException", "java/lang/ClassCastException", "Thrown",
}

func (m *method) try(body func()) {
	start, done := m.here(), m.Label()
	m.Op(bytecode.Nop)
	body()
	end := m.here()
	for range 1 + m.below(2) {
		m.Jump(bytecode.Goto, done).Catch(start, end, m.here(), pick(m, caught...))
		if m.oneIn(2) {
			m.mix(tObject)
		} else {
			m.Op(bytecode.Pop)
		}
		m.statements(m.below(2))
	}
	m.Bind(done)
}

// guarded runs body, and then cleanUp however body ends.
func (m *method) guarded(body, cleanUp func()) {
	m.exits, m.canReturn = nil, false // a jump or a return would skip cleanUp
	exception := m.temporary(tObject)
	start, done := m.here(), m.Label()
	m.Op(bytecode.Nop)
	body()
	end := m.here()
	cleanUp()
	m.Jump(bytecode.Goto, done).Catch(start, end, m.here(), "")
	m.store(exception)
	cleanUp()
	m.load(exception)
	m.Op(bytecode.Athrow).Bind(done)
}

// finally uses a subroutine, as javac once did.
func (m *method) finally() {
	subroutine, done := m.Label(), m.Label()
	m.guarded(m.block, func() { m.Jump(bytecode.Jsr, subroutine) })
	address := m.temporary(tObject)
	m.Jump(bytecode.Goto, done).Bind(subroutine)
	m.store(address)
	m.statements(1)
	m.Local(bytecode.Ret, address.local).Bind(done)
}

// lock enters the monitor of the object that push supplies, and returns the local that keeps it.
func (m *method) lock(push func()) variable {
	object := m.temporary(tObject)
	push()
	m.Op(bytecode.Dup)
	m.store(object)
	m.Op(bytecode.Monitorenter)
	return object
}

func (m *method) lockable() { m.value(pick(m, tCell, tCell, m.baseType())) }

func (m *method) unlock(object variable) {
	m.load(object)
	m.Op(bytecode.Monitorexit)
}

func (m *method) synchronized() {
	object := m.lock(m.lockable)
	m.guarded(m.block, func() { m.unlock(object) })
}

// handOverHand releases two locks in the order in which it took them, which no Java source can.
func (m *method) handOverHand() {
	first := m.lock(m.lockable)
	second := m.temporary(tObject)
	m.construct(cellClass, m.initial, tInt)
	m.Op(bytecode.Dup)
	m.store(second)
	m.Op(bytecode.Monitorenter)
	m.unlock(first)
	m.increment(m.variable(tInt), 1)
	m.unlock(second)
}
