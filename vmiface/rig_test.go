//go:build linux && (amd64 || arm64)

package vmiface_test

import (
	"context"
	"fmt"
	"math"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/layout"
	. "github.com/jitvm/jitvm/vmiface"
)

// A rig is a runtime whose host interprets by calling Go functions, with one thread that is running.
type rig struct {
	*require.Assertions
	tb testing.TB
	rt *Runtime
	t  *Thread

	object, exception *Class
	arrays            map[Kind]*Class
	bodies            sync.Map // a body for each *Method
	resume            func(t *Thread, base *Frame, how Resumption) (Value, error)
	making            func(t *Thread, f Fault) error // if set, runs as each exception is made

	mu    sync.Mutex
	fault Fault // the last one raised
}

// A body stands for a method's bytecode.
type body = func(t *Thread, f *Frame) (Value, error)

type kinds = []Kind

func newRig(tb testing.TB, config Config) *rig {
	r := &rig{Assertions: require.New(tb), tb: tb, arrays: map[Kind]*Class{}}
	var err error
	r.rt, err = New(r, config)
	r.t = must(r.rt.NewThread(0))
	r.NoError(err)
	tb.Cleanup(func() { _ = r.rt.Close() }) // some tests close it themselves
	r.run(func() {
		must(r.class(ClassDef{Name: "Padding", Loader: math.MaxUint32}).Reserve(1 << 16)) // so that class ids pass 16 bits
		r.object = r.class(ClassDef{Name: "Object"})
		r.class(ClassDef{Name: "Mirror", Super: r.object, Mirrors: true})
		r.exception = r.class(ClassDef{Name: "Exception", Super: r.object})
		for k := Boolean; k < Reference; k++ {
			r.arrays[k] = r.class(ClassDef{Name: k.String() + "[]", Super: r.object, ArrayOf: k})
		}
		r.arrays[Reference] = r.arrayOf(r.object)
	})
	return r
}

func (r *rig) run(test func()) {
	r.NoError(r.t.Run(context.Background(), func() error { test(); return nil }))
}

// inRig runs a test on the thread of a new rig.
func inRig(tb testing.TB, config Config, test func(r *rig)) {
	r := newRig(tb, config)
	r.run(func() { test(r) })
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (r *rig) Interpret(t *Thread, m *Method, args []Value) (Value, error) {
	f, err := t.PushFrame(m, args)
	if err != nil {
		return 0, err
	}
	defer t.PopFrame(f)
	clear(f.Slots()[len(args):])
	run, _ := r.bodies.Load(m)
	return run.(body)(t, f)
}

func (r *rig) Resume(t *Thread, base *Frame, how Resumption) (Value, error) {
	defer t.PopFrame(base)
	return r.resume(t, base, how)
}

func (r *rig) NewException(t *Thread, f Fault) (Ref, error) {
	r.mu.Lock()
	r.fault = f
	r.mu.Unlock()
	if r.making != nil {
		if err := r.making(t, f); err != nil {
			return Null, err
		}
	}
	return t.New(r.exception)
}

func (r *rig) class(def ClassDef) *Class { return must(r.t.DefineClass(def)) }

func (r *rig) arrayOf(c *Class) *Class {
	return r.class(ClassDef{Name: c.Name() + "[]", Super: r.object, Element: c})
}

func (r *rig) new(c *Class) Ref { return must(r.t.New(c)) }

func (r *rig) newArray(k Kind, length int) Ref { return must(r.t.NewArray(r.arrays[k], length)) }

// methodDef describes a static method with ten positions and four spare slots.
func methodDef(name string, params kinds, result Kind) MethodDef {
	return MethodDef{Name: name, Access: Static, Params: params, Result: result, Code: make([]byte, 10), MaxStack: 4}
}

func (r *rig) define(def MethodDef, run body) *Method {
	m := must(r.object.NewMethod(def))
	if run == nil {
		run = func(*Thread, *Frame) (Value, error) { return 0, fmt.Errorf("%v is not compiled", m) }
	}
	r.bodies.Store(m, run)
	return m
}

func (r *rig) interpreted(params kinds, result Kind, run body) *Method {
	return r.define(methodDef("interpreted", params, result), run)
}

// frameWords is the size of the frames that the rig builds.
const frameWords = 24

func word(n int) asm.Mem { return asm.At(asm.SP, n*layout.WordSize) }

func thread(offset int) asm.Mem { return asm.At(asm.Thread, offset) }

// translate puts a prologue and a return around some code.
func translate(req Request, emit func(*Emitter)) *Compilation {
	e := NewEmitter(req)
	e.Prologue(frameWords, false)
	emit(e)
	e.Return()
	return must(e.Finish())
}

func request(m *Method) Request {
	arch, _ := asm.Host()
	return Request{Method: m, Arch: arch}
}

func (r *rig) compile(m *Method, emit func(*Emitter)) *Code {
	return must(r.rt.Install(request(m), translate(request(m), emit)))
}

func (r *rig) compiled(params kinds, result Kind, emit func(*Emitter)) *Method {
	m := r.define(methodDef("compiled", params, result), nil)
	r.compile(m, emit)
	return m
}

// invoke takes one value for each parameter, even a wide one.
func (r *rig) invoke(m *Method, args ...Value) (Value, error) {
	var slots []Value
	for i, k := range m.Params() {
		slots = append(slots, []Value{args[i], 0}[:k.Slots()]...)
	}
	result, err := r.t.Invoke(m, slots...)
	if m.Result().Size() < layout.WordSize {
		result = Value(uint32(result))
	}
	return result, err
}

func (r *rig) call(m *Method, args ...Value) Value {
	result, err := r.invoke(m, args...)
	if err != nil {
		r.tb.Helper() // only here, since it costs more than most calls
		r.NoError(err)
	}
	return result
}

// eval runs code that gets some words from R0 up and leaves a word in R0.
func (r *rig) eval(emit func(*Emitter), args ...Value) Value {
	r.tb.Helper()
	return r.call(r.compiled(kinds{Word, Word, Word, Word}[:len(args)], Word, emit), args...)
}

func (r *rig) raises(want Fault, m *Method, args ...Value) {
	r.tb.Helper()
	r.raised(want, errorOf(r.invoke(m, args...)))
}

// raised checks that an error stands for the exception of a fault, and catches that.
func (r *rig) raised(want Fault, err error) {
	r.tb.Helper()
	r.Same(ErrThrown, err)
	r.Same(r.exception, r.rt.ClassOf(r.t.Catch()))
	r.Equal(want, r.fault)
}

// callGo emits a call of a Go function.
func (r *rig) callGo(e *Emitter, site *CallSite, f func(t *Thread) error) {
	e.CallMethod(r.interpreted(nil, Void, func(t *Thread, _ *Frame) (Value, error) { return 0, f(t) }), site)
}

// spawn runs a function on a thread of its own, and returns a function that waits for the outcome. The rig's own
// thread must be running for both.
func (r *rig) spawn(ctx context.Context, run func(t *Thread) error) (join func() error) {
	done := make(chan error, 1)
	var t *Thread
	r.t.Blocking(func() { t = must(r.rt.NewThread(0)) })
	go func() { done <- t.Run(ctx, func() error { return run(t) }) }()
	return func() (err error) {
		r.t.Blocking(func() { err = <-done })
		return err
	}
}

// watched returns a new object that nothing keeps alive, and a function that tells whether it survives a collection.
func (r *rig) watched() (object Ref, survives func() bool) {
	class := r.class(ClassDef{Name: "Weak", Fields: []FieldDef{{Name: "referent", Kind: Reference, Strength: Weak}}})
	weak, referent := r.t.NewHandle(r.new(class)), class.Field("referent")
	object = must(r.t.Allocate(r.object))
	referent.Set(r.t, weak.Ref(), object.Value())
	return object, func() bool {
		r.t.Collect()
		return referent.Get(weak.Ref()) != 0
	}
}

func stackOf(t *Thread) (all []Position) {
	for at := range t.Stack {
		all = append(all, at)
	}
	return all
}
