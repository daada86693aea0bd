package codecache

import "sync/atomic"

const leafSpan = 64 << 10

// An ownerLeaf holds, for each aligned unit of code, one more than the offset of its allocation, or 0.
type ownerLeaf [leafSpan / alignment]atomic.Uint32

// owners maps an offset to the allocation that contains it. Writers hold the cache's lock, and readers need none.
type owners [span / leafSpan]atomic.Pointer[ownerLeaf]

func (o *owners) claim(start, size int)    { o.fill(start, size, uint32(start)+1) }
func (o *owners) disclaim(start, size int) { o.fill(start, size, 0) }

func (o *owners) fill(start, size int, entry uint32) {
	for at := start; at < start+size; at += alignment {
		leaf := &o[at/leafSpan]
		if leaf.Load() == nil {
			leaf.Store(new(ownerLeaf))
		}
		leaf.Load()[at%leafSpan/alignment].Store(entry)
	}
}

func (o *owners) find(at int) (start int, ok bool) {
	leaf := o[at/leafSpan].Load()
	if leaf == nil {
		return 0, false
	}
	entry := leaf[at%leafSpan/alignment].Load()
	return int(entry) - 1, entry != 0
}

func (o *owners) reset() {
	for i := range o {
		o[i].Store(nil)
	}
}
