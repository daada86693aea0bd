package asm

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// branchOver assembles a branch whose target lies beyond, or before, so many bytes of padding.
// It returns the listing of the branch alone.
func branchOver(arch Arch, padding int, branch func(*Assembler, Label)) (string, error) {
	a := New(arch)
	target, start, end := a.NewLabel(), a.NewLabel(), a.NewLabel()
	pad := func(size int) {
		for range size / [...]int{AMD64: 1, ARM64: 4}[arch] {
			a.Ret()
		}
	}
	if padding < 0 {
		a.Bind(target)
		pad(-padding)
	}
	a.Bind(start)
	branch(a, target)
	a.Bind(end)
	if padding >= 0 {
		pad(padding)
		a.Bind(target)
	}
	code, err := a.Finish()
	if err != nil {
		return "", err
	}
	// Listing only the branch is quicker, and shows its target as an address.
	alone := Code{Arch: arch, Bytes: code.Bytes[code.Offset(start):code.Offset(end)]}
	text := fmt.Sprint(len(alone.Bytes))
	for _, line := range alone.Disassemble(Addr(code.Offset(start))) {
		text += "; " + line.Text
	}
	return text, nil
}

func TestBranchesGrowExactlyAtTheirLimits(t *testing.T) {
	jump := (*Assembler).Jump
	ifZero := func(a *Assembler, l Label) { a.Branch(W32, Eq, R0, Imm(0), l) }
	ifOdd := func(a *Assembler, l Label) { a.BranchTest(W32, Ne, R0, Imm(1), l) }
	for _, c := range []struct {
		arch    Arch
		branch  func(*Assembler, Label)
		padding int
		want    string // the size and the listing, or nothing for an error
	}{
		{AMD64, jump, 127, "2; jmp 0x81"},
		{AMD64, jump, 128, "5; jmp 0x85"},
		{AMD64, jump, -126, "2; jmp 0x0"},
		{AMD64, jump, -127, "5; jmp 0x0"},
		{AMD64, ifZero, 127, "4; test eax, eax; jz 0x83"},
		{AMD64, ifZero, 128, "8; test eax, eax; jz 0x88"},
		{AMD64, ifZero, -124, "4; test eax, eax; jz 0x0"},
		{AMD64, ifZero, -125, "8; test eax, eax; jz 0x0"},
		{ARM64, ifOdd, 1<<15 - 8, "4; tbnz w0, #0, 0x7ffc"},
		{ARM64, ifOdd, 1<<15 - 4, "8; tbz w0, #0, +0x8; b 0x8004"},
		{ARM64, ifOdd, -1 << 15, "4; tbnz w0, #0, 0x0"},
		{ARM64, ifOdd, -1<<15 - 4, "8; tbz w0, #0, +0x8; b 0x0"},
		{ARM64, ifZero, 1<<20 - 8, "4; cbz w0, 0xffffc"},
		{ARM64, ifZero, 1<<20 - 4, ""},
		{ARM64, ifZero, -1 << 20, "4; cbz w0, 0x0"},
		{ARM64, ifZero, -1<<20 - 4, ""},
	} {
		got, err := branchOver(c.arch, c.padding, c.branch)
		if c.want == "" {
			assert.ErrorContains(t, err, "code is too large for arm64")
		} else if assert.NoError(t, err) {
			assert.Equal(t, c.want, got)
		}
	}
}

func TestOneWidenedBranchCanWidenManyMore(t *testing.T) {
	// Each jump just reaches over the next, until that one grows.
	const jumps = 100
	a := New(AMD64)
	var pending Label
	for range jumps {
		next := a.NewLabel()
		a.Jump(next)
		if pending != 0 {
			a.Bind(pending)
		}
		for range 125 {
			a.Ret()
		}
		pending = next
	}
	a.Trap()
	a.Trap()
	a.Bind(pending)
	code, err := a.Finish()
	require.NoError(t, err)
	assert.Len(t, code.Bytes, jumps*(5+125)+4)
}

func TestOffsetOfAnUnboundLabel(t *testing.T) {
	a := New(AMD64)
	unused := a.NewLabel()
	code, err := a.Finish()
	require.NoError(t, err)
	for _, l := range []Label{unused, 0, -1, 99} {
		assert.Equal(t, -1, code.Offset(l))
	}
}
