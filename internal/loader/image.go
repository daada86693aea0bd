package loader

import (
	"io/fs"

	"github.com/jitvm/jitvm/internal/classpath"
	"github.com/jitvm/jitvm/internal/jimage"
	"github.com/jitvm/jitvm/vmiface"
)

// NewOnJDK is New for the class library in a JDK's image, which must stay open for as long as the runtime.
func NewOnJDK(rt *vmiface.Runtime, image *jimage.Image) *Registry {
	r := New(rt, nil)
	r.image, r.boot.source = image, bootModules{r}
	return r
}

// bootModules is the part of the image that belongs to the boot loader: java.base at first, and later whichever
// modules the class library has given it.
type bootModules struct{ *Registry }

func (b bootModules) Find(name string) (classpath.File, error) {
	module := b.boot.moduleFor(packageOf(name)).Name
	if module == "" {
		return classpath.File{}, fs.ErrNotExist
	}
	data, err := b.image.Read(module, name)
	return classpath.File{Data: data, Origin: "jrt:/" + module}, err
}
