package jdbc

import (
	"database/sql/driver"
	"unsafe"
)

// A driver.Value points to its number or string, so Go would allocate for each, and once more for a string's bytes. That
// takes as long as all the rest of reading a row. So values are cut from slabs, and never changed afterwards. A slab is
// small, because a value that the caller keeps holds all of it.

const (
	slabBytes = 512
	// maxShortText is the longest string that lies in a slab.
	maxShortText = 64
)

// slabs has the unused rest of a slab for each type.
type slabs struct {
	integers []int64
	floats   []float64
	strings  []string
	bytes    []byte
}

// cut takes n elements off a slab, or off a new one.
func cut[T any](slab *[]T, n int) []T {
	if len(*slab) < n {
		*slab = make([]T, slabBytes/unsafe.Sizeof(*new(T)))
	}
	taken := (*slab)[:n]
	*slab = (*slab)[n:]
	return taken
}

// box returns a Value that points into a slab.
func box[T int64 | float64 | string](slab *[]T, value T) driver.Value {
	place := &cut(slab, 1)[0]
	*place = value
	var boxed driver.Value = *new(T) // which allocates nothing
	(*[2]unsafe.Pointer)(unsafe.Pointer(&boxed))[1] = unsafe.Pointer(place)
	return boxed
}

// text returns a string with a copy of some bytes.
func (s *slabs) text(data []byte) driver.Value {
	if len(data) == 0 || len(data) > maxShortText {
		return string(data)
	}
	copied := cut(&s.bytes, len(data))
	copy(copied, data)
	return box(&s.strings, unsafe.String(&copied[0], len(copied)))
}
