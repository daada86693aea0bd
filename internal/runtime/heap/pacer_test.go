package heap

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyNewGapsMakeAMajorCycleDue(t *testing.T) {
	cyclesUntilMajor := func(runs, more int) (cycles int) {
		p := newPacer(1 << 30)
		for ; cycles < 100 && !p.majorDue(cycles*minNursery); cycles++ {
			p.cycleEnded(minorCycle, outcome{allocated: (cycles + 1) * minNursery, live: 4 << 20, runs: runs + cycles*more})
		}
		return cycles
	}
	assert.Equal(t, 100, cyclesUntilMajor(20_000, 0), "a major cycle would not remove these")
	assert.Equal(t, 12, cyclesUntilMajor(20_000, 1000))
}

func TestSeveralBusyThreadsKeepALargerNursery(t *testing.T) {
	const work = 16 << 20 / nurseryPerWork
	for busy, want := range map[int][2]int{1: {16 << 20, 12 << 20}, 2: {32 << 20, 30 << 20}} {
		p := newPacer(1 << 30)
		for range 4 {
			p.cycleEnded(minorCycle, outcome{work: work, busy: busy})
		}
		steady := p.nursery
		p.cycleEnded(minorCycle, outcome{busy: busy})
		assert.Equal(t, want, [2]int{steady, p.nursery}, "%d threads, before and after a cycle with no work", busy)
	}
}

func TestALargeNurseryIsSortedAfterThePause(t *testing.T) {
	const pages = 4 * pauseSortPages
	th := soloThread(t, Config{MaxBytes: 1 << 30}, 0)
	s := th.heap.space
	fill := func() {
		th.heap.pacer.nextSlice = th.heap.config.MaxBytes
		for range pages {
			th.object(boxClass, pageSize)
		}
	}
	fill()
	th.minor()
	assert.Equal(t, pages-pauseSortPages, s.pool.usedCount)
	require.NoError(t, th.heap.Verify())
	fill()
	assert.Equal(t, pages, s.pool.top, "all pages are used again")
}

func TestCrampedSpansAreFilledLast(t *testing.T) {
	const cells = pageSize / pairSize
	th := soloThread(t, Config{MaxBytes: minHeap}, 1)
	for range cells / 2 {
		th.prepend(0)
		th.object(pairClass, pairSize)
	}
	cramped := th.heap.space.pageOf(th.roots[0])
	fills := func() bool { return th.heap.space.pageOf(th.object(pairClass, pairSize)) == cramped }
	th.minor()
	assert.True(t, fills(), "only a sweep finds how small the gaps are")
	th.minor()
	assert.False(t, fills())
	cycles := th.heap.Stats().Pauses
	th.heap.pacer.nextSlice = 2 * minHeap
	for !fills() {
		require.Equal(t, cycles, th.heap.Stats().Pauses)
	}
}
