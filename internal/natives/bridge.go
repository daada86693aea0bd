package natives

import (
	"io"
	"runtime"
	"strings"

	"github.com/jitvm/jitvm/internal/loader"
	"github.com/jitvm/jitvm/internal/natives/handles"
	"github.com/jitvm/jitvm/vmiface"
)

// A Bridge connects a VM to C libraries. Package jni has the only one, which a program links only if it wants it.
type Bridge interface {
	// Lookup replaces some of the class library's natives. It is given the VM's own, which may be nil, and returns that
	// for all others.
	Lookup(class, name, descriptor string, own vmiface.NativeFunc) vmiface.NativeFunc
	// Bind is a loader.Binder.
	Bind(t *vmiface.Thread, m *vmiface.Method) (vmiface.NativeFunc, error)
	// Close lets go of the threads that C has attached, which the runtime would otherwise wait for.
	Close()
}

// A Pier is what a Bridge is built on.
type Pier struct {
	*Library
	Classes *loader.Registry
	Handles *handles.Natives
	Stderr  io.Writer
}

// SystemLoader returns the loader of the class path, or nil until the JDK has booted.
func (p Pier) SystemLoader() *loader.Loader { return p.jdk.systemLoader }

// startBridge returns the natives that the registry is to use. The embedded core cannot load libraries.
func (l *Library) startBridge() loader.Natives {
	if l.config.Bridge == nil || l.config.JDK == nil {
		return l.Lookup
	}
	l.bridge = l.config.Bridge(Pier{l, l.classes, l.handles, l.config.Stderr})
	l.classes.SetBinder(l.bridge.Bind)
	return func(class, name, descriptor string) vmiface.NativeFunc {
		return l.bridge.Lookup(class, name, descriptor, l.Lookup(class, name, descriptor))
	}
}

// CloseBridge comes before the runtime is closed. The library is nil if Boot failed.
func (l *Library) CloseBridge() {
	if l != nil && l.bridge != nil {
		l.bridge.Close()
	}
}

// systemLibraryPath is where HotSpot looks for libraries, in Debian's builds and in the others.
var systemLibraryPath = strings.ReplaceAll(
	"/usr/java/packages/lib:/usr/lib/ARCH/jni:/lib/ARCH:/usr/lib/ARCH:/usr/lib/jni:/usr/lib64:/lib64:/lib:/usr/lib",
	"ARCH", strings.NewReplacer("amd64", "x86_64", "arm64", "aarch64").Replace(runtime.GOARCH)+"-linux-gnu")
