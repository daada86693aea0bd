package vmiface

import "slices"

// maxRewrites is the number of times that one object's field may invalidate code before compilers stop trusting it.
const maxRewrites = 16

// A place is a field of one object.
type place struct {
	field  *Field
	holder Ref
}

// A watch lists the code that takes the value in a place for a constant. The runtime's hierarchy lock guards it.
type watch struct {
	dependents []*Code
	rewrites   int
}

// Assume returns what a field with the trait Seldom holds in an object, and the assumption that it stays so. The
// compilation must list the object among its Roots. ok is false if the field has changed too often to be worth it.
func (f *Field) Assume(object Ref) (v Value, a Assumption, ok bool) {
	rt, at := f.class.rt, place{f, f.holder(object)}
	rt.hierarchy.Lock()
	defer rt.hierarchy.Unlock()
	if w := rt.watches[at]; !f.traits.Has(Seldom) || w != nil && w.rewrites >= maxRewrites {
		return 0, a, false
	}
	v = at.load()
	return v, Assumption{place: at, value: v}, true
}

func (p place) load() Value { return p.holder.LoadVolatile(p.field.kind, p.field.Offset()) }

// watchPlace makes code depend on a place. The hierarchy lock is held.
func (rt *Runtime) watchPlace(at place, code *Code) {
	if rt.watches == nil {
		rt.watches = map[place]*watch{}
	}
	if rt.watches[at] == nil {
		rt.watches[at] = new(watch)
	}
	w := rt.watches[at]
	w.dependents = append(slices.DeleteFunc(w.dependents, (*Code).dead), code)
}

// Rewrite makes a volatile store to a field with the trait Seldom. Code that assumed the old value is invalid before any
// thread can see the new one. It may be a sync point.
func (t *Thread) Rewrite(f *Field, object Ref, v Value) {
	at := place{f, f.holder(object)}
	for {
		broken := t.storeUnlessAssumed(at, v)
		if len(broken) == 0 {
			return
		}
		t.rt.invalidate(t, broken, "field "+f.String()+" rewritten")
		if t.rt.closed.Load() {
			return
		}
	}
}

func (t *Thread) storeUnlessAssumed(at place, v Value) (broken []*Code) {
	t.rt.hierarchy.Lock()
	defer t.rt.hierarchy.Unlock()
	if w := t.rt.watches[at]; w != nil && at.load() != v {
		if w.dependents = slices.DeleteFunc(w.dependents, (*Code).dead); len(w.dependents) > 0 {
			w.rewrites++
			return slices.Clone(w.dependents)
		}
	}
	t.StoreVolatile(at.holder, at.field.kind, at.field.Offset(), v)
	return nil
}
