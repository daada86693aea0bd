//go:build linux && (amd64 || arm64)

package asm

import (
	"encoding/binary"
	"math/bits"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// sweep runs one case for each of the values.
func sweep[T any](t *testing.T, values []T, s func(c *trial, a *Assembler, value T) func(*machine)) {
	next := 0
	runTrials(t, newHostAssembler(), func(c *trial, a *Assembler) func(*machine) {
		next++
		return s(c, a, note(c, values[next-1]))
	}, len(values))
}

func TestEveryLogicalImmediate(t *testing.T) {
	if runtime.GOARCH != "arm64" {
		t.Skip("only arm64 has logical immediates")
	}
	var patterns []uint64
	for period := 2; period <= 64; period *= 2 {
		for ones := 1; ones < period; ones++ {
			var pattern uint64
			for at := 0; at < 64; at += period {
				pattern |= (1<<ones - 1) << at
			}
			for rotation := range period {
				patterns = append(patterns, bits.RotateLeft64(pattern, rotation))
			}
		}
	}
	require.False(t, slices.ContainsFunc(patterns, func(v uint64) bool { return !isLogicalImm(W64, int64(v)) }))
	sweep(t, patterns, func(c *trial, a *Assembler, v uint64) func(*machine) {
		a.Mov(W64, R0, Imm(v))
		a.Mov(W32, R1, Imm(uint32(v)))
		a.Xor(W64, R2, R4, Imm(v))
		a.Or(W32, R3, R4, Imm(int32(v)))
		return func(m *machine) {
			m.set(W64, R0, v)
			m.set(W32, R1, v)
			m.set(W64, R2, m.get(R4)^v)
			m.set(W32, R3, m.get(R4)|v)
		}
	})
}

func TestDisplacementsAtEveryLimit(t *testing.T) {
	var displacements []int
	for _, limit := range []int{0, 128, 256, 512, 4096, 8192, 16384, 32768, 65536, 1 << 24, 1<<31 - 17} {
		for delta := -16; delta <= 16; delta++ {
			displacements = append(displacements, limit+delta, -limit+delta)
		}
	}
	sweep(t, displacements, func(c *trial, a *Assembler, disp int) func(*machine) {
		from, to := At(R0, disp), At(R1, disp)
		*c.start.reg(R0), *c.start.reg(R1) = c.start.window-uint64(disp), c.start.window+32-uint64(disp)
		a.VLoad(F0, from)
		for typ := range U64 + 1 {
			a.Load(typ, R2+Reg(typ), from)
		}
		a.Store(U64, to, Imm(0x11111111_11111111))
		a.Store(U32, to, Imm(0x22222222))
		a.Store(U16, to, Imm(0x3333))
		a.Store(U8, to, Imm(0x44))
		return func(m *machine) {
			m.FRegs[F0] = [2]uint64{m.get(from), binary.LittleEndian.Uint64(m.memory[8:])}
			for typ := range U64 + 1 {
				m.set(W64, R2+Reg(typ), widened(typ, m.get(from)))
			}
			m.put(64, to, 0x11111111_22223344)
		}
	})
}
