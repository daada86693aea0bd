package outline

import (
	"iter"
	"strings"

	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/vmiface"
)

// The JDK's own classes speak to the VM through annotations. In any other class they mean nothing.

// AnnotatedTraits returns what the annotations of a member ask for.
func AnnotatedTraits(file *classfile.Class, m *classfile.Member) (traits vmiface.Traits) {
	for annotation := range Annotations(file, m) {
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

// Annotations yields the descriptors of a member's annotations.
func Annotations(file *classfile.Class, m *classfile.Member) iter.Seq[string] {
	return func(yield func(string) bool) {
		data, _ := m.Attributes.Find("RuntimeVisibleAnnotations")
		r := annotationReader(data)
		for range r.u2() {
			if !yield(file.Pool.Text(r.annotation())) {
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
