//go:build long && linux && (amd64 || arm64)

package kernel_test

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jitvm/jitvm/internal/dev/testprog"
	"github.com/jitvm/jitvm/internal/java/jdk"
	"github.com/jitvm/jitvm/internal/java/kernel"
	"github.com/jitvm/jitvm/vm"
)

var caseCount = flag.Int("cases", 200, "how many random calls of each leaf to compare")

func TestLongLeavesOfEveryRelease(t *testing.T) {
	var present []kernel.Line
	homes := testprog.JDKs(t)
	for _, home := range homes {
		present = append(present, testLeaves(t, home, *caseCount)...)
	}
	for _, line := range kernel.Lines() {
		if line.HasLeaf && len(homes) == len(jdk.Supported()) {
			assert.Contains(t, present, line, "no release has this method")
		}
	}
}

// Here compiled code calls the leaves, and goes on in the method when they refuse. The output is that of HotSpot's interpreter.
func TestLongKernelsInCompiledCode(t *testing.T) {
	homes := testprog.JDKs(t)
	suite := testprog.Compile(t, homes[0], 17, "jdk")
	program := suite.Programs[slices.IndexFunc(suite.Programs, func(p testprog.Program) bool { return p.Name == "Kernels" })]
	for _, home := range homes {
		var output strings.Builder
		v, err := vm.New(vm.WithJDK(home.Dir), vm.WithClassPath(suite.Jar), vm.WithStdout(&output), vm.WithStress(vm.StressCompile))
		require.NoError(t, err)
		assert.NoError(t, v.RunMain(t.Context(), program.Name, nil))
		require.NoError(t, v.Close())
		assert.Equal(t, program.Output, output.String(), "release %d", home.Release)
	}
}
