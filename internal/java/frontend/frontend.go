// Package frontend turns JVM bytecode into SSA form, in which each value is defined once.
//
// It works as an interpreter does, but the slots of its frames hold SSA values in place of numbers. A load or a store only
// moves a value between slots, an iadd pops two values and pushes a new one, and where paths meet with different values in
// a slot, a phi chooses among them by the path taken. It inlines as it goes, each callee in a scope of its own, and folds
// as it goes, so a constant argument prunes the callee's branches.
//
// What the profile has never seen is not compiled. An untaken branch, an unexpected class, an exception or an unlinked
// instruction becomes a guard: a test that deoptimizes if it fails, which is to hand the call back to the interpreter. For
// that, a guard carries a state, which says what each live slot of the interpreter's frames must hold. A failure's reason,
// its trap, is noted at its instruction, and the next compilation builds the general case there.
//
// Invariants:
//   - A guard has the interpreter execute its whole instruction. So it comes before the instruction's first side effect,
//     and before the instruction pushes anything.
//   - builder.block is nil exactly when control cannot reach the place being translated.
//   - A method's start and the head of each loop have a sync point (a safepoint), at which the thread can be stopped.
//
// Read translate.go for what each instruction becomes, scope.go for the order of blocks, paths.go, branch.go and unmerge.go for
// control flow and guards, and invoke.go, dispatch.go and inline.go for calls.
package frontend

import (
	"fmt"

	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/stubs"
	"github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

const (
	// maxValues bounds the size of a function, and with it the time that compiling takes.
	maxValues = 100_000
	// carefulAfter is the number of deoptimizations after which a method is compiled without guesses.
	carefulAfter = 12
)

// A builder is the state of one request's translation.
type builder struct {
	*ssa.Func
	methods  map[*vmiface.Method]*method
	merges   map[*ssa.Block][]path // the paths that have met in a block, in the order of its predecessors
	captures map[captureKey]capture
	careful  bool // see carefulAfter

	// Where the builder stands. block is nil once control has left.
	block *ssa.Block
	scope *scope
	frame *frame
	facts *fact

	// The instruction being translated, with the stack height before it and, once asked for, the state before it.
	in     *bytecode.Instr
	height int
	before *ssa.State
	apart  bool // it is translated for one of several paths: see unmerge.go
}

// declined carries the reason for giving up from deep in the recursion.
type declined struct{ error }

func decline(format string, args ...any) {
	panic(declined{fmt.Errorf("%w: %s", vmiface.ErrDeclined, fmt.Sprintf(format, args...))})
}

// Build translates the method of a request.
func Build(req vmiface.Request) (f *ssa.Func, err error) {
	defer func() {
		if p := recover(); p != nil {
			reason, ok := p.(declined)
			if !ok {
				panic(p)
			}
			f = nil
			err = reason.error
		}
	}()
	b := &builder{
		Func:    ssa.NewFunc(req),
		methods: map[*vmiface.Method]*method{}, merges: map[*ssa.Block][]path{}, captures: map[captureKey]capture{},
	}
	m := b.analyze(req.Method)
	b.careful = m.profile != nil && m.profile.Deoptimizations >= carefulAfter
	b.scope = newScope(m, nil, 1)
	if req.Lean {
		b.scope.frequency = leanFrequency
	}
	b.block = b.Blocks[0]
	b.Origin = vmiface.Position{Method: req.Method, PC: req.PC}
	if req.OSR {
		b.enterLoop()
	} else {
		b.enterMethod(b.parameters())
	}
	b.run()
	// Every loop now has its back edges, so no phi awaits an argument.
	for _, block := range b.Blocks {
		for _, phi := range block.Phis {
			phi.Flags &^= ssa.Open
		}
		if block.End != nil && block.End.Op == ssa.If {
			block.End.Flags &^= endsLoop
		}
	}
	return b.Func, nil
}

// parameters returns the values with which the compiled method is called.
func (b *builder) parameters() []*ssa.Value {
	m := b.scope.method
	var err error
	b.Params, err = m.Signature().Args()
	if err != nil {
		decline("%v", err)
	}
	descriptors, _, _ := bytecode.ParseMethod(m.Descriptor())
	args := make([]*ssa.Value, len(m.Params()))
	for i, kind := range m.Params() {
		args[i] = b.block.Append(b.NewValue(ssa.Param, ssa.TypeOf(kind)))
		args[i].Aux = int64(i)
		declared := i - (len(args) - len(descriptors)) // the receiver has no descriptor
		if declared >= 0 {
			declare(args[i], m.Class(), descriptors[declared])
		}
	}
	if !m.Access().Has(vmiface.Static) {
		args[0].Flags |= ssa.NonNull
		setClass(args[0], m.Class())
	}
	return args
}

// setClass notes what an object is declared to be. Verification does not vouch for interfaces.
func setClass(v *ssa.Value, c *vmiface.Class) {
	if !c.IsInterface() {
		v.Class = c
		if ssa.IsLeaf(c) && v.Has(ssa.NonNull) {
			v.Flags |= ssa.Exact
		}
	}
}

// enterMethod starts the current scope's frame.
func (b *builder) enterMethod(args []*ssa.Value) {
	s := b.scope
	s.entry = b.block
	b.frame = newFrame(s.method)
	slot := 0
	for i, kind := range s.Params() {
		b.frame.slots[slot] = args[i]
		slot += kind.Slots()
	}
	b.begin(&s.instrs[0])
	if !s.Access().Has(vmiface.Static) {
		s.receiver = args[0]
	}
	if s.Access().Has(vmiface.Synchronized) {
		s.lock = b.Object(s.Class().Mirror())
		if !s.Access().Has(vmiface.Static) {
			s.lock = args[0]
		}
		b.enterMonitor(s.lock, 0)
	}
	if s.caller == nil {
		b.poll(0)
		b.leafAtEntry(args)
	}
	s.jump(b.leave(), 0)
}

// enterLoop takes over an interpreted frame at the head of a loop (on-stack replacement), by loading its live locals.
func (b *builder) enterLoop() {
	s := b.scope
	pc := b.Request.PC
	if s.hasSubroutines {
		decline("on-stack replacement in a method with subroutines")
	}
	if pc < 0 || pc >= len(s.blockAt) || s.blockAt[pc] == nil {
		decline("no block starts at position %d", pc)
	}
	b.Params = []stubs.Arg{{Reg: vmiface.OSRSlotsReg}}
	slots := b.block.Append(b.NewValue(ssa.Param, ssa.Long))
	b.frame = newFrame(s.method)
	b.frame.monitors = b.Request.Monitors
	live := s.live.At(pc)
	for local := range s.MaxLocals() {
		if live.Has(local) {
			b.frame.slots[local] = b.load(ssa.LoadRaw, s.kindAt(pc, local), local*layout.WordSize, slots)
		}
	}
	if s.Access().Has(vmiface.Synchronized) {
		s.lock = b.load(ssa.LoadRaw, vmiface.Reference, layout.FrameSyncObject-layout.FrameSizeWithSyncObject, slots)
	}
	s.jump(b.leave(), pc)
}

// run translates the current scope until no block is waiting.
func (b *builder) run() {
	s := b.scope
	for s.queue.Len() > 0 {
		t := s.next()
		b.open(t)
		for i := t.block.first; b.block != nil; i++ {
			if i == t.block.end {
				s.jump(b.leave(), s.instrs[i-1].Next)
				break
			}
			b.begin(&s.instrs[i])
			if !b.translateApart() {
				b.translate()
			}
			if b.NumValues() > maxValues {
				decline("more than %d values", maxValues)
			}
		}
	}
}

// begin makes an instruction the current one.
func (b *builder) begin(in *bytecode.Instr) {
	b.in = in
	b.height = b.frame.top
	b.before = nil
	b.Origin = vmiface.Position{Method: b.scope.Method, PC: in.PC}
}

// poll adds a sync point from which the interpreter would go on at pc.
func (b *builder) poll(pc int) *ssa.Value {
	v := b.NewValue(ssa.Poll, ssa.Void)
	v.State = b.scope.state(b.frame, pc, b.frame.top)
	return b.block.Append(v)
}

// load emits a read of a kind at an offset.
func (b *builder) load(op ssa.Op, kind vmiface.Kind, offset int, args ...*ssa.Value) *ssa.Value {
	v := b.NewValue(op, ssa.TypeOf(kind), args...)
	v.Kind = kind
	v.Aux = int64(offset)
	return b.block.Emit(v)
}

// routine makes a call of one of the runtime's routines, which the caller adds to a block.
func (b *builder) routine(id routine.ID, result ssa.Type, args ...*ssa.Value) *ssa.Value {
	v := b.NewValue(ssa.CallRoutine, result, args...)
	v.Aux = int64(id)
	return v
}
