//go:build linux && (amd64 || arm64)

package vmiface_test

import (
	"runtime"
	"testing"
	"time"

	. "github.com/jitvm/jitvm/vmiface"
)

func TestPinsHoldAnObjectWhileTheyAreReachable(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		holder, offset := r.newArray(Reference, 1), Reference.ElementOffset(0)
		object, survives := r.watched()
		r.t.StoreRef(holder, offset, object)
		pins := r.rt.NewPins()
		r.Equal(object, pins.Load(holder, Reference, offset).Ref())
		r.t.StoreRef(holder, offset, Null)
		runtime.GC()
		r.True(survives())
		runtime.KeepAlive(pins)

		for deadline := time.Now().Add(time.Minute); survives(); runtime.GC() {
			r.True(time.Now().Before(deadline), "the object is still pinned")
		}
	})
}
