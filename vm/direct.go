package vm

import (
	"context"
	"reflect"
	"slices"

	"github.com/jitvm/jitvm/vmiface"
)

// A function that reflect makes allocates at each call, and takes longer than a small method does. So the commonest
// types for such methods have closures of their own: a static method with a number for a result, and up to three
// arguments of one numeric type.

type number interface {
	int | int32 | int64 | float64
}

// direct returns a function that uses no reflection, or the zero Value if there is none for this type.
func (c *call) direct(goType reflect.Type) reflect.Value {
	if c.method == nil || !c.method.Access().Has(vmiface.Static) || c.result == nil || primitiveOf(c.result) != c.method.Result() {
		return reflect.Value{}
	}
	for i, param := range c.params {
		if primitiveOf(param) != c.method.Params()[i] {
			return reflect.Value{}
		}
	}
	for _, f := range slices.Concat(directFrom[int](c), directFrom[int32](c), directFrom[int64](c), directFrom[float64](c)) {
		if f := reflect.ValueOf(f); f.CanConvert(goType) {
			return f.Convert(goType)
		}
	}
	return reflect.Value{}
}

func directFrom[A number](c *call) []any {
	if len(c.params) > 0 && c.params[0] != reflect.TypeFor[A]() {
		return nil
	}
	return slices.Concat(directs[A, int](c), directs[A, int32](c), directs[A, int64](c), directs[A, float64](c))
}

func directs[A, R number](c *call) []any {
	type ctx = context.Context
	none := context.Background()
	return []any{
		func() (R, error) { return callDirect[A, R](none, c) },
		func(x A) (R, error) { return callDirect[A, R](none, c, x) },
		func(x, y A) (R, error) { return callDirect[A, R](none, c, x, y) },
		func(x, y, z A) (R, error) { return callDirect[A, R](none, c, x, y, z) },
		func(ctx ctx) (R, error) { return callDirect[A, R](ctx, c) },
		func(ctx ctx, x A) (R, error) { return callDirect[A, R](ctx, c, x) },
		func(ctx ctx, x, y A) (R, error) { return callDirect[A, R](ctx, c, x, y) },
		func(ctx ctx, x, y, z A) (R, error) { return callDirect[A, R](ctx, c, x, y, z) },
	}
}

func callDirect[A, R number](ctx context.Context, c *call, args ...A) (R, error) {
	m := c.method
	var slots [6]vmiface.Value
	for i, arg := range args {
		switch kind := m.Params()[0]; {
		case kind == vmiface.Double:
			slots[2*i] = vmiface.DoubleValue(float64(arg))
		case kind == vmiface.Long:
			slots[2*i] = vmiface.LongValue(int64(arg))
		case A(int32(arg)) != arg:
			return 0, errArgument(i, errRange(int64(arg)))
		default:
			slots[i] = vmiface.IntValue(int32(arg))
		}
	}
	var result vmiface.Value
	err := c.vm.withThread(ctx, func(t *vmiface.Thread) (err error) {
		result, err = invokeStatic(t, m, slots[:m.ArgSlots()]...)
		return err
	})
	switch {
	case err != nil:
		return 0, err
	case m.Result() == vmiface.Double:
		return R(result.Double()), nil
	case m.Result() == vmiface.Long:
		return R(result.Long()), nil
	}
	return R(result.Int()), nil
}
