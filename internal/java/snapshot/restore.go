package snapshot

import (
	"errors"
	"math/rand/v2"

	"github.com/jitvm/jitvm/internal/java/loader"
	"github.com/jitvm/jitvm/internal/java/natives/bind"
	"github.com/jitvm/jitvm/vmiface"
)

// ErrLayout reports a snapshot that does not fit this build. The VM can still start without it.
var ErrLayout = errors.New("the build that made it lays objects out differently")

// A Restored is a snapshot in one VM. Each of its methods is a step in the library's start.
type Restored struct {
	*Snapshot
	classes []*vmiface.Class
	fields  [][]*vmiface.Field // of their instances
	objects []vmiface.Ref      // by index; an array in the heap keeps them alive
}

// Restore makes the objects and the modules, before any Java code has run.
func (s *Snapshot) Restore(env bind.Env) (*Restored, error) {
	r := &Restored{Snapshot: s}
	for _, step := range []func(bind.Env) error{r.loadClasses, r.allocate, r.fill, r.defineModules, r.presetStatics} {
		if err := step(env); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (r *Restored) allocate(env bind.Env) error {
	t := env.Thread()
	all, err := env.MakeObjects("java/lang/Object", len(r.Objects))
	if err != nil {
		return err
	}
	env.Keep(all.Object)
	r.objects = make([]vmiface.Ref, 1+len(r.Objects))
	mark := t.Mark()
	for i := range r.Objects {
		ref, err := r.allocateOne(t, env.Classes(), &r.Objects[i])
		if err != nil {
			return err
		}
		r.objects[i+1] = ref
		t.StoreRef(all.Ref(), vmiface.Reference.ElementOffset(i), ref)
		t.Release(mark)
	}
	return nil
}

func (r *Restored) allocateOne(t *vmiface.Thread, classes *loader.Registry, o *object) (vmiface.Ref, error) {
	switch class := r.classes[o.Class]; o.Form {
	case arrayForm:
		return t.NewArray(class, len(o.Values))
	case mirrorForm:
		return class.Mirror(), nil
	case stringForm:
		return classes.NewString(t, o.Text)
	case internedForm:
		return loader.Of(class).Literal(t, o.Text)
	default:
		return t.New(class)
	}
}

func (r *Restored) value(kind vmiface.Kind, saved vmiface.Value) vmiface.Value {
	if kind == vmiface.Reference {
		return r.objects[saved].Value()
	}
	return saved
}

func (r *Restored) fill(env bind.Env) error {
	t := env.Thread()
	for i := range r.Objects {
		o, ref := &r.Objects[i], r.objects[i+1]
		for position, saved := range o.Values {
			switch {
			case saved == 0:
			case o.Form == arrayForm:
				kind := r.classes[o.Class].ElementKind()
				t.Store(ref, kind, kind.ElementOffset(position), r.value(kind, saved))
			default:
				f := r.fields[o.Class][position]
				t.Store(ref, f.Kind(), f.Offset(), r.value(f.Kind(), saved))
			}
		}
	}
	return nil
}

func (r *Restored) defineModules(env bind.Env) error {
	t, classes := env.Thread(), env.Classes()
	classes.SetUnnamedBootModule(t, r.objects[r.UnnamedBootModule])
	for _, m := range r.Modules {
		l, err := classes.LoaderOf(t, r.objects[m.Loader])
		if err != nil {
			return err
		}
		def := loader.ModuleDef{Name: m.Name, Version: m.Version, Location: m.Location, Open: m.Open, Packages: m.Packages}
		if err := l.DefineModule(t, r.objects[m.Object], def); err != nil {
			return err
		}
	}
	for _, m := range r.Modules {
		for _, g := range m.Grants {
			restored := loader.Grant{Package: g.Package, Other: r.objects[g.Other], Reads: g.Reads, ToAll: g.ToAll}
			if err := classes.Grant(t, r.objects[m.Object], restored); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Restored) presetStatics(env bind.Env) error {
	presets := make(map[string]loader.Preset, len(r.Statics))
	for _, saved := range r.Statics {
		preset := func(t *vmiface.Thread, c *vmiface.Class) { r.setStatics(t, c, saved.Values) }
		if !saved.Eager {
			presets[saved.Class] = preset
			continue
		}
		c, err := env.Classes().Class(env.Thread(), saved.Class)
		if err != nil {
			return err
		}
		preset(env.Thread(), c)
	}
	env.Classes().SetPresets(presets)
	return nil
}

func (r *Restored) setStatics(t *vmiface.Thread, c *vmiface.Class, values []vmiface.Value) {
	for i, f := range loader.Of(c).ComputedStatics() {
		f.Set(t, vmiface.Null, r.value(f.Kind(), values[i]))
	}
	if c.Name() == saltedClass {
		salt := rand.Uint32()
		c.Field(saltField).Set(t, vmiface.Null, vmiface.Value(salt))
		c.Field(reverseField).Set(t, vmiface.Null, vmiface.BoolValue(salt&1 == 0))
	}
}

// Rehash comes as soon as there is a Thread to run Java code on.
func (r *Restored) Rehash(env bind.Env) error {
	t := env.Thread()
	mark := t.Mark()
	for _, table := range r.IdentityTables {
		relink(env, env.Root(r.objects[table]))
		t.Release(mark)
	}
	for _, table := range r.Tables {
		if err := env.Scope(func() error { return rehash(env, env.Root(r.objects[table])) }); err != nil {
			return err
		}
	}
	return nil
}

// Finish takes the place of the second phase.
func (r *Restored) Finish(env bind.Env) error {
	const modulesReady = 2
	for i := range r.Objects { // compiled code takes it that a class with an instance is initialised
		if o := &r.Objects[i]; o.Form == instanceForm {
			if err := env.Thread().Initialize(r.classes[o.Class]); err != nil {
				return err
			}
		}
	}
	if err := setClassPath(env, r.ClassPath); err != nil {
		return err
	}
	for element, domain := range r.Domains { // those of a bundle come first on any class path
		env.Classes().SetDomain(element, r.objects[domain])
	}
	system, err := env.Class("java/lang/System")
	if err != nil {
		return err
	}
	bind.SetStatic(env, system, "bootLayer", env.Root(r.objects[r.BootLayer]))
	_, err = env.CallStatic("jdk/internal/misc/VM", "initLevel", "(I)V", modulesReady)
	return err
}
