//go:build linux && (amd64 || arm64)

package ffi

import (
	"fmt"
	"reflect"
	"slices"
	"sync"
)

// maxArguments is the most parameters and results that reflect.FuncOf takes.
const maxArguments = 128

// variadic returns a function that binds the target anew for each list of argument types that it is called with.
func (t target) variadic(declared reflect.Type) reflect.Value {
	var shapes sync.Map // from a function type without an ellipsis to its reflect.Value
	results := slices.Collect(declared.Outs())
	shapeFor := func(args []reflect.Value) (reflect.Value, error) {
		if len(args)+len(results) > maxArguments {
			return reflect.Value{}, fmt.Errorf("%d arguments are more than %d", len(args), maxArguments-len(results))
		}
		params := make([]reflect.Type, len(args))
		for i, arg := range args {
			params[i] = arg.Type()
		}
		shape := reflect.FuncOf(params, results, false)
		if function, ok := shapes.Load(shape); ok {
			return function.(reflect.Value), nil
		}
		s, err := downcallSignature(shape)
		if err != nil {
			return reflect.Value{}, err
		}
		function, err := t.function(s)
		if err == nil {
			shapes.Store(shape, function)
		}
		return function, err
	}
	return reflect.MakeFunc(declared, func(args []reflect.Value) []reflect.Value {
		args, rest := slices.Clip(args[:len(args)-1]), args[len(args)-1]
		for i := range rest.Len() {
			args = append(args, promote(rest.Index(i).Elem()))
		}
		function, err := shapeFor(args)
		if err != nil {
			return refuse(declared, fmt.Errorf("ffi: %s: %w", t.name, err))
		}
		return function.Call(args)
	})
}

// promote applies C's default argument promotions. Small integers are widened in any call.
func promote(arg reflect.Value) reflect.Value {
	switch arg.Kind() {
	case reflect.Invalid:
		return reflect.ValueOf(Pointer(0))
	case reflect.Float32:
		return reflect.ValueOf(arg.Float())
	}
	return arg
}
