package main

import (
	"errors"
	"flag"
	"fmt"
	"strings"

	"github.com/jitvm/jitvm/vm"
)

func init() { machineFlags = append(machineFlags, defineModuleFlags) }

func defineModuleFlags(flags *flag.FlagSet, m *machine) {
	for name, usage := range map[string]string{
		"add-opens":   "open a `module/package=ALL-UNNAMED` to reflection",
		"add-exports": "export a `module/package=ALL-UNNAMED`",
	} {
		flags.Func(name, usage, func(text string) error {
			if pkg, _, ok := strings.Cut(text, "="); !ok || !strings.Contains(pkg, "/") {
				return errors.New("the form is java.base/java.util=ALL-UNNAMED")
			}
			m.addModuleOption(name, text)
			return nil
		})
	}
	flags.Func("add-modules", "`list` of further modules of the JDK to resolve", func(text string) error {
		m.addModuleOption("add-mods", text)
		return nil
	})
}

// addModuleOption passes an option to the JDK's module system, which reads numbered properties.
func (m *machine) addModuleOption(name, value string) {
	if m.moduleOptions == nil {
		m.moduleOptions = map[string]int{}
	}
	property := fmt.Sprintf("jdk.module.%s.%d", strings.ReplaceAll(name, "-", ""), m.moduleOptions[name])
	m.moduleOptions[name]++
	m.options = append(m.options, vm.WithProperty(property, value))
}
