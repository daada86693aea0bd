package vm

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jitvm/jitvm/internal/loader"
	"github.com/jitvm/jitvm/vmiface"
)

// Methods loads a class, without initialising it, and returns the methods that a name selects. It is how a compiler's
// author gets a method to compile.
//
// The name is "p.Class.method" for every overload, "p.Class.method(IJ)V" for one, or "p.Class.*" for all that the class
// declares. A method that the class does not declare is looked for in its superclasses.
func (v *VM) Methods(ctx context.Context, name string) (methods []*vmiface.Method, err error) {
	err = v.withThread(ctx, func(t *vmiface.Thread) error {
		methods, err = v.findMethods(t, name)
		return err
	})
	return methods, err
}

func (v *VM) findMethods(t *vmiface.Thread, name string) ([]*vmiface.Method, error) {
	qualified, _, _ := strings.Cut(name, "(")
	dot := strings.LastIndexByte(qualified, '.')
	if dot < 0 {
		return nil, fmt.Errorf("%q is not of the form Class.method", name)
	}
	simple, descriptor := qualified[dot+1:], name[len(qualified):]
	class, err := v.loadClass(t, qualified[:dot])
	if err != nil {
		return nil, err
	}
	if simple == "*" {
		return class.Methods(), nil
	}
	var methods []*vmiface.Method
	for c := class; c != nil; c = c.Super() {
		for _, m := range c.Methods() {
			if m.Name() == simple && strings.HasPrefix(m.Descriptor(), descriptor) &&
				(c == class || simple[0] != '<' && loader.FindMethod(class, simple, m.Descriptor()) == m) {
				methods = append(methods, m)
			}
		}
	}
	if len(methods) == 0 {
		return nil, fmt.Errorf("class %s has no method %s%s", loader.Name(class), simple, descriptor)
	}
	return methods, nil
}

// loadClass loads a class that the user named, with dots or slashes. Its error is one line.
func (v *VM) loadClass(t *vmiface.Thread, name string) (*vmiface.Class, error) {
	class, err := v.app.Find(t, strings.ReplaceAll(name, ".", "/"))
	if class != nil {
		return class, nil
	}
	if err == nil {
		return nil, fmt.Errorf("class %s is not on the class path %q%s", name, v.config.pathText(), v.skipped())
	}
	err = v.caught(t, err)
	if e, ok := errors.AsType[*Exception](err); ok {
		if e.Cause != nil { // only a missing supertype gives it one
			return nil, fmt.Errorf("cannot load class %s: it needs %s, which is not on the class path %q%s", name, e.Cause.Message, v.config.pathText(), v.skipped())
		}
		return nil, fmt.Errorf("cannot load class %s: %s", name, e.Error())
	}
	return nil, err
}

// skipped says what is wrong with the class path.
func (v *VM) skipped() (text string) {
	for _, err := range v.classPath.Skipped() {
		text += "; " + err.Error()
	}
	return text
}

// chooseStatic returns the static method that fits best. fit gives a method's distance from what is wanted, or a negative
// number if it does not fit at all.
func chooseStatic(name, wanted string, methods []*vmiface.Method, fit func(*vmiface.Method) int) (*vmiface.Method, error) {
	var best []*vmiface.Method
	least := -1
	for _, m := range methods {
		if !m.Access().Has(vmiface.Static) || m.Name() == "<clinit>" {
			continue
		}
		switch distance := fit(m); {
		case distance < 0:
		case distance == least:
			best = append(best, m)
		case least < 0 || distance < least:
			best, least = []*vmiface.Method{m}, distance
		}
	}
	switch len(best) {
	case 0:
		return nil, fmt.Errorf("no static method %s suits %s; there is %s", name, wanted, listMethods(methods))
	case 1:
		return best[0], nil
	}
	return nil, fmt.Errorf("%s is ambiguous for %s; add a descriptor to the name: %s", name, wanted, listMethods(best))
}

func listMethods(methods []*vmiface.Method) string {
	names := make([]string, len(methods))
	for i, m := range methods {
		if names[i] = m.Name() + m.Descriptor(); !m.Access().Has(vmiface.Static) {
			names[i] += " (not static)"
		}
	}
	return strings.Join(names, ", ")
}

// invokeStatic initialises the method's class and calls it.
func invokeStatic(t *vmiface.Thread, m *vmiface.Method, args ...vmiface.Value) (vmiface.Value, error) {
	if err := t.Initialize(m.Class()); err != nil {
		return 0, err
	}
	return t.Invoke(m, args...)
}

// appendArg adds a value to a list of interpreter slots.
func appendArg(slots []vmiface.Value, kind vmiface.Kind, value vmiface.Value) []vmiface.Value {
	if kind.Slots() == 2 {
		return append(slots, value, 0)
	}
	return append(slots, value)
}
