package vm_test

import (
	"math"
	"slices"
	"testing"

	"github.com/jitvm/jitvm/vm"
	"github.com/jitvm/jitvm/vmiface"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func startShapes(t *testing.T, mode vm.Mode) (v *vm.VM, sizeOf func(name string) int) {
	v, err := vm.New(vm.WithClassPath("../testdata/observed.jar"), vm.WithMode(mode))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, v.Close()) })
	create, err := vm.Func[func(string) (*vm.Object, error)](v, "Shapes.make")
	require.NoError(t, err)
	return v, func(name string) int {
		object, err := create(name)
		require.NoError(t, err)
		size, err := object.Size()
		require.NoError(t, err)
		return size
	}
}

// spacing returns the least distance between two of the objects in Shapes.kept.
func spacing(t *testing.T, v *vm.VM) int {
	shapes, err := v.Class(t.Context(), "Shapes")
	require.NoError(t, err)
	thread, err := v.Runtime().NewThread(0)
	require.NoError(t, err)
	least := math.MaxInt
	require.NoError(t, thread.Run(t.Context(), func() error {
		kept := slices.Sorted(slices.Values(vmiface.Elements[vmiface.Ref](shapes.Field("kept").Get(vmiface.Null).Ref())))
		for i := range kept[1:] {
			least = min(least, int(kept[i+1]-kept[i]))
		}
		return nil
	}))
	return least
}

func TestAnObjectsSizeIsWhatAllocationTakes(t *testing.T) {
	for _, mode := range []vm.Mode{vm.Interpreted, vm.Compiled} {
		v, sizeOf := startShapes(t, mode)
		for name, least := range map[string]int{"Empty": 8, "Mixed": 27, "Wide": 136, "bytes": 1000, "large": 100_000} {
			_, err := v.Eval(t.Context(), "Shapes.allocate", name)
			require.NoError(t, err)
			assert.Equal(t, spacing(t, v), sizeOf(name), "%s, %v", name, mode)
			assert.GreaterOrEqual(t, sizeOf(name), least)
		}
		assert.Zero(t, sizeOf("null"))
	}
}

func TestTheThreeSizesAreSeparate(t *testing.T) {
	v, sizeOf := startShapes(t, vm.Interpreted)
	for _, name := range []string{"Empty", "Mixed", "Wide"} {
		c, err := v.Class(t.Context(), "Shapes."+name)
		require.NoError(t, err)
		size, err := c.SizeOfInstance()
		require.NoError(t, err)
		assert.Equal(t, sizeOf(name), size, name)
	}

	mixed, err := v.Class(t.Context(), "Shapes$Mixed")
	require.NoError(t, err)
	class, err := v.Class(t.Context(), "java.lang.Class")
	require.NoError(t, err)
	bare, err := class.SizeOfInstance()
	require.NoError(t, err)
	assert.Equal(t, bare, sizeOf("Empty.class"))
	assert.Equal(t, mixed.SizeOfMirror(), sizeOf("Mixed.class"))
	assert.Equal(t, bare+24, mixed.SizeOfMirror(), "its own three static fields, and not its superclass's")

	for name, why := range map[string]string{"int": "primitive", "long[]": "array", "java.lang.String[][]": "array", "Shapes.Named": "interface"} {
		c, err := v.Class(t.Context(), name)
		require.NoError(t, err)
		_, err = c.SizeOfInstance()
		assert.ErrorContains(t, err, why)
		assert.GreaterOrEqual(t, c.SizeOfMirror(), bare)
	}
}
