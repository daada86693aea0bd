package asm

import (
	"encoding/hex"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLink(t *testing.T) {
	const at = 0x1_0000_0000
	for _, c := range []struct {
		arch        Arch
		code        string
		reloc       Reloc
		want, fails string
	}{
		{AMD64, "90f0ffffffffffffff", Reloc{RelocBlock, 1, 0}, "90f0ffffff00000000", ""},
		{ARM64, "ffffffffffffffff", Reloc{RelocAbsolute, 0, 0x1234}, "3412000000000000", ""},
		{AMD64, "e800000000", Reloc{RelocNear, 1, at + 5 + math.MaxInt32}, "e8ffffff7f", ""},
		{AMD64, "e800000000", Reloc{RelocNear, 1, at + 5 + math.MinInt32}, "e800000080", ""},
		{AMD64, "e800000000", Reloc{RelocNear, 1, at + 6 + math.MaxInt32}, "", "out of reach"},
		{AMD64, "e800000000", Reloc{RelocNear, 1, at + 4 + math.MinInt32}, "", "out of reach"},
		{ARM64, "01000094", Reloc{RelocNear, 0, at + 1<<27 - 4}, "ffffff95", ""},
		{ARM64, "01000014", Reloc{RelocNear, 0, at - 1<<27}, "00000016", ""},
		{ARM64, "00000094", Reloc{RelocNear, 0, at + 1<<27}, "", "out of reach"},
		{ARM64, "00000094", Reloc{RelocNear, 0, at + 2}, "", "out of reach"},
		{ARM64, "1f2003d5", Reloc{RelocNear, 0, at}, "", "not a B or BL"},
		{AMD64, "e800000000", Reloc{RelocNear, 2, at}, "", "outside the 5 bytes"},
		{AMD64, "e800000000", Reloc{RelocBlock, 0, 0}, "", "outside"},
		{AMD64, "e800000000", Reloc{RelocNear, -1, at}, "", "outside"},
		{AMD64, "e800000000", Reloc{RelocAbsolute, math.MaxInt, 0}, "", "outside"},
		{AMD64, "0000000000000000", Reloc{3, 0, 0}, "", "unknown kind 3"},
		{archCount, "0000000000000000", Reloc{}, "", "unknown architecture"},
	} {
		bytes, err := hex.DecodeString(c.code)
		require.NoError(t, err)
		code := Code{Arch: c.arch, Bytes: bytes, Relocs: []Reloc{c.reloc}}
		linked, err := code.Link(at)
		if c.fails == "" {
			assert.NoError(t, err, c)
		} else {
			assert.ErrorContains(t, err, c.fails, c)
		}
		assert.Equal(t, c.want, hex.EncodeToString(linked), c)
		assert.Equal(t, c.code, hex.EncodeToString(code.Bytes), "the original changed")
	}
}

func TestDisassemblyCoversAnyBytes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 2000 {
		code := Code{Arch: Arch(i) % archCount, Bytes: make([]byte, 1+rng.IntN(12))}
		for j := range code.Bytes {
			code.Bytes[j] = byte(rng.Uint32())
		}
		if i%4 == 0 {
			code.Bytes[0] = []byte{0xc4, 0xc5, 0x62}[rng.IntN(3)] // vector prefixes
		}
		var covered []byte
		for _, line := range code.Disassemble(0) {
			require.Equal(t, len(covered), line.Offset)
			require.NotEmpty(t, line.Text)
			covered = append(covered, line.Bytes...)
		}
		require.Equal(t, code.Bytes, covered)
	}
}
