package loader

import (
	"io/fs"

	"github.com/jitvm/jitvm/internal/java/classpath"
	"github.com/jitvm/jitvm/internal/java/interp"
	"github.com/jitvm/jitvm/vmiface"
)

// An Image has the classes of a JDK's library.
type Image interface {
	// Find is Source.Find within a module.
	Find(module, name string) (classpath.File, error)
	// Drafter answers for the classes that Find has given parsed, and for those of a ClassPath that has.
	interp.Drafter
	// Advice returns what a user can do about a class that is missing, or "".
	Advice(class string) string
}

// NewOnJDK is New for the class library in a JDK's image, which must stay open for as long as the runtime. The boot
// loader finds no class in a package that is withheld.
func NewOnJDK(rt *vmiface.Runtime, image Image, withheld func(pkg string) bool) *Registry {
	r := New(rt, nil)
	r.boot.source = bootModules{r, withheld}
	r.image = image
	return r
}

// bootModules is the part of the image that belongs to the boot loader: java.base at first, and later whichever
// modules the class library has given it.
type bootModules struct {
	*Registry
	withheld func(pkg string) bool
}

func (b bootModules) Find(name string) (classpath.File, error) {
	module := b.boot.moduleFor(packageOf(name)).Name
	if module == "" || b.withheld(packageOf(name)) {
		return classpath.File{}, fs.ErrNotExist
	}
	return b.image.Find(module, name)
}

// advice returns what to add to the name of a missing class.
func (r *Registry) advice(class string) string {
	if r.image == nil {
		return r.coreAdvice(class)
	}
	if advice := r.image.Advice(class); advice != "" {
		return " (" + advice + ")"
	}
	return ""
}

// withAdvice replaces a ClassLoader's ClassNotFoundException if there is more to say.
func (r *Registry) withAdvice(t *vmiface.Thread, class string, err error) error {
	if r.image == nil || !isNotFound(t, err) || r.advice(class) == "" {
		return err
	}
	t.Catch()
	return r.Throw(t, classNotFound, dotted(class)+r.advice(class))
}
