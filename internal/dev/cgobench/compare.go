//go:build cgo

package cgobench

import (
	"slices"
	"testing"
	"time"
)

// Compare runs a benchmark of a short call, by turns with Noop, and reports the median ratio of the two. A turn takes less
// time than a shared machine keeps one speed.
func Compare(b *testing.B, call func()) {
	const turn = 1000
	each := func(f func()) float64 {
		start := time.Now()
		for range turn {
			f()
		}
		return float64(time.Since(start)) / turn
	}
	var times, ratios []float64
	for b.Loop() {
		ours := each(call)
		times, ratios = append(times, ours), append(ratios, ours/each(Noop))
	}
	b.ReportMetric(median(times), "ns/op")
	b.ReportMetric(median(ratios), "cgo-calls/op")
	b.ReportMetric(testing.AllocsPerRun(turn, call), "allocs/call")
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}
