package mem

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// Region is a private mapping of zeroed pages, which take memory only once they are touched.
type Region struct{ bytes []byte }

// Map returns a readable and writable region of at least size bytes.
func Map(size int) (Region, error) {
	size = AlignUp(size, unix.Getpagesize())
	bytes, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|noReserve)
	if err != nil {
		return Region{}, fmt.Errorf("map %d bytes: %w", size, err)
	}
	// Where the system hands out huge pages unasked, the first word of each stack and table would cost megabytes.
	AdviseHugePages(Of(&bytes[0]), size, false)
	return Region{bytes}, nil
}

// Start returns the region's first address.
func (r Region) Start() Addr { return Of(&r.bytes[0]) }

// End returns the address past the region.
func (r Region) End() Addr { return r.Start().Add(len(r.bytes)) }

// Contains reports whether a lies in the region.
func (r Region) Contains(a Addr) bool { return a-r.Start() < Addr(len(r.bytes)) }

// Unmap returns the region to the system.
func (r Region) Unmap() error { return unix.Munmap(r.bytes) }
