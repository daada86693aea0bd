package loader

import (
	"errors"
	"slices"

	"github.com/jitvm/jitvm/internal/classfile"
	"github.com/jitvm/jitvm/internal/classpath"
	"github.com/jitvm/jitvm/vmiface"
)

// A class is made in three steps. parse reads its file; prepare loads and checks its supertypes, and may run Java code;
// define hands it to the runtime.

func (l *Loader) parse(t *vmiface.Thread, source classpath.File) (*Class, error) {
	file, err := classfile.Parse(source.Data)
	if _, ok := errors.AsType[*classfile.VersionError](err); ok {
		return nil, l.registry.throwf(t, "java/lang/UnsupportedClassVersionError", "%s: %v", source.Origin, err)
	}
	if err != nil {
		return nil, l.registry.throwf(t, "java/lang/ClassFormatError", "%s: %v", source.Origin, err)
	}
	if file.Access.Has(classfile.Module) {
		return nil, l.registry.throwf(t, noClassDefFound, "%s is not a class because access_flag ACC_MODULE is set", file.Name)
	}
	return &Class{File: file, Origin: source.Origin, Loader: l, pkg: packageOf(file.Name)}, nil
}

func (k *Class) prepare(t *vmiface.Thread) (def vmiface.ClassDef, err error) {
	def = vmiface.ClassDef{
		Name: k.File.Name, Access: vmiface.Access(k.File.Access), Loader: k.Loader.id, Pool: pool{k},
		Mirrors: k.Loader.IsBoot() && k.File.Name == classClass, Tables: k.tables,
	}
	for _, name := range k.File.Interfaces {
		iface, err := k.loadSupertype(t, name, true)
		if err != nil {
			return def, err
		}
		def.Interfaces = append(def.Interfaces, iface)
	}
	if k.File.Super != "" {
		if def.Super, err = k.loadSupertype(t, k.File.Super, false); err != nil {
			return def, err
		}
	}
	k.describeMembers(&def)
	if k.needsInitializer(&def) {
		def.Init = k.initialize
	}
	return def, k.checkFinalMethods(t, def.Super)
}

func (k *Class) loadSupertype(t *vmiface.Thread, name string, wantInterface bool) (*vmiface.Class, error) {
	super, err := k.Loader.Load(t, name)
	if err != nil {
		return nil, err
	}
	r, self := k.registry(), dotted(k.File.Name)
	relation, sealed := "superclass", "inherit from sealed class"
	if wantInterface {
		relation, sealed = "superinterface", "implement sealed interface"
	}
	switch {
	case wantInterface && !super.IsInterface():
		err = r.throwf(t, incompatibleChange, "class %s can not implement %s, because it is not an interface (%s is in %s)",
			self, Name(super), Name(super), Of(super).Loader.module())
	case !wantInterface && super.IsInterface():
		err = r.throwf(t, incompatibleChange, "class %s has interface %s as super class", self, Name(super))
	case super.Access().Has(vmiface.Final):
		err = r.throwf(t, incompatibleChange, "class %s cannot inherit from final class %s", self, Name(super))
	case !Of(super).permits(k):
		err = r.throwf(t, incompatibleChange, "class %s cannot %s %s", self, sealed, Name(super))
	case !k.canAccess(super):
		err = r.throwf(t, illegalAccess, "class %s cannot access its %s %s %s",
			self, relation, Name(super), whereaboutsOf(self, k.Loader, Name(super), Of(super).Loader))
	}
	return super, err
}

func (k *Class) permits(sub *Class) bool {
	return k.File.PermittedSubclasses == nil || k.Loader == sub.Loader &&
		(sub.File.Access.Has(classfile.Public) || k.pkg == sub.pkg) && slices.Contains(k.File.PermittedSubclasses, sub.File.Name)
}

func (k *Class) checkFinalMethods(t *vmiface.Thread, super *vmiface.Class) error {
	for _, m := range k.File.Methods {
		if m.Access.Has(classfile.Static|classfile.Private) || m.Name == "<init>" {
			continue
		}
		for s := super; s != nil; s = s.Super() {
			if old := Of(s).method(m.Name, m.Descriptor); old != nil && old.Access().Has(vmiface.Final) && k.canOverride(old) {
				return k.registry().throwf(t, incompatibleChange, "class %s overrides final method %s.%s%s",
					dotted(k.File.Name), Name(s), m.Name, m.Descriptor)
			}
		}
	}
	return nil
}

func (k *Class) define(t *vmiface.Thread, def vmiface.ClassDef) (*vmiface.Class, error) {
	c, err := t.DefineClass(def)
	if _, fault := errors.AsType[vmiface.Fault](err); err == nil || fault || errors.Is(err, vmiface.ErrThrown) {
		return c, err
	}
	if errors.Is(err, vmiface.ErrMetadataFull) {
		return nil, k.registry().Throw(t, outOfMemory, err.Error())
	}
	return nil, k.registry().Throw(t, linkageError, err.Error())
}
