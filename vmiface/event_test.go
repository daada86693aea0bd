//go:build linux && (amd64 || arm64)

package vmiface_test

import (
	"testing"

	. "github.com/jitvm/jitvm/vmiface"
	"github.com/stretchr/testify/assert"
)

func TestAListenerHearsItsKindsUntilItStops(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		rt := r.t.Runtime()
		var all, pauses []EventKind
		stopAll := rt.Listen(func(e Event) { all = append(all, e.Kind) })
		stopPauses := rt.Listen(func(e Event) {
			pauses = append(pauses, e.Kind)
			assert.Equal(t, "major", e.Reason)
			assert.Positive(t, e.Took)
		}, Paused)
		rt.NoteQueued(Request{})
		r.t.Collect()
		stopAll()
		r.t.Collect()
		stopPauses()
		r.t.Collect()
		assert.Equal(t, []EventKind{Queued, Paused}, all)
		assert.Equal(t, []EventKind{Paused, Paused}, pauses)
		assert.Zero(t, rt.Stats().CompileTime)
	})
}
