// Package regabi makes and calls Go functions of any type, through the registers of Go's calling convention
// (cmd/compile/abi-internal.md). Package reflect does the same, but takes some twenty times as long and allocates.
//
// # The idea
//
// That convention splits arguments and results into words. Each integer or pointer takes the next integer register, and
// each float the next floating-point one. A [Layout] lists the words of some types, and [Registers] holds them. Where there
// are too many, or the convention is not as expected, the functions here fall back on reflect.
//
// # Invariants
//
// Go's collector does not see a pointer in Registers. So whatever is pointed to there is also held by a typed variable: the
// arguments of a function from [Make] until it returns, and the results of [Func.Call] by the slice that it is given.
package regabi

import (
	"math"
	"reflect"
	"unsafe"
)

// The registers that carry words on every supported processor.
const intRegs, floatRegs = 9, 8

// The most words that a Layout can have.
const MaxInts, MaxFloats = 24, 16

// Registers holds arguments or results. The bits above a narrow number mean nothing.
type Registers struct {
	Floats [MaxFloats]uint64
	Ints   [MaxInts]uint64
}

// A Layout says which words some values take. Its types are numbers, bools, strings, slices, pointers and interfaces.
type Layout struct {
	Types []reflect.Type
	// First has, for each type, the index of its first word among the Ints or the Floats.
	First []int
	// Pointers has the indexes of the Ints that are pointers.
	Pointers     []int
	ints, floats int
}

// LayOut places values of some types, and reports whether Registers has room for them.
func LayOut(types []reflect.Type) (l Layout, ok bool) {
	l.Types = types
	for _, t := range types {
		if isFloat(t) {
			l.First = append(l.First, l.floats)
			l.floats++
			continue
		}
		l.First = append(l.First, l.ints)
		switch t.Kind() {
		case reflect.Pointer, reflect.String, reflect.Slice:
			l.Pointers = append(l.Pointers, l.ints)
		case reflect.Interface: // whose first word is a type's description, which is never freed
			l.Pointers = append(l.Pointers, l.ints+1)
		}
		l.ints += wordsOf(t)
	}
	return l, l.ints <= MaxInts && l.floats <= MaxFloats
}

func wordsOf(t reflect.Type) int { return (int(t.Size()) + 7) / 8 }

func isFloat(t reflect.Type) bool { return t.Kind() == reflect.Float32 || t.Kind() == reflect.Float64 }

func (l *Layout) fitsRegisters() bool { return l.ints <= intRegs && l.floats <= floatRegs }

// Offset returns where the first word of a value lies in Registers, in bytes.
func (l *Layout) Offset(i int) int {
	if isFloat(l.Types[i]) {
		return int(unsafe.Offsetof(Registers{}.Floats)) + 8*l.First[i]
	}
	return int(unsafe.Offsetof(Registers{}.Ints)) + 8*l.First[i]
}

// bytes views a value's words, which on a little-endian processor are laid out as it is in memory.
func (l *Layout) bytes(r *Registers, i int) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(unsafe.Pointer(r), l.Offset(i))), l.Types[i].Size())
}

// put writes a value into its words.
func (l *Layout) put(r *Registers, i int, v reflect.Value) {
	held := reflect.New(l.Types[i])
	held.Elem().Set(v)
	copy(l.bytes(r, i), unsafe.Slice((*byte)(held.UnsafePointer()), l.Types[i].Size()))
}

// get returns a copy of the value in some words, which Go's collector sees.
func (l *Layout) get(r *Registers, i int) reflect.Value {
	v := reflect.New(l.Types[i]).Elem()
	v.Set(reflect.NewAt(l.Types[i], unsafe.Pointer(&l.bytes(r, i)[0])).Elem())
	return v
}

// Word returns the word at an offset that a Layout has given.
func (r *Registers) Word(offset int) uint64 { return *(*uint64)(unsafe.Add(unsafe.Pointer(r), offset)) }

// PointerAt is Word for a pointer.
func PointerAt[T any](r *Registers, offset int) *T {
	return *(**T)(unsafe.Add(unsafe.Pointer(r), offset))
}

// As views the integer words from one on as a value of a type.
func As[T any](r *Registers, first int) *T { return (*T)(unsafe.Pointer(&r.Ints[first])) }

// Put writes a value, which the caller keeps alive, into the integer words from one on.
func Put[T any](r *Registers, first int, v T) {
	copy(r.Ints[first:], unsafe.Slice((*uint64)(unsafe.Pointer(&v)), unsafe.Sizeof(v)/8))
}

// A frame is where the Registers of a Body lie.
type frame struct {
	kept      Pointer // which Go's collector sees
	registers Registers
}

// ReturnPointer makes a pointer the first word of a Body's results, and keeps its object alive until the function returns.
//
//go:nocheckptr
func ReturnPointer[T any](r *Registers, p *T) {
	f := (*frame)(unsafe.Add(unsafe.Pointer(r), -int(unsafe.Offsetof(frame{}.registers))))
	f.kept = unsafe.Pointer(p)
	r.Ints[0] = uint64(uintptr(f.kept))
}

// ReturnString is ReturnPointer for a string.
func ReturnString(r *Registers, s string) {
	ReturnPointer(r, unsafe.StringData(s))
	r.Ints[1] = uint64(len(s))
}

// A Pointer keeps alive whatever it points into.
type Pointer = unsafe.Pointer

// PointerIn returns the pointer in a word, whose object something else has kept alive until now.
//
//go:nocheckptr
func PointerIn(word *uint64) Pointer { return *(*Pointer)(unsafe.Pointer(word)) }

// Bits returns the word of a number or a bool, with a signed integer's sign extended.
func Bits(v reflect.Value) uint64 {
	switch {
	case v.CanInt():
		return uint64(v.Int())
	case v.CanUint():
		return v.Uint()
	case v.Kind() == reflect.Float32:
		return uint64(math.Float32bits(float32(v.Float())))
	case v.CanFloat():
		return math.Float64bits(v.Float())
	case v.Bool():
		return 1
	}
	return 0
}
