package loader

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/internal/java/classpath"
	"github.com/jitvm/jitvm/vmiface"
)

// A class is made in three steps. parse reads its file; prepare loads and checks its supertypes, and may run Java code;
// define hands it to the runtime.

func (l *Loader) parse(t *vmiface.Thread, source classpath.File) (*Class, error) {
	var err error
	var file *classfile.Class
	switch {
	case source.Parsed != nil:
		file = source.Parsed.File
	case source.Trusted:
		file, err = classfile.ParseTrusted(source.Data)
	default:
		file, err = classfile.Parse(source.Data)
	}
	if _, ok := errors.AsType[*classfile.VersionError](err); ok {
		return nil, l.registry.throwf(t, "java/lang/UnsupportedClassVersionError", "%s: %v", source.Origin, err)
	}
	if err != nil {
		return nil, l.registry.throwf(t, "java/lang/ClassFormatError", "%s: %v", source.Origin, err)
	}
	if complaint := l.registry.policy.refuse(file); complaint != "" {
		return nil, l.registry.throwf(t, "java/lang/UnsupportedClassVersionError", "%s: %s", source.Origin, complaint)
	}
	if file.Access.Has(classfile.Module) {
		return nil, l.registry.throwf(t, noClassDefFound, "%s is not a class because access_flag ACC_MODULE is set", file.Name)
	}
	pkg := packageOf(file.Name)
	return &Class{
		File: file, outline: source.Parsed, Origin: source.Origin, Loader: l, group: l.group, pkg: pkg, module: l.moduleFor(pkg),
		privileged: l.IsPrivileged(), fileSize: len(source.Data), bundled: source.Parsed != nil, proof: source.Proof,
	}, nil
}

// refuse says why a class may not use the preview features that it does (JVMS 4.1), or returns "".
func (p *Policy) refuse(file *classfile.Class) string {
	switch release := file.Preview(); {
	case release == 0:
	case release != p.Release:
		return fmt.Sprintf("it uses preview features of Java %d, and the class library is that of Java %d", release, p.Release)
	case !p.Preview:
		return "it uses preview features, which need --enable-preview"
	}
	return ""
}

// checkName makes sure that a class is the one that was asked for, and that its loader may define it.
func (k *Class) checkName(t *vmiface.Thread, name string) error {
	switch r := k.registry(); {
	case k.File.Name != name:
		return r.throwf(t, noClassDefFound, "%s (wrong name: %s)", k.File.Name, name)
	case !k.Loader.IsPrivileged() && strings.HasPrefix(name, "java/"):
		return r.throwf(t, "java/lang/SecurityException", "Prohibited package name: %s", dotted(k.pkg))
	}
	return nil
}

// A Definition is a class that Java code gives a loader.
type Definition struct {
	// Name, unless it is empty, is what the class must be called. A hidden class takes it whatever its file says.
	Name string
	// Data is the class file, which the class keeps.
	Data   []byte
	Origin string
	// Domain is the class's ProtectionDomain and ClassData what MethodHandles.classData returns. Either may be null.
	Domain, ClassData vmiface.Ref
	// Hidden makes a class that no name finds, and Nest, unless it is nil, adds it to another class's nest.
	Hidden bool
	Nest   *vmiface.Class
	// Strong has a hidden class stay for as long as its loader does.
	Strong bool
	// Privileged has the VM heed the JDK's own annotations in the class.
	Privileged bool
}

// metadataReserve is denied to the classes that Java code defines, which are the ones that can come without end. The
// program can then still handle the error, with methods that have not run yet and classes of the library.
// Under a small bound it is one part in reserveShare of that.
const metadataReserve, reserveShare = 16 << 20, 8

// Define is ClassLoader.defineClass. It does not initialise the class, which stays loaded until the caller's saved
// references are released.
func (l *Loader) Define(t *vmiface.Thread, d Definition) (*vmiface.Class, error) {
	if t.NeedMetadata(l.registry.reserve) != nil {
		return nil, l.registry.Throw(t, outOfMemory, metaspace)
	}
	at, file, known := l.recognise(t, d)
	if !known {
		file = classpath.File{Data: d.Data}
	}
	file.Origin = cmp.Or(d.Origin, d.Name, "<Unknown>")
	k, err := l.parse(t, file)
	if err != nil {
		return nil, err
	}
	k.domain = d.Domain
	k.Hidden = d.Hidden
	k.inImage = known && at.element == inImage
	k.privileged = k.privileged || d.Privileged
	name := cmp.Or(d.Name, k.File.Name)
	if d.Hidden {
		return k.defineHidden(t, name, d)
	}
	c, err := k.defineFound(t, name)
	switch {
	case err != nil:
		return nil, err
	case known && c == k.class:
		l.registry.shortcuts.note(at, &precedent{l, k.module, k.domain})
	case known && Of(c).byShortcut: // another thread has not waited for the ClassLoader
	case c != k.class:
		return nil, l.registry.throwf(t, linkageError, "loader %s attempted duplicate %s definition for %s. (%s is in %s)",
			l.name, kindOfClass(c), Name(c), Name(c), Of(c).module.whereabouts())
	}
	return c, nil
}

// defineFound returns the loader's class of that name, which is k unless another thread was first.
func (k *Class) defineFound(t *vmiface.Thread, name string) (*vmiface.Class, error) {
	if err := k.checkName(t, name); err != nil {
		return nil, err
	}
	def, err := k.Loader.prepareOnce(t, k)
	if err != nil {
		return nil, err
	}
	return k.Loader.once(t, name, func() (*vmiface.Class, error) { return k.defineNamed(t, def) })
}

func (k *Class) defineHidden(t *vmiface.Thread, name string, d Definition) (*vmiface.Class, error) {
	k.pkg = packageOf(name)
	k.module = k.Loader.moduleFor(k.pkg)
	if !d.Strong {
		if err := k.leaveLoader(t); err != nil {
			return nil, err
		}
	}
	host := k
	if d.Nest != nil {
		c, err := Of(d.Nest).NestHost(t)
		if err != nil {
			return nil, err
		}
		host = Of(c)
		k.Keep(t, host.group.Anchor())
	}
	k.nestHost.Store(host)
	def, err := k.prepare(t)
	if err != nil {
		return nil, err
	}
	def.Name = name
	c, err := k.define(t, def)
	if err == nil {
		k.registry().mirror.classData.Set(t, c.Mirror(), d.ClassData.Value())
	}
	return c, err
}

func (k *Class) defineNamed(t *vmiface.Thread, def vmiface.ClassDef) (*vmiface.Class, error) {
	c, err := k.define(t, def)
	if err == nil {
		err = k.Loader.checkConstraint(t, def.Name, c)
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

// prepare loads and checks the supertypes, and describes the class for the runtime.
func (k *Class) prepare(t *vmiface.Thread) (def vmiface.ClassDef, err error) {
	def = vmiface.ClassDef{
		Name: k.File.Name, Access: vmiface.Access(k.File.Access), Loader: k.Loader.id, Pool: pool{k},
		Mirrors: k.Loader.IsBoot() && k.File.Name == classClass, Tables: k.tables,
	}
	// Only the JDK can make the loader in which it puts its accessors for reflection.
	k.unchecked = k.Loader.object != vmiface.Null && k.Loader.parent != nil
	for _, name := range k.File.Interfaces {
		iface, err := k.loadSupertype(t, name, true)
		if err != nil {
			return def, err
		}
		def.Interfaces = append(def.Interfaces, iface)
	}
	if k.File.Super != "" {
		def.Super, err = k.loadSupertype(t, k.File.Super, false)
		if err != nil {
			return def, err
		}
	}
	k.describeMembers(&def)
	if !k.trusted(def.Super) {
		if err := k.checkFormat(); err != nil {
			return def, k.registry().throwf(t, "java/lang/ClassFormatError", "%s: %v", k.Origin, err)
		}
		if err := k.checkSupertypeCount(t, &def); err != nil {
			return def, err
		}
		if err := k.checkFinalMethods(t, def.Super); err != nil {
			return def, err
		}
		k.unverified.Store(true)
		def.Link = Link
	}
	if def.Link != nil || k.needsInitializer(&def) {
		def.Init = k.initialize
	}
	return def, nil
}

func (k *Class) checkFormat() error {
	if k.proof != nil {
		return nil
	}
	return k.File.CheckStrictly()
}

func (k *Class) loadSupertype(t *vmiface.Thread, name string, wantInterface bool) (*vmiface.Class, error) {
	super, err := k.Loader.Load(t, name)
	if err != nil {
		return nil, err
	}
	r := k.registry()
	if super.IsInterface() == wantInterface && !super.Access().Has(vmiface.Final) && Of(super).permits(k) && k.canAccess(super) {
		return super, nil
	}
	self := dotted(k.File.Name)
	relation, sealed := "superclass", "inherit from sealed class"
	if wantInterface {
		relation, sealed = "superinterface", "implement sealed interface"
	}
	switch {
	case wantInterface && !super.IsInterface():
		err = r.throwf(t, incompatibleChange, "class %s can not implement %s, because it is not an interface (%s is in %s)",
			self, Name(super), Name(super), Of(super).module.whereabouts())
	case !wantInterface && super.IsInterface():
		err = r.throwf(t, incompatibleChange, "class %s has interface %s as super class", self, Name(super))
	case super.Access().Has(vmiface.Final):
		err = r.throwf(t, incompatibleChange, "class %s cannot inherit from final class %s", self, Name(super))
	case !Of(super).permits(k):
		err = r.throwf(t, incompatibleChange, "class %s cannot %s %s", self, sealed, Name(super))
	case super.Access().Has(vmiface.Public):
		err = r.throwf(t, illegalAccess, "%s check failed: %s", relation+" access", k.moduleComplaint(super))
	default:
		err = r.throwf(t, illegalAccess, "class %s cannot access its %s %s %s",
			self, relation, Name(super), whereaboutsOf(self, k.module, Name(super), Of(super).module))
	}
	return super, err
}

// permits reports whether sub may extend or implement k, which may be sealed (JVMS 5.3.5).
func (k *Class) permits(sub *Class) bool {
	if k.File.PermittedSubclasses == nil {
		return true
	}
	if k.module != sub.module || sub.Hidden {
		return false
	}
	accessible := sub.File.Access.Has(classfile.Public) || k.pkg == sub.pkg
	return accessible && slices.Contains(k.File.PermittedSubclasses, sub.File.Name)
}

func (k *Class) checkFinalMethods(t *vmiface.Thread, super *vmiface.Class) error {
	for i := range k.File.Methods {
		m := &k.File.Methods[i]
		if m.Access.Has(classfile.Static|classfile.Private) || m.Name == "<init>" {
			continue
		}
		key := k.outline.Methods.Key(i)
		for s := super; s != nil; s = s.Super() {
			if old := Of(s).methodBy(key); old != nil && old.Access().Has(vmiface.Final) && k.canOverride(old) {
				return k.registry().throwf(t, incompatibleChange, "class %s overrides final method %s.%s%s",
					dotted(k.File.Name), Name(s), m.Name, m.Descriptor)
			}
		}
	}
	return nil
}

func (k *Class) define(t *vmiface.Thread, def vmiface.ClassDef) (*vmiface.Class, error) {
	def.Group, def.Footprint = k.group, k.footprint()
	c, err := t.DefineClass(def)
	if err == nil {
		if k.caller != nil {
			k.domain = k.caller.domain
		}
		k.fillMirror(t)
		if loaded := k.registry().policy.Loaded; loaded != nil {
			loaded(c, k.Origin)
		}
		return c, k.constrainOverrides(t)
	}
	if _, fault := errors.AsType[vmiface.Fault](err); fault || errors.Is(err, vmiface.ErrThrown) {
		return c, err
	}
	if errors.Is(err, vmiface.ErrMetadataFull) {
		return nil, t.RaiseIfMetadataFull(err)
	}
	return nil, k.registry().Throw(t, linkageError, err.Error())
}
