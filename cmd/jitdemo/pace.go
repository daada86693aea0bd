package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// paceGoCollector suits Go's collector to a VM, unless GOGC is set. What a starting VM puts on Go's heap is classes,
// which stay, so the first collection is put off until the heap has 24 MiB; and as they stay the bulk of that heap, it
// needs less room to grow than Go would give it.
func paceGoCollector() {
	const starting, running = 600, 40 // Go's first collection comes at this percentage of 4 MiB
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(starting)
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, running)
}
