package bind

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"sync"
	"syscall"

	"github.com/jitvm/jitvm/internal/host/hostfs"
	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/internal/java/loader"
	"github.com/jitvm/jitvm/vmiface"
)

// A Native is a Go function as the package comment describes it, or one of Nothing, Constant, Throws, OneOf, Raw and Fresh.
type Native any

// A Table holds the natives of a class. A key is a method's name, alone or followed by its descriptor.
type Table map[string]Native

// A Family maps the names of classes to the functions that build their tables.
type Family map[string]func() Table

// With adds the natives of another table to t, in place of any with the same keys, and returns t.
func (t Table) With(other Table) Table {
	maps.Copy(t, other)
	return t
}

// OnErrno has throw make an exception of each error that wraps an errno, for the natives now in t. It returns t.
func (t Table) OnErrno(throw func(Env, error) error) Table {
	for key, native := range t {
		t[key] = onErrno{native, throw}
	}
	return t
}

// ThrowIO throws an IOException with the text that C has for an errno.
func ThrowIO(env Env, err error) error { return env.Throw("java/io/IOException", hostfs.Message(err)) }

// Key returns the key under which t has a native for a method, or "" if it has none.
func (t Table) Key(m classfile.Member) string {
	if t[m.Name+m.Descriptor] != nil {
		return m.Name + m.Descriptor
	}
	if t[m.Name] != nil {
		return m.Name
	}
	return ""
}

// Nothing is a native that does nothing. It fits any method that returns void.
var Nothing Native = constant{}

// Constant returns a native that ignores its arguments and returns v. It fits any method whose result can be a T. The
// only constant object is Null.
func Constant[T Storable](v T) Native { return constant{reflect.TypeFor[T](), toValue(v)} }

// Throws returns a native that throws an exception of a library class. It fits any method.
func Throws(class, message string) Native { return throwing{class, message} }

// OneOf returns the first of its natives that fits the method.
func OneOf(natives ...Native) Native { return oneOf(natives) }

// Raw is a native that sees the interpreter's slots, and fits any method. It is for signature-polymorphic methods, which
// have no fixed parameters.
type Raw vmiface.NativeFunc

// Fresh makes a native anew for each method that it is bound to, so that the native can keep state for that method.
type Fresh func() Native

type (
	constant struct {
		typ   reflect.Type // nil for void
		value vmiface.Value
	}
	throwing struct{ class, message string }
	oneOf    []Native
	onErrno  struct {
		native Native
		throw  func(Env, error) error
	}
)

// Bind checks a native against a method, and returns the code for the runtime to call.
func Bind(classes *loader.Registry, native Native, m classfile.Member) (vmiface.NativeFunc, error) {
	switch native := native.(type) {
	case Raw:
		return vmiface.NativeFunc(native), nil
	case Fresh:
		return Bind(classes, native(), m)
	case throwing:
		return func(t *vmiface.Thread, _ []vmiface.Value) (vmiface.Value, error) {
			return 0, classes.Throw(t, native.class, native.message)
		}, nil
	case constant:
		return native.bind(m)
	case oneOf:
		return native.bind(classes, m)
	case onErrno:
		return native.bind(classes, m)
	}
	f, err := check(reflect.ValueOf(native), m)
	if err != nil {
		return nil, fmt.Errorf("%T does not fit %s: %w", native, describe(m), err)
	}
	return f.adapt(classes), nil
}

func describe(m classfile.Member) string {
	if m.Access.Has(classfile.Static) {
		return "static " + m.Name + m.Descriptor
	}
	return m.Name + m.Descriptor
}

func (c constant) bind(m classfile.Member) (vmiface.NativeFunc, error) {
	if err := checkResult(c.typ, resultOf(m.Descriptor)); err != nil {
		return nil, fmt.Errorf("a constant does not fit %s: %w", describe(m), err)
	}
	value := widen(c.value, loader.KindOf(resultOf(m.Descriptor)))
	return func(*vmiface.Thread, []vmiface.Value) (vmiface.Value, error) { return value, nil }, nil
}

func (natives oneOf) bind(classes *loader.Registry, m classfile.Member) (vmiface.NativeFunc, error) {
	var mismatches []error
	for _, native := range natives {
		code, err := Bind(classes, native, m)
		if err == nil {
			return code, nil
		}
		mismatches = append(mismatches, err)
	}
	return nil, errors.Join(mismatches...)
}

func (o onErrno) bind(classes *loader.Registry, m classfile.Member) (vmiface.NativeFunc, error) {
	code, err := Bind(classes, o.native, m)
	if err != nil {
		return nil, err
	}
	return func(t *vmiface.Thread, args []vmiface.Value) (vmiface.Value, error) {
		result, err := code(t, args)
		if err == nil {
			return result, nil
		}
		if _, failed := errors.AsType[syscall.Errno](err); failed {
			err = o.throw(NewEnv(t, classes), err)
		}
		return result, err
	}, nil
}

// A Binder finds the natives of one VM. Any number of threads may use it.
type Binder struct {
	classes  *loader.Registry
	families []Family
	tables   sync.Map // from a class's name to its []Table, once one of its natives has been asked for
}

// NewBinder returns a binder of some families. They may share a class, and the first that has a method's name serves it.
func NewBinder(classes *loader.Registry, families ...Family) *Binder {
	return &Binder{classes: classes, families: families}
}

// Lookup returns the code for a method, or nil if no table has its name. It is an error if the native does not fit.
func (b *Binder) Lookup(class string, m classfile.Member) (vmiface.NativeFunc, error) {
	for _, table := range b.tablesOf(class) {
		key := table.Key(m)
		if key == "" {
			continue
		}
		code, err := Bind(b.classes, table[key], m)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", class, err)
		}
		return code, nil
	}
	return nil, nil
}

func (b *Binder) tablesOf(class string) []Table {
	if tables, ok := b.tables.Load(class); ok {
		return tables.([]Table)
	}
	var tables []Table
	for _, family := range b.families {
		if build := family[class]; build != nil {
			tables = append(tables, build())
		}
	}
	first, _ := b.tables.LoadOrStore(class, tables) // the natives of a table may share state
	return first.([]Table)
}
