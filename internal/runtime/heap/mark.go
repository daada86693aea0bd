package heap

import (
	"fmt"

	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/view"
	"github.com/jitvm/jitvm/layout"
)

const (
	firstBlack = layout.ColorGrey + 1 // it and the next color take turns as black and white
	// batchSize is the number of headers that the marker prefetches at once.
	batchSize = 32
	// pieceBytes is how much of an array the marker scans at a time.
	pieceBytes = 256 * layout.WordSize
)

// Marker finds the live objects. It is valid only during the callback that receives it.
//
// Its stack holds references that have not been looked at, not marked objects. That way an object's memory is touched
// once, when it is popped, and can be prefetched just before.
type Marker struct {
	rules
	workList
	crew      *crew
	shared    bool // whether other markers may be at work
	unwritten markBuffer

	reported   []mem.Addr // entries of a grey list, about to be scanned
	references []mem.Addr // objects whose referent may have to be cleared
	groups     groupMarks
	keptSoft   bool // some referent was treated as strong because clearSoft is not set

	bytes int // marked in this cycle
	work  int // references and grey entries looked at in this cycle
}

// rules are what all markers of a cycle go by.
type rules struct {
	space      *space
	classBase  mem.Addr
	tag        Tag
	checkRoots bool

	epoch     Epoch
	black     uint8
	marks     bitmap
	clearSoft bool
}

func (m *Marker) init(s *space, c *crew, config Config) {
	m.rules = rules{
		space: s, classBase: config.ClassBase, tag: config.Tag, checkRoots: config.Stress,
		black: firstBlack, marks: s.marks[s.survivors],
	}
	m.crew, m.groups.scan = c, config.Group
}

// An Epoch lasts from the start of one major cycle to that of the next. An object stays marked for that long, so a root
// that cannot change needs marking only once in each.
type Epoch uint64

// Epoch returns the current epoch.
func (m *Marker) Epoch() Epoch { return m.epoch }

// Mark keeps an object alive. ref may be null.
func (m *Marker) Mark(ref mem.Addr) {
	if ref == 0 {
		return
	}
	if m.checkRoots && !m.space.isObject(ref) {
		panic(fmt.Sprintf("heap: the root %#x is not an object", ref))
	}
	m.work++
	if m.Alive(ref) {
		return
	}
	m.stack = append(m.stack, ref)
}

// MarkMaybe keeps alive the object that word refers to, tagged or not, if there is one. word may be any bits.
func (m *Marker) MarkMaybe(word uint64) {
	if m.space.isObject(mem.Addr(word)) {
		m.Mark(mem.Addr(word))
	}
	if ref := m.tag.Referent(word); ref != 0 && ref != mem.Addr(word) && m.space.isObject(ref) {
		m.Mark(ref)
	}
}

// Alive reports whether an object is marked. In Config.Unreachable, that is whether it survives.
func (m *Marker) Alive(ref mem.Addr) bool {
	return ref != 0 && isMarked(mem.At[view.Object](ref).Color, m.black)
}

func isMarked(color, black uint8) bool { return color == black || color == layout.ColorGrey }

func (m *Marker) white() uint8 { return m.black ^ 1 }

func (m *Marker) class(id view.ClassID) *view.Class {
	return mem.At[view.Class](m.classBase + mem.Addr(id))
}

func (m *Marker) classOf(ref mem.Addr) *view.Class { return m.class(mem.At[view.Object](ref).Class) }

func (m *Marker) isCarded(ref mem.Addr) bool {
	shape := m.classOf(ref).Shape
	hasReferences := shape == layout.ShapeReferenceArray || shape == layout.ShapeTaggedArray
	return hasReferences && mem.At[view.Array](ref).Length >= layout.ArrayCardedLength
}

// row returns the references that an object holds in a row: an array's elements or a mirror's static fields.
func (m *Marker) row(ref mem.Addr, class *view.Class) slots {
	var offset, count int
	switch class.Shape {
	case layout.ShapeReferenceArray, layout.ShapeTaggedArray:
		offset, count = layout.ArrayElements, int(mem.At[view.Array](ref).Length)
	case layout.ShapeMirror:
		if of := mem.At[view.Mirror](ref).Of; of != 0 {
			offset, count = int(class.InstanceSize), int(m.class(of).StaticRefCount)
		}
	}
	return slots{ref.Add(offset), ref.Add(offset + count*layout.WordSize), class.Shape == layout.ShapeTaggedArray}
}

// trace does about the given amount of work, and reports false if it ran out first. Grey objects come last, because
// threads are likely to store into them again, and that is free while they are still grey.
func (m *Marker) trace(work int) (more bool) {
	for limit := m.work + work; m.work < limit; {
		if len(m.stack) > 0 {
			m.traceStack(limit)
		} else if last := len(m.arrays) - 1; last >= 0 {
			rest := m.arrays[last]
			m.arrays = m.arrays[:last]
			m.pushRow(rest)
		} else if m.scanGroup() {
			continue
		} else if m.crew.supply(m) {
			m.rescan()
		} else {
			return false
		}
	}
	return true
}

func (m *Marker) hasWork() bool { return !m.empty() || len(m.groups.pending) > 0 }

// traceStack works until the stack is empty or m.work reaches limit. It visits one batch while the next is on its way
// into the cache.
func (m *Marker) traceStack(limit int) {
	var batches [2][batchSize]mem.Addr
	var arrived []mem.Addr
	for turn := 0; len(m.stack)+len(arrived) > 0 && m.work < limit; turn++ {
		n := min(len(m.stack), batchSize)
		if len(arrived) == 0 && n < batchSize/4 {
			// As along a linked list, there is nothing else to do while these load.
			arrived, n = batches[^turn&1][:n], 0
			m.pop(arrived)
		}
		coming := batches[turn&1][:n]
		if n > 0 {
			m.pop(coming)
			mem.Prefetch(coming)
		}
		m.visit(arrived)
		arrived = coming
	}
	m.visit(arrived)
}

func (m *Marker) pop(batch []mem.Addr) {
	rest := len(m.stack) - len(batch)
	m.work += len(batch)
	copy(batch, m.stack[rest:])
	m.stack = m.stack[:rest]
}

// visit marks and scans those objects that are not marked yet.
func (m *Marker) visit(batch []mem.Addr) {
	s, black, bytes := m.space, m.black, 0
	for _, ref := range batch {
		object := mem.At[view.Object](ref)
		if isMarked(object.Color, black) {
			continue
		}
		object.Color = black
		if m.shared {
			m.markShared(s.granule(ref))
		} else {
			m.marks.set(s.granule(ref))
		}
		bytes += s.sizeOf(ref)
		class := m.class(object.Class)
		m.pushFields(ref, class)
		if class.Shape|uint8(class.Strength) != layout.ShapeInstance && class.Shape != layout.ShapePrimitiveArray {
			m.pushUnusual(ref, class)
		}
		if class.Group != 0 {
			m.markGroupOf(ref, class)
		}
	}
	m.bytes += bytes
}

func (m *Marker) pushFields(ref mem.Addr, class *view.Class) {
	for i := range mem.Addr(class.RefCount) {
		if child := *mem.At[mem.Addr](ref + mem.Addr(*mem.At[uint32](class.RefOffsets + 4*i))); child != 0 {
			m.stack = append(m.stack, child)
		}
	}
}

// pushUnusual deals with the references that are not plain fields.
func (m *Marker) pushUnusual(ref mem.Addr, class *view.Class) {
	m.pushRow(m.row(ref, class))
	eachTaggedField(ref, class, m.pushTagged)
	if class.Shape == layout.ShapeMirror {
		m.markMirrored(ref)
	}
	if class.Strength == view.Strong {
		return
	}
	slot := ref.Add(int(class.Referent))
	switch referent := *mem.At[mem.Addr](slot); {
	case referent == 0:
	case class.Strength == view.Soft && !m.clearSoft:
		m.keptSoft = true
		m.pushRow(slots{start: slot, end: slot + layout.WordSize})
	case !m.Alive(referent):
		m.references = append(m.references, ref)
	}
}

func (m *Marker) pushRow(row slots) {
	if row.end-row.start > pieceBytes {
		m.arrays = append(m.arrays, slots{row.start + pieceBytes, row.end, row.tagged})
		row.end = row.start + pieceBytes
	}
	m.work += int(row.end-row.start) / (4 * layout.WordSize) // reading in order is cheap
	if row.tagged {
		for slot := row.start; slot < row.end; slot += layout.WordSize {
			m.pushTagged(slot)
		}
		return
	}
	stack := m.stack
	for slot := row.start; slot < row.end; slot += layout.WordSize {
		if child := *mem.At[mem.Addr](slot); child != 0 {
			stack = append(stack, child)
		}
	}
	m.stack = stack
}

func (m *Marker) takeReported(entries []mem.Addr) { m.reported = append(m.reported, entries...) }

// rescan scans the objects and cards that the barrier has reported.
func (m *Marker) rescan() {
	entries := m.reported
	m.reported = entries[:0]
	m.work += len(entries)
	mem.Prefetch(entries)
	for _, entry := range entries {
		if entry&cardTag != 0 {
			m.rescanCard(entry &^ cardTag)
		} else if object := mem.At[view.Object](entry); object.Color == layout.ColorGrey {
			object.Color = m.black
			class := m.class(object.Class)
			m.pushFields(entry, class)
			m.pushUnusual(entry, class)
		}
	}
}

func (m *Marker) rescanCard(slot mem.Addr) {
	card := m.space.card(slot)
	if *card == 0 {
		return
	}
	*card = 0
	array := m.space.arrayOf(slot)
	elements, start := m.row(array, m.classOf(array)), slot&^(cardSize-1)
	// Most of a card is unchanged. The bitmap says so without a visit to each object.
	s := m.space
	for slot, end := max(start, elements.start), min(start+cardSize, elements.end); slot < end; slot += layout.WordSize {
		if child := m.referent(slot, elements.tagged); child != 0 && !m.marks.has(s.granule(child)) {
			m.stack = append(m.stack, child)
		}
	}
	m.work += cardSize / (4 * layout.WordSize)
}

// unmarkAll starts a major cycle, which has no use for what the barrier has reported so far.
func (m *Marker) unmarkAll(grey *greyLists) {
	forget := func(entries []mem.Addr) {
		for _, entry := range entries {
			if entry&cardTag != 0 {
				*m.space.card(entry) = 0
			} else {
				mem.At[view.Object](entry).Color = layout.ColorNew
			}
		}
	}
	for grey.consume(forget) {
	}
	m.epoch++
	m.black = m.white()
	m.marks = m.space.marks[m.space.survivors^1]
	m.keptSoft = false
}
