//go:build linux && (amd64 || arm64)

package vmiface_test

import (
	"math"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/layout"
	. "github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

func exceptionChecks() map[routine.ID]routineCheck {
	return map[routine.ID]routineCheck{
		routine.ThrowArithmetic: func(s *scene, id routine.ID) {
			s.raises(Fault{Kind: DivisionByZero}, s.caller(id))
			checkFaultsWhileRaising(s, s.caller(id))
		},
		routine.ThrowNullPointer:         raising(Fault{Kind: NullPointer}),
		routine.ThrowArrayIndex:          raising(Fault{Kind: ArrayIndex, Index: -4, Length: large}, IntValue(-4), large),
		routine.ThrowStringIndex:         raising(Fault{Kind: StringIndex, Index: -8, Length: large}, IntValue(-8), large),
		routine.ThrowNegativeArraySize:   raising(Fault{Kind: NegativeArraySize, Length: math.MinInt32}, IntValue(math.MinInt32)),
		routine.ThrowStackOverflow:       checkStackOverflow,
		routine.ThrowIllegalMonitorState: raising(Fault{Kind: IllegalMonitorState}),
		routine.ThrowClassCast: func(s *scene, id routine.ID) {
			s.raises(Fault{Kind: ClassCast, From: s.figure, To: s.round}, s.caller(id), s.new(s.figure).Value(), Value(s.round.Address()))
		},
		routine.ThrowArrayStore: func(s *scene, id routine.ID) {
			s.raises(Fault{Kind: ArrayStore, From: s.figure}, s.caller(id), s.new(s.figure).Value())
		},
		routine.Throw: func(s *scene, id routine.ID) {
			s.raises(Fault{Kind: NullPointer}, s.caller(id), 0)
			checkUnwinding(s)
			checkInterpretedHandlers(s)
		},
		routine.PropagateException: func(s *scene, id routine.ID) {
			checkPropagation(s, id)
			s.ErrorContains(errorOf(s.invoke(s.caller(id))), "no exception pending")
		},
		routine.PropagateIfPending: func(s *scene, id routine.ID) {
			checkPropagation(s, id)
			s.frame()
			s.stays(s.preserving(id), 0, 0)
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

func raising(want Fault, args ...Value) routineCheck {
	return func(s *scene, id routine.ID) { s.raises(want, s.caller(id), args...) }
}

// throws checks that a method throws this object, and leaves no record, monitor or saved reference behind.
func (s *scene) throws(want Ref, m *Method, lock Ref) {
	s.tb.Helper()
	s.agrees(nothing, func() {
		s.Same(ErrThrown, errorOf(s.invoke(m)))
		s.Equal(want, s.t.Catch())
	})
	s.False(s.t.Holds(lock))
}

// checkPropagation has a frame that would catch pass a pending exception on.
func checkPropagation(s *scene, id routine.ID) {
	lock := s.new(s.object)
	for _, exception := range []Ref{s.new(s.exception), s.atBoundary(s.new(s.exception))} {
		s.throws(exception, s.recorded(lock, func(e *Emitter) {
			caught := catching(e)
			e.MovAddr(asm.R0, exception.Address())
			e.Store(asm.U64, thread(layout.ThreadPendingException), asm.R0)
			e.CallRoutine(id, nil)
			e.Bind(caught)
			e.CallRoutine(routine.HaltNullPointerDetected, nil)
		}), lock)
	}
}

// checkUnwinding throws through a frame of each sort that holds a monitor, to Go and to a handler.
func checkUnwinding(s *scene) {
	exception, lock, outside := s.new(s.exception), s.new(s.object), s.new(s.object)
	s.NoError(s.t.Enter(outside))
	throw := func(site *CallSite) func(*Emitter) {
		return func(e *Emitter) {
			s.enterMonitor(e, lock)
			e.MovAddr(asm.R0, exception.Address())
			e.CallRoutine(routine.Throw, site)
		}
	}
	described := s.compiled(nil, Void, throw(&CallSite{Site: Site{State: &FrameState{Position: Position{s.area, 0}, Monitors: 1}}}))
	recorded := s.recorded(lock, func(e *Emitter) {
		callWith(e, routine.CreateLocalRef, lock)
		callWith(e, routine.Throw, exception)
	})
	for _, m := range []*Method{described, recorded} {
		s.throws(exception, m, lock)
		s.agrees(nothing, func() { s.Equal(exception.Value(), s.call(s.catcher(m), 0, 0)) })
		s.False(s.t.Holds(lock))
	}
	s.throws(exception, s.compiled(nil, Void, throw(nil)), lock) // whose monitors nothing counts
}

// catcher returns a method that calls m with two words, and returns its exception or else null.
func (s *scene) catcher(m *Method) *Method {
	return s.compiled(kinds{Word, Word}, Word, func(e *Emitter) {
		caught := e.NewLabel()
		e.CallMethod(m, &CallSite{Landing: caught})
		e.Mov(asm.W64, asm.R0, asm.Imm(0))
		e.Bind(caught)
	})
}

// checkInterpretedHandlers throws in a frame whose handler is not compiled, or no longer valid. It throws another object.
func checkInterpretedHandlers(s *scene) {
	first, second := s.new(s.exception), s.new(s.exception)
	s.resume = func(t *Thread, _ *Frame, how Resumption) (Value, error) {
		s.Equal(Throw, how.Action)
		s.Equal(first, t.Catch())
		return 0, t.Throw(second)
	}
	for _, c := range []struct {
		action      Action
		invalidated bool
		want        Trap
	}{{Return, false, TrapException}, {Execute, false, TrapUnreached}, {Return, true, 0}} {
		def := methodDef("handling", nil, Void)
		def.Handlers = []Handler{{Start: 0, End: 5, Target: 6}}
		m := s.define(def, nil)
		s.compile(m, func(e *Emitter) {
			site := &CallSite{Site: Site{State: &FrameState{Position: Position{m, 1}}, Action: c.action, Trap: TrapUnreached}}
			if c.invalidated {
				site.Landing = halting(e)
			}
			s.callGo(e, site, func(t *Thread) error {
				if c.invalidated {
					m.Code().Invalidate(t, "test")
				}
				return t.Throw(first)
			})
		})
		s.Equal(second.Value(), s.call(s.catcher(m), 0, 0))
		s.Equal(c.want, m.Profile().Traps(1))
	}
}

// checkFaultsWhileRaising has the Host meet another fault, and then the same one, as it makes an exception.
func checkFaultsWhileRaising(s *scene, divide *Method) {
	mark, limit := s.t.Mark(), s.t.StackLimit()
	s.making = func(t *Thread, f Fault) error {
		s.Equal(limit, t.StackLimit())
		if f.Kind == DivisionByZero {
			s.Same(ErrThrown, t.Raise(Fault{Kind: NullPointer}))
			return t.Raise(f)
		}
		return nil
	}
	s.ErrorContains(errorOf(s.invoke(divide)), "while making the exception for the same fault")
	s.Equal(mark, s.t.Mark())
}

// checkStackOverflow makes sure that the Host has room on both stacks for making the exception, and only for that.
func checkStackOverflow(s *scene, id routine.ID) {
	const headroom = 64 << 10
	limit, nativeLimit := s.t.StackLimit(), s.state().NativeStackLimit
	s.making = func(t *Thread, _ Fault) error {
		s.Greater(t.StackLimit(), limit+headroom)
		s.Less(s.state().NativeStackLimit, nativeLimit-headroom)
		return nil
	}
	s.raises(Fault{Kind: StackOverflow}, s.caller(id))
	s.Equal(limit, s.t.StackLimit())
	s.Equal(nativeLimit, s.state().NativeStackLimit)
}
