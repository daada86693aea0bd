package frontend

import (
	"math"
	"slices"

	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/internal/java/kernel"
	"github.com/jitvm/jitvm/vmiface"
)

// Some methods of the class library have a leaf: machine code that does their work or refuses it, as package kernel explains.
// Until a leaf has refused, the method itself is left to the interpreter.

// callLeaf calls a library's method by its leaf, and reports whether it has one.
func (b *builder) callLeaf(m *vmiface.Method, args []*ssa.Value) (result *ssa.Value, ok bool) {
	leaf, ok := kernel.LeafOf(m)
	if !ok {
		return nil, false
	}
	if m.Name() == "pow" && args[1].IsConst(int64(math.Float64bits(2))) {
		return b.block.Op(ssa.Mul, ssa.Double, args[0], args[0]), true
	}
	var results []path
	result, refused := b.tryLeaf(leaf, m, args)
	b.collect(&results, result)
	if b.follow(refused) {
		b.collect(&results, b.callMethod(m, args))
	}
	return b.joinValues(results), true
}

// leafAtEntry starts the compiled method with its own leaf, for the callers that are interpreted.
func (b *builder) leafAtEntry(args []*ssa.Value) {
	m := b.scope.Method
	if m.Class().Loader() != libraryLoader {
		return
	}
	if leaf, ok := kernel.LeafOf(m); ok {
		result, refused := b.tryLeaf(leaf, m, args)
		b.returnFromScope(result)
		b.follow(refused)
	}
}

// tryLeaf follows the path on which a leaf has done the work, and returns the other.
func (b *builder) tryLeaf(leaf kernel.Leaf, m *vmiface.Method, args []*ssa.Value) (result *ssa.Value, refused path) {
	if leaf.Multiplies {
		args = append(args[:4:4], b.roomForProduct(m, args))
	}
	call := b.NewValue(ssa.CallLeaf, ssa.Long, args...)
	if leaf.Writes {
		call.Op = ssa.CallWriter
	}
	call.Aux = int64(leaf.Address)
	cond, bound := ssa.Ge, b.Const(ssa.Long, 0)
	switch m.Result() {
	case vmiface.Reference:
		call.Type, cond, bound = ssa.Ref, ssa.Ne, b.Object(vmiface.Null)
	case vmiface.Double:
		call.Type, cond, bound = ssa.Double, ssa.FLe, call
	}
	b.block.Append(call)

	if b.mayGuess(vmiface.TrapException) {
		b.guard(cond, call, bound, vmiface.TrapException)
	} else {
		var done path
		done, refused = b.split(cond, call, bound, 0.9)
		b.follow(done)
	}
	switch {
	case m.Result() == vmiface.Void:
		return nil, refused
	case call.Type == ssa.Long:
		return b.block.Op(ssa.Convert, ssa.Int, call), refused
	}
	return call, refused
}

// roomForProduct returns the last argument of a leaf that multiplies. In place of null it makes an array, if the method would.
func (b *builder) roomForProduct(m *vmiface.Method, args []*ssa.Value) *ssa.Value {
	room, instrs := args[4], b.analyze(m).instrs
	at := slices.IndexFunc(instrs, func(in bytecode.Instr) bool { return in.Op == bytecode.Newarray })
	if at < 0 {
		return room
	}
	link, linked := m.Class().Pool().LinkedSite(m, instrs[at].PC)
	if !linked {
		return room
	}
	var rooms []path
	given, missing := b.split(ssa.Ne, room, b.Object(vmiface.Null), 0.5)
	if b.follow(missing) {
		length := b.block.Op(ssa.Add, ssa.Int, args[1], args[3])
		b.guard(ssa.Ge, length, b.Int(0), noTrap)
		b.collect(&rooms, b.allocate(ssa.NewArray, link.Class, length))
	}
	if b.follow(given) {
		b.collect(&rooms, room)
	}
	return b.joinValues(rooms)
}
