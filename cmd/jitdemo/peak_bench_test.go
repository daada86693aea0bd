package main

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jitvm/jitvm/internal/dev/testprog"
)

// BenchmarkPeak reports the fastest round of work that lies mostly in libraries, as a multiple of C2's.
func BenchmarkPeak(b *testing.B) {
	const gson, rounds = "/usr/share/java/gson.jar", "100"
	if _, err := os.Stat(gson); err != nil {
		b.Skipf("needs Debian's libgoogle-gson-java: %v", err)
	}
	jitdemo, home, java := engines(b)
	suite := testprog.Compile(b, testprog.JDKs(b)[0], 17, "library", "-cp", gson, "-sourcepath", "../../testdata/bench")
	for _, p := range suite.Programs {
		b.Run(p.Name, func(b *testing.B) {
			program := []string{"-cp", suite.Jar + ":" + gson, p.Name, rounds}
			ours := fastestRound(b, p, append([]string{jitdemo, "run", "-jdk", home}, program...))
			b.ReportMetric(ours, "ns/op")
			b.ReportMetric(ours/fastestRound(b, p, append([]string{java}, program...)), "x-C2")
		})
	}
}

// BenchmarkCompileJavaBase reports the methods compiled in a second on one core, with loading and linking them.
func BenchmarkCompileJavaBase(b *testing.B) {
	jitdemo, home, _ := engines(b)
	cmd := exec.Command(jitdemo, "compile", "-jdk", home, "java.base")
	cmd.Env = append(os.Environ(), "GOMAXPROCS=1")
	start := time.Now()
	output, err := cmd.Output()
	took := time.Since(start)
	require.NoError(b, err)
	var methods int
	_, err = fmt.Sscanf(string(output), "%d compiled", &methods)
	require.NoError(b, err)
	b.ReportMetric(float64(took), "ns/op")
	b.ReportMetric(float64(methods)/took.Seconds(), "methods/s")
}
