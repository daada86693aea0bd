package frontend

import (
	"strings"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/vmiface"
)

// Code that serves any object, such as a hash table's, has a profile that mixes all its callers. Where it is inlined, the
// declared type of the field, parameter or result that the object came from often says more.

// A namespace is a pool that knows which class a descriptor stands for, or else returns nil.
type namespace interface {
	Declared(descriptor string) *vmiface.Class
}

// declare notes that v has a type which a member of a class declares.
func declare(v *ssa.Value, owner *vmiface.Class, descriptor string) {
	if descriptor == "[B" {
		v.Flags |= byteArray
	}
	if names, ok := owner.Pool().(namespace); ok && v.Type == ssa.Ref {
		v.Class = names.Declared(descriptor)
	}
}

// declareResult notes the type of what a call returns.
func declareResult(call *ssa.Value) {
	_, result, _ := strings.Cut(call.Method.Descriptor(), ")")
	declare(call, call.Method.Class(), result)
}
