package loader

import (
	"cmp"
	"slices"

	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/vmiface"
)

// This file is what package snapshot reads of a registry, and puts into another.

// A Preset gives a class the static fields that its initialiser would.
type Preset func(t *vmiface.Thread, c *vmiface.Class)

// SetPresets replaces the initialisers of some of the boot loader's classes. It must be called before any Java code runs.
func (r *Registry) SetPresets(byClass map[string]Preset) { r.presets = byClass }

// ComputedStatics returns the static fields whose values are not in the class file.
func (k *Class) ComputedStatics() (fields []*vmiface.Field) {
	for i, f := range k.File.Fields {
		if f.Access.Has(classfile.Static) && f.ConstantValue == 0 {
			fields = append(fields, k.class.Fields()[i])
		}
	}
	return fields
}

// UsedLiterals returns the string constants that the class's code has loaded.
func (k *Class) UsedLiterals() (texts []string) {
	for i := range k.File.Pool.Len() {
		if k.File.Pool.Tag(i) == classfile.TagString && k.resolved.Get(uint32(i)) != nil {
			texts = append(texts, k.File.Pool.Text(i))
		}
	}
	return texts
}

// IsInterned reports whether a string is the interned one with its text.
func (r *Registry) IsInterned(str vmiface.Ref) bool {
	text := r.GoString(str)
	r.strings.mu.Lock()
	defer r.strings.mu.Unlock()
	return r.strings.lookup(text) == str
}

// A ModuleState is all that the registry knows of a named module.
type ModuleState struct {
	ModuleDef
	Object, Loader vmiface.Ref
	Grants         []Grant
}

// A Grant lets a module read another, or else exports a package to it. A null Other stands for all unnamed modules.
type Grant struct {
	Package      string
	Other        vmiface.Ref
	Reads, ToAll bool
}

// UnnamedBootModule returns what SetUnnamedBootModule was given.
func (r *Registry) UnnamedBootModule() vmiface.Ref { return r.boot.unnamed.object }

// Modules returns the named modules, in order of their names.
func (r *Registry) Modules() (states []ModuleState) {
	r.modules.RLock()
	defer r.modules.RUnlock()
	objects := map[*moduleKey]vmiface.Ref{r.boot.unnamed.key: r.boot.unnamed.object}
	for object, m := range r.named {
		objects[m.key] = object
		objects[m.loader.unnamed.key] = m.loader.unnamed.object
	}
	for object, m := range r.named {
		def := ModuleDef{Name: m.Name, Version: m.Version, Location: m.Location, Open: m.open}
		state := ModuleState{ModuleDef: def, Object: object, Loader: m.loader.object}
		for pkg, owner := range m.loader.packages {
			if owner == m {
				state.Packages = append(state.Packages, pkg)
			}
		}
		for g := range m.grants {
			state.Grants = append(state.Grants, Grant{Package: g.pkg, Other: objects[g.other], Reads: g.reads, ToAll: g.other == everyModule})
		}
		states = append(states, state)
	}
	slices.SortFunc(states, func(a, b ModuleState) int { return cmp.Compare(a.Name, b.Name) })
	return states
}

// Grant gives the module that an object stands for one of the grants that Modules lists.
func (r *Registry) Grant(t *vmiface.Thread, module vmiface.Ref, g Grant) error {
	m, err := r.ModuleOf(t, module)
	if err != nil {
		return err
	}
	other, err := r.ModuleOf(t, g.Other)
	switch {
	case err != nil:
	case g.Reads:
		m.AddReads(other)
	case g.ToAll:
		m.ExportToAll(g.Package)
	default:
		m.Export(g.Package, other)
	}
	return err
}
