package testprog

import (
	"runtime"
	"testing"

	"github.com/jitvm/jitvm/asm"
)

// NeedCompiler skips the test on a platform that only interprets.
func NeedCompiler(t testing.TB) {
	t.Helper()
	if _, ok := asm.Host(); !ok || runtime.GOOS != "linux" {
		t.Skip("needs linux/amd64 or linux/arm64")
	}
}
