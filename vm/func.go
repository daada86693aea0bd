package vm

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/jitvm/jitvm/internal/loader"
	"github.com/jitvm/jitvm/vmiface"
)

// Func returns a Go function that calls a method or a constructor, or reads a field. The name is as for [VM.Methods],
// with "p.Class.new" for a constructor. Any number of goroutines may call the function at once.
//
// F may start with a context.Context, whose end stops the call. The receiver of an instance member comes next, and then
// the arguments, whose types choose among overloads. F returns an error, after the member's result if that is wanted. A
// Java exception is an [*Exception].
//
//	Go                 Java
//	bool               boolean
//	byte, int8         byte
//	uint16             char
//	int16              short
//	int32              int
//	int                int, or long
//	int64              long
//	float32, float64   float, double
//	string             String
//	[]T                T[]
//	*Object            any reference
//	any                whatever its value is; from Java, a string, a bool, a number or an *Object
//	func(...)          a functional interface, as an argument; see Implement
//
// Numbers are widened and boxed as in Java. Values are copied, and what the method writes into an array of primitives or
// strings is copied back into the slice. A nil slice is passed as an empty array, and null comes back as "" or nil.
func Func[F any](v *VM, name string) (f F, err error) {
	goType := reflect.TypeFor[F]()
	sig, err := parseFunc(goType)
	if err == nil && !sig.hasError {
		err = errors.New("the last result must be an error")
	}
	if err != nil {
		return f, fmt.Errorf("%v: %w", goType, err)
	}
	var c *call
	err = v.withThread(context.Background(), func(t *vmiface.Thread) (err error) {
		c, err = v.chooseCall(t, name, sig, goType)
		return err
	})
	if err != nil {
		return f, err
	}
	function := c.direct(goType)
	if !function.IsValid() {
		function = reflect.MakeFunc(goType, c.reflected)
	}
	return function.Interface().(F), nil
}

// A call is a Go function type bound to a member.
type call struct {
	vm *VM
	goSignature
	java     javaSignature
	encoders []encoder

	class  *vmiface.Class // as the user named it
	method *vmiface.Method
	field  *vmiface.Field // if there is no method
}

func (v *VM) chooseCall(t *vmiface.Thread, name string, sig goSignature, goType reflect.Type) (*call, error) {
	member, err := v.findMember(t, name)
	if err != nil {
		return nil, err
	}
	if len(member.methods) == 0 {
		c := &call{vm: v, goSignature: sig, class: member.class, field: member.field}
		distance, err := c.bindField(t)
		if err == nil && distance == unfit {
			err = fmt.Errorf("the %s does not suit %v", describeField(member.field), goType)
		}
		return c, err
	}
	calls := map[*vmiface.Method]*call{}
	m, err := choose(t, name, goType.String(), member.methods, func(m *vmiface.Method) (int, error) {
		calls[m] = &call{vm: v, goSignature: sig, class: member.class, method: m}
		return calls[m].bindMethod(t)
	})
	if err == nil && m.Name() == constructor && member.class.Access().Has(vmiface.Abstract) {
		err = fmt.Errorf("class %s is abstract", loader.Name(member.class))
	}
	return calls[m], err
}

func describeField(f *vmiface.Field) string {
	kind := "instance"
	if f.Access().Has(vmiface.Static) {
		kind = "static"
	}
	return fmt.Sprintf("%s field %s %s", kind, loader.TypeName(f.Descriptor()), f.Name())
}

func (c *call) bindField(t *vmiface.Thread) (distance int, err error) {
	if c.java.result, err = loader.Of(c.field.Class()).Loader.Type(t, c.field.Descriptor()); err != nil {
		return unfit, err
	}
	if !c.field.Access().Has(vmiface.Static) {
		c.java.params = []*vmiface.Class{c.class}
	}
	return c.bind(t)
}

func (c *call) bindMethod(t *vmiface.Thread) (distance int, err error) {
	if c.java, err = signatureOf(t, c.method); err != nil {
		return unfit, err
	}
	if c.method.Name() == constructor {
		c.java.result = c.class
	} else if !c.method.Access().Has(vmiface.Static) {
		c.java.params = append([]*vmiface.Class{c.class}, c.java.params...)
	}
	return c.bind(t)
}

// bind finds the conversions. Only the arguments count towards the distance, as in Java.
func (c *call) bind(t *vmiface.Thread) (total int, err error) {
	if len(c.params) != len(c.java.params) || c.result != nil && c.java.result == nil {
		return unfit, nil
	}
	for i, param := range c.params {
		encode, distance, err := c.vm.encoder(t, param, c.java.params[i])
		if encode == nil {
			return unfit, err
		}
		c.encoders, total = append(c.encoders, encode), total+distance
	}
	if c.result != nil {
		if distance, err := c.vm.decodable(t, c.java.result, c.result); distance == unfit {
			return unfit, err
		}
	}
	return total, nil
}

func (c *call) reflected(in []reflect.Value) []reflect.Value {
	ctx := context.Background()
	if c.hasContext {
		ctx, in = in[0].Interface().(context.Context), in[1:]
	}
	out := make([]reflect.Value, 0, 2)
	if c.result != nil {
		out = append(out, reflect.New(c.result).Elem())
	}
	err := c.vm.withThread(ctx, func(t *vmiface.Thread) error {
		result, err := c.invoke(t, in)
		if err != nil || c.result == nil {
			return err
		}
		return c.vm.decode(t, result, c.java.result.Kind(), out[0])
	})
	if err == nil {
		return append(out, reflect.Zero(errorType))
	}
	if c.result != nil {
		out[0].SetZero()
	}
	return append(out, reflect.ValueOf(err))
}

func (c *call) invoke(t *vmiface.Thread, in []reflect.Value) (vmiface.Value, error) {
	args := make([]vmiface.Value, 0, 16)
	for i, arg := range in {
		value, err := c.encoders[i](t, arg)
		if err != nil {
			return 0, errArgument(i, err)
		}
		args = appendArg(args, c.java.params[i].Kind(), value)
	}
	result, err := c.perform(t, args)
	if err != nil && !errors.Is(err, vmiface.ErrThrown) {
		return 0, err
	}
	for i, arg := range in {
		if copiesBack(c.params[i], c.java.params[i]) {
			if err := c.vm.fillSlice(t, arg, args[0].Ref(), true); err != nil {
				return 0, err
			}
		}
		args = args[c.java.params[i].Kind().Slots():]
	}
	return result, err
}

func errArgument(index int, err error) error { return fmt.Errorf("argument %d: %w", index+1, err) }

// perform uses the member. A reference is saved.
func (c *call) perform(t *vmiface.Thread, args []vmiface.Value) (vmiface.Value, error) {
	switch m := c.method; {
	case m == nil:
		return readField(t, c.field, args)
	case m.Access().Has(vmiface.Static):
		return invokeStatic(t, m, args...)
	case m.Name() == constructor:
		object, err := c.vm.classes.NewObject(t, c.class, m.Descriptor(), args...)
		return object.Value(), err
	default:
		return invokeVirtual(t, m, args...)
	}
}

var errNullReceiver = errors.New("the receiver is nil")

func readField(t *vmiface.Thread, f *vmiface.Field, args []vmiface.Value) (vmiface.Value, error) {
	holder := vmiface.Null
	if f.Access().Has(vmiface.Static) {
		if err := t.Initialize(f.Class()); err != nil {
			return 0, err
		}
	} else if holder = args[0].Ref(); holder == vmiface.Null {
		return 0, errNullReceiver
	}
	value := f.Get(holder)
	if f.Kind() == vmiface.Reference {
		return value, t.Save(value.Ref())
	}
	return value, nil
}

// invokeStatic initialises the method's class and calls it.
func invokeStatic(t *vmiface.Thread, m *vmiface.Method, args ...vmiface.Value) (vmiface.Value, error) {
	if err := t.Initialize(m.Class()); err != nil {
		return 0, err
	}
	return t.Invoke(m, args...)
}

// invokeVirtual calls what the receiver has for an instance method.
func invokeVirtual(t *vmiface.Thread, m *vmiface.Method, args ...vmiface.Value) (vmiface.Value, error) {
	if args[0].Ref() == vmiface.Null {
		return 0, errNullReceiver
	}
	if m.Access().Has(vmiface.Private) {
		return t.Invoke(m, args...)
	}
	target := t.Runtime().ClassOf(args[0].Ref()).Select(m)
	if target == nil {
		return 0, t.Raise(vmiface.Fault{Kind: vmiface.AbstractMethod, Method: m})
	}
	return t.Invoke(target, args...)
}

// appendArg adds a value to a list of interpreter slots.
func appendArg(slots []vmiface.Value, kind vmiface.Kind, value vmiface.Value) []vmiface.Value {
	if kind.Slots() == 2 {
		return append(slots, value, 0)
	}
	return append(slots, value)
}
