package goruntime

import (
	"time"
	_ "unsafe" // for the link
)

//go:linkname nanotime runtime.nanotime
func nanotime() int64

// Monotonic reads the system's monotonic clock, on Linux CLOCK_MONOTONIC. Package time hides that clock's origin, and so
// could not agree with generated code that reads it.
func Monotonic() time.Duration { return time.Duration(nanotime()) }
