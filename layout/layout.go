// Package layout publishes the offsets and sizes through which generated code reaches objects, classes, members,
// frames and threads. It is their only source: the runtime's own Go views are tested against it.
//
// All offsets are in bytes. Values may change between releases; names do not.
package layout

// WordSize is the size of a reference, an address and an interpreter slot.
const WordSize = 8

// Objects. A reference is the address of the header, and null is 0.
const (
	// ObjectHeaderSize is the number of bytes before the first field.
	ObjectHeaderSize = 8
	// ObjectGranule divides every object's size and address.
	ObjectGranule = 8
	// ObjectClass holds the 32-bit class id: the class descriptor's distance from ThreadClassBase.
	ObjectClass = 0
	// ObjectColor holds the byte that the write barrier tests. A new object's is ColorNew.
	ObjectColor = 4
	// ObjectMonitor holds the 32-bit word with the thin lock. Its low byte is the color.
	ObjectMonitor = 4
	// MirrorClass holds, in a class's mirror object, the id of the class that it stands for.
	MirrorClass = 8
)

// Colors. A store into an object whose color is above ColorGrey takes the barrier's slow path.
const (
	ColorNew  = 0 // not yet seen by the collector
	ColorGrey = 1 // on a grey list, waiting to be scanned
)

// Thin locks. Positions count from bit 0 of the lock bits, which are all zero in an unlocked object.
const (
	// MonitorShift is the position of the lock bits in the word at ObjectMonitor.
	MonitorShift = 8
	// MonitorMaskUnshifted covers the lock bits once they are shifted down.
	MonitorMaskUnshifted = 1<<24 - 1
	// MonitorMask covers the lock bits in place.
	MonitorMask = MonitorMaskUnshifted << MonitorShift
	// MonitorSlowPos is the bit that sends the owner's exit to the runtime, because a thread waits to enter.
	MonitorSlowPos = 0
	// MonitorNestPos is the position of the 5-bit count of entries beyond the first.
	MonitorNestPos = 1
	// MonitorIDPos is the position of the 18 bits that name the owner, as ThreadLockID has them.
	MonitorIDPos = 6
)

// Arrays, which are contiguous.
const (
	// ArrayLength holds the 32-bit length. No bits are spent on a tree depth, which is always 0.
	ArrayLength = 8
	// ArrayElements is the offset of element 0.
	ArrayElements = 16
	// ArrayHeaderWords is the size of an array's header in words.
	ArrayHeaderWords = ArrayElements / WordSize
	// ArrayBodySize is the step by which an array's size grows.
	ArrayBodySize = ObjectGranule
	// ArrayElementsInHeader is the number of words of elements that share a granule with the header.
	ArrayElementsInHeader = (ObjectGranule - ArrayElements%ObjectGranule) % ObjectGranule / WordSize
	// Array64Aligned tells whether 64-bit elements are naturally aligned.
	Array64Aligned = ArrayElements%8 == 0
	// Array64Padding is the gap after the length that aligns them.
	Array64Padding = ArrayElements - ArrayLength - 4
	// ArrayCardedLength is the length from which the barrier remembers a card of a reference array, not all of it.
	ArrayCardedLength = 1024
	// CardShift is the base-2 logarithm of the bytes that one card covers.
	CardShift = 9
)
