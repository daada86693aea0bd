package loader

import (
	"errors"

	"github.com/jitvm/jitvm/internal/java/classpath"
	"github.com/jitvm/jitvm/vmiface"
)

// For the first class of a package, the system class loader would open the jar itself, read its directory and its manifest,
// and inflate the class: some hundred classes of the library at work, all interpreted. Go has done all that already. So it
// has the loader do just what remains, which makes a precedent.

const (
	codeSourceType = "Ljava/security/CodeSource;"
	urlType        = "Ljava/net/URL;"
)

// packageAttributes are those of a manifest that ClassLoader.definePackage takes, in that order.
var packageAttributes = []string{
	"specification-title", "specification-version", "specification-vendor",
	"implementation-title", "implementation-version", "implementation-vendor",
}

// introduce makes the system class loader's precedent for the neighbourhood of a class. It returns nil where anything is
// unusual, such as a sealed package, which the ClassLoader must then deal with.
func (l *Loader) introduce(t *vmiface.Thread, at neighbourhood, name string) (*precedent, error) {
	defer t.Release(t.Mark())
	r := l.registry
	element := r.shortcuts.classPath.Elements()[at.element]
	platform, err := r.LoaderOf(t, r.boot.loaded(classLoaderClass).Field("parent").Get(l.object).Ref())
	if err != nil {
		return nil, err
	}
	inModule := l.namedModule(at.pkg) != nil || platform.namedModule(at.pkg) != nil || r.boot.namedModule(at.pkg) != nil
	if inModule || element.Attributes == nil {
		return nil, nil
	}
	in := introduction{Loader: l, t: t}
	domain := in.domainOf(at.element, element)
	if domain != vmiface.Null && in.definePackage(at.pkg, element) {
		in.call("checkCerts", "("+stringType+codeSourceType+")V", in.text(dotted(name)), in.field(domain, "codesource", codeSourceType))
		if in.err == nil {
			known, _ := r.shortcuts.precedents.LoadOrStore(at, &precedent{l, &l.unnamed, domain})
			return known.(*precedent), nil
		}
	}
	if errors.Is(in.err, vmiface.ErrThrown) && isInstance(t, t.Pending(), "java/lang/Exception") {
		t.Catch() // the ClassLoader will throw it again, unless it came of a race
		return nil, nil
	}
	return nil, in.err
}

// Domains has the system class loader make the ProtectionDomain of each element of the class path, which is null for some.
func (l *Loader) Domains(t *vmiface.Thread) ([]vmiface.Ref, error) {
	in := introduction{Loader: l, t: t}
	var domains []vmiface.Ref
	for i, element := range l.registry.shortcuts.classPath.Elements() {
		domains = append(domains, in.domainOf(i, element))
	}
	return domains, in.err
}

// SetDomain gives the registry one of the Domains of a system class loader that has been restored.
func (r *Registry) SetDomain(element int, domain vmiface.Ref) {
	if domain != vmiface.Null {
		r.shortcuts.domains.Store(element, domain)
	}
}

// An introduction does nothing after its first error. The references that it gets are saved.
type introduction struct {
	*Loader
	t   *vmiface.Thread
	err error
}

// domainOf returns null for an element that a manifest names, until the ClassLoader has worked out its URL.
func (in *introduction) domainOf(index int, element classpath.Element) vmiface.Ref {
	r := in.registry
	if domain, ok := r.shortcuts.domains.Load(index); ok {
		return domain.(vmiface.Ref)
	}
	urls := in.field(in.field(in.object, "ucp", "Ljdk/internal/loader/URLClassPath;").Ref(), "path", "Ljava/util/ArrayList;").Ref()
	if in.err != nil || element.InManifest || int(in.field(urls, "size", "I").Int()) != r.shortcuts.given {
		return vmiface.Null
	}
	url := in.field(urls, "elementData", "[Ljava/lang/Object;").Ref().Load(vmiface.Reference, vmiface.Reference.ElementOffset(element.Position))
	var source vmiface.Ref
	source, in.err = r.construct(in.t, "java/security/CodeSource", "("+urlType+"[Ljava/security/CodeSigner;)V", url, vmiface.Null.Value())
	// The ClassLoader keeps the domain for good.
	domain := in.call("getProtectionDomain", "("+codeSourceType+")Ljava/security/ProtectionDomain;", source.Value())
	if domain != vmiface.Null {
		r.shortcuts.domains.Store(index, domain)
	}
	return domain
}

// definePackage reports false for a package that is defined already, and so may be sealed.
func (in *introduction) definePackage(pkg string, element classpath.Element) bool {
	const packageType = "Ljava/lang/Package;"
	if pkg == "" {
		return true
	}
	args := []vmiface.Value{in.text(dotted(pkg))}
	if in.call("getDefinedPackage", "("+stringType+")"+packageType, args[0]) != vmiface.Null {
		return false
	}
	params := stringType
	for _, attribute := range packageAttributes {
		value := vmiface.Null.Value()
		if text, ok := element.Attributes[attribute]; ok {
			value = in.text(text)
		}
		args = append(args, value)
		params += stringType
	}
	notSealed := vmiface.Null.Value()
	return in.call("definePackage", "("+params+urlType+")"+packageType, append(args, notSealed)...) != vmiface.Null
}

// call calls a method of the ClassLoader.
func (in *introduction) call(name, descriptor string, args ...vmiface.Value) vmiface.Ref {
	if in.err != nil {
		return vmiface.Null
	}
	m := FindMethod(in.registry.rt.ClassOf(in.object), name, descriptor)
	result, err := in.t.Invoke(m, append([]vmiface.Value{in.object.Value()}, args...)...)
	if err != nil {
		in.err = err
		return vmiface.Null
	}
	return result.Ref()
}

// field reads zero from null.
func (in *introduction) field(object vmiface.Ref, name, descriptor string) vmiface.Value {
	if object == vmiface.Null {
		return 0
	}
	return FindField(in.registry.rt.ClassOf(object), name, descriptor).Get(object)
}

func (in *introduction) text(s string) vmiface.Value {
	str := vmiface.Null
	if in.err == nil {
		str, in.err = in.registry.NewString(in.t, s)
	}
	return str.Value()
}
