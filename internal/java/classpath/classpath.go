// Package classpath finds files in directories and jars, on the host's file system or on any fs.FS.
package classpath

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"syscall"

	"github.com/jitvm/jitvm/internal/java/outline"
)

// MaxFileSize is the size of the largest file that Find reads, after inflation.
const MaxFileSize = 64 << 20

// File is a file found on a path.
type File struct {
	Data   []byte
	Origin string // for messages: "lib/app.jar!/p/Main.class" or "classes/p/Main.class"
	// Trusted marks a file of a JDK's library.
	Trusted bool

	// A source that keeps its class files may have done this work already.
	Parsed *outline.Class
	Proof  *Proof
}

// A Proof says that a class has passed the verifier, given the classes that the same source had under some names.
type Proof struct{ Loaded []string }

// Path is a list of directories and jars. The zero value is empty. Once it is built, any number of goroutines may
// search it.
type Path struct {
	entries  []entry
	open     []io.Closer
	skipped  []error
	jars     [][]string
	exclude  []string
	elements []Element
	given    int // the Position of the next
}

type entry interface {
	// open returns fs.ErrNotExist if the entry has no such file.
	open(name string) (file io.ReadCloser, size int64, err error)
	// has also reports whether a JDK would make the same plain use of the file: with no signer and no other version.
	has(name string) (found, plain bool)
	origin(name string) string
	names() ([]string, error)
}

// Find reads the first file with the given slash-separated name. If there is none, the error is fs.ErrNotExist.
func (p *Path) Find(name string) (File, error) {
	for _, e := range p.entries {
		data, err := read(e, name)
		if err == nil {
			return File{Data: data, Origin: e.origin(name)}, nil
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return File{}, fmt.Errorf("%s: %w", e.origin(name), cause(err))
		}
	}
	return File{}, fs.ErrNotExist
}

// Locate returns the index of the element in which Find finds a file, unless a JDK could make something else of it.
func (p *Path) Locate(name string) (element int, ok bool) {
	for i, e := range p.entries {
		if found, plain := e.has(name); found {
			return i, plain
		}
	}
	return 0, false
}

// An Element is a directory or a jar of a path.
type Element struct {
	Name  string
	IsJar bool
	// InManifest says that it is there because a manifest names it.
	InManifest bool
	// Position is otherwise its place among all that Add was given, with each "dir/*" expanded.
	Position int
	// Attributes has what its manifest says of all its packages, by names in lower case. It is nil if the manifest says more
	// than that of a package, or if a JDK might read it differently.
	Attributes map[string]string
}

// Elements returns the elements in the order in which they were added, with those that manifests name.
func (p *Path) Elements() []Element { return p.elements }

// Exclude has Add pass over the elements with these base names.
func (p *Path) Exclude(names []string) { p.exclude = names }

func read(e entry, name string) ([]byte, error) {
	file, size, err := e.open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if size < 0 || size > MaxFileSize {
		return nil, fmt.Errorf("larger than the limit of %d MB", MaxFileSize>>20)
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, err
	}
	// A jar's checksum is tested only on reaching the end.
	if _, err := file.Read(make([]byte, 1)); err != nil && err != io.EOF {
		return nil, err
	}
	return data, nil
}

// Classes returns the internal name of every class in the first entry of the path.
func (p *Path) Classes() ([]string, error) {
	if len(p.entries) == 0 {
		return nil, errors.Join(p.skipped...)
	}
	return classesOf(p.entries[0])
}

// Skipped says which elements were left out of the path, and why. As with java, that is no error by itself, but it
// often explains a missing class.
func (p *Path) Skipped() []error { return p.skipped }

// Jars returns, for each call of Add, the names of the jars that it added, among them those that manifests name.
func (p *Path) Jars() [][]string { return p.jars }

// Close closes the jars.
func (p *Path) Close() error {
	var errs []error
	for _, file := range p.open {
		errs = append(errs, file.Close())
	}
	*p = Path{}
	return errors.Join(errs...)
}

// cause drops the operation and the path, which our messages already give.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

type directory struct {
	fsys fs.FS
	name string
}

func (d directory) open(name string) (io.ReadCloser, int64, error) {
	info, err := fs.Stat(d.fsys, path.Join(d.name, name))
	notAFile := err == nil && !info.Mode().IsRegular()
	badName := !fs.ValidPath(name) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG) || errors.Is(err, syscall.EINVAL)
	if notAFile || badName {
		err = fs.ErrNotExist
	}
	if err != nil {
		return nil, 0, err
	}
	file, err := d.fsys.Open(path.Join(d.name, name))
	return file, info.Size(), err
}

func (d directory) has(name string) (found, plain bool) {
	_, err := fs.Stat(d.fsys, path.Join(d.name, name))
	return !errors.Is(err, fs.ErrNotExist), err == nil
}

func (d directory) origin(name string) string { return path.Join(d.name, name) }

func (d directory) names() (names []string, err error) {
	prefix := strings.TrimSuffix(d.name, "/") + "/"
	err = fs.WalkDir(d.fsys, d.name, func(name string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() {
			names = append(names, strings.TrimPrefix(name, prefix))
		}
		return err
	})
	return names, err
}
