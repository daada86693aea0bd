package kernel

import (
	"fmt"
	"math"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/stubs"
	"github.com/jitvm/jitvm/vmiface"
)

const (
	w32, w64 = asm.W32, asm.W64
	// vector is the number of bytes that a packed register has at least.
	vector = 16
	// spare is a second asm.Tmp: the helpers in this file clobber both.
	spare = asm.R11
)

// An emitter writes one leaf.
type emitter struct {
	*asm.Assembler
	method *vmiface.Method
	refuse asm.Label
	// wide says that the upper halves of the packed registers may be in use. It holds from useWide to useNarrow.
	wide bool
}

func emit(a *asm.Assembler, m *vmiface.Method, k *kernel) {
	e := &emitter{Assembler: a, method: m, refuse: a.NewLabel()}
	k.leaf(e)
	e.Bind(e.refuse)
	if k.traits&packed != 0 {
		e.PackedEnd()
	}
	switch m.Result() {
	case vmiface.Double:
		e.FConst(w64, asm.F0, math.Float64bits(math.NaN()))
	case vmiface.Reference:
		e.Mov(w64, asm.R0, asm.Imm(0))
	default:
		e.Mov(w64, asm.R0, asm.Imm(-1))
	}
	e.Ret()
}

// compute makes a leaf of a function of package elementary.
func (e *emitter) compute(function func(a *asm.Assembler, unusual asm.Label)) {
	function(e.Assembler, e.refuse)
	e.Ret()
}

// answer returns an int.
func (e *emitter) answer(result asm.Operand) {
	if e.wide {
		e.PackedEnd()
	}
	e.Mov(w32, asm.R0, result)
	e.Ret()
}

// done returns from a leaf that has no result.
func (e *emitter) done() { e.answer(asm.Imm(0)) }

func (e *emitter) useWide() { e.wide = e.PackedSize() > vector }

// useNarrow holds for the rest of the leaf, so the code for long inputs comes first.
func (e *emitter) useNarrow() {
	e.NarrowPacked()
	e.wide = false
}

// loop starts one that soon ends, and returns the label to go back to.
func (e *emitter) loop() asm.Label {
	l := e.NewLabel()
	e.Bind(l)
	e.MarkBoundedLoop()
	return l
}

// while repeats body for as long as x compares with y as cond says.
func (e *emitter) while(cond asm.Cond, x asm.Reg, y asm.Operand, body func()) {
	done := e.NewLabel()
	e.Branch(w64, cond.Not(), x, y, done)
	again := e.loop()
	body()
	e.Branch(w64, cond, x, y, again)
	e.Bind(done)
}

// when runs body once if x compares with y as cond says.
func (e *emitter) when(cond asm.Cond, x asm.Reg, y asm.Operand, body func()) {
	skip := e.NewLabel()
	e.Branch(w64, cond.Not(), x, y, skip)
	body()
	e.Bind(skip)
}

func (e *emitter) refuseIf(cond asm.Cond, x asm.Reg, y asm.Operand) {
	e.Branch(w64, cond, x, y, e.refuse)
}

// advance adds a constant to some registers.
func (e *emitter) advance(by int, regs ...asm.Reg) {
	for _, r := range regs {
		e.Add(w64, r, r, asm.Imm(by))
	}
}

// run is the number of elements that a sweep passes between two looks at whether a sync point is due.
const run = 16 << 10

// sweep visits n elements a step at a time, with i at the first of each step. n is at least a step, and the last step overlaps
// the one before it. The body may leave the loop, and come back to next. If a sync point falls due, a long sweep refuses.
func (e *emitter) sweep(i, n, stop asm.Reg, step int, body func(next asm.Label)) {
	next, done, last := e.NewLabel(), e.NewLabel(), e.NewLabel()
	e.Mov(w32, i, asm.Imm(0))
	start := e.loop()
	e.Sub(w64, stop, n, asm.Imm(step))
	e.Add(w64, asm.Tmp, i, asm.Imm(run))
	e.Select(w64, asm.Lt, asm.Tmp, stop, stop, asm.Tmp, stop)
	again := e.loop()
	body(next)
	e.Bind(next)
	e.advance(step, i)
	e.Branch(w64, asm.Le, i, stop, again)
	e.Branch(w64, asm.Ge, i, n, done)
	e.Sub(w64, stop, n, asm.Imm(step))
	e.Branch(w64, asm.Gt, i, stop, last)
	stubs.EmitGoPoll(e.Assembler, e.refuse)
	e.Jump(start)
	e.Bind(last)
	e.Mov(w64, i, stop)
	e.Jump(again)
	e.Bind(done)
}

// An element describes what an array is taken to hold, by the logarithms of its size and of that of the array's own elements.
type element struct{ shift, declared uint8 }

var bytes, chars, charsInBytes, ints, longs = element{0, 0}, element{1, 1}, element{1, 0}, element{2, 2}, element{3, 3}

func (el element) size() int { return 1 << el.shift }

// lane and unsigned are for text.
func (el element) lane() asm.Lane     { return [...]asm.Lane{asm.Int8, asm.Int16}[el.shift] }
func (el element) unsigned() asm.Type { return [...]asm.Type{asm.U8, asm.U16}[el.shift] }

func (el element) at(base, index asm.Reg) asm.Mem {
	return asm.Mem{Base: base, Index: index, Shift: el.shift}
}

func displaced(m asm.Mem, by int) asm.Mem {
	m.Disp += int32(by)
	return m
}

// length loads an array's, and refuses null.
func (e *emitter) length(dst, array asm.Reg) {
	e.refuseIf(asm.Eq, array, asm.Imm(0))
	e.Load(asm.U32, dst, asm.At(array, layout.ArrayLength))
}

// locate sets dst to the address of an array's element, and refuses unless the array has count elements from there. An index of
// asm.NoReg is 0. An int's register has zeros in its upper half, so a negative index or count is too large.
func (e *emitter) locate(dst, array, index asm.Reg, count asm.Operand, el element) {
	e.length(spare, array)
	if el.shift != el.declared {
		e.Shr(w32, spare, spare, asm.Imm(el.shift-el.declared))
	}
	if index == asm.NoReg {
		e.refuseIf(asm.Below, spare, count)
		e.Lea(dst, asm.At(array, layout.ArrayElements))
		return
	}
	e.Add(w64, asm.Tmp, index, count)
	e.refuseIf(asm.Below, spare, asm.Tmp)
	e.Lea(dst, displaced(el.at(array, index), layout.ArrayElements))
}

// libraryClass returns nil unless the class has been loaded.
func (e *emitter) libraryClass(name string) *vmiface.Class {
	own := e.method.Class()
	for class := range own.Runtime().Classes {
		if class.Name() == name && class.Loader() == own.Loader() {
			return class
		}
	}
	return nil
}

// field returns the place of a field that a class declares or inherits. There is no leaf if the class has none of that type.
func (e *emitter) field(object asm.Reg, class *vmiface.Class, name, descriptor string) asm.Mem {
	for c := class; c != nil; c = c.Super() {
		if f := c.Field(name); f != nil && f.Descriptor() == descriptor {
			return asm.At(object, f.Offset())
		}
	}
	e.Fail(fmt.Errorf("%v has no field %s %s", class, name, descriptor))
	return asm.Mem{}
}

// address sets dst to that of some constant bytes.
func (e *emitter) address(dst asm.Reg, data []byte) { e.MovLabel(dst, e.Data(vector, data)) }

// constant sets the bytes of a narrow register.
func (e *emitter) constant(dst asm.FReg, byteAt func(i int) int) {
	e.address(asm.Tmp, vectorOf(byteAt))
	e.VLoad(dst, asm.At(asm.Tmp, 0))
}

func vectorOf(byteAt func(i int) int) []byte {
	data := make([]byte, vector)
	for i := range data {
		data[i] = byte(byteAt(i))
	}
	return data
}

// fill sets each lane to a constant.
func (e *emitter) fill(l asm.Lane, dst asm.FReg, value int) {
	e.constant(dst, func(i int) int { return value >> (i % l.Size() * 8) })
}

// pair sets the halves of a narrow register.
func (e *emitter) pair(dst asm.FReg, low, high uint64) {
	e.constant(dst, func(i int) int { return int([...]uint64{low, high}[i/8] >> (i % 8 * 8)) })
}

func (e *emitter) xor(dst, x, y asm.FReg) { e.Packed(asm.PackedXor, asm.Int8, dst, x, y) }
func (e *emitter) and(dst, x, y asm.FReg) { e.Packed(asm.PackedAnd, asm.Int8, dst, x, y) }
func (e *emitter) or(dst, x, y asm.FReg)  { e.Packed(asm.PackedOr, asm.Int8, dst, x, y) }

// xorWith adds the 16 bytes at m to dst, by way of another register.
func (e *emitter) xorWith(dst asm.FReg, m asm.Mem, via asm.FReg) {
	e.VLoad(via, m)
	e.xor(dst, dst, via)
}
