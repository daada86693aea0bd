package opt

import (
	"slices"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/vmiface"
)

// This file rewrites each candidate of partial escape analysis into a local object, its stand-in, with two more cells:
//
//   - existing is the real object, or null while there is none;
//   - absent is 1 if the candidate is null, and otherwise 0.
//
// While both are zero, the other cells hold the object's content. Scalar replacement makes values of them all, and folding
// then drops the tests whose outcome is known. Frame states name the stand-in, and deoptimization reads both cells too.

// makeLocal reports whether it has made some objects local, which scalar replacement must then remove.
func makeLocal(f *ssa.Func, firstCopy ssa.ID) bool {
	r := rewriter{planner: planner{f: f}}
	if !r.plan(firstCopy) {
		if !unwrapBoxes(f) {
			return false
		}
		f.Tidy() // what made a box is now a phi like any other
		return makeLocal(f, firstCopy)
	}
	r.standIns, r.cellPhis, r.made = map[*candidate]*ssa.Value{}, map[*candidate][]*ssa.Value{}, map[*ssa.Value][]*candidate{}
	for _, c := range r.candidates {
		r.prepare(c)
	}
	for _, b := range slices.Clone(f.Blocks) {
		r.rewrite(b)
	}
	for _, c := range r.candidates {
		if c.Op == ssa.Phi {
			c.Replace(r.standIns[c])
		}
	}
	settle(f)
	return true
}

type rewriter struct {
	planner
	standIns map[*candidate]*ssa.Value
	cellPhis map[*candidate][]*ssa.Value // of a phi: for existing, for absent, and for each of the web's stores
	made     map[*ssa.Value][]*candidate // by site
	block    *ssa.Block                  // that is being filled
}

// The indices in cellPhis.
const (
	existingCell = iota
	absentCell
	firstOwnCell
)

func (r *rewriter) prepare(c *candidate) {
	for _, s := range c.sites {
		r.made[s.Value] = append(r.made[s.Value], c)
	}
	r.standIns[c] = c.Value
	if c.Op != ssa.Phi {
		return
	}
	r.f.Origin = c.Origin
	r.standIns[c] = r.allocationLike(c.model, &ssa.Value{})
	for i := range firstOwnCell + len(c.web.stores) {
		phi := c.Block.NewPhi(r.access(c, i, r.standIns[c], nil).Type)
		phi.Args = make([]*ssa.Value, len(c.Args))
		r.cellPhis[c] = append(r.cellPhis[c], phi)
	}
}

func (r *rewriter) allocationLike(model, site *ssa.Value) *ssa.Value {
	v := r.f.Clone(model)
	v.State, v.Objects, v.Origin = site.State, site.Objects, r.f.Origin
	return v
}

// access makes a store of a value to c's i-th cell in an object, or a load of that cell if the value is nil.
func (r *rewriter) access(c *candidate, i int, object, value *ssa.Value) *ssa.Value {
	v, store := r.f.NewValue(ssa.LoadField, ssa.Void, object), ssa.StoreField
	switch i {
	case existingCell:
		v.Kind, v.Aux = vmiface.Reference, vmiface.OffsetExisting
	case absentCell:
		v.Kind, v.Aux = vmiface.Int, vmiface.OffsetAbsent
	default:
		like := c.web.stores[i-firstOwnCell]
		v.Kind, v.Aux, v.Field, store = like.Kind, like.Aux, like.Field, like.Op
		if isElement(like) {
			v.Op = ssa.LoadElem
			v.SetArgs(object, like.Args[1])
		}
	}
	if value == nil {
		v.Type = ssa.TypeOf(v.Kind)
	} else {
		v.Op, v.Args = store, append(v.Args, value)
	}
	return v
}

func (r *rewriter) read(c *candidate, cell int) *ssa.Value {
	return r.block.Append(r.access(c, cell, r.standIns[c], nil))
}

func (r *rewriter) write(c *candidate, cell int, value *ssa.Value) {
	r.block.Append(r.access(c, cell, r.standIns[c], value))
}

func (r *rewriter) null() *ssa.Value { return r.f.Const(ssa.Ref, 0) }

func (r *rewriter) equal(x, y *ssa.Value) *ssa.Value {
	return r.block.Emit(r.f.NewTest(ssa.Set, ssa.Int, ssa.Eq, x, y))
}

// rewrite fills a block anew. Tests split it, so its end and its edges go to the last of the parts.
func (r *rewriter) rewrite(b *ssa.Block) {
	old := *b
	r.block, b.Values = b, nil
	for _, phi := range b.Phis {
		if c := r.of(phi); c != nil {
			b.Append(r.standIns[c])
			for i, value := range r.cellPhis[c] {
				r.write(c, i, value)
			}
		}
	}
	at := position{b, 0}
	for v := range old.Each {
		r.f.Origin = v.Origin
		if r.visit(v, at) && v != old.End {
			r.block.Append(v)
		}
		at.index++
	}
	for _, succ := range old.Succs {
		way := succ.PredIndex(b)
		for _, phi := range succ.Phis {
			if int(phi.ID) < len(r.byID) { // and so not a cell's
				r.leave(phi, way, at)
			}
		}
		succ.Preds[way] = r.block
	}
	b.Table = nil
	r.block.End, r.block.Succs, r.block.Table = old.End, old.Succs, old.Table
	old.End.Block = r.block
}

// visit emits what must come before v, and reports whether v itself stays.
func (r *rewriter) visit(v *ssa.Value, at position) bool {
	for _, c := range r.made[v] {
		r.materialize(c, v)
	}
	for i, arg := range v.Args {
		v.Args[i] = r.realAt(arg, at)
	}
	if len(v.Args) == 0 {
		return true
	}
	// The candidates that are left among the arguments do not escape here.
	switch c := r.of(v.Args[0]); {
	case v.Op.Tests() && (c != nil || r.of(v.Args[1]) != nil):
		r.compare(v)
	case c == nil:
	case c.formAt(at) == isVirtual:
		v.Args[0] = r.standIns[c]
		if simpler := r.block.Emit(v); simpler != v {
			v.Replace(simpler)
		}
		return false
	case v.Op == ssa.Fence:
		v.SetArgs()
	default:
		r.accessEither(c, v)
		return false
	}
	return true
}

// realAt returns the real object if v is a candidate that has been materialized, and otherwise v.
func (r *rewriter) realAt(v *ssa.Value, at position) *ssa.Value {
	if c := r.of(v); c != nil && c.formAt(at) == isReal {
		return r.read(c, existingCell)
	}
	return v
}

// leave gives a phi what it gets along one edge.
func (r *rewriter) leave(phi *ssa.Value, way int, at position) {
	arg := r.realAt(phi.Args[way], at)
	heir, c := r.of(phi), r.of(arg)
	if heir == nil {
		phi.Args[way] = arg
		return
	}
	for i, cell := range r.cellPhis[heir] {
		switch {
		case i == absentCell && phi.Has(ssa.NonNull):
			cell.Args[way] = r.f.Int(0)
		case c != nil:
			cell.Args[way] = r.read(c, i)
		case i == existingCell:
			cell.Args[way] = arg
		case i == absentCell:
			cell.Args[way] = r.equal(arg, r.null())
		default:
			cell.Args[way] = r.f.Const(cell.Type, 0)
		}
	}
}

// either emits a test, and the code for each of its outcomes.
func (r *rewriter) either(test *ssa.Value, ifYes, ifNo func()) {
	const chanceVirtual = 0.9
	yes, no := r.block.Branch(test, chanceVirtual)
	merge := r.f.NewBlock()
	r.block = yes
	ifYes()
	yes.Goto(merge)
	r.block = no
	ifNo()
	no.Goto(merge)
	r.block = merge
}

// materialize allocates c in front of a site, unless it exists or is null.
func (r *rewriter) materialize(c *candidate, site *ssa.Value) {
	f := r.f
	isSettled := r.block.Select(ssa.Eq, r.read(c, existingCell), r.null(), r.read(c, absentCell), f.Int(1))
	r.either(f.NewTest(ssa.If, ssa.Void, ssa.Eq, isSettled, f.Int(0)), func() {
		object := r.block.Append(r.allocationLike(c.model, site))
		for i := range c.web.stores {
			r.block.Append(r.access(c, firstOwnCell+i, object, r.read(c, firstOwnCell+i)))
		}
		// The fence of its constructor, if that had one, went with the stand-in.
		r.block.Append(f.NewValue(ssa.Fence, ssa.Void, object)).Aux = int64(asm.StoreStore)
		r.write(c, existingCell, object)
	}, func() {})
}

// accessEither replaces an access by one to the stand-in and one to the real object.
func (r *rewriter) accessEither(c *candidate, v *ssa.Value) {
	var results []*ssa.Value
	accessIn := func(object *ssa.Value, flags ssa.Flags) func() {
		return func() {
			access := r.f.Clone(v)
			access.Args[0] = object
			access.Flags |= flags
			results = append(results, r.block.Emit(access))
		}
	}
	// A load must stay behind the test of the candidate's class, which no longer shows that it is about this object.
	var pinned ssa.Flags
	if v.Op == ssa.LoadField || v.Op == ssa.LoadElem {
		pinned = ssa.Volatile
	}
	existing := r.read(c, existingCell)
	r.either(r.f.NewTest(ssa.If, ssa.Void, ssa.Eq, existing, r.null()), accessIn(r.standIns[c], 0), accessIn(existing, pinned))
	if v.Type != ssa.Void {
		phi := r.block.NewPhi(v.Type, results...)
		phi.Class = v.Class
		v.Replace(phi)
	}
}

// compare rewrites a test for identity. A virtual object has one name, so it is unlike anything else.
func (r *rewriter) compare(test *ssa.Value) {
	c, other := r.of(test.Args[0]), test.Args[1]
	if c == nil {
		c, other = r.of(other), test.Args[0]
	}
	same := r.read(c, absentCell)
	if !other.IsConst(0) {
		var otherIsNull *ssa.Value
		if d := r.of(other); d != nil {
			other, otherIsNull = r.read(d, existingCell), r.read(d, absentCell)
		} else {
			otherIsNull = r.equal(other, r.null())
		}
		existing := r.read(c, existingCell)
		bothNull := r.block.Op(ssa.And, ssa.Int, same, otherIsNull)
		same = r.block.Select(ssa.Eq, existing, r.null(), bothNull, r.equal(existing, other))
	}
	test.Cond, test.Args[0], test.Args[1] = test.Cond.Not(), same, r.f.Int(0)
}
