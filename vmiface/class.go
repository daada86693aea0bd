package vmiface

import (
	"sync/atomic"

	"github.com/jitvm/jitvm/internal/runtime/lock"
	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/metadata"
	"github.com/jitvm/jitvm/internal/runtime/view"
	"github.com/jitvm/jitvm/layout"
)

// A ClassID is what an object's header holds to name its class. It is never 0.
type ClassID uint32

// A LoaderID names a namespace of classes. Loader 0 has the Host's own classes, which a compiler may know by name.
type LoaderID uint32

// A Class is a class, an interface, an array class or a primitive type.
type Class struct {
	rt         *Runtime
	id         ClassID
	desc       *view.Class
	name       string
	access     Access
	loader     LoaderID
	group      *Group
	pool       Pool
	super      *Class
	interfaces []*Class
	element    *Class
	primitive  bool
	isArray    bool
	kind       Kind // of a primitive type, or of an array's elements
	array      atomic.Pointer[Class]

	fields     []*Field
	fieldsEnd  int
	refOffsets []uint32
	methods    []*Method
	virtual    []*Method
	slots      []*Method // an interface's methods that have a slot
	supertypes []*Class  // every interface that the class implements or extends

	// Guarded by the runtime's hierarchy lock.
	subtypes   []*Class
	dependents dependents

	link     func(*Thread, *Class) error
	init     func(*Thread, *Class) error
	initLock lock.Mutex[lock.Leaf]
	waiting  []*Thread // for the initialiser to end
}

// Class returns the class with the given id, which must not have been unloaded.
func (rt *Runtime) Class(id ClassID) *Class {
	return rt.classes.Get(mem.At[view.Class](rt.classBase + mem.Addr(id)).Index)
}

// Runtime returns the runtime that has the class.
func (c *Class) Runtime() *Runtime { return c.rt }

// Name returns the name that the class was defined with.
func (c *Class) Name() string { return c.name }

func (c *Class) String() string { return c.name }

// ID returns what the header of an instance holds.
func (c *Class) ID() ClassID { return c.id }

// Address returns the address of the class's descriptor.
func (c *Class) Address() Addr { return Addr(mem.Of(c.desc)) }

// Access returns the class's access flags.
func (c *Class) Access() Access { return c.access }

// Loader returns the namespace that the class was defined in.
func (c *Class) Loader() LoaderID { return c.loader }

// Pool returns the pool that the class was defined with.
func (c *Class) Pool() Pool { return c.pool }

// Super returns the superclass, or nil.
func (c *Class) Super() *Class { return c.super }

// Interfaces returns the direct superinterfaces.
func (c *Class) Interfaces() []*Class { return c.interfaces }

// AllInterfaces returns every interface that the class implements or extends, through any path.
func (c *Class) AllInterfaces() []*Class { return c.supertypes }

// Fields returns the declared fields, in the order of their definitions.
func (c *Class) Fields() []*Field { return c.fields }

// Methods returns the declared methods, in the order of their definitions.
func (c *Class) Methods() []*Method { return c.methods }

// VirtualMethods returns the virtual method table, which the caller must not change.
func (c *Class) VirtualMethods() []*Method { return c.virtual }

// Field returns the first declared field with this name, or nil.
func (c *Class) Field(name string) *Field {
	for _, f := range c.fields {
		if f.name == name {
			return f
		}
	}
	return nil
}

// Method returns the declared method with this name and descriptor, or nil.
func (c *Class) Method(name, descriptor string) *Method {
	for _, m := range c.methods {
		if m.name == name && m.descriptor == descriptor {
			return m
		}
	}
	return nil
}

// IsInterface reports whether the class is an interface.
func (c *Class) IsInterface() bool { return c.access.Has(Interface) }

// InterfaceID returns a small number that is unique to an interface, and 0 for any other class.
func (c *Class) InterfaceID() int { return int(leased(c, c.desc.InterfaceID)) }

// IsArray reports whether the instances are arrays.
func (c *Class) IsArray() bool { return c.isArray }

// Kind returns the kind of a value of this type: Reference, unless the class is a primitive type.
func (c *Class) Kind() Kind {
	if c.primitive {
		return c.kind
	}
	return Reference
}

// Element returns an array class's element type, and nil for any other class.
func (c *Class) Element() *Class { return c.element }

// ElementKind returns the kind of an array class's elements.
func (c *Class) ElementKind() Kind { return c.kind }

// Array returns the class of arrays of c, or nil if none is defined yet.
func (c *Class) Array() *Class { return c.array.Load() }

// InstanceSize returns the bytes that an instance needs.
func (c *Class) InstanceSize() int { return int(leased(c, c.desc.InstanceSize)) }

// ArraySize returns the bytes that an array of this class needs.
func (c *Class) ArraySize(length int) int {
	return mem.AlignUp(layout.ArrayElements+length<<leased(c, c.desc.ElementShift), layout.ObjectGranule)
}

// Depth returns the number of superclasses, which is the class's index in the superclass display.
func (c *Class) Depth() int { return leased(c, metadata.Depth(c.desc)) }

// Mirror returns the object that stands for the class and holds its static fields. It is Null until a class has been
// defined with ClassDef.Mirrors, and once the class is unloaded.
func (c *Class) Mirror() Ref { return Ref(leased(c, c.desc.Mirror)) }

// IsSubtypeOf reports whether a value of type c can be assigned to the type other.
func (c *Class) IsSubtypeOf(other *Class) bool {
	switch {
	case c == other:
		return true
	case other.IsInterface():
		return leased(c, metadata.Implements(c.desc, other.desc))
	case other.IsArray():
		return c.element != nil && other.element != nil && c.element.IsSubtypeOf(other.element)
	case other.Depth() < layout.AncestorsCapacity:
		return leased(c, metadata.AncestorAt(c.desc, other.Depth())) == view.ClassID(other.id)
	}
	for c != nil && c != other {
		c = c.super
	}
	return c != nil
}

// Select returns the method that a call of m reaches on an instance of c. It is nil if m belongs to an interface that c
// does not implement, or if c can have no instances.
func (c *Class) Select(m *Method) *Method {
	switch {
	case m.slot < 0:
		return m
	case !m.class.IsInterface():
		return c.virtual[m.slot]
	}
	if !metadata.Implements(c.desc, m.class.desc) || !c.concrete() {
		return nil
	}
	return leased(c, c.rt.methodAt(metadata.InterfaceMethod(c.desc, m.class.desc, m.Slot())))
}

// concrete reports whether the class can have instances.
func (c *Class) concrete() bool {
	return c.IsArray() || !c.primitive && !c.access.Has(Interface|Abstract)
}
