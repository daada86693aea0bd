// Package warm makes the contents of a bundle's start-up cache.
package warm

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/jitvm/jitvm/internal/java/ahead"
	"github.com/jitvm/jitvm/internal/java/bundle"
	"github.com/jitvm/jitvm/internal/java/classpath"
	"github.com/jitvm/jitvm/internal/java/describe"
	"github.com/jitvm/jitvm/internal/java/interp"
	"github.com/jitvm/jitvm/internal/java/loader"
	"github.com/jitvm/jitvm/internal/java/natives"
	"github.com/jitvm/jitvm/internal/java/snapshot"
	"github.com/jitvm/jitvm/vmiface"
)

// host only interprets.
type host struct {
	*interp.Interpreter
	describe.Java
	classes *loader.Registry
}

func (h *host) NewException(t *vmiface.Thread, f vmiface.Fault) (vmiface.Ref, error) {
	return h.classes.NewException(t, f)
}

// Boot starts a bundle's library in a VM of its own, and returns its snapshot. That VM is granted nothing else and runs no
// program, so nothing of a training run can get into the snapshot.
func Boot(b *bundle.Bundle) (heap *snapshot.Snapshot, err error) {
	h := &host{Interpreter: interp.New(interp.Config{})}
	rt, err := vmiface.New(h, vmiface.Config{})
	if err != nil {
		return nil, err
	}
	h.classes = loader.NewOnJDK(rt, b, func(string) bool { return false })
	config := natives.Config{JDK: b.JDK(), Bundle: b, Mounts: map[string]fs.FS{bundle.Root: b}, Properties: map[string]string{}}
	for _, name := range []string{
		"user.dir", "user.home", "user.name", "user.language", "user.country", "os.version",
		"java.class.path", "java.library.path", "java.io.tmpdir",
	} {
		config.Properties[name] = "/" + snapshot.Marker
	}
	if elements := b.MountedClassPath(); len(elements) > 0 {
		config.Properties["java.class.path"] = strings.Join(elements, ":")
		config.Readable = elements // as in every VM, or a directory would be taken for a jar
		h.classes.TakeShortcuts(b.Application(), len(elements))
	}
	var library *natives.Library
	t, err := rt.NewThread(0)
	if err == nil {
		err = t.Run(context.Background(), func() (err error) {
			library, err = natives.Boot(t, h.classes, config)
			if err == nil {
				heap, err = library.Capture(t)
			}
			return err
		})
	}
	err = errors.Join(err, rt.Close())
	if library != nil {
		library.Wait()
		err = errors.Join(err, library.Allocator().Close())
	}
	return heap, err
}

// A Source is where a VM has found its classes: a bundle, or the shelf of an installed JDK.
type Source interface {
	Find(module, name string) (classpath.File, error)
}

// Learn lists the classes that a VM has loaded from a source, and which of their methods it has called and compiled.
func Learn(rt *vmiface.Runtime, source Source) ahead.Plan {
	var steps []ahead.Step
	for c := range rt.Classes {
		if c.Pool() == nil { // the runtime has made it for itself
			continue
		}
		k := loader.Of(c)
		step := ahead.Step{Module: k.Module().Name, Class: c.Name()}
		if file, err := source.Find(step.Module, step.Class+".class"); err != nil || file.Parsed != nil && file.Parsed.File != k.File {
			continue
		}
		if step.Module == "" {
			step.Proof = loader.Prove(c)
		}
		for _, m := range c.Methods() {
			if m.Profile() != nil || m.IsCompiled() {
				step.Methods = append(step.Methods, ahead.Method{Name: m.Name(), Descriptor: m.Descriptor(), Compiled: m.IsCompiled()})
			}
		}
		steps = append(steps, step)
	}
	return ahead.NewPlan(steps)
}
