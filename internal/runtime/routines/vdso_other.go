//go:build !linux

package routines

import "github.com/jitvm/jitvm/internal/runtime/mem"

func findClockGettime() mem.Addr { return 0 }
