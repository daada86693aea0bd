package natives

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"

	"github.com/jitvm/jitvm/internal/java/loader"
	"github.com/jitvm/jitvm/internal/java/natives/bind"
	"github.com/jitvm/jitvm/internal/java/natives/ref"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/vmiface"
)

const systemClass = "java/lang/System"

// A bootStep is a step in the start of a JDK's class library.
type bootStep func(bind.Env) error

// BootJDK takes a JDK's class library through its three phases of initialisation, and returns the system class loader.
// The thread is not attached, before or after.
func (l *Library) BootJDK(t *vmiface.Thread) (*loader.Loader, error) {
	defer t.Release(t.Mark())
	growStack()
	env := bind.NewEnv(t, l.classes)
	later := []bootStep{l.secondPhase, phase("initPhase3"), l.findSystemLoader}
	if err := l.take(env, []bootStep{l.restore}, l.firstPhase(), later); err != nil {
		return nil, err
	}
	l.Threads.SetAside(env, l.systemLoader)
	return l.systemLoader, nil
}

// growStack gives the goroutine the stack that a boot needs while there are few frames to move, and in one step.
//
//go:noinline
func growStack() {
	var frame [48 << 10]byte
	runtime.KeepAlive(&frame)
}

func (l *Library) firstPhase() []bootStep {
	return []bootStep{
		initialize("java/lang/String", systemClass, "java/lang/Class"),
		describePlatform,
		l.Threads.AttachFirst,
		// Method's superclass publishes what reflection needs of java.lang.reflect, and Reference has threads to start.
		initialize("java/lang/Module", "java/lang/reflect/Method", "java/lang/ref/Reference"),
		initialize(ref.FinalizerClass),
		l.rehash,
		phase("initPhase1"),
		// An initialiser that first ran with the stack or the heap full would fail for good.
		initialize("java/lang/OutOfMemoryError", "java/lang/StackOverflowError"),
		// From JDK 21 on, reflection waits for this to say that method handles work.
		initialize("java/lang/invoke/MethodHandleNatives"),
	}
}

func (l *Library) take(env bind.Env, steps ...[]bootStep) error {
	for _, step := range slices.Concat(steps...) {
		err := step(env)
		if errors.Is(err, vmiface.ErrThrown) {
			err = errors.New(l.stacks.Describe(env, env.Catch()))
		}
		if err != nil {
			return fmt.Errorf("the class library in %s did not start: %w", l.config.JDK.Dir, err)
		}
	}
	return nil
}

func initialize(classes ...string) bootStep {
	return func(env bind.Env) error {
		for _, name := range classes {
			if _, err := env.Class(name); err != nil {
				return err
			}
		}
		return nil
	}
}

func phase(name string) bootStep {
	return func(env bind.Env) error {
		_, err := env.CallStatic(systemClass, name, "()V")
		return err
	}
}

// describePlatform overwrites the placeholders of UnsafeConstants, before Unsafe copies them.
func describePlatform(env bind.Env) error {
	constants, err := env.Class("jdk/internal/misc/UnsafeConstants")
	if err != nil {
		return err
	}
	bind.SetStatic(env, constants, "ADDRESS_SIZE0", int32(layout.WordSize))
	bind.SetStatic(env, constants, "PAGE_SIZE", int32(os.Getpagesize()))
	bind.SetStatic(env, constants, "UNALIGNED_ACCESS", true)
	return nil
}

// bootModules is the second phase.
func bootModules(env bind.Env) error {
	const toStderr, withStackTrace = true, false
	status, err := env.CallStatic(systemClass, "initPhase2", "(ZZ)I", toStderr, withStackTrace)
	if err == nil && status.Int() != 0 {
		return errors.New("the module system did not start, for the reason that it printed to standard error")
	}
	return err
}

func (l *Library) findSystemLoader(env bind.Env) error {
	classLoader, err := env.CallStatic("java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;")
	if err != nil {
		return err
	}
	env.Keep(classLoader.Object()) // Go holds its classes
	l.systemLoader, err = l.classes.LoaderOf(env.Thread(), classLoader.Object().Ref())
	return err
}
