package vm

import (
	"errors"
	"fmt"

	"github.com/jitvm/jitvm/internal/java/bundle"
	"github.com/jitvm/jitvm/internal/java/loader"
	"github.com/jitvm/jitvm/vmiface"
)

// WithBundle takes the class library and the start of the class path from a file that "jitdemo bundle" has made, in place
// of any JDK. The data is used where it lies, so a string that go:embed fills costs memory only for the pages that are read.
// The VMs of a process that use one bundle share its parsed classes.
//
// New refuses a bundle that is cut short, or of a later format. Other damage is found when the damaged part is first
// read: it then ends the VM, all of whose calls give an error that matches [ErrDamagedBundle].
func WithBundle(data string) Option { return func(c *config) { c.bundle = &data } }

// ErrDamagedBundle is the cause of each error about a bundle's bytes.
var ErrDamagedBundle = bundle.ErrDamaged

// CacheError returns why the VM did not start from a bundle's start-up cache, or nil if it did.
func (v *VM) CacheError() error {
	if v.config.natives.Bundle == nil {
		return errors.New("there is no bundle")
	}
	return v.library.CacheError()
}

func (v *VM) openBundle() error {
	b, err := bundle.Open(*v.config.bundle)
	if err != nil {
		return err
	}
	c := &v.config
	c.natives.Bundle, c.natives.JDK = b, b.JDK()
	if b.JDK() == nil {
		v.classPath.Prepend(b, b.ClassPath()...)
		return v.openCore()
	}
	c.mount(bundle.Root, b)
	v.classes = loader.NewOnJDK(v.rt, b, c.withheld())
	v.shareClassPath(b.MountedClassPath(), b.Application())
	return nil
}

func (v *VM) wasHot(m *vmiface.Method) bool {
	b := v.config.natives.Bundle
	return b != nil && b.WasHot(m)
}

// watchBundle has damage end the VM, and returns any that was found while it started.
func (v *VM) watchBundle() error {
	b := v.config.natives.Bundle
	if b == nil {
		return nil
	}
	stop := b.Watch(func(damage error) { _ = v.library.Threads.Stop(damage) }) // which returns the first cause
	v.closers = append(v.closers, func() error {
		stop()
		return nil
	})
	return b.Damage()
}

// bundleAbsence says why a class is not in the bundle.
func (v *VM) bundleAbsence(class string) string {
	if advice := v.config.natives.Bundle.Advice(class); advice != "" {
		return "is missing: " + advice
	}
	if len(v.config.classPath) == 0 {
		return "is not in the bundle"
	}
	return fmt.Sprintf("is neither in the bundle nor on the class path %q", v.config.pathText())
}
