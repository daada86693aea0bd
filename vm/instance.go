package vm

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/jitvm/jitvm/vmiface"
)

// An Instance is a Go value whose type stands for a Java class. It is one of three things:
//   - an *Object, or a pointer to a struct whose only field embeds an Object or another such struct, which is the object itself;
//   - a string, which is the name of a constant of that enum;
//   - any other struct, which is copied to and from that record or bean.
//
// The types that "jitdemo bind" writes are of the first two kinds.
type Instance interface {
	// JavaClass returns a name such as "java.util.Map$Entry", which is the same for every value of the type.
	JavaClass() string
}

// JavaClass returns "java.lang.Object". [Object.Class] gives the class that the object has.
func (*Object) JavaClass() string { return "java.lang.Object" }

// A wrapper is an *Object, or embeds one.
type wrapper interface{ object() *Object }

func (o *Object) object() *Object { return o }

var (
	instanceType = reflect.TypeFor[Instance]()
	wrapperType  = reflect.TypeFor[wrapper]()
)

// objectOf returns the Object that a value wraps, which is nil for a nil pointer.
func objectOf(value any) (o *Object, ok bool) {
	w, ok := value.(wrapper)
	if !ok || holdsNil(value) {
		return nil, ok
	}
	return w.object(), true
}

// handleTypes has the first words of recent Instances that were handles. Each call through generated code asks for an Owner.
var handleTypes [1 << handleTypeBits]atomic.Uint64

const handleTypeBits = 8

func (o *Object) owner() *VM {
	if o == nil {
		return nil
	}
	return o.vm
}

// Owner returns the VM that has an object. It returns nil for null, and for a value that is only copied to Java.
func Owner(object Instance) *VM {
	held, o := wordsOf(object)
	if known := &handleTypes[held*vmiface.HashMultiplier>>(64-handleTypeBits)]; known.Load() != held {
		wrapped, _ := objectOf(object)
		if wrapped != nil && isHandle(reflect.TypeOf(object)) {
			known.Store(held)
		}
		return wrapped.owner()
	}
	return o.owner()
}

// typeFacts is what reflection is slow to tell about a Go type.
type typeFacts struct {
	class      string // if it is an Instance
	isHandle   bool   // it points to what has the layout of an Object
	properties []property
}

var knownFacts sync.Map // from reflect.Type to *typeFacts

func factsOf(t reflect.Type) *typeFacts {
	if known, ok := knownFacts.Load(t); ok {
		return known.(*typeFacts)
	}
	facts := &typeFacts{}
	base := t
	if t.Kind() == reflect.Pointer {
		base = t.Elem()
		inner := base
		for inner != handleType.Elem() && inner.Kind() == reflect.Struct && inner.NumField() == 1 && inner.Field(0).Anonymous {
			inner = inner.Field(0).Type
		}
		facts.isHandle = inner == handleType.Elem()
	}
	zero := reflect.New(base).Interface()
	_, wraps := zero.(wrapper)
	if instance, ok := zero.(Instance); ok && wraps == facts.isHandle {
		facts.class = instance.JavaClass()
	}
	if t.Kind() == reflect.Struct && !wraps {
		facts.properties = propertiesOf(t)
	}
	knownFacts.Store(t, facts)
	return facts
}

func isHandle(t reflect.Type) bool {
	return t == handleType || t.Kind() == reflect.Pointer && factsOf(t).isHandle
}

// declaredClass loads the class that a Go type stands for. It returns nil if the type names none.
func (x trip) declaredClass(t reflect.Type) (*vmiface.Class, error) {
	if name := factsOf(t).class; name != "" {
		return x.vm.loadClass(x.Thread, name)
	}
	return nil, nil
}

// As converts a value to a T by way of Java. It is the checked cast between the types that "jitdemo bind" writes. It also
// copies an object to a Go value, such as a List to a slice, and makes an object of a Go value, such as a Comparator of a
// function. The conversions are those of [Func].
func As[T any](ctx context.Context, v *VM, value any) (result T, err error) {
	if err := v.convert(ctx, value, reflect.ValueOf(&result).Elem()); err != nil {
		return *new(T), err
	}
	return result, nil
}

func (v *VM) convert(ctx context.Context, value any, into reflect.Value) error {
	if v == nil {
		return errors.New("the VM is nil")
	}
	if !isConvertible(into.Type()) {
		return fmt.Errorf("no Java type corresponds to %v", into.Type())
	}
	return v.withThread(ctx, func(t *vmiface.Thread) error {
		x := v.trip(t)
		class, err := x.declaredClass(into.Type())
		if _, wraps := objectOf(value); err == nil && (class == nil || wraps) {
			class, err = v.classes.Class(t, objectClass)
		}
		if err != nil {
			return err
		}
		object, err := x.encodeAny(reflect.ValueOf(&value).Elem(), javaType{Class: class}, false)
		if err != nil {
			return err
		}
		return x.decodeRef(object.Ref(), into)
	})
}

// InstanceOf is Java's instanceof, for a type that is named as for [VM.Class]. It loads no class, and goes by names alone.
func (o *Object) InstanceOf(class string) bool {
	return o != nil && o.class != nil && isSubtype(o.class, class)
}

// InstanceOf reports whether a catch of the named class would catch the exception.
func (e *Exception) InstanceOf(class string) bool {
	return e != nil && (e.Object.InstanceOf(class) || isNamed(strings.ReplaceAll(e.Class, ".", "/"), class))
}

func isSubtype(c *vmiface.Class, name string) bool {
	if element, ok := strings.CutSuffix(name, "[]"); ok {
		return c.IsArray() && isSubtype(c.Element(), element)
	}
	if c.Kind() != vmiface.Reference {
		return name == c.Kind().String()
	}
	has := func(c *vmiface.Class) bool { return isNamed(c.Name(), name) }
	for super := c; super != nil; super = super.Super() {
		if has(super) {
			return true
		}
	}
	return slices.ContainsFunc(c.AllInterfaces(), has)
}

// isNamed reports whether a user's name is that of a class, whose own is in internal form.
func isNamed(class, name string) bool {
	if simple, ok := strings.CutPrefix(class, "java/lang/"); ok && simple == name {
		return true
	}
	if len(class) != len(name) {
		return false
	}
	for i := range len(name) {
		if class[i] != name[i] && (name[i] != '.' || class[i] != '/' && class[i] != '$') {
			return false
		}
	}
	return true
}
