package frontend

import (
	"strings"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// Each intrinsic here covers the cases that succeed. Once a call has failed, the method itself is called there.

// reflective builds a method of reflection or of method handles, and returns nil for one that it leaves alone.
func (b *builder) reflective(m *vmiface.Method, args []*ssa.Value) *ssa.Value {
	switch m.Class().Name() {
	case "java/lang/Class":
		return b.classMethod(m, args)
	case "java/lang/reflect/Array":
		switch m.Name() {
		case "newArray":
			return b.newArrayOf(m, args[0], args[1])
		case "getLength":
			return b.lengthOfAny(args[0])
		}
	case "jdk/internal/reflect/Reflection":
		if m.Name() == "getCallerClass" {
			return b.callerClass()
		}
	case "java/lang/ref/Reference", "java/lang/ref/PhantomReference":
		if m.Name() == "refersTo0" {
			return b.refersTo(m.Class(), args[0], args[1])
		}
	case "jdk/internal/misc/Unsafe":
		if m.Name() == "allocateInstance" {
			return b.allocateInstance(args[1], m.Class().Mirror())
		}
	case "java/lang/invoke/MethodHandleImpl":
		switch m.Name() {
		case "isCompileConstant":
			return b.truth(args[0].Op == ssa.Const)
		case "profileBoolean":
			return b.profileBoolean(args[0], args[1])
		}
	}
	return nil
}

func (b *builder) truth(holds bool) *ssa.Value {
	return b.Known(vmiface.Boolean, vmiface.BoolValue(holds))
}

func (b *builder) set(cond ssa.Cond, x, y *ssa.Value) *ssa.Value {
	return b.block.Emit(b.NewTest(ssa.Set, ssa.Int, cond, x, y))
}

// mirrored returns the class that a constant Class object stands for, or nil. Unreachable code may have any object here.
func (b *builder) mirrored(mirror *ssa.Value) *vmiface.Class {
	if mirror.Op != ssa.Const || mirror.Class == nil || mirror.Class != b.Runtime().ClassOf(mirror.Class.Mirror()) {
		return nil
	}
	return b.Runtime().Mirrored(vmiface.Ref(mirror.Aux))
}

// mirroredID returns the id of the class that a Class object, which is not null, stands for.
func (b *builder) mirroredID(mirror *ssa.Value) *ssa.Value {
	if c := b.mirrored(mirror); c != nil {
		return b.ClassID(c)
	}
	if mirror.Op == ssa.LoadClass && mirror.Args[0].Op == ssa.Descriptor {
		return mirror.Args[0].Args[0]
	}
	return b.load(ssa.LoadMeta, vmiface.Int, layout.MirrorClass, mirror) // it never changes
}

func (b *builder) classMethod(m *vmiface.Method, args []*ssa.Value) *ssa.Value {
	switch m.Name() {
	case "isInstance":
		return b.isInstance(args[0], args[1])
	case "getModifiers":
		if m.Access().Has(vmiface.Native) {
			return b.mirrorField(m, "modifiers", args[0])
		}
	case "isHidden":
		return b.mirrorField(m, "vmHidden", args[0])
	case "cast":
		return b.cast(args[0], args[1])
	case "isAssignableFrom":
		return b.isAssignable(args[0], args[1])
	case "isArray", "isInterface", "isPrimitive", "getSuperclass":
		if c := b.mirrored(args[0]); c != nil {
			return b.constantProperty(m.Name(), c)
		}
		return b.property(m.Name(), b.mirroredID(args[0]), m.Class().Super())
	}
	return nil
}

func (b *builder) constantProperty(name string, c *vmiface.Class) *ssa.Value {
	switch {
	case name == "isArray":
		return b.truth(c.IsArray())
	case name == "isInterface":
		return b.truth(c.IsInterface())
	case name == "isPrimitive":
		return b.truth(c.Kind() != vmiface.Reference)
	case c.IsInterface() || c.Super() == nil:
		return b.Object(vmiface.Null)
	}
	return b.Object(c.Super().Mirror())
}

// property answers for the class with an id. root is Object, the one class besides the primitive types with no superclass.
func (b *builder) property(name string, id *ssa.Value, root *vmiface.Class) *ssa.Value {
	zero := b.Int(0)
	switch name {
	case "isArray":
		return b.set(ssa.Ge, b.classField(id, vmiface.Byte, layout.ClassShape), b.Int(layout.ShapeReferenceArray))
	case "isInterface":
		return b.set(ssa.Ne, b.classField(id, vmiface.Int, layout.ClassInterfaceID), zero)
	case "isPrimitive":
		return b.block.Select(ssa.Eq, b.classField(id, vmiface.Int, layout.ClassSuper), zero, b.set(ssa.Ne, id, b.ClassID(root)), zero)
	}
	// What is left is getSuperclass, which is null for an interface.
	interfaceID := b.classField(id, vmiface.Int, layout.ClassInterfaceID)
	super := b.block.Select(ssa.Eq, interfaceID, zero, b.classField(id, vmiface.Int, layout.ClassSuper), zero)
	// The load is safe for any class, so one with no superclass reads its own mirror.
	mirror := b.classField(b.block.Select(ssa.Ne, super, zero, super, id), vmiface.Reference, layout.ClassMirror)
	return b.block.Select(ssa.Ne, super, zero, mirror, b.Object(vmiface.Null))
}

// unlessNull is ifNotNull with no help from the profile, which at a call says nothing of its arguments.
func (b *builder) unlessNull(object, ifNull *ssa.Value, body func() *ssa.Value) *ssa.Value {
	var paths []path
	present, absent := b.split(ssa.Ne, object, b.Object(vmiface.Null), 0.9)
	if b.follow(present) {
		b.collect(&paths, body())
	}
	b.follow(absent)
	b.collect(&paths, ifNull)
	return b.joinValues(paths)
}

func (b *builder) isInstance(mirror, object *ssa.Value) *ssa.Value {
	switch c := b.mirrored(mirror); {
	case c == nil:
	case c.Kind() != vmiface.Reference:
		return b.Int(0)
	case b.isKnownInstance(object, c):
		return b.set(ssa.Ne, object, b.Object(vmiface.Null))
	}
	return b.unlessNull(object, b.Int(0), func() *ssa.Value { return b.set(ssa.Subtype, b.classOf(object), b.mirroredID(mirror)) })
}

func (b *builder) cast(mirror, object *ssa.Value) *ssa.Value {
	c := b.mirrored(mirror)
	switch {
	case c != nil && c.Kind() != vmiface.Reference:
		return nil
	case c != nil && b.isKnownInstance(object, c):
		return object
	case b.trapped(vmiface.TrapException):
		return nil
	}
	b.unlessNull(object, nil, func() *ssa.Value {
		b.guard(ssa.Subtype, b.classOf(object), b.mirroredID(mirror), vmiface.TrapException)
		return nil
	})
	if c != nil {
		b.note(object, refType{class: c})
	}
	return object
}

func (b *builder) isAssignable(mirror, other *ssa.Value) *ssa.Value {
	super, sub := b.mirrored(mirror), b.mirrored(other)
	if super != nil && sub != nil {
		return b.truth(sub.IsSubtypeOf(super))
	}
	if b.trapped(vmiface.TrapException) {
		return nil
	}
	to, from := b.mirroredID(mirror), b.mirroredID(b.nonNull(other))
	// A test for a subtype takes the first class to be that of an object, which a primitive type and an interface are not.
	proper := b.block.Select(ssa.Eq, b.classField(from, vmiface.Int, layout.ClassSuper), b.Int(0), b.Int(0), b.set(ssa.Subtype, from, to))
	return b.block.Select(ssa.Eq, from, to, b.Int(1), proper)
}

// mirrorField reads a field that the VM keeps in a Class object, and returns nil if this VM has no such field.
func (b *builder) mirrorField(m *vmiface.Method, name string, mirror *ssa.Value) *ssa.Value {
	f := b.Runtime().ClassOf(m.Class().Mirror()).Field(name)
	if f == nil {
		return nil
	}
	return b.block.Emit(b.fieldAccess(ssa.LoadField, ssa.TypeOf(f.Kind()), f, b.nonNull(mirror)))
}

// newArrayOf leaves to the native method the first array of each class, which has to be defined.
func (b *builder) newArrayOf(m *vmiface.Method, element, length *ssa.Value) *ssa.Value {
	if b.trapped(vmiface.TrapException) {
		return nil
	}
	class := b.mirrorField(m, "arrayClass", element)
	if class == nil {
		return nil
	}
	b.guard(ssa.Ge, length, b.Int(0), vmiface.TrapException)
	if c := b.mirrored(class); c != nil {
		return b.allocate(ssa.NewArray, c, length)
	}
	var results []path
	defined, missing := b.split(ssa.Ne, class, b.Object(vmiface.Null), 1-rare)
	if b.follow(defined) {
		v := b.routine(routine.AllocSimpleArray, ssa.Ref, b.block.Op(ssa.Descriptor, ssa.Long, b.mirroredID(class)), length)
		v.State = b.stateBefore()
		v.Flags = ssa.NonNull
		b.collect(&results, b.call(v))
	}
	if b.follow(missing) {
		b.collect(&results, b.callMethod(m, []*ssa.Value{element, length}))
	}
	return b.joinValues(results)
}

func (b *builder) lengthOfAny(object *ssa.Value) *ssa.Value {
	if b.trapped(vmiface.TrapException) {
		return nil
	}
	shape := b.classField(b.classOf(b.nonNull(object)), vmiface.Byte, layout.ClassShape)
	b.guard(ssa.Ge, shape, b.Int(layout.ShapeReferenceArray), vmiface.TrapException)
	return b.block.Op(ssa.Length, ssa.Int, object)
}

// callerClass knows the answer if the method that asks was inlined, and not into code that only relays calls.
func (b *builder) callerClass() *ssa.Value {
	caller := b.scope.caller
	if caller == nil || caller.Traits().Has(vmiface.Hidden) || strings.Contains(caller.Class().Name(), "/reflect/") {
		return nil
	}
	return b.Object(caller.Class().Mirror())
}

// refersTo is what the caches of reflection and ThreadLocal ask of their weak references.
func (b *builder) refersTo(c *vmiface.Class, reference, object *ssa.Value) *ssa.Value {
	for c.Depth() > 1 {
		c = c.Super()
	}
	return b.set(ssa.Eq, b.block.Append(b.fieldAccess(ssa.LoadField, ssa.Ref, c.Field("referent"), reference)), object)
}

// allocateInstance refuses the class of mirrors, of which anyMirror is an instance.
func (b *builder) allocateInstance(mirror *ssa.Value, anyMirror vmiface.Ref) *ssa.Value {
	c := b.mirrored(mirror)
	if c == nil || !c.IsInitialized() || c.Access().Has(vmiface.Abstract|vmiface.Interface) || c == b.Runtime().ClassOf(anyMirror) {
		return nil
	}
	return b.allocate(ssa.New, c)
}

// profileBoolean stands where guardWithTest counts its outcomes, by value, for one handle. That handle's counts say more
// than the profile of the code, which all such handles share.
func (b *builder) profileBoolean(outcome, counters *ssa.Value) *ssa.Value {
	isIntArray := counters.Op == ssa.Const && counters.Class != nil && counters.Class.ElementKind() == vmiface.Int
	if !isIntArray || vmiface.Ref(counters.Aux).Length() != 2 {
		return nil
	}
	counts := vmiface.Elements[int32](vmiface.Ref(counters.Aux))
	no, yes := counts[0], counts[1]
	if outcome.Op == ssa.Const || b.careful || min(no, yes) > 0 || max(no, yes) < minSamples {
		return outcome
	}
	// If the guard fails, the interpreter counts the other outcome.
	b.guard(ssa.Eq, outcome, b.truth(yes > 0), vmiface.TrapUnreached)
	return b.truth(yes > 0)
}

// assumeField returns what a field that seldom changes holds in a constant object, or nil.
func (b *builder) assumeField(f *vmiface.Field, holder *ssa.Value) *ssa.Value {
	if !f.Traits().Has(vmiface.Seldom) || holder.Op != ssa.Const || holder.Class == nil || !holder.Class.IsSubtypeOf(f.Class()) {
		return nil
	}
	value, assumption, ok := f.Assume(vmiface.Ref(holder.Aux))
	if !ok {
		return nil
	}
	b.Assumptions = append(b.Assumptions, assumption)
	return b.Known(f.Kind(), value)
}
