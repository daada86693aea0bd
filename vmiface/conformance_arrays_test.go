//go:build linux && (amd64 || arm64)

package vmiface_test

import (
	"math"
	"math/rand/v2"

	. "github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

func arrayChecks() map[routine.ID]routineCheck {
	return map[routine.ID]routineCheck{
		routine.GetArrayByte:     getter(Byte, func(e int8) Value { return IntValue(int32(e)) }),
		routine.GetArrayChar:     getter(Char, func(e uint16) Value { return Value(e) }),
		routine.GetArrayShort:    getter(Short, func(e int16) Value { return IntValue(int32(e)) }),
		routine.GetArrayInteger:  getter(Int, IntValue),
		routine.GetArrayLong:     getter(Long, LongValue),
		routine.GetArrayFloat:    getter(Float, func(bits uint32) Value { return Value(bits) }),
		routine.GetArrayDouble:   getter(Double, LongValue),
		routine.GetArrayRef:      getter(Reference, Ref.Value),
		routine.LoadBooleanArray: getter(Boolean, BoolValue),

		routine.SetArrayByte:      setter(Byte, func(v Value) int8 { return int8(v) }),
		routine.SetArrayChar:      setter(Char, func(v Value) uint16 { return uint16(v) }),
		routine.SetArrayShort:     setter(Short, func(v Value) int16 { return int16(v) }),
		routine.SetArrayInteger:   setter(Int, Value.Int),
		routine.SetArrayLong:      setter(Long, Value.Long),
		routine.SetArrayFloat:     setter(Float, Value.Int),
		routine.SetArrayDouble:    setter(Double, Value.Long),
		routine.StoreBooleanArray: setter(Boolean, func(v Value) uint8 { return uint8(v & 1) }),
		routine.SetArrayRef: func(s *scene, id routine.ID) {
			setter(Reference, Value.Ref)(s, id)
			m := s.caller(id)
			s.checkStores(func(array, value Value) (*Method, []Value) { return m, []Value{array, 0, value} })
			s.checkElementBarrier(func(array Ref, i int, value Ref) {
				s.callsIfMarked(array, func() { s.call(m, array.Value(), Value(i), value.Value()) })
			})
		},

		routine.WriteBarrier: checkWriteBarrier,
		routine.TryArrayCopy: checkArrayCopy,
	}
}

func (s *scene) randomValue(k Kind, random *rand.Rand) Value {
	if k == Reference {
		return s.new(s.circle).Value()
	}
	return Value(random.Uint64() >> (64 - 8*max(k.Size(), 4)))
}

func (s *scene) randomArray(k Kind, length int, random *rand.Rand) Ref {
	array := s.newArray(k, length)
	for i := range length {
		s.t.Store(array, k, k.ElementOffset(i), s.randomValue(k, random))
	}
	return array
}

func (s *scene) checkBounds(m *Method, k Kind) {
	s.raises(Fault{Kind: NullPointer}, m, 0, 0, 0)
	s.stays(m, s.atBoundary(s.newArray(k, 1)).Value(), 0, 0)
	for _, length := range []int{0, 50, large} {
		array := s.newArray(k, length)
		for _, i := range []int{-1, length, length + 1, math.MaxInt32, math.MinInt32} {
			s.raises(Fault{Kind: ArrayIndex, Index: i, Length: length}, m, array.Value(), IntValue(int32(i)), 0)
		}
		if length > 0 {
			s.stays(m, array.Value(), Value(length-1), 0)
		}
	}
}

func getter[T Scalar](k Kind, widen func(T) Value) routineCheck {
	return func(s *scene, id routine.ID) {
		m, array := s.caller(id), s.randomArray(k, 50, rand.New(rand.NewPCG(1, 1)))
		for i, element := range Elements[T](array) {
			s.agrees(nothing, func() { s.Equal(widen(element), s.stays(m, array.Value(), Value(i))) }, s.bytesOf(array))
		}
		s.checkBounds(m, k)
	}
}

func setter[T Scalar](k Kind, narrow func(Value) T) routineCheck {
	return func(s *scene, id routine.ID) {
		m, array, random := s.caller(id), s.newArray(k, 50), rand.New(rand.NewPCG(1, 1))
		for _, i := range random.Perm(array.Length()) {
			v := s.randomValue(k, random)
			s.agrees(func() { Elements[T](array)[i] = narrow(v) }, func() { s.stays(m, array.Value(), Value(i), v) }, s.bytesOf(array))
		}
		s.checkBounds(m, k)
	}
}
