package frontend

import (
	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/vmiface"
)

// wideChar reads or writes a char in the bytes of a string. An index out of range is left to the method itself.
func (b *builder) wideChar(args []*ssa.Value) (result *ssa.Value, ok bool) {
	if b.trapped(vmiface.TrapException) {
		return nil, false
	}
	b.guard(ssa.Below, args[1], b.block.OpConst(ssa.Sar, b.length(args[0]), 1), vmiface.TrapException)
	isPut := len(args) == 3
	v := b.NewValue(ssa.LoadElem, ssa.Int, args[:2]...)
	if isPut {
		v = b.NewValue(ssa.StoreElem, ssa.Void, args[0], args[1], b.narrow(vmiface.Char, args[2]))
	}
	v.Kind = vmiface.Char
	v.Flags = ssa.InBytes
	b.block.Append(v)
	if isPut {
		return nil, true
	}
	return v, true
}

// boxing marks what an inlined valueOf has returned, if that is a box from a cache or else a new one. The optimizer then
// knows the number inside on either path. The cache is the static array of boxes that the method reads.
func (b *builder) boxing(m *vmiface.Method, args []*ssa.Value, result *ssa.Value) *ssa.Value {
	c := m.Class()
	if b.block == nil || c.Loader() != libraryLoader || m.Name() != "valueOf" || len(args) != 1 || !cachesBoxes[c.Name()] {
		return result
	}
	value := c.Field("value")
	if value == nil || value.Kind() != m.Params()[0] {
		return result
	}
	for _, in := range b.analyze(m).instrs {
		if in.Op != bytecode.Getstatic {
			continue
		}
		link, ok := c.Pool().LinkedSite(m, in.PC)
		if !ok || link.Field.Kind() != vmiface.Reference || !link.Field.Class().IsInitialized() {
			continue
		}
		if cache := link.Field.Get(link.Field.Class().Mirror()).Ref(); cache != vmiface.Null && b.Runtime().ClassOf(cache) == c.Array() {
			box := b.NewValue(ssa.Box, ssa.Ref, result, b.narrow(value.Kind(), args[0]))
			box.Class = c
			box.Flags = ssa.NonNull | ssa.Exact
			box.Field = value
			box.Aux = int64(cache)
			return b.block.Append(box)
		}
	}
	return result
}

var cachesBoxes = map[string]bool{"java/lang/Integer": true, "java/lang/Long": true, "java/lang/Short": true, "java/lang/Character": true}
