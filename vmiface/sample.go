package vmiface

import (
	"fmt"
	"math/rand/v2"

	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/view"
)

// PreemptedMethod stops the running threads at a sync point and returns the method that one of them, chosen at random,
// was executing: for compiled code, the method that it was compiled for. It is nil if none was in a method. A sampling
// profiler calls it from a goroutine of its own; a running thread may do so only inside Blocking.
func (rt *Runtime) PreemptedMethod() (*Method, error) {
	if rt.users.Closed() {
		return nil, ErrClosed
	}
	var sample *Method
	candidates := 0
	rt.inspectRunning(func(t *Thread) {
		for f := range t.walk {
			// Keeping the nth candidate with a chance of 1 in n gives each the same chance.
			candidates++
			if rand.IntN(candidates) == 0 {
				sample = t.owner(f)
			}
			break
		}
	})
	return sample, nil
}

// inspectRunning is Inspect for the threads that had been running, and costs nothing for those that wait.
func (rt *Runtime) inspectRunning(look func(*Thread)) {
	rt.stopTheWorld(nil, func() {
		for t := range rt.world.Awake() {
			if t.member.WasRunning() {
				look(t)
			}
		}
	})
}

// owner returns the method that a frame was entered for.
func (t *Thread) owner(f *walkedFrame) *Method {
	if f.code != nil {
		return f.code.request.Method
	}
	return t.MethodOf(f.record)
}

// MethodAt returns the method whose descriptor is at an address.
func (rt *Runtime) MethodAt(descriptor Addr) (*Method, error) {
	if err := rt.users.Hold(); err != nil {
		return nil, err
	}
	defer rt.users.Release()
	// Any other record that lies there has some number in the place of the index, but the method of that number lies elsewhere.
	if at := mem.Addr(descriptor); rt.metadata.CouldHold(at, mem.SizeOf[view.Method]()) {
		if m := rt.methodAt(at); m != nil && m.Address() == descriptor {
			return m, nil
		}
	}
	return nil, fmt.Errorf("%#x is not a method descriptor of this runtime", descriptor)
}

// CandidateAt is MethodAt for a profiler that looks for work: it returns nil if the method IsNativeOrCompiled.
func (rt *Runtime) CandidateAt(descriptor Addr) (*Method, error) {
	m, err := rt.MethodAt(descriptor)
	if err != nil || m.IsNativeOrCompiled() {
		return nil, err
	}
	return m, nil
}

func (m *Method) isNative() bool { return m.hasNative() || m.access.Has(Native) }

// IsNativeOrCompiled reports whether the method leaves a compiler nothing to do.
func (m *Method) IsNativeOrCompiled() bool { return m.isNative() || m.IsCompiled() }

// FeatureName returns the name under which a profiler lists the method: its class's, a dot and its own. A native method
// has none.
func (m *Method) FeatureName() string {
	if m.isNative() {
		return ""
	}
	return m.class.name + "." + m.name
}
