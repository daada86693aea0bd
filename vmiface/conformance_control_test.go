//go:build linux && (amd64 || arm64)

package vmiface_test

import (
	"context"
	"math"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/stubs"
	. "github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// The places of a frame record and a jump buffer among the rig's frame words.
const recordWord, bufferWord = 8, 16

func record(offset int) asm.Mem { return asm.At(asm.SP, recordWord*layout.WordSize+offset) }

// recorded returns a method whose code runs between the creation and the removal of a frame record, with the record
// counting the monitor of lock unless that is Null.
func (s *scene) recorded(lock Ref, emit func(*Emitter)) *Method {
	m := s.define(methodDef("recorded", nil, Word), nil)
	s.compile(m, func(e *Emitter) {
		e.Lea(asm.R0, record(0))
		e.MovAddr(asm.R1, m.Address())
		e.CallRoutine(routine.CreateJBIFrame, nil)
		if lock != Null {
			s.enterMonitor(e, lock)
			e.AddMem(asm.W32, record(layout.FrameSyncCount), asm.Imm(1))
		}
		emit(e)
		e.CallRoutine(routine.RemoveJBIFrame, nil)
	})
	return m
}

// catching emits code that goes to the returned label when an exception reaches the frame.
func catching(e *Emitter) asm.Label {
	caught := e.NewLabel()
	e.Lea(asm.R0, word(bufferWord))
	e.Store(asm.U64, record(layout.FramePCOrJumpBuffer), asm.R0)
	e.CallRoutine(routine.SetJump, nil)
	e.Branch(asm.W32, asm.Ne, asm.R0, asm.Imm(0), caught)
	return caught
}

func callWith(e *Emitter, id routine.ID, object Ref) {
	e.MovAddr(asm.R0, object.Address())
	e.CallRoutine(id, nil)
}

func raising(want Fault, args ...Value) routineCheck {
	return func(s *scene, id routine.ID) { s.raises(want, s.caller(id), args...) }
}

// throws checks that a method throws this object, and leaves neither a record nor the monitor behind.
func (s *scene) throws(want Ref, m *Method, lock Ref) {
	_, err := s.invoke(m)
	s.Same(ErrThrown, err)
	s.Equal(want, s.t.Catch())
	s.Nil(s.t.Frame())
	s.False(s.t.Holds(lock))
}

// checkPropagation has a frame that would catch pass a pending exception on.
func checkPropagation(s *scene, id routine.ID) {
	exception := s.new(s.exception)
	s.throws(exception, s.recorded(exception, func(e *Emitter) {
		caught := catching(e)
		e.MovAddr(asm.R0, exception.Address())
		e.Store(asm.U64, thread(layout.ThreadPendingException), asm.R0)
		e.CallRoutine(id, nil)
		e.Bind(caught)
		e.CallRoutine(routine.HaltNullPointerDetected, nil)
	}), exception)
}

func checkMonitors(s *scene, id routine.ID) {
	enter, exit := s.caller(routine.MonitorEnter), s.caller(routine.MonitorExit)
	a, b := s.new(s.object), s.new(s.object)
	// An activation that ends in an exception releases only its own monitors.
	s.raises(Fault{Kind: NullPointer}, s.caller(id), 0)
	s.raises(Fault{Kind: IllegalMonitorState}, exit, a.Value())
	for _, depth := range []int{1, 3, 300} {
		call := s.stays
		if depth > 100 { // beyond the nest count
			call = s.call
		}
		for range depth {
			call(enter, a.Value())
		}
		for range depth {
			s.True(s.t.Holds(a))
			call(exit, a.Value())
		}
		s.False(s.t.Holds(a))
	}
	s.stays(enter, a.Value())
	s.stays(enter, b.Value())
	s.call(exit, a.Value())
	s.False(s.t.Holds(a))
	s.True(s.t.Holds(b))
}

// checkDetachment has another thread collect while detached code waits for it with no sync point.
func checkDetachment(s *scene, _ routine.ID) {
	flags := s.newArray(Long, 1)
	object, survives := s.watched()
	wait := s.compiled(kinds{Reference, Reference}, Void, func(e *Emitter) {
		flag, spin := asm.At(asm.R1, layout.ArrayElements), e.NewLabel()
		e.Store(asm.U64, word(0), asm.R0)
		e.Store(asm.U64, word(1), asm.R1)
		keepingRegisters(e, func() { e.CallRoutine(routine.SchedulerDetach, nil) })
		e.Load(asm.U64, asm.R1, word(1))
		e.Store(asm.U64, flag, asm.Imm(1))
		e.Bind(spin)
		e.SyncPoint(nil) // for Go's scheduler; the thread stays detached
		e.BranchMem(asm.U32, asm.Ne, thread(layout.ThreadState), asm.Imm(layout.ThreadStateDetached), spin)
		e.BranchMem(asm.U64, asm.Eq, flag, asm.Imm(1), spin)
		keepingRegisters(e, func() { e.CallRoutine(routine.SchedulerAttach, nil) })
	})
	join := s.spawn(s.tb.Context(), func(t *Thread) error { _, err := t.Invoke(wait, object.Value(), flags.Value()); return err })
	for flags.LoadVolatile(Long, layout.ArrayElements) == 0 {
		s.t.Yield()
	}
	s.True(survives())
	s.t.StoreVolatile(flags, Long, layout.ArrayElements, 2)
	s.NoError(join())
	s.False(survives())
}

func controlChecks() map[routine.ID]routineCheck {
	return map[routine.ID]routineCheck{
		routine.CreateJBIFrame: func(s *scene, _ routine.ID) {
			var stack []Position
			m := s.recorded(Null, func(e *Emitter) {
				e.Store(asm.U32, record(layout.FramePosition), asm.Imm(6))
				s.callGo(e, nil, func(t *Thread) error { stack = stackOf(t)[1:]; return nil })
			})
			s.frame()
			s.call(m)
			s.Equal([]Position{{m, 6}, {s.helper, 2}}, stack)
		},
		routine.RemoveJBIFrame: func(s *scene, id routine.ID) {
			lock := s.new(s.object)
			mark := s.t.Mark()
			s.stays(s.recorded(Null, func(e *Emitter) {
				callWith(e, routine.CreateLocalRef, lock)
				keepingRegisters(e, func() { e.CallRoutine(id, nil) })
				e.Return()
			}))
			s.Nil(s.t.Frame())
			s.Equal(mark, s.t.Mark())
			s.raises(Fault{Kind: IllegalMonitorState}, s.recorded(lock, func(e *Emitter) { e.Bind(catching(e)) }))
			s.False(s.t.Holds(lock))
		},
		routine.SetJump: func(s *scene, _ routine.ID) {
			exception := s.new(s.exception)
			thrower := s.recorded(exception, func(e *Emitter) { callWith(e, routine.Throw, exception) })
			s.EqualValues(3, s.call(s.recorded(Null, func(e *Emitter) {
				done := e.NewLabel()
				e.Store(asm.U64, word(0), asm.Imm(-1))
				e.Bind(catching(e))
				e.AddMem(asm.W64, word(0), asm.Imm(1))
				e.BranchMem(asm.U64, asm.Eq, word(0), asm.Imm(3), done)
				e.CallMethod(thrower, nil)
				e.Bind(done)
				e.Load(asm.U64, asm.R0, word(0))
			})))
			s.Equal(exception, s.t.Catch())
			s.False(s.t.Holds(exception))
		},
		routine.CreateLocalRef: func(s *scene, id routine.ID) {
			object, survives := s.watched()
			s.points(rawAddress(s.stays(s.caller(id), object.Value())), 0, object)
			s.True(survives())
			_, err := s.invoke(s.compiled(nil, Void, func(e *Emitter) {
				loop := e.NewLabel()
				e.Bind(loop)
				callWith(e, id, object)
				e.Jump(loop)
			}))
			s.ErrorContains(err, "saved-reference stack is full")
		},
		routine.CleanSavedRefs: func(s *scene, id routine.ID) {
			object := s.new(s.object)
			s.EqualValues(s.t.Mark(), s.stays(s.recorded(Null, func(e *Emitter) {
				callWith(e, routine.CreateLocalRef, object)
				e.CallRoutine(id, nil)
				e.Load(asm.U32, asm.R0, thread(layout.ThreadSavedRefsIndex))
			})))
		},
		routine.ClearRefsOnExc: func(s *scene, id routine.ID) {
			exception := s.new(s.exception)
			s.EqualValues(s.t.Mark()+1, s.call(s.recorded(Null, func(e *Emitter) {
				callWith(e, routine.CreateLocalRef, exception)
				caught := catching(e)
				callWith(e, routine.CreateLocalRef, exception)
				callWith(e, routine.Throw, exception)
				e.Bind(caught)
				e.Lea(asm.R0, word(bufferWord))
				e.CallRoutine(id, nil)
				e.Load(asm.U32, asm.R0, thread(layout.ThreadSavedRefsIndex))
			})))
		},

		routine.ThrowArithmetic:          raising(Fault{Kind: DivisionByZero}),
		routine.ThrowNullPointer:         raising(Fault{Kind: NullPointer}),
		routine.ThrowArrayIndex:          raising(Fault{Kind: ArrayIndex, Index: -4, Length: 3}, IntValue(-4), 3),
		routine.ThrowStringIndex:         raising(Fault{Kind: StringIndex, Index: 8, Length: 5}, 8, 5),
		routine.ThrowNegativeArraySize:   raising(Fault{Kind: NegativeArraySize, Length: math.MinInt32}, IntValue(math.MinInt32)),
		routine.ThrowStackOverflow:       raising(Fault{Kind: StackOverflow}),
		routine.ThrowIllegalMonitorState: raising(Fault{Kind: IllegalMonitorState}),
		routine.ThrowClassCast: func(s *scene, id routine.ID) {
			s.raises(Fault{Kind: ClassCast, From: s.figure, To: s.round}, s.caller(id), s.instance(s.figure), Value(s.round.Address()))
		},
		routine.ThrowArrayStore: func(s *scene, id routine.ID) {
			s.raises(Fault{Kind: ArrayStore, From: s.figure}, s.caller(id), s.instance(s.figure))
		},
		routine.Throw: func(s *scene, id routine.ID) {
			exception := s.new(s.exception)
			s.throws(exception, s.recorded(exception, func(e *Emitter) { callWith(e, id, exception) }), exception)
			s.raises(Fault{Kind: NullPointer}, s.caller(id), 0)
		},
		routine.PropagateException: func(s *scene, id routine.ID) {
			checkPropagation(s, id)
			_, err := s.invoke(s.caller(id))
			s.ErrorContains(err, "no exception pending")
		},
		routine.PropagateIfPending: func(s *scene, id routine.ID) {
			checkPropagation(s, id)
			s.stays(s.preserving(id), 0, 0)
		},

		routine.MonitorEnter: checkMonitors,
		routine.MonitorExit:  checkMonitors,
		routine.SyncPointFull: func(s *scene, id routine.ID) {
			m := s.preserving(id)
			s.call(m, 0, 0)
			s.t.Cancel(context.Canceled)
			_, err := s.invoke(m, 0, 0)
			s.ErrorIs(err, context.Canceled)
		},
		routine.SchedulerDetach: checkDetachment,
		routine.SchedulerAttach: checkDetachment,
		routine.CallFromCompiled: func(s *scene, id routine.ID) {
			s.EqualValues(42, s.eval(func(e *Emitter) {
				e.Store(asm.U64, stubs.ArgWord(0), asm.Imm(41))
				e.Store(asm.U64, thread(layout.ThreadCalledMethod), asm.R0)
				e.CallRoutine(id, nil)
			}, Value(s.helper.Address())))
		},
		routine.CallUnlinked: func(s *scene, id routine.ID) {
			s.NoError(s.rt.StartCode())
			s.Equal(s.rt.Routine(id), s.helper.CodeAddress())
			s.EqualValues(42, s.eval(func(e *Emitter) { e.CallMethod(s.helper, nil) }, 41))
			s.NotEqual(s.rt.Routine(id), s.helper.CodeAddress())
		},
		routine.CallForeign: func(s *scene, id routine.ID) {
			_, err := s.invoke(s.caller(id))
			s.ErrorContains(err, "ServeForeign")
			s.rt.ServeForeign(func(_ *Thread, frame Addr) (Value, error) { return *At[Value](Ref(frame), 0) + 1, nil })
			s.EqualValues(42, s.eval(func(e *Emitter) {
				e.Store(asm.U64, asm.At(asm.SP, 0), asm.R0)
				e.CallRoutine(id, nil)
			}, 41))
		},

		routine.Deoptimize: func(s *scene, id routine.ID) {
			s.resume = func(_ *Thread, base *Frame, _ Resumption) (Value, error) { return base.Slots()[0] + 1, nil }
			s.compile(s.helper, func(e *Emitter) {
				e.CallRoutine(id, &CallSite{Site: Site{State: &FrameState{Position: Position{s.helper, 0}, Slots: []SlotValue{{0, inReg(asm.R0)}}}}})
			})
			s.EqualValues(42, s.call(s.helper, 41))
			_, err := s.invoke(s.caller(id))
			s.ErrorContains(err, "no frame state")
		},
		routine.DeoptimizeOnReturn: func(s *scene, _ routine.ID) {
			s.resume = func(_ *Thread, _ *Frame, how Resumption) (Value, error) { return how.Result, nil }
			m := s.define(methodDef("m", nil, Double), nil)
			callee := s.interpreted(nil, Double, func(t *Thread, _ *Frame) (Value, error) {
				m.Code().Invalidate(t, "test")
				return DoubleValue(1.5), nil
			})
			s.compile(m, func(e *Emitter) {
				e.CallMethod(callee, &CallSite{Site: Site{State: &FrameState{Position: Position{m, 0}}, Action: Return, Result: Double}})
				e.CallRoutine(routine.HaltNullPointerDetected, nil)
			})
			s.Equal(1.5, s.call(m).Double())
		},

		routine.Print: func(s *scene, id routine.ID) {
			text := s.newArray(Byte, 9)
			copy(Elements[byte](text), "grüß\x00!")
			s.call(s.caller(id), text.Value()+layout.ArrayElements)
			s.Equal("grüß", string(s.printed))
			s.raises(Fault{Kind: NullPointer}, s.caller(id), 0)
		},
		routine.PrintInt32: func(s *scene, id routine.ID) {
			s.call(s.caller(id), IntValue(math.MinInt32))
			s.call(s.caller(id), 7)
			s.Equal("-21474836487", string(s.printed))
		},
		routine.DebugBreak: func(s *scene, id routine.ID) {
			m := s.preserving(id)
			s.call(m, 0, 0)
			s.Len(s.breaks, 1)
			s.Same(m, s.breaks[0].Method)
			s.EqualValues(-103, int64(s.breaks[0].Regs[3]))
			s.EqualValues(-205, int64(s.breaks[0].FRegs[5]))
		},
		routine.HaltNullPointerDetected: func(s *scene, id routine.ID) {
			_, err := s.invoke(s.recorded(Null, func(e *Emitter) {
				caught := catching(e)
				e.CallRoutine(id, nil)
				e.Bind(caught)
			}))
			s.ErrorIs(err, ErrHalted)
			s.ErrorContains(err, "Object.recorded")
		},
	}
}
