package vm_test

import (
	"testing"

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
