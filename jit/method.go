package jit

import (
	"errors"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/stubs"
	"github.com/jitvm/jitvm/vmiface"
)

// A Method builds the code of a method of a VM on package vmiface. It is a Builder that also has objects, calls and guards.
//
// The code stands for interpreted frames, and can hand back to the interpreter at any guard, call, allocation or sync
// point. Those take the position that At has last set. The Host must be a [vmiface.Resumer].
//
// A check that fails, such as of an index, of null or of a divisor, deoptimizes with [vmiface.TrapException]. The
// interpreter then runs the instruction, and raises the language's own error.
type Method struct {
	*Builder
	// Inliner, if it is set, is asked about each call of a known method. It returns nil to have the call made. Otherwise it
	// returns a function that builds the callee in its place, in which Param, At and Return are the callee's.
	Inliner func(callee *vmiface.Method) (build func())

	m *method
}

// method is the level of a Method.
type method struct {
	b     *Builder
	scope *scope
	slots *ssa.Value // of the interpreted frame that a request for a loop takes over
	// head is the newest loop's sync point, with its entry in the builder's uses.
	head    *ssa.Value
	headUse int
	polled  bool // whether the entry has its sync point
}

// A scope is a method whose code is being built: the one requested, or one that is inlined.
type scope struct {
	method *vmiface.Method
	params []Value
	caller *ssa.State // the frames below its own
	// exit is where it returns to, with its result. It is nil if that is the caller of the compiled code.
	exit   *Block
	result Var

	state *ssa.State // as At has last set it
	at    *ssa.Block // where that was
}

// ForRequest starts the code that a vmiface.Compiler is asked for. The parameters have the types of their kinds: a Word is an
// Int64, and a Char a Uint16. A request for a loop has none, and reads the frame with EntrySlot.
func ForRequest(req vmiface.Request) *Method {
	b := newBuilder(req)
	m := &method{b: b, scope: &scope{method: req.Method}, polled: req.OSR}
	b.level = m
	if req.Method == nil {
		b.err = errors.New("jit: the request has no method")
		return &Method{Builder: b, m: m}
	}
	b.f.Origin = vmiface.Position{Method: req.Method, PC: req.PC}
	if req.OSR {
		b.f.Params = []stubs.Arg{{Reg: vmiface.OSRSlotsReg}}
		m.slots = b.receive(0, ssa.Long)
	} else {
		b.f.Params, b.err = req.Method.Signature().Args()
		for i, kind := range req.Method.Params() {
			t := kindTypes[kind]
			m.scope.params = append(m.scope.params, b.value(t, b.receive(i, t.machine())))
		}
	}
	if req.Monitors > 0 || req.Method.Access().Has(vmiface.Synchronized) {
		b.err = errors.Join(vmiface.ErrDeclined, errors.New("jit: the frame holds a monitor"))
	}
	return &Method{Builder: b, m: m}
}

// receive emits a parameter. All must come before anything else, which could overwrite them.
func (b *Builder) receive(i int, t ssa.Type) *ssa.Value {
	v := b.f.NewValue(ssa.Param, t)
	v.Aux = int64(i)
	return b.block.Append(v)
}

// Finish compiles the method. The result is what a vmiface.Compiler returns.
func (b *Method) Finish() (*vmiface.Compilation, error) { return b.finish() }

// EntrySlot returns a slot of the interpreted frame that a request for a loop takes over. That frame is gone after the first
// call or sync point, so all slots are read before the first At.
func (b *Method) EntrySlot(slot int, t Type) Value {
	switch method := b.m.scope.method; {
	case !b.ready() || !b.allows(t):
		return Value{}
	case b.m.slots == nil:
		return b.fail("the request is not for a loop")
	case b.m.scope.state != nil || b.block != b.f.Blocks[0]:
		return b.fail("the frame must be read before anything else")
	case slot < 0 || slot >= frameSlots(method):
		return b.fail("%v has no slot %d", method, slot)
	}
	v := b.loadWord(t, b.m.slots)
	v.Aux = int64(slot * layout.WordSize)
	return b.value(t, v)
}

func frameSlots(m *vmiface.Method) int { return m.MaxLocals() + m.MaxStack() }

// At says where the interpreter would be: about to run the instruction at pc, with these values in its slots. A zero Value
// stands for a slot that is dead. The fewer are alive, the faster the code.
//
// A guard that fails runs that instruction again, so it comes before the instruction's effects. After a call the interpreter
// goes on past the instruction instead, with [vmiface.Return]; an At just before the call can drop the arguments.
//
// An At that directly follows the Begin of a loop is also the position of the loop's sync point.
func (b *Method) At(pc int, slots ...Value) {
	m, s := b.m, b.m.scope
	if !b.ready() {
		return
	}
	if len(slots) > frameSlots(s.method) {
		b.fail("got %d slots, but %v has %d", len(slots), s.method, frameSlots(s.method))
		return
	}
	state := &ssa.State{Position: vmiface.Position{Method: s.method, PC: pc}, Caller: s.caller}
	for i, v := range slots {
		if v.IsValid() && b.accepts(anyType, v) {
			state.Slots = append(state.Slots, ssa.Slot{Index: int32(i), Value: v.word})
		}
	}
	s.state, s.at = state, b.block
	b.f.Origin = state.Position
	if values := b.block.Values; len(values) == 1 && values[0] == m.head {
		m.placeHead()
	}
	if !m.polled {
		m.polled = true
		b.block.Append(m.withState(b.f.NewValue(ssa.Poll, ssa.Void)))
	}
}

// Guard goes on only if a condition holds, and otherwise deoptimizes. The reason is then noted in the method's
// [vmiface.Profile] at this position, and the code is retired, so that the next compilation can do without the guess.
//
// In a loop, a guard on what does not change may move in front of it. If it fails there, the reason is
// [vmiface.TrapPredicate] at the loop's head, and guards stay in that loop from then on.
func (b *Method) Guard(cond Value, reason vmiface.Trap) {
	if !b.accepts(only(Bool), cond) {
		return
	}
	guard := b.m.withState(b.f.NewTest(ssa.Guard, ssa.Void, ssa.Ne, cond.word, b.f.Int(0)))
	guard.Aux = int64(reason)
	b.block.Emit(guard)
}

// Deoptimize ends the block by handing over to the interpreter, as a guard that fails does.
func (b *Method) Deoptimize(reason vmiface.Trap) {
	if b.ready() {
		deopt := b.m.withState(b.f.NewValue(ssa.Deopt, ssa.Void))
		deopt.Aux = int64(reason)
		b.end(deopt)
	}
}

// Assume makes the code depend on a fact about classes, or about a field that seldom changes. It costs nothing when the code
// runs: whoever breaks the fact invalidates the code, and its frames are deoptimized as they are returned to.
func (b *Method) Assume(a vmiface.Assumption) {
	if b.err == nil {
		b.f.Assumptions = append(b.f.Assumptions, a)
	}
}

func (m *method) name() string { return m.b.f.Request.Method.String() }

func (m *method) param(i int) (Value, bool) {
	if i < 0 || i >= len(m.scope.params) {
		return Value{}, false
	}
	return m.scope.params[i], true
}

func (m *method) leave(results []Value) {
	b, s := m.b, m.scope
	switch {
	case !b.acceptsList("result", resultTypes(s.method), results):
	case s.exit != nil:
		if len(results) > 0 {
			s.result.Set(results[0])
		}
		b.Goto(s.exit)
	case len(results) > 0:
		b.end(b.f.NewValue(ssa.Return, ssa.Void, results[0].word))
	default:
		b.end(b.f.NewValue(ssa.Return, ssa.Void))
	}
}

func resultTypes(m *vmiface.Method) []Type {
	if m.Result() == vmiface.Void {
		return nil
	}
	return []Type{kindTypes[m.Result()]}
}

func (m *method) stateFor(error, ...*ssa.Value) *ssa.State {
	s := m.scope
	if s.state == nil && m.b.Reachable() {
		m.b.fail("this needs a position: call At first")
	}
	m.b.noteUse(s.at)
	return s.state
}

func (m *method) withState(v *ssa.Value) *ssa.Value {
	v.State = m.stateFor(nil)
	return v
}

// poll starts a loop with a sync point. Its position is the last one, until an At follows.
func (m *method) poll() {
	b := m.b
	m.head = b.block.Append(b.f.NewValue(ssa.Poll, ssa.Void))
	m.headUse = len(b.uses)
	b.uses = append(b.uses, use{used: b.block, origin: here(maxFrames)})
	m.placeHead()
}

// placeHead gives the newest loop's sync point the present position, and lets the loop speculate unless that has failed there.
func (m *method) placeHead() {
	s := m.scope
	m.b.uses[m.headUse].made = s.at
	if s.state == nil {
		return
	}
	m.head.State, m.head.Origin, m.head.Flags = s.state, s.state.Position, ssa.HeadsLoop
	traps := s.method.Profile().Traps(s.state.PC)
	if traps&vmiface.TrapPredicate == 0 {
		m.head.Flags |= ssa.Speculate
	}
	m.head.Flags |= ssa.Refuted // a guard that fails in front of the loop records TrapPredicate, as Guard says
	if traps&vmiface.TrapLongLoop == 0 {
		m.head.Flags |= ssa.Brief
	}
}
