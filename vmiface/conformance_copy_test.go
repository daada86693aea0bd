//go:build linux && (amd64 || arm64)

package vmiface_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/jitvm/jitvm/layout"
	. "github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// maxCopy is the most bytes that TryArrayCopy copies, since it passes no sync point.
const maxCopy = 8192

// A copier has the routine TryArrayCopy.
type copier struct {
	*scene
	m      *Method
	random *rand.Rand
}

func checkArrayCopy(s *scene, id routine.ID) {
	c := copier{s, s.caller(id), rand.New(rand.NewPCG(1, 1))}
	c.checkRefusals()
	c.checkMoves()
	c.checkLongArrays()
	c.checkElementTypes()
	c.checkBarriers()
}

func (c copier) try(source Ref, from int, target Ref, to, n int) bool {
	done := c.stays(c.m, source.Value(), IntValue(int32(from)), target.Value(), IntValue(int32(to)), IntValue(int32(n)))
	if done > 1 {
		c.FailNow("the result is neither 0 nor 1")
	}
	return done == 1
}

// copies checks a copy into a new array, which needs no barrier.
func (c copier) copies(source Ref, from int, target Ref, to, n int) {
	offset := c.rt.ClassOf(source).ElementKind().ElementOffset
	c.agrees(func() { copy(c.bytesOf(target)[offset(to):], c.bytesOf(source)[offset(from):offset(from+n)]) }, func() {
		if !c.try(source, from, target, to, n) {
			c.FailNow("refused", "%d from %d to %d", n, from, to)
		}
	}, c.bytesOf(source), c.bytesOf(target))
}

func (c copier) refuses(source Ref, from int, target Ref, to, n int) {
	c.agrees(nothing, func() { c.False(c.try(source, from, target, to, n), "%d from %d to %d", n, from, to) })
}

// scramble fills an array with bytes that are not its neighbors'. An array of references must be cleared afterwards.
func (c copier) scramble(array Ref) {
	elements := c.bytesOf(array)[layout.ArrayElements:]
	for i := range len(elements) / layout.WordSize {
		*At[uint64](array, layout.ArrayElements+i*layout.WordSize) = c.random.Uint64()
	}
}

// checkMoves copies each number of bytes up to several rounds of the loop, at each alignment and with overlaps both ways.
func (c copier) checkMoves() {
	const most = 330
	for _, k := range (kinds{Byte, Char, Int, Long, Reference}) {
		longest := most >> k.Shift()
		a, b := c.newArray(k, 3*longest+32), c.newArray(k, 3*longest+32)
		for n := range longest {
			for _, distance := range []int{0, 1, -1, n - 1, 1 - n, n, c.random.IntN(2*n+1) - n} {
				c.scramble(a)
				from := longest + c.random.IntN(16)
				c.copies(a, from, a, from+distance, n)
			}
			c.copies(a, c.random.IntN(16), b, c.random.IntN(16), n)
		}
		clear(c.bytesOf(a)[layout.ArrayElements:])
		clear(c.bytesOf(b)[layout.ArrayElements:])
	}
	// The loops' first and last rounds depend on the alignment of the target.
	a := c.newArray(Byte, 2*most)
	for n := 129; n <= 209; n++ {
		for to := 1; to <= 16; to++ {
			c.scramble(a)
			c.copies(a, to+1, a, to, n)
			c.copies(a, to-1, a, to, n)
		}
	}
}

func (c copier) checkLongArrays() {
	for _, k := range (kinds{Byte, Int, Reference}) {
		long, short, limit := c.newArray(k, large), c.newArray(k, maxCopy+1), maxCopy>>k.Shift()
		c.scramble(short)
		c.copies(short, 0, long, large-limit, limit)
		c.copies(long, large-limit, short, 1, limit)
		c.refuses(long, 0, short, 0, limit+1)
		c.refuses(long, 0, long, 0, 1<<16)
		if k != Byte {
			giant := c.giantArray(k)
			last := giant.Length() - 1
			c.True(c.try(short, 5, giant, last, 1))
			c.Equal(short.Load(k, k.ElementOffset(5)), giant.Load(k, k.ElementOffset(last)))
			c.True(c.try(giant, last, short, 0, 1))
			c.Equal(short.Load(k, k.ElementOffset(5)), short.Load(k, k.ElementOffset(0)))
			c.refuses(giant, 0, giant, 0, last)
		}
		clear(c.bytesOf(long)[layout.ArrayElements:])
		clear(c.bytesOf(short)[layout.ArrayElements:])
	}
}

func (c copier) checkRefusals() {
	object := c.oldObject()
	for _, k := range (kinds{Int, Reference}) {
		short, long := c.newArray(k, 9), c.newArray(k, 12)
		c.NoError(errors.Join(c.t.Enter(short), c.t.Enter(long))) // which sets bits beside the class id
		c.copies(short, 9, long, 12, 0)
		c.copies(short, 0, long, 3, 9)
		c.copies(long, 3, short, 0, 9)
		c.copies(c.atBoundary(short), 0, long, 0, 1)
		c.copies(long, 0, c.atBoundary(short), 0, 1)
		for _, bad := range [][3]int{
			{10, 0, 0}, {0, 13, 0}, {1, 0, 9}, {0, 4, 9}, {-1, 0, 1}, {0, -1, 1}, {1, 1, -1}, {-1, -1, -1},
			{math.MaxInt32, 0, 1}, {0, math.MaxInt32, 1}, {math.MinInt32, 0, 1}, {0, math.MinInt32, 1},
		} {
			c.refuses(short, bad[0], long, bad[1], bad[2])
		}
		for _, other := range []Ref{Null, object, c.newArray(Float, 9), c.newArray(Long, 9)} {
			c.refuses(short, 0, other, 0, 0)
			c.refuses(other, 0, short, 0, 0)
		}
	}
	c.refuses(object, 0, object, 0, 0)

	// Only a comparison of 16 bits takes these for arrays of one class.
	ints := c.newArray(Int, 1)
	twin := c.atBoundary(ints)
	*At[uint32](twin, layout.ObjectClass) += 1 << 16
	c.refuses(twin, 0, ints, 0, 1)
}

func (c copier) checkElementTypes() {
	stranger := c.new(c.class(ClassDef{Name: "Stranger"})) // which not even an Object[] can hold
	c.hierarchy().eachPair(func(class, super *Class, element Ref) {
		if class.Kind() != Reference || super.Kind() != Reference {
			return
		}
		// An array of a subtype is copied with no look at its elements.
		fits := isSubtype(class, super)
		c.Equal(fits, c.try(c.arrayWith(class, stranger), 0, c.arrayWith(super, Null), 0, 1), "%v[] into %v[]", class, super)
		if element != Null {
			target := c.arrayWith(super, Null)
			c.Equal(fits, c.try(c.arrayWith(c.object, element), 0, target, 0, 1), "%v into %v[]", class, super)
			c.Equal(fits, Elements[Ref](target)[0] == element)
		}
	})

	circle, figure := c.new(c.circle), c.oldObject()
	objects := c.arrayWith(c.object, stranger, circle, Null, figure, circle, c.atBoundary(stranger), circle)
	figures := c.arrayWith(c.figure, slices.Repeat([]Ref{c.new(c.figure)}, 7)...)
	c.copies(objects, 0, figures, 0, 0)
	c.copies(objects, 1, figures, 2, 4)
	c.refuses(objects, 3, figures, 0, 4)
	c.NotContains(Elements[Ref](figures), Elements[Ref](objects)[5])
	clear(Elements[Ref](objects))
}

// checkBarriers holds the barrier of a copy against Go's.
func (c copier) checkBarriers() {
	sources := []Ref{c.newArray(Reference, 3*slotsPerCard), c.arrayWith(c.figure, make([]Ref, 3*slotsPerCard)...)}
	for i, array := range c.oldArrays() {
		second := slotsPerCard - int(array+layout.ArrayElements)/layout.WordSize%slotsPerCard // the first slot of a card
		for _, span := range [][2]int{
			{second, 1}, {second - 1, 1}, {second - 1, 2}, {second, slotsPerCard}, {second, slotsPerCard + 1}, {1, 3 * slotsPerCard},
		} {
			to, n := span[0], span[1]
			c.eachColor(array, func(agrees agreement) {
				for _, to := range []int{to, max(to-slotsPerCard, 0), to} { // over clean cards and dirty ones
					agrees(func() { c.t.BarrierRange(array, to, n) }, func() { c.True(c.try(sources[i%2], 0, array, to, n)) })
				}
			})
		}
	}

	c.checkCardsAtBoundary(func(array Ref, first, n int) { c.True(c.try(sources[0], 0, array, first, n)) })

	refused, source := 0, c.newArray(Reference, 1)
	c.checkFullGreyLists(func(array Ref, i int, value Ref) {
		c.t.StoreRef(source, layout.ArrayElements, value)
		if env := c.state().GCEnv; !c.try(source, 0, array, i, 1) {
			c.Equal(env.GreyLimit, env.GreyList+layout.WordSize, "only a grey list's last entry is left to Go")
			c.t.StoreRef(array, Reference.ElementOffset(i), value)
			refused++
		}
	})
	c.Greater(refused, 3)
}
