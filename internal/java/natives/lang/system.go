package lang

import (
	"time"

	"github.com/jitvm/jitvm/internal/java/natives/bind"
	"github.com/jitvm/jitvm/internal/runtime/goruntime"
)

func (n *Natives) system() bind.Table {
	return bind.Table{
		"arraycopy":         arraycopy,
		"identityHashCode":  identityHash,
		"currentTimeMillis": func() int64 { return time.Now().UnixMilli() },
		"nanoTime":          goruntime.Monotonic,
		"setIn0":            setStream("in"),
		"setOut0":           setStream("out"),
		"setErr0":           setStream("err"),
	}
}

// Uptime returns the time since the VM started.
func (n *Natives) Uptime() time.Duration { return time.Since(n.started) }

// setStream returns the native that changes one of System's final fields.
func setStream(field string) bind.Native {
	return func(env bind.Env, stream bind.Object) error {
		system, err := env.Class("java/lang/System")
		if err != nil {
			return err
		}
		bind.SetStatic(env, system, field, stream)
		return nil
	}
}
