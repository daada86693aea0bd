package vm

import "github.com/jitvm/jitvm/vmiface"

// WithObserver has a function called with the new runtime before any class is loaded, so that it misses no event.
// The Start method of a trace.Recorder is such a function. Its error is New's.
func WithObserver(start func(*vmiface.Runtime) error) Option {
	return func(c *config) { c.observers = append(c.observers, start) }
}
