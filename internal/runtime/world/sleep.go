package world

import (
	"math"
	"time"
)

const (
	// Forever is the timeout that never passes.
	Forever = time.Duration(math.MaxInt64)

	// crowd is the number of members from which each dozes whenever it sleeps, and not just when a stop finds it so.
	crowd = 64

	unwoken = -1
)

// Wake makes a sleeping thread look at its condition again. If the thread is not asleep, its next sleep does so.
func (m *Member) Wake() {
	if m.due.Load() == unwoken && m.othersBusy() {
		due := m.alarm.expect(clock())
		if !m.due.CompareAndSwap(unwoken, due) {
			m.alarm.arrive(due)
		}
	}
	signal(m.wake)
}

// othersBusy reports whether the members that are not asleep could hold all processors.
func (s *shared) othersBusy() bool {
	return hasAlarm && s.roster.count.Load()-s.sleeping.Load() >= s.processors
}

// Sleep waits, detached, until done reports true, the timeout passes or the thread is cancelled, which is the only error.
// Whoever makes done true then calls Wake. The thread is running while done is called.
func (m *Member) Sleep(timeout time.Duration, done func() bool) error {
	deadline := Forever
	for !done() {
		if cause := m.cancelled.Load(); cause != nil {
			return *cause
		}
		if err := m.askSupervisor(true); err != nil {
			return err
		}
		now := clock()
		if deadline == Forever {
			deadline = now + min(timeout, Forever-now)
		}
		if m.sleepOnce(now, deadline) >= deadline {
			break
		}
	}
	return nil
}

// sleepOnce waits for a Wake or the deadline, or for less. It returns the time.
func (m *Member) sleepOnce(now, deadline time.Duration) time.Duration {
	dozes := m.roster.count.Load() >= crowd
	if dozes {
		m.sleeper.Doze()
	}
	m.account.stopAt(now)
	m.sleeping.Add(1)
	m.due.Store(unwoken)
	m.Rest()
	m.await(now, deadline)
	m.alarm.arrive(max(m.due.Swap(0), 0))
	m.sleeping.Add(-1)
	m.Attach()
	now = clock()
	if !m.light {
		m.account.startAt(now)
	}
	if dozes {
		m.sleeper.Rouse()
	}
	return now
}

// await ends early if the alarm must watch the deadline and cannot yet.
func (m *Member) await(now, deadline time.Duration) {
	switch {
	case deadline == Forever:
	case !m.othersBusy():
		m.setTimer(now, deadline)
	case deadline-now > horizon:
		m.setTimer(now, deadline-horizon)
	default:
		defer m.alarm.arrive(m.alarm.expect(max(deadline, now)))
		m.setTimer(now, deadline)
	}
	if deadline > now {
		<-m.wake
	}
}

// setTimer has the thread woken at a time, or before. Most sleeps end long before their timeout, such as those of a pool's
// threads. So the timer is left running, and serves the next sleeps too.
func (m *Member) setTimer(now, at time.Duration) {
	switch {
	case at <= now || now < m.timerDue && m.timerDue <= at:
		return
	case m.timer == nil:
		wake := m.wake // and not the member, which a stopped timer might keep alive for a while
		m.timer = time.AfterFunc(at-now, func() { signal(wake) })
	default:
		m.timer.Reset(at - now)
	}
	m.timerDue = at
}

func (m *Member) stopTimer() {
	if m.timer != nil {
		m.timer.Stop()
	}
}
