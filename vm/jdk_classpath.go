package vm

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/jitvm/jitvm/internal/classpath"
)

// shareClassPath tells a JDK's system class loader where the class path is, and lets it read there. An embedder's file
// system appears as a directory of its own.
func (v *VM) shareClassPath() {
	files := &v.config.natives.IOConfig
	// A manifest may add jars but no directory, or else a jar could open the whole file system to itself.
	files.Readable = append(files.Readable, v.classPath.HostJars()...)
	var all []string
	for i, part := range v.config.classPath {
		var names []string
		for _, element := range part.elements {
			expanded, _ := classpath.Expand(part.fsys, element) // the class path has noted a failure
			names = append(names, expanded...)
		}
		if _, onHost := part.fsys.(classpath.Host); onHost {
			files.Readable = append(files.Readable, names...)
		} else {
			names = mount(&files.Mounts, fmt.Sprintf("/jitvm-classpath/%d", i), part.fsys, names)
		}
		all = append(all, names...)
	}
	v.config.natives.Properties["java.class.path"] = strings.Join(all, ":")
}

// mount adds a file system at dir, and returns what some of its names are then.
func mount(mounts *map[string]fs.FS, dir string, fsys fs.FS, names []string) (mounted []string) {
	if *mounts == nil {
		*mounts = map[string]fs.FS{}
	}
	(*mounts)[dir] = fsys
	for _, name := range names {
		mounted = append(mounted, path.Join(dir, name))
	}
	return mounted
}
