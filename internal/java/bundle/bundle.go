// Package bundle reads and makes bundles: single files with a trimmed class library, a class path and a start-up cache.
//
// A bundle is a zip file whose entries are not compressed, so that it is used where it lies in memory. Checking it whole at
// each start would read it whole. So each part has a checksum of its own, and is checked when it is first used; damage that
// shows only then ends every VM that uses the bundle, since a library could take a missing class for an answer.
//
// It is a stored format, which every later release must open: docs/shipping.md describes it. Only the entries under
// cachePrefix may change from build to build.
package bundle

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/jitvm/jitvm/internal/java/ahead"
	"github.com/jitvm/jitvm/internal/java/classpath"
	"github.com/jitvm/jitvm/internal/java/jdk"
	"github.com/jitvm/jitvm/internal/java/jimage"
	"github.com/jitvm/jitvm/internal/java/snapshot"
	"github.com/jitvm/jitvm/internal/runtime/lock"
)

// format is the version that Make writes, and the latest that Open reads.
const format = 1

// The names in a bundle.
const (
	manifestName  = "bundle.json"
	checksumsName = "checksums"
	absentName    = "absent-packages.json" // the module of each package that was left out
	homeName      = "jdk"
	imageName     = homeName + "/lib/modules"
	classPathName = "classpath"
	cachePrefix   = "cache/"
)

// Root is where Java code finds a bundle's files.
const Root = "/jitvm-bundle"

// A manifest says what a bundle holds.
type manifest struct {
	Format int `json:"format"`
	// Release is the JDK's, or 0 for the embedded core.
	Release jdk.Release `json:"release"`
	Modules []string    `json:"modules"`
	// ImageHead is jimage.Subset.Head.
	ImageHead int      `json:"imageHead"`
	ClassPath []string `json:"classPath"`
}

// ErrDamaged is the cause of each error about a bundle's bytes.
var ErrDamaged = errors.New("the bundle is damaged")

var errNotABundle = errors.New(`not a bundle: make one with "jitdemo bundle"`)

// A Bundle is an open bundle. Any number of VMs may share it.
type Bundle struct {
	data     string
	manifest manifest
	archive  *zip.Reader
	files    map[string]*file
	image    *jimage.Image // nil on the embedded core

	classPath func() *classpath.Path
	absent    func() map[string]string
	heap      func() (*snapshot.Snapshot, error)
	planned   func() *jimage.Image // or nil
	shelf     *ahead.Shelf
	classes   sync.Map // from a classKey that is not on the shelf to its *sharedClass

	mu       lock.Mutex[lock.Leaf]
	damage   error
	watchers map[*func(error)]bool
}

// recent keeps the last bundles open, with their parsed classes, so that a process may start and close VMs in turn.
var recent struct {
	lock.Mutex[lock.Table]
	bundles []*Bundle
}

const maxRecent = 4

// Open returns the bundle that data holds.
func Open(data string) (*Bundle, error) {
	recent.Lock()
	defer recent.Unlock()
	for _, b := range recent.bundles {
		if b.data == data { // which reads nothing if they lie at one address
			return b, b.Damage()
		}
	}
	b, err := open(data)
	if err != nil {
		return nil, err
	}
	recent.bundles = append([]*Bundle{b}, recent.bundles[:min(len(recent.bundles), maxRecent-1)]...)
	return b, nil
}

func open(data string) (*Bundle, error) {
	if !strings.HasPrefix(data, "PK") {
		return nil, errNotABundle
	}
	archive, err := zip.NewReader(strings.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no entry is ever written out
		return nil, fmt.Errorf("%w or cut short: %w", ErrDamaged, err)
	}
	b := &Bundle{data: data, archive: archive, files: map[string]*file{}, watchers: map[*func(error)]bool{}}
	b.classPath = sync.OnceValue(b.openClassPath)
	b.absent = sync.OnceValue(b.readAbsent)
	for _, step := range []func() error{b.readManifest, b.listFiles, b.openImage} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	b.openCache()
	return b, nil
}

// readWhole reads an entry that only the zip format's own checksum guards.
func (b *Bundle) readWhole(name string) ([]byte, error) {
	i := slices.IndexFunc(b.archive.File, func(f *zip.File) bool { return f.Name == name })
	if i < 0 {
		return nil, fs.ErrNotExist
	}
	data, err := b.bytesOf(b.archive.File[i])
	if err == nil && checksum(data) != b.archive.File[i].CRC32 {
		err = wrongChecksum(name)
	}
	return data, err
}

func (b *Bundle) readManifest() error {
	text, err := b.readWhole(manifestName)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf(`not a bundle, or a damaged one: the zip file has no %s; make one with "jitdemo bundle"`, manifestName)
	}
	if err != nil {
		return err
	}
	err = json.Unmarshal(text, &b.manifest) // which reads all that it can, so a later format is known as such
	switch m := &b.manifest; {
	case m.Format > format:
		return fmt.Errorf("the bundle has format %d, and this release of jitvm reads formats up to %d", m.Format, format)
	case err != nil:
		return fmt.Errorf("%w: %s: %w", ErrDamaged, manifestName, err)
	case m.Release != 0 && !slices.Contains(jdk.Supported(), m.Release):
		return fmt.Errorf("the bundle is of JDK %d, which this release of jitvm does not support", m.Release)
	}
	return nil
}

func (b *Bundle) openImage() error {
	if b.manifest.Release == 0 {
		return nil
	}
	f := b.files[imageName]
	if f == nil {
		return fmt.Errorf("%w: it has no class library", ErrDamaged)
	}
	err := f.check(0, b.manifest.ImageHead)
	if err == nil {
		b.image, err = jimage.Parse(f.data)
	}
	return err
}

// JDK returns the class library's home as Java code sees it, or nil if the bundle is for the embedded core.
func (b *Bundle) JDK() *jdk.Home {
	if b.image == nil {
		return nil
	}
	return &jdk.Home{Dir: path.Join(Root, homeName), Release: b.manifest.Release}
}

// Modules returns the names of the library's modules.
func (b *Bundle) Modules() []string { return b.manifest.Modules }

// ClassPath returns the elements of the class path, as names for [Bundle.Open].
func (b *Bundle) ClassPath() []string { return b.manifest.ClassPath }

// MountedClassPath returns those elements as Java code sees them.
func (b *Bundle) MountedClassPath() (elements []string) {
	for _, element := range b.ClassPath() {
		elements = append(elements, path.Join(Root, element))
	}
	return elements
}

// Advice returns what to say of a missing class if its module was left out, and otherwise "".
func (b *Bundle) Advice(class string) string {
	module := b.absent()[path.Dir(class)]
	if module == "" {
		return ""
	}
	return fmt.Sprintf("the bundle lacks the module %s: make it with -modules %[1]s", module)
}

func (b *Bundle) readAbsent() (modules map[string]string) {
	text, _ := fs.ReadFile(b, absentName) // damage has ended the VM, and without the list there is no advice
	_ = json.Unmarshal(text, &modules)
	return modules
}

// Damage returns the first damage that was found, or nil.
func (b *Bundle) Damage() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.damage
}

// Watch has damage reported, by the goroutine that finds it and before that goes on.
func (b *Bundle) Watch(report func(error)) (stop func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.watchers[&report] = true
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.watchers, &report)
	}
}

// damaged tells the watchers of an error, and returns it.
func (b *Bundle) damaged(err error) error {
	b.mu.Lock()
	if b.damage == nil {
		b.damage = err
	}
	watchers := slices.Collect(maps.Keys(b.watchers))
	b.mu.Unlock()
	for _, report := range watchers {
		(*report)(err)
	}
	return err
}
