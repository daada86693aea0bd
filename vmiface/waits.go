package vmiface

// Monitors returns the objects whose monitors the thread has entered, oldest first, with any that it has freed in Wait.
// The thread must be the caller's own or be stopped by Runtime.Inspect, and the slice is valid only that long.
func (t *Thread) Monitors() []Ref { return t.heldMonitors() }

// A MonitorWait is what a thread queues for: an object's monitor, or a Notification on it.
type MonitorWait struct {
	Object       Ref
	Notification bool
}

// MonitorWaits returns the threads that queue at monitors. It is for use inside Inspect.
func (rt *Runtime) MonitorWaits() map[*Thread]MonitorWait {
	table, waits := &rt.monitors, map[*Thread]MonitorWait{}
	table.mu.Lock()
	defer table.mu.Unlock()
	for i, queues := range [...]map[Ref][]*waiter{table.entering, table.waiting} {
		for object, queue := range queues {
			for _, w := range queue {
				waits[w.thread] = MonitorWait{object, i == 1}
			}
		}
	}
	return waits
}
