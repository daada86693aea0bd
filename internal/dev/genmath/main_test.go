package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTablesAreCurrent(t *testing.T) {
	if testing.Short() {
		t.Skip("the tables do not depend on the target")
	}
	committed, err := os.ReadFile("../../compiler/elementary/tables.go")
	require.NoError(t, err)
	assert.Equal(t, string(tables()), string(committed), "run go generate ./internal/compiler/elementary")
}
