package progen

import (
	"slices"

	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/internal/java/classfile"
)

// A method is a method that is being written. Its functions append bytecode to it.
type method struct {
	*generator
	*classfile.CodeBuilder
	scope
	self      *callee
	rehearsal bool // this is the first of two writings: see define
	params    []variable
	variables []variable // each keeps its type, and is set from the start, so that any jump verifies
	line      int
}

// A scope is what holds inside a node, and is undone after it.
type scope struct {
	sequence
	depth     int               // of nodes, since the innermost statement
	nesting   int               // of statements
	budget    int               // see testBudget
	free      int               // the first local that is not in use
	counters  []int             // the locals of the int counters of the loops around
	exits     []classfile.Label // where a break or a continue may go
	canReturn bool
	stacked   bool // there are operands below
	flat      bool // they include an uninitialised object, so there must be no loop
}

// A variable is known by its type and number. It gets its local only after the rehearsal.
type variable struct {
	typ           typ
	number, local int
	written       bool
}

// body sets the variables, runs statements, adds the variables to the hash and returns.
func (m *method) body() {
	if !m.self.access.Has(classfile.Static) {
		m.free++ // the receiver
	}
	for _, t := range m.self.params {
		m.params = append(m.params, m.temporary(m.generated(t)))
	}
	if m.oneIn(40) {
		m.free += 250 // so that locals need the prefix wide
	}
	for i := range m.variables {
		v := &m.variables[i]
		v.local = m.temporary(v.typ).local
		m.forVariable(*v, 0, func() { m.initial(v.typ) })
		m.Local(v.typ.op(bytecode.Istore), v.local)
	}
	switch m.self.budget {
	case testBudget:
		// Half of all programs open with a construct that is aimed at one optimization.
		focus := pick(m, nil, nil, nil, nil, m.kernelLoop, m.kernelLoop, m.smallObject, m.dispatch, m.juggleObjects, pick(m, m.juggleObjects, m.lockAgain))
		if focus != nil {
			m.nesting++
			m.node(focus, func() {})
			m.statements(m.below(2 + m.size))
		} else {
			m.statements(1 + m.below(2+2*m.size))
		}
	case helperBudget:
		m.node(m.recurse, func() {})
		m.statements(1 + m.below(1+m.size))
	default:
		m.nesting = maxNesting - 1
		m.statements(m.below(2 + m.size))
	}
	for _, v := range slices.Concat(m.params, m.variables) {
		m.forVariable(v, 1, func() { m.observe(v) })
	}
	m.leave()
}

// forVariable runs emit with a sequence that does not depend on which other variables there are.
func (m *method) forVariable(v variable, key int, emit func()) {
	outer := m.sequence
	typeKey := int(v.typ[len(v.typ)/2]) // the middle letter tells most descriptors apart
	m.sequence = m.sequence.fork(key).fork(v.number).fork(typeKey)
	emit()
	m.sequence = outer
}

// observe makes a variable's last value count, mostly without letting an object escape.
func (m *method) observe(v variable) {
	if v.typ.isNumber() && !v.written {
		return
	}
	if m.self.budget != testBudget && !m.oneIn(3) {
		return // other methods than the test show only some of their variables
	}
	switch {
	case v.typ.isNumber() || m.oneIn(4):
		m.load(v)
		m.mix(v.typ)
	case v.typ == tCell:
		t := m.numberType()
		m.load(v)
		m.Member(bytecode.Getfield, cellClass, t.field(), string(t))
		m.mix(t)
	}
}

func (m *method) leave() {
	if m.self.result != tVoid {
		m.value(m.self.result)
	}
	m.Return(string(m.self.result))
}

// generated returns the type of the values that are passed for a declared type. No JVM checks that an int fits a
// narrower type, or that an object implements an interface.
func (m *method) generated(declared typ) typ {
	if declared == classType(m.name+faceClass) {
		m.virtual.used = true
		return tObject
	}
	return declared.onStack()
}

// temporary returns a local for the rest of the node. Other nodes use it for other types.
func (m *method) temporary(t typ) variable {
	local := m.free
	m.free += t.slots()
	return variable{typ: t, number: -m.free, local: local} // negative, to be no other variable's number
}

// variable picks a parameter or a variable of a type, and declares the variable if this is its first use.
func (m *method) variable(t typ) variable {
	var params []variable
	for _, v := range m.params {
		if v.typ == t {
			params = append(params, v)
		}
	}
	count := 2
	if t.isNumber() {
		count = m.pressure
	}
	n := m.below(count + len(params))
	if n >= count {
		return params[n-count]
	}
	i := slices.IndexFunc(m.variables, variable{typ: t, number: n}.is)
	if i < 0 {
		i = len(m.variables)
		m.variables = append(m.variables, variable{typ: t, number: n})
	}
	return m.variables[i]
}

func (m *method) load(v variable) { m.Local(v.typ.op(bytecode.Iload), v.local) }

func (m *method) store(v variable) {
	m.noteWrite(v)
	m.Local(v.typ.op(bytecode.Istore), v.local)
}

func (m *method) increment(v variable, by int16) {
	m.noteWrite(v)
	m.Iinc(v.local, by)
}

func (m *method) noteWrite(v variable) {
	for _, list := range [][]variable{m.params, m.variables} {
		if i := slices.IndexFunc(list, v.is); i >= 0 {
			list[i].written = true
		}
	}
}

func (v variable) is(other variable) bool { return v.typ == other.typ && v.number == other.number }

func (m *method) numberType() typ  { return pick(m, m.numberTypes...) }
func (m *method) elementType() typ { return pick(m, m.elementTypes...) }

func (m *method) anyType() typ {
	if !m.oneIn(3) {
		return m.numberType()
	}
	return pick(m, tCell, tCell, tObject, m.baseType(), m.numberType().box(), m.elementType().array())
}

// mix adds the value on the stack to the hash.
func (m *method) mix(t typ) {
	switch t {
	case tInt:
		m.Op(bytecode.I2l)
		t = tLong
	case tFloat:
		m.Op(bytecode.F2d)
		t = tDouble
	case tLong, tDouble:
	default:
		t = tObject
	}
	m.static(worldClass, "mix", tVoid, t)
}

// static calls a static method.
func (m *method) static(class, name string, result typ, params ...typ) {
	m.Member(bytecode.Invokestatic, class, name, methodType(params, result))
}

// world pushes a static field of World.
func (m *method) world(name string, t typ) { m.Member(bytecode.Getstatic, worldClass, name, string(t)) }

func (m *method) here() classfile.Label {
	l := m.Label()
	m.Bind(l)
	return l
}
