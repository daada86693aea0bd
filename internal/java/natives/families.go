package natives

import (
	"slices"

	"github.com/jitvm/jitvm/internal/host/hostfs"
	"github.com/jitvm/jitvm/internal/java/natives/bind"
	"github.com/jitvm/jitvm/internal/java/natives/bundled"
	"github.com/jitvm/jitvm/internal/java/natives/digest"
	"github.com/jitvm/jitvm/internal/java/natives/fileio"
	"github.com/jitvm/jitvm/internal/java/natives/invoke"
	"github.com/jitvm/jitvm/internal/java/natives/lang"
	"github.com/jitvm/jitvm/internal/java/natives/loading"
	"github.com/jitvm/jitvm/internal/java/natives/management"
	"github.com/jitvm/jitvm/internal/java/natives/network"
	"github.com/jitvm/jitvm/internal/java/natives/nio"
	"github.com/jitvm/jitvm/internal/java/natives/number"
	"github.com/jitvm/jitvm/internal/java/natives/platform"
	"github.com/jitvm/jitvm/internal/java/natives/process"
	"github.com/jitvm/jitvm/internal/java/natives/ref"
	"github.com/jitvm/jitvm/internal/java/natives/reflection"
	"github.com/jitvm/jitvm/internal/java/natives/signal"
	"github.com/jitvm/jitvm/internal/java/natives/stack"
	"github.com/jitvm/jitvm/internal/java/natives/thread"
	"github.com/jitvm/jitvm/internal/java/natives/timezone"
	"github.com/jitvm/jitvm/internal/java/natives/zip"
)

// startFamilies makes the state of each family, and lists their natives. Several may serve one class, and the first that
// has a method's name is taken.
func (l *Library) startFamilies() []bind.Family {
	c, classes := &l.config, l.classes
	l.files = fileio.New(hostfs.New(c.files()))
	l.Threads = thread.New(classes, c.release(), l.files.Complain)
	l.lang = lang.New(classes.Runtime(), &c.Launch.Assertions)
	l.stacks = stack.New(c.release())
	l.references = ref.New()
	l.signals = signal.New(classes, l.Threads, c.Signals, l.files.Complain)
	l.linker = invoke.New(classes)
	surroundings := &platform.Config{
		Launch: &c.Launch, JDK: c.JDK, Properties: c.Properties, Env: c.Env, AllFiles: c.AllFiles, Uptime: l.lang.Uptime,
	}
	families := []bind.Family{
		l.startBridge(), // first, since it replaces some natives of the others
		l.lang.Family(),
		number.Family(),
		l.Threads.Family(),
		l.stacks.Family(),
		loading.New(c.JDK, &c.Launch.Assertions).Family(),
		surroundings.Family(),
		reflection.Family(),
		l.memory.Family(),
		l.files.Family(),
	}
	if c.JDK == nil { // the embedded core has no class of the other families
		return families
	}
	if c.Bundle != nil {
		families = slices.Insert(families, 0, bundled.Family(c.Bundle))
	}
	classes.SetLinker(l.linker)
	return append(families,
		l.references.Family(),
		l.signals.Family(),
		l.linker.Family(),
		nio.Family(l.files, c.JDK),
		zip.Family(),
		digest.Family(),
		network.Family(l.files, c.Network),
		process.Family(process.Config{Granted: c.Processes, Files: l.files.System, Env: c.Env, Release: c.release()}),
		timezone.Family(c.Env, l.files.System),
		management.Family(management.Config{
			History: &l.history, Log: &l.log, Arguments: c.Launch.Arguments, Files: l.files.System, Threads: l.Threads, Stacks: l.stacks,
		}),
	)
}
