package loader

import (
	"slices"
	"sync/atomic"

	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/internal/java/classpath"
	"github.com/jitvm/jitvm/internal/java/outline"
	"github.com/jitvm/jitvm/internal/runtime/lock"
	"github.com/jitvm/jitvm/internal/runtime/table"
	"github.com/jitvm/jitvm/vmiface"
)

// A Class is what the loader knows about a vmiface.Class beyond the runtime's own view. Throughout this package k is such
// a Class, and c is the runtime's.
type Class struct {
	// File is empty in an array class and a primitive type.
	File *classfile.Class
	// Origin says where the file came from.
	Origin string
	// Loader is the defining loader; for an array class, that of its elements.
	Loader *Loader
	// Hidden marks a class that no name finds. Its methods have the trait vmiface.Hidden.
	Hidden bool

	class  *vmiface.Class
	group  *vmiface.Group // with which it is unloaded, or nil
	pkg    string
	module *Module
	domain vmiface.Ref // its ProtectionDomain, which the mirror keeps alive
	// privileged marks a class whose annotations the VM heeds, and unchecked one that the JDK generated for reflection,
	// which may access anything.
	privileged, unchecked bool
	outline               *outline.Class // whose positions are those of both File and class
	caller                *Class         // of a class that was spun for a call site: it acts with this class's rights
	concatenates          bool           // that site is a concatenation, so it may use bootstrap.ConcatHelper too
	nestHost              atomic.Pointer[Class]
	failure               atomic.Pointer[string] // why its initialiser failed

	// inImage marks one that Go has read from the library's image, and bundled one whose file was parsed ahead, as all of a bundle's are.
	inImage, bundled bool
	byShortcut       bool
	proof            *classpath.Proof
	fileSize         int
	unverified       atomic.Bool
	polymorphic      atomic.Pointer[PolymorphicCall] // of an adapter

	resolved table.Table[resolution] // by pool index
	sitesMu  lock.Mutex[lock.Table]
	sites    map[callSite]*resolution
	natives  map[*vmiface.Method]*nativeCell // also guarded by sitesMu
	targets  map[*vmiface.Method]vmiface.Ref // likewise
}

// Of returns the loader's side of a class that it defined.
func Of(c *vmiface.Class) *Class { return c.Pool().(pool).Class }

func (k *Class) registry() *Registry { return k.Loader.registry }

// noOutline is that of a class that has no file.
var noOutline = outline.Of(new(classfile.Class), outline.Options{})

func (k *Class) method(name, descriptor string) *vmiface.Method {
	return k.methodBy(outline.KeyOf(name, descriptor))
}

func (k *Class) methodBy(key outline.Key) *vmiface.Method {
	if i, ok := k.outline.Methods.Find(key); ok {
		return k.class.Methods()[i]
	}
	return nil
}

func (k *Class) field(name, descriptor string) *vmiface.Field {
	return k.fieldBy(outline.KeyOf(name, descriptor))
}

func (k *Class) fieldBy(key outline.Key) *vmiface.Field {
	if i, ok := k.outline.Fields.Find(key); ok {
		return k.class.Fields()[i]
	}
	return nil
}

func keyOf(m *vmiface.Method) outline.Key { return outline.KeyOf(m.Name(), m.Descriptor()) }

// Declaration returns a method as its class file has it, or nil for one that the loader made.
func Declaration(m *vmiface.Method) *classfile.Member {
	k := Of(m.Class())
	if i, ok := k.outline.Methods.Find(keyOf(m)); ok && k.class.Methods()[i] == m {
		return &k.File.Methods[i]
	}
	return nil
}

// IsCallerSensitive reports whether a method of the JDK acts for its caller.
func IsCallerSensitive(m *vmiface.Method) bool {
	k := Of(m.Class())
	if member := Declaration(m); member != nil && k.privileged {
		for annotation := range outline.Annotations(k.File, member) {
			if annotation == "Ljdk/internal/reflect/CallerSensitive;" {
				return true
			}
		}
	}
	return false
}

// Line returns the source line of a position, or -1 if it is not known.
func Line(at vmiface.Position) int {
	if member := Declaration(at.Method); member != nil && member.Code != nil {
		return member.Code.Line(at.PC)
	}
	return -1
}

// FindField looks a field up as resolution does: in c, then in its interfaces, then in its superclass.
func FindField(c *vmiface.Class, name, descriptor string) *vmiface.Field {
	key := outline.KeyOf(name, descriptor)
	for ; c != nil; c = c.Super() {
		if f := Of(c).fieldBy(key); f != nil {
			return f
		}
		for _, direct := range c.Interfaces() {
			if f := Of(direct).fieldBy(key); f != nil {
				return f
			}
			for _, iface := range direct.AllInterfaces() {
				if f := Of(iface).fieldBy(key); f != nil {
					return f
				}
			}
		}
	}
	return nil
}

// FindMethod looks a method up as resolution does: in c and its superclasses, then in its interfaces. It returns nil if
// there is none. Class.Select gives what a virtual call of the result reaches.
func FindMethod(c *vmiface.Class, name, descriptor string) *vmiface.Method {
	key := outline.KeyOf(name, descriptor)
	for s := c; s != nil; s = s.Super() {
		m := Of(s).methodBy(key)
		if m == nil {
			continue
		}
		// An interface inherits only Object's public instance methods.
		isPublicInstance := m.Access().Has(vmiface.Public) && !m.Access().Has(vmiface.Static)
		if s == c || !c.IsInterface() || isPublicInstance {
			return m
		}
	}
	defaults, abstract := mostSpecific(c, key)
	if len(defaults) > 0 {
		return defaults[0]
	}
	return abstract
}

// mostSpecific returns the maximally specific superinterface methods of c that have a body, and one that has none.
func mostSpecific(c *vmiface.Class, key outline.Key) (defaults []*vmiface.Method, abstract *vmiface.Method) {
	all := make([]*vmiface.Method, 0, 4) // which stays off Go's heap
	for _, iface := range c.AllInterfaces() {
		if m := Of(iface).methodBy(key); m != nil && isVirtual(m) {
			all = append(all, m)
		}
	}
	for _, m := range all {
		overrides := func(other *vmiface.Method) bool { return other != m && other.Class().IsSubtypeOf(m.Class()) }
		if slices.ContainsFunc(all, overrides) {
			continue
		}
		if !m.Access().Has(vmiface.Abstract) {
			defaults = append(defaults, m)
		} else if abstract == nil {
			abstract = m
		}
	}
	return defaults, abstract
}

// isVirtual reports whether m takes part in overriding.
func isVirtual(m *vmiface.Method) bool {
	return !m.Access().Has(vmiface.Static|vmiface.Private) && m.Name() != "<init>"
}
