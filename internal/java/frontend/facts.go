package frontend

import (
	"github.com/jitvm/jitvm/internal/compiler/arena"
	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/vmiface"
)

// factsSearched bounds a look-up. The optimizer finds older facts again; these only guide inlining.
const factsSearched = 64

// A fact is what the path so far has shown of a reference. Facts form a tree, newest first, so that where paths meet,
// their common ancestor is what all of them know.
type fact struct {
	older *fact
	depth int
	value *ssa.Value
	refType
}

var factKind = arena.NewKind[fact]()

// A refType is what is known of a reference.
type refType struct {
	nonNull bool
	class   *vmiface.Class // of which it is an instance, unless it is null; nil if that is unknown
	exact   bool           // its class is that very one, and no subclass
}

func (b *builder) typeOf(v *ssa.Value) refType { return b.facts.typeOf(v) }

// typeOf returns the newest fact about v, or else what v says of itself. f may be nil.
func (f *fact) typeOf(v *ssa.Value) refType {
	for n := 0; f != nil && n < factsSearched; n++ {
		if f.value == v {
			return f.refType
		}
		f = f.older
	}
	return refType{nonNull: v.Has(ssa.NonNull), class: v.Class, exact: v.Has(ssa.Exact)}
}

// note adds to what is known of v.
func (b *builder) note(v *ssa.Value, t refType) {
	known := b.typeOf(v)
	t.nonNull = t.nonNull || known.nonNull
	saysNoMore := t.class == nil || known.exact || !t.exact && known.class != nil && known.class.IsSubtypeOf(t.class)
	if saysNoMore {
		t.class, t.exact = known.class, known.exact
	}
	t.exact = t.exact || t.class != nil && ssa.IsLeaf(t.class)
	if t != known {
		b.addFact(v, t)
	}
}

func (b *builder) addFact(v *ssa.Value, t refType) {
	b.facts = factKind.New(b.Arena, fact{older: b.facts, depth: b.facts.count() + 1, value: v, refType: t})
}

// follows reports whether an older fact is among the newest so many. f may be nil.
func (f *fact) follows(older *fact, searched int) bool {
	if f.count()-older.depth > searched {
		return false
	}
	for f.count() > older.depth {
		f = f.older
	}
	return f == older
}

func (f *fact) count() int {
	if f == nil {
		return 0
	}
	return f.depth
}

// commonFacts returns the newest fact that two paths share.
func commonFacts(a, b *fact) *fact {
	for a != b {
		if a.count() > b.count() {
			a = a.older
		} else {
			b = b.older
		}
	}
	return a
}

// learn notes that a condition holds.
func (b *builder) learn(cond ssa.Cond, x, y *ssa.Value) {
	switch {
	case cond == ssa.Ne && x.Type == ssa.Ref && y.IsConst(0):
		b.note(x, refType{nonNull: true})
	case (cond == ssa.Eq || cond == ssa.Subtype) && x.Op == ssa.ClassOf && y.Op == ssa.Const:
		b.note(x.Args[0], refType{class: y.Class, exact: cond == ssa.Eq})
	}
}

// decide says whether a test is known to hold on this path.
func (b *builder) decide(test *ssa.Value) ssa.Truth {
	if truth := test.Decide(); truth != ssa.Unknown {
		return truth
	}
	x := test.Args[0]
	y := test.Args[1]
	switch {
	case x.Type == ssa.Ref && y.IsConst(0) && b.typeOf(x).nonNull:
		return ssa.Ne.Settles(test.Cond)
	case test.Cond.TestsSubtype() && x.Op == ssa.ClassOf && y.Op == ssa.Const:
		if known := b.typeOf(x.Args[0]).class; known != nil && known.IsSubtypeOf(y.Class) {
			return ssa.Subtype.Settles(test.Cond)
		}
	}
	return ssa.Unknown
}

// classOf returns the class id of an object that is not null.
func (b *builder) classOf(object *ssa.Value) *ssa.Value {
	if t := b.typeOf(object); t.exact {
		return b.ClassID(t.class)
	}
	return b.block.Op(ssa.ClassOf, ssa.Int, object)
}
