package vmiface

import "time"

// CPUTime estimates the processor time that the thread has used. The system does not know that of a goroutine, so the process's
// time is shared out among the threads, by how long each has not been waiting. Time in Blocking counts as waiting, and a light
// thread gets none. Any goroutine may call it.
func (t *Thread) CPUTime() (user, system time.Duration) {
	t.rt.startMetering()
	usage := t.member.Usage()
	return usage.User, usage.System
}

// startMetering has Run and Blocking read the clock from now on, which takes as long as a short call does. Until then a thread
// that is in neither Run nor Sleep counts as working, so those are told to stop.
func (rt *Runtime) startMetering() {
	if rt.metering.Load() || rt.metering.Swap(true) {
		return
	}
	for _, t := range rt.Threads() {
		if t.InRun() || t.isClosed() {
			continue
		}
		t.member.ForgetWork()
		if t.InRun() { // Run may have begun just now
			t.member.StartWork()
		}
	}
}

func (t *Thread) startWork() {
	if t.rt.metering.Load() {
		t.member.StartWork()
	}
}

func (t *Thread) stopWork() {
	if t.rt.metering.Load() {
		t.member.StopWork()
	}
}
