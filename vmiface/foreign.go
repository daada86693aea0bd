package vmiface

import (
	"errors"
	"slices"

	"github.com/jitvm/jitvm/internal/mem"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/stubs"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// A Companion is what a bridge to foreign code keeps with a thread for the length of one Run.
type Companion interface {
	// RunEnded is called on Run's goroutine, once the thread has stopped running.
	RunEnded()
}

// foreignState is the part of a Thread that only foreign code needs.
type foreignState struct {
	companion Companion
	loose     []*Handle // the entries of EnterLoose
}

// Companion returns the companion of this Run, or nil.
func (t *Thread) Companion() Companion { return t.companion }

// SetCompanion gives this Run its companion.
func (t *Thread) SetCompanion(c Companion) { t.companion = c }

// A ForeignCall serves routine.CallForeign. frame is the stack pointer of the code that called the routine, which
// returns the result in both R0 and F0. It releases what it saves.
type ForeignCall func(t *Thread, frame Addr) (Value, error)

// ServeForeign sets the runtime's ForeignCall. C that may block or call back has to be called from Go, on the system
// stack, so that is how a stub of Method.RegisterNativeStub reaches it.
func (rt *Runtime) ServeForeign(serve ForeignCall) { rt.foreign.Store(&serve) }

func (t *Thread) callForeign(routine.ID) stubs.Resumption {
	serve := t.rt.foreign.Load()
	if serve == nil {
		return t.unwind(errors.New("routine CallForeign was called before Runtime.ServeForeign"))
	}
	result, err := (*serve)(t, t.context.SP())
	if err != nil {
		return t.unwind(err)
	}
	return stubs.Resumption{Result: uint64(result)}
}

// EnterLoose is Enter for foreign code, which may hold a monitor across calls: no frame owns the entry, and only
// ExitLoose or the end of Run releases it.
func (t *Thread) EnterLoose(object Ref) error {
	err := t.Enter(object)
	if err == nil {
		t.v.LockTop -= layout.WordSize
		t.loose = append(t.loose, t.NewHandle(object))
	}
	return err
}

// ExitLoose undoes one EnterLoose.
func (t *Thread) ExitLoose(object Ref) error {
	for i, h := range slices.Backward(t.loose) {
		if h.ref != object {
			continue
		}
		if t.v.LockTop == t.v.LockLimit {
			return errMonitorStack
		}
		t.loose = slices.Delete(t.loose, i, i+1)
		*mem.At[Ref](t.v.LockTop) = object
		t.v.LockTop += layout.WordSize
		h.Free()
		t.releaseMonitors(1)
		return nil
	}
	return t.Raise(Fault{Kind: IllegalMonitorState})
}

func (t *Thread) looseEntries(object Ref) (n int) {
	for _, h := range t.loose {
		if h.ref == object {
			n++
		}
	}
	return n
}

// releaseLoose needs room on the stack of held monitors.
func (t *Thread) releaseLoose() {
	for len(t.loose) > 0 {
		_ = t.ExitLoose(t.loose[len(t.loose)-1].ref)
	}
}

func (t *Thread) dismissCompanion() {
	if c := t.companion; c != nil {
		t.companion = nil
		c.RunEnded()
	}
}
