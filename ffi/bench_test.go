//go:build cgo && linux && (amd64 || arm64)

package ffi_test

import (
	"testing"

	"github.com/ebitengine/purego"

	"github.com/jitvm/jitvm/ffi"
	"github.com/jitvm/jitvm/internal/cgobench"
)

// BenchmarkDowncall calls libc's labs in each way, and reports the time as a multiple of cgo's and purego's too.
func BenchmarkDowncall(b *testing.B) {
	var viaPurego func(int) int
	purego.RegisterFunc(&viaPurego, uintptr(must(libc.Symbol("labs"))))
	safe, leaf := ffi.Declare[func(int) int](libc, "labs"), ffi.Declare[func(int) int](libc, "labs", ffi.Leaf)
	times := map[string]float64{}
	for _, way := range []struct {
		name string
		labs func(int) int
	}{{"cgo", cgobench.Labs}, {"purego", viaPurego}, {"safe", safe.Func()}, {"leaf", leaf.Func()}} {
		b.Run(way.name, func(b *testing.B) {
			b.ReportAllocs()
			labs := way.labs
			for i := range b.N {
				if labs(-i) != i {
					b.Fatal("wrong result")
				}
			}
			times[way.name] = float64(b.Elapsed()) / float64(b.N)
			for _, peer := range []string{"cgo", "purego"} {
				if times[peer] > 0 {
					b.ReportMetric(times[way.name]/times[peer], "x-"+peer)
				}
			}
		})
	}
}

// BenchmarkUpcall has bsearch call a comparator once.
func BenchmarkUpcall(b *testing.B) {
	bsearch := ffi.Declare[func(key, base ffi.Pointer, n, size uint, compare ffi.Pointer) ffi.Pointer](libc, "bsearch").Func()
	compare := func(a, b ffi.Pointer) int32 { return int32(a - b) }
	upcall := must(ffi.NewUpcall(compare))
	defer upcall.Free()
	for _, way := range []struct {
		name    string
		compare ffi.Pointer
	}{{"purego", ffi.Pointer(purego.NewCallback(compare))}, {"ffi", upcall.Pointer()}} {
		b.Run(way.name, func(b *testing.B) {
			b.ReportAllocs()
			for range b.N {
				if bsearch(8, 8, 1, 1, way.compare) != 8 {
					b.Fatal("wrong result")
				}
			}
		})
	}
}
