package vmiface

import (
	"sync"
	"time"
)

// An EventKind is a step in the life of compiled code.
type EventKind uint8

// The events.
const (
	// Compiled: Code was installed.
	Compiled EventKind = iota
	// Declined: the compiler turned the request down.
	Declined
	// Failed: the compiler returned an error or panicked.
	Failed
	// Deoptimized: a frame of Code was handed to the interpreter.
	Deoptimized
	// Retired: calls no longer reach Code.
	Retired
	// Invalidated: Code's frames do not go on either.
	Invalidated
	eventKinds
)

// An Event tells of a step in the life of compiled code.
type Event struct {
	Kind    EventKind
	Request Request
	Code    *Code // nil if Declined or Failed
	// At is where a frame was Deoptimized.
	At     Position
	Reason string
	// Took is the time that the compiler spent.
	Took time.Duration
}

type eventStream struct {
	mu          sync.Mutex
	listeners   []func(Event)
	counts      [eventKinds]int
	compileTime time.Duration
}

// Listen has all later events passed to a function. It is called on any goroutine, perhaps with the world stopped, so
// it must not wait for a thread or call back into the runtime's code management.
func (rt *Runtime) Listen(listener func(Event)) {
	rt.events.mu.Lock()
	defer rt.events.mu.Unlock()
	rt.events.listeners = append(rt.events.listeners, listener)
}

func (s *eventStream) send(e Event) {
	s.mu.Lock()
	s.counts[e.Kind]++
	s.compileTime += e.Took
	listeners := s.listeners
	s.mu.Unlock()
	for _, listener := range listeners {
		listener(e)
	}
}

func (s *eventStream) addTo(stats *Stats) {
	s.mu.Lock()
	defer s.mu.Unlock()
	stats.Compiled, stats.Declined, stats.Failed = s.counts[Compiled], s.counts[Declined], s.counts[Failed]
	stats.Deoptimizations, stats.Invalidations = s.counts[Deoptimized], s.counts[Invalidated]
	stats.CompileTime = s.compileTime
}
