//go:build linux && (amd64 || arm64) && !nojni

package main

import (
	"flag"
	"fmt"

	"github.com/jitvm/jitvm/jni"
	"github.com/jitvm/jitvm/vm"
)

// The build tag nojni leaves this out, and with it the need for a dynamic linker.
func init() {
	machineFlags = append(machineFlags, func(flags *flag.FlagSet, m *machine) {
		m.options = append(m.options, jni.Enable())
		lists := 0
		flags.Func("enable-native-access", "`modules` that may call C without JDK 25's warning, such as ALL-UNNAMED", func(modules string) error {
			m.options = append(m.options, vm.WithProperty(fmt.Sprint("jdk.module.enable.native.access.", lists), modules))
			lists++
			return nil
		})
	})
}
