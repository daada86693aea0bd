// Package ffi calls C from Go and Go from C, with no cgo, on linux/amd64 and linux/arm64.
//
// A [Downcall] is a C function with a Go function type. It is bound on first use, to machine code that is generated for
// its signature:
//
//	var (
//		libc   = ffi.Open("libc.so.6")
//		strlen = ffi.Declare[func(string) uint](libc, "strlen")
//	)
//
//	n := strlen.Func()("harbour")
//
// An [Upcall] is a Go closure as a C function pointer. A [Kind] gives the opaque pointers of a library an identity and
// a lifetime in Go, and an [Arena] holds temporary C memory.
//
// # Types
//
//	Go                                  C
//	bool, int8 ... uint64               _Bool, int8_t ... uint64_t
//	int, uint, uintptr                  long, size_t, uintptr_t (C's int is int32)
//	float32, float64, complex64, ...    float, double, float _Complex, ...
//	Pointer, unsafe.Pointer, *T         void *, T *
//	struct of these, and of arrays      the same struct, by value
//	string                              const char *, copied either way
//
// A downcall's parameters may also be:
//
//	[]T                                 T *, the first element; NULL for nil
//	func(...), *Upcall[F]               a function pointer; NULL for nil
//	*T, where T embeds Object           the object's pointer; NULL for nil
//	...any, at the end                  an ellipsis
//
// What a downcall passes is valid until it returns: C must not keep a Go pointer, a string or a func for longer.
//
// A downcall's results are, each if wanted and in this order: the C result; a [syscall.Errno], which is errno after the
// call, cleared before; and an error. The error reports that the function was not called, because it could not be bound
// or an argument was invalid. Without that result, such a call panics with the error.
//
// Importing this package makes a program dynamically linked. Nothing can check that a declaration matches the library,
// and a fault in C ends the process.
package ffi
