package frontend

import (
	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/vmiface"
)

// A wrapper or a lambda that is made and used within one function mostly calls what it holds in a final field. The optimizer
// would find that the field has what the constructor stored, but too late to inline the call. So the builder remembers it.

// maxCaptureAge bounds the facts that are passed in making sure that a store lies on the present path.
const maxCaptureAge = 512

// A captureKey is a final field of an object that the function allocates.
type captureKey struct {
	object *ssa.Value
	field  *vmiface.Field
}

// A capture is the latest store to such a field, of an object whose exact class is known.
type capture struct {
	value *ssa.Value
	fact  *fact // which only the paths after the store have
}

// capture notes a store, if it is one that tells more than the field's declaration.
func (b *builder) capture(object *ssa.Value, f *vmiface.Field, value *ssa.Value) {
	if object.Op != ssa.New || !f.Access().Has(vmiface.Final) || value.Type != ssa.Ref {
		return
	}
	key := captureKey{object, f}
	delete(b.captures, key)
	if t := b.typeOf(value); t.exact && t.nonNull && !t.class.IsArray() {
		b.addFact(value, t)
		b.captures[key] = capture{value, b.facts}
	}
}

// captured returns what a load is known to give, or else the load. Reflection can change a final field, so a guard makes
// sure; the optimizer drops it wherever it can follow the store to the load.
func (b *builder) captured(load *ssa.Value) *ssa.Value {
	if load.Op != ssa.LoadField || load.Args[0].Op != ssa.New {
		return load
	}
	c, ok := b.captures[captureKey{load.Args[0], load.Field}]
	if !ok || !b.facts.follows(c.fact, maxCaptureAge) || !b.mayGuess(vmiface.TrapClass) {
		return load
	}
	b.guard(ssa.Eq, load, c.value, vmiface.TrapClass)
	b.note(c.value, c.fact.refType)
	return c.value
}
