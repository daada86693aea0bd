package classpath

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
)

type jar struct {
	name  string
	list  []*zip.File
	files map[string]*zip.File

	signed    bool
	versioned map[string]bool // the names that have another file for some release
}

func newJar(name string, r io.ReaderAt, size int64) (*jar, error) {
	archive, err := zip.NewReader(r, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no entry is ever written out
		return nil, err
	}
	archive.RegisterDecompressor(zip.Deflate, inflate)
	j := &jar{name: name, list: archive.File, files: make(map[string]*zip.File, len(archive.File)), versioned: map[string]bool{}}
	for _, file := range archive.File {
		j.files[file.Name] = file
		if strings.EqualFold(file.Name, manifestName) {
			j.files[manifestName] = file
		}
		if rest, ok := strings.CutPrefix(file.Name, "META-INF/versions/"); ok {
			_, plainName, _ := strings.Cut(rest, "/")
			j.versioned[plainName] = true
		}
		j.signed = j.signed || IsSignature(file.Name)
	}
	return j, nil
}

// IsSignature reports whether an entry of a jar makes it a signed one.
func IsSignature(name string) bool {
	return strings.EqualFold(path.Ext(name), ".SF") && strings.EqualFold(path.Dir(name), "META-INF")
}

// The entries in META-INF/versions/N of a multi-release jar count for N from firstVersion to the embedded core's release.
const firstVersion, coreVersion = 8, 17

// overlayVersions puts each file's newest version that counts in its place.
func (j *jar) overlayVersions() {
	for version := firstVersion; version <= coreVersion; version++ {
		prefix := fmt.Sprintf("META-INF/versions/%d/", version)
		for _, file := range j.list {
			if name, ok := strings.CutPrefix(file.Name, prefix); ok && !strings.HasPrefix(name, "META-INF/") {
				j.files[name] = file
			}
		}
	}
}

func (j *jar) open(name string) (io.ReadCloser, int64, error) {
	file := j.files[name]
	if file == nil {
		return nil, 0, fs.ErrNotExist
	}
	r, err := file.Open()
	return r, int64(file.UncompressedSize64), err
}

func (j *jar) has(name string) (found, plain bool) {
	return j.files[name] != nil || j.versioned[name], !j.signed && !j.versioned[name]
}

func (j *jar) origin(name string) string {
	if file := j.files[name]; file != nil {
		name = file.Name
	}
	return j.name + "!/" + name
}

func (j *jar) names() (names []string, err error) {
	for _, file := range j.list {
		names = append(names, file.Name)
	}
	return names, nil
}
