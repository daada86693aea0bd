package vm

import (
	"io/fs"
	"path"
	"strings"
)

// shareClassPath tells a JDK's system class loader where the class path is.
func (v *VM) shareClassPath() {
	var all []string
	for _, part := range v.config.classPath {
		for _, element := range part.elements {
			all = append(all, expandWildcard(part.fsys, element)...)
		}
	}
	v.config.natives.Properties["java.class.path"] = strings.Join(all, ":")
}

// expandWildcard turns "dir/*" into the jars in dir, which under java is the launcher's work.
func expandWildcard(fsys fs.FS, element string) (jars []string) {
	if path.Base(element) != "*" {
		return []string{element}
	}
	files, _ := fs.ReadDir(fsys, path.Dir(element)) // the class path has noted a failure
	for _, file := range files {
		if strings.EqualFold(path.Ext(file.Name()), ".jar") {
			jars = append(jars, path.Join(path.Dir(element), file.Name()))
		}
	}
	return jars
}
