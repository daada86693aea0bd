package bundle

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jitvm/jitvm/internal/java/ahead"
	"github.com/jitvm/jitvm/internal/java/jdk"
	"github.com/jitvm/jitvm/internal/java/jimage"
)

// A Recipe says what goes into a bundle.
type Recipe struct {
	// JDK is nil for the embedded core.
	JDK *jdk.Home
	// ClassPath has directories, jars and "dir/*". The jars that their manifests name come too.
	ClassPath []string
	// Modules are added to those that the class path needs.
	Modules []string
	// Exclude has the base names of jars and the names of modules to leave out.
	Exclude []string
	// Progress is told how many chunks of the library have been packed, from any goroutine.
	Progress func(done, total int)
}

// A Draft is a bundle that is being made.
type Draft struct {
	manifest manifest
	entries  []entry
	cache    []entry
	parts    []Part
}

type entry struct {
	name string
	data []byte
}

// A Part is something that takes room in a bundle.
type Part struct {
	Name string
	Size int
}

// Make gathers all but the cache. The result depends on the contents of the recipe's files alone.
func Make(recipe Recipe) (*Draft, error) {
	d := &Draft{manifest: manifest{Format: format}}
	uses, err := d.addClassPath(recipe)
	if err != nil {
		return nil, err
	}
	if recipe.JDK == nil {
		if len(recipe.Modules) > 0 {
			return nil, fmt.Errorf("the embedded core has no module %s", recipe.Modules[0])
		}
		return d, nil
	}
	d.manifest.Release = recipe.JDK.Release
	if err := d.addImage(recipe, uses); err != nil {
		return nil, err
	}
	return d, d.addHome(recipe.JDK.Dir)
}

// plainBytes of the library are not compressed: about the classes of a start, which would otherwise wait for them.
const plainBytes = 2 << 20

func (d *Draft) addImage(recipe Recipe, uses names) error {
	image, err := jimage.Shared(recipe.JDK.Modules())
	if err != nil {
		return err
	}
	library, err := readLibrary(image)
	if err != nil {
		return err
	}
	d.manifest.Modules, err = library.choose(uses, recipe.Modules, recipe.Exclude)
	if err != nil {
		return err
	}
	subset, err := image.Subset(d.manifest.Modules, earlyClasses(recipe.JDK), plainBytes, recipe.Progress)
	if err != nil {
		return err
	}
	d.manifest.ImageHead = subset.Head
	absent, err := json.Marshal(library.packagesOutside(d.manifest.Modules))
	d.entries = append(d.entries, entry{imageName, subset.Data}, entry{absentName, absent})
	d.parts = append(d.parts, Part{"the library's index, and the classes of a start", subset.Head + len(absent)})
	for module, size := range subset.Sizes {
		d.parts = append(d.parts, Part{module, size})
	}
	return err
}

// earlyClasses returns the class files of every start, and then the ones that the JDK's own list says most programs load.
func earlyClasses(home *jdk.Home) (names []string) {
	list, _ := os.ReadFile(filepath.Join(home.Dir, "lib", "classlist")) // without it, programs unpack more
	for _, file := range ahead.BootPlan(home.Release).Files() {
		names = append(names, file.Path)
	}
	for _, line := range slices.Sorted(strings.Lines(string(list))) {
		if words := strings.Fields(line); len(words) > 0 {
			names = append(names, words[0]+".class")
		}
	}
	return names
}

// addHome adds the files of a JDK that its library reads, and its legal notices. An installation may lack any of them.
func (d *Draft) addHome(home string) error {
	roots := []string{"release", "conf", "lib/security", "lib/tzdb.dat", "lib/psfontj2d.properties", "lib/psfont.properties.ja"}
	if slices.Contains(d.manifest.Modules, "jdk.compiler") {
		roots = append(roots, "lib/ct.sym") // for its option --release
	}
	for _, module := range d.manifest.Modules {
		roots = append(roots, "legal/"+module)
	}
	size := 0
	for _, root := range roots {
		files, err := readTree(filepath.Join(home, root))
		if err != nil {
			return err
		}
		for _, f := range files {
			if !strings.HasSuffix(f.name, ".password") { // the secrets of this machine's management agent
				d.entries = append(d.entries, entry{path.Join(homeName, root, f.name), f.data})
				size += len(f.data)
			}
		}
	}
	d.parts = append(d.parts, Part{"time zones, certificates, configuration and legal notices", size})
	return nil
}

// readTree returns the files at and below a name, in lexical order. It follows links, and passes over those that lead
// nowhere. A loop of links ends in the system's error.
func readTree(root string) (files []entry, err error) {
	info, err := os.Stat(root)
	switch {
	case os.IsNotExist(err):
		return nil, nil
	case err != nil:
		return nil, err
	case info.Mode().IsRegular():
		data, err := os.ReadFile(root)
		return []entry{{".", data}}, err
	case info.Mode().Type() != fs.ModeDir:
		return nil, nil
	}
	children, err := os.ReadDir(root)
	if err != nil {
		return nil, err
	}
	for _, child := range children {
		below, err := readTree(filepath.Join(root, child.Name()))
		if err != nil {
			return nil, err
		}
		for _, f := range below {
			files = append(files, entry{path.Join(child.Name(), f.name), f.data})
		}
	}
	return files, nil
}

// Parts returns what takes the room, largest first.
func (d *Draft) Parts() []Part {
	parts := slices.Clone(d.parts)
	if d.cache != nil {
		cache := Part{Name: "the start-up cache"}
		for _, e := range d.cache {
			cache.Size += len(e.data)
		}
		parts = append(parts, cache)
	}
	slices.SortFunc(parts, func(a, b Part) int { return cmp.Or(b.Size-a.Size, cmp.Compare(a.Name, b.Name)) })
	return parts
}

func (d *Draft) checksums() (all []byte) {
	for _, e := range d.entries {
		all = appendChecksums(all, e.name, e.data)
	}
	return all
}

// Bytes returns the bundle.
func (d *Draft) Bytes() ([]byte, error) {
	text, err := json.MarshalIndent(d.manifest, "", "\t")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, e := range slices.Concat([]entry{{manifestName, text}, {checksumsName, d.checksums()}}, d.cache, d.entries) {
		header := entryHeader(e.name, len(e.data))
		header.CRC32 = checksum(e.data)
		to, err := w.CreateRaw(&header)
		if err == nil {
			_, err = to.Write(e.data)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", e.name, err)
		}
	}
	err = w.Close()
	return out.Bytes(), err
}

// entryHeader gives every file the same date, so that equal inputs make equal bundles.
func entryHeader(name string, size int) zip.FileHeader {
	const firstOfJanuary1980, utf8Names, version = 1<<5 | 1, 1 << 11, 10
	return zip.FileHeader{
		//lint:ignore SA1019 CreateRaw writes this field as it is, and does not look at Modified.
		Name: name, Flags: utf8Names, ModifiedDate: firstOfJanuary1980, ReaderVersion: version,
		CompressedSize64: uint64(size), UncompressedSize64: uint64(size),
	}
}
