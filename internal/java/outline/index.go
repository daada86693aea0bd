package loader

import (
	"hash/maphash"
	"math/bits"

	"github.com/jitvm/jitvm/internal/java/classfile"
)

// A memberIndex finds a class's fields or its methods by name and descriptor. It is an open-addressed hash table of
// positions, a tenth the size of a Go map: a JDK loads ten thousand members before it runs a program.
type memberIndex struct {
	members []classfile.Member
	slots   []uint16 // one more than a position in members, or 0
}

var memberSeed = maphash.MakeSeed()

func hashMember(name, descriptor string) uint64 {
	return maphash.String(memberSeed, name)*31 + maphash.String(memberSeed, descriptor)
}

func newMemberIndex(members []classfile.Member) memberIndex {
	slots := make([]uint16, 2<<bits.Len(uint(len(members)))) // a power of two, at most half of which is used
	mask := uint64(len(slots) - 1)
	for i := range members {
		h := hashMember(members[i].Name, members[i].Descriptor)
		for slots[h&mask] != 0 {
			h++
		}
		slots[h&mask] = uint16(i + 1)
	}
	return memberIndex{members, slots}
}

func (x memberIndex) find(name, descriptor string) (position int, ok bool) {
	if len(x.members) == 0 {
		return 0, false
	}
	mask := uint64(len(x.slots) - 1)
	for h := hashMember(name, descriptor); x.slots[h&mask] != 0; h++ {
		if i := int(x.slots[h&mask]) - 1; x.members[i].Name == name && x.members[i].Descriptor == descriptor {
			return i, true
		}
	}
	return 0, false
}
