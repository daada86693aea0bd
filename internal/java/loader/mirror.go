package loader

import (
	"errors"

	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/vmiface"
)

// mirrorFields are the fields of java.lang.Class that the VM fills in. Only componentType is in every class library.
type mirrorFields struct {
	componentType, classLoader, module, protectionDomain, classData, modifiers, primitive, hidden *vmiface.Field
}

func (r *Registry) bindMirrorFields(t *vmiface.Thread, class *vmiface.Class) error {
	r.mirror = mirrorFields{
		class.Field("componentType"), class.Field("classLoader"), class.Field("module"), class.Field("protectionDomain"),
		class.Field("classData"), class.Field("modifiers"), class.Field("primitive"), class.Field("vmHidden"),
	}
	if r.mirror.componentType == nil {
		return errors.New("java.lang.Class has no field componentType")
	}
	for _, c := range r.takeEarlyClasses() {
		Of(c).fillMirror(t)
	}
	return nil
}

// fillMirror describes a new class in its Class object.
func (k *Class) fillMirror(t *vmiface.Thread) {
	r := k.registry()
	c := k.class
	set := func(f *vmiface.Field, v vmiface.Value) {
		if f != nil {
			f.Set(t, c.Mirror(), v)
		}
	}
	r.modules.Lock()
	module := k.module.object
	if module == vmiface.Null && k.module == r.base && (r.image != nil || r.mirror.componentType == nil) {
		r.early = append(r.early, c)
	}
	r.modules.Unlock()
	set(r.mirror.module, module.Value())
	set(r.mirror.classLoader, k.Loader.object.Value())
	set(r.mirror.protectionDomain, k.domain.Value())
	set(r.mirror.primitive, vmiface.BoolValue(c.Kind() != vmiface.Reference))
	set(r.mirror.hidden, vmiface.BoolValue(k.Hidden))
	if r.mirror.modifiers != nil {
		set(r.mirror.modifiers, vmiface.Value(Modifiers(c)))
	}
}

// takeEarlyClasses returns the classes whose mirrors were made before all that they refer to existed.
func (r *Registry) takeEarlyClasses() (classes []*vmiface.Class) {
	r.modules.Lock()
	defer r.modules.Unlock()
	classes = r.early
	r.early = nil
	return classes
}

// ProtectionDomain returns the ProtectionDomain that the class was defined with, or null.
func (k *Class) ProtectionDomain() vmiface.Ref { return k.domain }

// Nesting returns what a nested class's file says about the class itself.
func (k *Class) Nesting() (entry classfile.InnerClass, nested bool) {
	for _, entry := range k.File.InnerClasses {
		if entry.Name == k.File.Name {
			return entry, true
		}
	}
	return entry, false
}

// Modifiers is Class.getModifiers.
func Modifiers(c *vmiface.Class) classfile.Access {
	if c.IsArray() {
		const visibility = classfile.Public | classfile.Private | classfile.Protected
		return Modifiers(c.Element())&visibility | classfile.Abstract | classfile.Final
	}
	if entry, nested := Of(c).Nesting(); nested {
		return entry.Access &^ classfile.Super
	}
	return classfile.Access(c.Access()) &^ classfile.Super
}
