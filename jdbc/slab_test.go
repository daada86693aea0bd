package jdbc

import (
	"database/sql/driver"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDecodedValuesOutlastTheirBatch(t *testing.T) {
	var want, got []driver.Value
	var out encoder
	for i := range 1000 {
		row := []driver.Value{int64(i - 500), float64(i) / 4, strings.Repeat("é", i%(maxShortText/2+3)), nil}
		for _, value := range row {
			require.NoError(t, out.value(value))
		}
		want = append(want, row...)
	}
	in, from := decoder{data: out.data}, new(slabs)
	for range want {
		got = append(got, in.value(from))
	}
	clear(out.data)
	runtime.GC()
	assert.Equal(t, want, got)
}
