// Package jimage reads the jimage file in which a JDK keeps its classes and resources, lib/modules, and writes one with
// fewer modules.
//
// The file is mapped, and a look-up touches only the pages that it needs. Every offset in it is checked
// before use, so a damaged image gives errors and never a crash.
package jimage

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"strings"
	"weak"

	"golang.org/x/sys/unix"
)

const (
	magic      = 0xCAFEDADA
	version    = 1 << 16 // major 1, minor 0
	headerSize = 7 * 4
)

// Beside the modules an image has two trees, from which the class library lists directories. An entry of modulesTree is
// a directory of a module, and holds the offsets of its children's locations. For those of packagesTree, see ModuleOf.
const modulesTree, packagesTree = "modules", "packages"

// order is the byte order of an image's tables, which is that of the JDK's platform.
var order = binary.NativeEndian

var errDamaged = errors.New("damaged jimage")

// Image is an open jimage file. It may be used from many goroutines.
type Image struct {
	file      []byte
	mapped    bool
	redirects []byte // by hash: how to find the slot
	slots     []byte // by slot: an offset into locations
	locations []byte
	strings   []byte
	contents  []byte
	chunks    *chunkCache
}

// Open maps the image at path.
func Open(path string) (*Image, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() < headerSize {
		return nil, fmt.Errorf("%s: not a jimage file", path)
	}
	file, err := unix.Mmap(int(f.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_PRIVATE)
	if err != nil {
		return nil, fmt.Errorf("map %s: %w", path, err)
	}
	img, err := Parse(file)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), unix.Munmap(file))
	}
	img.mapped = true
	return img, nil
}

// Parse returns the image that lies in memory. The bytes must not change afterwards.
func Parse(file []byte) (*Image, error) {
	if len(file) < headerSize || order.Uint32(file) != magic {
		return nil, errors.New("not a jimage file")
	}
	if v := order.Uint32(file[4:]); v != version {
		return nil, fmt.Errorf("jimage version %d.%d is not supported", v>>16, v&0xFFFF)
	}
	img := &Image{file: file, contents: file[headerSize:], chunks: &chunkCache{byNumber: map[uint64]weak.Pointer[chunk]{}}}
	// The header ends with the number of slots, the size of the locations and the size of the strings.
	table := 4 * uint64(order.Uint32(file[16:]))
	for _, section := range []struct {
		bytes *[]byte
		size  uint64
	}{
		{&img.redirects, table},
		{&img.slots, table},
		{&img.locations, uint64(order.Uint32(file[20:]))},
		{&img.strings, uint64(order.Uint32(file[24:]))},
	} {
		if section.size > uint64(len(img.contents)) {
			return nil, fmt.Errorf("%w: the file ends within its index", errDamaged)
		}
		*section.bytes = img.contents[:section.size:section.size]
		img.contents = img.contents[section.size:]
	}
	return img, nil
}

// Close unmaps the image. Nothing that Read or Bytes returned may be used afterwards, nor a class parsed from it.
func (img *Image) Close() error {
	file, mapped := img.file, img.mapped
	*img = Image{}
	if !mapped {
		return nil
	}
	return unix.Munmap(file)
}

// Bytes returns the whole file, which is read-only.
func (img *Image) Bytes() []byte { return img.file }

// Read returns an entry of a module, such as "java/lang/Object.class" of "java.base". The bytes are read-only.
// The error for an entry that the image lacks is fs.ErrNotExist.
func (img *Image) Read(module, name string) ([]byte, error) {
	loc, ok := img.find(module, name)
	if !ok {
		return nil, fs.ErrNotExist
	}
	data, err := img.content(loc)
	if err != nil {
		return nil, fmt.Errorf("%s/%s: %w", module, name, err)
	}
	return data, nil
}

// IsCompressed reports whether the image has an entry that Read would have to unpack.
func (img *Image) IsCompressed(module, name string) bool {
	loc, ok := img.find(module, name)
	return ok && loc[packedSize] != 0
}

// ModuleOf returns the module that holds a package, whose name may be dotted or slashed.
func (img *Image) ModuleOf(pkg string) (module string, ok bool) {
	pairs, err := img.Read(packagesTree, strings.ReplaceAll(pkg, "/", "."))
	if err != nil {
		return "", false
	}
	// Each module with such a directory has a pair: whether it holds only subpackages there, and its name.
	for ; len(pairs) >= 8; pairs = pairs[8:] {
		if order.Uint32(pairs) == 0 {
			name := img.text(uint64(order.Uint32(pairs[4:])))
			return string(name), len(name) > 0
		}
	}
	return "", false
}

// Files yields the module and the name of each class and resource, in no particular order.
func (img *Image) Files(yield func(module, name string) bool) {
	for loc := range img.all {
		module := string(img.text(loc[moduleName]))
		isOwn := module == "" || module == modulesTree || module == packagesTree || module == chunkModule
		if !isOwn && !yield(module, string(img.appendName(nil, &loc))) {
			return
		}
	}
}

// all yields the location of each entry, in no particular order.
func (img *Image) all(yield func(location) bool) {
	for slot := range len(img.slots) / 4 {
		if loc, ok := img.location(uint32(slot)); ok && loc != (location{}) && !yield(loc) {
			return
		}
	}
}

// Entries yields the name of each class and resource in a module, in no particular order.
func (img *Image) Entries(module string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for loc := range img.all {
			if string(img.text(loc[moduleName])) == module && !yield(string(img.appendName(nil, &loc))) {
				return
			}
		}
	}
}
