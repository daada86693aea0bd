package heap

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/view"
)

// tree builds a complete binary tree of pairs, using the roots from index root up.
func (th *thread) tree(depth, root int) mem.Addr {
	if depth == 0 {
		return th.object(pairClass, pairSize)
	}
	th.roots[root] = th.tree(depth-1, root)
	th.roots[root+1] = th.tree(depth-1, root+1)
	pair := th.object(pairClass, pairSize)
	*mem.At[[2]mem.Addr](field(pair, 0)) = [2]mem.Addr(th.roots[root:])
	th.roots[root], th.roots[root+1] = 0, 0
	return pair
}

func threadTime(b *testing.B) time.Duration {
	var now unix.Timespec
	require.NoError(b, unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now))
	return time.Duration(now.Nano())
}

// BenchmarkPauses keeps 500 MB alive, as a million small trees in one array. Each round allocates 2 GB: it replaces
// trees at random, swaps subtrees between old ones, and makes short-lived garbage. Pauses are given in wall time and in
// the thread's own time, which leaves out whatever else the machine was doing.
func BenchmarkPauses(b *testing.B) {
	const (
		live     = 500 << 20
		depth    = 3
		treeSize = (2<<depth - 1) * pairSize
		trees    = live / (treeSize + 8)
	)
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	th := soloThread(b, Config{MaxBytes: 8 << 30}, 2+depth)
	var pauses []time.Duration
	var peak int64
	th.aroundPause = func(work func()) {
		start := threadTime(b)
		work()
		pauses = append(pauses, threadTime(b)-start)
		peak = max(peak, th.heap.Stats().Committed)
	}
	table := th.array(refsClass, trees)
	th.roots[0] = table
	for i := range trees {
		th.store(table, element(table, i), th.tree(depth, 1))
	}

	random := rand.New(rand.NewPCG(1, 2))
	for b.Loop() {
		for range (2 << 30) / (2 * treeSize) {
			th.store(table, element(table, random.IntN(trees)), th.tree(depth, 1))
			x, y := load(element(table, random.IntN(trees))), load(element(table, random.IntN(trees)))
			left, right := load(field(x, 0)), load(field(y, 1))
			th.store(x, field(x, 0), right)
			th.store(y, field(y, 1), left)
			th.tree(depth, 1)
		}
	}

	stats := th.heap.Stats()
	slices.Sort(pauses)
	b.ReportMetric(stats.MaxPause.Seconds()*1e3, "max-wall-ms")
	b.ReportMetric(pauses[len(pauses)-1].Seconds()*1e3, "max-cpu-ms")
	b.ReportMetric(pauses[len(pauses)*999/1000].Seconds()*1e3, "p99.9-cpu-ms")
	b.ReportMetric(float64(peak)/live, "heap/live")
	b.ReportMetric(float64(stats.Major), "majors")
	b.ReportMetric(float64(stats.Pauses), "pauses")
	b.ReportMetric(stats.TotalPause.Seconds(), "paused-s")
}

// BenchmarkMarking reports how many times as fast all processors mark 128 MB as one does. The two take turns.
func BenchmarkMarking(b *testing.B) {
	const depth, small = 21, 3
	for name, build := range map[string]func(th *thread){
		"tree": func(th *thread) { th.roots[0] = th.tree(depth, 1) },
		"scattered": func(th *thread) {
			const trees = 1 << (depth - small)
			table := th.array(refsClass, trees)
			th.roots[0] = table
			for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(trees) {
				th.store(table, element(table, i), th.tree(small, 1))
			}
		},
	} {
		b.Run(name, func(b *testing.B) {
			th := soloThread(b, Config{MaxBytes: 8 << 30}, 2+depth)
			build(th)
			helpers := th.heap.crew.size
			timeWith := func(helpers int32) time.Duration {
				th.heap.crew.size = helpers
				start := time.Now()
				for th.AdvanceMajor(); th.heap.cycle != noCycle; {
					th.AdvanceMajor()
				}
				return time.Since(start)
			}
			th.Collect()
			one, all := timeWith(0), timeWith(helpers)
			for b.Loop() {
				one, all = min(one, timeWith(0)), min(all, timeWith(helpers))
			}
			b.ReportMetric(float64(one)/(2<<depth), "ns/object")
			b.ReportMetric(float64(one)/float64(all), "speed-up")
		})
	}
}

func BenchmarkShortLived(b *testing.B) {
	b.Run("call", func(b *testing.B) {
		th := soloThread(b, Config{MaxBytes: 8 << 30}, 0)
		for range b.N {
			th.object(boxClass, boxSize)
		}
	})
	// As generated code does it.
	b.Run("inline", func(b *testing.B) {
		th := soloThread(b, Config{MaxBytes: 8 << 30}, 0)
		buffer := &th.thread.Buffers[classOf(boxSize)]
		for range b.N {
			if cell := buffer.Cursor; cell < buffer.Limit {
				buffer.Cursor = cell + boxSize
				mem.At[view.Object](cell).Class = boxClass
			} else {
				th.object(boxClass, boxSize)
			}
		}
	})
}

// BenchmarkTrees builds trees of 8 MB, which outlive a small nursery, beside one that stays.
func BenchmarkTrees(b *testing.B) {
	const depth = 17
	for name, stress := range map[string]bool{"normal": false, "stress": true} {
		b.Run(name, func(b *testing.B) {
			th := soloThread(b, Config{MaxBytes: 8 << 30, Stress: stress}, 2+depth)
			th.roots[0] = th.tree(depth, 1)
			for b.Loop() {
				th.tree(depth, 1)
			}
			stats := th.heap.Stats()
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*(2<<depth-1)), "ns/object")
			b.ReportMetric(100*stats.TotalPause.Seconds()/b.Elapsed().Seconds(), "paused-%")
			b.ReportMetric(float64(stats.Minor+stats.Major), "cycles")
		})
	}
}

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		h, err := New(Config{MaxBytes: 16 << 30, Roots: func(*Marker) {}})
		require.NoError(b, err)
		require.NoError(b, h.Close(new(mem.Lease)))
	}
}
