package vm_test

import (
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jitvm/jitvm/internal/dev/testprog"
	"github.com/jitvm/jitvm/vm"
)

// BenchmarkTwoThreads reports the work that two threads do on one heap, as a multiple of what one does in that time, and
// the same for HotSpot. The first program hardly allocates, and the others do little else.
func BenchmarkTwoThreads(b *testing.B) {
	const turns = 12
	testprog.NeedJDK(b)
	benchmarks, driver := testprog.Benchmarks(b).Jar, b.TempDir()
	output, err := exec.Command("javac", "-cp", benchmarks, "-d", driver, "../testdata/scaling/TwoThreads.java").CombinedOutput()
	require.NoError(b, err, "%s", output)
	classPath := benchmarks + string(filepath.ListSeparator) + driver

	for _, program := range []string{"NBody", "BinaryTrees", "ChainedMap", "Pipelines", "Strings"} {
		b.Run(program, func(b *testing.B) {
			var ours, theirs float64
			for b.Loop() {
				v := must(vm.New(vm.WithClassPath(benchmarks, driver)))
				ours += must(must(vm.Func[func(string, int32) (float64, error)](v, "TwoThreads.speedUp"))(program, turns))
				require.NoError(b, v.Close())
				printed := must(exec.Command("java", "-XX:+UseG1GC", "-cp", classPath, "TwoThreads", program, strconv.Itoa(turns)).Output())
				theirs += must(strconv.ParseFloat(strings.TrimSpace(string(printed)), 64))
			}
			b.ReportMetric(ours/float64(b.N), "speed-up")
			b.ReportMetric(theirs/float64(b.N), "java-speed-up")
		})
	}
}
