package opt

import (
	"slices"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/compiler/ssa"
)

// In a fold, each lane folds its own iterations, and the lanes are combined at the end. That changes the order of the
// operations, so they must all be the same associative and commutative one. Where the sum is also multiplied, as in the
// hash h = 31*h + x, a lane's sum takes the factor once for each lane. A way that leaves the sum alone folds in the
// operation's identity.

// A packedSum is a phi of the header that becomes phi*factor op term in each iteration. The term must not need the phi.
type packedSum struct {
	phi    *ssa.Value
	op     asm.PackedOp
	factor int64
	term   *ssa.Value
}

// A sumReader takes one iteration's work on a sum apart.
type sumReader struct {
	*vectorLoop
	packedSum
	hasOp    bool
	identity *ssa.Value
	needs    map[*ssa.Value]bool       // whether a value needs the sum
	terms    map[*ssa.Value]*ssa.Value // see termOf
	chooses  bool                      // whether the ways through the body differ in their terms
}

// readSum returns nil unless a phi is a sum.
func (w *vectorLoop) readSum(phi *ssa.Value) *packedSum {
	r := sumReader{vectorLoop: w, packedSum: packedSum{phi: phi, factor: 1}}
	r.needs, r.terms = map[*ssa.Value]bool{phi: true}, map[*ssa.Value]*ssa.Value{}
	if !phi.Type.IsInteger() || w.step(phi) != nil {
		return nil
	}
	r.identity = w.pre.Func.NewValue(ssa.Const, phi.Type)
	r.term = r.termOf(w.next(phi))
	if r.term == nil || !r.hasOp || r.factor != 1 && (r.chooses || w.down) {
		return nil
	}
	all := ssa.RangeOf(phi.Type.Kind())
	r.identity.Aux = map[asm.PackedOp]int64{asm.PackedAnd: -1, asm.PackedMin: all.Hi, asm.PackedMax: all.Lo}[r.op]
	return &r.packedSum
}

// termOf follows the chain of operations from the sum to x, and returns what they fold in, or nil if they are no fold.
func (r *sumReader) termOf(x *ssa.Value) *ssa.Value {
	x = r.plain(x)
	term, ok := r.terms[x]
	if !ok {
		term = r.findTerm(x)
		r.terms[x] = term
	}
	return term
}

func (r *sumReader) findTerm(x *ssa.Value) *ssa.Value {
	op, folds := foldingOp(x)
	switch {
	case x == r.phi:
		return r.identity
	case !r.needsSum(x):
		return nil
	case folds && r.agrees(op):
		return r.foldedTerm(x)
	case x.Op == ssa.Select && !folds:
		r.chooses = true
		return r.like(x, x.Args[0], x.Args[1], r.termOf(x.Args[2]), r.termOf(x.Args[3]))
	case len(x.Args) != 2 || x.Args[0] != r.phi || x.Args[1].Op != ssa.Const || !r.agrees(asm.PackedAdd):
		return nil
	case x.Op == ssa.Mul:
		r.factor = x.Args[1].Aux
	case x.Op == ssa.Shl:
		r.factor = 1 << x.Args[1].Aux
	default:
		return nil
	}
	return r.identity
}

func (r *sumReader) foldedTerm(x *ssa.Value) *ssa.Value {
	chain, other := x.Args[0], x.Args[1]
	if x.Op != ssa.Sub && !r.needsSum(chain) {
		chain, other = other, chain
	}
	switch sofar := r.termOf(chain); {
	case sofar == r.identity && x.Op != ssa.Sub:
		return other
	case x.Op != ssa.Select:
		return r.like(x, sofar, other)
	case sofar == nil:
		return nil
	case r.op == asm.PackedMin:
		return r.withCond(ssa.Lt, r.like(x, sofar, other, sofar, other))
	default:
		return r.withCond(ssa.Gt, r.like(x, sofar, other, sofar, other))
	}
}

// like returns x's operation on other arguments, or nil if one of them is.
func (r *sumReader) like(x *ssa.Value, args ...*ssa.Value) *ssa.Value {
	if slices.Contains(args, nil) {
		return nil
	}
	return r.withCond(x.Cond, r.imagine(x.Op, args...))
}

func (*sumReader) withCond(cond ssa.Cond, v *ssa.Value) *ssa.Value {
	v.Cond = cond
	return v
}

// agrees reports whether an operation is the fold's. The first one that it sees is.
func (r *sumReader) agrees(op asm.PackedOp) bool {
	if !r.hasOp {
		r.op, r.hasOp = op, true
	}
	return r.op == op
}

func (r *sumReader) needsSum(x *ssa.Value) bool {
	x = r.plain(x)
	needs, ok := r.needs[x]
	if !ok && x.Op != ssa.Phi && !r.Invariant(x) {
		needs = slices.ContainsFunc(x.Args, r.needsSum)
		r.needs[x] = needs
	}
	return needs
}

// foldingOp returns the operation of the fold that x can be a step of.
func foldingOp(x *ssa.Value) (op asm.PackedOp, ok bool) {
	switch x.Op {
	case ssa.Add, ssa.Sub:
		return asm.PackedAdd, true
	case ssa.And, ssa.Or, ssa.Xor:
		return packedOps[x.Op], true
	case ssa.Select:
		return extremum(x)
	}
	return op, false
}

// fold adds the steps for the kernel's sum. A term that needs the sum fails, as any phi does that is no induction variable.
func (v *vectorizer) fold() {
	s, t := v.sum, v.sum.phi.Type
	fold := &ssa.Fold{Op: s.op, Lanes: v.Lanes, Lane: integerLanes[t.Size()], Factor: s.factor, Reg: v.Regs, Arg: v.arg(v.initial(s.phi))}
	v.Regs++
	sum, term := fold.Reg, 0
	switch {
	case t.Size() <= v.size:
		term = v.reg(s.term)
	case t == ssa.Int && v.size == 2 && s.op == asm.PackedAdd && s.factor == 1:
		fold.Lanes /= 2
		term = v.sumOfPairs(s.term)
	default:
		v.fail()
	}
	if s.factor != 1 {
		power := int64(1)
		for range v.Lanes {
			power *= s.factor
		}
		sum = v.op(asm.PackedMul, fold.Lane, sum, v.constant(fold.Lane, power))
	}
	v.combine(s.op, fold.Lane, sum, term)
	if !v.failed {
		v.Steps[len(v.Steps)-1].Dst, v.Fold = fold.Reg, fold
	}
}

// sumOfPairs computes an int from lanes of 16 bits, with the values of each two neighbours added up in a lane of 32.
func (v *vectorizer) sumOfPairs(x *ssa.Value) int {
	x = v.plain(x)
	switch {
	case v.fitSigned(x):
		return v.op(asm.PackedMulPairs, asm.Int32, v.reg(x), v.constant(asm.Int16, 1))
	case x.Op == ssa.Mul && v.fitSigned(x.Args...):
		return v.op(asm.PackedMulPairs, asm.Int32, v.reg(x.Args[0]), v.reg(x.Args[1]))
	}
	return v.fail()
}
