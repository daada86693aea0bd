//go:build linux && (amd64 || arm64)

package vmiface_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/jitvm/jitvm/internal/runtime/heap"
	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/view"
	"github.com/jitvm/jitvm/layout"
	. "github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

func allocationChecks() map[routine.ID]routineCheck {
	return map[routine.ID]routineCheck{
		routine.AllocJavaObject: func(s *scene, id routine.ID) {
			m := s.caller(id)
			s.checkInstances(func(c *Class) Ref { return s.call(m, Value(c.Address())).Ref() })
			big := s.classOfSize(1 << 15) // while there is room for its mirror
			s.fillHeap()
			s.raises(Fault{Kind: OutOfMemory}, m, Value(big.Address()))
		},
		routine.AllocSimpleArray: func(s *scene, id routine.ID) {
			m := s.caller(id)
			s.checkArrays(func(c *Class, length int32) (Value, error) { return s.invoke(m, Value(c.Address()), IntValue(length)) })
		},
		routine.AllocSlow: func(s *scene, id routine.ID) {
			m := s.preserving(id)
			s.checkInstances(func(c *Class) Ref { return s.call(m, Value(c.ID()), 5).Ref() })
			s.checkArrays(func(c *Class, length int32) (Value, error) { return s.invoke(m, Value(c.ID()), IntValue(length)) })
		},
		routine.AllocMultiArray: checkMultiArray,
		routine.Clone:           checkClone,
	}
}

// bufferTurns is the number of ways in which allocatesAsGo lays out its buffer.
const bufferTurns = 9

// allocatesAsGo holds machine code against Go on a buffer of three runs, of one cell, one cell and many. turn picks
// which edge of a cell lies at the boundary.
func (s *scene) allocatesAsGo(size, turn int, model, code func() Ref) {
	s.tb.Helper()
	defer s.snapshot().restore()
	offset, cell, _ := heap.BufferOffset(size)
	starts := []int{0, 3 * cell, 6*cell + large}
	origin := boundary().Add(-starts[turn%3] - turn/3%3*cell)
	var runs []mem.Addr
	var places [][]byte
	for i, start := range starts {
		run, free := origin.Add(start), []int{1, 1, 4}[i]*cell
		runs, places = append(runs, run), append(places, soil(run, free))
		clear(mem.Slice[byte](run, free))
	}
	*mem.At[view.Run](runs[1]) = view.Run{Bytes: uint32(cell), Next: uint32(runs[2] - runs[1])}
	*mem.At[view.Run](runs[2]) = view.Run{Bytes: uint32(cell << 16)}
	buffer := mem.At[view.Buffer](mem.Addr(s.t.Address()).Add(offset))
	buffer.Cursor, buffer.Limit, buffer.Next = runs[0], runs[0].Add(cell), runs[1]

	for buffer.Cursor < runs[2].Add(2*cell) {
		var want Ref
		s.agrees(func() { want = model() }, func() {
			s.False(s.reachesGo(func() { s.Equal(want, code()) }), "an object of %d bytes needed Go", size)
		}, places...)
	}
}

// classOfSize returns a class whose instances take so many bytes.
func (s *scene) classOfSize(size int) *Class {
	fields := slices.Repeat([]FieldDef{{Kind: Long}}, (size-layout.ObjectHeaderSize)/layout.WordSize)
	return s.class(ClassDef{Name: fmt.Sprint("Size", size), Fields: fields})
}

// isFresh checks that an object has its class and length, and is otherwise zero.
func (s *scene) isFresh(object Ref, c *Class, length int) {
	if s.rt.ClassOf(object) != c || *lockWord(object) != 0 || *At[int64](object, layout.ArrayLength) != int64(length) {
		s.FailNow("wrong header", "%x is not that of a %v of length %d", mem.Slice[byte](mem.Addr(object), layout.ArrayElements), c, length)
	}
	content := s.bytesOf(object)
	content = content[min(len(content), layout.ArrayElements):]
	if bytes.Count(content, []byte{0}) != len(content) {
		s.FailNow("not zeroed", "a %v holds %x", c, content)
	}
}

func (s *scene) checkInstances(allocate func(*Class) Ref) {
	for _, size := range []int{8, 16, 24, 136, maxInlineSize, maxInlineSize + 8, layout.MaxBufferedSize} {
		c := s.classOfSize(size)
		s.isFresh(allocate(c), c, 0)
		for turn := range bufferTurns {
			s.allocatesAsGo(size, turn, func() Ref { return must(s.t.Allocate(c)) }, func() Ref { return allocate(c) })
		}
	}
	// Through several collections, the code meets memory that was in use, between survivors.
	huge := s.classOfSize(layout.MaxBufferedSize + layout.WordSize)
	for i := range 1500 {
		c := []*Class{huge, s.figure, s.circle}[min(i%20, 2)]
		object := allocate(c)
		s.isFresh(object, c, 0)
		*At[uint64](object, layout.ObjectHeaderSize) = dirt
		if i%7 == 0 {
			s.NoError(s.t.Save(object))
		}
		if i%500 == 250 {
			s.t.Collect()
		}
	}
	s.NoError(s.t.VerifyHeap())
	s.Zero(s.initialized)
}

// longestBuffered returns the length of the longest array that comes from a buffer.
func longestBuffered(k Kind) int { return (layout.MaxBufferedSize - layout.ArrayElements) >> k.Shift() }

func (s *scene) checkArrays(allocate func(c *Class, length int32) (Value, error)) {
	for k := Boolean; k <= Reference; k++ {
		c, longest := s.arrays[k], longestBuffered(k)
		inline := (maxInlineSize - layout.ArrayElements) >> k.Shift()
		for turn, length := range []int{0, 1, 2, 3, 4, 5, 7, 8, 9, 16, 17, 113, inline, inline + 1, longest - 1, longest} {
			s.allocatesAsGo(c.ArraySize(length), turn, func() Ref { return must(s.t.AllocateArray(c, length)) },
				func() Ref { return must(allocate(c, int32(length))).Ref() })
		}
		for _, length := range []int{0, 1, longest, longest + 1, longest + 1, 1 << 16} {
			array := must(allocate(c, int32(length))).Ref()
			s.isFresh(array, c, length)
			s.NoError(s.t.Save(array))
		}
		for length, want := range map[int32]Fault{
			-1:                 {Kind: NegativeArraySize, Length: -1},
			math.MinInt32:      {Kind: NegativeArraySize, Length: math.MinInt32},
			MaxArrayLength + 1: {Kind: OutOfMemory, Length: MaxArrayLength + 1},
		} {
			s.raised(want, errorOf(allocate(c, length)))
		}
	}
	s.NoError(s.t.VerifyHeap())
	// The sizes of these are small in 32 bits.
	must(allocate(s.arrays[Long], 0))
	s.raised(Fault{Kind: OutOfMemory}, errorOf(allocate(s.arrays[Long], 1<<29)))
	s.raised(Fault{Kind: OutOfMemory}, errorOf(allocate(s.arrays[Byte], MaxArrayLength)))
}

// fillHeap leaves no page free, and no cell of the size of an exception.
func (s *scene) fillHeap() {
	for _, length := range []int{1 << 20, 1 << 14, 0} {
		for errorOf(s.t.NewArray(s.arrays[Byte], length)) == nil {
			continue
		}
		s.Same(s.exception, s.rt.ClassOf(s.t.Catch()), "the exception comes from a reserve")
	}
}

// hasShape checks nested arrays, whose innermost ones are fresh.
func (s *scene) hasShape(array Ref, c *Class, lengths []int, seen map[Ref]bool) {
	if seen[array] {
		s.FailNow("one array is in two places")
	}
	seen[array] = true
	if len(lengths) == 1 {
		s.isFresh(array, c, lengths[0])
		return
	}
	s.Same(c, s.rt.ClassOf(array))
	s.Equal(lengths[0], array.Length())
	for _, inner := range Elements[Ref](array) {
		s.hasShape(inner, c.Element(), lengths[1:], seen)
	}
}

func checkMultiArray(s *scene, id routine.ID) {
	m := s.caller(id, Int, Int) // the last two lengths travel in argument words
	allocate := func(c *Class, lengths ...int) (Value, error) {
		args := append([]Value{Value(c.Address()), Value(len(lengths))}, slices.Repeat([]Value{3}, 6)...)
		for i, length := range lengths {
			args[2+i] = IntValue(int32(length))
		}
		return s.invoke(m, args...)
	}
	check := func(c *Class, lengths ...int) {
		mark := s.t.Mark()
		s.hasShape(must(allocate(c, lengths...)).Ref(), c, lengths, map[Ref]bool{})
		s.Equal(mark, s.t.Mark())
	}
	matrix, deep := s.arrayOf(s.arrays[Short]), s.arrays[Reference]
	for range 5 {
		deep = s.arrayOf(deep)
	}
	for dimensions := 1; dimensions <= 6; dimensions++ {
		check(deep, []int{2, 1, 3, 1, 4, 5}[:dimensions]...)
		check(deep, []int{2, 1, 3, 1, 4, 5}[:dimensions]...)
	}
	check(deep, 2, 0, 3)
	check(matrix, 1, large)
	check(matrix, 2*layout.ArrayCardedLength, 1)
	for _, c := range []*Class{matrix, deep} {
		for _, lengths := range [][]int{{0, 0}, {0, 256}, {3, 0}, {3, 5}, {5, 3}, {16, 16}, {1, 254}, {254, 1}} {
			s.t.Collect()
			check(c, lengths...)
			s.False(s.reachesGo(func() { check(c, lengths...) }), "%v", lengths)
		}
	}
	for _, lengths := range [][]int{{16, 17}, {0, 257}, {255, 1}, {1, 255}} {
		check(deep, lengths...)
		s.True(s.reachesGo(func() { check(deep, lengths...) }), "%v", lengths)
	}
	// The rows are as large as the array that holds them, so that all come from one buffer.
	byteMatrix := s.arrayOf(s.arrays[Byte])
	for _, lengths := range [][]int{{0, 0}, {1, 1}, {2, 16}} {
		for turn := range bufferTurns {
			s.allocatesAsGo(byteMatrix.ArraySize(lengths[0]), turn, func() Ref { return must(s.t.AllocateMultiArray(byteMatrix, lengths)) },
				func() Ref { return must(allocate(byteMatrix, lengths...)).Ref() })
		}
	}
	// Buffers run out at any row, and runs end between survivors.
	for i := range 400 {
		check(matrix, i%23, i%19)
		s.newArray(Short, i%19)
		if i%200 == 0 {
			s.t.Collect()
		}
	}
	s.NoError(s.t.VerifyHeap())

	for _, lengths := range [][]int{{-2, 0}, {0, -2}, {-2, -3}, {0, 1, -2}} {
		s.raised(Fault{Kind: NegativeArraySize, Length: -2}, errorOf(allocate(deep, lengths...)))
	}
	for _, lengths := range [][]int{{1 << 30, 4}, {2, 1 << 30}} {
		s.raised(Fault{Kind: OutOfMemory}, errorOf(allocate(matrix, lengths...)))
	}
	s.EqualError(errorOf(allocate(matrix)), "cannot allocate 0 dimensions of short[][]")
	s.EqualError(errorOf(allocate(matrix, 1, 1, 1)), "cannot allocate 3 dimensions of short[][]")
	for _, c := range []*Class{s.arrays[Short], s.arrays[Reference], s.arrayOf(s.rt.ClassOf(s.circle.Mirror()))} {
		check(deep, 1, 0) // so that no empty buffer is the reason
		s.ErrorContains(errorOf(allocate(c, 1, 1)), "cannot allocate 2 dimensions")
	}
	s.t.Cancel(context.Canceled)
	s.ErrorIs(errorOf(allocate(deep, 2, 2, 2)), context.Canceled)
}

func checkClone(s *scene, id routine.ID) {
	m, random := s.caller(id), rand.New(rand.NewPCG(1, 1))
	s.raises(Fault{Kind: NullPointer}, m, 0)
	sameContent := func(original, clone Ref) Ref {
		s.NotEqual(original, clone)
		s.Same(s.rt.ClassOf(original), s.rt.ClassOf(clone))
		s.Zero(*lockWord(clone))
		s.True(bytes.Equal(s.bytesOf(original)[layout.ObjectHeaderSize:], s.bytesOf(clone)[layout.ObjectHeaderSize:]))
		return clone
	}
	var originals []Ref
	sizes := []int{layout.MaxBufferedSize, layout.MaxBufferedSize + layout.WordSize}
	for size := layout.ObjectHeaderSize; size < layout.MaxBufferedSize; size += layout.WordSize * (1 + size/300) {
		sizes = append(sizes, size)
	}
	for _, size := range sizes {
		instance := s.new(s.classOfSize(size))
		for offset := layout.ObjectHeaderSize; offset < size; offset += layout.WordSize {
			*At[uint64](instance, offset) = random.Uint64()
		}
		longest := max(size-layout.ArrayElements, 0)
		originals = append(originals, instance, s.randomArray(Byte, longest, random), s.randomArray(Byte, max(longest-7, 0), random))
	}
	originals = append(originals, s.randomArray(Reference, 3, random), s.randomArray(Short, 1<<16+1, random))
	for turn, original := range originals {
		s.NoError(s.t.Enter(original))
		if turn%16 == 0 {
			s.t.Collect() // which empties the buffers, so that Go does the work
		}
		mark := s.t.Mark()
		sameContent(original, s.call(m, original.Value()).Ref())
		s.Equal(mark, s.t.Mark())
		if size := len(s.bytesOf(original)); size <= layout.MaxBufferedSize {
			s.allocatesAsGo(size, turn, func() Ref {
				defer s.t.Release(mark)
				return sameContent(original, must(s.t.Clone(original)))
			}, func() Ref { return s.call(m, original.Value()).Ref() })
		}
	}
	s.NoError(s.t.VerifyHeap())
	sameContent(originals[0], s.call(m, s.atBoundary(originals[0]).Value()).Ref())

	// The size of this array is small in 32 bits. With no room to save it, Go gives up before it collects.
	must(s.t.AllocateArray(s.arrays[Long], 1))
	s.needsSavedRef(func() error { return errorOf(s.invoke(m, s.giantArray(Long).Value())) })
	s.needsSavedRef(func() error { return errorOf(s.invoke(m, originals[len(originals)-1].Value())) })

	// Only the routine keeps this array alive, so there is no room for the copy.
	half := must(s.t.AllocateArray(s.arrays[Byte], int(s.rt.Stats().MaxHeap/2)))
	s.raises(Fault{Kind: OutOfMemory}, s.compiled(kinds{Word}, Word, func(e *Emitter) { e.CallRoutine(id, &CallSite{}) }), half.Value())
}
