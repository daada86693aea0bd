package snapshot

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/jitvm/jitvm/internal/java/loader"
	"github.com/jitvm/jitvm/internal/java/natives/bind"
	"github.com/jitvm/jitvm/vmiface"
)

// Loading the snapshot's classes takes a third of a VM's start, and runs no Java code. So another core, if one is idle, loads
// them from the last, until it meets the VM's own thread.

func (c class) find(t *vmiface.Thread, classes *loader.Registry) (*vmiface.Class, error) {
	if c.Primitive != vmiface.Void || c.Name == "void" {
		return classes.Primitive(c.Primitive), nil
	}
	return classes.Class(t, c.Name)
}

func (r *Restored) loadClasses(env bind.Env) error {
	h := startHelper(env.Classes(), r.Classes)
	defer env.Thread().Blocking(h.stop)
	for i, saved := range r.Classes {
		h.reached.Store(int64(i))
		c, err := saved.find(env.Thread(), env.Classes())
		if err != nil {
			return err
		}
		fields := instanceFields(c)
		if layoutOf(fields) != saved.Layout {
			return ErrLayout
		}
		r.classes, r.fields = append(r.classes, c), append(r.fields, fields)
	}
	return nil
}

// A helper loads classes backwards. It reports no failure, since the VM's own thread comes to the same class.
type helper struct {
	classes *loader.Registry
	wanted  []class
	reached atomic.Int64 // by the VM's own thread
	turn    sync.Once    // which stop takes if the helper has found no core yet
}

func startHelper(classes *loader.Registry, wanted []class) *helper {
	h := &helper{classes: classes, wanted: wanted}
	if runtime.GOMAXPROCS(0) > 1 {
		go h.turn.Do(h.load)
	}
	return h
}

func (h *helper) load() {
	t, err := h.classes.Runtime().NewThread(0)
	if err != nil {
		return
	}
	defer t.Close()
	_ = t.Run(context.Background(), func() (err error) {
		for i := int64(len(h.wanted) - 1); i > h.reached.Load() && err == nil; i-- {
			_, err = h.wanted[i].find(t, h.classes)
		}
		return err
	})
}

// stop returns once the helper's thread is closed, or will never be made.
func (h *helper) stop() {
	h.reached.Store(int64(len(h.wanted)))
	h.turn.Do(func() {})
}
