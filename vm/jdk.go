package vm

import (
	"context"

	"github.com/jitvm/jitvm/internal/java/ahead"
	"github.com/jitvm/jitvm/internal/java/classpath"
	"github.com/jitvm/jitvm/internal/java/corelib"
	"github.com/jitvm/jitvm/internal/java/jdk"
	"github.com/jitvm/jitvm/internal/java/loader"
	"github.com/jitvm/jitvm/internal/java/natives"
)

// ErrNoJDK is FindJDK's error on a machine that has none.
var ErrNoJDK = jdk.ErrNone

// FindJDK returns the home directory of the JDK that JAVA_HOME names or, without that, of the java on PATH.
func FindJDK() (home string, err error) {
	found, err := jdk.Find()
	if err != nil {
		return "", err
	}
	return found.Dir, nil
}

// WithJDK takes the class library from the JDK or JRE that is installed in a directory, in place of the embedded core.
// It must be release 17, 21 or 25. An empty name stands for the embedded core.
func WithJDK(home string) Option { return func(c *config) { c.jdk = home } }

// WithSignals lets a program on a JDK handle the process's signals, as it does under java: an interrupt then runs the
// shutdown hooks and ends the VM.
func WithSignals() Option { return func(c *config) { c.natives.Signals = true } }

// boot loads the class library, and sets classes, library and app.
func (v *VM) boot() error {
	open := v.openCore
	if v.config.bundle != nil {
		open = v.openBundle
	} else if v.config.jdk != "" {
		open = v.openJDK
	}
	if err := open(); err != nil {
		return err
	}
	t, err := v.rt.NewThread(0)
	if err != nil {
		return err
	}
	defer v.idle.put(t)
	return v.run(context.Background(), t, func() (err error) {
		v.library, err = natives.Boot(t, v.classes, v.config.natives)
		if err != nil {
			return err
		}
		v.closers = append(v.closers, v.library.Allocator().Close)
		if err := v.watchBundle(); err != nil {
			return err
		}
		if v.config.natives.JDK == nil {
			v.app = v.classes.NewLoader("app", v.classes.BootLoader(), &v.classPath)
			return nil
		}
		v.app, err = v.library.BootJDK(t)
		return err
	})
}

func (v *VM) openCore() error {
	core := &classpath.Path{}
	v.classes = loader.New(v.rt, core)
	return core.AddJar("core.jar", corelib.Jar())
}

func (v *VM) openJDK() error {
	home, err := jdk.Open(v.config.jdk)
	if err != nil {
		return err
	}
	shelf, err := ahead.Installed(home)
	if err != nil {
		return err
	}
	v.classes = loader.NewOnJDK(v.rt, installedImage{shelf}, v.config.withheld())
	v.config.natives.JDK = home
	v.shareClassPath(nil, &v.classPath)
	return nil
}

// An installedImage is the loader.Image of a whole JDK.
type installedImage struct{ *ahead.Shelf }

func (installedImage) Advice(string) string { return "" }
