package loader

import (
	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/internal/java/kernel"
	"github.com/jitvm/jitvm/vmiface"
)

// replacement returns the native that runs in place of a method's bytecode, or nil.
func (k *Class) replacement(m *classfile.Member) vmiface.NativeFunc {
	if !k.Loader.IsPrivileged() || !kernel.IsNative(k.File.Name, m.Name, m.Descriptor) {
		return nil
	}
	return k.registry().natives(k.File.Name, *m)
}
