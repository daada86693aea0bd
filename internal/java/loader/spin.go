package loader

import (
	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/internal/java/bootstrap"
	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/internal/java/classpath"
	"github.com/jitvm/jitvm/vmiface"
)

// To spin a class is to generate one at run time. Package bootstrap spins the class that stands for a call site; this file
// answers its questions and defines the result.

// A siteResolver is the bootstrap.Resolver of a class's call site. It does nothing after its first error.
type siteResolver struct {
	k   *Class
	t   *vmiface.Thread
	err error
}

// Strict leaves out the class library, whose classes fit each other and should not be loaded before they are used. It
// leaves out the embedded core too, which lacks many classes that a program may name and never use.
func (s *siteResolver) Strict() bool { return s.k.registry().linker != nil && !s.k.Loader.IsBoot() }

// HasConcatHelper holds for every JDK, and not for the embedded core.
func (s *siteResolver) HasConcatHelper() bool { return s.k.registry().linker != nil }

func (s *siteResolver) typeOf(descriptor string) (c *vmiface.Class) {
	if s.err == nil {
		c, s.err = s.k.ResolveType(s.t, descriptor)
	}
	return c
}

func (s *siteResolver) IsInterface(descriptor string) bool {
	c := s.typeOf(descriptor)
	return s.err == nil && c.IsInterface()
}

func (s *siteResolver) IsSubtype(descriptor, super string) bool {
	c, wanted := s.typeOf(descriptor), s.typeOf(super)
	return s.err == nil && c.IsSubtypeOf(wanted)
}

func (s *siteResolver) member(h classfile.Handle) (link vmiface.Link) {
	if s.err == nil {
		link, s.err = s.k.ResolveHandle(s.t, h)
	}
	return link
}

func (s *siteResolver) Reveal(h classfile.Handle) (classfile.RefKind, string) {
	link := s.member(h)
	wantsStatic := h.Kind == classfile.RefGetStatic || h.Kind == classfile.RefPutStatic
	switch {
	case s.err != nil:
		return h.Kind, h.Class
	case link.Field != nil && link.Field.Access().Has(vmiface.Static) != wantsStatic:
		return 0, h.Class
	case link.Field != nil:
		return h.Kind, link.Field.Class().Name()
	case h.Kind != classfile.RefInvokeVirtual && h.Kind != classfile.RefInvokeInterface:
		return h.Kind, link.Method.Class().Name()
	}
	declaring, _ := VirtualTarget(link.Class, link.Method)
	if declaring.IsInterface() {
		return classfile.RefInvokeInterface, declaring.Name()
	}
	return classfile.RefInvokeVirtual, declaring.Name()
}

// resolveOperands makes a missing class or method fail the call site, as it does when a bootstrap method is given its
// arguments, and not a later call of the spun code.
func (s *siteResolver) resolveOperands(index int) {
	constants := s.k.File.Pool
	site := constants.Dynamic(index)
	s.resolveMethodType(site.Descriptor)
	for _, arg := range s.k.File.Bootstraps[site.Bootstrap].Args {
		if s.err != nil {
			return
		}
		switch constants.Tag(arg) {
		case classfile.TagClass:
			_, s.err = s.k.resolve(s.t, arg)
		case classfile.TagMethodType:
			s.resolveMethodType(constants.Text(arg))
		case classfile.TagMethodHandle:
			h := constants.Handle(arg)
			if link := s.member(h); link.Method != nil {
				s.resolveMethodType(h.Descriptor)
			} else if s.Strict() {
				s.typeOf(h.Descriptor)
			}
		}
	}
}

func (s *siteResolver) resolveMethodType(descriptor string) {
	if !s.Strict() {
		return
	}
	params, result, _ := bytecode.ParseMethod(descriptor) // the parser has checked it
	for _, param := range params {
		s.typeOf(param)
	}
	s.typeOf(result)
}

// IsScaffolding reports whether a member only serves the call site that its class was spun for. Reflection does not
// show it, since the lambda classes that HotSpot makes have nothing static.
func (k *Class) IsScaffolding(m *classfile.Member) bool {
	return k.caller != nil && m.Access.Has(classfile.Static)
}

// defineSpun defines the hidden class whose static method stands for a call site.
func (k *Class) defineSpun(t *vmiface.Thread, index int, data []byte) (vmiface.Link, error) {
	spun, err := k.Loader.parse(t, classpath.File{Data: data, Origin: k.Origin})
	if err != nil {
		return vmiface.Link{}, err
	}
	spun.caller = k.actor()
	spun.concatenates = bootstrap.Concatenates(k.File, index)
	spun.Hidden = true
	spun.group = k.group
	def, err := spun.prepare(t)
	if err != nil {
		return vmiface.Link{}, err
	}
	c, err := spun.define(t, def)
	if err != nil {
		return vmiface.Link{}, err
	}
	// A bootstrap method would have initialised it, and a compiler can then fold its static field.
	if err := t.Initialize(c); err != nil {
		return vmiface.Link{}, err
	}
	return vmiface.Link{Class: c, Method: spun.method(bootstrap.Target, k.File.Pool.Descriptor(index))}, nil
}
