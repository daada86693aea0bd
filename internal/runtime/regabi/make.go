package regabi

import (
	"reflect"
	"runtime"
	"slices"
	"sync"
	"unsafe"
)

// A Body does the work of a function from Make. It finds the arguments in the registers, and leaves the results there.
//
// It must call done, if that is not nil, while it still keeps alive whatever the results point to.
type Body func(r *Registers, done func()) error

// A Signature is the type of a function whose final error, if it has one, travels apart from its other results.
type Signature struct {
	Params, Results Layout
	HasError        bool
	// KeepsResult says that the results hold one pointer, which the body gives by ReturnPointer or ReturnString.
	KeepsResult bool
}

var errorType = reflect.TypeFor[error]()

// SignatureOf places a function's parameters and results, and reports whether Registers has room for them.
func SignatureOf(t reflect.Type) (s Signature, ok bool) {
	results := slices.Collect(t.Outs())
	if last := len(results) - 1; last >= 0 && results[last] == errorType {
		s.HasError, results = true, results[:last]
	}
	params, paramsFit := LayOut(slices.Collect(t.Ins()))
	others, resultsFit := LayOut(results)
	s.Params, s.Results = params, others
	return s, paramsFit && resultsFit
}

func (s *Signature) resultsFitRegisters() bool {
	const errorWords = 2
	return s.Results.fitsRegisters() && (!s.HasError || s.Results.ints+errorWords <= intRegs)
}

// Make returns a function of the type F, which has the signature. If the body fails, the function returns zeros and that error,
// or panics with it if it has no error result. It allocates nothing, unless it must fall back on reflect, as it also does for
// results that hold pointers and are not kept.
func Make[F any](s Signature, body Body) F {
	return MakeValue(reflect.TypeFor[F](), s, body).Interface().(F)
}

// MakeValue is Make for a type that is known only at run time.
func MakeValue(t reflect.Type, s Signature, body Body) reflect.Value {
	if !s.Params.canGather() || !s.resultsFitRegisters() || len(s.Results.Pointers) > 0 && !s.KeepsResult || !conventionHolds() {
		return reflect.MakeFunc(t, s.byReflection(body))
	}
	function := makeDirect[func()](s, body)
	return reflect.NewAt(t, unsafe.Pointer(&function)).Elem()
}

// A closure is what a Go function value points to. The assembly reads it.
type closure struct {
	code uintptr
	// masks has all ones for each integer register that holds a pointer.
	masks [intRegs]uint64
	body  Body
	// errorAt is the first of the two integer registers of the error.
	errorAt       int
	hasError      bool
	hasFloats     bool // among the arguments
	hasFewResults bool // no more than four integer words, the error's included, and one float
	// gathering is set in place of masks if the arguments are too many for the registers.
	gathering *gathering
}

func makeDirect[F any](s Signature, body Body) F {
	c := &closure{code: entryAddress(), body: body, errorAt: s.Results.ints, hasError: s.HasError}
	c.hasFloats, c.hasFewResults = s.Params.floats > 0, s.Results.ints <= 2 && s.Results.floats <= 1
	if s.Params.fitsRegisters() {
		for _, i := range s.Params.Pointers {
			c.masks[i] = ^uint64(0)
		}
	} else {
		c.gathering = s.Params.gathering()
	}
	return *(*F)(unsafe.Pointer(&c))
}

// fail is what the assembly calls after the body has failed.
func fail(c *closure, r *Registers, err error) {
	if !c.hasError {
		panic(err)
	}
	*r = Registers{}
}

func (s Signature) byReflection(body Body) func([]reflect.Value) []reflect.Value {
	return func(args []reflect.Value) []reflect.Value {
		r := &new(frame).registers
		for i, arg := range args {
			s.Params.put(r, i, arg)
		}
		results := make([]reflect.Value, len(s.Results.Types))
		for i, t := range s.Results.Types {
			results[i] = reflect.Zero(t)
		}
		err := body(r, func() {
			for i := range results {
				results[i] = s.Results.get(r, i)
			}
		})
		runtime.KeepAlive(args)
		if s.HasError {
			return append(results, reflect.ValueOf(&err).Elem())
		}
		if err != nil {
			panic(err)
		}
		return results
	}
}

// conventionHolds tries a call with every register and some stack in use, since Go may change its convention in any release.
var conventionHolds = sync.OnceValue(func() bool {
	type probe func(a, b, c, d, e, f, g, h, i uint64, j, k, l, m, n, o, p, q float64, r, s, t, u, v, w, x uint64, y, z uint8) (uint64, float64, error)
	if entryAddress() == 0 {
		return false
	}
	s, _ := SignatureOf(reflect.TypeFor[probe]())
	var seen Registers
	i, f, err := makeDirect[probe](s, func(r *Registers, _ func()) error {
		seen = *r
		r.Ints[0], r.Floats[0] = r.Ints[intRegs-1], r.Floats[floatRegs-1]
		return nil
	})(1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 13, 14, 15, 16, 17, 18)
	for word := range s.Params.ints {
		if uint8(seen.Ints[word]) != uint8(word+1) {
			return false
		}
	}
	return i == 9 && f == 8 && err == nil
})
