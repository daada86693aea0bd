package ahead

import (
	"os"
	"slices"
	"weak"

	"github.com/jitvm/jitvm/internal/java/classpath"
	"github.com/jitvm/jitvm/internal/java/jdk"
	"github.com/jitvm/jitvm/internal/java/jimage"
	"github.com/jitvm/jitvm/internal/runtime/lock"
)

// An installation is a JDK's image. That stays mapped for as long as the process lasts, because the names of classes and
// members lie in it, and callers keep those after their VM is closed.
type installation struct {
	file  os.FileInfo
	image *jimage.Image
	shelf weak.Pointer[Shelf]
}

var installations struct {
	lock.Mutex[lock.Table]
	all []*installation
}

// Installed returns a shelf on the library of an installed JDK, with its BootPlan.
func Installed(home *jdk.Home) (*Shelf, error) {
	file, err := os.Stat(home.Modules())
	if err != nil {
		return nil, err
	}
	installations.Lock()
	defer installations.Unlock()
	i := slices.IndexFunc(installations.all, func(known *installation) bool {
		return os.SameFile(known.file, file) && known.file.Size() == file.Size() && known.file.ModTime().Equal(file.ModTime())
	})
	if i < 0 {
		image, err := jimage.Open(home.Modules())
		if err != nil {
			return nil, err
		}
		i = len(installations.all)
		installations.all = append(installations.all, &installation{file: file, image: image})
	}
	in := installations.all[i]
	shelf := in.shelf.Value()
	if shelf == nil {
		shelf = NewShelf(BootPlan(home.Release), in.read)
		shelf.Start(func() {})
		in.shelf = weak.Make(shelf)
	}
	return shelf, nil
}

func (in *installation) read(module, name string) (classpath.File, error) {
	data, err := in.image.Read(module, name)
	return classpath.File{Data: data, Origin: "jrt:/" + module, Trusted: true}, err
}
