package table

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var table Table[uint32]
	model := map[uint32]*uint32{}
	for step := range 5000 {
		index := random.Uint32N(uint32(step + 1))
		require.Equal(t, model[index] == nil, table.Get(index) == nil, index)
		if random.IntN(3) == 0 {
			table.Delete(index)
			delete(model, index)
			continue
		}
		if model[index] == nil {
			model[index] = new(index)
			table.Add(index, model[index])
		}
		require.Same(t, model[index], table.Add(index, new(index)), "the first entry stays")
	}
	var listed []uint32
	for value := range table.All {
		listed = append(listed, *value)
	}
	require.Equal(t, slices.Sorted(maps.Keys(model)), listed)
	require.Nil(t, table.Get(^uint32(0)))
}
