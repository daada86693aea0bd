package vm

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/vmiface"
)

// Func returns a Go function that calls a static method, named as for [VM.Methods]. F's parameters choose among
// overloads. F may start with a context.Context, whose end stops the call; it returns an error, after the method's
// result if that is wanted. A Java exception is an [*Exception]. Any number of goroutines may call the function at once.
//
//	Go                 Java
//	bool               boolean
//	byte, int8         byte
//	uint16             char
//	int16              short
//	int32, int         int
//	int64              long
//	float32, float64   float, double
//	string             String; as an argument also CharSequence and Object
//	[]T                T[]
//
// Values are copied. What the method writes into an array of primitives is copied back into the slice. A nil slice is
// passed as an empty array, and null comes back as "" or nil.
func Func[F any](v *VM, name string) (F, error) {
	var f F
	c, err := newCall(v, reflect.TypeFor[F]())
	if err != nil {
		return f, fmt.Errorf("%v: %w", reflect.TypeFor[F](), err)
	}
	methods, err := v.Methods(context.Background(), name)
	if err != nil {
		return f, err
	}
	if c.method, err = chooseStatic(name, c.goType.String(), methods, c.fit); err != nil {
		return f, err
	}
	return reflect.MakeFunc(c.goType, c.call).Interface().(F), nil
}

// A call is a Go function type bound to a method.
type call struct {
	vm         *VM
	goType     reflect.Type
	hasContext bool
	params     []string // descriptors
	result     string   // a descriptor, or empty if no result is wanted
	method     *vmiface.Method
}

func newCall(v *VM, f reflect.Type) (*call, error) {
	if f.Kind() != reflect.Func || f.NumOut() == 0 || f.NumOut() > 2 || f.Out(f.NumOut()-1) != reflect.TypeFor[error]() {
		return nil, errors.New("not a function that returns an error, or a result and an error")
	}
	c := &call{vm: v, goType: f}
	for i := range f.NumIn() {
		switch descriptor := descriptorOf(f.In(i)); {
		case i == 0 && f.In(0) == reflect.TypeFor[context.Context]():
			c.hasContext = true
		case descriptor == "":
			return nil, fmt.Errorf("no Java type corresponds to %v", f.In(i))
		default:
			c.params = append(c.params, descriptor)
		}
	}
	if f.NumOut() == 2 {
		if c.result = descriptorOf(f.Out(0)); c.result == "" {
			return nil, fmt.Errorf("no Java type corresponds to %v", f.Out(0))
		}
	}
	return c, nil
}

func (c *call) fit(m *vmiface.Method) (distance int) {
	params, result, _ := bytecode.ParseMethod(m.Descriptor()) // the loader has checked it
	if len(params) != len(c.params) || c.result != "" && c.result != result {
		return -1
	}
	for i, given := range c.params {
		switch wanted := params[i]; {
		case wanted == given:
		case wanted == "Ljava/lang/CharSequence;" && given == stringType:
			distance++
		case wanted == objectType && len(given) > 1:
			distance += 2
		default:
			return -1
		}
	}
	return distance
}

func (c *call) call(in []reflect.Value) []reflect.Value {
	ctx := context.Background()
	if c.hasContext {
		ctx, in = in[0].Interface().(context.Context), in[1:]
	}
	var out []reflect.Value
	if c.result != "" {
		out = append(out, reflect.New(c.goType.Out(0)).Elem())
	}
	err := c.vm.withThread(ctx, func(t *vmiface.Thread) error {
		result, err := c.invoke(t, in)
		if err == nil && c.result != "" {
			c.vm.fromJava(result, out[0])
		}
		return err
	})
	return append(out, reflect.ValueOf(&err).Elem())
}

func (c *call) invoke(t *vmiface.Thread, in []reflect.Value) (vmiface.Value, error) {
	kinds := c.method.Params()
	slots := make([]vmiface.Value, 0, c.method.ArgSlots())
	for i, arg := range in {
		value, err := c.vm.toJava(t, arg)
		if err != nil {
			return 0, err
		}
		slots = appendArg(slots, kinds[i], value)
	}
	result, err := invokeStatic(t, c.method, slots...)
	for i, arg := range in {
		if len(c.params[i]) == len("[I") && strings.HasPrefix(c.params[i], "[") {
			c.vm.fromArray(slots[0].Ref(), arg)
		}
		slots = slots[kinds[i].Slots():]
	}
	return result, err
}
