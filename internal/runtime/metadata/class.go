package metadata

import (
	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/view"
	"github.com/jitvm/jitvm/layout"
)

// NewClass returns a class descriptor with its index and its superclasses filled in, and the virtual method table that
// follows it, to be filled with the addresses of method descriptors. super may be nil.
//
// The superclasses are in a display: an array that has each ancestor, the class included, at that ancestor's depth. To test
// for a subclass is then to compare one entry. The array has a fixed capacity, so the test needs no bounds check, and the
// rare ancestors that lie deeper must be found by following the chain.
func (s *Space) NewClass(owner Owner, super *view.Class, virtualSlots int) (*view.Class, []mem.Addr, error) {
	at, err := s.Alloc(owner, layout.ClassMethodTable+virtualSlots*layout.WordSize)
	if err != nil {
		return nil, nil, err
	}
	c := mem.At[view.Class](at)
	c.Index = s.number(owner, classNumber)
	s.classes.Add(1)
	if super != nil {
		c.Super = s.ID(super)
		c.Ancestors = super.Ancestors
	}
	if depth := c.Ancestors.Size; depth < layout.AncestorsCapacity {
		c.Ancestors.Entries[depth] = s.ID(c)
	}
	c.Ancestors.Size++
	return c, mem.Slice[mem.Addr](at+layout.ClassMethodTable, virtualSlots), nil
}

// Classes returns the number of class descriptors that have been made.
func (s *Space) Classes() int { return int(s.classes.Load()) }

// ID returns what the header of an instance of the class holds.
func (s *Space) ID(c *view.Class) view.ClassID { return view.ClassID(mem.Of(c) - s.Base()) }

// NumberMethods gives method descriptors their indices, which count from 1 as those of classes do.
func (s *Space) NumberMethods(owner Owner, methods []view.Method) {
	s.mu.Lock()
	defer s.mu.Unlock()
	a := s.arenas[owner]
	for i := range methods {
		methods[i].Index = s.numberIn(a, methodNumber)
	}
}

// Depth returns the number of a class's superclasses.
func Depth(c *view.Class) int { return int(c.Ancestors.Size) - 1 }

// AncestorAt returns the id of the class or its superclass at a depth below layout.AncestorsCapacity, or 0 if the class is
// not that deep.
func AncestorAt(c *view.Class, depth int) view.ClassID { return c.Ancestors.Entries[depth] }
