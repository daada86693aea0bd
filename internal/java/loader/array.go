package loader

import (
	"fmt"
	"strings"

	"github.com/jitvm/jitvm/vmiface"
)

const maxDimensions = 255

func (r *Registry) bootPrimitives(t *vmiface.Thread) (err error) {
	for i, descriptor := range descriptors {
		kind := vmiface.Kind(i)
		if descriptor == "" {
			continue
		}
		def := vmiface.ClassDef{
			Name: kind.String(), Access: vmiface.Public | vmiface.Final | vmiface.Abstract, Primitive: true, Kind: kind,
		}
		r.primitives[kind], err = r.boot.defineWithoutFile(t, def)
		if err != nil {
			return err
		}
		if kind != vmiface.Void {
			if _, err := r.ArrayOf(t, r.primitives[kind]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *Loader) defineWithoutFile(t *vmiface.Thread, def vmiface.ClassDef) (*vmiface.Class, error) {
	k := &Class{File: noOutline.File, outline: noOutline, Loader: l, module: l.registry.base}
	if def.Element != nil {
		k.module = Of(def.Element).module
		k.domain = Of(def.Element).domain
		k.group = def.Element.Group()
	}
	def.Loader = l.id
	def.Pool = pool{k}
	def.Tables = func(c *vmiface.Class) (tables vmiface.Tables, _ error) {
		k.class = c
		if def.Super != nil {
			tables.Virtual = def.Super.VirtualMethods()
		}
		return tables, nil
	}
	c, err := t.DefineClass(def)
	if err == nil {
		k.fillMirror(t)
	}
	return c, t.RaiseIfMetadataFull(err)
}

// Primitive returns the primitive type of a kind, void included. Its Array is always defined.
func (r *Registry) Primitive(kind vmiface.Kind) *vmiface.Class { return r.primitives[kind] }

// ArrayOf returns the class of arrays of a type other than void.
func (r *Registry) ArrayOf(t *vmiface.Thread, element *vmiface.Class) (*vmiface.Class, error) {
	// The runtime publishes an array class before its mirror is filled in.
	if c := element.Array(); c != nil && r.mirror.componentType.Get(c.Mirror()) != 0 {
		return c, nil
	}
	if t == nil {
		return nil, errNeedsThread
	}
	name := "[" + Descriptor(element)
	if len(name)-len(strings.TrimLeft(name, "[")) > maxDimensions {
		return nil, r.throwf(t, "java/lang/IllegalArgumentException", "an array type has at most %d dimensions", maxDimensions)
	}
	l := Of(element).Loader
	// The key is no name, because hidden classes may share theirs.
	key := fmt.Sprint("[", element.ID())
	defer l.unrecord(key) // a hidden class may be unloaded before its loader
	return l.once(t, key, func() (*vmiface.Class, error) {
		if c := element.Array(); c != nil {
			return c, nil
		}
		c, err := l.defineWithoutFile(t, vmiface.ClassDef{
			Name: name, Access: element.Access()&vmiface.Public | vmiface.Final | vmiface.Abstract,
			Super: r.object, Interfaces: r.arrayInterfaces, Element: element,
		})
		if err == nil {
			r.mirror.componentType.Set(t, c.Mirror(), element.Mirror().Value())
			r.rt.ClassOf(c.Mirror()).Field("arrayClass").Set(t, element.Mirror(), c.Mirror().Value())
		}
		return c, err
	})
}
