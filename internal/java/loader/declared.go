package loader

import (
	"strings"

	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/vmiface"
)

// Declared returns the class of every object that passes for a type in this class's fields and methods, or nil if that is not
// known. It loads nothing. Verification and loading constraints vouch for the answer, which they do not for interfaces.
func (p pool) Declared(descriptor string) *vmiface.Class {
	if element, isArray := strings.CutPrefix(descriptor, "["); isArray {
		if c := p.Declared(element); c != nil {
			return c.Array()
		}
		return nil
	}
	if kind := KindOf(descriptor); kind != vmiface.Reference {
		return p.registry().Primitive(kind)
	}
	var c *vmiface.Class
	switch name := classfile.ClassName(descriptor); {
	case name == "java/lang/invoke/ResolvedMethodName": // it is final, but the VM extends it for the targets of method handles
	case strings.HasPrefix(name, "java/"): // no other loader may define these
		c = p.registry().boot.loaded(name)
	case !p.Hidden && !p.isAdapter(): // whose names need not be their loader's
		c = p.Loader.loaded(name)
	}
	if c == nil || c.IsInterface() || !c.IsInitialized() {
		return nil
	}
	return c
}
