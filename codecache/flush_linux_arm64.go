package codecache

// qemu ignores cache maintenance and cannot see writes through another view. It drops its translations of a page only
// when the page's mapping changes.
const remapOnReuse = true

// flushInstructions cleans a range from the data caches and invalidates it in every core's instruction cache.
func flushInstructions(start, end Addr)
