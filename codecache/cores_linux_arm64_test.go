package codecache

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// replace sets a variable for the length of a test.
func replace[T any](t *testing.T, variable *T, value T) {
	old := *variable
	*variable = value
	t.Cleanup(func() { *variable = old })
}

func writeFreshCode(t *testing.T) error {
	c, err := New(4096)
	require.NoError(t, err)
	defer c.Close()
	at, err := c.Alloc(4)
	require.NoError(t, err)
	return c.Write(at, make([]byte, 4))
}

func TestFreshCodeSynchronizesTheCores(t *testing.T) {
	var commands []uintptr
	replace(t, &membarrier, func(command uintptr) bool {
		commands = append(commands, command)
		return true
	})
	require.NoError(t, writeFreshCode(t))
	assert.Equal(t, []uintptr{membarrierSyncCore}, commands)
}

func TestWithoutMembarrierAThreadVisitsEveryCore(t *testing.T) {
	var own, visited, last unix.CPUSet
	require.NoError(t, unix.SchedGetaffinity(0, &own))
	replace(t, &membarrier, func(uintptr) bool { return false })
	replace(t, &setAffinity, func(thread int, cores *unix.CPUSet) error {
		last = *cores
		if cores.Count() == 1 {
			for i := range visited {
				visited[i] |= cores[i] & own[i]
			}
		}
		return unix.SchedSetaffinity(thread, cores)
	})
	require.NoError(t, writeFreshCode(t))
	assert.Equal(t, own, visited)
	assert.Equal(t, own, last, "the thread's own cores are restored")
}

func TestCodeIsRefusedWhereTheCoresCannotBeSynchronized(t *testing.T) {
	replace(t, &membarrier, func(uintptr) bool { return false })
	replace(t, &setAffinity, func(int, *unix.CPUSet) error { return unix.EPERM })
	err := writeFreshCode(t)
	assert.ErrorIs(t, err, ErrUnsupported)
	assert.ErrorContains(t, err, "membarrier is refused, and a thread cannot be moved between cores: operation not permitted")
}
