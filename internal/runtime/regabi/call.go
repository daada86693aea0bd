package regabi

import (
	"reflect"
	"runtime"
	"unsafe"
)

// A Func is a Go function that can be called with its arguments in Registers.
type Func struct {
	Signature
	value  reflect.Value
	direct anyFunc // or nil
}

// anyFunc is the type as which a function is called. A callee ignores the registers that it has no parameter for, and the
// caller the results that were not set.
type anyFunc func(a, b, c, d, e, f, g, h, i uint64, j, k, l, m, n, o, p, q float64) results

// A struct's fields are returned as separate results would be.
type results struct {
	a, b, c, d, e, f, g, h, i uint64
	j, k, l, m, n, o, p, q    float64
}

// FuncOf prepares calls of a function that has the signature.
func FuncOf(s Signature, function reflect.Value) *Func {
	f := &Func{Signature: s, value: function}
	if s.Params.fitsRegisters() && s.resultsFitRegisters() && conventionHolds() {
		held := reflect.New(function.Type())
		held.Elem().Set(function)
		f.direct = *(*anyFunc)(held.UnsafePointer())
	}
	return f
}

// Call calls the function with the arguments in r, which the caller keeps alive, and leaves its results there. The pointers
// among them are also put into kept, which must have room.
func (f *Func) Call(r *Registers, kept []Pointer) error {
	if f.direct != nil {
		return f.callDirect(r, kept)
	}
	args := make([]reflect.Value, len(f.Params.Types))
	for i := range args {
		args[i] = f.Params.get(r, i)
	}
	results := f.value.Call(args)
	for i := range f.Results.Types {
		f.Results.put(r, i, results[i])
	}
	for i, word := range f.Results.Pointers {
		kept[i] = PointerIn(&r.Ints[word])
	}
	var err error
	if f.HasError {
		err, _ = results[len(results)-1].Interface().(error)
	}
	runtime.KeepAlive(results)
	return err
}

// callDirect calls nothing between the callee's return and the typed stores of its pointers. The goroutine can then stop
// only by a signal, after which Go's collector takes any word of this frame for a possible pointer.
//
//go:nocheckptr
//go:norace
func (f *Func) callDirect(r *Registers, kept []Pointer) (err error) {
	w, x := &r.Ints, (*[floatRegs]float64)(unsafe.Pointer(&r.Floats))
	got := f.direct(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7])
	words := (*[intRegs]uint64)(unsafe.Pointer(&got))
	for i, word := range f.Results.Pointers {
		kept[i] = *(*Pointer)(unsafe.Pointer(&words[word]))
	}
	if f.HasError {
		err = *(*error)(unsafe.Pointer(&words[f.Results.ints]))
	}
	// A word at a time, since a wider load would wait for the stores that have just spilled the results.
	for i := range f.Results.ints {
		w[i] = words[i]
	}
	for i := range f.Results.floats {
		x[i] = (*[floatRegs]float64)(unsafe.Pointer(&got.j))[i]
	}
	return err
}
