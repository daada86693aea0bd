//go:build linux && (amd64 || arm64)

package vmiface_test

import (
	"context"
	"math"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/layout"
	. "github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// An address is anything that generated code can read through.
type address interface{ Address() Addr }

type rawAddress Value

func (a rawAddress) Address() Addr { return Addr(a) }

// peek has generated code read memory.
func (r *rig) peek(t asm.Type, base address, offset int) Value {
	return r.eval(func(e *Emitter) { e.Load(t, asm.R0, asm.At(asm.R0, offset)) }, Value(base.Address()))
}

// poke has generated code write memory.
func (r *rig) poke(t asm.Type, base address, offset int, v Value) {
	r.eval(func(e *Emitter) { e.Store(t, asm.At(asm.R0, offset), asm.R1) }, Value(base.Address()), v)
}

// points checks that the word at an offset holds an address.
func (r *rig) points(base address, offset int, want address) {
	r.tb.Helper()
	r.Equal(Value(want.Address()), r.peek(asm.U64, base, offset))
}

// locked returns an object that the thread has entered three times, and its lock word.
func (s *scene) locked() (Ref, Value) {
	object := s.new(s.circle)
	s.t.Collect() // so that the color is not zero
	for range 3 {
		s.NoError(s.t.Enter(object))
	}
	return object, s.peek(asm.U32, object, layout.ObjectMonitor)
}

// frame pushes the interpreted frame of a synchronized method, at position 2, with one saved reference below it.
func (s *scene) frame() (f *Frame, record rawAddress) {
	s.t.Release(0)
	s.new(s.object)
	f = must(s.t.PushFrame(s.helper, []Value{77}))
	f.SetPC(2)
	s.NoError(s.t.Synchronize(f))
	return f, rawAddress(s.peek(asm.U64, s.t, layout.ThreadFrame))
}

// written returns how many bytes a routine writes to, at most, when it is given the address of a frame's words.
func (s *scene) written(id routine.ID, after func(*Emitter)) int {
	const untouched = -1
	return int(s.eval(func(e *Emitter) {
		for i := range frameWords {
			e.Store(asm.U64, word(i), asm.Imm(untouched))
		}
		e.Lea(asm.R0, word(0))
		e.MovAddr(asm.R1, s.helper.Address())
		e.CallRoutine(id, nil)
		after(e)
		found := e.NewLabel()
		for i := frameWords; i > 0; i-- {
			e.Mov(asm.W64, asm.R0, asm.Imm(i*layout.WordSize))
			e.BranchMem(asm.U64, asm.Ne, word(i-1), asm.Imm(untouched), found)
		}
		e.Bind(found)
	}))
}

// stride returns the distance between two arrays of so many bytes that are allocated in a row.
func (s *scene) stride(length int) int {
	first := s.allocateBytes(length)
	return int(s.allocateBytes(length) - first)
}

func (s *scene) allocateBytes(length int) Ref {
	return s.call(s.caller(routine.AllocSimpleArray), Value(s.arrays[Byte].Address()), Value(length)).Ref()
}

func constantChecks() map[string]func(s *scene, v int) {
	firstLong := func(s *scene, offset int) {
		array := s.newArray(Long, 2)
		s.poke(asm.U64, array, offset, LongValue(-9))
		s.Equal([]int64{-9, 0}, Elements[int64](array))
		s.Equal(2, array.Length())
	}
	staticSlot := func(s *scene, f *Field) rawAddress { return rawAddress(s.peek(asm.U64, f, layout.FieldStaticSlot)) }
	staticHalf := func(want int64) func(*scene, int) {
		return func(s *scene, v int) {
			s.poke(asm.U32, staticSlot(s, s.count), v, 7)
			s.Equal(want, s.count.Get(Null).Long())
		}
	}
	return map[string]func(s *scene, v int){
		"ObjectHeaderSize": func(s *scene, v int) {
			object := s.new(s.figure)
			s.poke(asm.U64, object, v, 12)
			s.EqualValues(12, s.figure.Field("first").Get(object))
		},
		"ObjectGranule": func(s *scene, v int) { s.Equal(v, s.stride(17)-s.stride(16)) },
		"ObjectClass":   func(s *scene, v int) { s.EqualValues(s.circle.ID(), s.peek(asm.U32, s.new(s.circle), v)) },
		"ObjectColor": func(s *scene, v int) {
			array := s.newArray(Reference, 1)
			s.EqualValues(layout.ColorNew, s.peek(asm.U8, array, v))
			s.t.Collect()
			s.Greater(s.peek(asm.U8, array, v), Value(layout.ColorGrey))
			s.t.StoreRef(array, layout.ArrayElements, array)
			s.EqualValues(layout.ColorGrey, s.peek(asm.U8, array, v))
		},
		"ObjectMonitor": func(s *scene, v int) {
			object := s.new(s.circle)
			s.poke(asm.U32, object, v, s.peek(asm.U32, s.t, layout.ThreadLockID))
			s.True(s.t.Holds(object))
		},
		"MonitorShift": func(s *scene, v int) {
			_, lock := s.locked()
			s.EqualValues(firstOwner<<layout.MonitorIDPos|2<<layout.MonitorNestPos, lock>>v)
		},
		"MonitorMask": func(s *scene, v int) {
			object, lock := s.locked()
			for range 3 {
				s.NoError(s.t.Exit(object))
			}
			s.Equal(lock&^Value(v), s.peek(asm.U32, object, layout.ObjectMonitor))
		},
		"MonitorMaskUnshifted": func(s *scene, v int) {
			object := s.new(s.circle)
			s.poke(asm.U32, object, layout.ObjectMonitor, Value(v)<<layout.MonitorShift)
			s.EqualValues(math.MaxUint32&^0xff, s.peek(asm.U32, object, layout.ObjectMonitor))
			s.EqualValues(layout.ColorNew, s.peek(asm.U8, object, layout.ObjectColor))
		},
		"MonitorIDPos": func(s *scene, v int) {
			_, lock := s.locked()
			s.EqualValues(firstOwner, lock>>layout.MonitorShift>>v)
		},
		"MonitorNestPos": func(s *scene, v int) {
			_, lock := s.locked()
			s.EqualValues(2, lock>>layout.MonitorShift&(1<<layout.MonitorIDPos-1)>>v)
		},

		"ArrayLength":      func(s *scene, v int) { s.EqualValues(70_000, s.peek(asm.U32, s.newArray(Byte, 70_000), v)) },
		"ArrayElements":    firstLong,
		"ArrayHeaderWords": func(s *scene, v int) { firstLong(s, v*layout.WordSize) },
		"ArrayBodySize": func(s *scene, v int) {
			s.Equal(s.stride(0)+v, s.stride(1))
			s.Equal(s.stride(0)+v, s.stride(v))
		},
		"ArrayElementsInHeader": func(s *scene, v int) {
			s.Equal(s.stride(0), s.stride(v*layout.WordSize))
			s.Less(s.stride(0), s.stride(v*layout.WordSize+1))
		},
		"Array64Aligned": func(s *scene, v int) {
			first := s.eval(func(e *Emitter) { e.Lea(asm.R0, asm.At(asm.R0, layout.ArrayElements)) }, s.newArray(Long, 1).Value())
			s.Equal(v == 1, first%8 == 0)
		},
		"Array64Padding": func(s *scene, v int) { firstLong(s, layout.ArrayLength+4+v) },

		"ClassMethodTable": func(s *scene, v int) {
			s.points(s.circle, v+s.figure.Method("area", "").Slot()*layout.WordSize, s.area)
		},
		"ClassAncestors": func(s *scene, v int) {
			s.EqualValues(s.figure.ID(), s.peek(asm.U32, s.circle, v+layout.AncestorsEntries+4))
		},
		"AncestorsSize": func(s *scene, v int) { s.EqualValues(3, s.peek(asm.U32, s.circle, layout.ClassAncestors+v)) },
		"AncestorsEntries": func(s *scene, v int) {
			s.EqualValues(s.object.ID(), s.peek(asm.U32, s.circle, layout.ClassAncestors+v))
		},
		"ClassStateAndAccess": func(s *scene, v int) {
			s.EqualValues(int(Public|Final)<<16|layout.StateLinked, s.peek(asm.U32, s.circle, v))
			s.NoError(s.t.Initialize(s.circle))
			s.EqualValues(int(Public|Final)<<16|layout.StateInitialized, s.peek(asm.U32, s.circle, v))
		},
		"ClassInterfaceID": func(s *scene, v int) { s.EqualValues(2, s.peek(asm.U32, s.round, v), "the second interface") },
		"ClassImplements": func(s *scene, v int) {
			index := s.round.InterfaceID() & int(s.peek(asm.U32, s.circle, layout.ClassImplementsMask))
			table := s.peek(asm.U64, rawAddress(s.peek(asm.U64, s.circle, v)), index*layout.WordSize)
			s.points(rawAddress(table), layout.ITableMethods+s.round.Method("radius", "").Slot()*layout.WordSize, s.radius)
		},
		"ClassElementClass": func(s *scene, v int) { s.EqualValues(s.circle.ID(), s.peek(asm.U32, s.arrayOf(s.circle), v)) },

		"FieldOffset": func(s *scene, v int) {
			object := s.new(s.circle)
			s.poke(asm.U64, object, int(s.peek(asm.U32, s.size, v))*layout.WordSize, 6<<32)
			s.EqualValues(6, s.size.Get(object))
		},
		"FieldByteOffset": func(s *scene, v int) {
			object := s.new(s.circle)
			s.poke(asm.U32, object, int(s.peek(asm.U32, s.size, v)), 6)
			s.EqualValues(6, s.size.Get(object))
		},
		"FieldStaticValue1": staticHalf(7),
		"FieldStaticValue2": staticHalf(7 << 32),
		"FieldStaticValueR": func(s *scene, v int) {
			object := s.new(s.circle)
			s.sample.Set(s.t, Null, object.Value())
			s.points(staticSlot(s, s.sample), v, object)
		},
		"MethodAccess":     func(s *scene, v int) { s.EqualValues(Static|Native, s.peek(asm.U16, s.native, v)) },
		"MethodIndexShift": func(s *scene, v int) { s.EqualValues(2, s.peek(asm.U32, s.radius, layout.MethodAccess)>>v) },
		"MethodCompiledCode": func(s *scene, v int) {
			s.points(s.helper, v, s.compile(s.helper, func(*Emitter) {}))
		},
		"MethodCodeData": func(s *scene, v int) {
			s.Zero(s.peek(asm.U64, s.helper, v))
			s.compile(s.helper, func(*Emitter) {})
			s.NotZero(s.helper.EntryStub())
			s.points(s.helper, v, rawAddress(s.helper.EntryStub()))
		},

		"FrameCaller": func(s *scene, v int) {
			_, outer := s.frame()
			_, inner := s.frame()
			s.points(inner, v, outer)
		},
		"FrameMethod":         func(s *scene, v int) { _, f := s.frame(); s.points(f, v, s.helper) },
		"FramePCOrJumpBuffer": func(s *scene, v int) { _, f := s.frame(); s.EqualValues(2, s.peek(asm.U64, f, v)) },
		"FrameOldIndex": func(s *scene, v int) {
			f, record := s.frame()
			s.EqualValues(1, s.peek(asm.U32, record, v))
			s.poke(asm.U32, record, v, 0)
			s.t.PopFrame(f)
			s.Zero(s.t.Mark())
		},
		"FrameSavedMemArea": func(s *scene, v int) {
			_, f := s.frame()
			s.Less(Value(s.new(s.circle))-s.peek(asm.U64, f, v), Value(s.rt.Stats().MaxHeap))
		},
		"FrameSyncObject": func(s *scene, v int) { _, f := s.frame(); s.points(f, v, s.circle.Mirror()) },
		"FrameSyncCount": func(s *scene, v int) {
			f, record := s.frame()
			s.NoError(s.t.EnterIn(f, s.new(s.object)))
			s.EqualValues(2, s.peek(asm.U32, record, v))
		},
		"FrameSizeWithoutSyncObject": func(s *scene, v int) {
			s.Equal(v, s.written(routine.CreateJBIFrame, func(e *Emitter) { e.CallRoutine(routine.RemoveJBIFrame, nil) }))
		},
		"FrameSizeWithSyncObject": func(s *scene, v int) { _, f := s.frame(); s.EqualValues(77, s.peek(asm.U64, f, v)) },
		"JsrPCOffset": func(s *scene, v int) {
			last := s.eval(func(e *Emitter) { e.Add(asm.W32, asm.R0, asm.R0, asm.Imm(v)) }, math.MaxUint16)
			s.Greater(last.Int(), int32(math.MaxUint16))
			s.Less(last, s.peek(asm.U64, s.t, layout.ThreadMemArea))
		},
		"JumpBufferSize": func(s *scene, v int) { s.Equal(v, s.written(routine.SetJump, func(*Emitter) {})) },

		"ThreadStack": func(s *scene, v int) { _, first := s.frame(); s.points(s.t, v, first) },
		"ThreadStackSize": func(s *scene, v int) {
			s.Equal(Value(s.t.StackLimit()), s.peek(asm.U64, s.t, layout.ThreadStack)+s.peek(asm.U64, s.t, v))
		},
		"ThreadNativeStackLimit": func(s *scene, v int) {
			callee := s.compiled(nil, Void, func(*Emitter) {})
			s.raises(Fault{Kind: StackOverflow}, s.compiled(nil, Void, func(e *Emitter) {
				e.Add(asm.W64, asm.R0, asm.SP, asm.Imm(layout.WordSize))
				e.Store(asm.U64, thread(v), asm.R0)
				e.CallMethod(callee, nil)
			}))
		},
		"ThreadFrame": func(s *scene, v int) {
			s.frame()
			s.poke(asm.U64, s.t, v, 0)
			s.Nil(s.t.Frame())
		},
		"ThreadSelf": func(s *scene, v int) {
			s.Zero(s.eval(func(e *Emitter) { e.Sub(asm.W64, asm.R0, asm.Thread, thread(v)) }))
		},
		"ThreadJavaThread": func(s *scene, v int) {
			s.t.SetObject(s.new(s.circle))
			s.points(s.t, v, s.t.Object())
		},
		"ThreadCalledMethod": func(s *scene, v int) {
			s.eval(func(e *Emitter) { e.CallMethod(s.helper, nil) }, 1)
			s.points(s.t, v, s.helper)
		},
		"ThreadReschedule": func(s *scene, v int) {
			s.Zero(s.peek(asm.U64, s.t, v))
			s.t.Cancel(context.Canceled)
			s.Negative(s.peek(asm.U64, s.t, v).Long())
		},
		"ThreadState": func(s *scene, v int) {
			s.EqualValues(layout.ThreadStateRunning, s.peek(asm.U32, s.t, v))
			s.EqualValues(layout.ThreadStateDetached, s.eval(func(e *Emitter) {
				e.CallRoutine(routine.SchedulerDetach, nil)
				e.Load(asm.U32, asm.R0, thread(v))
				e.CallRoutine(routine.SchedulerAttach, nil)
			}))
		},
		"ThreadStateRunning": func(s *scene, v int) { s.EqualValues(v, s.peek(asm.U32, s.t, layout.ThreadState)) },
		"ThreadGCEnv":        func(s *scene, v int) { s.checkGreyList(v + layout.GCEnvGreyList) },
		"GCEnvGreyList":      func(s *scene, v int) { s.checkGreyList(layout.ThreadGCEnv + v) },
		"GCEnvWhite": func(s *scene, v int) {
			object := s.new(s.circle)
			s.t.Collect()
			black := s.peek(asm.U8, object, layout.ObjectColor)
			s.NotEqual(black, s.peek(asm.U8, s.t, layout.ThreadGCEnv+v))
			s.t.Collect()
			s.Equal(black, s.peek(asm.U8, s.t, layout.ThreadGCEnv+v), "the two change places")
		},
		"ThreadSavedRefs": func(s *scene, v int) {
			index, object := int(s.t.Mark()), s.new(s.circle)
			s.points(rawAddress(s.peek(asm.U64, s.t, v)), index*layout.WordSize, object)
		},
		"ThreadSavedRefsIndex": func(s *scene, v int) {
			s.t.Release(0)
			s.new(s.circle)
			s.new(s.circle)
			s.EqualValues(2, s.peek(asm.U32, s.t, v))
		},
		"ThreadPendingException": func(s *scene, v int) {
			exception := s.new(s.exception)
			s.poke(asm.U64, s.t, v, exception.Value())
			s.Equal(exception, s.t.Catch())
		},
	}
}

// checkGreyList makes sure that Go's barrier pushes where an offset within the thread says.
func (s *scene) checkGreyList(offset int) {
	array := s.newArray(Reference, 1)
	s.t.Collect()
	next := rawAddress(s.peek(asm.U64, s.t, offset))
	s.t.StoreRef(array, layout.ArrayElements, array)
	s.points(next, 0, array)
	s.points(s.t, offset, next+layout.WordSize)
}
