package ahead

import (
	"weak"

	"github.com/jitvm/jitvm/internal/java/classpath"
	"github.com/jitvm/jitvm/internal/java/jdk"
	"github.com/jitvm/jitvm/internal/java/jimage"
	"github.com/jitvm/jitvm/internal/runtime/lock"
)

// installed has the shelves of installed JDKs, for as long as a VM has them.
var installed struct {
	lock.Mutex[lock.Table]
	shelves map[*jimage.Image]weak.Pointer[Shelf]
}

// Installed returns a shelf on the library of an installed JDK, with its BootPlan.
func Installed(home *jdk.Home) (*Shelf, error) {
	image, err := jimage.Shared(home.Modules())
	if err != nil {
		return nil, err
	}
	installed.Lock()
	defer installed.Unlock()
	if shelf := installed.shelves[image].Value(); shelf != nil {
		return shelf, nil
	}
	shelf := NewShelf(BootPlan(home.Release), func(module, name string) (classpath.File, error) {
		data, err := image.Read(module, name)
		return classpath.File{Data: data, Origin: "jrt:/" + module, Trusted: true}, err
	})
	shelf.Start(func() {})
	if installed.shelves == nil {
		installed.shelves = map[*jimage.Image]weak.Pointer[Shelf]{}
	}
	installed.shelves[image] = weak.Make(shelf)
	return shelf, nil
}
