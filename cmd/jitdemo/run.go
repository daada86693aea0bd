package main

import (
	"context"
	"errors"
	"flag"
	"fmt"

	"github.com/jitvm/jitvm/internal/classpath"
	"github.com/jitvm/jitvm/vm"
)

func init() {
	register(command{
		name: "run", operands: "[flags] Main|Main.class|Main.java|-jar app.jar [args]",
		summary: "Run a program, as java does", example: "jitdemo run -cp 'classes:lib/*' -Xmx256m com.example.Main input.txt",
		setup: setupRun,
	})
}

func setupRun(flags *flag.FlagSet) func([]string) error {
	m := newMachine(flags)
	jar := flags.String("jar", "", "run the Main-Class of this `jar`")
	return func(args []string) error {
		var class string
		switch {
		case *jar != "":
			manifest, err := classpath.ReadManifest(classpath.Host{}, *jar)
			if err != nil {
				return err
			}
			if class, m.classPath = manifest.MainClass, *jar; class == "" {
				return fmt.Errorf("%s: its manifest has no Main-Class", *jar)
			}
		case len(args) == 0:
			return usagef("no class to run")
		default:
			class, args = args[0], args[1:]
		}
		return m.run(func(ctx context.Context, v *vm.VM) error {
			err := v.RunMain(ctx, class, args)
			if _, ok := errors.AsType[*vm.Exception](err); ok {
				return errReported
			}
			return err
		})
	}
}
