package codespace

import (
	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/codecache"
	"github.com/jitvm/jitvm/internal/runtime/interrupt"
	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// sampling says whether a profiler's timer may interrupt the code. The space's lock guards it.
type sampling struct {
	wanted bool
	// barred is set for good once there is manual memory. The signal handler relies on the thread register, and C may enter
	// such code with anything in it.
	barred    bool
	sharedEnd asm.Addr // of the latest shared stub
	unwatch   func()   // nil unless the code is watched
}

// Sample asks for the code to be watched by package interrupt, now or from the start, or ends that.
func (s *Space[C]) Sample(wanted bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sampling.wanted = wanted
	s.updateSampling()
}

// barSampling ends the interrupts for good. mu is held.
func (s *Space[C]) barSampling() {
	s.sampling.barred = true
	s.updateSampling()
}

// watchUpTo has the interrupts take in a new shared stub. mu is held.
func (s *Space[C]) watchUpTo(end asm.Addr) {
	state := &s.sampling
	state.sharedEnd = end
	if state.unwatch != nil {
		state.unwatch()
		state.unwatch = nil
		s.updateSampling()
	}
}

// updateSampling starts or stops the interrupts, as the state asks. mu is held.
func (s *Space[C]) updateSampling() {
	state := &s.sampling
	watch := state.wanted && !state.barred && s.started.Load() != nil
	switch {
	case watch && state.unwatch == nil:
		// The cache has the blocks first, then the gate, then the routines, then the stubs.
		start := mem.Addr(s.Gate().Address() - codecache.MaxBudget)
		last := s.routineStub(routine.Count - 1)
		// If the timer is in use, the profiler does without.
		state.unwatch, _ = interrupt.Watch(start, mem.Addr(max(last.Address+asm.Addr(last.Size), state.sharedEnd)))
	case !watch && state.unwatch != nil:
		state.unwatch()
		state.unwatch = nil
	}
}
