package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceGoCollector suits Go's collector to a VM, unless GOGC is set. Most of Go's heap is then classes, which stay. So
// there is no point in collecting while the heap is small, least of all while the program starts, and a large one needs less
// room to grow than Go would give it.
func paceGoCollector() {
	const firstGoal = 60 << 20
	if os.Getenv("GOGC") == "" {
		useHugePages(firstGoal)
		pace(firstGoal)
	}
}

// pace has the next collection wait until the heap has a goal at least.
func pace(goal int) {
	const (
		laterGoal    = 32 << 20
		leastGrowth  = 40 // percent
		stacksGrowth = 150
		goMinimum    = 4 << 20 // Go waits at least until the heap has GOGC percent of this
	)
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}}
	metrics.Read(live)
	liveBytes := max(int(live[0].Value.Uint64()), 1)
	growthToGoal := 100*goal/liveBytes - 100
	percent := min(growthToGoal, 100*goal/goMinimum)
	if stacks := int(live[1].Value.Uint64()); stacks > liveBytes/8 { // those of thousands of threads, which are slow to scan
		percent = max(percent, stacksGrowth)
	}
	debug.SetGCPercent(max(percent, leastGrowth))
	runtime.AddCleanup(new(*int), func(struct{}) { pace(laterGoal) }, struct{}{}) // after the next collection
}
