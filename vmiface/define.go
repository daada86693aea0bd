package vmiface

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/view"
	"github.com/jitvm/jitvm/layout"
)

// noSlot is what a method's descriptor has in place of a slot if it has none: -1 in 16 bits.
const noSlot = math.MaxUint16

// A ClassDef defines a class. Only Name is required.
type ClassDef struct {
	Name       string
	Access     Access
	Loader     LoaderID
	Super      *Class
	Interfaces []*Class
	Fields     []FieldDef
	Methods    []MethodDef
	Pool       Pool

	// Declared, unless it is nil, takes the place of Methods.
	Declared *Declarations
	// NativeOf, unless it is nil, returns the native of the method at a position, which then has no code; or else nil.
	NativeOf func(position int) NativeFunc

	// Group, unless it is nil, lets the class be unloaded. An array class is in its elements' group unless it has another.
	Group *Group
	// Footprint is about how many bytes of Go's heap the Host keeps for the class. They count as metadata.
	Footprint int

	// Element makes this the class of arrays of that type. ArrayOf does so for a Host that has no primitive types.
	Element *Class
	ArrayOf Kind
	// Primitive makes this the type of the values of Kind.
	Primitive bool
	Kind      Kind
	// Mirrors makes this the class of all mirror objects. Static fields need one such class in the runtime.
	Mirrors bool
	// Strength, unless it is Strong, replaces that of an inherited field which the collector may clear.
	Strength Strength

	// Tables decides which methods calls reach. It gets the class with its members, but with no descriptor yet.
	// Without it, the class inherits its superclass's methods.
	Tables func(c *Class) (Tables, error)
	// Link runs before each attempt to initialise the class, with no lock held. Its error ends that attempt alone.
	Link func(t *Thread, c *Class) error
	// Init initialises the class, its superclasses included. Without it, the class starts out initialised.
	Init func(t *Thread, c *Class) error
}

// Tables are a class's dispatch tables.
type Tables struct {
	// Virtual extends the superclass's table. A declared method's slot is the last that holds it.
	Virtual []*Method
	// Implement returns the method that a call of an interface's method reaches, or nil if that raises AbstractMethod.
	Implement func(m *Method) *Method
}

// DefineClass makes a class. By the time it returns, no code runs that assumed its absence. It may collect.
func (t *Thread) DefineClass(def ClassDef) (*Class, error) {
	defer t.Release(t.Mark())
	if def.Group == nil && def.Element != nil {
		def.Group = def.Element.group
	}
	c, err := t.buildIfRoom(&def)
	if err != nil {
		return nil, fmt.Errorf("class %s: %w", def.Name, err)
	}
	if err := t.giveMirrors(c, def.Mirrors); err != nil {
		return nil, err
	}
	if broken := t.rt.addToHierarchy(c); len(broken) > 0 {
		t.rt.invalidate(t, broken, "class "+c.name+" loaded")
	}
	if c.element != nil && c.element.array.CompareAndSwap(nil, c) {
		t.Keep(c.element.group, c.group.Anchor())
	}
	return c, nil
}

// buildIfRoom is build for a Host's class, which counts as metadata. It saves the groups that the class needs.
func (t *Thread) buildIfRoom(def *ClassDef) (*Class, error) {
	if err := t.saveGroups(def); err != nil {
		return nil, err
	}
	footprint := def.footprint()
	if def.Loader != 0 || def.Group != nil {
		if err := t.NeedMetadata(footprint); err != nil {
			return nil, err
		}
	}
	c, err := t.rt.build(def)
	if err != nil {
		return nil, err
	}
	t.rt.metadata.Charge(c.owner(), footprint)
	t.keepSupertypes(c)
	return c, nil
}

// build makes a class with its members and its descriptor, but leaves it out of the hierarchy.
func (rt *Runtime) build(def *ClassDef) (*Class, error) {
	c := &Class{
		rt: rt, name: def.Name, access: def.Access, loader: def.Loader, pool: def.Pool, super: def.Super,
		interfaces: def.Interfaces, element: def.Element, primitive: def.Primitive, kind: def.Kind,
		group: def.Group, link: def.Link, init: def.Init, supertypes: allInterfaces(def.Super, def.Interfaces),
	}
	if def.Element != nil {
		c.kind = def.Element.Kind()
	} else if def.ArrayOf != Void {
		c.kind = def.ArrayOf
	}
	c.isArray = c.kind != Void && !def.Primitive && !def.Mirrors
	if def.Mirrors && (rt.mirrorClass.Load() != nil || c.super != nil && c.super.fieldsEnd > layout.ObjectHeaderSize) {
		return nil, errors.New("only one class can be that of mirrors, and it inherits no field")
	}
	if err := rt.checkTagged(def); err != nil {
		return nil, err
	}
	if err := c.addMembers(def); err != nil {
		return nil, err
	}
	var tables Tables
	if c.super != nil {
		tables = Tables{Virtual: c.super.virtual, Implement: c.super.Select}
	}
	if def.Tables != nil {
		var err error
		tables, err = def.Tables(c)
		if err != nil {
			return nil, err
		}
	}
	if len(tables.Virtual) >= noSlot || c.super != nil && len(tables.Virtual) < len(c.super.virtual) {
		return nil, fmt.Errorf("a virtual method table of %d slots", len(tables.Virtual))
	}
	if err := c.describe(def, tables); err != nil {
		return nil, err
	}
	rt.classes.Add(c.desc.Index, c)
	c.enrol([]*Class{c}, nil)
	return c, nil
}

// allInterfaces returns each interface of a class once, its superclass's first.
func allInterfaces(super *Class, direct []*Class) []*Class {
	var all []*Class
	if super != nil {
		all = slices.Clip(super.supertypes)
	}
	for _, iface := range direct {
		for _, each := range append([]*Class{iface}, iface.supertypes...) {
			if !slices.Contains(all, each) {
				all = append(all, each)
			}
		}
	}
	return all
}

func (c *Class) addMembers(def *ClassDef) error {
	descs, err := makeMetadata[view.Field](c, len(def.Fields))
	if err != nil {
		return err
	}
	fields := make([]Field, len(def.Fields))
	c.fields = make([]*Field, len(fields))
	for i, f := range def.Fields {
		if f.Kind == Void || int(f.Kind) >= len(kinds) {
			return fmt.Errorf("field %s has no kind", f.Name)
		}
		descs[i].Access = uint32(f.Access)
		fields[i] = Field{
			class: c, desc: &descs[i], name: f.Name, descriptor: f.Descriptor, kind: f.Kind, access: f.Access,
			traits: f.Traits, strength: f.Strength,
		}
		c.fields[i] = &fields[i]
	}
	c.methods, err = c.newMethods(def)
	if err != nil {
		return err
	}
	if c.IsInterface() {
		for _, m := range c.methods {
			if !m.access.Has(Static | Private) {
				m.setSlot(len(c.slots))
				c.slots = append(c.slots, m)
			}
		}
	}
	return nil
}

// NewMethod makes a method that belongs to the class without being declared in it, such as an adapter, or a table entry
// that raises a linkage error.
func (c *Class) NewMethod(def MethodDef) (*Method, error) {
	if c.group.Unloaded() {
		return nil, fmt.Errorf("%v: %w", c, ErrUnloaded)
	}
	methods, err := c.newMethods(&ClassDef{Methods: []MethodDef{def}})
	if err != nil {
		return nil, err
	}
	if c.desc != nil {
		methods[0].desc.Class = mem.Of(c.desc)
	}
	return methods[0], nil
}

func (c *Class) newMethods(def *ClassDef) (_ []*Method, err error) {
	declared := def.Declared
	if declared == nil {
		declared, err = Declare(def.Methods)
		if err != nil {
			return nil, err
		}
	}
	descs, err := makeMetadata[view.Method](c, len(declared.methods))
	if err != nil {
		return nil, err
	}
	values, methods := make([]Method, len(descs)), make([]*Method, len(descs))
	for i := range values {
		m := &values[i]
		m.declaration, m.class, m.desc = &declared.methods[i], c, &descs[i]
		m.defineNative(def, i)
		m.setSlot(-1)
		methods[i] = m
	}
	c.rt.metadata.NumberMethods(c.owner(), descs)
	c.rt.methods.AddAll(methods, func(m *Method) uint32 { return m.desc.Index })
	c.enrol(nil, methods)
	c.rt.code.AddMethods(forCodeSpace(slices.Values(methods)))
	return methods, nil
}

// defineNative gives a new method the native that a definition has for its position, if there is one.
func (m *Method) defineNative(def *ClassDef, position int) {
	var native NativeFunc
	if def.NativeOf != nil {
		native = def.NativeOf(position)
	}
	if native != nil && m.code != nil {
		m.declaration = m.withoutCode()
	}
	if native == nil && def.Declared == nil {
		native = def.Methods[position].Native
	}
	if native != nil {
		m.native.Store(new(native))
	}
}

func (m *Method) setSlot(slot int) {
	m.slot = int32(slot)
	m.desc.Access = uint32(m.access) | uint32(uint16(slot))<<layout.MethodIndexShift
}

// describe writes the class's descriptor.
func (c *Class) describe(def *ClassDef, tables Tables) error {
	space := c.rt.metadata
	var super *view.Class
	if c.super != nil {
		super = c.super.desc
	}
	d, virtual, err := space.NewClass(c.owner(), super, len(tables.Virtual))
	if err != nil {
		return err
	}
	c.desc, c.id, c.virtual = d, ClassID(space.ID(d)), tables.Virtual
	if c.group != nil {
		d.Group = c.group.id
	}
	if def.Init == nil {
		c.setState(layout.StateInitialized)
	} else {
		c.setState(layout.StateLinked)
	}
	if c.IsInterface() {
		space.NumberInterface(c.owner(), d)
	}
	c.describeShape(def)

	for _, m := range c.methods {
		m.desc.Class = mem.Of(d)
	}
	for slot, m := range c.virtual {
		virtual[slot] = mem.Of(m.desc)
		if m.class == c && !c.IsInterface() {
			m.desc.Class = mem.Of(d) // Tables may have made it with NewMethod
			m.setSlot(slot)
		}
	}
	if err := c.layOutInstances(def); err != nil {
		return err
	}
	return c.describeInterfaces(tables.Implement)
}

func (c *Class) describeShape(def *ClassDef) {
	d := c.desc
	switch {
	case def.Mirrors:
		d.Shape = layout.ShapeMirror
	case !c.isArray:
		d.Shape = layout.ShapeInstance
	case c.kind == Reference:
		d.Shape = layout.ShapeReferenceArray
	case c.kind == Tagged:
		d.Shape = layout.ShapeTaggedArray
	default:
		d.Shape = layout.ShapePrimitiveArray
	}
	if c.IsArray() {
		d.ElementShift, d.ElementKind = uint8(c.kind.Shift()), uint8(c.kind)
	}
	if c.element != nil {
		d.Element = view.ClassID(c.element.id)
	}
}

// describeInterfaces gives the class a table for each of its interfaces. Without instances, it needs them only for type
// tests, and they have no slots.
func (c *Class) describeInterfaces(implement func(*Method) *Method) error {
	space := c.rt.metadata
	descs := make([]*view.Class, 0, 16) // which stays off Go's heap
	for _, iface := range c.supertypes {
		descs = append(descs, iface.desc)
	}
	if err := space.NewDirectory(c.owner(), c.desc, descs); err != nil {
		return err
	}
	for _, iface := range c.supertypes {
		methods := iface.slots
		if !c.concrete() {
			methods = nil
		}
		table, err := space.Implement(c.owner(), c.desc, iface.desc, len(methods))
		if err != nil {
			return err
		}
		for slot, m := range methods {
			if implement != nil {
				m = cmp.Or(implement(m), m)
			}
			if m.class == c {
				m.desc.Class = mem.Of(c.desc) // Tables may have made it with NewMethod
			}
			table[slot] = mem.Of(m.desc)
		}
	}
	return nil
}
