package vm

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/jitvm/jitvm/internal/java/loader"
	"github.com/jitvm/jitvm/vmiface"
)

// Lazy is [Func] for the code that "jitdemo bind" writes. It names a member exactly as the class file does, with "<init>"
// for a constructor. The VM remembers the function, so only the first use binds it, under ctx.
//
// If that fails, or v is nil because the receiver is, the function returns the error. Lazy panics if F cannot return one.
func Lazy[F any](ctx context.Context, v *VM, class, name, descriptor string) F {
	if v != nil {
		if entry := v.bound.slot(class, name, descriptor).Load(); entry != nil && entry.hasVery(class, name, descriptor) {
			if function, ok := entry.function.(F); ok {
				return function
			}
		}
	}
	return v.lazy(ctx, (*F)(nil), class, name, descriptor).(F)
}

// A lazyTable holds the functions that Lazy has bound. Since the VM has it, the generated package has no state that could
// keep a closed VM alive.
type lazyTable struct {
	all sync.Map // from lazyKey to *lazyEntry
	// recent is in front of all, whose hash of a whole key takes longer than a short call. Generated code passes constants, so
	// it goes by the strings' addresses.
	recent [1 << recentBits]atomic.Pointer[lazyEntry]
}

const recentBits = 10

func (t *lazyTable) slot(class, name, descriptor string) *atomic.Pointer[lazyEntry] {
	const golden = 0x9E3779B97F4A7C15
	return &t.recent[(addressOf(class)+addressOf(name)<<1+addressOf(descriptor)<<2)*golden>>(64-recentBits)]
}

type lazyKey struct {
	pointer                 any // a nil *F
	class, name, descriptor string
}

type lazyEntry struct {
	lazyKey
	function any
}

// hasVery reports whether the key has these very strings, and not just equal ones.
func (k *lazyKey) hasVery(class, name, descriptor string) bool {
	return isSame(k.class, class) && isSame(k.name, name) && isSame(k.descriptor, descriptor)
}

func isSame(a, b string) bool { return addressOf(a) == addressOf(b) && len(a) == len(b) }

func (v *VM) lazy(ctx context.Context, pointer any, class, name, descriptor string) any {
	if v == nil {
		return failing(reflect.TypeOf(pointer).Elem(), errNullReceiver)
	}
	key := lazyKey{pointer, class, name, descriptor}
	slot := v.bound.slot(class, name, descriptor)
	if entry := slot.Load(); entry != nil && entry.lazyKey == key {
		return entry.function
	}
	known, ok := v.bound.all.Load(key)
	if !ok {
		goType := reflect.TypeOf(pointer).Elem()
		function, err := v.bindFunc(ctx, class+"."+name, goType, key.find)
		if err != nil {
			return failing(goType, err)
		}
		known, _ = v.bound.all.LoadOrStore(key, &lazyEntry{key, function})
	}
	slot.Store(known.(*lazyEntry))
	return known.(*lazyEntry).function
}

func (k lazyKey) find(v *VM, t *vmiface.Thread, _ string) (found member, err error) {
	found.class, err = v.loadClass(t, k.class)
	if err != nil {
		return found, err
	}
	if !strings.HasPrefix(k.descriptor, "(") {
		found.field = loader.FindField(found.class, k.name, k.descriptor)
	} else if m := loader.FindMethod(found.class, k.name, k.descriptor); m != nil && (k.name != constructor || m.Class() == found.class) {
		found.methods = []*vmiface.Method{bridged(m)}
	}
	if found.field == nil && found.methods == nil {
		err = fmt.Errorf("class %s has no member %s %s; was it bound from another version?", k.class, k.name, k.descriptor)
	}
	return found, err
}

// bridged returns the inherited method that a bridge only makes public, since that has the generic types.
func bridged(m *vmiface.Method) *vmiface.Method {
	if super := m.Class().Super(); isBridge(m) && super != nil && isPublicInstance(m.Access()) {
		if inherited := loader.FindMethod(super, m.Name(), m.Descriptor()); inherited != nil && isPublicInstance(inherited.Access()) {
			return inherited
		}
	}
	return m
}

// failing returns a function that only returns an error.
func failing(goType reflect.Type, err error) any {
	if goType.Kind() != reflect.Func || goType.NumOut() == 0 || goType.Out(goType.NumOut()-1) != errorType {
		panic(fmt.Sprintf("vm.Lazy: %v is not a function whose last result is an error", goType))
	}
	return reflect.MakeFunc(goType, func([]reflect.Value) (out []reflect.Value) {
		for i := range goType.NumOut() - 1 {
			out = append(out, reflect.Zero(goType.Out(i)))
		}
		return append(out, reflect.ValueOf(err))
	}).Interface()
}
