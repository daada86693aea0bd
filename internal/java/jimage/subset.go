package jimage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// An entry is a file or a directory of an image that is being written.
type entry struct {
	module, parent, base, extension string

	content []byte // of a file
	packed  []byte // what the image has in its place, or nil

	files []*entry // of a chunk

	children []string // of a directory: their full names
	holders  []holder // of an entry of packagesTree
}

// A holder is a module that has a package's directory, if only for the sake of subpackages.
type holder struct {
	module string
	empty  bool
}

func (img *Image) entryAt(loc location) *entry {
	text := func(a attribute) string { return string(img.text(loc[a])) }
	return &entry{module: text(moduleName), parent: text(parentName), base: text(baseName), extension: text(extension)}
}

// path returns the entry's name within its module.
func (e *entry) path() string {
	name := e.base
	if e.parent != "" {
		name = e.parent + "/" + name
	}
	if e.extension != "" {
		name += "." + e.extension
	}
	return name
}

// fullName is the name that is hashed. The roots of the trees have no module, and their names start with a slash.
func (e *entry) fullName() string {
	if e.module == "" {
		return e.path()
	}
	return "/" + e.module + "/" + e.path()
}

// A Subset is an image with some of another's modules.
type Subset struct {
	Data []byte
	// Head is the length of the part that has no checksums of its own: all but the chunks.
	Head int
	// Sizes has each module's share of the chunks.
	Sizes map[string]int
}

// Subset writes an image with only the given modules. The files that early names, as "java/lang/Object.class", lie together and
// in that order. All are compressed but the first, up to plain bytes of them. progress is told of each chunk, from any goroutine.
func (img *Image) Subset(modules, early []string, plain int, progress func(done, total int)) (*Subset, error) {
	directories, files, err := img.collect(modules)
	if err != nil {
		return nil, err
	}
	rank := map[string]int{}
	for i, name := range slices.Backward(early) { // so that the first mention counts
		rank[name] = i - len(early)
	}
	slices.SortStableFunc(files, func(a, b *entry) int { return rank[a.path()] - rank[b.path()] })
	packed := files
	for len(packed) > 0 && len(packed[0].content) <= plain {
		plain -= len(packed[0].content)
		packed = packed[1:]
	}
	chunks := join(packed, func(e *entry) int {
		switch {
		case rank[e.path()] < 0:
			return smallChunk
		case e.module == "java.base":
			return mediumChunk
		}
		return largeChunk
	})
	if err := pack(chunks, progress); err != nil {
		return nil, err
	}
	s := &Subset{Data: write(slices.Concat(directories, files, chunks)), Sizes: map[string]int{}}
	s.Head = len(s.Data)
	for _, c := range chunks {
		s.Head -= len(c.content)
		total := 1
		for _, e := range c.files {
			total += len(e.content)
		}
		for _, e := range c.files {
			s.Sizes[e.module] += len(c.content) * len(e.content) / total
		}
	}
	return s, nil
}

// A Name is that of a file in a module.
type Name struct{ Module, Path string }

// Extract writes an image that has, in this order and with no directories, those of the named files that are compressed here.
// To read them all then unpacks nothing else.
func (img *Image) Extract(names []Name) ([]byte, error) {
	var files []*entry
	for _, name := range names {
		loc, ok := img.find(name.Module, name.Path)
		if !ok || loc[packedSize] == 0 {
			continue
		}
		content, err := img.content(loc)
		if err != nil {
			return nil, fmt.Errorf("%s/%s: %w", name.Module, name.Path, err)
		}
		e := img.entryAt(loc)
		e.content = content
		files = append(files, e)
	}
	chunks := join(files, func(*entry) int { return smallChunk })
	if err := pack(chunks, func(int, int) {}); err != nil {
		return nil, err
	}
	return write(slices.Concat(files, chunks)), nil
}

// collect reads the entries that belong to some modules, in order of their names.
func (img *Image) collect(modules []string) (directories, files []*entry, err error) {
	for loc := range img.all {
		e := img.entryAt(loc)
		module := e.module
		if module == modulesTree {
			module, _, _ = strings.Cut(e.path(), "/")
		}
		if module != "" && module != packagesTree && !slices.Contains(modules, module) {
			continue
		}
		content, err := img.content(loc)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", e.fullName(), err)
		}
		switch e.module {
		case packagesTree:
			e.holders = img.holders(content, modules)
			if len(e.holders) > 0 {
				directories = append(directories, e)
			}
		case "", modulesTree:
			e.children = img.children(content)
			directories = append(directories, e)
		default:
			e.content = content
			files = append(files, e)
		}
	}
	kept := map[string]bool{}
	for _, e := range slices.Concat(directories, files) {
		kept[e.fullName()] = true
	}
	for _, e := range directories {
		e.children = slices.DeleteFunc(e.children, func(name string) bool { return !kept[name] })
	}
	byName := func(a, b *entry) int { return cmp.Compare(a.fullName(), b.fullName()) }
	slices.SortFunc(directories, byName)
	slices.SortFunc(files, byName)
	return directories, files, nil
}

func (img *Image) holders(pairs []byte, modules []string) (holders []holder) {
	for ; len(pairs) >= 8; pairs = pairs[8:] {
		h := holder{module: string(img.text(uint64(order.Uint32(pairs[4:])))), empty: order.Uint32(pairs) != 0}
		if slices.Contains(modules, h.module) {
			holders = append(holders, h)
		}
	}
	return holders
}

func (img *Image) children(offsets []byte) (names []string) {
	for ; len(offsets) >= 4; offsets = offsets[4:] {
		if loc, ok := img.locationAt(order.Uint32(offsets)); ok {
			names = append(names, img.entryAt(loc).fullName())
		}
	}
	return names
}
