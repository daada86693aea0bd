// Package testnatives checks tables of natives against real class libraries.
package testnatives

import (
	"archive/zip"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/jitvm/jitvm/internal/dev/testprog"
	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/internal/java/corelib"
	"github.com/jitvm/jitvm/internal/java/jdk"
	"github.com/jitvm/jitvm/internal/java/jimage"
	"github.com/jitvm/jitvm/internal/java/kernel"
	"github.com/jitvm/jitvm/internal/java/loader"
	"github.com/jitvm/jitvm/internal/java/natives/bind"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A Library is the classes of the embedded core or of a JDK.
type Library struct {
	Name string
	// Home is nil for the embedded core.
	Home *jdk.Home
	// Natives yields the native methods of java.base, with the names of their classes.
	Natives iter.Seq2[string, classfile.Member]
	// Find returns a class of any module, or nil.
	Find func(name string) *classfile.Class
}

// Core returns the embedded core.
func Core(t *testing.T) Library {
	jar, err := zip.NewReader(strings.NewReader(corelib.Jar()), int64(len(corelib.Jar())))
	require.NoError(t, err)
	var files []string
	for _, entry := range jar.File {
		files = append(files, entry.Name)
	}
	return newLibrary(t, "the core", slices.Values(files), func(file string) ([]byte, error) { return fs.ReadFile(jar, file) })
}

// JDKs returns the library of each JDK that is installed. It skips the test if there is none.
func JDKs(t *testing.T) (libraries []Library) {
	for _, home := range testprog.JDKs(t) {
		image, err := jimage.Open(home.Modules())
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, image.Close()) })
		library := newLibrary(t, fmt.Sprint("JDK ", home.Release), image.Entries("java.base"), func(file string) ([]byte, error) {
			module, _ := image.ModuleOf(path.Dir(file))
			return image.Read(module, file)
		})
		library.Home = home
		libraries = append(libraries, library)
	}
	return libraries
}

func newLibrary(t *testing.T, name string, base iter.Seq[string], read func(file string) ([]byte, error)) Library {
	find := func(name string) *classfile.Class {
		data, err := read(name + ".class")
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		require.NoError(t, err)
		class, err := classfile.Parse(data)
		require.NoError(t, err)
		return class
	}
	natives := func(yield func(string, classfile.Member) bool) {
		for file := range base {
			class, isClass := strings.CutSuffix(file, ".class")
			if !isClass || class == "module-info" {
				continue
			}
			for _, m := range find(class).Methods {
				if m.Access.Has(classfile.Native) && !yield(class, m) {
					return
				}
			}
		}
	}
	return Library{Name: name, Natives: natives, Find: find}
}

// HaveEveryRelease reports whether some libraries include each supported JDK. Only then can a test say that something is
// needed by none.
func HaveEveryRelease(libraries []Library) bool {
	return !slices.ContainsFunc(jdk.Supported(), func(release jdk.Release) bool {
		return !slices.ContainsFunc(libraries, func(l Library) bool { return l.Home != nil && l.Home.Release == release })
	})
}

// CheckFamilies binds each native to the method of its name in each library. It fails for one that does not fit, for a
// method that two families serve, and for an entry that no library has a method for.
func CheckFamilies(t *testing.T, libraries []Library, families func(Library) []bind.Family) {
	entries, used := map[string]bool{}, map[string]bool{} // by class and key
	for _, library := range libraries {
		served := map[string]bool{}
		for _, family := range families(library) {
			for class, build := range family {
				table := build()
				for key := range table {
					entries[class+"."+key] = true
				}
				for _, m := range boundMethods(library.Find(class)) {
					key := table.Key(m)
					if key == "" {
						continue
					}
					method := class + "." + m.Name + m.Descriptor
					_, err := bind.Bind(nil, table[key], m)
					assert.NoError(t, err, "%s of %s", class, library.Name)
					assert.False(t, served[method], "two families serve %s", method)
					served[method], used[class+"."+key] = true, true
				}
			}
		}
	}
	if HaveEveryRelease(libraries) {
		for entry := range entries {
			assert.True(t, used[entry], "no class library has a native %s", entry)
		}
	}
}

// boundMethods returns the methods for which the loader asks for a native.
func boundMethods(class *classfile.Class) (methods []classfile.Member) {
	if class == nil {
		return nil
	}
	for _, m := range class.Methods {
		if m.Access.Has(classfile.Native) || kernel.IsNative(class.Name, m.Name, m.Descriptor) {
			methods = append(methods, m)
		}
	}
	if class.Super == "" {
		methods = append(methods, loader.RegisterFinalizer)
	}
	return methods
}
