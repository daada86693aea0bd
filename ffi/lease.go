//go:build linux && (amd64 || arm64)

package ffi

import (
	"errors"
	"fmt"
	"sync/atomic"
)

// ErrReleased reports the use of an object, an upcall or an arena that has been given up.
var ErrReleased = errors.New("used after release")

// A handle is a Go value that stands for a C pointer.
type handle interface{ leased() *lease }

// A lease owns a C pointer. It releases it exactly once: when it has been revoked and no call is using it.
type lease struct {
	what    string
	pointer Pointer
	release func(Pointer) error
	state   atomic.Uint64 // the number of calls, and the bit revoked
}

const revoked = 1 << 63

var errNoLease = errors.New("the value was not made by a Kind or by NewUpcall")

func (l *lease) peek() Pointer {
	if l == nil || l.state.Load() >= revoked {
		return 0
	}
	return l.pointer
}

func (l *lease) begin() (Pointer, error) {
	if l == nil {
		return 0, errNoLease
	}
	for {
		state := l.state.Load()
		if state >= revoked {
			return 0, fmt.Errorf("%s %#x: %w", l.what, l.pointer, ErrReleased)
		}
		if l.state.CompareAndSwap(state, state+1) {
			return l.pointer, nil
		}
	}
}

func (l *lease) end() error {
	if l.state.Add(^uint64(0)) == revoked {
		return l.release(l.pointer)
	}
	return nil
}

func (l *lease) revoke() error {
	if _, err := l.begin(); err != nil {
		return fmt.Errorf("ffi: %w", err)
	}
	l.state.Or(revoked)
	return l.end()
}
