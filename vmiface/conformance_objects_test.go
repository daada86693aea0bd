//go:build linux && (amd64 || arm64)

package vmiface_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/stubs"
	. "github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

func objectChecks() map[routine.ID]routineCheck {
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
			s.checkBarrier(func(array Ref, i int, value Ref) { s.call(m, array.Value(), Value(i), value.Value()) })
		},

		routine.CompatibleClass: func(s *scene, id routine.ID) {
			m := s.caller(id)
			s.eachPair(func(c, super *Class, want bool) {
				s.Equal(BoolValue(want), s.stays(m, Value(c.Address()), Value(super.Address())), "%v, %v", c, super)
				s.Equal(want, c.IsSubtypeOf(super), "%v, %v", c, super)
			})
		},
		routine.SubtypeSlow: func(s *scene, id routine.ID) {
			m := s.preserving(id)
			s.eachPair(func(c, super *Class, want bool) {
				s.Equal(BoolValue(want), s.stays(m, Value(c.ID()), Value(super.ID())), "%v, %v", c, super)
			})
		},
		routine.CheckAssign: func(s *scene, id routine.ID) {
			m := s.caller(id)
			s.Zero(s.stays(m, 0, Value(s.circle.Address())))
			s.eachPair(func(c, super *Class, want bool) {
				if object := s.instance(c); want {
					s.Equal(object, s.stays(m, object, Value(super.Address())))
				} else if object != 0 {
					s.raises(Fault{Kind: ClassCast, From: c, To: super}, m, object, Value(super.Address()))
				}
			})
		},
		routine.CheckAssignment: func(s *scene, id routine.ID) {
			m := s.caller(id)
			s.raises(Fault{Kind: NullPointer}, m, 0, 0)
			s.checkStores(func(array, value Value) (*Method, []Value) { return m, []Value{array, value} })
		},
		routine.GetInterfaceMethod: func(s *scene, id routine.ID) {
			m, circle, round := s.caller(id), s.new(s.circle).Value(), Value(s.round.InterfaceID())
			s.EqualValues(s.radius.Address(), s.stays(m, circle, round, 1))
			s.raises(Fault{Kind: NullPointer}, m, 0, round, 1)
			s.raises(Fault{Kind: NotImplemented, From: s.figure, To: s.round}, m, s.new(s.figure).Value(), round, 1)
			missing := must(s.rt.MethodAt(Addr(s.stays(m, circle, round, 0))))
			s.raises(Fault{Kind: AbstractMethod, Method: missing}, s.compiled(kinds{Word}, Int, func(e *Emitter) { e.CallMethod(missing, nil) }), circle)
		},

		routine.AllocJavaObject: func(s *scene, id routine.ID) {
			m := s.caller(id)
			s.checkInstances(func(c *Class) Value { return s.call(m, Value(c.Address())) })
			s.stays(m, Value(s.circle.Address()))
			s.Zero(s.initialized)
		},
		routine.AllocSimpleArray: func(s *scene, id routine.ID) {
			m := s.caller(id)
			s.checkArrays(m, func(c *Class) Value { return Value(c.Address()) })
		},
		routine.AllocSlow: func(s *scene, id routine.ID) {
			m := s.preserving(id)
			s.checkInstances(func(c *Class) Value { return s.call(m, Value(c.ID()), 0) })
			s.checkArrays(m, func(c *Class) Value { return Value(c.ID()) })
		},
		routine.AllocMultiArray: func(s *scene, id routine.ID) {
			m, cube := s.caller(id), s.arrayOf(s.arrayOf(s.arrayOf(s.figure)))
			outer := s.call(m, Value(cube.Address()), 2, 2, 3, 99, 99).Ref()
			s.Same(cube, s.rt.ClassOf(outer))
			s.Len(Elements[Ref](outer), 2)
			for _, inner := range Elements[Ref](outer) {
				s.Same(cube.Element(), s.rt.ClassOf(inner))
				s.Equal([]Ref{Null, Null, Null}, Elements[Ref](inner))
			}
			matrix := s.arrayOf(s.arrays[Short])
			for i := range 2000 {
				rows, columns := i%23, i%19
				outer := s.call(m, Value(matrix.Address()), 2, Value(rows), Value(columns), 0, 0).Ref()
				s.Equal(rows, outer.Length())
				for _, row := range Elements[Ref](outer) {
					s.True(s.rt.ClassOf(row) == s.arrays[Short] && row.Length() == columns)
				}
			}
			s.NoError(s.t.VerifyHeap())
			s.raises(Fault{Kind: NegativeArraySize, Length: -1}, m, Value(matrix.Address()), 2, 0, IntValue(-1), 0, 0)
			s.Error(errorOf(s.invoke(m, Value(s.arrays[Short].Address()), 2, 1, 1, 0, 0)))
			s.raises(Fault{Kind: NegativeArraySize, Length: -2}, m, Value(cube.Address()), 3, 0, 1, IntValue(-2), 0)
			_, err := s.invoke(m, Value(cube.Address()), 4, 1, 1, 1, 1)
			s.EqualError(err, "cannot allocate 4 dimensions of Figure[][][]")
		},
		routine.InitializeClass: func(s *scene, id routine.ID) {
			m := s.caller(id)
			s.call(m, Value(s.circle.Address()))
			s.stays(m, Value(s.circle.Address()))
			s.Equal(1, s.initialized)
			failing := s.class(ClassDef{Name: "Failing", Init: func(t *Thread, c *Class) error {
				s.stays(m, Value(c.Address()))
				return t.Raise(Fault{Kind: DivisionByZero})
			}})
			s.raises(Fault{Kind: DivisionByZero}, m, Value(failing.Address()))
			s.raises(Fault{Kind: FailedClass, To: failing}, m, Value(failing.Address()))
		},
		routine.WriteBarrier: func(s *scene, id routine.ID) {
			m := s.preserving(id)
			s.checkBarrier(func(array Ref, i int, value Ref) {
				Elements[Ref](array)[i] = value
				s.call(m, array.Value(), array.Value()+Value(Reference.ElementOffset(i)))
			})
		},
		routine.TryArrayCopy: checkArrayCopy,
		routine.Clone:        checkClone,
		routine.Link: func(s *scene, id routine.ID) {
			m, site, entry := s.caller(id), Value(must(s.helper.SiteLink(1))), Value(must(s.helper.EntryLink(int(TagClass))))
			s.Equal(site, s.call(m, site))
			s.Equal(site, s.stays(m, site))
			s.points(rawAddress(site), layout.LinkMember, s.size)
			s.points(rawAddress(s.call(m, entry)), layout.LinkClass, s.figure)
			s.Equal(2, s.pool.resolved)
			_, err := s.invoke(m, Value(must(s.helper.EntryLink(brokenEntry))))
			s.ErrorIs(err, errNoSuchClass)
		},
	}
}

// preserving is caller for a routine that takes up to two argument words and must keep all registers.
func (r *rig) preserving(id routine.ID) *Method {
	return r.compiled(kinds{Word, Word}, Word, func(e *Emitter) {
		e.Store(asm.U64, stubs.ArgWord(0), asm.R0)
		e.Store(asm.U64, stubs.ArgWord(1), asm.R1)
		keepingRegisters(e, func() { e.CallRoutine(id, nil) })
		e.Load(asm.U64, asm.R0, stubs.ArgWord(0))
	})
}

// keepingRegisters emits code that halts if what emit emits changes a register.
func keepingRegisters(e *Emitter, emit func()) {
	changed, kept := e.NewLabel(), e.NewLabel()
	for i := range e.Arch().Regs() {
		e.Mov(asm.W64, asm.R0+asm.Reg(i), asm.Imm(-100-i))
	}
	for i := range e.Arch().FRegs() {
		e.FConst(asm.W64, asm.F0+asm.FReg(i), uint64(-200-i))
	}
	emit()
	for i := range e.Arch().Regs() {
		e.Branch(asm.W64, asm.Ne, asm.R0+asm.Reg(i), asm.Imm(-100-i), changed)
	}
	for i := range e.Arch().FRegs() {
		e.FToBits(asm.W64, asm.Tmp, asm.F0+asm.FReg(i))
		e.Branch(asm.W64, asm.Ne, asm.Tmp, asm.Imm(-200-i), changed)
	}
	e.Jump(kept)
	e.Bind(changed)
	e.CallRoutine(routine.HaltNullPointerDetected, nil)
	e.Bind(kept)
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

func (s *scene) checkBounds(m *Method, array Ref) {
	s.raises(Fault{Kind: NullPointer}, m, 0, 0, 0)
	for _, i := range []int{-1, array.Length(), math.MaxInt32, math.MinInt32} {
		s.raises(Fault{Kind: ArrayIndex, Index: i, Length: array.Length()}, m, array.Value(), IntValue(int32(i)), 0)
	}
}

func getter[T Scalar](k Kind, widen func(T) Value) routineCheck {
	return func(s *scene, id routine.ID) {
		m, array := s.caller(id), s.randomArray(k, 50, rand.New(rand.NewPCG(1, 1)))
		for i, element := range Elements[T](array) {
			s.Equal(widen(element), s.stays(m, array.Value(), Value(i)))
		}
		s.checkBounds(m, array)
		s.checkBounds(m, s.newArray(k, 0))
	}
}

func setter[T Scalar](k Kind, narrow func(Value) T) routineCheck {
	return func(s *scene, id routine.ID) {
		m, array, want, random := s.caller(id), s.newArray(k, 50), make([]T, 50), rand.New(rand.NewPCG(1, 1))
		for _, i := range random.Perm(len(want)) {
			v := s.randomValue(k, random)
			s.stays(m, array.Value(), Value(i), v)
			want[i] = narrow(v)
		}
		s.checkBounds(m, array)
		s.Equal(want, Elements[T](array))
	}
}

// checkBarrier stores new objects into enough old arrays, with and without cards, to fill several grey lists.
func (s *scene) checkBarrier(store func(array Ref, i int, value Ref)) {
	arrays := []Ref{s.newArray(Reference, 40*layout.ArrayCardedLength)}
	for range 600 {
		arrays = append(arrays, s.newArray(Reference, 1))
	}
	s.t.Collect()
	for _, array := range arrays {
		for i := 0; i < array.Length(); i += 50 {
			store(array, i, must(s.t.Allocate(s.circle)))
		}
	}
	s.NoError(s.t.VerifyHeap())
}

// eachPair visits all pairs of some classes, a chain deeper than the display among them, and of their arrays.
func (s *scene) eachPair(visit func(c, super *Class, isSubtype bool)) {
	oval := s.class(ClassDef{Name: "Oval", Access: Interface, Super: s.object, Interfaces: []*Class{s.round}})
	classes := []*Class{s.object, s.figure, s.circle, s.round, oval, s.arrays[Int], s.arrays[Long]}
	deep := s.class(ClassDef{Name: "Deep", Super: s.figure, Interfaces: []*Class{oval}})
	for deep.Depth() < layout.AncestorsCapacity+1 {
		if deep = s.class(ClassDef{Name: fmt.Sprint("Deep", deep.Depth()), Super: deep}); deep.Depth() >= layout.AncestorsCapacity-1 {
			classes = append(classes, deep)
		}
	}
	for _, c := range classes {
		if c.Array() == nil {
			s.arrayOf(c)
		}
		classes = append(classes, c.Array())
	}
	for _, c := range classes {
		for _, super := range classes {
			visit(c, super, isSubtype(c, super))
		}
	}
}

func isSubtype(c, super *Class) bool {
	above := func(parent *Class) bool { return parent != nil && isSubtype(parent, super) }
	return c == super || above(c.Super()) || slices.ContainsFunc(c.Interfaces(), above) ||
		c.Element() != nil && super.Element() != nil && isSubtype(c.Element(), super.Element())
}

// instance returns an object of a class, or null for an interface.
func (s *scene) instance(c *Class) Value {
	switch {
	case c.IsInterface():
		return 0
	case c.IsArray():
		return must(s.t.NewArray(c, 1)).Value()
	}
	return s.new(c).Value()
}

func (s *scene) checkStores(store func(array, value Value) (*Method, []Value)) {
	s.eachPair(func(c, arrayClass *Class, _ bool) {
		if arrayClass.Element() == nil {
			return
		}
		m, args := store(s.instance(arrayClass), s.instance(c))
		if c.IsInterface() || isSubtype(c, arrayClass.Element()) {
			s.stays(m, args...)
		} else {
			s.raises(Fault{Kind: ArrayStore, From: c}, m, args...)
		}
	})
}

// checkInstances allocates through several collections, so that it meets memory that was in use, between survivors.
func (s *scene) checkInstances(allocate func(*Class) Value) {
	huge := s.class(ClassDef{Name: "Huge", Super: s.figure, Fields: slices.Repeat([]FieldDef{{Kind: Long}}, 300)})
	first := s.figure.Field("first")
	for i := range 3000 {
		c := []*Class{huge, s.figure, s.circle}[min(i%20, 2)]
		object := allocate(c).Ref()
		s.Same(c, s.rt.ClassOf(object))
		s.Zero(first.Get(object))
		if first.Set(s.t, object, 1); i%7 == 0 {
			s.NoError(s.t.Save(object))
		}
		if i%1000 == 500 {
			s.t.Collect()
		}
	}
	s.NoError(s.t.VerifyHeap())
}

func (s *scene) checkArrays(m *Method, name func(*Class) Value) {
	for k := Boolean; k <= Reference; k++ {
		class := name(s.arrays[k])
		for _, length := range []int{0, 1, 7, 8, 9, 254, 255, 2032, 2033, 70_000} {
			array, next := s.call(m, class, Value(length)).Ref(), s.call(m, class, Value(length)).Ref()
			s.Same(s.arrays[k], s.rt.ClassOf(array))
			s.Equal(length, array.Length())
			s.GreaterOrEqual(max(array, next)-min(array, next), Ref(k.ElementOffset(length)))
		}
		s.raises(Fault{Kind: NegativeArraySize, Length: -1}, m, class, IntValue(-1))
		s.raises(Fault{Kind: OutOfMemory}, m, class, 1<<30)
		s.raises(Fault{Kind: OutOfMemory, Length: math.MaxInt32}, m, class, math.MaxInt32)
	}
	s.call(m, name(s.arrays[Int]), 3)
	s.stays(m, name(s.arrays[Int]), 3)
}

func checkArrayCopy(s *scene, id routine.ID) {
	const length = 300
	m, random := s.caller(id), rand.New(rand.NewPCG(1, 1))
	contents := func(array Ref, k Kind) (all []Value) {
		for i := range array.Length() {
			all = append(all, array.Load(k, k.ElementOffset(i)))
		}
		return all
	}
	for _, k := range (kinds{Byte, Char, Int, Reference}) {
		arrays := []Ref{s.randomArray(k, length, random), s.randomArray(k, length, random)}
		for n := range 250 {
			source, target, from, to := arrays[n%2], arrays[n/2%2], random.IntN(length-n+1), random.IntN(length-n+1)
			want := contents(target, k)
			copy(want[to:], contents(source, k)[from:from+n])
			s.EqualValues(1, s.stays(m, source.Value(), Value(from), target.Value(), Value(to), Value(n)))
			s.True(slices.Equal(want, contents(target, k)), "%d of %v from %d to %d", n, k, from, to)
		}
	}
	ints, old, object, minus := s.newArray(Int, 9).Value(), s.newArray(Reference, 9).Value(), s.new(s.circle).Value(), IntValue(-1)
	s.t.Collect()
	for _, args := range [][]Value{
		{0, 0, ints, 0, 1}, {ints, 0, 0, 0, 1}, {ints, 0, old, 0, 1}, {object, 0, object, 0, 0}, {old, 0, ints, 1, 1},
		{object, 0, old, 0, 0}, {old, 9, old, 0, 1}, {old, 0, old, 0, minus},
		{ints, minus, ints, 0, 1}, {ints, 0, ints, minus, 1}, {ints, 1, ints, 1, minus}, {ints, 5, ints, 0, 5}, {ints, 0, ints, 10, 0},
	} {
		s.Zero(s.stays(m, args...), args)
	}
	checkReferenceCopy(s, m)
}

func checkReferenceCopy(s *scene, m *Method) {
	const length = 100
	objects, figures := s.newArray(Reference, length), must(s.t.NewArray(s.arrayOf(s.figure), length))
	for i := range length - 1 {
		s.t.StoreRef(objects, Reference.ElementOffset(i), s.new([]*Class{s.circle, s.figure}[i%2]))
	}
	s.EqualValues(1, s.stays(m, objects.Value(), 0, figures.Value(), 0, length))
	s.Equal(Elements[Ref](objects), Elements[Ref](figures))
	s.EqualValues(1, s.stays(m, figures.Value(), 1, objects.Value(), 0, length-1))
	s.Equal(Elements[Ref](figures)[1:], Elements[Ref](objects)[:length-1])
	s.t.StoreRef(objects, Reference.ElementOffset(0), objects)
	s.Zero(s.stays(m, objects.Value(), 0, figures.Value(), 0, length))
	s.NotEqual(objects, Elements[Ref](figures)[0])

	refused := 0
	s.checkBarrier(func(array Ref, i int, value Ref) {
		n := min(length, array.Length()-i)
		for j := range n {
			s.t.StoreRef(figures, Reference.ElementOffset(j), value)
		}
		if i%450 == 0 && s.stays(m, figures.Value(), 0, array.Value(), Value(i), Value(n)) == 0 {
			refused++
			s.t.Barrier(array, Reference.ElementOffset(i+n-1))
		}
	})
	s.InDelta(3, refused, 2, "when a grey list is full")
}

func checkClone(s *scene, id routine.ID) {
	m, random := s.caller(id), rand.New(rand.NewPCG(1, 1))
	s.raises(Fault{Kind: NullPointer}, m, 0)
	for length := 0; length < 3000; length += 1 + length/8 {
		array := s.randomArray(Byte, length, random)
		clone := s.call(m, array.Value()).Ref()
		s.NotEqual(array, clone)
		s.Equal(Elements[byte](array), Elements[byte](clone))
	}
	circle, _ := s.locked()
	s.size.Set(s.t, circle, 6)
	s.call(m, circle.Value())
	clone := s.stays(m, circle.Value()).Ref()
	s.Same(s.circle, s.rt.ClassOf(clone))
	s.EqualValues(6, s.size.Get(clone))
	s.False(s.t.Holds(clone))
	s.NoError(s.t.VerifyHeap())
}
