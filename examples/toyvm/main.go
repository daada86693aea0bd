// Toyvm is a small virtual machine that stands on package vmiface: a register bytecode, an interpreter and a compiler.
// It runs each of its functions interpreted, then lets it get hot, and prints the speed-up. docs/writing-a-vm.md walks
// through it.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"github.com/jitvm/jitvm/vmiface"
)

func main() {
	if err := show(os.Stdout, 32, 200_000); err != nil {
		log.Fatal(err)
	}
}

func show(out io.Writer, fibOf, primesBelow vmiface.Value) error {
	m, err := newMachine(demo, vmiface.Config{})
	if err != nil {
		return err
	}
	defer m.rt.Close()
	if err := m.race(out, "fib", fibOf); err != nil {
		return err
	}
	if err := m.race(out, "primes", primesBelow); err != nil {
		return err
	}
	_, err = m.call(context.Background(), "share", 100, 25)
	fmt.Fprintln(out, "share(100, 25) fails:", err)
	return nil
}

// race prints a function's best time in both modes, and leaves it interpreted.
func (m *machine) race(out io.Writer, name string, arg vmiface.Value) (err error) {
	var result int64
	best := [2]time.Duration{time.Hour, time.Hour}
	for mode, threshold := range []int{0, 1000} {
		m.threshold = threshold
		for range 3 {
			start := time.Now()
			if result, err = m.call(context.Background(), name, arg); err != nil {
				return err
			}
			best[mode] = min(best[mode], time.Since(start))
		}
	}
	fmt.Fprintf(out, "%s(%d) = %d: interpreted %v, compiled %v, %.1f times as fast\n", name, arg, result,
		best[0].Round(time.Microsecond), best[1].Round(time.Microsecond), float64(best[0])/float64(best[1]))
	return m.cool()
}
