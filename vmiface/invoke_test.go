//go:build linux && (amd64 || arm64)

package vmiface_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/layout"
	. "github.com/jitvm/jitvm/vmiface"
)

func TestArgumentsAndResultsCrossBothWays(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		random := rand.New(rand.NewPCG(1, 2))
		for range 60 {
			params, args := make(kinds, 1+random.IntN(frameWords/2)), []Value{}
			for i := range params {
				params[i] = kinds{Int, Long, Float, Double, Word}[random.IntN(5)]
				args = append(args, Value(random.Uint64()>>(64-8*params[i].Size())))
			}
			pick := random.IntN(len(params))
			callee := r.interpreted(params, params[pick], func(_ *Thread, f *Frame) (Value, error) {
				slots := f.Slots()
				for i, k := range params {
					r.Equal(args[i], slots[0]<<(64-8*k.Size())>>(64-8*k.Size()), "%v: argument %d", params, i)
					slots = slots[k.Slots():]
				}
				return args[pick], nil
			})
			caller := r.compiled(params, params[pick], func(e *Emitter) {
				callee.Signature().EmitStoreArgs(e.Assembler, word(0))
				r.callGo(e, nil, func(*Thread) error { return nil })
				callee.Signature().EmitLoadArgs(e.Assembler, word(0))
				e.CallMethod(callee, nil)
			})
			r.Equal(args[pick], r.call(caller, args...), "before the callee has a reverse stub")
			r.Equal(args[pick], r.call(caller, args...), "through the reverse stub")
		}
	})
}

func TestRecursionOverflowsInEveryMixOfModes(t *testing.T) {
	for _, size := range []int{MinStackSize, 2 << 20} {
		inRig(t, Config{StackSize: size}, func(r *rig) {
			var a, b *Method
			a = r.interpreted(nil, Void, func(t *Thread, _ *Frame) (Value, error) { return t.Invoke(b) })
			b = r.interpreted(nil, Void, func(t *Thread, _ *Frame) (Value, error) { return t.Invoke(a) })
			r.raises(Fault{Kind: StackOverflow}, a)
			r.compile(a, func(e *Emitter) { e.CallMethod(b, nil) })
			r.raises(Fault{Kind: StackOverflow}, a)
			r.compile(b, func(e *Emitter) { e.CallMethod(a, nil) })
			r.raises(Fault{Kind: StackOverflow}, a)
			r.Nil(r.t.Frame())
		})
	}
}

func TestExceptionLandsAtTheNearestHandler(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		exception, lock, abort := r.new(r.exception), r.new(r.object), errors.New("abort")
		var outcome func(t *Thread) error
		inner := r.define(methodDef("inner", nil, Void), nil)
		r.compile(inner, func(e *Emitter) {
			r.enterMonitor(e, lock)
			r.callGo(e, &CallSite{Site: Site{State: &FrameState{Position: Position{inner, 1}, Monitors: 1}}},
				func(t *Thread) error { return outcome(t) })
		})
		middle := r.interpreted(nil, Void, func(t *Thread, _ *Frame) (Value, error) { return t.Invoke(inner) })
		outer := r.compiled(nil, Reference, func(e *Emitter) {
			landing := e.NewLabel()
			e.CallMethod(middle, &CallSite{Landing: landing})
			e.Mov(asm.W64, asm.R0, asm.Imm(0))
			e.Bind(landing)
		})

		outcome = func(t *Thread) error { return t.Throw(exception) }
		r.Equal(exception.Value(), r.call(outer))
		r.Zero(r.t.Pending())
		r.False(r.t.Holds(lock))

		outcome = func(*Thread) error { return abort }
		_, err := r.invoke(outer)
		r.Same(abort, err)
		r.False(r.t.Holds(lock))
	})
}

func TestAPanicLeavesTheThreadUsable(t *testing.T) {
	r := newRig(t, Config{})
	var lock Ref
	var broken, sound *Method
	r.run(func() {
		lock = r.t.NewHandle(r.new(r.object)).Ref()
		broken = r.compiled(nil, Void, func(e *Emitter) {
			r.enterMonitor(e, lock)
			r.callGo(e, nil, func(*Thread) error { panic("host") })
		})
		sound = r.compiled(kinds{Int}, Int, func(*Emitter) {})
	})
	r.PanicsWithValue("host", func() { r.run(func() { r.call(broken) }) })
	r.run(func() {
		r.False(r.t.Holds(lock))
		r.t.Collect()
		r.EqualValues(7, r.call(sound, 7))
	})
}

// spinner returns a method that counts in the first element of its array for ever, and a function that waits until it does.
func (r *rig) spinner() (m *Method, counter Ref, started func()) {
	m = r.compiled(kinds{Reference}, Void, func(e *Emitter) {
		loop := e.NewLabel()
		e.Bind(loop)
		e.AddMem(asm.W64, asm.At(asm.R0, layout.ArrayElements), asm.Imm(1))
		e.SyncPoint(nil)
		e.Jump(loop)
	})
	counter = r.newArray(Long, 1)
	return m, counter, func() {
		count := &Elements[int64](counter)[0]
		for before := atomic.LoadInt64(count); atomic.LoadInt64(count) == before; {
			r.t.Yield()
		}
	}
}

func TestBothCollectorsFinishWhileCompiledCodeSpins(t *testing.T) {
	for _, procs := range []int{1, 2} {
		inRig(t, Config{}, func(r *rig) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(procs))
			spin, counter, running := r.spinner()
			ctx, cancel := context.WithCancel(t.Context())
			join := r.spawn(ctx, func(t *Thread) error { _, err := t.Invoke(spin, counter.Value()); return err })
			running()
			runtime.GC()
			r.t.Collect()
			running()
			cancel()
			r.ErrorIs(join(), context.Canceled)
		})
	}
}

func TestNoMappingIsWritableAndExecutable(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		r.call(r.compiled(nil, Void, func(*Emitter) {}))
		must(r.rt.AllocPages(1))
		maps := string(must(os.ReadFile("/proc/self/maps")))
		r.Regexp(`r-xs .*jitvm-code`, maps)
		for line := range strings.Lines(maps) {
			r.NotContains(strings.Fields(line)[1], "wx", line)
		}
	})
}

func TestCloseEndsARunningThread(t *testing.T) {
	r := newRig(t, Config{})
	ended := make(chan error)
	r.run(func() {
		spin, counter, running := r.spinner()
		var other *Thread
		r.t.Blocking(func() { other = must(r.rt.NewThread(0)) })
		go func() {
			ended <- other.Run(t.Context(), func() error { _, err := other.Invoke(spin, counter.Value()); return err })
		}()
		running()
	})
	r.NoError(r.rt.Close())
	r.ErrorIs(<-ended, ErrClosed)
}
