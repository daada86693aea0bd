package loader

import (
	"iter"
	"strings"

	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/vmiface"
)

// The JDK's own classes speak to the VM through annotations. In any other class they mean nothing.

func (k *Class) annotatedTraits(m *classfile.Member) (traits vmiface.Traits) {
	for annotation := range k.vmAnnotations(m) {
		switch strings.TrimPrefix(annotation, "Ljdk/internal/vm/annotation/") {
		case "Hidden;":
			traits |= vmiface.Hidden
		case "ForceInline;":
			traits |= vmiface.AlwaysInline
		case "DontInline;":
			traits |= vmiface.NeverInline
		case "Stable;":
			traits |= vmiface.Stable
		}
	}
	return traits
}

// IsCallerSensitive reports whether a method of the JDK acts for its caller.
func IsCallerSensitive(m *vmiface.Method) bool {
	if member := Declaration(m); member != nil {
		for annotation := range Of(m.Class()).vmAnnotations(member) {
			if annotation == "Ljdk/internal/reflect/CallerSensitive;" {
				return true
			}
		}
	}
	return false
}

// vmAnnotations yields the descriptors of a member's annotations, if its class is privileged.
func (k *Class) vmAnnotations(m *classfile.Member) iter.Seq[string] {
	return func(yield func(string) bool) {
		if !k.privileged {
			return
		}
		data, _ := m.Attributes.Find("RuntimeVisibleAnnotations")
		r := annotationReader(data)
		for range r.u2() {
			if !yield(k.File.Pool.Text(r.annotation())) {
				return
			}
		}
	}
}

// An annotationReader is what is left of an attribute. Past the end, it reads zeros.
type annotationReader []byte

func (r *annotationReader) u1() int {
	if len(*r) == 0 {
		return 0
	}
	b := (*r)[0]
	*r = (*r)[1:]
	return int(b)
}

func (r *annotationReader) u2() int { return r.u1()<<8 | r.u1() }

// annotation passes an annotation and returns the pool index of its type.
func (r *annotationReader) annotation() int {
	descriptor := r.u2()
	for range r.u2() {
		r.u2() // the element's name
		r.value()
	}
	return descriptor
}

// value passes an element's value (JVMS 4.7.16.1).
func (r *annotationReader) value() {
	switch r.u1() {
	case '@':
		r.annotation()
	case '[':
		for range r.u2() {
			r.value()
		}
	case 'e': // an enum's type and constant
		r.u2()
		r.u2()
	default:
		r.u2()
	}
}
