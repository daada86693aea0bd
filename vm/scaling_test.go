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
// do little else. "apart" is the same figure for two VMs that share nothing, which is as much as the machine allows.
func BenchmarkTwoThreads(b *testing.B) {
	const warmUp = 2
	testprog.NeedJDK(b)
	benchmarks, driver := testprog.Benchmarks(b).Jar, b.TempDir()
	output, err := exec.Command("javac", "-cp", benchmarks, "-d", driver, "../testdata/scaling/TwoThreads.java").CombinedOutput()
	require.NoError(b, err, "%s", output)
	classPath := benchmarks + string(filepath.ListSeparator) + driver

	for _, program := range []string{"NBody", "BinaryTrees", "ChainedMap", "Pipelines", "Strings"} {
		b.Run(program, func(b *testing.B) {
			v, other := must(vm.New(vm.WithClassPath(benchmarks, driver))), must(vm.New(vm.WithClassPath(benchmarks, driver)))
			defer func() { require.NoError(b, errors.Join(v.Close(), other.Close())) }()
			first, second := timer(v, program), timer(other, program)
			speedUp := must(vm.Func[func(string) (float64, error)](v, "TwoThreads.speedUp"))
			java := exec.Command("java", "-XX:+UseG1GC", "-cp", classPath, "TwoThreads", program)
			requests, answers := must(java.StdinPipe()), must(java.StdoutPipe())
			require.NoError(b, java.Start())
			defer func() { require.NoError(b, errors.Join(requests.Close(), java.Wait())) }()

			var ours, theirs, apart []float64
			turn := func() {
				ours, theirs = append(ours, must(speedUp(program))), append(theirs, 0)
				must(requests.Write([]byte{0}))
				must(fmt.Fscanln(answers, &theirs[len(theirs)-1]))
				apart = append(apart, speedUpApart(first, second))
			}
			for range warmUp {
				turn()
			}
			for b.Loop() {
				turn()
			}
			b.ReportMetric(median(ours[warmUp:]), "speed-up")
			b.ReportMetric(median(theirs[warmUp:]), "java-speed-up")
			b.ReportMetric(median(apart[warmUp:]), "apart-speed-up")
		})
	}
}

// timer returns a function that times a program on one thread.
func timer(v *vm.VM, program string) func() int64 {
	checksum := must(must(vm.Func[func(string) (int64, error)](v, "TwoThreads.checksum"))(program))
	alone := must(vm.Func[func(string, int64) (int64, error)](v, "TwoThreads.alone"))
	return func() int64 { return must(alone(program, checksum)) }
}

func speedUpApart(first, second func() int64) float64 {
	one := first()
	beside := make(chan int64)
	go func() { beside <- second() }()
	return 2 * float64(one) / float64(max(first(), <-beside))
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
