//go:build linux && (amd64 || arm64)

package ffi

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCallsAreRefusedIfGoPassesArgumentsElsewhere(t *testing.T) {
	assert.NoError(t, conventionChecked())
	defer func(real func() error) { conventionChecked = real }(conventionChecked)
	for name, wrong := range map[string]goCursor{"integers": {ints: 1}, "floats": {floats: 1}, "stack": {stack: 8}} {
		conventionChecked = func() error { return checkConvention(wrong) }
		_, err := Declare[func(int) (int, error)](Open("libc.so.6"), "labs").Func()(-1)
		assert.ErrorContains(t, err, "of a call in another place", name)
	}
}
