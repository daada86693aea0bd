package opt

import "github.com/jitvm/jitvm/internal/compiler/ssa"

// A division takes many times as long as a multiplication. Where a program wants both the quotient and the remainder, as
// one that prints digits does, the remainder is found from the quotient: x % y = x - x/y*y.

func shareDivisions(f *ssa.Func) (changed bool) {
	quotients := map[[2]*ssa.Value]*ssa.Value{}
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.Op == ssa.Div && !v.Type.IsFloat() && quotients[[2]*ssa.Value(v.Args)] == nil {
				quotients[[2]*ssa.Value(v.Args)] = v
			}
		}
	}
	if len(quotients) == 0 {
		return false
	}
	for _, b := range f.Blocks {
		done := map[*ssa.Value]bool{}
		b.Rewrite(func(v *ssa.Value) *ssa.Value {
			if v.Op != ssa.Div && v.Op != ssa.Rem {
				return b.Append(v)
			}
			quotient := quotients[[2]*ssa.Value(v.Args)]
			if quotient == nil || !quotient.Block.Dominates(b) || v.Op == ssa.Div && v != quotient {
				return b.Append(v)
			}
			// A quotient that comes later in the block moves up, behind the remainder's check of the divisor.
			if quotient.Block == b && !done[quotient] {
				done[quotient] = true
				b.Append(quotient)
			}
			if v == quotient {
				return v
			}
			changed = true
			return b.Op(ssa.Sub, v.Type, v.Args[0], b.Op(ssa.Mul, v.Type, quotient, v.Args[1]))
		})
	}
	return changed
}
