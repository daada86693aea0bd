package codecache

import "fmt"

// flushInstructions cleans a range from the data caches and invalidates it in every core's instruction cache.
func flushInstructions(start, end Addr)

// synchronize has work even at a fresh address, since a core may have fetched from there ahead of need. A new mapping
// would not do in place of membarrier: arm64 invalidates TLBs without interrupting any core.
func (v *views) synchronize(offset, size int, reused bool) error {
	if !syncCores() {
		if err := visitCores(); err != nil {
			return fmt.Errorf("%w: membarrier is refused, and %w", ErrUnsupported, err)
		}
	}
	// qemu ignores cache maintenance and cannot see writes through another view. It drops its translations of a page only
	// when the page's mapping changes.
	if reused {
		return v.mapExecutable(offset, size)
	}
	return nil
}
