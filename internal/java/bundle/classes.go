package bundle

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/jitvm/jitvm/internal/java/ahead"
	"github.com/jitvm/jitvm/internal/java/classpath"
)

// overlay has the classes of src, which take the place of the library's. They belong to the VM and not to the stored format.
//
//go:embed overlay.jar
var overlay string

const overlaid = "jdk/internal/module/SystemModulesMap.class"

// A classKey names a class file in a module or, with no module, on the class path.
type classKey struct{ Module, Name string }

// A sharedClass is read and parsed once for all VMs.
type sharedClass struct {
	once sync.Once
	file classpath.File
	err  error
}

// Find returns a parsed class file of a module or, for "", of the class path.
func (b *Bundle) Find(module, name string) (classpath.File, error) {
	if b.shelf.Has(module, name) {
		return b.shelf.Find(module, name)
	}
	key := classKey{module, name}
	entry, known := b.classes.Load(key)
	if !known {
		key.Name = strings.Clone(name) // it may be part of all of a mortal class's texts
		entry, _ = b.classes.LoadOrStore(key, new(sharedClass))
	}
	c := entry.(*sharedClass)
	c.once.Do(func() {
		c.file, c.err = b.read(key.Module, key.Name)
		if c.err == nil {
			ahead.Parse(&c.file)
		}
	})
	if c.err != nil {
		b.classes.Delete(key) // a program can ask for names without end
	}
	return c.file, c.err
}

func (b *Bundle) read(module, name string) (classpath.File, error) {
	switch {
	case module == "":
		return b.classPath().Find(name)
	case name == overlaid:
		var jar classpath.Path
		if err := jar.AddJar("overlay.jar", overlay); err != nil {
			return classpath.File{}, err
		}
		file, err := jar.Find(name)
		file.Trusted = true
		return file, err
	}
	image := b.image
	if b.image.IsCompressed(module, name) && b.planned() != nil && b.planned().IsCompressed(module, name) {
		image = b.planned()
	}
	data, err := image.Read(module, name)
	return classpath.File{Data: data, Origin: "jrt:/" + module, Trusted: true}, b.imageError(err)
}

// An Application is a bundle's class path.
type Application struct{ bundle *Bundle }

// Application returns the class path, which is opened when it is first searched.
func (b *Bundle) Application() Application { return Application{b} }

// Find is classpath.Path.Find for a class file.
func (a Application) Find(name string) (classpath.File, error) { return a.bundle.Find("", name) }

// Locate is classpath.Path.Locate.
func (a Application) Locate(name string) (element int, ok bool) {
	return a.bundle.classPath().Locate(name)
}

// Elements is classpath.Path.Elements.
func (a Application) Elements() []classpath.Element { return a.bundle.classPath().Elements() }

func (b *Bundle) openClassPath() *classpath.Path {
	var p classpath.Path
	p.Add(b, b.manifest.ClassPath...)
	return &p
}

// Bytes returns the library's image, which is read-only.
func (b *Bundle) Bytes() []byte { return b.image.Bytes() }

// Unpack returns what a compressed entry of the library's image holds.
func (b *Bundle) Unpack(packed []byte) ([]byte, error) {
	data, err := b.image.Unpack(packed)
	return data, b.imageError(err)
}

func (b *Bundle) imageError(err error) error {
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return b.damaged(fmt.Errorf("%w: %s: %w", ErrDamaged, imageName, err))
}
