//go:build linux && (amd64 || arm64)

package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jitvm/jitvm/internal/testprog"
	"github.com/jitvm/jitvm/vm"
	"github.com/jitvm/jitvm/vmiface"
)

func runProgram(t *testing.T, jar string, p testprog.Program, options ...vm.Option) *vm.VM {
	var out strings.Builder
	v, err := vm.New(append(options, vm.WithCompiler(Compiler{}), vm.WithClassPath(jar), vm.WithStdout(&out))...)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, v.Close()) })
	v.Runtime().Listen(func(e vmiface.Event) {
		if e.Kind == vmiface.Declined || e.Kind == vmiface.Failed {
			t.Errorf("%v: %s", e.Request.Method, e.Reason)
		}
	})
	require.NoError(t, v.RunMain(t.Context(), p.Name, nil))
	require.Equal(t, p.Output, out.String())
	return v
}

func TestProgramsRunCompiled(t *testing.T) {
	suite := testprog.Programs(t)
	for _, p := range suite.Programs {
		t.Run(p.Name, func(t *testing.T) {
			require.Positive(t, runProgram(t, suite.Jar, p, vm.WithMode(vm.Compiled)).Stats().Compiled)
		})
	}
}

// Here loops are entered from the interpreter, frames are scanned with no maps, and code is freed under its callers.
func TestProgramsRunTieredUnderStress(t *testing.T) {
	suite := testprog.Programs(t)
	for _, p := range suite.Programs {
		if slices.Contains([]string{"ChangingBehaviour", "ExceptionFlow", "ThreadCoordination"}, p.Name) {
			t.Run(p.Name, func(t *testing.T) { runProgram(t, suite.Jar, p, vm.WithStress(vm.StressGC|vm.StressEvict)) })
		}
	}
}
