package classpath

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Host is the host's file system, under the names that a user types: absolute, or relative to the working directory.
type Host struct{}

// Open opens the named file.
func (Host) Open(name string) (fs.File, error) { return os.Open(name) }

// Stat describes the named file without opening it, which for a pipe would block.
func (Host) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

// Add appends elements of fsys: each is a directory, a jar, or "dir/*" for every jar in a directory. An empty element is
// the current directory. A jar is followed by what its manifest's Class-Path names.
func (p *Path) Add(fsys fs.FS, elements ...string) {
	a := adder{p, fsys, map[string]bool{}}
	p.jars = append(p.jars, nil)
	for _, element := range elements {
		names, err := Expand(fsys, element)
		if err != nil {
			a.skip(path.Dir(element), err)
		}
		for _, name := range names {
			a.add(path.Clean(name), true)
			p.given++
		}
	}
}

// Prepend is Add, but the elements are searched before those that the path has.
func (p *Path) Prepend(fsys fs.FS, elements ...string) {
	later := p.entries
	p.entries = nil
	p.Add(fsys, elements...)
	p.entries = append(p.entries, later...)
}

// Expand returns the jars that "dir/*" stands for, in order of their names, and any other element as it is.
func Expand(fsys fs.FS, element string) (names []string, err error) {
	dir, last := path.Split(element)
	if last != "*" {
		return []string{element}, nil
	}
	files, err := fs.ReadDir(fsys, path.Clean(dir))
	for _, file := range files {
		if strings.EqualFold(path.Ext(file.Name()), ".jar") {
			names = append(names, dir+file.Name())
		}
	}
	return names, err
}

// AddJar appends a jar that is held in memory.
func (p *Path) AddJar(name, contents string) error {
	j, err := newJar(name, strings.NewReader(contents), int64(len(contents)))
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	p.entries = append(p.entries, j)
	return nil
}

type adder struct {
	*Path
	fsys fs.FS
	seen map[string]bool // manifests may name each other
}

func (a adder) skip(name string, err error) {
	a.skipped = append(a.skipped, fmt.Errorf("%s: %w", name, cause(err)))
}

// add appends an element that the user gave, or one from a manifest.
func (a adder) add(name string, given bool) {
	if a.seen[name] || slices.Contains(a.exclude, path.Base(name)) {
		return
	}
	a.seen[name] = true
	info, err := fs.Stat(a.fsys, name)
	switch {
	case err != nil:
		a.skip(name, err)
	case info.IsDir():
		a.entries = append(a.entries, directory{a.fsys, name})
		a.elements = append(a.elements, Element{Name: name, InManifest: !given, Position: a.given, Attributes: map[string]string{}})
	case !info.Mode().IsRegular(): // opening a pipe would wait for ever
		a.skip(name, errors.New("neither a jar nor a directory"))
	default:
		a.addJar(name, given)
	}
}

func (a adder) addJar(name string, given bool) {
	j, file, err := openJar(a.fsys, name)
	if err != nil {
		a.skip(name, err)
		return
	}
	a.entries = append(a.entries, j)
	a.open = append(a.open, file)
	manifest, attributes, err := j.manifest()
	a.elements = append(a.elements, Element{Name: name, IsJar: true, InManifest: !given, Position: a.given, Attributes: attributes})
	if err != nil {
		a.skip(j.origin(manifestName), err)
	}
	if manifest.MultiRelease {
		j.overlayVersions()
	}
	a.jars[len(a.jars)-1] = append(a.jars[len(a.jars)-1], name)
	if _, onHost := a.fsys.(Host); onHost && given {
		// Like java, look beside the real file when the user names a link to it.
		if real, err := filepath.EvalSymlinks(name); err == nil {
			name = real
		}
	}
	for _, element := range manifest.ClassPath {
		a.addURL(name, element)
	}
}

func (a adder) addURL(jarName, element string) {
	switch u, err := url.Parse(element); {
	case err != nil:
		a.skip(jarName, err)
	case u.Scheme != "" && u.Scheme != "file":
		a.skip(jarName, fmt.Errorf("its Class-Path names %s, which is not a file", element))
	case path.IsAbs(u.Path):
		a.add(path.Clean(u.Path), false)
	default:
		a.add(path.Join(path.Dir(jarName), u.Opaque, u.Path), false)
	}
}

func openJar(fsys fs.FS, name string) (*jar, io.Closer, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, nil, err
	}
	j, err := readJar(name, file)
	if err != nil {
		file.Close()
		return nil, nil, err
	}
	return j, file, nil
}

func readJar(name string, file fs.File) (*jar, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if r, ok := file.(io.ReaderAt); ok {
		return newJar(name, r, info.Size())
	}
	data, err := io.ReadAll(file)
	if err != nil {
		return nil, err
	}
	return newJar(name, bytes.NewReader(data), int64(len(data)))
}
