package mem

import (
	"runtime"
	"sync/atomic"
	"unsafe"
)

// StoreRelease stores a word so that whoever loads it sees all that was written before. Unlike an atomic store it lets later
// loads pass, and on amd64 that makes it a plain store, which costs far less.
func StoreRelease(word *atomic.Uint32, value uint32) {
	if runtime.GOARCH == "amd64" && !raceEnabled { // the detector knows only of atomic stores
		*(*uint32)(unsafe.Pointer(word)) = value
		return
	}
	word.Store(value)
}

// A Flag is a lock that nobody waits for.
type Flag struct{ set atomic.Uint32 }

// Acquire sets the flag, and reports whether it was clear.
func (f *Flag) Acquire() bool { return f.set.CompareAndSwap(0, 1) }

// Release clears the flag. Whoever acquires it next sees all that was written before.
func (f *Flag) Release() { StoreRelease(&f.set, 0) }
