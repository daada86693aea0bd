//go:build linux && (amd64 || arm64)

package ffi_test

import (
	"fmt"
	"syscall"

	"github.com/jitvm/jitvm/ffi"
)

var (
	libc   = ffi.Open("libc.so.6")
	strlen = ffi.Declare[func(string) uint](libc, "strlen", ffi.Leaf)
	qsort  = ffi.Declare[func(base []int32, n, size uint, compare func(a, b *int32) int32)](libc, "qsort")
)

func Example() {
	fmt.Println(strlen.Func()("harbour"))

	numbers := []int32{4, -9, 31, 0, 17}
	qsort.Func()(numbers, uint(len(numbers)), 4, func(a, b *int32) int32 { return *b - *a })
	fmt.Println(numbers)
	// Output:
	// 7
	// [31 17 4 0 -9]
}

func ExampleDeclare() {
	type quotient struct{ Quot, Rem int32 }
	div := ffi.Declare[func(a, b int32) quotient](libc, "div")
	fmt.Println(div.Func()(17, 5))

	chdir := ffi.Declare[func(string) (int32, syscall.Errno)](libc, "chdir")
	fmt.Println(chdir.Func()("/no/such/directory"))

	snprintf := ffi.Declare[func([]byte, uint, string, ...any) int32](libc, "snprintf")
	buffer := make([]byte, 32)
	n := snprintf.Func()(buffer, 32, "%s is %.2f", "e", 2.718)
	fmt.Println(string(buffer[:n]))
	// Output:
	// {3 2}
	// -1 no such file or directory
	// e is 2.72
}

func ExampleNewUpcall() {
	type start = func(ffi.Pointer) ffi.Pointer
	create := ffi.Declare[func(thread *uint, attributes ffi.Pointer, f *ffi.Upcall[start], arg ffi.Pointer) int32](libc, "pthread_create")
	join := ffi.Declare[func(thread uint, result *ffi.Pointer) int32](libc, "pthread_join")

	greet, err := ffi.NewUpcall(func(ffi.Pointer) ffi.Pointer {
		fmt.Println("on a thread of C's")
		return 0
	})
	if err != nil {
		panic(err)
	}
	defer greet.Free()
	var thread uint
	create.Func()(&thread, 0, greet, 0)
	join.Func()(thread, nil)
	// Output: on a thread of C's
}

func ExampleKind() {
	type file struct{ ffi.Object }
	fopen := ffi.Declare[func(path, mode string) ffi.Pointer](libc, "fopen")
	fclose := ffi.Declare[func(ffi.Pointer) error](libc, "fclose")
	fgetc := ffi.Declare[func(*file) (int32, error)](libc, "fgetc")
	files := ffi.NewKind[file](nil, fclose.Func())

	f, _ := files.Adopt(fopen.Func()("/dev/zero", "r"))
	fmt.Println(fgetc.Func()(f))
	f.Release() // or just drop it
	_, err := fgetc.Func()(f)
	fmt.Println(err != nil)
	// Output:
	// 0 <nil>
	// true
}

func ExampleArena() {
	strtok := ffi.Declare[func(text ffi.Pointer, separators string) string](libc, "strtok")

	var arena ffi.Arena
	defer arena.Close()
	text, _ := arena.Text("north,east") // strtok keeps the pointer between calls
	fmt.Println(strtok.Func()(text, ","), strtok.Func()(0, ","))
	// Output: north east
}
