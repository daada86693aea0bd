//go:build linux && (amd64 || arm64)

package vmiface_test

import (
	"golang.org/x/sys/unix"

	"github.com/jitvm/jitvm/vmiface/routine"
)

// checkClock holds a routine between two readings of the system's clock, the first time and once it has found the vDSO.
func checkClock(clock int32) routineCheck {
	return func(s *scene, id routine.ID) {
		read := func() int64 {
			var now unix.Timespec
			s.NoError(unix.ClockGettime(clock, &now))
			return now.Nano()
		}
		m := s.caller(id)
		for range 3 {
			before := read()
			got := s.call(m).Long()
			s.LessOrEqual(before, got)
			s.LessOrEqual(got, read())
		}
	}
}

func clockChecks() map[routine.ID]routineCheck {
	return map[routine.ID]routineCheck{
		routine.MonotonicTime: checkClock(unix.CLOCK_MONOTONIC),
		routine.WallTime:      checkClock(unix.CLOCK_REALTIME),
	}
}
