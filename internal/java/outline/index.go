package outline

import (
	"hash/maphash"
	"math/bits"

	"github.com/jitvm/jitvm/internal/java/classfile"
)

// A Key names a member. One key serves a search of many classes.
type Key struct {
	name, descriptor string
	hash             uint32
}

var seed = maphash.MakeSeed()

// KeyOf returns the key of a field or a method.
func KeyOf(name, descriptor string) Key {
	return Key{name, descriptor, uint32(maphash.String(seed, name)*31 + maphash.String(seed, descriptor))}
}

// An Index finds a class's fields or its methods. It is an open-addressed hash table of positions, a fraction of the size of a
// Go map: a JDK loads ten thousand members before it runs a program.
type Index struct {
	members []classfile.Member
	hashes  []uint32 // by position, so that a search that fails reads no text
	slots   []uint16 // one more than a position, or 0
}

// NewIndex indexes members, which must all differ.
func NewIndex(members []classfile.Member) Index {
	if len(members) == 0 {
		return Index{}
	}
	slots := make([]uint16, 2<<bits.Len(uint(len(members)))) // a power of two, at most half of which is used
	hashes := make([]uint32, len(members))
	mask := uint32(len(slots) - 1)
	for i := range members {
		h := KeyOf(members[i].Name, members[i].Descriptor).hash
		hashes[i] = h
		for slots[h&mask] != 0 {
			h++
		}
		slots[h&mask] = uint16(i + 1)
	}
	return Index{members, hashes, slots}
}

// Key returns that of the member at a position.
func (x *Index) Key(position int) Key {
	return Key{x.members[position].Name, x.members[position].Descriptor, x.hashes[position]}
}

// Find returns a member's position in its class file.
func (x *Index) Find(key Key) (position int, ok bool) {
	if len(x.members) == 0 {
		return 0, false
	}
	mask := uint32(len(x.slots) - 1)
	for h := key.hash; x.slots[h&mask] != 0; h++ {
		i := int(x.slots[h&mask]) - 1
		if x.hashes[i] == key.hash && x.members[i].Name == key.name && x.members[i].Descriptor == key.descriptor {
			return i, true
		}
	}
	return 0, false
}
