// Package table maps small indices to pointers, for many readers that cannot afford a lock.
package table

import (
	"sync/atomic"

	"github.com/jitvm/jitvm/internal/runtime/lock"
)

// Table is a growing array of pointers. Its zero value is empty.
type Table[T any] struct {
	mu      lock.Mutex[lock.Leaf]
	entries atomic.Pointer[[]atomic.Pointer[T]]
}

// Get returns the entry at index, or nil.
func (t *Table[T]) Get(index uint32) *T {
	if entries := t.entries.Load(); entries != nil && uint(index) < uint(len(*entries)) {
		return (*entries)[index].Load()
	}
	return nil
}

// Add stores value at index unless an entry is there, and returns the entry.
func (t *Table[T]) Add(index uint32, value *T) *T {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.add(index, value)
}

// AddAll is Add for many values.
func (t *Table[T]) AddAll(values []*T, indexOf func(*T) uint32) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, value := range values {
		t.add(indexOf(value), value)
	}
}

func (t *Table[T]) add(index uint32, value *T) *T {
	if old := t.Get(index); old != nil {
		return old
	}
	entries := t.entries.Load()
	if entries == nil || int(index) >= len(*entries) {
		grown := make([]atomic.Pointer[T], 2*int(index)+64)
		if entries != nil {
			copy(grown, *entries) // which only the holder of mu writes
		}
		entries = &grown
		t.entries.Store(entries)
	}
	(*entries)[index].Store(value)
	return value
}

// Delete removes the entry at index, if there is one.
func (t *Table[T]) Delete(index uint32) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.Get(index) != nil {
		(*t.entries.Load())[index].Store(nil)
	}
}

// All yields the entries in the order of their indices.
func (t *Table[T]) All(yield func(*T) bool) {
	if entries := t.entries.Load(); entries != nil {
		for i := range *entries {
			if value := (*entries)[i].Load(); value != nil && !yield(value) {
				return
			}
		}
	}
}
