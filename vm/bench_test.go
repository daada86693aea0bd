package vm_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/jitvm/jitvm/vm"
	"github.com/stretchr/testify/require"
)

func BenchmarkNewOnCore(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		v := must(vm.New(vm.WithClassPath(apiJar)))
		must(v.Eval(b.Context(), "p.Api.add", "1", "2"))
		require.NoError(b, v.Close())
	}
}

// BenchmarkCancel reports the time from a cancellation until a call of an endless loop returns.
func BenchmarkCancel(b *testing.B) {
	v := newAPI(b, vm.WithMode(vm.Compiled))
	var times []time.Duration
	for b.Loop() {
		ctx, cancel := context.WithCancel(b.Context())
		outcome := spinning(ctx, b, v)
		time.Sleep(time.Millisecond)
		start := time.Now()
		cancel()
		require.ErrorIs(b, <-outcome, context.Canceled)
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2].Seconds()*1e6, "median-us")
	b.ReportMetric(times[len(times)-1].Seconds()*1e6, "longest-us")
}
