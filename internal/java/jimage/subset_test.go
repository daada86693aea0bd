package jimage

import (
	"bytes"
	"io/fs"
	"slices"
	"testing"

	"github.com/jitvm/jitvm/internal/dev/testprog"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASubsetHasJustItsModules(t *testing.T) {
	for _, home := range testprog.JDKs(t) {
		whole, err := Open(home.Modules())
		require.NoError(t, err)
		defer whole.Close()
		modules := []string{"java.logging", "java.sql"}
		subset, err := whole.Subset(modules, []string{"java/sql/Ref.class", "java/sql/Date.class"}, 1000, func(int, int) {})
		require.NoError(t, err)
		part, err := Parse(subset.Data)
		require.NoError(t, err)

		for _, module := range modules {
			for name := range whole.Entries(module) {
				want, err := whole.Read(module, name)
				require.NoError(t, err)
				got, err := part.Read(module, name)
				require.NoError(t, err)
				require.True(t, bytes.Equal(want, got), name)
			}
		}
		for module := range part.Files {
			require.Contains(t, modules, module)
		}
		module, _ := part.ModuleOf("java.sql")
		assert.Equal(t, "java.sql", module)
		_, err = part.Read("java.base", "java/lang/Object.class")
		assert.ErrorIs(t, err, fs.ErrNotExist)

		assert.False(t, part.IsCompressed("java.sql", "java/sql/Ref.class"), "it is early, and small enough")
		wanted := []Name{{"java.sql", "java/sql/Ref.class"}, {"java.sql", "java/sql/Time.class"}, {"", "Absent.class"}}
		data, err := part.Extract(wanted)
		require.NoError(t, err)
		extract, err := Parse(data)
		require.NoError(t, err)
		extract.KeepChunks()
		assert.Equal(t, []string{"java/sql/Time.class"}, slices.Collect(extract.Entries("java.sql")))
		want, _ := whole.Read("java.sql", "java/sql/Time.class")
		got, err := extract.Read("java.sql", "java/sql/Time.class")
		require.NoError(t, err)
		assert.Equal(t, want, got)

		subset.Data[subset.Head+100] ^= 1
		damaged, err := Parse(subset.Data)
		require.NoError(t, err)
		_, err = damaged.Read("java.sql", "java/sql/Date.class")
		assert.ErrorIs(t, err, errDamaged, "the early class is in the first chunk")
	}
}
