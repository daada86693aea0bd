package heap

import (
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/view"
)

// withHelpers has goroutines offer their help until the test ends, and returns how often it has been taken.
func (w *world) withHelpers(t testing.TB, helpers int) *atomic.Int64 {
	before := runtime.GOMAXPROCS(helpers + 1)
	w.crew.size = int32(helpers)
	var helped atomic.Int64
	var ended atomic.Bool
	var running sync.WaitGroup
	for range helpers {
		running.Go(func() {
			for !ended.Load() {
				if w.Assist() {
					helped.Add(1)
				} else {
					time.Sleep(time.Microsecond) // on one processor, only waking up interrupts the leader
				}
			}
		})
	}
	t.Cleanup(func() {
		ended.Store(true)
		running.Wait()
		runtime.GOMAXPROCS(before)
	})
	return &helped
}

// Each round replaces part of a graph in which many paths lead to each object, and marks it in slices of random length.
func TestHelpersFindWhatOneMarkerDoes(t *testing.T) {
	const length, changes, group = 30_000, 10_000, view.GroupID(1)
	var cleared, groupScans int
	var ofGroup mem.Addr
	th := soloThread(t, Config{
		MaxBytes: 64 << 20,
		Cleared:  func(mem.Addr) { cleared++ },
		Group:    func(m *Marker, _ view.GroupID) { groupScans++; m.Mark(ofGroup) },
	}, 1)
	th.heap.marker.class(boxClass).Group = group
	helped := th.world.withHelpers(t, 2)
	random := rand.New(rand.NewPCG(1, 1))
	table := th.array(refsClass, length)
	th.roots[0], ofGroup = table, th.array(bytesClass, 0)
	anyElement := func() mem.Addr { return element(table, random.IntN(length)) }
	th.store(table, element(table, 0), th.object(boxClass, boxSize))

	for round := 0; round < 4 || helped.Load() == 0; round++ {
		require.Less(t, round, 400, "no helper ever got work")
		for range changes {
			pair := th.object(pairClass, pairSize)
			*mem.At[[2]mem.Addr](field(pair, 0)) = [2]mem.Addr{load(anyElement()), load(element(table, 0))}
			th.store(table, element(table, 1+random.IntN(length-1)), pair)
		}
		weak := th.object(weakClass, pairSize)
		th.store(weak, field(weak, 1), th.array(bytesClass, 0))
		th.store(table, element(table, 1+random.IntN(length-1)), weak)

		kind := []cycleKind{majorCycle, minorCycle}[round%2]
		for th.step(kind, 1); th.heap.cycle != noCycle; {
			th.step(kind, 1<<(10+random.IntN(8)))
		}
		require.NoError(t, th.heap.Verify())
		require.Equal(t, round+1, cleared)
		require.Equal(t, round/2+1, groupScans)
		require.True(t, th.heap.marker.Alive(ofGroup))
		marked := 0
		for ref := range th.heap.Objects {
			marked += th.heap.space.sizeOf(ref)
		}
		require.EqualValues(t, marked, th.heap.Stats().Live)
	}
}

func TestAnObjectThatTwoMarkersFindCountsOnce(t *testing.T) {
	th := soloThread(t, Config{MaxBytes: 8 << 20}, 0)
	both, one := th.object(pairClass, pairSize), th.object(pairClass, pairSize)
	first, second := &Marker{rules: th.heap.marker.rules, shared: true}, &Marker{rules: th.heap.marker.rules, shared: true}
	header := *mem.At[view.Object](both)
	first.visit([]mem.Addr{both})
	*mem.At[view.Object](both) = header // as the second has read it
	second.visit([]mem.Addr{both, one})
	first.flushMarks()
	second.flushMarks()
	assert.Equal(t, 2*pairSize, first.bytes+second.bytes)
	assert.NoError(t, th.heap.Verify())
}
