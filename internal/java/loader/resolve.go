package loader

import (
	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/vmiface"
)

// Resolution follows section 5.4.3 of the JVM specification.

func (k *Class) resolveClass(t *vmiface.Thread, name string) (vmiface.Link, error) {
	c, err := k.classNamed(t, name)
	if err != nil {
		return vmiface.Link{}, err
	}
	if !k.canAccess(c) {
		base := baseOf(c)
		self := k.actor().class
		if base.Access().Has(vmiface.Public) {
			return vmiface.Link{}, k.registry().Throw(t, illegalAccess, k.moduleComplaint(base))
		}
		return vmiface.Link{}, k.registry().throwf(t, illegalAccess, "failed to access class %s from class %s %s",
			Name(base), Name(self), whereabouts(base, self))
	}
	return vmiface.Link{Class: c, Kind: vmiface.Reference, Value: c.Mirror().Value()}, nil
}

// classNamed finds a hidden class by its name too, if it is k or its caller.
func (k *Class) classNamed(t *vmiface.Thread, name string) (*vmiface.Class, error) {
	switch name {
	case k.File.Name:
		return k.class, nil
	case k.actor().File.Name:
		return k.actor().class, nil
	}
	if k.isHelpedBy(name) { // which the program does not name, so its loader is not asked
		return k.registry().boot.Load(t, name)
	}
	return k.Loader.Load(t, name)
}

func (k *Class) resolveField(t *vmiface.Thread, named *vmiface.Class, ref classfile.Ref) (vmiface.Link, error) {
	r := k.registry()
	self := k.actor().class
	f := FindField(named, ref.Name, ref.Descriptor)
	if f == nil {
		return vmiface.Link{}, r.Throw(t, "java/lang/NoSuchFieldError", ref.Name+r.coreAdvice(named.Name()))
	}
	ok, err := k.canAccessMember(t, named, f.Class(), f.Access())
	if err == nil && !ok {
		err = r.throwf(t, illegalAccess, "class %s tried to access %sfield %s.%s %s",
			Name(self), modifiers(f.Access()), Name(f.Class()), f.Name(), whereabouts(self, f.Class()))
	}
	if err == nil {
		err = k.constrainUse(t, f.Class(), f.Descriptor(), func() string { return `resolving field "` + f.Name() + `"` })
	}
	return vmiface.Link{Class: named, Field: f}, err
}

func (k *Class) resolveMethod(t *vmiface.Thread, named *vmiface.Class, ref classfile.Ref) (vmiface.Link, error) {
	if declared := PolymorphicMethod(named, ref.Name); declared != nil && !ref.Interface {
		return k.resolvePolymorphic(t, declared, ref.Descriptor)
	}
	m, err := k.findMethod(t, named, ref)
	if err != nil {
		return vmiface.Link{}, err
	}
	return vmiface.Link{Class: named, Method: m, Dispatch: DispatchOf(m)}, k.checkMethodAccess(t, named, m)
}

func (k *Class) resolvePolymorphic(t *vmiface.Thread, declared *vmiface.Method, descriptor string) (vmiface.Link, error) {
	if t == nil {
		return vmiface.Link{}, errNeedsThread
	}
	if err := k.checkMethodAccess(t, declared.Class(), declared); err != nil {
		return vmiface.Link{}, err
	}
	m, err := k.registry().linker.Polymorphic(t, k.class, declared, descriptor)
	return vmiface.Link{Class: declared.Class(), Method: m}, err
}

func (k *Class) findMethod(t *vmiface.Thread, named *vmiface.Class, ref classfile.Ref) (*vmiface.Method, error) {
	r := k.registry()
	switch {
	case named.IsInterface() && !ref.Interface:
		return nil, r.throwf(t, incompatibleChange, "Found interface %s, but class was expected", Name(named))
	case !named.IsInterface() && ref.Interface:
		return nil, r.throwf(t, incompatibleChange, "Found class %s, but interface was expected", Name(named))
	}
	m := FindMethod(named, ref.Name, ref.Descriptor)
	if m == nil {
		return nil, r.throwf(t, noSuchMethod, "'%s'%s", signatureOf(Name(named)+"."+ref.Name, ref.Descriptor), r.coreAdvice(named.Name()))
	}
	if m.Name() == "<init>" && m.Class() != named {
		return nil, r.throwf(t, noSuchMethod, "%s: method '%s' not found%s",
			Name(named), signatureOf(ref.Name, ref.Descriptor), r.coreAdvice(named.Name()))
	}
	return m, nil
}

func (k *Class) checkMethodAccess(t *vmiface.Thread, named *vmiface.Class, m *vmiface.Method) error {
	access := m.Access()
	self := k.actor().class
	if named.IsArray() && m.Name() == "clone" {
		access = vmiface.Public
	}
	ok, err := k.canAccessMember(t, named, m.Class(), access)
	if err == nil && !ok {
		err = k.registry().throwf(t, illegalAccess, "class %s tried to access %smethod '%s' %s",
			Name(self), modifiers(access), Signature(m), whereabouts(self, m.Class()))
	}
	if err == nil {
		err = k.constrainUse(t, m.Class(), m.Descriptor(), func() string { return "resolving method '" + Signature(m) + "'" })
	}
	return err
}

// DispatchOf says how a virtual call of m finds its target.
func DispatchOf(m *vmiface.Method) vmiface.Dispatch {
	switch {
	case !isVirtual(m) || isFinal(m):
		return vmiface.Direct
	case m.Class().IsInterface():
		return vmiface.ByInterface
	}
	return vmiface.Virtual
}
