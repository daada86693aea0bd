package frontend

import (
	"container/heap"
	"encoding/binary"

	"github.com/jitvm/jitvm/internal/compiler/arena"
	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/vmiface"
)

// This file decides in which order a method's blocks are translated, and places the phis.
//
// The order is reverse postorder, in which a block comes after all that lead to it, except along a loop's back edges. So
// when a block's turn comes, the frames of all paths into it are known, and a slot needs a phi only where they differ. A
// loop's header cannot wait for its back edges. It gets a phi for each local that the loop assigns, and each back edge adds
// its arguments later.
//
// A back edge may find its header untranslated, as when on-stack replacement starts in an inner loop. It then starts a
// new generation, in which blocks are translated afresh. That peels off the rest of the first iteration, and leaves whole
// loops, each with one entry, behind it.
//
// Subroutines (jsr and ret), loops with several entries (irreducible ones) and too many generations make a scope
// irregular. Every block then gets phis for all its slots, and a sync point, so any order will do, at the cost of slower
// code. A block is translated once for each count of monitors and each set of return addresses that reaches it, which
// inlines subroutines.

// lastGeneration is that of the blocks of an irregular scope.
const lastGeneration = 8

// A scope is one translation of a method: the root, or an inlined call.
type scope struct {
	*method
	caller      *scope
	callerFrame *frame
	callerState *ssa.State // during the call
	depth       int        // of inlining
	relays      int        // the scopes around this one that depth leaves out: see isRelay
	frequency   float64    // estimated entries for each of the root's
	entry       *ssa.Block // in which it was called
	lock        *ssa.Value // of a synchronized method
	receiver    *ssa.Value
	returns     []path // of an inlined call, which are joined at its end

	targets []*target             // the first for each block, by its order
	further map[targetKey]*target // the rest, which most methods do not have
	queue   targetQueue
	current *target
}

// A targetKey tells the translations of one block apart.
type targetKey struct {
	block           *basicBlock
	generation      int
	monitors        int
	returnAddresses string
}

// A target is a block of bytecode with the paths that reach it.
type target struct {
	targetKey
	paths []path
	// Once a target that can be reached again is translated: where to go, and the frame expected there.
	header *ssa.Block
	frame  *frame
}

var (
	scopeKind  = arena.NewKind[scope]()
	pathKind   = arena.NewKind[path]()
	targetKind = arena.NewKind[target]()
	targetList = arena.NewKind[*target]()
)

func newScope(m *method, caller *scope, frequency float64) *scope {
	s := scopeKind.New(m.arena, scope{method: m, caller: caller, frequency: frequency})
	s.targets = targetList.Make(m.arena, m.numBlocks)
	s.queue = targetList.Make(m.arena, min(m.numBlocks, 8))[:0]
	if caller == nil {
		return s
	}
	s.depth = caller.depth
	s.relays = caller.relays
	if isRelay(m.Method) {
		s.relays++
	} else {
		s.depth++
	}
	return s
}

// jump leads a path, if control can take it, to the block at pc.
func (s *scope) jump(p path, pc int) {
	if p.block == nil {
		return
	}
	p.frame = p.frame.clone(s.arena)
	s.clearDeadSlots(p.frame, pc)
	key := s.keyFor(p.frame, pc)
	t := s.find(key)
	if t == nil {
		t = targetKind.New(s.arena, target{targetKey: key})
		s.add(t)
	}
	if t.header == nil {
		t.paths = pathKind.Append(s.arena, t.paths, p)
		return
	}
	// The target has been translated, so this is a back edge.
	p.block.Goto(t.header)
	for i, phi := range t.frame.slots {
		if phi != nil && phi.Block == t.header && phi.Op == ssa.Phi {
			phi.Args = append(phi.Args, orZero(t.header.Func, p.frame.slots[i], phi.Type))
		}
	}
}

// clearDeadSlots keeps what nothing will read from getting a phi.
func (s *scope) clearDeadSlots(f *frame, pc int) {
	live := s.live.At(pc)
	for i := range f.slots {
		if i >= f.top || i < s.MaxLocals() && !live.Has(i) {
			f.slots[i] = nil
		}
	}
}

// keyFor says which translation of the block at pc a jump with a frame goes to.
func (s *scope) keyFor(f *frame, pc int) targetKey {
	key := targetKey{block: s.blockAt[pc], monitors: f.monitors}
	if s.hasSubroutines {
		key.returnAddresses = returnAddresses(f)
	}
	switch from := s.current; {
	case s.hasSubroutines || s.irreducible:
		key.generation = lastGeneration
	case from != nil:
		key.generation = from.generation
		isBackEdge := key.block.order <= from.block.order
		if isBackEdge && s.find(key) == nil {
			key.generation = min(key.generation+1, lastGeneration)
		}
	}
	return key
}

func (s *scope) find(key targetKey) *target {
	if t := s.targets[key.block.order]; t == nil || t.targetKey == key {
		return t
	}
	return s.further[key]
}

func (s *scope) add(t *target) {
	heap.Push(&s.queue, t)
	if first := &s.targets[t.block.order]; *first == nil {
		*first = t
		return
	}
	if s.further == nil {
		s.further = map[targetKey]*target{}
	}
	s.further[t.targetKey] = t
}

// orZero stands in for a slot that only seems live, because any ret seems to return to any jsr.
func orZero(f *ssa.Func, v *ssa.Value, t ssa.Type) *ssa.Value {
	if v == nil || v.Type != t {
		return f.Const(t, 0)
	}
	return v
}

// Return addresses are constants marked by their Kind, as no other constant is.
func isReturnAddress(v *ssa.Value) bool {
	return v != nil && v.Op == ssa.Const && v.Kind == vmiface.Word
}

func (b *builder) returnAddress(pc int) *ssa.Value {
	v := b.NewValue(ssa.Const, ssa.Int)
	v.Kind = vmiface.Word
	v.Aux = int64(pc + layout.JsrPCOffset)
	return v
}

func returnAddresses(f *frame) string {
	var key []byte
	for i, v := range f.slots {
		if isReturnAddress(v) {
			key = binary.AppendVarint(binary.AppendVarint(key, int64(i)), v.Aux)
		}
	}
	return string(key)
}

func (s *scope) next() *target {
	s.current = heap.Pop(&s.queue).(*target)
	return s.current
}

// open moves the builder to the start of a target.
func (b *builder) open(t *target) {
	s := b.scope
	b.Origin = vmiface.Position{Method: s.Method, PC: t.block.pc}
	b.joinFrames(t.paths)
	t.paths = nil
	if t.block.isLoopHeader() || t.isIrregular() {
		b.openLoop(t)
	}
}

func (t *target) isIrregular() bool { return t.generation == lastGeneration }

// openLoop starts a header, to which later paths may jump back. Its phis stay open for their arguments.
func (b *builder) openLoop(t *target) {
	s := b.scope
	t.header = b.NewBlock()
	b.block.Goto(t.header)
	b.block = t.header
	if t.generation > 0 {
		b.facts = nil // other ways into the loop may not know them
	}
	for i, v := range b.frame.slots {
		if v == nil || isReturnAddress(v) {
			continue
		}
		onStack := i >= s.MaxLocals()
		if t.isIrregular() || onStack || t.block.assigned[i] {
			b.frame.slots[i] = t.header.NewPhi(v.Type, v)
			b.frame.slots[i].Flags = ssa.Open
		}
	}
	t.frame = b.frame.clone(s.arena)

	// The loop passes may guess about the loop, with guards that use this sync point's state, until such a guess has failed.
	poll := b.poll(t.block.pc)
	poll.Flags = ssa.HeadsLoop
	traps := s.profile.Traps(t.block.pc)
	if traps&vmiface.TrapPredicate == 0 {
		poll.Flags |= ssa.Speculate
	}
	if traps&vmiface.TrapClass != 0 {
		poll.Flags |= ssa.Refuted
	}
	if traps&vmiface.TrapLongLoop == 0 && s.hasRun() && !b.careful {
		poll.Flags |= ssa.Brief
	}
}

// targetQueue orders targets by generation, then in reverse postorder.
type targetQueue []*target

func (q targetQueue) Len() int      { return len(q) }
func (q targetQueue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *targetQueue) Push(t any)   { *q = append(*q, t.(*target)) }

func (q targetQueue) Less(i, j int) bool {
	if q[i].generation != q[j].generation {
		return q[i].generation < q[j].generation
	}
	return q[i].block.order < q[j].block.order
}

func (q *targetQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
