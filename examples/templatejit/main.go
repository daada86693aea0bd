// Templatejit runs a Java program with a compiler of its own: one pass over the bytecode, and one fixed template for each
// instruction, for amd64 and arm64 alike. docs/writing-a-compiler.md walks through it.
//
//	go run ./examples/templatejit -cp testdata/programs.jar Switches
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/jitvm/jitvm/vm"
)

func main() {
	mode := vm.Compiled
	flag.Var(&mode, "mode", "when methods are compiled: tiered, interp or compiled")
	classPath := flag.String("cp", ".", "the class `path`")
	jdk := flag.String("jdk", "", "take the class library from the JDK in this `directory`, not the embedded core")
	flag.Parse()
	if flag.NArg() == 0 {
		fmt.Fprintln(os.Stderr, "usage: templatejit [flags] Main [args]")
		flag.PrintDefaults()
		os.Exit(2)
	}
	err := run(flag.Arg(0), flag.Args()[1:], vm.WithMode(mode), vm.WithJDK(*jdk), vm.WithClassPath(filepath.SplitList(*classPath)...))
	if exit, ok := errors.AsType[*vm.ExitError](err); ok {
		os.Exit(exit.Status)
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "templatejit:", err)
		os.Exit(1)
	}
}

func run(class string, args []string, options ...vm.Option) error {
	v, err := vm.New(append(options, vm.WithCompiler(Compiler{}), vm.WithStdout(os.Stdout), vm.WithStderr(os.Stderr))...)
	if err != nil {
		return err
	}
	defer v.Close()
	err = v.RunMain(context.Background(), class, args)
	stats := v.Stats()
	fmt.Fprintf(os.Stderr, "compiled: %d\ndeclined: %d\nfailed: %d\n", stats.Compiled, stats.Declined, stats.Failed)
	return err
}
