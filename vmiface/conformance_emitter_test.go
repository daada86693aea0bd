//go:build linux && (amd64 || arm64)

package vmiface_test

import (
	"context"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/runtime/heap"
	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/view"
	"github.com/jitvm/jitvm/layout"
	. "github.com/jitvm/jitvm/vmiface"
)

// emitterChecks has a check for each sequence that an Emitter puts in line.
func emitterChecks() map[string]func(*scene) {
	return map[string]func(*scene){
		"Prologue": checkPrologue,
		"CountUse": checkCountUse,
		"Finish": func(s *scene) {
			e := NewEmitter(request(s.helper))
			e.Fail(errNoSuchClass)
			s.ErrorIs(errorOf(e.Finish()), errNoSuchClass)
		},
		"SyncPoint":      checkInlineSyncPoint,
		"Barrier":        func(s *scene) { checkInlineFieldBarrier(s, func(e *Emitter, slot asm.Mem) { e.Barrier(slot.Base) }) },
		"ElementBarrier": func(s *scene) { checkInlineElementBarrier(s, (*Emitter).ElementBarrier) },
		"AnyBarrier": func(s *scene) {
			checkInlineFieldBarrier(s, (*Emitter).AnyBarrier)
			checkInlineElementBarrier(s, (*Emitter).AnyBarrier)
		},
		"New": func(s *scene) {
			methods := map[*Class]*Method{}
			s.checkInstances(func(c *Class) Ref {
				if methods[c] == nil {
					methods[c] = s.inlined(func(e *Emitter) { e.New(asm.R0, c, nil) }, asm.R0)
				}
				return must(s.allocateInline(methods[c], c.InstanceSize(), 0)).Ref()
			})
		},
		"NewArrayOf": func(s *scene) {
			checkInlineArrays(s, func(e *Emitter, c *Class, length int32) { e.NewArrayOf(asm.R0, c, length, nil) }, asm.R0)
		},
		"NewArray": func(s *scene) {
			checkInlineArrays(s, func(e *Emitter, c *Class, _ int32) { e.NewArray(asm.R0, c, asm.R1, asm.R2, nil) }, asm.R0, asm.R1, asm.R2)
		},
	}
}

// inlined returns a method of two words with a sequence that must keep all registers but those that it uses.
func (s *scene) inlined(emit func(*Emitter), used ...asm.Reg) *Method {
	return s.compiled(kinds{Word, Word}, Word, func(e *Emitter) {
		soilThread(e)
		keepingRegisters(e, func() { emit(e) }, used...)
	})
}

// maxInlineSize is that of the largest object which code allocates without a routine.
const maxInlineSize = 384

// allocateInline makes sure that the code needs a routine only if the object is large or the buffer's run has no cell.
func (s *scene) allocateInline(m *Method, size int, length int32) (Value, error) {
	hasCell := false
	if offset, _, ok := heap.BufferOffset(size); ok && length >= 0 && size <= maxInlineSize {
		buffer := mem.At[view.Buffer](mem.Addr(s.t.Address()).Add(offset))
		hasCell = buffer.Cursor < buffer.Limit
	}
	object, err := s.invoke(m, dirt, IntValue(length))
	s.Equal(!hasCell, s.calledRoutine(), "%d bytes", size)
	return object, err
}

func checkInlineArrays(s *scene, emit func(e *Emitter, c *Class, length int32), used ...asm.Reg) {
	type array struct {
		class  *Class
		length int32
	}
	methods := map[array]*Method{}
	s.checkArrays(func(c *Class, length int32) (Value, error) {
		key := array{c, length}
		if methods[key] == nil {
			methods[key] = s.inlined(func(e *Emitter) { emit(e, c, length) }, used...)
		}
		return s.allocateInline(methods[key], c.ArraySize(int(length)), length)
	})
}

// inlineBarrier returns a function that runs a barrier.
func (s *scene) inlineBarrier(emit func(*Emitter, asm.Mem)) func(holder Ref, offset int) {
	m := s.inlined(func(e *Emitter) { emit(e, asm.Mem{Base: asm.R0, Index: asm.R1}) }, asm.R0, asm.R1)
	return func(holder Ref, offset int) {
		s.callsIfMarked(holder, func() { s.call(m, holder.Value(), Value(offset)) })
	}
}

func checkInlineFieldBarrier(s *scene, emit func(*Emitter, asm.Mem)) {
	s.checkFieldBarrier(s.inlineBarrier(emit))
}

func checkInlineElementBarrier(s *scene, emit func(*Emitter, asm.Mem)) {
	barrier := s.inlineBarrier(emit)
	s.checkElementBarrier(func(array Ref, i int, value Ref) {
		Elements[Ref](array)[i] = value
		barrier(array, Reference.ElementOffset(i))
	})
}

func checkInlineSyncPoint(s *scene) {
	m := s.inlined(func(e *Emitter) { e.SyncPoint(nil) })
	// Go's scheduler may want the goroutine, but not each time.
	for tries := 0; s.reachesGo(func() { s.call(m, 0, 0) }); tries++ {
		s.Less(tries, 100)
	}
	s.state().Reschedule.Store(-1)
	s.leaves(m, 0, 0)
	s.t.Cancel(context.Canceled)
	s.ErrorIs(errorOf(s.invoke(m, 0, 0)), context.Canceled)
}

// framed installs code that returns its stack pointer, from a frame of so many words.
func (s *scene) framed(req Request, words int, leaf bool) (code *Code, frameSize int) {
	e := NewEmitter(req)
	e.Prologue(words, leaf)
	e.Mov(asm.W64, asm.R0, asm.SP)
	e.Return()
	c := must(e.Finish())
	return must(s.rt.Install(req, c)), c.FrameSize
}

func checkCountUse(s *scene) {
	for _, counts := range []bool{false, true} {
		req := request(s.define(methodDef("counted", nil, Word), nil))
		req.CountUses = counts
		code, _ := s.framed(req, 0, true)
		s.NoError(s.rt.SetUseCount(code.Address(), large))
		s.call(req.Method)
		s.EqualValues(large+BoolValue(counts), must(s.rt.UseCount(code.Address())))
	}
}

func checkPrologue(s *scene) {
	const smallWords = layout.NativeStackSlack/2/layout.WordSize - 1
	limit := thread(layout.ThreadNativeStackLimit)
	// callWithLimit calls the address in R0, with the limit at the distance in R1 from the stack pointer.
	callWithLimit := s.compiled(kinds{Word, Word}, Word, func(e *Emitter) {
		e.Add(asm.W64, asm.R1, asm.SP, asm.R1)
		e.Store(asm.U64, limit, asm.R1)
		e.Call(asm.R0)
		e.Sub(asm.W64, asm.R0, asm.SP, asm.R0)
	})
	entrySP := 0 // from the caller's
	if arch, _ := asm.Host(); arch == asm.AMD64 {
		entrySP = -layout.WordSize
	}
	for _, c := range []struct {
		words     int
		leaf, osr bool
		size      int
		needs     int // bytes above the limit, or -1 if there is no check
	}{
		{0, false, false, 16, 0}, {1, false, false, 16, 0}, {2, false, false, 32, 0}, {smallWords, false, false, 2048, 0},
		{smallWords, true, false, 2048, -1}, {smallWords + 1, false, false, 2064, 2064}, {smallWords + 1, true, false, 2064, 2064},
		{smallWords + 1, false, true, 2064, -1},
	} {
		req := request(s.define(methodDef("framed", nil, Word), nil))
		req.OSR = c.osr
		code, size := s.framed(req, c.words, c.leaf)
		s.Equal(c.size, size)
		call := func(room int) (Value, error) {
			defer func(was mem.Addr) { s.state().NativeStackLimit = was }(s.state().NativeStackLimit)
			return s.invoke(callWithLimit, Value(code.Address()), LongValue(int64(entrySP-room)))
		}
		s.EqualValues(size, must(call(c.needs)), "%+v", c)
		s.EqualValues(size, must(call(1<<32-1)))
		if c.needs >= 0 {
			s.raised(Fault{Kind: StackOverflow}, errorOf(call(c.needs-1)))
			s.raised(Fault{Kind: StackOverflow}, errorOf(call(1-1<<32)))
		}
	}
}
