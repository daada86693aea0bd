package vm_test

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jitvm/jitvm/internal/dev/testprog"
	"github.com/jitvm/jitvm/vm"
)

// BenchmarkTwoThreads reports the work that two threads do on one heap, as a multiple of what one does in that time, and
// the same for HotSpot. The two take turns, and each figure is a median. The first program hardly allocates, and the others
// do little else.
func BenchmarkTwoThreads(b *testing.B) {
	const warmUp = 2
	testprog.NeedJDK(b)
	benchmarks, driver := testprog.Benchmarks(b).Jar, b.TempDir()
	output, err := exec.Command("javac", "-cp", benchmarks, "-d", driver, "../testdata/scaling/TwoThreads.java").CombinedOutput()
	require.NoError(b, err, "%s", output)
	classPath := benchmarks + string(filepath.ListSeparator) + driver

	for _, program := range []string{"NBody", "BinaryTrees", "ChainedMap", "Pipelines", "Strings"} {
		b.Run(program, func(b *testing.B) {
			v := must(vm.New(vm.WithClassPath(benchmarks, driver)))
			defer func() { require.NoError(b, v.Close()) }()
			speedUp := must(vm.Func[func(string) (float64, error)](v, "TwoThreads.speedUp"))
			java := exec.Command("java", "-XX:+UseG1GC", "-cp", classPath, "TwoThreads", program)
			requests, answers := must(java.StdinPipe()), must(java.StdoutPipe())
			require.NoError(b, java.Start())
			defer func() { require.NoError(b, errors.Join(requests.Close(), java.Wait())) }()

			var ours, theirs []float64
			turn := func() {
				ours, theirs = append(ours, must(speedUp(program))), append(theirs, 0)
				must(requests.Write([]byte{0}))
				must(fmt.Fscanln(answers, &theirs[len(theirs)-1]))
			}
			for range warmUp {
				turn()
			}
			for b.Loop() {
				turn()
			}
			b.ReportMetric(median(ours[warmUp:]), "speed-up")
			b.ReportMetric(median(theirs[warmUp:]), "java-speed-up")
		})
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
