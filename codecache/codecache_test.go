//go:build linux && (amd64 || arm64)

package codecache_test

import (
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jitvm/jitvm/codecache"
)

func newCache(t testing.TB, budget int) *codecache.Cache {
	c, err := codecache.New(budget)
	require.NoError(t, err)
	t.Cleanup(func() { _ = c.Close() })
	return c
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestBudget(t *testing.T) {
	c := newCache(t, 128)
	first := must(c.Alloc(33))
	assert.Equal(t, 64, must(c.Size(first)))
	_, err := c.AllocWithin(63, 33)
	assert.ErrorIs(t, err, codecache.ErrFull)
	must(c.AllocWithin(64, 33))
	for _, size := range []int{1, math.MaxInt} {
		_, err = c.Alloc(size)
		assert.ErrorIs(t, err, codecache.ErrFull)
	}

	must(c.AllocPermanent(1000))
	pages := must(c.AllocPages(2))
	assert.Zero(t, int(pages)%os.Getpagesize())
	assert.Equal(t, 2*os.Getpagesize(), must(c.Size(pages)))
	require.NoError(t, c.Free(pages))
	_, err = c.AllocPages(math.MaxInt)
	assert.ErrorIs(t, err, codecache.ErrFull)
	assert.Equal(t, codecache.Stats{Budget: 128, Used: 128, Blocks: 2, HighWater: 128}, c.Stats())
}

func TestMisuseChangesNothing(t *testing.T) {
	for _, budget := range []int{-1, 0, codecache.MaxBudget + 1} {
		_, err := codecache.New(budget)
		assert.ErrorContains(t, err, "budget")
	}
	c := newCache(t, 4096)
	live, neighbour, freed := must(c.Alloc(64)), must(c.Alloc(64)), must(c.Alloc(64))
	foreign := must(newCache(t, 4096).Alloc(64))
	require.NoError(t, c.Free(freed))
	require.NoError(t, c.Write(neighbour, returning(7)))
	before := c.Stats()

	for _, addr := range []codecache.Addr{0, freed, foreign, live + 32} {
		assert.ErrorContains(t, c.Free(addr), "not the start")
		assert.ErrorContains(t, c.SetCounter(addr, 1), "not the start")
	}
	assert.ErrorContains(t, c.Free(must(c.AllocPermanent(1))), "permanent")
	assert.ErrorContains(t, c.Write(freed, []byte{1}), "not allocated")
	assert.ErrorContains(t, c.Write(live+60, make([]byte, 5)), "has only 64")
	_, err := c.Alloc(0)
	assert.ErrorContains(t, err, "positive")
	_, err = c.AllocPages(-1)
	assert.ErrorContains(t, err, "positive")
	assert.Equal(t, before, c.Stats())
	assert.EqualValues(t, 7, call(neighbour))
}

func TestUseAfterClose(t *testing.T) {
	c := newCache(t, 4096)
	addr := must(c.Alloc(8))
	require.NoError(t, c.Close())
	_, allocErr := c.Alloc(8)
	_, sizeErr := c.Size(addr)
	_, counterErr := c.Counter(addr)
	for _, err := range []error{allocErr, sizeErr, counterErr, c.Free(addr), c.Write(addr, []byte{0}), c.SetCounter(addr, 1), c.Close()} {
		assert.ErrorIs(t, err, codecache.ErrClosed)
	}
	_, found := c.Lookup(addr)
	assert.False(t, found)
}

func TestRandomBlocksNeverOverlapAndCoalesce(t *testing.T) {
	c := newCache(t, codecache.MaxBudget)
	random := rand.New(rand.NewPCG(1, 2))
	var live []codecache.Addr
	free := func(i int) {
		addr := live[i]
		for _, pc := range []codecache.Addr{addr, addr + codecache.Addr(must(c.Size(addr))-1)} {
			start, _ := c.Lookup(pc)
			require.Equal(t, addr, start)
		}
		require.NoError(t, c.Free(addr))
		_, found := c.Lookup(addr)
		require.False(t, found)
		live = slices.Delete(live, i, i+1)
	}
	for range 5000 {
		if len(live) > random.IntN(200) {
			free(random.IntN(len(live)))
			continue
		}
		addr := must(c.Alloc(1 + random.IntN(5000)))
		require.Zero(t, addr%32)
		live = append(live, addr)
	}
	assert.Less(t, c.Stats().HighWater, 1<<20, "freed blocks are reused")
	for len(live) > 0 {
		free(0)
	}
	_, err := c.Alloc(codecache.MaxBudget)
	assert.NoError(t, err)
}

func BenchmarkLookup(b *testing.B) {
	c := newCache(b, codecache.DefaultBudget)
	pc := must(c.Alloc(4096)) + 1000
	for b.Loop() {
		c.Lookup(pc)
	}
}
