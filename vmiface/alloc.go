package vmiface

import (
	"fmt"
	"math"

	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/view"
	"github.com/jitvm/jitvm/layout"
)

// MaxArrayLength is the length of the longest array.
const MaxArrayLength = math.MaxInt32 - 2

// New allocates a zeroed instance and saves the reference. It does not initialise the class.
func (t *Thread) New(c *Class) (Ref, error) {
	t.provoke()
	return t.saved(t.Allocate(c))
}

// NewArray allocates a zeroed array and saves the reference.
func (t *Thread) NewArray(c *Class, length int) (Ref, error) {
	t.provoke()
	return t.saved(t.AllocateArray(c, length))
}

// Allocate is New for an interpreter, which puts the reference into a frame before anything else can collect.
func (t *Thread) Allocate(c *Class) (Ref, error) { return t.allocate(c, int(c.desc.InstanceSize), 0) }

// AllocateArray is NewArray for an interpreter.
func (t *Thread) AllocateArray(c *Class, length int) (Ref, error) {
	if length < 0 {
		return Null, t.Raise(Fault{Kind: NegativeArraySize, Length: length})
	}
	if length > MaxArrayLength {
		return Null, t.Raise(Fault{Kind: OutOfMemory, Length: length})
	}
	return t.allocate(c, c.ArraySize(length), length)
}

// AllocateMultiArray allocates arrays of arrays, with the lengths of the outer dimensions of c. Like Allocate, it
// does not save the reference.
func (t *Thread) AllocateMultiArray(c *Class, lengths []int) (Ref, error) {
	for _, length := range lengths {
		if length < 0 {
			return Null, t.Raise(Fault{Kind: NegativeArraySize, Length: length})
		}
	}
	if len(lengths) == 1 {
		return t.AllocateArray(c, lengths[0])
	}
	defer t.Release(t.Mark())
	outer, err := t.NewArray(c, lengths[0])
	t.provoke()
	if err != nil {
		return outer, err
	}
	for i := range lengths[0] {
		inner, err := t.AllocateMultiArray(c.Element(), lengths[1:])
		if err != nil {
			return outer, err
		}
		t.StoreRef(outer, Reference.ElementOffset(i), inner)
		if err := t.Poll(); err != nil {
			return outer, err
		}
	}
	mem.PublishFence()
	return outer, nil
}

// Clone allocates a shallow copy of an object or array and saves the reference.
func (t *Thread) Clone(r Ref) (Ref, error) { return t.saved(t.clone(r)) }

func (t *Thread) clone(r Ref) (Ref, error) {
	defer t.Release(t.Mark())
	if err := t.Save(r); err != nil {
		return Null, err
	}
	t.provoke()
	c := t.rt.ClassOf(r)
	size, length := c.InstanceSize(), 0
	if c.IsArray() {
		length = r.Length()
		size = c.ArraySize(length)
	}
	clone, err := t.allocate(c, size, length)
	if err != nil {
		return Null, err
	}
	// The first word is the header, whose color and lock are not to be copied.
	words := func(r Ref) []uint64 { return mem.Slice[uint64](mem.Addr(r), size/layout.WordSize)[1:] }
	copy(words(clone), words(r)) // a new object needs no barrier
	mem.PublishFence()
	return clone, nil
}

// allocate makes an object of size bytes. The heap keeps a reserve for the exception that says it is full.
func (t *Thread) allocate(c *Class, size, length int) (Ref, error) {
	if t.isClosed() {
		return Null, ErrClosed
	}
	if c.group != nil { // which must outlast a collection here, although it may have no instance yet
		mark := t.Mark()
		if err := t.saveGroup(c.group); err != nil {
			return Null, fmt.Errorf("%v: %w", c, err)
		}
		r, err := t.allocateKept(c, size, length)
		t.Release(mark)
		return r, err
	}
	return t.allocateKept(c, size, length)
}

func (t *Thread) allocateKept(c *Class, size, length int) (Ref, error) {
	at, ok := t.mutator.Alloc(size)
	if !ok && t.raising.has(OutOfMemory) {
		at, ok = t.mutator.AllocReserved(size)
	} else if !ok {
		at, ok = t.allocateRelieved(size)
	}
	if !ok && t.rebuildsForHandler {
		at, ok = t.mutator.AllocReserved(size)
	}
	if !ok {
		return Null, t.Raise(Fault{Kind: OutOfMemory})
	}
	mem.At[view.Object](at).Class = view.ClassID(c.id)
	if length != 0 {
		mem.At[view.Array](at).Length = int32(length)
	}
	mem.PublishFence()
	return Ref(at), nil
}

// Collect runs a complete collection.
func (t *Thread) Collect() {
	if !t.isClosed() {
		t.mutator.Collect()
	}
}

// VerifyHeap checks every object against the collector's invariants. It finds a missing write barrier, or a reference to
// something that is not an object, before that does harm.
func (t *Thread) VerifyHeap() (err error) {
	if t.isClosed() {
		return ErrClosed
	}
	t.rt.stopTheWorld(t, func() { err = t.rt.heap.Verify() })
	return err
}
