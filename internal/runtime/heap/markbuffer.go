package heap

import (
	"math/bits"
	"sync/atomic"

	"github.com/jitvm/jitvm/internal/runtime/mem"
)

// Markers that work together must set bits atomically, which costs as much as the rest of marking an object. But neighbors
// tend to be marked at about the same time, so each marker gathers the bits of a word, and sets them at once.

// A markBuffer has bits that are not in the bitmap yet.
type markBuffer struct {
	gathering [256]markWord // by the low bits of the index
	ready     []markWord
}

// A markWord has bits for the word of the bitmap with an index.
type markWord struct {
	index int
	bits  uint64
}

// markShared sets a granule's bit, no later than the next flushMarks.
func (m *Marker) markShared(granule int) {
	index := granule / 64
	word := &m.unwritten.gathering[index%len(m.unwritten.gathering)]
	if word.index != index {
		m.retire(word)
		word.index = index
	}
	word.bits |= 1 << (granule & 63)
}

func (m *Marker) retire(word *markWord) {
	if word.bits == 0 {
		return
	}
	m.unwritten.ready = append(m.unwritten.ready, *word)
	word.bits = 0
	if len(m.unwritten.ready) == batchSize {
		m.writeMarks()
	}
}

func (m *Marker) flushMarks() {
	for i := range m.unwritten.gathering {
		m.retire(&m.unwritten.gathering[i])
	}
	m.writeMarks()
}

// writeMarks sets the bits that are ready, and takes off the count the objects that another marker has counted.
func (m *Marker) writeMarks() {
	ready := m.unwritten.ready
	var addresses [batchSize]mem.Addr
	for i, word := range ready {
		addresses[i] = mem.Of(&m.marks[word.index])
	}
	mem.Prefetch(addresses[:len(ready)]) // atomic operations would wait for one line after the other
	for _, word := range ready {
		for twice := atomic.OrUint64(&m.marks[word.index], word.bits) & word.bits; twice != 0; twice &= twice - 1 {
			granule := word.index*64 + bits.TrailingZeros64(twice)
			m.bytes -= m.space.sizeOf(m.space.pool.base.Add(granule * minCell))
		}
	}
	m.unwritten.ready = ready[:0]
}
