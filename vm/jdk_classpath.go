package vm

import (
	"fmt"
	"path"
	"strings"

	"github.com/jitvm/jitvm/internal/java/classpath"
	"github.com/jitvm/jitvm/internal/java/loader"
)

// shareClassPath tells a JDK's system class loader where the class path is, and lets it read there. An embedder's file
// system appears as a directory of its own. all has the elements that come first, and known is what Go can search of it.
func (v *VM) shareClassPath(all []string, known loader.ClassPath) {
	for i, part := range v.config.classPath {
		place := func(name string) string { return name }
		if _, onHost := part.fsys.(classpath.Host); !onHost {
			dir := fmt.Sprintf("/jitvm-classpath/%d", i)
			v.config.mount(dir, part.fsys)
			place = func(name string) string { return path.Join(dir, name) }
		}
		for _, element := range part.elements {
			names, _ := classpath.Expand(part.fsys, element) // the class path has noted a failure
			for _, name := range names {
				all = append(all, place(name))
			}
		}
		// A manifest may add jars but no directory, or else a jar could open the whole file system to itself.
		for _, name := range v.classPath.Jars()[i] {
			v.config.natives.Readable = append(v.config.natives.Readable, place(name))
		}
	}
	if _, patched := v.config.natives.Properties["jdk.module.patch.0"]; !patched {
		v.classes.TakeShortcuts(known, len(all))
	}
	v.config.natives.Readable = append(v.config.natives.Readable, all...)
	v.config.natives.Properties["java.class.path"] = strings.Join(all, ":")
}
