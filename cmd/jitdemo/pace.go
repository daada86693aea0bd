package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
)

const (
	// usualGoal is the size below which Go's heap is not collected, and bootHeap what the start of any JDK fills.
	usualGoal, bootHeap = 32 << 20, 12 << 20
	// firstGoal is lower, so that a small program compiles in the room that its start has left as garbage.
	firstGoal = 20 << 20
	// bundleGoal is the first goal of a run from a bundle, which trades some 8 MB for a tenth of a short job's time.
	bundleGoal = 60 << 20
)

// paceGoCollector suits Go's collector to a VM, unless GOGC is set. Most of Go's heap is then classes, which stay. So
// there is no point in collecting while the heap is small, and a large one needs less room to grow than Go would give it.
// It must come before anything else allocates, and so before the flags are parsed.
func paceGoCollector(args []string) {
	if os.Getenv("GOGC") != "" {
		return
	}
	huge, goal := bootHeap, firstGoal
	if slices.ContainsFunc(args, isBundleFlag) {
		huge, goal = bundleGoal, bundleGoal
	}
	useHugePages(huge)
	pace(goal)
}

func isBundleFlag(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return name == "-bundle" || name == "--bundle"
}

// pace has the next collection wait until the heap has a goal at least.
func pace(goal int) {
	const (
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
	runtime.AddCleanup(new(*int), func(struct{}) { pace(usualGoal) }, struct{}{}) // after the next collection
}
