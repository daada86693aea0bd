package vmiface

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sync/atomic"
)

// As Go values, the sites of some code take several times the room of its instructions, and Go's collector must scan them
// all. Yet most belong to guards that never fail. So installed code keeps them as a run of varints, and unpacks one when a
// frame is first found at it.

// A siteTable is the packed form of Compilation.Sites.
type siteTable struct {
	index   []packedSite // in the order of the sites
	data    []byte
	methods []*Method // that data names by their positions here, like classes
	classes []*Class

	unpacked atomic.Pointer[[]atomic.Pointer[Site]] // like index, once any is
}

type packedSite struct {
	offset int32 // in the code
	start  int32 // in data
}

// at returns the site with a return address at an offset, or nil.
func (t *siteTable) at(offset int) *Site {
	i, found := slices.BinarySearchFunc(t.index, int32(offset), func(s packedSite, offset int32) int { return cmp.Compare(s.offset, offset) })
	if !found {
		return nil
	}
	if t.unpacked.Load() == nil {
		t.unpacked.CompareAndSwap(nil, new(make([]atomic.Pointer[Site], len(t.index))))
	}
	known := &(*t.unpacked.Load())[i]
	if known.Load() == nil {
		r := siteReader{t, t.data[t.index[i].start:]}
		known.CompareAndSwap(nil, r.site(offset))
	}
	return known.Load()
}

func (t *siteTable) pack(sites []Site) {
	const usualSize = 24
	w := siteWriter{siteTable: t, states: make(map[*FrameState]int, len(sites)), methodIndex: map[*Method]int{}}
	t.index, t.data = make([]packedSite, len(sites)), make([]byte, 1, 1+usualSize*len(sites)) // 0 stands for no state
	for i := range sites {
		t.index[i] = packedSite{int32(sites[i].Offset), int32(w.site(&sites[i]))}
	}
	t.data = slices.Clone(t.data)
}

type siteWriter struct {
	*siteTable
	states      map[*FrameState]int // where each starts, since sites share them
	methodIndex map[*Method]int
}

func (w *siteWriter) ints(values ...int) {
	for _, v := range values {
		w.data = binary.AppendUvarint(w.data, uint64(v))
	}
}

// The parts of the first number of a packed Location.
const (
	placeMask = 1<<3 - 1
	halfBit   = 1 << 3
	tagShift  = 4
)

func (w *siteWriter) location(at Location) {
	head := int(at.Place) | int(at.Tag)<<tagShift
	if at.Half {
		head |= halfBit
	}
	w.ints(head, int(at.Index))
}

// site returns where the site starts, which is after its frame states.
func (w *siteWriter) site(s *Site) (start int) {
	state := w.state(s.State)
	start = len(w.data)
	w.ints(state, s.Handler, int(s.Action), int(s.Result), int(s.Trap), len(s.Refs))
	for _, at := range s.Refs {
		w.location(at)
	}
	w.ints(len(s.Objects))
	for i := range s.Objects {
		w.object(&s.Objects[i])
	}
	return start
}

func (w *siteWriter) state(s *FrameState) (start int) {
	if s == nil {
		return 0
	}
	if known, ok := w.states[s]; ok {
		return known
	}
	caller := w.state(s.Caller)
	method, ok := w.methodIndex[s.Method]
	if !ok {
		method = len(w.methods)
		w.methodIndex[s.Method] = method
		w.methods = append(w.methods, s.Method)
	}
	start = len(w.data)
	w.states[s] = start
	w.ints(caller, method, s.PC, s.Monitors, len(s.Slots))
	for _, slot := range s.Slots {
		w.ints(int(slot.Slot))
		w.location(slot.Location)
	}
	return start
}

func (w *siteWriter) object(o *Object) {
	class := slices.Index(w.classes, o.Class)
	if class < 0 {
		class = len(w.classes)
		w.classes = append(w.classes, o.Class)
	}
	w.ints(class, o.Length, int(o.Shared), len(o.Fields))
	for _, field := range o.Fields {
		w.ints(int(field.Offset), int(field.Kind))
		w.location(field.Location)
	}
	w.ints(len(o.Locks))
	w.ints(o.Locks...)
}

// A siteReader reads what a siteWriter wrote. Go evaluates the calls in a literal from left to right.
type siteReader struct {
	*siteTable
	rest []byte
}

func (r *siteReader) int() int {
	v, size := binary.Uvarint(r.rest)
	r.rest = r.rest[size:]
	return int(v)
}

func readList[T any](r *siteReader, read func() T) (list []T) {
	n := r.int()
	list = slices.Grow(list, n)
	for range n {
		list = append(list, read())
	}
	return list
}

func (r *siteReader) location() Location {
	head := r.int()
	return Location{Place: Place(head & placeMask), Half: head&halfBit != 0, Tag: Kind(head >> tagShift), Index: int32(r.int())}
}

func (r *siteReader) site(offset int) *Site {
	return &Site{
		Offset: offset, State: r.stateAt(r.int()), Handler: r.int(), Action: Action(r.int()), Result: Kind(r.int()), Trap: Trap(r.int()),
		Refs: readList(r, r.location), Objects: readList(r, r.object),
	}
}

func (t *siteTable) stateAt(start int) *FrameState {
	if start == 0 {
		return nil
	}
	r := &siteReader{t, t.data[start:]}
	return &FrameState{
		Caller: t.stateAt(r.int()), Position: Position{Method: t.methods[r.int()], PC: r.int()}, Monitors: r.int(),
		Slots: readList(r, func() SlotValue { return SlotValue{Slot: int32(r.int()), Location: r.location()} }),
	}
}

func (r *siteReader) object() Object {
	field := func() FieldValue {
		return FieldValue{Offset: int32(r.int()), Kind: Kind(r.int()), Location: r.location()}
	}
	return Object{Class: r.classes[r.int()], Length: r.int(), Shared: Ref(r.int()), Fields: readList(r, field), Locks: readList(r, r.int)}
}
