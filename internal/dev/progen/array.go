package progen

import (
	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/internal/java/classfile"
)

// masked pushes an int that has only the bits of mask.
func (m *method) masked(mask int32) {
	m.value(tInt)
	m.Int(mask).Op(bytecode.Iand)
}

// index pushes an index that is mostly in range, and in a loop mostly follows a counter.
func (m *method) index() {
	inLoop := len(m.counters) > 0
	m.choose(
		option{6, func() { m.masked(pick[int32](m, 15, 15, 31, 7)) }},
		option{3, func() { m.Int(int32(m.below(4))) }},
		option{when(inLoop, 24), func() { m.linear(pick(m, m.counters...)) }},
		option{1, func() {
			m.value(tInt)
			m.Int(pick[int32](m, 17, 32)).Op(bytecode.Irem)
		}},
		option{1, func() {
			m.value(tInt)
			m.Int(pick[int32](m, 28, 27, 26)).Op(bytecode.Iushr)
		}},
		option{1, func() { m.leaf(tInt) }},
	)
}

// linear pushes a linear function of a counter.
func (m *method) linear(counter int) {
	m.Local(bytecode.Iload, counter)
	switch m.below(16) {
	case 0, 1:
		m.Int(pick[int32](m, 1, 1, -1, 2, 3, 8)).Op(bytecode.Iadd)
	case 2:
		m.Int(pick[int32](m, 2, 3, -1)).Op(bytecode.Imul)
	case 3:
		m.Int(pick[int32](m, 31, 15)).Op(bytecode.Swap, bytecode.Isub)
	case 4:
		m.leaf(tInt)
		m.Op(pick(m, bytecode.Iadd, bytecode.Isub))
	case 5:
		m.Int(1).Op(pick(m, bytecode.Ishl, bytecode.Ishr))
	}
}

// element pushes an array and an index.
func (m *method) element(t typ, index func()) {
	m.value(t.array())
	index()
}

func (m *method) numericElement() typ {
	if t := m.elementType(); t != tObject {
		return t
	}
	return tInt
}

// bucket pushes an index into the array on the stack as a hash table would, mostly after a test that the array is not empty.
func (m *method) bucket() {
	m.Op(bytecode.Dup, bytecode.Arraylength)
	if !m.oneIn(4) {
		m.Op(bytecode.Dup)
		m.either(func(to classfile.Label) { m.Jump(bytecode.Ifgt, to) }, func() {}, func() { m.Op(bytecode.Pop).Int(1) })
	}
	m.Int(1).Op(bytecode.Isub)
	m.leaf(tInt)
	m.Op(bytecode.Iand)
}

func (m *method) readElement(t typ) {
	element := m.numericElement()
	m.element(element, pick(m, m.index, m.index, m.index, m.index, m.index, m.index, m.index, m.bucket))
	m.Op(element.elementOp(bytecode.Iaload))
	m.convert(element.onStack(), t)
}

func (m *method) writeElement() {
	t := m.elementType()
	m.element(t, m.index)
	if t != tObject && m.oneIn(3) {
		m.Op(bytecode.Dup2, t.elementOp(bytecode.Iaload))
		m.operate(t.onStack(), m.value)
	} else {
		m.value(t)
	}
	m.Op(t.elementOp(bytecode.Iastore))
}

func (m *method) copyArray() {
	t := m.elementType()
	m.element(t, func() { m.masked(7) })
	m.element(pick(m, t, t, t, t, t, t, t, m.elementType()), func() { m.masked(7) })
	if m.oneIn(3) {
		m.Int(int32(m.below(10))) // the shorter ones are unrolled
	} else {
		m.masked(pick[int32](m, 3, 15, 15, 31))
	}
	m.static("java/lang/System", "arraycopy", tVoid, tObject, tInt, tObject, tInt, tInt)
}

// smallArray fills an array that escape analysis can remove, runs statements, and reads it back.
func (m *method) smallArray() {
	t := m.elementType()
	length := 1 + m.below(4)
	array := m.temporary(t.array())
	m.Int(int32(length))
	if m.oneIn(8) {
		// Take it from an array of two such arrays.
		m.Int(2).Op(bytecode.Swap).NewArray(string(t.array().array()), 2).Int(1).Op(bytecode.Aaload)
	} else {
		m.NewArray(string(t.array()), 1)
	}
	m.store(array)
	for range length {
		m.load(array)
		m.Int(int32(m.below(length)))
		m.value(t)
		m.Op(t.elementOp(bytecode.Iastore))
	}
	m.statements(m.below(2))
	m.load(array)
	if m.oneIn(4) {
		m.masked(1)
	} else {
		m.Int(int32(m.below(length)))
	}
	m.Op(t.elementOp(bytecode.Iaload))
	m.store(m.variable(t.onStack()))
}
