package monitor

import (
	"time"

	"github.com/jitvm/jitvm/internal/runtime/goruntime"
)

// Most monitors are held for less time than it takes to sleep and wake up, so a thread spins before it queues. But each look
// takes the lock word's cache line from the owner, and each change of owner takes all that the monitor guards. So the pause
// between looks doubles, and stays long while the thread keeps meeting contention. The owner then has a run of cheap turns.

const (
	shortestPause, longestPause = 100 * time.Nanosecond, 4 * time.Microsecond
	// longestSpin is about what sleeping and waking cost. A spin is half as long after each that has failed, up to maxFailures.
	longestSpin = 20 * time.Microsecond
	maxFailures = 4
	// calm is the time without contention after which the pause starts short again.
	calm = 20 * time.Microsecond
)

// A spinner is what a thread has learnt from its latest spins.
type spinner struct {
	ended    time.Duration
	pause    time.Duration
	failures int
}

// retry calls try until it succeeds or the time is up, and reports whether it did.
func (s *spinner) retry(try func() bool) bool {
	now := goruntime.Monotonic()
	if now-s.ended > calm {
		s.pause = 0
	}
	for end := now + longestSpin>>s.failures; now < end; {
		s.pause = min(max(2*s.pause, shortestPause), longestPause)
		now = idleUntil(min(now+s.pause, end))
		s.ended = now
		if try() {
			s.failures = max(s.failures-1, 0)
			return true
		}
	}
	s.failures = min(s.failures+1, maxFailures)
	return false
}

// idleUntil touches no shared memory until a time, and returns the time.
func idleUntil(end time.Duration) time.Duration {
	for {
		if now := goruntime.Monotonic(); now >= end {
			return now
		}
	}
}
