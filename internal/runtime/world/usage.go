package world

import (
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// The system knows the processor time of its own threads, but a goroutine moves among those. So it is estimated. Each member
// has a stopwatch that runs unless the member waits. Now and then the process's time is shared out, in proportion to what the
// stopwatches have gained, and never more than that.

// settleEvery spares a caller who asks for each thread in turn from visiting all of them each time.
const settleEvery = 10 * time.Millisecond

// A Usage is processor time.
type Usage struct{ User, System time.Duration }

// plus returns the usage after a time at the given rates.
func (u Usage) plus(d time.Duration, r rates) Usage {
	return Usage{u.User + time.Duration(float64(d)*r.user), u.System + time.Duration(float64(d)*r.system)}
}

// rates turn a stopwatch's time into a Usage.
type rates struct{ user, system float64 }

// A stopwatch is one word, so that any goroutine can read it: the time so far, less the clock if it runs, above a bit for that.
type stopwatch struct{ word atomic.Int64 }

func (s *stopwatch) runs() bool { return s.word.Load()&1 == 1 }

func (s *stopwatch) startAt(now time.Duration) {
	if word := s.word.Load(); word&1 == 0 {
		s.word.CompareAndSwap(word, word-int64(now)<<1+1)
	}
}

func (s *stopwatch) stopAt(now time.Duration) {
	if word := s.word.Load(); word&1 == 1 {
		s.word.CompareAndSwap(word, word+int64(now)<<1-1)
	}
}

func (s *stopwatch) read(now time.Duration) time.Duration {
	word := s.word.Load()
	return time.Duration(word>>1) + now*time.Duration(word&1)
}

// An account is a member's part of a meter. The roster's lock guards all but the stopwatch.
type account struct {
	stopwatch
	settled        time.Duration // what the stopwatch read at the last settlement
	used, reported Usage         // until then, and the most that anyone has been told
}

// A meter shares out the process's time. The roster's lock guards it.
type meter struct {
	settledAt time.Duration
	process   Usage         // until then
	departed  time.Duration // gained since then by members that have left
	rates     rates
}

func processUsage() Usage {
	var usage unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_SELF, &usage) // cannot fail
	return Usage{time.Duration(usage.Utime.Nano()), time.Duration(usage.Stime.Nano())}
}

// StartWork starts the member's stopwatch. A light member has none.
func (m *Member) StartWork() {
	if !m.light && !m.account.runs() {
		m.account.startAt(clock())
	}
}

// StopWork stops the member's stopwatch. Sleep does so by itself, and so does becoming dormant.
func (m *Member) StopWork() {
	if m.account.runs() {
		m.account.stopAt(clock())
	}
}

// ForgetWork stops the stopwatch and sets it to 0. It must come before the world's first Usage.
func (m *Member) ForgetWork() { m.account.word.Store(0) }

// Usage estimates the processor time that a member has used. Any goroutine may call it.
func (m *Member) Usage() Usage {
	r := &m.roster
	r.mu.Lock()
	defer r.mu.Unlock()
	now := clock()
	if now-r.meter.settledAt > settleEvery {
		r.settle(now)
	}
	a := &m.account
	estimate := a.used.plus(a.read(now)-a.settled, r.meter.rates)
	a.reported = Usage{max(a.reported.User, estimate.User), max(a.reported.System, estimate.System)}
	return a.reported
}

func (r *roster) settle(now time.Duration) {
	gained := r.meter.departed
	for _, m := range r.members {
		gained += m.account.read(now) - m.account.settled
	}
	process := processUsage()
	user, system := process.User-r.meter.process.User, process.System-r.meter.process.System
	whole := float64(max(gained, user+system, 1))
	r.meter = meter{settledAt: now, process: process, rates: rates{float64(user) / whole, float64(system) / whole}}
	for _, m := range r.members {
		a := &m.account
		reading := a.read(now)
		a.used, a.settled = a.used.plus(reading-a.settled, r.meter.rates), reading
	}
}
