package main

// This is what the operators mean in full, with conversions, metamethods and errors. Both tiers have quick ways for the usual
// operands, and come here for the rest.

import (
	"bytes"
	"cmp"
	"math"

	"github.com/jitvm/jitvm/examples/lua/internal/bytecode"
	"github.com/jitvm/jitvm/jit/precise"
	"github.com/jitvm/jitvm/vmiface"
)

// An event is the key of a metamethod.
type event int

const (
	addEvent event = iota // the arithmetic ones are in the order of their instructions
	subtractEvent
	multiplyEvent
	divideEvent
	moduloEvent
	powerEvent
	negateEvent
	indexEvent
	newIndexEvent
	callEvent
	concatEvent
	equalEvent
	lessEvent
	lessEqualEvent
	toStringEvent
	metatableEvent
	eventCount
)

var eventNames = [eventCount]string{
	addEvent: "__add", subtractEvent: "__sub", multiplyEvent: "__mul", divideEvent: "__div", moduloEvent: "__mod",
	powerEvent: "__pow", negateEvent: "__unm", indexEvent: "__index", newIndexEvent: "__newindex", callEvent: "__call",
	concatEvent: "__concat", equalEvent: "__eq", lessEvent: "__lt", lessEqualEvent: "__le", toStringEvent: "__tostring",
	metatableEvent: "__metatable",
}

var comparisonEvents = map[bytecode.Op]event{bytecode.Equal: equalEvent, bytecode.Less: lessEvent, bytecode.LessEqual: lessEqualEvent}

func arithmeticEvent(op bytecode.Op) event { return addEvent + event(op-bytecode.Add) }

// maxChain bounds a chain of __index or __newindex tables.
const maxChain = 100

func (m *machine) metatable(v value) table {
	switch m.typeOf(v) {
	case tableType:
		return table{v.Ref()}.meta()
	case stringType:
		return m.stringMeta
	case userdataType:
		return m.fileMeta
	}
	return table{}
}

func (m *machine) metamethod(v value, e event) value {
	if meta := m.metatable(v); meta.exists() {
		return meta.lookUp(m.event[e])
	}
	return nilValue
}

// handler returns the metamethod of the first of two operands that has one.
func (m *machine) handler(x, y value, e event) value {
	return cmp.Or(m.metamethod(x, e), m.metamethod(y, e))
}

func (m *machine) index(object, key value) value {
	operand := 0
	for range maxChain {
		isTable := is(object, m.class.table)
		if isTable {
			if v := (table{object.Ref()}).get(key); v != nilValue {
				return v
			}
		}
		switch handler := m.metamethod(object, indexEvent); {
		case handler == nilValue && isTable:
			return nilValue
		case handler == nilValue:
			panic(m.typeError("index", object, operand))
		case m.typeOf(handler) == functionType:
			return m.first(m.call(handler, object, key))
		default:
			object, operand = handler, unnamed
		}
	}
	panic(m.errorAt(0, "loop in gettable"))
}

func (m *machine) assign(object, key, v value) {
	operand := 0
	for range maxChain {
		t, isTable := table{object.Ref()}, is(object, m.class.table)
		switch handler := m.metamethod(object, newIndexEvent); {
		case isTable && (handler == nilValue || t.get(key) != nilValue):
			m.set(t, key, v)
			return
		case handler == nilValue:
			panic(m.typeError("index", object, operand))
		case m.typeOf(handler) == functionType:
			m.call(handler, object, key, v)
			return
		default:
			object, operand = handler, unnamed
		}
	}
	panic(m.errorAt(0, "loop in settable"))
}

func calculate(op bytecode.Op, x, y float64) float64 {
	switch op {
	case bytecode.Add:
		return x + y
	case bytecode.Subtract:
		return x - y
	case bytecode.Multiply:
		return x * y
	case bytecode.Divide:
		return x / y
	case bytecode.Modulo:
		return x - float64(math.Floor(x/y)*y) // the conversion forbids a fused multiplication
	case bytecode.Power:
		return precise.Pow(x, y)
	}
	return -x
}

// arithmetic takes the operand of Negate twice.
func (m *machine) arithmetic(op bytecode.Op, x, y value) value {
	left, leftOK := m.toNumber(x)
	right, rightOK := m.toNumber(y)
	if leftOK && rightOK {
		return number(calculate(op, left, right))
	}
	if handler := m.handler(x, y, arithmeticEvent(op)); handler != nilValue {
		return m.first(m.call(handler, x, y))
	}
	if leftOK {
		panic(m.typeError("perform arithmetic on", y, 1))
	}
	panic(m.typeError("perform arithmetic on", x, 0))
}

func (m *machine) length(v value) value {
	switch m.typeOf(v) {
	case tableType:
		return number(table{v.Ref()}.length())
	case stringType:
		return number(len(text(v)))
	}
	panic(m.typeError("get length of", v, 0))
}

// concat works from the right, and joins each run of strings and numbers at once.
func (m *machine) concat(parts []value) value {
	result := parts[len(parts)-1]
	for end := len(parts) - 1; end > 0; {
		start := end
		for start > 0 && m.isText(result) && m.isText(parts[start-1]) {
			start--
		}
		if start == end {
			start--
			result = m.concatObjects(parts[start], result, start)
		} else {
			buffer := m.scratch[:0]
			for _, part := range parts[start:end] {
				buffer = m.extend(buffer, part)
			}
			m.scratch = m.extend(buffer, result)
			result = m.intern(m.scratch)
		}
		end = start
	}
	return result
}

func (m *machine) concatObjects(x, y value, operand int) value {
	if handler := m.handler(x, y, concatEvent); handler != nilValue {
		return m.first(m.call(handler, x, y))
	}
	if m.isText(x) {
		panic(m.typeError("concatenate", y, operand+1))
	}
	panic(m.typeError("concatenate", x, operand))
}

// extend is appendText for a buffer that will be a string, and so must not outgrow the heap.
func (m *machine) extend(buffer []byte, v value) []byte {
	m.checkStringSize(len(buffer))
	return appendText(buffer, v)
}

func (m *machine) checkStringSize(size int) {
	if size > min(m.config.MaxHeap, vmiface.MaxArrayLength) {
		check(m.t.Raise(vmiface.Fault{Kind: vmiface.OutOfMemory}))
	}
}

// ask calls a metamethod of comparison, if both operands have the same one.
func (m *machine) ask(x, y value, e event) (answer, ok bool) {
	handler := m.metamethod(x, e)
	if handler == nilValue || handler != m.metamethod(y, e) {
		return false, false
	}
	return isTrue(m.first(m.call(handler, x, y))), true
}

func rawEqual(x, y value) bool {
	if isNumber(x) && isNumber(y) {
		return float(x) == float(y)
	}
	return x == y
}

func (m *machine) equal(x, y value) bool {
	if x != y && is(x, m.class.table) && is(y, m.class.table) {
		answer, _ := m.ask(x, y, equalEvent)
		return answer
	}
	return rawEqual(x, y)
}

// less serves Less and LessEqual.
func (m *machine) less(x, y value, orEqual bool) bool {
	left, right := m.typeOf(x), m.typeOf(y)
	switch {
	case left != right:
		panic(m.errorAt(0, "attempt to compare %v with %v", left, right))
	case left == numberType:
		return float(x) < float(y) || orEqual && float(x) == float(y)
	case left == stringType:
		return orEqual && x == y || bytes.Compare(text(x), text(y)) < 0
	}
	if orEqual {
		if answer, ok := m.ask(x, y, lessEqualEvent); ok {
			return answer
		}
		x, y = y, x // x <= y is not y < x
	}
	if answer, ok := m.ask(x, y, lessEvent); ok {
		return answer != orEqual
	}
	panic(m.errorAt(0, "attempt to compare two %v values", left))
}

// setList stores values at the keys from first on.
func (m *machine) setList(t table, first int, values []value) {
	if size := first - 1 + len(values); size > t.array().Length() {
		m.growArray(t, size)
		*t.hint() = noHint
	}
	for i, v := range values {
		m.set(t, number(first+i), v)
	}
}
