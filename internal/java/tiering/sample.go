package tiering

import "time"

// Each sample stops the world, so samples grow rare while they find nothing to compile.
const (
	shortestInterval = 10 * time.Millisecond
	longestInterval  = time.Second
)

// sample finds the methods that take much time in few calls and jumps, which the counts miss.
func (p *Policy) sample() {
	for interval := shortestInterval; p.pause(interval); {
		m, err := p.rt.PreemptedMethod()
		if err != nil {
			return
		}
		interval = min(2*interval, longestInterval)
		if p.promoteCalled() {
			interval = rateTime
		}
		if m == nil {
			continue
		}
		if code := m.Code(); code != nil {
			p.noteSample(code)
		}
		if m.IsNativeOrCompiled() {
			continue
		}
		if profile := m.Profile(); profile != nil && profile.Calls > 1 && p.warm(m, hotMethod/2) {
			interval = shortestInterval
		}
	}
}

// pause waits, and reports whether the policy is still open.
func (p *Policy) pause(d time.Duration) bool {
	select {
	case <-p.done:
		return false
	case <-time.After(d):
		return true
	}
}
