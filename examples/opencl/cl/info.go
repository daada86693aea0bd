//go:build linux && (amd64 || arm64)

package cl

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/jitvm/jitvm/ffi"
)

// A fetch is a getInfo function with all but its last three arguments given.
type fetch func(size uint, out []byte, sizeOut *uint) (Status, error)

// A query is one property: its id, and how to read its bytes.
type query[V any] struct {
	function string
	id       uint32
	decode   func([]byte) (V, error)
}

// get asks for the size and then for the value.
func (q query[V]) get(f fetch) (value V, err error) {
	var size uint
	if err := checked(q.function)(f(0, nil, &size)); err != nil {
		return value, err
	}
	data := make([]byte, size)
	if size > 0 {
		if err := checked(q.function)(f(size, data, nil)); err != nil {
			return value, err
		}
	}
	if value, err = q.decode(data); err != nil {
		err = fmt.Errorf("%s of %#x: %w", q.function, q.id, err)
	}
	return value, err
}

// An Info is a property of the type V that an object of the type O has.
type Info[O, V any] struct {
	query[V]
	call *ffi.Downcall[func(*O, uint32, uint, []byte, *uint) (Status, error)]
}

// Of returns the property of an object.
func (i Info[O, V]) Of(object *O) (V, error) {
	return i.get(func(size uint, out []byte, sizeOut *uint) (Status, error) {
		return i.call.Func()(object, i.id, size, out, sizeOut)
	})
}

// A keyedInfo is a property whose function takes a K after the object.
type keyedInfo[O, K, V any] struct {
	query[V]
	call *ffi.Downcall[func(*O, K, uint32, uint, []byte, *uint) (Status, error)]
}

// Of returns the property of an object for a key.
func (i keyedInfo[O, K, V]) Of(object *O, key K) (V, error) {
	return i.get(func(size uint, out []byte, sizeOut *uint) (Status, error) {
		return i.call.Func()(object, key, i.id, size, out, sizeOut)
	})
}

// An IndexedInfo is a property of one part of an object, such as an argument of a kernel.
type IndexedInfo[O, V any] = keyedInfo[O, uint32, V]

// A ContextInfo is a property that an object has in the context of another, such as a program on a device.
type ContextInfo[O, C, V any] = keyedInfo[O, *C, V]

func info[O, V any](function string, id uint32, decode func([]byte) (V, error)) Info[O, V] {
	return Info[O, V]{query[V]{function, id, decode}, ffi.Declare[func(*O, uint32, uint, []byte, *uint) (Status, error)](library, function)}
}

func keyed[O, K, V any](function string, id uint32, decode func([]byte) (V, error)) keyedInfo[O, K, V] {
	return keyedInfo[O, K, V]{query[V]{function, id, decode}, ffi.Declare[func(*O, K, uint32, uint, []byte, *uint) (Status, error)](library, function)}
}

func indexed[O, V any](function string, id uint32, decode func([]byte) (V, error)) IndexedInfo[O, V] {
	return keyed[O, uint32](function, id, decode)
}

func inContext[O, C, V any](function string, id uint32, decode func([]byte) (V, error)) ContextInfo[O, C, V] {
	return keyed[O, *C](function, id, decode)
}

// A Size is a size_t.
type Size uint64

type integer interface {
	~uint8 | ~int32 | ~uint32 | ~uint64
}

func numbers[N integer](data []byte) ([]N, error) {
	size := binary.Size(N(0))
	if len(data)%size != 0 {
		return nil, fmt.Errorf("%d bytes are not numbers of %d bytes", len(data), size)
	}
	values := make([]N, len(data)/size)
	_, err := binary.Decode(data, binary.NativeEndian, values)
	return values, err
}

func one[V any](values []V, err error) (value V, _ error) {
	if err == nil && len(values) != 1 {
		err = fmt.Errorf("%d values came in place of one", len(values))
	}
	if err != nil {
		return value, err
	}
	return values[0], nil
}

func number[N integer](data []byte) (N, error) { return one(numbers[N](data)) }

func text(data []byte) (string, error) {
	before, _, _ := bytes.Cut(data, []byte{0})
	return string(before), nil
}

// properties reads pairs of a key and a value, which end at the key 0.
func properties(data []byte) (map[uint64]uint64, error) {
	words, err := numbers[uint64](data)
	list := map[uint64]uint64{}
	for ; len(words) >= 2 && words[0] != 0; words = words[2:] {
		list[words[0]] = words[1]
	}
	return list, err
}

func objects[T any](kind *ffi.Kind[T]) func([]byte) ([]*T, error) {
	return func(data []byte) ([]*T, error) {
		words, err := numbers[uint64](data)
		if err != nil {
			return nil, err
		}
		pointers := make([]ffi.Pointer, len(words))
		for i, word := range words {
			pointers[i] = ffi.Pointer(word)
		}
		return borrowAll(kind, pointers)
	}
}

func object[T any](kind *ffi.Kind[T]) func([]byte) (*T, error) {
	return func(data []byte) (*T, error) { return one(objects(kind)(data)) }
}
