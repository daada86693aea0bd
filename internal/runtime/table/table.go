// Package table maps small indices to pointers, for many readers that cannot afford a lock.
package table

import (
	"sync/atomic"

	"github.com/jitvm/jitvm/internal/runtime/lock"
)

// pageSize is small because most tables are sparse: few of a class's constants are resolved, and few of its methods run.
const pageSize = 16

type page[T any] [pageSize]atomic.Pointer[T]

// Table is a growing array of pointers. Its zero value is empty.
type Table[T any] struct {
	mu    lock.Mutex[lock.Leaf]
	pages atomic.Pointer[[]atomic.Pointer[page[T]]]
}

// Get returns the entry at index, or nil.
func (t *Table[T]) Get(index uint32) *T {
	// Each call of a native comes here, and a call of pageOf would keep this from being inlined.
	if pages := t.pages.Load(); pages != nil && uint(index/pageSize) < uint(len(*pages)) {
		if p := (*pages)[index/pageSize].Load(); p != nil {
			return p[index%pageSize].Load()
		}
	}
	return nil
}

func (t *Table[T]) pageOf(index uint32) *page[T] {
	if pages := t.pages.Load(); pages != nil && uint(index/pageSize) < uint(len(*pages)) {
		return (*pages)[index/pageSize].Load()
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
	p := t.pageOf(index)
	if p == nil {
		p = t.addPage(int(index / pageSize))
	}
	entry := &p[index%pageSize]
	if old := entry.Load(); old != nil {
		return old
	}
	entry.Store(value)
	return value
}

func (t *Table[T]) addPage(number int) *page[T] {
	const spare = 8
	pages := t.pages.Load()
	if pages == nil || number >= len(*pages) {
		grown := make([]atomic.Pointer[page[T]], 2*number+spare)
		if pages != nil {
			copy(grown, *pages) // which only the holder of mu writes
		}
		pages = &grown
		t.pages.Store(pages)
	}
	p := new(page[T])
	(*pages)[number].Store(p)
	return p
}

// Delete removes the entry at index, if there is one.
func (t *Table[T]) Delete(index uint32) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if p := t.pageOf(index); p != nil {
		p[index%pageSize].Store(nil)
	}
}

// All yields the entries in the order of their indices.
func (t *Table[T]) All(yield func(*T) bool) {
	pages := t.pages.Load()
	if pages == nil {
		return
	}
	for number := range *pages {
		p := (*pages)[number].Load()
		for i := 0; p != nil && i < pageSize; i++ {
			if value := p[i].Load(); value != nil && !yield(value) {
				return
			}
		}
	}
}
