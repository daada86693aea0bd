package vm

import (
	"context"
	"unsafe"
)

// This file looks at the words of Go's values, where reflect would take as long as a short call.

// holdsNil reports whether an interface is nil or holds a nil pointer.
func holdsNil(value any) bool { return (*[2]unsafe.Pointer)(unsafe.Pointer(&value))[1] == nil }

// addressOf returns where a string's bytes lie. That of a constant is the same at each use.
func addressOf(s string) uint64 { return uint64(uintptr(unsafe.Pointer(unsafe.StringData(s)))) }

// isSameContext is like ==, but calls nothing and cannot panic. It may miss that two contexts are equal.
func isSameContext(a, b context.Context) bool {
	x, y := (*[2]unsafe.Pointer)(unsafe.Pointer(&a)), (*[2]unsafe.Pointer)(unsafe.Pointer(&b))
	return x[0] == y[0] && x[1] == y[1]
}

// wordsOf returns the word that tells an Instance's type, and the Object that it is if that type is a handle.
func wordsOf(instance Instance) (held uint64, o *Object) {
	words := (*struct {
		held uint64
		data *Object
	})(unsafe.Pointer(&instance))
	return words.held, words.data
}
