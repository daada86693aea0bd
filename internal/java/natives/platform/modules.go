package platform

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/jitvm/jitvm/internal/java/natives/bind"
	"github.com/jitvm/jitvm/vmiface"
)

// These are the few natives of modules that are otherwise all Java.

// remoteCollector serves RMI, which asks for a collection when there has been none for long. Until it first asks, the VM
// keeps no record, and the age is counted from its start.
func (c *Config) remoteCollector() bind.Table {
	var listen sync.Once
	var last atomic.Int64
	note := func(event vmiface.Event) {
		if event.Reason == "major" {
			last.Store(int64(c.Uptime()))
		}
	}
	return bind.Table{"maxObjectInspectionAge": func(env bind.Env) (millis int64) {
		listen.Do(func() { env.Thread().Runtime().Listen(note, vmiface.Paused) })
		return (c.Uptime() - time.Duration(last.Load())).Milliseconds()
	}}
}

// sctp answers as a JDK does on a host that lacks the protocol.
func sctp() bind.Table {
	return bind.Table{"init": bind.Nothing, "socket0": bind.Throws("java/lang/UnsupportedOperationException", "this VM has no SCTP")}
}
