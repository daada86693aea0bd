package loader

import (
	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/vmiface"
)

// IsReplaced reports whether a native, if there is one, runs in place of the bytecode of a library's method. These are the
// methods for which a compiler has an instruction, and a result must not depend on the tier; and the one that unpacks the
// library's image, which in a bundle has a compression of its own.
func IsReplaced(class, method string) bool {
	switch class {
	case "java/lang/Math", "java/lang/StrictMath":
		return method == "abs" || method == "floor" || method == "ceil" || method == "rint" || method == "fma"
	case "jdk/internal/jimage/decompressor/Decompressor":
		return method == "decompressResource"
	}
	return false
}

// replacement returns the native that runs in place of a method's bytecode, or nil.
func (k *Class) replacement(m *classfile.Member) vmiface.NativeFunc {
	if !IsReplaced(k.File.Name, m.Name) || !k.Loader.IsPrivileged() {
		return nil
	}
	return k.registry().natives(k.File.Name, *m)
}
