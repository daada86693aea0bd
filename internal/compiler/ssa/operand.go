package ssa

import (
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/vmiface"
)

// An Operand is a place in memory, at base + index<<Shift + Disp. A value that has one uses it in place of its second
// argument, and its arguments after the first are the base and perhaps the index. The zero Operand is none.
type Operand struct {
	Kind  vmiface.Kind
	Shift uint8
	Disp  int32
}

// HasOperand reports whether the value works on memory in place of its second argument.
func (v *Value) HasOperand() bool { return v.Operand.Kind != vmiface.Void }

// Place returns the memory that an access names, with its base and perhaps its index.
func (v *Value) Place() (place Operand, address []*Value) {
	place = Operand{Kind: v.Kind, Disp: int32(v.Aux)}
	indexed := v.Op.TakesAnyAddress()
	switch v.Op {
	case Length:
		place = Operand{Kind: vmiface.Int, Disp: layout.ArrayLength}
	case ClassOf:
		place = Operand{Kind: vmiface.Int, Disp: layout.ObjectClass}
	case LoadElem, StoreElem:
		place.Shift, place.Disp = uint8(v.Kind.Shift()), int32(v.Kind.ElementOffset(int(v.Aux)))
		indexed = true
	case LoadMeta:
		place.Shift = uint8(vmiface.Word.Shift())
		indexed = len(v.Args) == 2
	case LoadRaw:
		indexed = len(v.Args) == 2
	case StoreRaw:
		indexed = len(v.Args) == 3
	}
	if v.Has(Scaled) {
		place.Shift = uint8(v.Kind.Shift())
	}
	if indexed {
		return place, v.Args[:2]
	}
	place.Shift = 0
	return place, v.Args[:1]
}
