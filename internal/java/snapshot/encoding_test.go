package snapshot

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jitvm/jitvm/vmiface"
)

func TestASnapshotDecodesWholeOrNotAtAll(t *testing.T) {
	saved := &Snapshot{
		Classes: []class{{"int", vmiface.Int, math.MaxUint32}},
		Objects: []object{{arrayForm, 1, []vmiface.Value{0, 300, math.MaxUint64}, "zoë"}},
		Statics: []statics{{"p/A", []vmiface.Value{7}, true}},
		Modules: []module{{1, 2, "m", "1.0", "jrt:/m", true, []string{"p", "q"}, []grant{{"p", 3, true, false}, {"q", 4, false, true}}}},

		BootLayer: 5, UnnamedBootModule: 6, ClassPath: "a:b", Domains: []index{0, 7},
		Tables: []index{8}, IdentityTables: []index{9}, Properties: []string{"a.b"},
	}
	data := string(saved.Encode())
	decoded, err := Decode(data)
	require.NoError(t, err)
	assert.Equal(t, saved, decoded)
	for end := range len(data) {
		_, err := Decode(data[:end])
		assert.Error(t, err, "the first %d bytes", end)
	}
	_, err = Decode(data + "\x00")
	assert.Error(t, err)
}
