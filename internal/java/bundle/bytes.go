package bundle

import (
	"fmt"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// readOnly views a string, which may lie in a read-only part of the program, as bytes.
func readOnly(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// asText is the inverse of readOnly.
func asText(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// Map returns a file's contents without reading them. They stay mapped for as long as the process lasts.
func Map(name string) (string, error) {
	f, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() == 0 {
		return "", fmt.Errorf("%s: %w", name, errNotABundle)
	}
	data, err := unix.Mmap(int(f.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_PRIVATE)
	if err != nil {
		return "", fmt.Errorf("map %s: %w", name, err)
	}
	return unsafe.String(&data[0], len(data)), nil
}
