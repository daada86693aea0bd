package main

import (
	"math"
	"runtime"
	"runtime/debug"

	"github.com/jitvm/jitvm/internal/runtime/mem"
)

// useHugePages asks for huge pages under the first bytes of Go's heap, where faults otherwise take a tenth of a short run. Go
// has no setting for that. But it keeps the addresses of a block that it has collected, and uses them first.
func useHugePages(bytes int) {
	const page = 64 << 10 // a multiple of the system's
	if min(mem.AddressLimit(), mem.DataLimit()) != math.MaxInt {
		return
	}
	debug.SetGCPercent(-1)
	start := mem.Of(&make([]byte, bytes+page)[0])
	mem.AdviseHugePages(mem.Addr(mem.AlignUp(int(start), page)), bytes, true)
	runtime.GC()
}
