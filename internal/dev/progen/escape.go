package progen

import (
	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/internal/java/classfile"
)

// This file generates what escape analysis and the merging of locks are for.

// A juggle moves a few objects of one type among locals. They escape on some paths, are compared, and meet null, each other
// and old objects where paths join.
type juggle struct {
	*method
	typ, number typ // of the objects, and of what is read from them
	locals      [2]variable
}

func (m *method) juggleObjects() {
	j := juggle{method: m, number: m.numberType()}
	j.typ = pick(m, tCell, tCell, tCell, j.number.box(), j.number.array())
	for i := range j.locals {
		j.locals[i] = m.temporary(j.typ)
		m.choose(option{5, j.fresh}, option{2, func() { m.value(j.typ) }}, option{when(i > 0, 2), j.null})
		m.store(j.locals[i])
	}
	j.steps(2 + m.below(3))
	m.node(j.read, func() {})
}

func (j juggle) local() variable { return j.locals[pick(j.method, 0, 0, 0, 1)] }
func (j juggle) push()           { j.load(j.local()) }
func (j juggle) null()           { j.Op(bytecode.AconstNull) }

// fresh pushes an object that does not refer to itself.
func (j juggle) fresh() {
	switch {
	case j.typ.isArray():
		j.Int(pick[int32](j.method, 2, 2, 2, 3)).NewArray(string(j.typ), 1)
	case j.typ == tCell:
		j.construct(cellClass, func(t typ) {
			if t == tCell {
				j.null()
			} else {
				j.leaf(t)
			}
		}, tInt, tCell)
	default:
		j.create(j.typ, j.leaf)
	}
}

func (j juggle) steps(n int) {
	for range n {
		j.node(j.step, func() {})
	}
}

func (j juggle) step() {
	m := j.method
	m.depth = 0
	m.nesting++
	assign := func(value func()) func() {
		return func() {
			value()
			m.store(j.local())
		}
	}
	inner := func() { j.steps(1 + m.below(2)) }
	canNest := m.nesting <= maxNesting+1
	m.choose(
		option{4, j.read},
		option{4, j.write},
		option{5, func() { m.either(m.condition, assign(j.fresh), func() {}) }},
		option{2, assign(j.fresh)},
		option{2, func() { m.either(j.seldom, assign(j.push), func() {}) }},
		option{2, func() {
			m.either(j.seldom, assign(pick(m, j.null, func() { m.value(j.typ) })), func() {})
		}},
		option{5, func() { m.either(j.seldom, j.escape, func() {}) }},
		option{2, j.compare},
		option{when(j.typ.isArray() && canNest && m.budget >= shortTrips, 10), j.walk},
		option{when(j.typ == tCell, 2), j.link},
		option{1, func() { m.statements(1) }},
		option{when(canNest, 2), func() { m.either(m.condition, inner, func() {}) }},
		option{when(canNest && !m.stacked, 1), func() { m.try(inner) }},
		option{when(canNest && m.budget >= shortTrips, 4), func() {
			m.repeat(m.tame(shortTrips, false), func() {
				inner()
				assign(j.fresh)()
			})
		}},
	)
}

// seldom is a condition that jumps now and then, even during the warm-up.
func (j juggle) seldom(to classfile.Label) {
	j.Member(bytecode.Getstatic, worldClass, "hash", string(tLong)).Int(9).Op(bytecode.Lushr).Op(bytecode.L2i)
	j.Int(pick[int32](j.method, 3, 7, 7, 15)).Op(bytecode.Iand).Jump(bytecode.Ifeq, to)
}

// unlessNull runs use with an object on the stack, and mostly only if that is not null.
func (j juggle) unlessNull(use func()) {
	object, done := j.local(), j.Label()
	if !j.oneIn(4) {
		j.load(object)
		j.Jump(bytecode.Ifnull, done)
	}
	j.load(object)
	use()
	j.Bind(done)
}

func (j juggle) read() {
	j.unlessNull(func() {
		switch {
		case j.typ.isArray():
			j.Int(int32(j.below(2))).Op(j.number.op(bytecode.Iaload))
		case j.typ == tCell:
			j.Member(bytecode.Getfield, cellClass, j.number.field(), string(j.number))
		default:
			j.Member(bytecode.Invokevirtual, j.typ.class(), boxes[j.number].unbox, methodType(nil, j.number))
		}
		j.mix(j.number)
	})
}

func (j juggle) write() {
	switch {
	case j.typ.isArray():
		j.unlessNull(func() {
			j.Int(int32(j.below(2)))
			j.leaf(j.number)
			j.Op(j.number.op(bytecode.Iastore))
		})
	case j.typ == tCell:
		j.unlessNull(func() {
			j.leaf(j.number)
			j.Member(bytecode.Putfield, cellClass, j.number.field(), string(j.number))
		})
	default:
		j.read()
	}
}

// walk goes over a new array, with a constant number of iterations that is mostly its length.
func (j juggle) walk() {
	array := j.temporary(j.typ)
	j.fresh()
	j.store(array)
	l := counted{
		counter: j.temporary(tInt), first: j.pushing(tInt, 0), limit: j.pushing(tInt, pick[int64](j.method, 2, 2, 2, 0, 3)),
		relation: bytecode.Iflt, step: 1, trips: shortTrips, plain: true,
	}
	j.repeat(l, func() {
		j.load(array)
		j.load(l.counter)
		j.Op(bytecode.Dup2, j.number.op(bytecode.Iaload))
		j.operate(j.number, j.leaf)
		j.Op(j.number.op(bytecode.Iastore))
		j.steps(j.below(2))
	})
	j.load(array)
	j.store(j.local())
}

// link stores one cell in another, or takes it out again.
func (j juggle) link() {
	j.unlessNull(func() {
		if j.oneIn(2) {
			pick(j.method, j.push, j.fresh)()
			j.Member(bytecode.Putfield, cellClass, tCell.field(), string(tCell))
		} else {
			j.Member(bytecode.Getfield, cellClass, tCell.field(), string(tCell))
			j.store(j.locals[1])
		}
	})
}

func (j juggle) escape() {
	j.push()
	if j.oneIn(2) {
		j.mix(j.typ)
	} else {
		j.Member(bytecode.Putstatic, worldClass, tObject.field(), string(tObject))
	}
}

// compare tests one local against the other, or against what may have escaped.
func (j juggle) compare() {
	j.either(func(to classfile.Label) {
		j.load(j.locals[0])
		if j.oneIn(2) {
			j.load(j.locals[1])
		} else {
			j.world(tObject.field(), tObject)
		}
		j.Jump(pick(j.method, bytecode.IfAcmpeq, bytecode.IfAcmpne), to)
	}, func() { j.Int(1) }, func() { j.Int(2) })
	j.mix(tInt)
}

// lockAgain enters one object's monitor several times, in a row or nested, and notes whether it is held in between.
func (m *method) lockAgain() {
	cell := m.temporary(tCell)
	m.value(tCell)
	m.store(cell)
	push := func() { m.load(cell) }
	var step func()
	steps := func() {
		for range 2 + m.below(2) {
			m.node(step, func() {})
		}
	}
	noteHeld := func() {
		push()
		m.static("java/lang/Thread", "holdsLock", tBoolean, tObject)
		m.mix(tInt)
	}
	bump := func() {
		push()
		m.value(tInt)
		m.Member(bytecode.Invokevirtual, cellClass, "bump", methodType([]typ{tInt}, tInt))
		m.mix(tInt)
	}
	step = func() {
		m.nesting++
		m.choose(
			option{8, bump},
			option{when(m.budget >= shortTrips, 4), func() { m.repeat(m.tame(shortTrips, false), bump) }},
			option{3, func() { m.either(pick(m, m.condition, m.rarely), noteHeld, func() {}) }},
			option{1, func() { m.statements(1) }},
			option{when(m.nesting <= maxNesting && !m.stacked, 3), func() {
				lock := m.lock(push)
				m.guarded(steps, func() { m.unlock(lock) })
			}},
		)
	}
	steps()
	m.node(noteHeld, func() {})
}
