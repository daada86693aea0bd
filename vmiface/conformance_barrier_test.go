//go:build linux && (amd64 || arm64)

package vmiface_test

import (
	"github.com/jitvm/jitvm/internal/mem"
	"github.com/jitvm/jitvm/layout"
	. "github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

const slotsPerCard = 1 << layout.CardShift / layout.WordSize

func color(object Ref) *uint8 { return At[uint8](object, layout.ObjectColor) }

// eachColor visits an object that has survived a collection in each color that it can have. visit gets the memory that
// a barrier may write, and all is put back after it.
func (s *scene) eachColor(object Ref, visit func(places [][]byte)) {
	env := &s.state().GCEnv
	first, last := mem.Addr(object)>>layout.CardShift, mem.Addr(object).Add(len(s.bytesOf(object)))>>layout.CardShift
	greyList := mem.Slice[uint64](env.GreyList, 20)
	for i := range greyList {
		greyList[i] = dirt
	}
	places := [][]byte{
		s.bytesOf(object)[:layout.ArrayElements], mem.Slice[byte](env.GreyList, len(greyList)*layout.WordSize),
		mem.Slice[byte](env.Cards+first, int(last-first)+1),
	}
	before := s.snapshot(places...)
	for _, c := range []uint8{layout.ColorNew, layout.ColorGrey, env.White, *color(object)} {
		for _, lock := range []uint32{0, layout.MonitorMask} {
			*lockWord(object) = lock | uint32(c)
			visit(places)
			before.restore()
		}
	}
}

// oldArrays returns arrays of references on both sides of the length from which they have cards.
func (s *scene) oldArrays() (arrays []Ref) {
	for _, length := range []int{4 * slotsPerCard, layout.ArrayCardedLength - 1, layout.ArrayCardedLength, 1 << 16} {
		arrays = append(arrays, s.newArray(Reference, length))
	}
	s.t.Collect()
	return arrays
}

// checkElementBarrier holds a store with its barrier against Go's.
func (s *scene) checkElementBarrier(store func(array Ref, i int, value Ref)) {
	for _, array := range s.oldArrays() {
		// The cards are clean and dirty in each order, and so are their neighbors.
		indexes := []int{2 * slotsPerCard, slotsPerCard, slotsPerCard + 1, 0, array.Length() - 1, 2*slotsPerCard - 3}
		s.eachColor(array, func(places [][]byte) {
			for _, i := range indexes {
				s.agrees(func() { s.t.Barrier(array, Reference.ElementOffset(i)) }, func() {
					s.False(s.reachesGo(func() { store(array, i, array) }))
				}, places...)
				s.Equal(array, Elements[Ref](array)[i])
			}
		})
	}
	s.checkFullGreyLists(store)
}

// checkFieldBarrier is checkElementBarrier for a field, which lies where an array has its length.
func (s *scene) checkFieldBarrier(store func(holder Ref, offset int)) {
	holder := s.new(s.class(ClassDef{Name: "Holder", Fields: []FieldDef{{Kind: Long}, {Kind: Long}}}))
	*At[int64](holder, layout.ArrayLength) = large
	s.t.Collect()
	s.eachColor(holder, func(places [][]byte) {
		s.agrees(func() { s.t.Barrier(holder, layout.ArrayElements) }, func() { store(holder, layout.ArrayElements) }, places...)
	})
}

// checkFullGreyLists stores new objects into enough old arrays, with and without cards, to fill several grey lists.
func (s *scene) checkFullGreyLists(store func(array Ref, i int, value Ref)) {
	arrays := []Ref{s.newArray(Reference, 40*layout.ArrayCardedLength)}
	for range 600 {
		arrays = append(arrays, s.newArray(Reference, 1))
	}
	s.t.Collect()
	env := &s.state().GCEnv
	for _, array := range arrays {
		for i := 0; i < array.Length(); i += 50 {
			store(array, i, must(s.t.Allocate(s.circle)))
			s.Less(env.GreyList, env.GreyLimit)
		}
	}
	s.NoError(s.t.VerifyHeap())
}

func checkWriteBarrier(s *scene, id routine.ID) {
	m := s.preserving(id)
	s.checkElementBarrier(func(array Ref, i int, value Ref) {
		Elements[Ref](array)[i] = value
		s.call(m, array.Value(), array.Value()+Value(Reference.ElementOffset(i)))
	})
	s.checkFieldBarrier(func(holder Ref, _ int) { s.stays(m, holder.Value(), 0) })
}
