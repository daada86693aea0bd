package interp

import (
	"unsafe"

	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/vmiface"
)

// Go inlines only the very cheapest functions into one as large as execute. So the accessors here are not generic, and do
// not call each other.

// An address is that of something outside Go's heap: a frame, an object, a descriptor or an instruction.
type address vmiface.Addr

// An offset is a distance in bytes from an address.
type offset uint32

const instrSize = address(unsafe.Sizeof(instr{}))

// Where the counts of a profile lie.
const (
	callsOffset     = uint64(unsafe.Offsetof(vmiface.MethodCounts{}.Calls))
	backEdgesOffset = uint64(unsafe.Offsetof(vmiface.MethodCounts{}.BackEdges))
	siteSize        = uint64(unsafe.Sizeof(vmiface.SiteCounts{}))
	countsOffset    = uint64(unsafe.Offsetof(vmiface.SiteCounts{}.Counts))
	countSize       = uint64(unsafe.Sizeof(vmiface.SiteCounts{}.Counts[0]))
)

func (a address) i8(o offset) *int8      { return (*int8)(unsafe.Add(nil, a+address(o))) }
func (a address) u8(o offset) *uint8     { return (*uint8)(unsafe.Add(nil, a+address(o))) }
func (a address) i16(o offset) *int16    { return (*int16)(unsafe.Add(nil, a+address(o))) }
func (a address) u16(o offset) *uint16   { return (*uint16)(unsafe.Add(nil, a+address(o))) }
func (a address) i32(o offset) *int32    { return (*int32)(unsafe.Add(nil, a+address(o))) }
func (a address) u32(o offset) *uint32   { return (*uint32)(unsafe.Add(nil, a+address(o))) }
func (a address) i64(o offset) *int64    { return (*int64)(unsafe.Add(nil, a+address(o))) }
func (a address) u64(o offset) *uint64   { return (*uint64)(unsafe.Add(nil, a+address(o))) }
func (a address) f64(o offset) *float64  { return (*float64)(unsafe.Add(nil, a+address(o))) }
func (a address) float(o offset) float32 { return *(*float32)(unsafe.Add(nil, a+address(o))) }
func (a address) int(o offset) int32     { return *(*int32)(unsafe.Add(nil, a+address(o))) }
func (a address) long(o offset) int64    { return *(*int64)(unsafe.Add(nil, a+address(o))) }
func (a address) ref(o offset) address   { return *(*address)(unsafe.Add(nil, a+address(o))) }

// unsigned reads 32 bits for use in an address. A negative index becomes one that is out of bounds.
func (a address) unsigned(o offset) address {
	return address(*(*uint32)(unsafe.Add(nil, a+address(o))))
}

func (a address) length() address { return address(*(*uint32)(unsafe.Add(nil, a+layout.ArrayLength))) }

func (a address) value(o offset) *vmiface.Value {
	return (*vmiface.Value)(unsafe.Add(nil, a+address(o)))
}

func (a address) setRef(o offset, v address) { *(*address)(unsafe.Add(nil, a+address(o))) = v }

// setInt and setFloat write whole slots, because a processor stalls on reading more than was just written.
func (a address) setInt(o offset, v int32) {
	*(*uint64)(unsafe.Add(nil, a+address(o))) = uint64(uint32(v))
}

func (a address) setFloat(o offset, v float32) {
	*(*uint64)(unsafe.Add(nil, a+address(o))) = uint64(*(*uint32)(unsafe.Pointer(&v)))
}

func (a address) values(o offset, n int) []vmiface.Value { return unsafe.Slice(a.value(o), n) }
func (a address) instrs(n int) []instr                   { return unsafe.Slice(a.instr(), n) }
func (a address) instr() *instr                          { return (*instr)(unsafe.Add(nil, a)) }
func (a address) frame() *vmiface.Frame                  { return (*vmiface.Frame)(unsafe.Add(nil, a)) }
func (a address) site() *vmiface.SiteCounts              { return (*vmiface.SiteCounts)(unsafe.Add(nil, a)) }

func addressOf[T any](p *T) address { return address(uintptr(unsafe.Pointer(p))) }

func addressOfFirst[T any](s []T) address { return addressOf(unsafe.SliceData(s)) }

func (in *instr) address() address { return address(uintptr(unsafe.Pointer(in))) }
func (in *instr) next() *instr     { return (*instr)(unsafe.Add(unsafe.Pointer(in), instrSize)) }
func (in *instr) target() *instr   { return (*instr)(unsafe.Add(unsafe.Pointer(in), int32(in.c))) }
func (in *instr) double() float64  { return *(*float64)(unsafe.Pointer(&in.k)) }

func (in *instr) skip(n uint32) *instr {
	return (*instr)(unsafe.Add(unsafe.Pointer(in), address(n)*instrSize))
}
