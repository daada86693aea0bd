//go:build linux && (amd64 || arm64)

package vmiface_test

import (
	"context"

	"golang.org/x/sys/unix"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/codecache"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/stubs"
	. "github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

const plenty = 1 << 20

// assemble returns code with no prologue.
func assemble(emit func(*asm.Assembler)) *asm.Code {
	arch, _ := asm.Host()
	a := asm.New(arch)
	emit(a)
	return must(a.Finish())
}

// returning is a function that needs no frame.
func returning(n int) *asm.Code {
	return assemble(func(a *asm.Assembler) {
		a.Mov(asm.W64, asm.R0, asm.Imm(n))
		a.Ret()
	})
}

func (r *rig) block(code *asm.Code) Addr {
	at := must(r.rt.AllocCode(plenty, len(code.Bytes)))
	r.NoError(r.rt.WriteCode(at, code))
	return at
}

// place puts a method's code in a block by hand.
func (r *rig) place(m *Method, emit func(*Emitter)) Placement {
	c := translate(request(m), emit)
	return Placement{Code: r.block(c.Code), FrameSize: c.FrameSize}
}

func (r *rig) callAddress(at Addr) Value { return r.eval(func(e *Emitter) { e.CallNear(at) }) }

func doubling(e *Emitter) { e.Add(asm.W32, asm.R0, asm.R0, asm.R0) }

// reads checks a typed accessor of the pool, and that it refuses every other tag and a bad index.
func reads[T comparable](tag Tag, read func(*scene, int) (T, error), want func(*scene) T) func(*scene) {
	return func(s *scene) {
		s.True(want(s) == must(read(s, int(tag))))
		for index := -1; index <= int(TagPackage); index++ {
			if _, err := read(s, index); index != int(tag) {
				s.Error(err)
			}
		}
		s.LessOrEqual(s.pool.resolved, 2, "another tag is not resolved")
	}
}

func readsConstant[T comparable](tag Tag, read func(*Class, int) (T, error), want T) func(*scene) {
	return reads(tag, func(s *scene, index int) (T, error) { return read(s.circle, index) }, func(*scene) T { return want })
}

func resolves[T comparable](tag Tag, resolve func(*Class, *Thread, int) (T, error), want func(*scene) T) func(*scene) {
	return reads(tag, func(s *scene, index int) (T, error) { return resolve(s.circle, s.t, index) }, want)
}

func checkCounter(s *scene) {
	p := s.place(s.helper, func(e *Emitter) { e.CountUse() })
	must(s.helper.ToCompiled(p))
	s.NoError(s.rt.SetUseCount(p.Code, 40))
	s.call(s.helper, 0)
	s.call(s.helper, 0)
	s.EqualValues(42, must(s.rt.UseCount(p.Code)))
	s.EqualValues(42, s.peek(asm.U32, rawAddress(p.Code), codecache.CounterOffset))
}

func checkModes(s *scene) {
	caller := s.compiled(kinds{Int}, Int, func(e *Emitter) { e.CallMethod(s.helper, nil) })
	gives := func(want Value) {
		s.Equal(want, s.call(s.helper, 10))
		s.Equal(want, s.call(caller, 10))
		s.Equal([]byte{9, 8, 7}, s.helper.Bytecode())
		s.Equal(3, s.helper.BytecodeSize())
	}
	gives(11)
	reverse, p := s.helper.CodeAddress(), s.place(s.helper, doubling)
	must(s.helper.ToCompiled(p))
	gives(20)
	s.Equal(p.Code, s.helper.CodeAddress())
	s.Equal(caller.EntryStub(), s.helper.EntryStub(), "one signature, one stub")
	s.NoError(s.helper.ToInterpreted())
	gives(11)
	s.Equal(reverse, s.helper.CodeAddress())
	s.Zero(s.helper.EntryStub())

	p.EntryStub = s.block(assemble(func(a *asm.Assembler) {
		a.Mov(asm.W32, asm.R0, asm.Imm(4))
		a.JumpTo(asm.At(stubs.MethodReg, layout.MethodCompiledCode))
	}))
	must(s.helper.ToCompiled(p))
	s.Equal(p.EntryStub, s.helper.EntryStub())
	s.EqualValues(8, s.call(s.helper, 10))
}

func checkReverseStub(s *scene) {
	sig := s.helper.Signature()
	code := assemble(func(a *asm.Assembler) {
		a.Add(asm.W32, asm.R0, asm.R0, asm.Imm(100))
		sig.EmitReverse(a, s.rt.Routine(routine.CallFromCompiled))
	})
	s.False(s.helper.HasReverseStub())
	s.NoError(s.rt.RegisterReverseStub(sig, code))
	s.True(s.helper.HasReverseStub())
	s.False(s.area.HasReverseStub())
	s.EqualValues(111, s.eval(func(e *Emitter) { e.CallMethod(s.helper, nil) }, 10))
	later := s.interpreted(kinds{Int}, Int, func(_ *Thread, f *Frame) (Value, error) { return f.Slots()[0], nil })
	s.EqualValues(110, s.eval(func(e *Emitter) { e.CallMethod(later, nil) }, 10))
	s.Error(s.rt.RegisterReverseStub(sig, code))
}

func operationChecks() map[string]func(*scene) {
	return map[string]func(*scene){
		"IsBigEndian": func(s *scene) {
			firstByte := s.eval(func(e *Emitter) {
				e.Store(asm.U64, word(0), asm.Imm(1))
				e.Load(asm.U8, asm.R0, word(0))
			})
			s.Equal(firstByte == 0, IsBigEndian())
		},
		"PageSize": func(s *scene) { s.Equal(unix.Getpagesize(), PageSize()) },
		"Runtime.AllocPages": func(s *scene) {
			at := must(s.rt.AllocPages(2))
			s.Zero(int(at) % PageSize())
			last := at + Addr(2*PageSize()-32)
			s.NoError(s.rt.WriteCode(last, returning(3)))
			s.EqualValues(3, s.callAddress(last))
		},
		"Runtime.AllocCode": func(s *scene) {
			_, err := s.rt.AllocCode(63, 33)
			s.ErrorIs(err, codecache.ErrFull)
			must(s.rt.AllocCode(64, 33))
			s.Equal(64, s.rt.Stats().Code.Used)
		},
		"Runtime.CodeSize": func(s *scene) { s.Equal(96, must(s.rt.CodeSize(must(s.rt.AllocCode(plenty, 65))))) },
		"Runtime.FreeCode": func(s *scene) {
			var p Placement
			blocks := func() int { return s.rt.Stats().Code.Blocks }
			p = s.place(s.helper, func(e *Emitter) {
				s.callGo(e, nil, func(t *Thread) error {
					s.NoError(s.helper.ToInterpreted())
					return s.rt.FreeCode(t, p.Code)
				})
			})
			must(s.helper.ToCompiled(p))
			s.call(s.helper, 0)
			s.Equal(1, blocks(), "a frame was in it")
			s.NoError(s.rt.Reclaim(s.t))
			s.Zero(blocks())
			s.Equal(p.Code, s.block(returning(4)))
			s.EqualValues(4, s.callAddress(p.Code))
		},
		"Runtime.WriteCode": func(s *scene) {
			target := s.block(returning(1000))
			at := s.block(assemble(func(a *asm.Assembler) {
				a.Enter(16)
				a.CallNear(target)
				a.MovBlock(asm.R1, 20)
				a.MovAddr(asm.R2, 300)
				a.Add(asm.W64, asm.R0, asm.R0, asm.R1)
				a.Add(asm.W64, asm.R0, asm.R0, asm.R2)
				a.Leave(16)
				a.Ret()
			}))
			s.EqualValues(at+1320, s.callAddress(at))
		},
		"Runtime.UseCount": checkCounter, "Runtime.SetUseCount": checkCounter, "CounterOffset": checkCounter,

		"Method.ToCompiled": checkModes, "Method.ToInterpreted": checkModes, "Method.CodeAddress": checkModes,
		"Method.EntryStub": checkModes, "Method.Bytecode": checkModes, "Method.BytecodeSize": checkModes,
		"Runtime.RegisterReverseStub": checkReverseStub, "Method.HasReverseStub": checkReverseStub,
		"Method.RegisterNativeStub": func(s *scene) {
			foreign := s.block(returning(6))
			p := s.place(s.native, func(e *Emitter) {
				e.CallRoutine(routine.SchedulerDetach, nil)
				e.CallNear(foreign)
				e.CallRoutine(routine.SchedulerAttach, nil)
				e.CallRoutine(routine.PropagateIfPending, nil)
			})
			_, err := s.helper.RegisterNativeStub(p)
			s.ErrorContains(err, "not native")
			s.EqualValues(5, s.call(s.native))
			must(s.native.RegisterNativeStub(p))
			s.EqualValues(6, s.call(s.native))
		},
		"Method.RegisterCallbackStub": func(s *scene) {
			stub := s.block(assemble(func(a *asm.Assembler) {
				a.Mov(asm.W32, asm.R0, asm.Imm(8))
				a.MovAddr(stubs.MethodReg, s.helper.Address())
				a.JumpTo(asm.At(stubs.MethodReg, layout.MethodCompiledCode))
			}))
			s.NoError(s.helper.RegisterCallbackStub(stub))
			s.EqualValues(9, s.callAddress(s.helper.CallbackStub()))
			s.ErrorContains(s.rt.FreeCode(s.t, stub), "registered stub")
		},

		"Method.Handlers": func(s *scene) {
			s.Equal([]Handler{{Start: 0, End: 1, Target: 2, CatchType: 7}}, s.helper.Handlers())
			s.Nil(s.area.Handlers())
		},
		"Class.PoolTag": func(s *scene) {
			s.Equal(TagLong, must(s.circle.PoolTag(int(TagLong))))
			for _, c := range []*Class{s.circle, s.figure} {
				_, err := c.PoolTag(0)
				s.ErrorContains(err, "no pool entry 0")
			}
		},
		"Class.PoolUtf8":    readsConstant(TagUtf8, (*Class).PoolUtf8, "utf8"),
		"Class.PoolString":  readsConstant(TagString, (*Class).PoolString, "string"),
		"Class.PoolInteger": readsConstant(TagInteger, (*Class).PoolInteger, -3),
		"Class.PoolFloat":   readsConstant(TagFloat, (*Class).PoolFloat, 4.5),
		"Class.PoolLong":    readsConstant(TagLong, (*Class).PoolLong, -5<<40),
		"Class.PoolDouble":  readsConstant(TagDouble, (*Class).PoolDouble, 6.5),
		"Class.PoolField":   resolves(TagField, (*Class).PoolField, func(s *scene) *Field { return s.size }),
		"Class.PoolMethod":  resolves(TagMethod, (*Class).PoolMethod, func(s *scene) *Method { return s.area }),
		"Class.PoolClass": func(s *scene) {
			resolves(TagClass, (*Class).PoolClass, func(s *scene) *Class { return s.figure })(s)
			_, err := s.circle.PoolClass(s.t, brokenEntry)
			s.ErrorIs(err, errNoSuchClass)
		},

		"Field.WordIndex": func(s *scene) { s.Equal(2, s.size.WordIndex(), "after the header and a long") },
		"Field.Offset":    func(s *scene) { s.Equal(20, s.size.Offset(), "after the header, a long and an int") },
		"Method.Slot": func(s *scene) {
			s.Equal([]int{1, 2, 0, -1}, []int{s.area.Slot(), s.radius.Slot(), s.round.Methods()[0].Slot(), s.helper.Slot()})
		},
		"Class.InterfaceID": func(s *scene) { s.Equal([]int{2, 0}, []int{s.round.InterfaceID(), s.circle.InterfaceID()}) },
		"Method.Address": func(s *scene) {
			s.points(s.area, layout.MethodClass, s.circle)
			s.points(s.size, layout.FieldClass, s.circle)
		},
		"Ref.Address": func(s *scene) {
			object := s.new(s.circle)
			s.size.Set(s.t, object, 6)
			at := rawAddress(object.Address())
			s.churn()
			s.t.Collect()
			s.EqualValues(6, s.peek(asm.U32, at, s.size.Offset()))
		},
		"Method.ClassAddress": func(s *scene) { s.Equal(s.circle.Address(), s.native.ClassAddress()) },
		"Method.Access": func(s *scene) {
			s.Equal([]Access{Static | Native, Private}, []Access{s.native.Access(), s.size.Access()})
		},
		"Class.Loader": func(s *scene) {
			s.Equal([]LoaderID{0, 1, 2}, []LoaderID{s.figure.Loader(), s.circle.Loader(), s.rt.NewLoader()})
		},
		"Method.IsNativeOrCompiled": func(s *scene) {
			s.True(s.native.IsNativeOrCompiled())
			s.False(s.helper.IsNativeOrCompiled())
			s.compile(s.helper, doubling)
			s.True(s.helper.IsNativeOrCompiled())
		},

		"Runtime.PreemptedMethod": func(s *scene) {
			sample := func() (m *Method) {
				s.t.Blocking(func() { m = must(s.rt.PreemptedMethod()) })
				return m
			}
			s.Nil(sample())
			spin, counter, running := s.spinner()
			ctx, cancel := context.WithCancel(s.tb.Context())
			join := s.spawn(ctx, func(t *Thread) error { _, err := t.Invoke(spin, counter.Value()); return err })
			running()
			s.Same(spin, sample())
			cancel()
			s.ErrorIs(join(), context.Canceled)
		},
		"Runtime.CandidateAt": func(s *scene) {
			s.Same(s.helper, must(s.rt.CandidateAt(s.helper.Address())))
			s.compile(s.helper, doubling)
			s.Nil(must(s.rt.CandidateAt(s.helper.Address())))
			s.Nil(must(s.rt.CandidateAt(s.native.Address())))
		},
		"Method.FeatureName": func(s *scene) {
			s.Equal([]string{"Circle.area", ""}, []string{s.area.FeatureName(), s.native.FeatureName()})
		},
	}
}
