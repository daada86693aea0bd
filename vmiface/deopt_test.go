//go:build linux && (amd64 || arm64)

package vmiface_test

import (
	"errors"
	"math"
	"testing"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/layout"
	. "github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

func (r *rig) enterMonitor(e *Emitter, object Ref) {
	e.MovAddr(asm.R0, object.Address())
	e.CallRoutine(routine.MonitorEnter, nil)
}

func onStack(n int) Location { return Location{Place: OnStack, Index: int32(n * layout.WordSize)} }

func inReg(r asm.Reg) Location { return Location{Place: InReg, Index: int32(r)} }

// afterCall is a site at which a call that returns an int has its frame's first word in slot 0.
func afterCall(m *Method, pc int) *CallSite {
	state := &FrameState{Position: Position{m, pc}, Slots: []SlotValue{{0, onStack(0)}}}
	return &CallSite{Site: Site{State: state, Action: Return, Result: Int}}
}

func TestTrapRebuildsInlinedFrames(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		lock := r.new(r.object)
		outer, inlined := r.define(methodDef("outer", nil, Double), nil), r.define(methodDef("inlined", nil, Int), nil)
		c := translate(request(outer), func(e *Emitter) {
			r.enterMonitor(e, lock)
			e.Store(asm.U64, word(3), asm.Imm(11))
			e.Mov(asm.W64, asm.R9, asm.Imm(22))
			e.FConst(asm.W64, asm.F5, math.Float64bits(3.5))
			e.CallRoutine(routine.Deoptimize, &CallSite{Site: Site{Trap: TrapUnreached, State: &FrameState{
				Position: Position{inlined, 2}, Monitors: 1,
				Slots:  []SlotValue{{0, inReg(asm.R9)}, {2, Location{Place: InFReg, Index: int32(asm.F5)}}, {3, Location{Place: InConstants, Index: 0}}},
				Caller: &FrameState{Position: Position{outer, 7}, Slots: []SlotValue{{1, onStack(3)}}},
			}}})
		})
		c.Constants = []Value{44}
		code := must(r.rt.Install(request(outer), c))
		caller := r.compiled(nil, Double, func(e *Emitter) {
			e.CallMethod(outer, nil)
			e.FAdd(asm.W64, asm.F0, asm.F0, asm.F0)
		})
		r.resume = func(t *Thread, base *Frame, how Resumption) (Value, error) {
			r.Equal(Resumption{Action: Execute}, how)
			r.Equal([]Position{{inlined, 2}, {outer, 7}, {caller, -1}}, stackOf(t))
			r.Equal([]Value{22, 0, DoubleValue(3.5), 44}, t.Frame().Slots())
			r.Equal([]Value{0, 11, 0, 0}, base.Slots())
			t.Collect()
			r.True(t.Holds(lock))
			t.PopFrame(t.Frame())
			r.False(t.Holds(lock))
			return DoubleValue(1.25), nil
		}
		r.Equal(2.5, r.call(caller).Double())
		r.False(code.InUse())
		r.Equal(TrapUnreached, inlined.Profile().Traps(2))
	})
}

func TestANewSubclassDeoptimizesEveryFrameThatAssumedItsAbsence(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		base := r.class(ClassDef{Name: "Base", Super: r.object})
		sole, assumption := base.SoleSubtype()
		r.Same(base, sole)
		load := r.interpreted(nil, Int, func(t *Thread, _ *Frame) (Value, error) {
			_, err := t.DefineClass(ClassDef{Name: "Sub", Super: base})
			t.Collect()
			return 100, errors.Join(err, r.rt.Reclaim(t))
		})
		m := r.define(methodDef("recursive", kinds{Int}, Int), nil)
		c := translate(request(m), func(e *Emitter) {
			bottom := e.NewLabel()
			e.Store(asm.U64, word(0), asm.R0)
			e.Branch(asm.W32, asm.Eq, asm.R0, asm.Imm(0), bottom)
			e.Sub(asm.W32, asm.R0, asm.R0, asm.Imm(1))
			e.CallMethod(m, afterCall(m, 1))
			e.Return()
			e.Bind(bottom)
			e.CallMethod(load, afterCall(m, 2))
		})
		c.Assumptions = []Assumption{assumption}
		must(r.rt.Install(request(m), c))
		r.resume = func(_ *Thread, base *Frame, how Resumption) (Value, error) {
			r.Equal(Return, how.Action)
			return IntValue(how.Result.Int() + base.Slots()[0].Int()), nil
		}
		r.EqualValues(100+0+1+2+3, r.call(m, 3))
		r.Equal(4, r.rt.Stats().Deoptimizations)

		_, err := r.rt.Install(request(m), c)
		r.ErrorIs(err, ErrStale)
		r.NoError(r.rt.Reclaim(r.t))
		r.Zero(r.rt.Stats().Code.Used)
	})
}

func TestInvalidationReachesALoopOnAnotherThread(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		m, entered := r.define(methodDef("loop", nil, Int), nil), make(chan struct{})
		code := r.compile(m, func(e *Emitter) {
			r.callGo(e, nil, func(*Thread) error { close(entered); return nil })
			loop := e.NewLabel()
			e.Mov(asm.W32, asm.R4, asm.Imm(77))
			e.Bind(loop)
			e.SyncPoint(&CallSite{Site: Site{State: &FrameState{Position: Position{m, 3}, Slots: []SlotValue{{1, inReg(asm.R4)}}}}})
			e.Jump(loop)
		})
		r.resume = func(_ *Thread, base *Frame, _ Resumption) (Value, error) { return base.Slots()[1], nil }
		var result Value
		join := r.spawn(t.Context(), func(t *Thread) (err error) { result, err = t.Invoke(m); return err })
		r.t.Blocking(func() { <-entered })
		code.Invalidate(r.t, "test")
		r.NoError(join())
		r.EqualValues(77, result.Int())
	})
}

func TestAnExceptionDeoptimizesAFrameWhoseHandlerIsNotCompiled(t *testing.T) {
	for _, invalidated := range []bool{false, true} {
		inRig(t, Config{}, func(r *rig) {
			def, exception := methodDef("catcher", kinds{Int}, Int), r.new(r.exception)
			def.Handlers = []Handler{{Start: 0, End: 5, Target: 6}}
			m := r.define(def, nil)
			r.compile(m, func(e *Emitter) {
				e.Store(asm.U64, word(0), asm.R0)
				r.callGo(e, afterCall(m, 4), func(t *Thread) error {
					if invalidated {
						m.Code().Invalidate(t, "test")
					}
					return t.Throw(exception)
				})
			})
			r.resume = func(t *Thread, base *Frame, how Resumption) (Value, error) {
				r.Equal(Throw, how.Action)
				r.Equal(exception, t.Catch())
				return base.Slots()[0], nil
			}
			r.EqualValues(9, r.call(m, 9))
			r.Equal(!invalidated, m.Profile().Traps(4) == TrapException)
		})
	}
}

func TestOSRTakesAFrameOverAndGivesItBack(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		m := r.define(methodDef("loop", kinds{Int}, Int), nil)
		req := request(m)
		req.OSR, req.PC = true, 4
		code := must(r.rt.Install(req, translate(req, func(e *Emitter) {
			done := e.NewLabel()
			e.Load(asm.U32, asm.R0, asm.At(OSRSlotsReg, 0))
			e.Add(asm.W32, asm.R0, asm.R0, asm.R0)
			e.Branch(asm.W32, asm.Gt, asm.R0, asm.Imm(0), done)
			state := &FrameState{Position: Position{m, 8}, Slots: []SlotValue{{0, inReg(asm.R0)}}}
			e.CallRoutine(routine.Deoptimize, &CallSite{Site: Site{State: state, Trap: TrapUnreached}})
			e.Bind(done)
		})))
		r.Same(code, m.OSRCode(4, 0))
		r.True(r.t.CanEnterOSR(code))

		result, resumed, err := r.t.EnterOSR(code, must(r.t.PushFrame(m, []Value{21})))
		r.NoError(err)
		r.Nil(resumed)
		r.Nil(r.t.Frame())
		r.EqualValues(42, result.Int())

		f := must(r.t.PushFrame(m, []Value{IntValue(-4)}))
		_, resumed, err = r.t.EnterOSR(code, f)
		r.NoError(err)
		r.Equal(&Resumption{Action: Execute}, resumed)
		r.Same(f, r.t.Frame())
		r.Equal(8, f.PC())
		r.EqualValues(-8, f.Slots()[0].Int())
		r.Nil(m.OSRCode(4, 0))
	})
}
