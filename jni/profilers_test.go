//go:build linux && (amd64 || arm64)

package jni_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jitvm/jitvm/internal/testprog"
	"github.com/jitvm/jitvm/vm"
)

// Here the profilers find threads in C, in callbacks, and in compiled code that runs inside a call of C.
func TestJNIUnderGosProfilers(t *testing.T) {
	home := testprog.JDKs(t)[0]
	functions, calls := build(t, home, "functions"), build(t, home, "bench")
	samples := testprog.UnderGosProfilers(t, func() {
		stdout, _ := functions.run(t, home, "Functions", vm.WithMode(vm.Compiled))
		require.Equal(t, functions.expected(t, "Functions"), stdout)
		stdout, _ = calls.run(t, home, "Sums")
		require.Equal(t, "101\n", stdout)
	})
	require.Positive(t, samples)
}
