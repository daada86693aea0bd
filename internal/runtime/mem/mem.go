// Package mem gives typed access to memory outside Go's heap.
package mem

import "unsafe"

// CacheLine is the size of a line of the cache, on nearly all processors.
const CacheLine = 64

// Addr is an address that Go's collector does not manage.
type Addr uintptr

// Add returns the address n bytes further on.
func (a Addr) Add(n int) Addr { return a + Addr(n) }

// At views the memory at a as a T, which must hold no pointer into Go's heap. The memory may be that of a Go object which
// something else keeps alive, such as a thread's saved references.
//
//go:nocheckptr
func At[T any](a Addr) *T { return (*T)(unsafe.Add(nil, a)) }

// Slice views the memory at a as n values of T.
func Slice[T any](a Addr, n int) []T { return unsafe.Slice(At[T](a), n) }

// Of returns the address of a view.
func Of[T any](p *T) Addr { return Addr(unsafe.Pointer(p)) }

// SizeOf returns the bytes that a T takes.
func SizeOf[T any]() int {
	var v T
	return int(unsafe.Sizeof(v))
}

// AlignUp rounds n up to a multiple of unit, a power of two.
func AlignUp(n, unit int) int { return (n + unit - 1) &^ (unit - 1) }
