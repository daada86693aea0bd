//go:build linux && (amd64 || arm64)

package ffi

import (
	"fmt"
	"reflect"
	"strings"
	"sync"
	"unsafe"

	"github.com/jitvm/jitvm/internal/cabi"
	"github.com/jitvm/jitvm/internal/mem"
)

// A Pointer is an address in C's memory.
type Pointer uintptr

// Text copies the NUL-terminated string at p. Null gives "".
func (p Pointer) Text() string { return cabi.String(mem.Addr(p)) }

// View returns the n values at p, without copying them. Null gives nil.
func View[T any](p Pointer, n int) []T {
	if p == 0 {
		return nil
	}
	return unsafe.Slice((*T)(cabi.Pointer(mem.Addr(p))), n)
}

var (
	libc   = Open("libc.so.6")
	calloc = Declare[func(count, size uint) (Pointer, error)](libc, "calloc")
	free   = Declare[func(Pointer)](libc, "free")
)

// An Arena holds C memory until it is closed. C may keep pointers into it between calls; it must hold no pointer to Go's
// memory. The zero Arena is ready for use, by any number of goroutines.
type Arena struct {
	mu     sync.Mutex
	blocks []Pointer
	closed bool
}

// Alloc returns n zeroed values of T in the arena, and their address.
func Alloc[T any](a *Arena, n int) ([]T, Pointer, error) {
	if err := checkMemory(reflect.TypeFor[T]()); err != nil {
		return nil, 0, fmt.Errorf("ffi: arena: %w", err)
	}
	if n < 0 {
		return nil, 0, fmt.Errorf("ffi: arena: cannot allocate %d values", n)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.closed {
		return nil, 0, fmt.Errorf("ffi: arena: %w", ErrReleased)
	}
	p, err := calloc.Func()(uint(max(n, 1)), uint(max(mem.SizeOf[T](), 1)))
	if err != nil {
		return nil, 0, err
	}
	if p == 0 {
		return nil, 0, fmt.Errorf("ffi: arena: no memory for %d values of %v", n, reflect.TypeFor[T]())
	}
	a.blocks = append(a.blocks, p)
	return View[T](p, n), p, nil
}

// Text copies a string into the arena, with a NUL at its end.
func (a *Arena) Text(s string) (Pointer, error) {
	if strings.IndexByte(s, 0) >= 0 {
		return 0, fmt.Errorf("ffi: arena: %w", errNUL)
	}
	bytes, p, err := Alloc[byte](a, len(s)+1)
	copy(bytes, s)
	return p, err
}

// Close frees the arena's memory, after which no slice of it may be used. Closing it again does nothing.
func (a *Arena) Close() {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, p := range a.blocks {
		free.Func()(p)
	}
	a.blocks, a.closed = nil, true
}
