package frontend

import (
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
)

// The builder follows one path at a time. Where an instruction has several outcomes, such as a null test or a call with
// several targets, split gives a path for each. The builder follows each in turn, collects their ends, and joins those.

// A path is a block that has no end yet, with what is known at that point.
type path struct {
	block *ssa.Block
	frame *frame
	facts *fact
	value *ssa.Value
}

// here returns the path so far.
func (b *builder) here() path { return path{block: b.block, frame: b.frame, facts: b.facts} }

// leave returns the path so far, which the builder no longer follows.
func (b *builder) leave() path {
	p := b.here()
	b.block = nil
	return p
}

// follow goes on along a path within the current instruction, and reports whether control can take it.
func (b *builder) follow(p path) bool {
	b.block, b.facts = p.block, p.facts
	return p.block != nil
}

// join goes on where paths meet, if there are any.
func (b *builder) join(paths []path) {
	switch len(paths) {
	case 0:
		b.block = nil
	case 1:
		b.follow(paths[0])
	default:
		b.block = b.NewBlock()
		b.merges[b.block] = paths
		b.facts = paths[0].facts
		for _, p := range paths {
			p.block.Goto(b.block)
			b.facts = commonFacts(b.facts, p.facts)
		}
	}
}

// joinFrames joins paths that have a frame each.
func (b *builder) joinFrames(paths []path) {
	b.frame = paths[0].frame
	b.join(paths)
	if len(paths) == 1 {
		return
	}
	for i, v := range b.frame.slots[:b.frame.top] {
		if v != nil && !isReturnAddress(v) {
			b.frame.slots[i] = b.merge(paths, func(p path) *ssa.Value { return orZero(b.Func, p.frame.slots[i], v.Type) })
		}
	}
}

// merge returns the value, where paths have just been joined, that is each path's own.
func (b *builder) merge(paths []path, value func(path) *ssa.Value) *ssa.Value {
	first := value(paths[0])
	same := true
	for _, p := range paths[1:] {
		same = same && value(p) == first
	}
	if same {
		return first
	}
	if twin := b.findPhi(paths, value); twin != nil {
		return twin
	}
	phi := b.block.NewPhi(first.Type)
	for _, p := range paths {
		phi.Args = append(phi.Args, value(p))
	}
	if phi.Type != ssa.Ref {
		return phi
	}
	common := commonType(paths, phi.Args)
	phi.Class = common.class
	if common.nonNull {
		phi.Flags |= ssa.NonNull
	}
	if common.class != nil && common.exact {
		phi.Flags |= ssa.Exact
	}
	return phi
}

// findPhi returns a recent phi that merges the same values, so that what is learnt of one slot holds for its copies.
func (b *builder) findPhi(paths []path, value func(path) *ssa.Value) *ssa.Value {
	const searched = 16
	for _, phi := range b.block.Phis[max(len(b.block.Phis)-searched, 0):] {
		if slices.EqualFunc(phi.Args, paths, func(arg *ssa.Value, p path) bool { return arg == value(p) }) {
			return phi
		}
	}
	return nil
}

// commonType returns what all paths know, each of its own reference. Null goes with any class.
func commonType(paths []path, refs []*ssa.Value) refType {
	common := refType{nonNull: true, exact: true}
	seenObject := false
	for i, v := range refs {
		t := paths[i].facts.typeOf(v)
		common.nonNull = common.nonNull && t.nonNull
		if v.IsConst(0) {
			continue
		}
		if !seenObject {
			common.class = t.class
		} else if common.class != t.class {
			common.class = nil
		}
		common.exact = common.exact && t.exact
		seenObject = true
	}
	return common
}

// joinValues joins paths within an instruction, and returns the value that they bring, if they bring one.
func (b *builder) joinValues(paths []path) *ssa.Value {
	b.join(paths)
	if len(paths) == 0 || paths[0].value == nil {
		return nil
	}
	return b.merge(paths, func(p path) *ssa.Value { return p.value })
}

// collect adds the path so far to a list, with a value, if control has come this far.
func (b *builder) collect(paths *[]path, value *ssa.Value) {
	if p := b.leave(); p.block != nil {
		p.value = value
		*paths = pathKind.Append(b.Arena, *paths, p)
	}
}
