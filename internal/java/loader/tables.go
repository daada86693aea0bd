package loader

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jitvm/jitvm/internal/java/outline"
	"github.com/jitvm/jitvm/vmiface"
)

// Dispatch follows sections 5.4.5 and 5.4.6 of the JVM specification.
//
// Every class method that can be overridden has a slot of its own, which holds what a call of that method selects. A
// method shares the slot of one that it overrides wherever the two will always select alike. A method that only an
// interface declares gets no slot in the virtual table: calls of it go through the interface's table, even from
// invokevirtual. Where selection fails, the entry is a method that throws the error.

func (k *Class) tables(c *vmiface.Class) (vmiface.Tables, error) {
	k.class = c
	var virtual []*vmiface.Method
	if c.Super() != nil {
		virtual = c.Super().VirtualMethods()
	}
	if c.IsInterface() {
		return vmiface.Tables{Virtual: virtual}, nil
	}
	virtual = slices.Clone(virtual)
	for i, m := range c.Methods() {
		if isVirtual(m) {
			virtual = k.override(virtual, m, k.outline.Methods.Key(i))
		}
	}
	for slot, m := range virtual {
		if m.Access().Has(vmiface.Abstract) && m.Class() != c && !c.Access().Has(vmiface.Abstract) {
			virtual[slot] = k.unimplemented(m)
		}
	}
	return vmiface.Tables{Virtual: virtual, Implement: k.implement}, nil
}

// override puts m into the slots of the methods that it overrides, and into a new one if it needs one.
func (k *Class) override(virtual []*vmiface.Method, m *vmiface.Method, key outline.Key) []*vmiface.Method {
	overridden := make([]*vmiface.Method, 0, 4) // which stays off Go's heap
	// Whoever overrides m's slot must override m. That fails if m is narrower than an earlier holder of the slot.
	narrows := false
	for s := k.class.Super(); s != nil; s = s.Super() {
		old := Of(s).methodBy(key)
		if old == nil || old.Slot() < 0 {
			continue
		}
		// Overriding is transitive: m also overrides whatever one of its overridden methods does.
		overridesOld := func(via *vmiface.Method) bool { return Of(via.Class()).canOverride(old) }
		if k.canOverride(old) || slices.ContainsFunc(overridden, overridesOld) {
			overridden = append(overridden, old)
			virtual[old.Slot()] = m
			narrows = narrows || !isOpen(m) && isOpen(old)
		}
	}
	if (len(overridden) == 0 || narrows) && !isFinal(m) {
		virtual = append(virtual, m)
	}
	return virtual
}

// isOpen reports whether a class of any package can override m.
func isOpen(m *vmiface.Method) bool { return m.Access().Has(vmiface.Public | vmiface.Protected) }

func isFinal(m *vmiface.Method) bool { return (m.Access() | m.Class().Access()).Has(vmiface.Final) }

// canOverride reports whether a method of k overrides a superclass's method of the same signature directly.
func (k *Class) canOverride(m *vmiface.Method) bool {
	return isVirtual(m) && (isOpen(m) || k.samePackage(Of(m.Class())))
}

// implement selects the method that a call of an interface's method reaches.
func (k *Class) implement(m *vmiface.Method) *vmiface.Method {
	key := keyOf(m)
	for s := k.class; s != nil; s = s.Super() {
		switch target := Of(s).methodBy(key); {
		case target == nil || !isVirtual(target):
		case !target.Access().Has(vmiface.Public):
			return k.thrower(m, illegalAccess, func(receiver *vmiface.Class) string {
				return "'" + signatureOf(Name(receiver)+"."+m.Name(), m.Descriptor()) + "'"
			})
		case target.Access().Has(vmiface.Abstract):
			return k.unimplemented(m)
		default:
			return target
		}
	}
	switch defaults, _ := mostSpecific(k.class, key); len(defaults) {
	case 0:
		return k.unimplemented(m)
	case 1:
		return defaults[0]
	default:
		return k.thrower(m, incompatibleChange, func(*vmiface.Class) string { return conflictMessage(defaults) })
	}
}

func conflictMessage(defaults []*vmiface.Method) string {
	var names []string
	for _, m := range defaults {
		names = append(names, m.Class().Name()+"."+m.Name())
	}
	return "Conflicting default methods: " + strings.Join(names, " ")
}

func (k *Class) unimplemented(m *vmiface.Method) *vmiface.Method {
	return k.thrower(m, abstractMethod, func(receiver *vmiface.Class) string {
		signature := signatureOf(m.Name(), m.Descriptor())
		if m.Access().Has(vmiface.Abstract) {
			signature = "abstract " + signature
		}
		return fmt.Sprintf("Receiver class %s does not define or inherit an implementation of the resolved method '%s' of %s %s.",
			Name(receiver), signature, kindOfClass(m.Class()), Name(m.Class()))
	})
}

// thrower returns a table entry that stands in for m and throws an error.
func (k *Class) thrower(m *vmiface.Method, errorClass string, message func(receiver *vmiface.Class) string) *vmiface.Method {
	r := k.registry()
	entry, err := k.class.NewMethod(vmiface.MethodDef{
		Name: m.Name(), Descriptor: m.Descriptor(), Access: vmiface.Public | vmiface.Native, Traits: vmiface.Hidden,
		Params: m.Params(), Result: m.Result(),
		Native: func(t *vmiface.Thread, args []vmiface.Value) (vmiface.Value, error) {
			return 0, r.Throw(t, errorClass, message(r.rt.ClassOf(args[0].Ref())))
		},
	})
	if err != nil {
		return m // the metadata is full, so the class's own descriptor is about to fail too
	}
	return entry
}
