package vm

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"

	"github.com/jitvm/jitvm/internal/java/cancel"
	"github.com/jitvm/jitvm/vmiface"
)

// Bind makes a Go function the code of a native method, which is named as for [VM.Methods]. It does not initialise the
// class.
//
// The function may start with a context.Context. It then takes the receiver, if there is one and it is wanted, and the
// arguments, converted as for [Func]. It returns the method's result, and may add an error. An error is thrown as a
// RuntimeException, or as the class that it names if it is an [*Exception]; errors.Is and errors.As find it again in what
// the Go caller gets. A panic passes all Java handlers and goes on in the Go caller; on a thread that Java code started,
// it is thrown as a java.lang.Error.
//
// The context ends with that of the Go caller, and when the VM is closed. Calls into the VM that are given this context
// run on the same Java thread, and so may take the monitors that it holds.
func (v *VM) Bind(name string, function any) error {
	f := reflect.ValueOf(function)
	sig, err := parseFunc(reflect.TypeOf(function))
	if err == nil && f.IsNil() {
		err = errors.New("the function is nil")
	}
	if err != nil {
		return fmt.Errorf("%T: %w", function, err)
	}
	return v.withThread(context.Background(), func(t *vmiface.Thread) error {
		methods, err := v.findMethods(t, name)
		if err != nil {
			return err
		}
		callbacks := map[*vmiface.Method]*callback{}
		m, err := choose(t, name, f.Type().String(), methods, func(m *vmiface.Method) (distance int, err error) {
			callbacks[m], distance, err = v.newCallback(t, m, sig, true)
			if distance != unfit && !m.Access().Has(vmiface.Native) {
				distance += 2 * hiddenDistance // so that it wins only to be named in the error below
			}
			return distance, err
		})
		if err != nil {
			return err
		}
		if !m.Access().Has(vmiface.Native) {
			return fmt.Errorf("%s is not native", describeMethod(m))
		}
		v.classes.Bind(m, func(t *vmiface.Thread, args []vmiface.Value) (vmiface.Value, error) {
			return callbacks[m].call(t, f, args)
		})
		return nil
	})
}

// A callback is a Go function type bound to a method that it implements.
type callback struct {
	vm *VM
	goSignature
	java    javaSignature
	skipped int // the slots of a receiver that the function does not take
	encode  encoder
}

// newCallback finds the conversions and their total distance. The callback is nil if the types do not fit.
func (v *VM) newCallback(t *vmiface.Thread, m *vmiface.Method, sig goSignature, offerReceiver bool) (c *callback, total int, err error) {
	c = &callback{vm: v, goSignature: sig}
	c.java, err = signatureOf(t, m)
	if err != nil {
		return nil, unfit, err
	}
	switch {
	case m.Access().Has(vmiface.Static):
	case offerReceiver && len(sig.params) > len(c.java.params):
		c.java.addReceiver(m.Class())
	default:
		c.skipped = 1
	}
	if len(sig.params) != len(c.java.params) || (sig.result == nil) != (c.java.result.Class == nil) {
		return nil, unfit, nil
	}
	if sig.result != nil {
		c.encode, total, err = v.trip(t).planner().encoder(sig.result, c.java.result)
		if c.encode == nil {
			return nil, unfit, err
		}
	}
	for i, param := range sig.params {
		distance, err := v.trip(t).decodable(c.java.params[i].Class, param)
		if distance == unfit {
			return nil, unfit, err
		}
		total += distance
	}
	return c, total, nil
}

func (c *callback) call(t *vmiface.Thread, f reflect.Value, args []vmiface.Value) (vmiface.Value, error) {
	in, loans, err := c.decodeArgs(t, args[c.skipped:])
	if err != nil {
		return 0, c.vm.throwMismatch(t, err)
	}
	out, err := c.runGo(t, f, in)
	for i := 0; err == nil && i < len(loans); i++ {
		err = c.vm.throwMismatch(t, loans[i].updateArray(t))
	}
	if err != nil {
		return 0, err
	}
	if c.hasError && !out[len(out)-1].IsNil() {
		if abort := cancel.CallbackFailed(t); abort != nil {
			return 0, abort
		}
		return 0, c.vm.throw(t, out[len(out)-1].Interface().(error))
	}
	if c.result == nil {
		return 0, nil
	}
	result, err := c.encode(c.vm.trip(t), out[0])
	return result, c.vm.throwMismatch(t, err)
}

// decodeArgs also returns the arrays of primitives that the function may write into.
func (c *callback) decodeArgs(t *vmiface.Thread, args []vmiface.Value) (in []reflect.Value, loans []loan, err error) {
	in = make([]reflect.Value, len(c.params))
	for i, param := range c.params {
		class := c.java.params[i].Class
		arg := args[0]
		in[i] = reflect.New(param).Elem()
		if err := c.vm.trip(t).decode(arg, class.Kind(), in[i]); err != nil {
			return nil, nil, err
		}
		if class.IsArray() && class.ElementKind() != vmiface.Reference && arg.Ref() != vmiface.Null && copiesBack(param, class) {
			loans = append(loans, c.vm.lend(in[i], arg.Ref()))
		}
		args = args[class.Kind().Slots():]
	}
	return in, loans, nil
}

// throwMismatch throws an error of conversion, and leaves any other as it is.
func (v *VM) throwMismatch(t *vmiface.Thread, err error) error {
	if err == nil || errors.Is(err, vmiface.ErrThrown) || errors.Is(err, vmiface.ErrUnwinding) {
		return err
	}
	if cancelled := t.Poll(); cancelled != nil {
		return cancelled
	}
	return v.classes.Throw(t, "java/lang/ClassCastException", err.Error())
}

// runGo calls the function, while collections go on without the thread.
func (c *callback) runGo(t *vmiface.Thread, f reflect.Value, in []reflect.Value) (out []reflect.Value, err error) {
	var failure *goPanic
	t.Blocking(func() {
		defer func() {
			if value := recover(); value != nil {
				failure = &goPanic{value, debug.Stack()}
			}
		}()
		if c.hasContext {
			scope := c.vm.openScope(t)
			defer scope.close()
			in = append([]reflect.Value{reflect.ValueOf(scope)}, in...)
		}
		if f.Type().IsVariadic() {
			out = f.CallSlice(in)
		} else {
			out = f.Call(in)
		}
	})
	switch caller := c.vm.idle.callerOf(t); {
	case failure != nil:
		return nil, c.vm.passPanic(t, failure)
	case caller != nil && caller.cause() != nil: // which the function may have seen before the thread was cancelled
		c.vm.cancel(caller)
	}
	return out, t.Poll()
}

// A goPanic is the abort that takes a callback's panic past the Java frames.
type goPanic struct {
	value any
	stack []byte
}

func (p *goPanic) Error() string { return fmt.Sprintf("panic in Go: %v\n%s", p.value, p.stack) }
