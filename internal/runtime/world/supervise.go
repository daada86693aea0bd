package world

// A Supervisor is asked, on its thread, whether the thread may pass a sync point or go on waiting.
type Supervisor interface {
	Check(waiting bool) error
}

// Supervise has the thread ask s until Unclaim, unless it has a supervisor already. Either way it asks soon.
func (m *Member) Supervise(s Supervisor) {
	m.supervisor.CompareAndSwap(nil, &s)
	m.Remind()
}

// Supervisor returns the thread's supervisor, or nil.
func (m *Member) Supervisor() Supervisor {
	if s := m.supervisor.Load(); s != nil {
		return *s
	}
	return nil
}

// Remind has the thread ask its supervisor at its next sync point, or at once if it sleeps.
func (m *Member) Remind() {
	m.requestSyncPoint()
	m.Wake()
}

// RemindRunning is a cheaper Remind for the thread itself, outside a wait. It is seldom called, and inlined it would put a
// fence into the code of every call from Go.
//
//go:noinline
func (m *Member) RemindRunning() { m.requestSyncPoint() }

func (m *Member) askSupervisor(waiting bool) error {
	s := m.Supervisor()
	if s == nil {
		return nil
	}
	if waiting {
		m.requestSyncPoint() // so that it hears of the wait's end
	}
	return s.Check(waiting)
}
