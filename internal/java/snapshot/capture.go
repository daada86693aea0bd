package snapshot

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/jitvm/jitvm/internal/java/loader"
	"github.com/jitvm/jitvm/internal/java/natives/bind"
	"github.com/jitvm/jitvm/vmiface"
)

// A capturer reaches no sync point, so the objects stay as they are.
type capturer struct {
	Snapshot
	env     bind.Env
	classes map[*vmiface.Class]int
	indexes map[vmiface.Ref]index
	found   []finding // in step with Objects
}

// A finding is an object, and where it was first seen.
type finding struct {
	ref    vmiface.Ref
	holder index
	via    string
}

// Capture saves a library that has just been through its second phase.
func Capture(env bind.Env) (*Snapshot, error) {
	system, err := env.Class("java/lang/System")
	if err != nil {
		return nil, err
	}
	classPath, domains, err := makeDomains(env)
	if err != nil {
		return nil, err
	}
	c := &capturer{env: env, classes: map[*vmiface.Class]int{}, indexes: map[vmiface.Ref]index{}}
	c.BootLayer = c.index(system.Field("bootLayer").Get(vmiface.Null).Ref(), 0, "the boot layer")
	c.saveModules()
	c.ClassPath = classPath
	for _, domain := range domains {
		c.Domains = append(c.Domains, c.index(domain, 0, "a domain of the class path"))
	}
	properties := map[string]bool{}
	for class := range env.Classes().Runtime().Classes {
		if personal(class.Name()) {
			continue
		}
		c.saveStatics(class)
		if strings.HasPrefix(class.Name(), "jdk/internal/module/SystemModules$") { // it only lists packages
			continue
		}
		for _, text := range loader.Of(class).UsedLiterals() {
			if propertyName().MatchString(text) {
				properties[text] = true
			}
		}
	}
	c.Properties = slices.Sorted(maps.Keys(properties))
	for i := 0; i < len(c.found); i++ { // which grows
		if err := c.saveObject(index(i + 1)); err != nil {
			return nil, fmt.Errorf("%w, by way of %s", err, c.path(index(i+1)))
		}
	}
	c.findTables()
	return &c.Snapshot, nil
}

var propertyName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[a-z]\w+\.[\w.]+$`)
})

// index numbers an object, which is saved in its turn.
func (c *capturer) index(ref vmiface.Ref, holder index, via string) index {
	if ref == vmiface.Null {
		return 0
	}
	if c.indexes[ref] == 0 {
		c.found = append(c.found, finding{ref, holder, via})
		c.indexes[ref] = index(len(c.found))
	}
	return c.indexes[ref]
}

func (c *capturer) path(i index) string {
	var steps []string
	for ; i != 0; i = c.found[i-1].holder {
		steps = append(steps, c.found[i-1].via)
	}
	slices.Reverse(steps)
	return strings.Join(steps, ", ")
}

func (c *capturer) value(f *vmiface.Field, object vmiface.Ref, holder index) vmiface.Value {
	v := f.Get(object)
	switch {
	case f.Class().Name() == saltedClass && (f.Name() == saltField || f.Name() == reverseField):
		return 0
	case f.Class().Name() == "java/lang/Enum" && f.Name() == "hash": // a copy of the identity hash
		return 0
	case f.Kind() != vmiface.Reference:
		return v
	case f.Descriptor() == "L"+classPathClass+";" && c.ClassPath == "":
		return 0
	}
	return vmiface.Value(c.index(v.Ref(), holder, f.String()))
}

func (c *capturer) saveStatics(class *vmiface.Class) {
	if !class.IsInitialized() {
		return
	}
	saved := statics{Class: class.Name(), Eager: class.Method("<clinit>", "()V") == nil}
	for _, f := range loader.Of(class).ComputedStatics() {
		saved.Values = append(saved.Values, c.value(f, vmiface.Null, 0))
	}
	if !saved.Eager || slices.ContainsFunc(saved.Values, func(v vmiface.Value) bool { return v != 0 }) {
		c.Statics = append(c.Statics, saved)
	}
}

func (c *capturer) saveModules() {
	classes := c.env.Classes()
	c.UnnamedBootModule = c.index(classes.UnnamedBootModule(), 0, "the boot loader's unnamed module")
	for _, state := range classes.Modules() {
		via := "module " + state.Name
		m := module{
			Object: c.index(state.Object, 0, via), Loader: c.index(state.Loader, 0, via),
			Name: state.Name, Version: state.Version, Location: state.Location, Open: state.Open, Packages: state.Packages,
		}
		for _, g := range state.Grants {
			m.Grants = append(m.Grants, grant{Package: g.Package, Other: c.index(g.Other, 0, via), Reads: g.Reads, ToAll: g.ToAll})
		}
		c.Modules = append(c.Modules, m)
	}
}

func (c *capturer) saveObject(i index) (err error) {
	classes := c.env.Classes()
	ref := c.found[i-1].ref
	class := classes.Runtime().ClassOf(ref)
	var saved object
	switch {
	case class == classes.StringClass():
		saved = object{Form: stringForm, Text: classes.GoString(ref)}
		if classes.IsInterned(ref) {
			saved.Form = internedForm
		}
		if strings.Contains(saved.Text, Marker) {
			return fmt.Errorf("the property's value %q is kept", saved.Text)
		}
	case class.Name() == "java/lang/Class": // whose own fields are caches, or else the loader fills them in
		saved.Form, class = mirrorForm, classes.Runtime().Mirrored(ref)
	case class.IsArray():
		saved.Form = arrayForm
		kind := class.ElementKind()
		for element := range ref.Length() {
			v := ref.Load(kind, kind.ElementOffset(element))
			if kind == vmiface.Reference {
				v = vmiface.Value(c.index(v.Ref(), i, "an element"))
			}
			saved.Values = append(saved.Values, v)
		}
	case slices.ContainsFunc(unsavable, func(name string) bool { return loader.Extends(class, name) }):
		return fmt.Errorf("an instance of %s is kept", class)
	default:
		for _, f := range instanceFields(class) {
			saved.Values = append(saved.Values, c.value(f, ref, i))
		}
	}
	saved.Class, err = c.classIndex(class)
	c.Objects = append(c.Objects, saved)
	return err
}

func (c *capturer) classIndex(k *vmiface.Class) (int, error) {
	if i, ok := c.classes[k]; ok {
		return i, nil
	}
	saved := class{Name: k.Name(), Layout: layoutOf(instanceFields(k))}
	if k.Kind() != vmiface.Reference {
		saved = class{Name: k.Name(), Primitive: k.Kind(), Layout: saved.Layout}
	}
	if found, _ := saved.find(nil, c.env.Classes()); found != k {
		return 0, fmt.Errorf("no name finds the class %s", k)
	}
	c.classes[k] = len(c.Classes)
	c.Classes = append(c.Classes, saved)
	return c.classes[k], nil
}
