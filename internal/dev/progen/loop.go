package progen

import (
	"math"
	"slices"

	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/internal/java/classfile"
)

// This file generates loops. Every loop ends: either its bounds keep it within a number of trips, or it has fuel, a
// second counter that leaves the loop when it runs out. The body's budget is divided by that number.

// The most iterations of each sort of loop. An endurance loop is long enough to be strip-mined (cut into runs with a
// sync point after each), and is not nested.
const (
	shortTrips     = 8
	wildTrips      = 20
	longTrips      = 72
	enduranceTrips = 9000
)

// A counted loop sets its counter to first, and adds stride for as long as it compares with limit as relation says.
type counted struct {
	counter      variable
	first, limit func()
	stride       func() // nil if it is step
	step         int16
	relation     bytecode.Op // from Ifeq to Ifle
	trips        int
	plain        bool // it mostly has the form that javac gives
	fuelled      bool // nothing else says that it ends within trips
	follower     bool // the body's index is a second variable, which moves along with the counter
	meets        bool // the limit moves towards the counter
}

func (m *method) loop() {
	var l counted
	m.choose(
		option{6, func() { l = m.tame(shortTrips, false) }},
		option{when(m.budget >= longTrips, 6), func() { l = m.tame(longTrips, false) }},
		option{when(m.budget >= wildTrips, 5), func() { l = m.wild() }},
		option{when(m.budget == testBudget && m.oneIn(8), 1), func() { l = m.endurance() }},
	)
	body := m.block
	if m.oneIn(16) { // an idle loop, which at most counts
		body = func() { m.increment(m.variable(tInt), pick[int16](m, 0, 1, -7)) }
	}
	m.mayCatch(func() { m.repeat(l, body) })
}

func (m *method) mayCatch(body func()) {
	if !m.stacked && m.oneIn(3) {
		m.try(body)
	} else {
		body()
	}
}

func (m *method) pushing(t typ, v int64) func() { return func() { m.integer(t, v) } }

// tame returns a loop over a range of indexes, in either direction unless it is plain.
func (m *method) tame(trips int, plain bool) counted {
	low := pick(m, m.pushing(tInt, 0), m.pushing(tInt, 0), m.pushing(tInt, 1), func() { m.masked(3) })
	high := pick(m, m.pushing(tInt, int64(m.below(min(trips, 32)))), func() { m.masked(int32(min(trips, 32) - 1)) })
	if trips == longTrips && !m.oneIn(3) {
		high = func() {
			m.load(m.variable(m.elementType().array()))
			m.Op(bytecode.Arraylength).Int(pick[int32](m, 0, 1, 1, 1, 3)).Op(bytecode.Isub)
		}
	}
	if m.oneIn(3) { // in range while the program warms up, and then just out of it
		high = m.drifting(high, bytecode.Iadd)
	} else if m.oneIn(4) {
		low = m.drifting(low, bytecode.Isub)
	}
	l := counted{counter: m.temporary(tInt), first: low, limit: high, step: pick[int16](m, 1, 1, 1, 1, 2, 3, 4), trips: trips}
	l.relation = pick(m, bytecode.Iflt, bytecode.Iflt, bytecode.Ifle)
	if plain {
		l.plain = true
		l.step = 1
	}
	if m.oneIn(4) { // downwards
		l.first, l.limit = high, low
		l.step = -l.step
		l.relation = pick(m, bytecode.Ifge, bytecode.Ifgt)
	}
	if m.oneIn(3) {
		m.disguise(&l)
	}
	return l
}

// disguise changes a tame loop so that a compiler must work to count it. It stays within its trips.
func (m *method) disguise(l *counted) {
	l.follower = m.oneIn(3)
	if m.oneIn(3) && (l.step == 1 || l.step == -1) {
		l.relation = bytecode.Ifne
	} else {
		l.meets = m.oneIn(6)
	}
	if m.oneIn(2) {
		// An index is the counter's low half, so the high half may be anything.
		far := pick[int64](m, 0, 0, 0, 1<<32, math.MinInt64+1<<32)
		widened := func(bound func()) func() {
			return func() {
				bound()
				m.Op(bytecode.I2l)
				m.integer(tLong, far)
				m.Op(bytecode.Ladd)
			}
		}
		l.counter, l.first, l.limit = m.temporary(tLong), widened(l.first), widened(l.limit)
	}
}

// drifting moves a bound by the number of the phase, which is zero during the warm-up.
func (m *method) drifting(bound func(), op bytecode.Op) func() {
	return func() {
		bound()
		m.world("phase", tInt)
		m.Op(op)
	}
}

// wild returns a loop whose counter may wrap around, stand still or run away from its limit.
func (m *method) wild() counted {
	t := pick(m, tInt, tInt, tInt, tLong)
	base := pick[int64](m, 0, math.MaxInt32, math.MinInt32, math.MaxInt64)
	bound := func() {
		switch m.below(4) {
		case 0:
			m.value(t)
		case 1:
			m.leaf(t)
			m.integer(t, base)
			m.Op(t.op(pick(m, bytecode.Iadd, bytecode.Ixor)))
		default:
			m.integer(t, base+int64(m.below(25)-12))
		}
	}
	l := counted{
		counter: m.temporary(t), first: bound, limit: bound, step: pick[int16](m, 1, -1, 2, -3, 7, 32767),
		relation: bytecode.Ifne + bytecode.Op(m.below(5)), trips: wildTrips, fuelled: true,
	}
	if m.oneIn(3) {
		l.stride = func() { m.leaf(t) }
	}
	l.meets = m.oneIn(8)
	return l
}

func (m *method) endurance() counted {
	m.nesting = maxNesting
	limit := func() {
		m.either(m.rarely, m.pushing(tInt, int64(enduranceTrips-m.below(5000))), m.pushing(tInt, 40))
	}
	l := counted{
		counter: m.temporary(tInt), first: m.pushing(tInt, 0), limit: limit, step: pick[int16](m, 1, 1, 3),
		relation: bytecode.Iflt, trips: testBudget,
	}
	if m.oneIn(2) {
		m.disguise(&l)
	}
	return l
}

// A loopForm says where a loop has its test.
type loopForm int

const (
	testAtTop    loopForm = iota // as javac compiles for and while
	testAtBottom                 // which the entry jumps to
	testAfterRun                 // as in do ... while
)

// opposite returns the branch from Ifeq to Ifle that is taken when the given one is not. The JVM numbers them in pairs.
func opposite(relation bytecode.Op) bytecode.Op {
	return bytecode.Ifeq + ((relation - bytecode.Ifeq) ^ 1)
}

// repeat emits a loop in one of the forms.
func (m *method) repeat(l counted, body func()) {
	t := l.counter.typ
	limit, fuel, index := m.temporary(t), m.temporary(tInt), l.counter
	if t == tLong || l.follower {
		index = m.temporary(tInt)
	}
	setIndex := func() {
		m.load(l.counter)
		m.convert(t, tInt)
		m.store(index)
	}
	l.first()
	m.store(l.counter)
	setIndex()
	l.limit()
	if l.relation == bytecode.Ifne && !l.fuelled {
		m.beyond(l)
	}
	m.store(limit)
	if l.fuelled {
		m.Int(int32(l.trips))
		m.store(fuel)
	}
	top, next, test, done := m.Label(), m.Label(), m.Label(), m.Label()
	compare := func(relation bytecode.Op, to classfile.Label) {
		m.load(l.counter)
		m.load(limit)
		if t == tLong {
			m.Op(bytecode.Lcmp).Jump(relation, to)
		} else {
			m.Jump(relation-bytecode.Ifeq+bytecode.IfIcmpeq, to)
		}
	}
	form := pick(m, testAtTop, testAtTop, testAtTop, testAtBottom, testAfterRun)
	if l.plain && !m.oneIn(4) {
		form = testAtTop
	} else if m.oneIn(16) {
		m.condition(next) // a second way in
	}
	if form == testAtBottom {
		m.Jump(bytecode.Goto, test)
	}
	m.Bind(top)
	if form == testAtTop {
		compare(opposite(l.relation), done)
	}
	if l.fuelled {
		m.burn(fuel, done)
	}
	outer := m.scope
	if t == tLong && !l.follower {
		setIndex()
	}
	m.enterLoop(l, index, next, done)
	body()
	outer.sequence = m.sequence // the body's draws are not undone
	m.scope = outer
	m.Bind(next)
	if l.follower {
		m.advance(index, l.step*pick[int16](m, 1, 1, 1, -1, 2))
	}
	if l.meets {
		m.advance(limit, -l.step)
	}
	if l.stride == nil {
		m.advance(l.counter, l.step)
	} else {
		m.load(l.counter)
		l.stride()
		m.Op(t.op(bytecode.Iadd))
		m.store(l.counter)
	}
	m.Bind(test)
	if form == testAtTop {
		m.Jump(bytecode.Goto, top)
	} else {
		compare(l.relation, top)
	}
	m.Bind(done)
	if m.oneIn(3) {
		m.load(l.counter)
		m.store(m.variable(t))
	}
}

// beyond moves the limit on the stack to at least one step past the counter, so that a test for equality ends the loop.
func (m *method) beyond(l counted) {
	t, furthest := l.counter.typ, "max"
	if l.step < 0 {
		furthest = "min"
	}
	m.load(l.counter)
	m.integer(t, int64(l.step))
	m.Op(t.op(bytecode.Iadd))
	m.static("java/lang/Math", furthest, t, t, t)
}

func (m *method) advance(v variable, step int16) {
	if v.typ == tInt {
		m.Iinc(v.local, step)
		return
	}
	m.load(v)
	m.integer(tLong, int64(step))
	m.Op(bytecode.Ladd)
	m.store(v)
}

func (m *method) enterLoop(l counted, index variable, next, done classfile.Label) {
	m.budget /= l.trips
	m.addExits(next, done)
	m.counters = append(slices.Clip(m.counters), index.local)
	if l.fuelled {
		m.load(l.counter)
		m.mix(l.counter.typ)
	}
}

// burn uses up one unit of fuel, and leaves for done if there was none.
func (m *method) burn(fuel variable, done classfile.Label) {
	m.Iinc(fuel.local, -1)
	m.load(fuel)
	m.Jump(bytecode.Iflt, done)
}

// tangle emits blocks that jump among each other, and so mostly form a loop with several entries.
func (m *method) tangle() {
	fuel := m.temporary(tInt)
	done := m.Label()
	blocks := make([]classfile.Label, 2+m.below(3))
	for i := range blocks {
		blocks[i] = m.Label()
	}
	m.Int(shortTrips)
	m.store(fuel)
	m.condition(pick(m, blocks[1:]...))
	m.budget /= shortTrips
	m.addExits(blocks...)
	for _, block := range blocks {
		m.Bind(block)
		m.burn(fuel, done)
		m.statements(1)
		m.condition(pick(m, blocks...))
	}
	m.Jump(pick(m, bytecode.Goto, bytecode.GotoW), blocks[0]).Bind(done)
}
