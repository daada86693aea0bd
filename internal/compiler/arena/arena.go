// Package arena lets one compilation use the memory of the last. A compilation makes many small things that all die at its
// end, and collecting them as Go's garbage takes longer than compiling does.
//
// An arena has a store for each type, which hands out parts of large chunks in order. Release zeroes what was used and
// keeps the chunks. The chunks are ordinary typed slices, so a pointer that outlives Release finds zeros or another
// compilation's data, but never breaks Go's memory safety. Nothing that a compilation returns may point into its arena.
package arena

import "sync"

// A store's chunks double in length up to chunkLength, so that a program that compiles only small methods needs little.
const firstChunkLength, chunkLength = 32, 1024

// An Arena hands out zeroed memory that lasts until Release. It is for one goroutine.
type Arena struct{ byKind []interface{ reset() } }

var (
	pool  = sync.Pool{New: func() any { return &Arena{make([]interface{ reset() }, kinds)} }}
	kinds int // the number of Kinds
)

// Get returns an arena with nothing in it.
func Get() *Arena { return pool.Get().(*Arena) }

// Release ends the life of all that the arena has handed out.
func (a *Arena) Release() {
	for _, s := range a.byKind {
		if s != nil {
			s.reset()
		}
	}
	pool.Put(a)
}

// A Kind allocates the values of one type.
type Kind[T any] int

// NewKind is for initialising package-level variables.
func NewKind[T any]() Kind[T] {
	kinds++
	return Kind[T](kinds - 1)
}

type store[T any] struct {
	chunks      [][]T
	chunk, used int // the chunk that is being handed out, and how much of it is gone
}

func (s *store[T]) reset() {
	for _, full := range s.chunks[:s.chunk] {
		clear(full)
	}
	clear(s.chunks[s.chunk][:s.used])
	s.chunk, s.used = 0, 0
}

// nextChunk moves on to the next chunk. If that has to be made, it has room for n.
func (s *store[T]) nextChunk(n int) {
	doubled := min(2*len(s.chunks[s.chunk]), chunkLength)
	s.chunk++
	s.used = 0
	if s.chunk == len(s.chunks) {
		s.chunks = append(s.chunks, make([]T, max(doubled, n)))
	}
}

// Make returns a slice of length and capacity n. Appending to it moves it out of the arena.
func (k Kind[T]) Make(a *Arena, n int) []T {
	if n > chunkLength {
		return make([]T, n)
	}
	s, ok := a.byKind[k].(*store[T])
	if !ok {
		s = &store[T]{chunks: [][]T{make([]T, firstChunkLength)}}
		a.byKind[k] = s
	}
	for s.used+n > len(s.chunks[s.chunk]) {
		s.nextChunk(n)
	}
	s.used += n
	return s.chunks[s.chunk][s.used-n : s.used : s.used]
}

// New returns a copy of a value.
func (k Kind[T]) New(a *Arena, value T) *T {
	p := &k.Make(a, 1)[0]
	*p = value
	return p
}

// Clone returns a copy of a slice.
func (k Kind[T]) Clone(a *Arena, s []T) []T { return append(k.Make(a, len(s))[:0], s...) }

// Append is the built-in append, but grows within the arena.
func (k Kind[T]) Append(a *Arena, s []T, value T) []T {
	if len(s) == cap(s) && len(s) < chunkLength/2 {
		s = append(k.Make(a, max(2*len(s), 4))[:0], s...)
	}
	return append(s, value)
}
