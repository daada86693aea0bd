package frontend

import (
	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// objectsSeen returns how often an instruction has met an object that is not null; for a direct call, how often it has run.
func objectsSeen(c vmiface.SiteCounts) float64 {
	return float64(c.Counts[0]) + float64(c.Counts[1]) + float64(c.Others)
}

// ifNotNull returns what body makes of an object that is not null, and ifNull for one that is.
func (b *builder) ifNotNull(object, ifNull *ssa.Value, body func() *ssa.Value) *ssa.Value {
	counts := b.scope.profile.At(b.in.PC)
	null := b.Object(vmiface.Null)
	seen := objectsSeen(counts)
	if counts.Nulls == 0 && seen >= minSamples && !object.IsConst(0) && b.mayGuess(vmiface.TrapUnreached) {
		b.guard(ssa.Ne, object, null, vmiface.TrapUnreached)
	}
	var paths []path
	chance := (seen + 1) / (seen + float64(counts.Nulls) + 1.1) // with no counts, about nine in ten
	present, absent := b.split(ssa.Ne, object, null, chance)
	if b.follow(present) {
		b.collect(&paths, body())
	}
	b.follow(absent)
	b.collect(&paths, ifNull)
	return b.joinValues(paths)
}

// guessClass guards that an object that is not null has the only class that the instruction has seen, if that passes a test.
func (b *builder) guessClass(object *ssa.Value, wanted func(*vmiface.Class) bool) {
	counts := b.scope.profile.At(b.in.PC)
	known := b.typeOf(object)
	sawOneClass := counts.Counts[0] >= minSamples && counts.Classes[0] != 0 && counts.Classes[1] == 0 && counts.Others == 0
	if !sawOneClass || known.exact || !b.mayGuess(vmiface.TrapClass) {
		return
	}
	if c := b.Runtime().Class(counts.Classes[0]); wanted(c) && (known.class == nil || c.IsSubtypeOf(known.class)) {
		b.guard(ssa.Eq, b.classOf(object), b.ClassID(c), vmiface.TrapClass)
	}
}

// isKnownInstance reports whether a reference is sure to be null or an instance of c.
func (b *builder) isKnownInstance(object *ssa.Value, c *vmiface.Class) bool {
	known := b.typeOf(object).class
	isRoot := c.Super() == nil && !c.IsInterface()
	return object.IsConst(0) || isRoot || known != nil && known.IsSubtypeOf(c)
}

func (b *builder) checkCast(c *vmiface.Class) {
	object := b.slot(b.frame.top-1, ssa.Ref)
	if b.isKnownInstance(object, c) {
		return
	}
	b.ifNotNull(object, nil, func() *ssa.Value {
		b.guessClass(object, func(seen *vmiface.Class) bool { return seen.IsSubtypeOf(c) })
		b.check(ssa.Subtype, b.classOf(object), b.ClassID(c), routine.ThrowClassCast, object, b.Descriptor(c))
		return nil
	})
	b.note(object, refType{class: c})
}

func (b *builder) instanceOf(object *ssa.Value, c *vmiface.Class) *ssa.Value {
	if b.isKnownInstance(object, c) {
		return b.block.Emit(b.NewTest(ssa.Set, ssa.Int, ssa.Ne, object, b.Object(vmiface.Null)))
	}
	return b.ifNotNull(object, b.Int(0), func() *ssa.Value {
		if !ssa.IsLeaf(c) {
			b.guessClass(object, func(*vmiface.Class) bool { return true })
		}
		return b.block.Emit(b.NewTest(ssa.Set, ssa.Int, ssa.Subtype, b.classOf(object), b.ClassID(c)))
	})
}

// likelyPresent is the chance that a reference which nothing has counted is not null.
const likelyPresent = 0.9

// checkStore checks that a reference array can hold a value. The instruction's profile is of the array.
func (b *builder) checkStore(array, value *ssa.Value) {
	if value.Op == ssa.LoadElem && value.Args[0] == array {
		return // it came out of this array
	}
	b.guessClass(array, (*vmiface.Class).IsArray)
	if t := b.typeOf(array); t.exact && t.class.Element() != nil && b.isKnownInstance(value, t.class.Element()) {
		return
	}
	var paths []path
	present, absent := b.split(ssa.Ne, value, b.Object(vmiface.Null), likelyPresent)
	if b.follow(present) {
		element := b.classField(b.classOf(array), vmiface.Int, layout.ClassElementClass)
		b.check(ssa.Subtype, b.classOf(value), element, routine.ThrowArrayStore, value)
		b.collect(&paths, nil)
	}
	b.follow(absent)
	b.collect(&paths, nil)
	b.join(paths)
}
