package loader

import (
	"bytes"
	"strings"
	"sync"

	"github.com/jitvm/jitvm/internal/java/classpath"
	"github.com/jitvm/jitvm/vmiface"
)

// The JDK's built-in loaders are Java code, which is slow while it is still interpreted. What only they can do for a class is
// to define its Package and choose its ProtectionDomain, and those are the same for all classes of one package from one
// place. So once such a loader has defined a class with the very bytes that Go finds under that name, Go defines the
// class's neighbours itself. On the class path it seldom needs even that one: see introduce.go.

// A ClassPath is the system class loader's, as far as Go can read it.
type ClassPath interface {
	Source
	// Locate is classpath.Path.Locate.
	Locate(name string) (element int, ok bool)
	// Elements is classpath.Path.Elements.
	Elements() []classpath.Element
}

// A neighbourhood is a package in one element of the class path, or in the library's image.
type neighbourhood struct {
	pkg     string
	element int
}

const inImage = -1

// A precedent is how Java code has defined a class of a neighbourhood.
type precedent struct {
	loader *Loader
	module *Module
	domain vmiface.Ref // which the ClassLoader keeps alive
}

type shortcuts struct {
	classPath  ClassPath // nil if no shortcut is taken
	given      int       // how many elements the ClassLoader was given
	domains    sync.Map  // from the index of an element to its ProtectionDomain
	precedents sync.Map  // from a neighbourhood to its *precedent
}

// TakeShortcuts must be called before any Java code runs. The elements that classPath was given are the first of so many in
// the property java.class.path.
func (r *Registry) TakeShortcuts(classPath ClassPath, given int) {
	r.shortcuts.classPath, r.shortcuts.given = classPath, given
}

// precedent returns nil if there is none.
func (s *shortcuts) precedent(at neighbourhood) *precedent {
	known, _ := s.precedents.Load(at)
	p, _ := known.(*precedent)
	return p
}

func (s *shortcuts) note(at neighbourhood, p *precedent) {
	s.precedents.Store(at, p)
	if at.element != inImage && p.domain != vmiface.Null {
		s.domains.Store(at.element, p.domain)
	}
}

// read reports false if Go cannot, which leaves saying why to the ClassLoader.
func (r *Registry) read(t *vmiface.Thread, at neighbourhood, module *Module, name string) (file classpath.File, ok bool) {
	var err error
	t.Blocking(func() {
		if at.element == inImage {
			file, err = r.image.Find(module.Name, name+".class")
		} else {
			file, err = r.shortcuts.classPath.Find(name + ".class")
		}
	})
	return file, err == nil
}

// recognise returns the neighbourhood of a class that a ClassLoader is defining, and Go's own copy of its file. Only a
// loader's own code gives an origin: a Lookup could bring any domain.
func (l *Loader) recognise(t *vmiface.Thread, d Definition) (at neighbourhood, file classpath.File, ok bool) {
	r := l.registry
	if l.role == otherLoader || r.shortcuts.classPath == nil || d.Origin == "" || d.Hidden {
		return at, file, false
	}
	at.pkg = packageOf(d.Name)
	module := l.moduleFor(at.pkg)
	switch {
	case strings.HasPrefix(module.Location, "jrt:"):
		at.element, ok = inImage, true
	case module.Name == "" && l.role == appLoader:
		at.element, ok = r.shortcuts.classPath.Locate(d.Name + ".class")
	}
	if ok {
		file, ok = r.read(t, at, module, d.Name)
	}
	return at, file, ok && bytes.Equal(file.Data, d.Data)
}

// shortcut returns nil for a class that the ClassLoader has to find.
func (l *Loader) shortcut(t *vmiface.Thread, name string) (*vmiface.Class, error) {
	r := l.registry
	if l.role == otherLoader || r.shortcuts.classPath == nil {
		return nil, nil
	}
	at := neighbourhood{packageOf(name), inImage}
	p := r.shortcuts.precedent(at)
	if p == nil && l.role == appLoader {
		var found bool
		at.element, found = r.shortcuts.classPath.Locate(name + ".class")
		if !found {
			return nil, nil
		}
		p = r.shortcuts.precedent(at)
	}
	var err error
	if p == nil && l.role == appLoader {
		p, err = l.introduce(t, at, name)
	}
	if p == nil {
		return nil, err
	}
	c, err := p.follow(t, at, name)
	if c == nil || p.loader == l {
		return c, err
	}
	return l.record(t, c)
}

func (p *precedent) follow(t *vmiface.Thread, at neighbourhood, name string) (*vmiface.Class, error) {
	if c := p.loader.loaded(name); c != nil {
		return c, nil
	}
	file, ok := p.loader.registry.read(t, at, p.module, name)
	if !ok {
		return nil, nil
	}
	k, err := p.loader.parse(t, file)
	if err != nil {
		return nil, err
	}
	k.domain, k.inImage, k.byShortcut = p.domain, at.element == inImage, true
	return k.defineFound(t, name)
}
