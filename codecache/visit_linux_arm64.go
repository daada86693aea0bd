package codecache

import (
	"errors"
	"fmt"
	"runtime"

	"golang.org/x/sys/unix"
)

// setAffinity is a variable so that a test can watch it, and refuse.
var setAffinity = unix.SchedSetaffinity

// visitCores is a slow syncCores: it runs on each core in turn. Whichever thread was there has then entered the kernel,
// and the return from an exception discards what a core has fetched.
func visitCores() error {
	done := make(chan error)
	go func() {
		runtime.LockOSThread()
		var own unix.CPUSet
		if err := unix.SchedGetaffinity(0, &own); err != nil {
			runtime.UnlockOSThread()
			done <- err
			return
		}
		visited := runOnEachCore()
		restored := setAffinity(0, &own)
		if restored == nil { // or else the thread ends with the goroutine
			runtime.UnlockOSThread()
		}
		done <- visited
	}()
	if err := <-done; err != nil {
		return fmt.Errorf("a thread cannot be moved between cores: %w", err)
	}
	return nil
}

// runOnEachCore asks for every core first, since other threads may be allowed more of them than this one.
func runOnEachCore() error {
	var cores unix.CPUSet
	cores.Fill()
	if err := setAffinity(0, &cores); err != nil {
		return err
	}
	if err := unix.SchedGetaffinity(0, &cores); err != nil {
		return err
	}
	for core := 0; cores.Count() > 0; core++ {
		if !cores.IsSet(core) {
			continue
		}
		cores.Clear(core)
		var one unix.CPUSet
		one.Set(core)
		// The call returns on that core. One that has gone offline meanwhile runs no thread.
		if err := setAffinity(0, &one); err != nil && !errors.Is(err, unix.EINVAL) {
			return err
		}
	}
	return nil
}
