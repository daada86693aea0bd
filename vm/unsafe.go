package vm

import (
	"fmt"
	"sync"
)

// WithUnsafe lets code on a JDK use sun.misc.Unsafe and the rest of the packages sun.misc and sun.reflect, with which
// it can read and write all of the process's memory. Without it their classes do not exist, which most libraries that
// prefer them can cope with.
func WithUnsafe() Option { return func(c *config) { c.unsafe = true } }

// withheld returns the test for the classes that need WithUnsafe. Hiding Unsafe alone would not do: its package is open,
// so any class in it lets a program define classes there, with all of its rights.
func (c *config) withheld() func(pkg string) bool {
	var warned sync.Once
	return func(pkg string) bool {
		if c.unsafe || pkg != "sun/misc" && pkg != "sun/reflect" {
			return false
		}
		if c.natives.Stderr != nil {
			warned.Do(func() {
				fmt.Fprintln(c.natives.Stderr, "warning: the packages sun.misc and sun.reflect need vm.WithUnsafe")
			})
		}
		return true
	}
}
