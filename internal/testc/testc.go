// Package testc compiles C libraries for tests, for the target that the test runs on.
package testc

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
)

// Need skips the test if err says that something it needs is missing, or fails it under CI=true.
func Need(t testing.TB, what string, err error) {
	t.Helper()
	if err != nil {
		require.NotEqual(t, "true", os.Getenv("CI"), "CI needs %s: %v", what, err)
		t.Skipf("needs %s: %v", what, err)
	}
}

// Library builds a shared library with the given file name in a temporary directory, and returns its path. The
// arguments are gcc's.
func Library(t testing.TB, name string, args ...string) string {
	t.Helper()
	gcc := map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH] + "-linux-gnu-gcc"
	_, err := exec.LookPath(gcc)
	Need(t, gcc, err)
	path := filepath.Join(t.TempDir(), name)
	out, err := exec.Command(gcc, append([]string{"-shared", "-fPIC", "-pthread", "-Wall", "-o", path}, args...)...).CombinedOutput()
	require.NoError(t, err, "%s", out)
	return path
}
