package main

import (
	"flag"

	"github.com/jitvm/jitvm/trace"
	"github.com/jitvm/jitvm/vm"
)

func init() { machineFlags = append(machineFlags, traceFlags) }

func traceFlags(flags *flag.FlagSet, m *machine) {
	r := &trace.Recorder{}
	flags.BoolVar(&r.PerfMap, "perf-map", false, "let perf report name compiled methods")
	flags.BoolVar(&r.JITDump, "jitdump", false, "write jit-PID.dump, for perf inject --jit and perf annotate")
	m.options = append(m.options, vm.WithObserver(r.Start))
	m.watchers = append(m.watchers, func(*vm.VM) (func() error, error) { return r.Stop, nil })
}
