package opt

import (
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/vmiface"
)

// Hoisting moves what does not change in a loop in front of it. Inner loops go first, so a value may leave several.
//
// A load is safe only after the tests of the object that it reads, and no edge says which those are. So a load stays
// if any test of its object has stayed, and an element's load moves only behind a range check.

// minHoistShare is the part of a loop's iterations in which a block must run for its values to move out.
const minHoistShare = 0.2

type hoister struct {
	*loopEntry
	effects     *effects
	tested      map[*ssa.Value]bool // the objects and fixed numbers of which a test has stayed in the loop
	inRange     map[element]bool    // those whose range check has moved
	holdsObject map[*ssa.Value]bool // the tagged words whose test for a reference has moved
}

type element struct{ array, index *ssa.Value }

func hoist(f *ssa.Func) (changed bool) {
	for _, l := range f.Loops {
		e := entryOf(l)
		if e == nil || e.poll == nil {
			continue
		}
		h := hoister{e, loopEffects(l), map[*ssa.Value]bool{}, map[element]bool{}, map[*ssa.Value]bool{}}
		for _, b := range l.Blocks {
			changed = h.hoistFrom(b) || changed
		}
		changed = h.carry() || changed
	}
	return changed
}

func (h *hoister) hoistFrom(b *ssa.Block) (changed bool) {
	often := b.Frequency >= minHoistShare*h.Header.Frequency
	staying := b.Values[:0]
	for _, v := range b.Values {
		if often && h.canMove(v) {
			h.move(v)
			changed = true
		} else {
			h.stays(v)
			staying = append(staying, v)
		}
	}
	b.Values = staying
	h.stays(b.End)
	return changed
}

func (h *hoister) canMove(v *ssa.Value) bool {
	if slices.ContainsFunc(v.Args, func(arg *ssa.Value) bool { return !h.Invariant(arg) }) {
		return false
	}
	switch v.Op {
	case ssa.Guard:
		return h.speculates()
	case ssa.Length, ssa.ClassOf:
		return h.isSafe(v.Args[0])
	case ssa.LoadField, ssa.LoadElem:
		return h.canLoadInFront(v) && !h.effects.changes(v)
	case ssa.Untag: // of the wrong word, a number is merely useless, but an object would mislead the collector
		return v.Type != ssa.Ref || h.holdsObject[v.Args[0]]
	case ssa.Div, ssa.Rem, ssa.UDiv, ssa.URem:
		return v.Type.IsFloat() || v.Args[1].Op == ssa.Const && v.Args[1].Aux != 0
	}
	return v.Op.IsPure() && !v.Op.IsPinned()
}

// canLoadInFront reports whether a field or an element that the loop reads is known to exist in front of it.
func (h *hoister) canLoadInFront(load *ssa.Value) bool {
	exists := load.Op == ssa.LoadField || h.inRange[element{load.Args[0], load.Args[1]}] || h.canCheck(load)
	return exists && h.Invariant(load.Args[0]) && h.isSafe(load.Args[0]) && !load.Has(ssa.Volatile)
}

// canCheck reports whether an element may get a new range check in front of the loop. It has lost its own to what was known
// before the loop, most likely, if the loop tests nothing of its index. Numbering then drops the new one too.
func (h *hoister) canCheck(load *ssa.Value) bool {
	index := load.Args[1]
	return h.speculates() && h.Invariant(index) && !h.tested[index] && h.always(load.Block) && !load.Has(ssa.InBytes)
}

// putInFront appends a value to the preheader, behind a range check if it is an element that has none there.
func (h *hoister) putInFront(v *ssa.Value) *ssa.Value {
	if v.Op == ssa.LoadElem && !h.inRange[element{v.Args[0], v.Args[1]}] {
		length := h.pre.Op(ssa.Length, ssa.Int, v.Args[0])
		h.guardEntry(h.pre.Func.NewTest(ssa.Guard, ssa.Void, ssa.Below, v.Args[1], length), vmiface.TrapPredicate)
		h.inRange[element{v.Args[0], v.Args[1]}] = true
	}
	return h.pre.Append(v)
}

// isSafe reports whether all that the loop has found out about an object holds in front of it. Tests of a constant are
// gone, so what reads a null constant is merely never reached.
func (h *hoister) isSafe(object *ssa.Value) bool {
	if object.Op == ssa.Const {
		return object.Aux != 0
	}
	return !h.tested[object]
}

func (h *hoister) move(v *ssa.Value) {
	if v.Op != ssa.Guard {
		h.putInFront(v)
		return
	}
	if index, bound := v.Args[0], v.Args[1]; v.Cond == ssa.Below && bound.Op == ssa.Length {
		h.inRange[element{bound.Args[0], index}] = true
	}
	if test := v.Args[0]; test.Op == ssa.HasTag && test.Kind == vmiface.Reference && v.Cond == ssa.Ne {
		h.holdsObject[test.Args[0]] = true
	}
	h.guardEntry(v, h.trapFor(v))
}

// trapFor gives a guess from the profile a second chance. If it fails, most likely the program has changed its ways, and with
// the new profile the next compilation will guess better. So the first failure leaves the loop free to speculate.
func (h *hoister) trapFor(guard *ssa.Value) vmiface.Trap {
	isGuess := vmiface.Trap(guard.Aux)&(vmiface.TrapClass|vmiface.TrapUnreached) != 0
	if isGuess && !h.poll.Has(ssa.Refuted) {
		return vmiface.TrapClass
	}
	return vmiface.TrapPredicate
}

// stays notes what v tests.
func (h *hoister) stays(v *ssa.Value) {
	if v.Op != ssa.Guard && v.Op != ssa.If {
		return
	}
	for _, arg := range v.Args {
		if arg.Op == ssa.ClassOf {
			arg = arg.Args[0]
		}
		if arg.Type == ssa.Ref || h.Invariant(arg) && arg.Op != ssa.Const {
			h.tested[arg] = true
		}
	}
}
