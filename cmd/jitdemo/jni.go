//go:build linux && (amd64 || arm64) && !nojni

package main

import (
	"flag"

	"github.com/jitvm/jitvm/jni"
)

// The build tag nojni leaves this out, and with it the need for a dynamic linker.
func init() {
	machineFlags = append(machineFlags, func(_ *flag.FlagSet, m *machine) { m.options = append(m.options, jni.Enable()) })
}
