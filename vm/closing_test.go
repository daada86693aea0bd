package vm_test

import (
	"io"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jitvm/jitvm/trace"
	"github.com/jitvm/jitvm/vm"
	"github.com/jitvm/jitvm/vmiface"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A thread may reach a method for the first time after Close has begun, and before Close has cancelled it.
func TestFirstCallWhileClosing(t *testing.T) {
	v := newAPI(t)
	add := must(v.Class(t.Context(), "p.Api")).Method("add", "(II)I")
	thread := must(v.Runtime().NewThread(0))
	running, closing, outcome := make(chan struct{}), make(chan struct{}), make(chan error)
	go func() {
		outcome <- thread.Run(t.Context(), func() error {
			close(running)
			thread.Blocking(func() { <-closing })
			return failure(thread.Invoke(add, vmiface.IntValue(1), vmiface.IntValue(2)))
		})
	}()
	<-running
	v.Runtime().Listen(func(vmiface.Event) {
		close(closing)
		assert.ErrorIs(t, <-outcome, vm.ErrClosed)
	}, vmiface.Closing)
	require.NoError(t, v.Close())
}

// Each use must end in an answer or an error, with no fault and no race.
func TestCloseMayComeDuringAnyUse(t *testing.T) {
	for round := range 40 {
		v := newAPI(t, vm.WithMode([]vm.Mode{vm.Tiered, vm.Compiled}[round%2]))
		ctx := t.Context()
		allocate := bind[func(int) (*vm.Object, error)](t, v, "p.Api.allocate")
		array, other := must(allocate(4)), must(allocate(4))
		method := must(v.Methods(ctx, "p.Api.add"))[0]
		uses := []func(){
			func() { assert.Equal(t, "[B", array.Class()) },
			func() { assert.NotEmpty(t, array.String()) },
			func() { assert.False(t, array.Same(other)) },
			func() { _, _ = array.Size() },
			func() { _, _ = allocate(1000) },
			func() { _, _ = vm.Func[func(int, int) (int, error)](v, "p.Api.add") },
			func() { _, _ = v.Eval(ctx, "p.Api.fail", "message") },
			func() { _, _ = v.Class(ctx, "p.Api[][]") },
			func() { _, _ = v.LoggedMethod(ctx, "p.Api add (II)I") },
			func() { _, _ = v.Implement("p.Api.Shape", square{}) },
			func() { _ = v.Bind("p.Api.hook", func() {}) },
			func() { _ = v.Link(ctx, method) },
			func() { _, _ = v.Stats(), v.CompilerError() },
			func() { assert.NoError(t, trace.WriteThreads(io.Discard, v.Runtime())) },
			func() {
				recorder := trace.Recorder{Log: io.Discard, Report: io.Discard}
				_ = recorder.Start(v.Runtime())
				_ = recorder.Stop()
			},
			func() {
				if compiler := v.Compiler(); compiler != nil {
					_, _ = v.Runtime().Compile(compiler, vmiface.Request{Method: method})
				}
			},
		}
		var closed atomic.Bool
		var users sync.WaitGroup
		for _, use := range uses {
			users.Go(func() {
				for !closed.Load() {
					use()
					time.Sleep(time.Microsecond)
				}
				use()
			})
		}
		time.Sleep(time.Duration(round) * 50 * time.Microsecond)
		require.NoError(t, v.Close())
		closed.Store(true)
		users.Wait()
		other.Release()
	}
}
