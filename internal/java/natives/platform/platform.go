// Package platform has the natives by which the class library asks about the VM and the process that it runs in: system
// properties, the environment, the process's ids, and which of HotSpot's optional features exist.
package platform

import (
	"os"
	"time"

	"github.com/jitvm/jitvm/internal/java/jdk"
	"github.com/jitvm/jitvm/internal/java/launch"
	"github.com/jitvm/jitvm/internal/java/natives/bind"
)

// A Config says what Java code may see.
type Config struct {
	// JDK is nil for the embedded core.
	JDK *jdk.Home
	// Properties are system properties, which override the VM's own.
	Properties map[string]string
	// Env holds environment variables in the form of os.Environ.
	Env []string
	// AllFiles says that Java code may read any file, and so may as well be told what those say of the user.
	AllFiles bool
	// Launch is the effect of java's other flags.
	Launch *launch.Options
	// Uptime returns the time since the VM started.
	Uptime func() time.Duration
}

// Family returns the natives' tables.
func (c *Config) Family() bind.Family {
	return bind.Family{
		"com/sun/security/auth/module/UnixSystem": func() bind.Table { return bind.Table{"getUnixInfo": c.describeUser} },
		"java/lang/ProcessEnvironment":            func() bind.Table { return bind.Table{"environ": c.environ} },
		"java/util/concurrent/atomic/AtomicLong":  func() bind.Table { return bind.Table{"VMSupportsCS8": bind.Constant(true)} },
		"jdk/internal/misc/CDS":                   classDataSharing,
		"jdk/internal/misc/PreviewFeatures":       func() bind.Table { return bind.Table{"isPreviewEnabled": bind.Constant(c.Launch.Preview)} },
		"jdk/internal/misc/VM":                    c.vm,
		"jdk/internal/perf/Perf":                  c.perf,
		"sun/nio/ch/sctp/SctpNet":                 sctp,
		"sun/rmi/transport/GC":                    c.remoteCollector,
		rawPropertiesClass:                        c.properties,
	}
}

func (c *Config) vm() bind.Table {
	return bind.Table{
		"initialize":            bind.Nothing, // it would register the others
		"getNanoTimeAdjustment": nanoTimeAdjustment,
		"getRuntimeArguments":   func(env bind.Env) (bind.Objects, error) { return env.NewStrings(c.Launch.Arguments) },
		"getuid":                func() int64 { return int64(os.Getuid()) },
		"geteuid":               func() int64 { return int64(os.Geteuid()) },
		"getgid":                func() int64 { return int64(os.Getgid()) },
		"getegid":               func() int64 { return int64(os.Getegid()) },
	}
}

// nanoTimeAdjustment returns the nanoseconds since an epoch second, or -1 if that is too far away.
func nanoTimeAdjustment(epochSecond int64) int64 {
	now := time.Now()
	seconds := now.Unix() - epochSecond
	if seconds <= -1<<32 || seconds >= 1<<32 {
		return -1
	}
	return seconds*int64(time.Second) + int64(now.Nanosecond())
}

// classDataSharing answers as HotSpot does with -Xshare:off: there is no archive of classes, to read or to write.
func classDataSharing() bind.Table {
	return bind.Table{
		"isDumpingArchive0":       bind.Constant(false),
		"isDumpingClassList0":     bind.Constant(false),
		"isSharingEnabled0":       bind.Constant(false),
		"getCDSConfigStatus":      bind.Constant(int32(0)), // JDK 25 has those three as bits
		"needsClassInitBarrier0":  bind.Constant(false),
		"getRandomSeedForDumping": bind.Constant(int64(0)), // the library then picks its own
		"initializeFromArchive":   bind.Nothing,            // the class finds its fields unset, and computes them
		"defineArchivedModules":   bind.Nothing,
		"logLambdaFormInvoker":    bind.Nothing,
	}
}

// perf has the counters that the class library keeps for monitoring tools. No tool can attach, so each is an ordinary
// buffer.
func (c *Config) perf() bind.Table {
	return bind.Table{
		"createLong": func(env bind.Env, _, _ bind.Object, _, _ int32, _ int64) (bind.Object, error) {
			buffer, err := env.CallStatic("java/nio/ByteBuffer", "allocate", "(I)Ljava/nio/ByteBuffer;", 8)
			return buffer.Object(), err
		},
		"highResCounter":   func(bind.Object) time.Duration { return c.Uptime() },
		"highResFrequency": bind.Constant(time.Second),
	}
}
