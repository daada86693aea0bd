//go:build linux && (amd64 || arm64)

package codecache

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnonymousViewsShareTheirMemory(t *testing.T) {
	cache, err := NewAnonymous(DefaultBudget)
	if err != nil {
		t.Skip(err)
	}
	defer cache.Close()
	block, err := cache.Alloc(4)
	require.NoError(t, err)
	require.Equal(t, cache.base, block)
	for _, text := range []string{"old!", "new!"} {
		require.NoError(t, cache.Write(block, []byte(text)))
		assert.Equal(t, text, string(cache.views.reserved[:4]))
		maps, err := os.ReadFile("/proc/self/maps")
		require.NoError(t, err)
		// perf knows anonymous shared memory by this name.
		assert.Regexp(t, fmt.Sprintf(`(?m)^%x-\w+ r-xs .* /dev/zero`, uintptr(block)), string(maps))
		assert.NotContains(t, string(maps), "rwx")
		require.NoError(t, cache.views.mapExecutable(0, 4))
	}
}
