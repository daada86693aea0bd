package vm

import (
	"context"
	"errors"

	"github.com/jitvm/jitvm/internal/classpath"
	"github.com/jitvm/jitvm/internal/corelib"
	"github.com/jitvm/jitvm/internal/loader"
	"github.com/jitvm/jitvm/internal/natives"
)

// WithJDK takes the class library from the JDK or JRE that is installed in a directory, in place of the embedded core.
func WithJDK(home string) Option { return func(c *config) { c.jdk = home } }

// boot loads the class library, and sets classes, library and app.
func (v *VM) boot() error {
	if v.config.jdk != "" {
		return errors.New("only the embedded core can be booted")
	}
	core := &classpath.Path{}
	if err := core.AddJar("core.jar", corelib.Jar()); err != nil {
		return err
	}
	v.classes = loader.New(v.rt, core)
	t, err := v.rt.NewThread(0)
	if err != nil {
		return err
	}
	defer v.idle.put(t)
	return v.run(context.Background(), t, func() (err error) {
		v.library, err = natives.Boot(t, v.classes, v.config.natives)
		v.app = v.classes.NewLoader("app", v.classes.BootLoader(), &v.classPath)
		return err
	})
}
