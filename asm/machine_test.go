//go:build linux && (amd64 || arm64)

package asm

import (
	"encoding/binary"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jitvm/jitvm/asm/internal/native"
)

const windowSize = 64

// machine is all that an instruction can change: the registers, and a window of memory.
type machine struct {
	native.State
	window uint64 // the address of memory
	memory [windowSize]byte
}

func (m *machine) reg(r Reg) *uint64 {
	switch r {
	case NoReg:
		return new(uint64)
	case Tmp:
		return &m.Tmp
	case SP:
		return &m.SP
	}
	return &m.Regs[r-R0]
}

func (m *machine) address(at Mem) uint64 {
	return *m.reg(at.Base) + *m.reg(at.Index)<<at.Shift + uint64(at.Disp)
}

func (m *machine) bytes(at Mem) []byte { return m.memory[m.address(at)-m.window:] }

func (m *machine) get(o Operand) uint64 {
	switch o := o.(type) {
	case Reg:
		return *m.reg(o)
	case Imm:
		return uint64(o)
	}
	return binary.LittleEndian.Uint64(m.bytes(o.(Mem)))
}

func (m *machine) set(w Width, dst Reg, v uint64) { *m.reg(dst) = truncate(bitsIn(w), v) }

func (m *machine) put(bits int, at Mem, v uint64) {
	copy(m.bytes(at), binary.LittleEndian.AppendUint64(nil, v)[:bits/8])
}

func bitsIn(w Width) int { return map[Width]int{W32: 32, W64: 64}[w] }

var typeBits = [...]int{I8: 8, U8: 8, I16: 16, U16: 16, I32: 32, U32: 32, U64: 64}

func truncate(bits int, v uint64) uint64 { return v << (64 - bits) >> (64 - bits) }
func signed(bits int, v uint64) int64    { return int64(v) << (64 - bits) >> (64 - bits) }

// exit ends a run.
func exit(a *Assembler) { a.JumpTo(At(Thread, native.ExitOffset)) }

// exitWith ends a run with a Result, and changes no register.
func exitWith(a *Assembler, result int) {
	a.Store(U64, At(Thread, native.ResultOffset), Imm(result))
	exit(a)
}

func newHostAssembler() *Assembler {
	arch, _ := Host()
	return New(arch)
}

func mapPages(t *testing.T, hint uintptr, size int) native.Pages {
	pages, err := native.Map(hint, size)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, pages.Unmap()) })
	return pages
}

// program is code that is ready to run.
type program struct {
	*Code
	start Addr
}

func (p program) at(l Label) Addr { return p.start + Addr(p.Offset(l)) }

func install(t *testing.T, a *Assembler) program {
	code, err := a.Finish()
	require.NoError(t, err)
	return installIn(t, code, mapPages(t, 0, len(code.Bytes)))
}

func installIn(t *testing.T, code *Code, pages native.Pages) program {
	linked, err := code.Link(Addr(pages.Addr()))
	require.NoError(t, err)
	copy(pages, linked)
	require.NoError(t, pages.Seal())
	return program{code, Addr(pages.Addr())}
}

// newState returns distinct values for all registers, and a stack of the given size.
func newState(t *testing.T, stackSize int) native.State {
	s := native.State{Tmp: 0x7e57, SP: uint64(mapPages(t, 0, stackSize).Addr()) + uint64(stackSize)}
	for i := range s.Regs {
		s.Regs[i] = 0x1111_0000_0000 + uint64(i)
	}
	return s
}
