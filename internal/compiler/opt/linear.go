package opt

import (
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
)

const (
	// maxFactor keeps the sum of a linear index within a long.
	maxFactor = 1 << 20
	// maxIndexDepth bounds the operations between an index and its parts.
	maxIndexDepth = 5
)

// A linearIndex is an integer that a counted loop computes as scale*counter + terms + constant. It may wrap around on the way,
// if it ends up in range.
type linearIndex struct {
	slope
	constant int64
}

// A slope is a linearIndex but for the constant. Indices with the same slope are a fixed distance apart.
type slope struct {
	scale int64
	terms [3]term
}

// A term is a multiple of a value that does not change in the loop. An unused one is zero.
type term struct {
	factor int64
	value  *ssa.Value
}

// linearize takes an index apart, and reports whether it is linear.
func (l *countedLoop) linearize(v *ssa.Value) (index linearIndex, ok bool) {
	ok = l.addTo(&index, 1, v, 0)
	return index, ok
}

func (l *countedLoop) widensCounter(v *ssa.Value) bool {
	widens := v.Op == ssa.Convert && v.Type == ssa.Long || v.Op == ssa.ZeroExtend && l.counter.Has(ssa.NonNegative)
	return widens && v.Args[0] == l.counter
}

// ratio returns how many times as fast as the counter a phi moves, or 0 unless that is a whole number.
func (l *countedLoop) ratio(phi *ssa.Value) int64 {
	step, stride := l.constantStep(phi), l.constantStep(l.counter)
	if stride == 0 || step%stride != 0 {
		return 0
	}
	return step / stride
}

// lead computes phi - ratio*counter, which is the same in every iteration. It does so once, so that slopes can be compared.
func (l *countedLoop) lead(phi *ssa.Value, ratio int64) *ssa.Value {
	if l.leads[phi] == nil {
		if l.leads == nil {
			l.leads = map[*ssa.Value]*ssa.Value{}
		}
		scaled := l.pre.OpConst(ssa.Mul, l.as(phi.Type, l.initial(l.counter)), ratio)
		l.leads[phi] = l.pre.Op(ssa.Sub, phi.Type, l.initial(phi), scaled)
	}
	return l.leads[phi]
}

// hasLongs reports whether the sum of the terms may wrap around even in a long.
func (s slope) hasLongs() bool {
	return slices.ContainsFunc(s.terms[:], func(t term) bool { return t.value != nil && t.value.Type == ssa.Long })
}

// addTo adds factor * v to an index, and reports whether that is still linear.
func (l *countedLoop) addTo(index *linearIndex, factor int64, v *ssa.Value, depth int) bool {
	add := func(factor int64, v *ssa.Value) bool { return l.addTo(index, factor, v, depth+1) }
	switch {
	case factor > maxFactor || factor < -maxFactor || depth > maxIndexDepth:
		return false
	case v == l.counter, l.widensCounter(v):
		index.scale += factor
	case v.Op == ssa.Const && v.Aux == int64(int32(v.Aux)):
		index.constant += factor * v.Aux
	case l.Invariant(v):
		free := slices.Index(index.terms[:], term{})
		if free < 0 {
			return false
		}
		index.terms[free] = term{factor, v}
	case v.Op == ssa.Phi:
		ratio := l.ratio(v)
		return ratio != 0 && add(factor*ratio, l.counter) && add(factor, l.lead(v, ratio))
	case v.Op == ssa.Convert && v.Type == ssa.Int && v.Args[0].Type == ssa.Long:
		return add(factor, v.Args[0])
	case v.Op == ssa.Add:
		return add(factor, v.Args[0]) && add(factor, v.Args[1])
	case v.Op == ssa.Sub:
		return add(factor, v.Args[0]) && add(-factor, v.Args[1])
	case v.Op == ssa.Mul && v.Args[1].Op == ssa.Const:
		return add(factor*v.Args[1].Aux, v.Args[0])
	case v.Op == ssa.Shl && v.Args[1].Op == ssa.Const:
		return add(factor<<v.Args[1].Aux, v.Args[0])
	default:
		return false
	}
	return true
}
