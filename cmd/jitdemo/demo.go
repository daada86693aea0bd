package main

import (
	"context"
	"embed"
	"flag"
	"fmt"
	"os"
	"time"

	"github.com/jitvm/jitvm/vm"
)

//go:embed demo.jar
var demoJar embed.FS

func init() {
	register(command{
		name: "demo", operands: "[flags]", summary: "Time built-in methods, interpreted and then compiled",
		example: "jitdemo demo -print-compilation", setup: setupDemo,
	})
}

// A demo is a method of the class Demo and its argument.
type demo struct {
	method string
	size   int32
}

var demos = [...]demo{{"fibonacci", 32}, {"countPrimes", 3_000_000}, {"mandelbrot", 400}, {"sumAreas", 2_000_000}}

func setupDemo(flags *flag.FlagSet) func([]string) error {
	logged := flags.Bool("print-compilation", false, "print a line for each method that is compiled or deoptimized")
	return func(args []string) error {
		if len(args) > 0 {
			return usagef("demo takes no arguments")
		}
		options := []vm.Option{vm.WithClassPathFS(demoJar, "demo.jar"), vm.WithStderr(os.Stderr)}
		if *logged {
			options = append(options, vm.WithCompilationLog(os.Stderr))
		}
		interpreted, err := vm.New(append(options, vm.WithMode(vm.Interpreted))...)
		if err != nil {
			return err
		}
		defer interpreted.Close()
		tiered, err := vm.New(options...)
		if err != nil {
			return err
		}
		defer tiered.Close()
		return compareDemos(interpreted, tiered)
	}
}

func compareDemos(interpreted, tiered *vm.VM) error {
	const row = "%-22s %12v %13v %11v %9s\n"
	fmt.Printf(row, "method", "result", "interpreted", "compiled", "speed-up")
	for _, d := range demos {
		want, slow, err := d.time(interpreted, 1)
		if err != nil {
			return err
		}
		got, fast, err := d.time(tiered, 5) // the first rounds make it hot
		if err != nil {
			return err
		}
		if got != want {
			return fmt.Errorf("%s gives %d interpreted and %d compiled", d.method, want, got)
		}
		fmt.Printf(row, fmt.Sprintf("%s(%d)", d.method, d.size), got, milliseconds(slow), milliseconds(fast),
			fmt.Sprintf("%.1fx", float64(slow)/float64(fast)))
	}
	stats := tiered.Stats()
	_, err := fmt.Printf("\nThe compiler ran %d times, for %s, and wrote %d bytes of machine code.\n",
		stats.Compiled, milliseconds(stats.CompileTime), stats.Code.Used)
	return err
}

// time returns the method's result and its fastest round.
func (d demo) time(v *vm.VM, rounds int) (result int64, fastest time.Duration, err error) {
	f, err := vm.Func[func(context.Context, int32) (int64, error)](v, "Demo."+d.method)
	for round := 0; round < rounds && err == nil; round++ {
		start := time.Now()
		result, err = f(context.Background(), d.size)
		if took := time.Since(start); round == 0 || took < fastest {
			fastest = took
		}
	}
	return result, fastest, err
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }
