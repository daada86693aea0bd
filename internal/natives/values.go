package natives

import (
	"fmt"

	"github.com/jitvm/jitvm/internal/loader"
	"github.com/jitvm/jitvm/vmiface"
)

const (
	illegalArgument = "java/lang/IllegalArgumentException"
	stringClass     = "java/lang/String"
)

func nothing(*vmiface.Thread, []vmiface.Value) (vmiface.Value, error) { return 0, nil }

func nullPointer(t *vmiface.Thread) error { return t.Raise(vmiface.Fault{Kind: vmiface.NullPointer}) }

func (l *Library) throwf(t *vmiface.Thread, class, format string, args ...any) error {
	return l.classes.Throw(t, class, fmt.Sprintf(format, args...))
}

// reference makes a native's result of an allocation's.
func reference(r vmiface.Ref, err error) (vmiface.Value, error) { return r.Value(), err }

// mirror returns the Class object of c, or null for nil.
func mirror(c *vmiface.Class) vmiface.Value {
	if c == nil {
		return vmiface.Null.Value()
	}
	return c.Mirror().Value()
}

// literal returns the interned string for a name from a class file, or null for none.
func (l *Library) literal(t *vmiface.Thread, name string) (vmiface.Ref, error) {
	if name == "" {
		return vmiface.Null, nil
	}
	return l.classes.Literal(t, name)
}

// newArrayOf returns an array of a library class, whose elements it gets from element.
func (l *Library) newArrayOf(t *vmiface.Thread, class string, length int, element func(i int) (vmiface.Ref, error)) (vmiface.Ref, error) {
	c, err := l.classes.Class(t, class)
	if err != nil {
		return vmiface.Null, err
	}
	if c, err = l.classes.ArrayOf(t, c); err != nil {
		return vmiface.Null, err
	}
	array, err := t.NewArray(c, length)
	for i := 0; i < length && err == nil; i++ {
		mark := t.Mark()
		var r vmiface.Ref
		if r, err = element(i); err == nil {
			t.StoreRef(array, vmiface.Reference.ElementOffset(i), r)
		}
		t.Release(mark)
	}
	return array, err
}

// call makes a virtual call of a void method that a library class declares. The receiver is the first argument.
func (l *Library) call(t *vmiface.Thread, declaring *vmiface.Class, name, descriptor string, args ...vmiface.Value) error {
	m := declaring.Method(name, descriptor)
	if m == nil {
		return fmt.Errorf("class library: %s has no method %s%s", loader.Name(declaring), name, descriptor)
	}
	if !m.Access().Has(vmiface.Static) {
		m = l.rt.ClassOf(args[0].Ref()).Select(m)
	}
	_, err := t.Invoke(m, args...)
	return err
}
