package heap

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/view"
)

func TestBusyThreadsFillStripesOfTheirOwn(t *testing.T) {
	th := soloThread(t, Config{MaxBytes: 1 << 30}, 0)
	mutators := []*Mutator{th.Mutator, th.heap.NewMutator(new(view.Thread), th.stopWorld)}
	owners, s := map[mem.Addr]*Mutator{}, th.heap.space
	for i := range 3 << 20 / boxSize {
		m := mutators[i%2]
		cell, ok := m.Alloc(boxSize)
		require.True(t, ok)
		if stripe := (cell - s.pool.base) / (stripePages * pageSize); s.pageOf(cell).pages == widePages {
			if owners[stripe] == nil {
				owners[stripe] = m
			}
			require.True(t, owners[stripe] == m)
		}
	}
	require.GreaterOrEqual(t, len(owners), 2)
}

func TestSurvivorsInWideSpansAreKeptAndTheirGapsReused(t *testing.T) {
	const survivors, between = 2000, 2500
	th := soloThread(t, Config{MaxBytes: 1 << 30}, 1)
	for range survivors {
		require.True(t, th.prepend(0))
		for range between {
			th.object(pairClass, pairSize)
		}
	}
	require.NoError(t, th.heap.Verify())
	length := 0
	for pair := th.roots[0]; pair != 0; pair = load(field(pair, 0)) {
		length++
	}
	require.Equal(t, survivors, length)
	require.Less(t, th.heap.Stats().Committed, int64(2*minNursery))
}

func TestBuffersPrefetchTheSpanThatTheyGetNext(t *testing.T) {
	th := soloThread(t, Config{MaxBytes: 1 << 30}, 1)
	s, foretold := th.heap.space, 0
	spanOf := func(a mem.Addr) int32 { return s.pageOf(a).first }
	for i := range 12 << 20 / (pairSize + 48) {
		if i%1000 == 0 {
			th.prepend(0) // so that later cycles have gaps to fill
		}
		for _, size := range []int{pairSize, 48} {
			b := &th.thread.Buffers[classOf(size)]
			last, before, cycles := b.Cursor-1, *b, th.heap.stats.Pauses
			cell := th.object(boxClass, size)
			if before.Ahead != 0 && before.Cursor == before.Limit && before.Next == 0 && cycles == th.heap.stats.Pauses && i > 0 {
				if expected := spanOf(last) + int32(before.Ahead/pageSize); expected == spanOf(cell) {
					foretold++
				}
			}
		}
	}
	require.Greater(t, foretold, 12<<20/(widePages*pageSize)*9/10)
}

func TestBusyThreadsFillTheGapsAmongTheirOwnSurvivors(t *testing.T) {
	th := soloThread(t, Config{MaxBytes: 1 << 30}, 0)
	mutators := []*Mutator{th.Mutator, th.heap.NewMutator(new(view.Thread), th.stopWorld)}
	keepers, s := map[int32]*Mutator{}, th.heap.space
	refilled := 0
	for i := range 3 * 2 * minNursery / 256 {
		m := mutators[i%2]
		cell, ok := m.Alloc(256)
		require.True(t, ok)
		mem.At[view.Object](cell).Class = boxClass
		first := s.pageOf(cell).first
		if keeper := keepers[first]; keeper != nil {
			require.True(t, keeper == m)
			refilled++
		}
		if i%101 == 0 && m.lane.home == s.pages[first].home && m.lane.home != commonHome {
			th.roots, keepers[first] = append(th.roots, cell), m
		}
	}
	require.Positive(t, th.heap.Stats().Minor)
	require.Greater(t, refilled, minNursery/256)
}
