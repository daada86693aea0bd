//go:build linux && (amd64 || arm64)

package main

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jitvm/jitvm/vmiface"
)

var troublemakers = []function{
	{name: "forever", params: 1, registers: 1, code: []byte{opCall, 0, 3, 0, opReturn, 0, 0, 0}},
	{name: "spin", registers: 2, code: []byte{opConst, 1, 1, 0, opLess, 0, 1, 1, opReturn, 0, 0, 0}},
	{name: "peek", params: 2, registers: 2, code: []byte{opNew, 0, 0, 0, opLoad, 0, 0, 1, opReturn, 0, 0, 0}},
	// churn keeps one array while it makes r0 others, and returns what it stored there.
	{name: "churn", params: 1, registers: 6, code: []byte{
		opConst, 1, 1, 0,
		opConst, 4, 40, 0,
		opNew, 2, 4, 0,
		opStore, 0, 2, 1,
		opNew, 3, 4, 0,
		opAdd, 5, 5, 1,
		opLess, 5, 0, 4,
		opLoad, 0, 2, 1,
		opReturn, 0, 0, 0,
	}},
}

func inBothModes(t *testing.T, test func(t *testing.T, m *machine)) {
	for _, mode := range []string{"interpreted", "compiled"} {
		t.Run(mode, func(t *testing.T) {
			m, err := newMachine(slices.Concat(demo, troublemakers), vmiface.Config{MaxHeap: 4 << 20, StackSize: 256 << 10})
			require.NoError(t, err)
			defer func() { require.NoError(t, m.rt.Close()) }()
			for _, f := range m.program.Methods() {
				if mode == "compiled" {
					_, err := m.rt.Compile(m, vmiface.Request{Method: f})
					require.NoError(t, err)
				}
			}
			test(t, m)
		})
	}
}

func TestResultsAndErrors(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		for _, c := range []struct {
			name string
			args []vmiface.Value
			want int64
			err  string
		}{
			{name: "fib", args: []vmiface.Value{20}, want: 6765},
			{name: "primes", args: []vmiface.Value{10_000}, want: 1229},
			{name: "share", args: []vmiface.Value{100, 5}, want: 5},
			{name: "share", args: []vmiface.Value{100, 25}, err: "toy.share: division by zero"},
			{name: "peek", args: []vmiface.Value{3, 3}, err: "toy.peek: array index out of bounds: index 3, length 3"},
			{name: "peek", args: []vmiface.Value{vmiface.LongValue(-1), 0}, err: "toy.peek: negative array size"},
			{name: "peek", args: []vmiface.Value{1 << 24, 0}, err: "toy.peek: out of memory"},
			{name: "forever", args: []vmiface.Value{0}, err: "toy.forever: stack overflow"},
			{name: "churn", args: []vmiface.Value{100_000}, want: 100_000},
		} {
			got, err := m.call(t.Context(), c.name, c.args...)
			if c.err != "" {
				require.EqualError(t, err, c.err)
			} else {
				require.NoError(t, err)
				require.Equal(t, c.want, got, c.name)
			}
		}
		require.Positive(t, m.rt.Stats().MinorCollections)
	})
}

func TestALoopCanBeCancelled(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		defer cancel()
		_, err := m.call(ctx, "spin")
		require.ErrorIs(t, err, context.DeadlineExceeded)
	})
}

func TestHotFunctionsChangeModeAndBack(t *testing.T) {
	m, err := newMachine(demo, vmiface.Config{})
	require.NoError(t, err)
	defer m.rt.Close()
	m.threshold = 100
	fib := m.program.Method("fib", "")
	for range 2 {
		got, err := m.call(t.Context(), "fib", 15)
		require.NoError(t, err)
		require.EqualValues(t, 610, got)
		require.True(t, fib.IsCompiled())
		require.NoError(t, m.cool())
		require.False(t, fib.IsCompiled())
		require.Zero(t, m.rt.Stats().Code.Used)
	}
}

func TestShow(t *testing.T) {
	var out strings.Builder
	require.NoError(t, show(&out, 16, 1000))
	require.Regexp(t, `^fib\(16\) = 987: .*\nprimes\(1000\) = 168: .*\nshare\(100, 25\) fails: toy.share: division by zero\n$`, out.String())
}
