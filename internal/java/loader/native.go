package loader

import (
	"sync/atomic"

	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/vmiface"
)

// A Binder finds a native method in the C libraries that its class's loader has loaded, or returns nil.
type Binder func(t *vmiface.Thread, m *vmiface.Method) (vmiface.NativeFunc, error)

// SetBinder turns JNI on. It must be called before any Java code runs.
func (r *Registry) SetBinder(binder Binder) { r.binder = binder }

// Unsatisfied throws the error for a native method that has no code.
func (r *Registry) Unsatisfied(t *vmiface.Thread, m *vmiface.Method) error {
	return r.throwf(t, "java/lang/UnsatisfiedLinkError", "'%s'", Signature(m))
}

// bindNative leaves the search for a method's code to its first call, since most natives are never called.
func (k *Class) bindNative(position int) vmiface.NativeFunc {
	return func(t *vmiface.Thread, args []vmiface.Value) (vmiface.Value, error) {
		m := k.class.Methods()[position]
		native, err := k.linkNative(t, m, k.File.Methods[position])
		if err == nil {
			err = m.ReplaceNative(native)
		}
		if err != nil {
			return 0, err // and the next call asks again, since the code may be registered or loaded later
		}
		return native(t, args)
	}
}

func (k *Class) linkNative(t *vmiface.Thread, m *vmiface.Method, member classfile.Member) (vmiface.NativeFunc, error) {
	r := k.registry()
	// The library's natives trust their callers, so a class that only borrows a name must not get them.
	if k.Loader.IsPrivileged() {
		if native := r.natives(k.File.Name, member); native != nil {
			return native, nil
		}
	}
	cell := k.cellOf(m)
	if cell.Load() == nil {
		native, err := r.findNative(t, m)
		if err != nil {
			return nil, err
		}
		cell.CompareAndSwap(nil, &native)
	}
	return func(t *vmiface.Thread, args []vmiface.Value) (vmiface.Value, error) { return (*cell.Load())(t, args) }, nil
}

// A nativeCell holds the code of a native method that the VM itself does not implement.
type nativeCell = atomic.Pointer[vmiface.NativeFunc]

func (k *Class) cellOf(m *vmiface.Method) *nativeCell {
	k.sitesMu.Lock()
	defer k.sitesMu.Unlock()
	if k.natives == nil {
		k.natives = map[*vmiface.Method]*nativeCell{}
	}
	if k.natives[m] == nil {
		k.natives[m] = new(nativeCell)
	}
	return k.natives[m]
}

// Bind gives code to a native method that the VM itself does not implement, in place of any that it had before.
func (r *Registry) Bind(m *vmiface.Method, native vmiface.NativeFunc) {
	Of(m.Class()).cellOf(m).Store(&native)
}

func (r *Registry) findNative(t *vmiface.Thread, m *vmiface.Method) (native vmiface.NativeFunc, err error) {
	if r.binder != nil {
		native, err = r.binder(t, m)
	}
	if native == nil && err == nil {
		err = r.Unsatisfied(t, m)
	}
	return native, err
}
