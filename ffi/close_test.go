//go:build linux && (amd64 || arm64)

package ffi_test

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jitvm/jitvm/ffi"
)

// unmappedByFree is a size that glibc always maps by itself.
const unmappedByFree = 40 << 20

func TestAClosedArenasMemoryDoesNotFault(t *testing.T) {
	var arena ffi.Arena
	bytes, address, err := ffi.Alloc[byte](&arena, unmappedByFree)
	require.NoError(t, err)
	copy(bytes, "stale")
	arena.Close()
	assert.Empty(t, address.Text(), "the pages went back to the system")
	assert.Zero(t, ffi.View[byte](address, len(bytes))[len(bytes)-1])
}

func TestAnArenaUsesAClosedOnesMemoryAndZeroesIt(t *testing.T) {
	for _, size := range []int{0, 1, 17, 5000, 256<<10 - 1, 300_000} {
		var first, second ffi.Arena
		stale, firstAddress, err := ffi.Alloc[byte](&first, size)
		require.NoError(t, err)
		first.Close()
		copy(stale, strings.Repeat("x", size))

		fresh, secondAddress, err := ffi.Alloc[byte](&second, size)
		require.NoError(t, err)
		assert.Equal(t, firstAddress, secondAddress, size)
		assert.Zero(t, secondAddress%16, size)
		assert.True(t, slices.Equal(make([]byte, size), fresh), size)
		second.Close()
	}
}

func TestClosingAnArenaWhileCIsWorkingOnIt(t *testing.T) {
	qsort := ffi.Declare[func(base []int32, n, size uint, compare func(a, b *int32) int32)](libc, "qsort").Func()
	var arena ffi.Arena
	numbers, _, err := ffi.Alloc[int32](&arena, unmappedByFree/4)
	require.NoError(t, err)
	comparisons := 0
	qsort(numbers, 100, 4, func(a, b *int32) int32 {
		arena.Close()
		comparisons++
		return *a - *b
	})
	assert.GreaterOrEqual(t, comparisons, 99)
}

func TestClosingAnArenaWhileItCopiesText(t *testing.T) {
	text := strings.Repeat("x", unmappedByFree)
	var arena ffi.Arena
	var copier sync.WaitGroup
	copied := make(chan struct{})
	copier.Go(func() {
		_, err := arena.Text("first")
		close(copied)
		for err == nil {
			_, err = arena.Text(text)
		}
		assert.ErrorIs(t, err, ffi.ErrReleased)
	})
	<-copied
	arena.Close()
	copier.Wait()
}

func TestOnlyOneOfRacingFreesSucceeds(t *testing.T) {
	for range 2000 {
		upcall := must(ffi.NewUpcall(func() {}))
		var freed atomic.Int32
		var freers sync.WaitGroup
		for range 3 {
			freers.Go(func() {
				if upcall.Free() == nil {
					freed.Add(1)
				}
			})
		}
		freers.Wait()
		require.EqualValues(t, 1, freed.Load())
	}
}

func TestCallingAFreedUpcallLeavesTheProcessAlive(t *testing.T) {
	library := support(t)
	apply := ffi.Declare[func(ffi.Pointer, int) int](library, "apply").Func()
	onThreads := ffi.Declare[func(ffi.Pointer, int) int](library, "sum_on_threads").Func()
	var upcall *ffi.Upcall[func(int) int]
	upcall = must(ffi.NewUpcall(func(x int) int {
		assert.NoError(t, upcall.Free())
		return x
	}))
	stale := upcall.Pointer()
	assert.Equal(t, 8, apply(stale, 7), "an upcall may free itself")
	assert.PanicsWithValue(t, "C called an upcall that was freed", func() { apply(stale, 7) })
	assert.Zero(t, onThreads(stale, 10))
}
