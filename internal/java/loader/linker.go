package loader

import (
	"cmp"
	"strings"

	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/internal/java/outline"
	"github.com/jitvm/jitvm/vmiface"
)

// A Linker resolves what needs the class library's method handles. It has the caller keep the objects in its results alive.
type Linker interface {
	// Constant resolves a MethodHandle, MethodType or Dynamic entry of the caller's pool.
	Constant(t *vmiface.Thread, caller *vmiface.Class, index int) (vmiface.Link, error)
	// CallSite runs the bootstrap method of an InvokeDynamic entry, and returns the static method that stands for the site.
	CallSite(t *vmiface.Thread, caller *vmiface.Class, index int) (*vmiface.Method, error)
	// Polymorphic returns the static method that stands for calls of a signature-polymorphic one with a descriptor. A
	// receiver becomes its first argument.
	Polymorphic(t *vmiface.Thread, caller *vmiface.Class, declared *vmiface.Method, descriptor string) (*vmiface.Method, error)
}

// SetLinker turns method handles on. It must be called before any Java code runs.
func (r *Registry) SetLinker(linker Linker) { r.linker = linker }

// Native returns the Go function for a static native method, or nil.
func (r *Registry) Native(class, name, descriptor string) vmiface.NativeFunc {
	return r.natives(class, classfile.Member{Access: classfile.Static | classfile.Native, Name: name, Descriptor: descriptor})
}

// PolymorphicMethod returns the signature-polymorphic method of a class with a name, or nil.
func PolymorphicMethod(c *vmiface.Class, name string) *vmiface.Method {
	if c.Name() != "java/lang/invoke/MethodHandle" && c.Name() != "java/lang/invoke/VarHandle" || !Of(c).Loader.IsBoot() {
		return nil
	}
	const flags = vmiface.Native | vmiface.Access(classfile.Varargs)
	for _, m := range c.Methods() {
		if m.Name() == name && m.Access()&flags == flags && strings.HasPrefix(m.Descriptor(), "([Ljava/lang/Object;)") {
			return m
		}
	}
	return nil
}

// Extends reports whether c is or extends the named library class, which need not be loaded.
func Extends(c *vmiface.Class, class string) bool {
	for ; c != nil; c = c.Super() {
		if c.Name() == class && Of(c).Loader.IsBoot() {
			return true
		}
	}
	return false
}

// DefineAdapter defines a hidden class that has no file. Its pool is links, from index 1: its instructions use them as
// they are, with no check of access or type. It inherits its superclass's virtual methods, and overrides by signature.
// It keeps alive what the links refer to, and is unloaded with def.Group.
func (r *Registry) DefineAdapter(t *vmiface.Thread, def vmiface.ClassDef, links []vmiface.Link) (*vmiface.Class, error) {
	k := &Class{
		File: &classfile.Class{Name: def.Name}, Loader: r.boot, Hidden: true, module: Of(r.object).module, pkg: packageOf(def.Name),
		group: def.Group,
	}
	for i, link := range links {
		k.resolved.Add(uint32(1+i), &resolution{link: link})
		if link.Class != nil {
			k.Keep(t, link.Class.Group().Anchor())
		} else if link.Kind == vmiface.Reference {
			k.Keep(t, link.Value.Ref())
		}
	}
	for _, m := range def.Methods {
		k.File.Methods = append(k.File.Methods, classfile.Member{Access: classfile.Access(m.Access), Name: m.Name, Descriptor: m.Descriptor})
	}
	k.outline = &outline.Class{File: k.File, Methods: outline.NewIndex(k.File.Methods)}
	def.Pool = pool{k}
	def.Tables = k.tables
	return k.define(t, def)
}

func (k *Class) isAdapter() bool { return k.Hidden && k.File.Major == 0 }

// IsAdapter reports whether a method only carries the call of a method handle: the VM made it, or the library did from
// a lambda form.
func IsAdapter(m *vmiface.Method) bool {
	k := Of(m.Class())
	if k.isAdapter() {
		return true
	}
	return m.Traits().Has(vmiface.Hidden) && k.pkg == "java/lang/invoke" && k.Loader.IsBoot() && k.caller == nil
}

// adapterEntry describes one of an adapter's links.
func (k *Class) adapterEntry(index int) vmiface.PoolEntry {
	known := k.resolved.Get(uint32(index))
	if known == nil {
		return vmiface.PoolEntry{}
	}
	switch link := known.link; {
	case link.Field != nil:
		return vmiface.PoolEntry{Tag: vmiface.TagField, Text: link.Field.Descriptor()}
	case link.Method != nil:
		return vmiface.PoolEntry{Tag: vmiface.TagMethod, Text: link.Method.Descriptor()}
	}
	return vmiface.PoolEntry{Tag: vmiface.TagDynamic, Text: "L" + objectClass + ";"}
}

// ResolveType returns the type that a descriptor means in the class's code, if the class may use it.
func (k *Class) ResolveType(t *vmiface.Thread, descriptor string) (*vmiface.Class, error) {
	if kind := KindOf(descriptor); kind != vmiface.Reference {
		return k.registry().Primitive(kind), nil
	}
	link, err := k.resolveClass(t, classfile.ClassName(descriptor))
	return link.Class, err
}

// ResolveField returns the field that a reference in the class's code would reach.
func (k *Class) ResolveField(t *vmiface.Thread, named *vmiface.Class, ref classfile.Ref) (*vmiface.Field, error) {
	link, err := k.resolveField(t, named, ref)
	return link.Field, err
}

// TargetOf returns the object that stands for a method in method handles, which create makes if there is none yet. That may run
// Java code, so threads may race, and the first object stands. create has the method's class keep it alive.
func TargetOf(m *vmiface.Method, create func() (vmiface.Ref, error)) (vmiface.Ref, error) {
	k := Of(m.Class())
	k.sitesMu.Lock()
	target := k.targets[m]
	k.sitesMu.Unlock()
	if target != vmiface.Null {
		return target, nil
	}
	target, err := create()
	if err != nil {
		return vmiface.Null, err
	}
	k.sitesMu.Lock()
	defer k.sitesMu.Unlock()
	if k.targets == nil {
		k.targets = map[*vmiface.Method]vmiface.Ref{}
	}
	k.targets[m] = cmp.Or(k.targets[m], target)
	return k.targets[m], nil
}
