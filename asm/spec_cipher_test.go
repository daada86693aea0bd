//go:build linux && (amd64 || arm64)

package asm

import (
	"encoding/binary"
	"math/bits"
	"sync"
)

// fieldMul multiplies in the field of AES.
func fieldMul(x, y byte) (product byte) {
	for ; y != 0; y >>= 1 {
		product ^= x * (y & 1)
		x = x<<1 ^ x>>7*0x1b
	}
	return product
}

var aesBoxes = sync.OnceValues(func() (box, inverse [256]byte) {
	for x := range 256 {
		var reciprocal byte
		for x != 0 && fieldMul(byte(x), reciprocal) != 1 {
			reciprocal++
		}
		box[x] = 0x63
		for turn := range 5 {
			box[x] ^= bits.RotateLeft8(reciprocal, turn)
		}
		inverse[box[x]] = byte(x)
	}
	return box, inverse
})

func aesRound(round AESRound, words [2]uint64) [2]uint64 {
	box, inverse := aesBoxes()
	shift, mix := 1, [4]byte{2, 3, 1, 1}
	if round == AESDecrypt || round == AESDecryptLast {
		box, shift, mix = inverse, 3, [4]byte{14, 11, 13, 9}
	}
	if round == AESEncryptLast || round == AESDecryptLast {
		mix = [4]byte{1}
	}
	state, _ := binary.Append(nil, binary.LittleEndian, words)
	var next [16]byte
	for i := range next {
		for j, factor := range mix {
			row := (i + j) % 4
			next[i] ^= fieldMul(box[state[(i/4+row*shift)%4*4+row]], factor)
		}
	}
	return [2]uint64{binary.LittleEndian.Uint64(next[:]), binary.LittleEndian.Uint64(next[8:])}
}

var cipherSpecs = map[string]spec{
	"AES": func(c *trial, a *Assembler) func(*machine) {
		round, dst, state, key := note(c, AESRound(c.IntN(4))), c.freg(), c.freg(), c.freg()
		c.start.FRegs[state] = [2]uint64{c.Uint64(), c.Uint64()}
		a.AES(round, dst, state, key)
		return func(m *machine) {
			next := aesRound(round, m.FRegs[state])
			m.FRegs[dst] = [2]uint64{next[0] ^ m.FRegs[key][0], next[1] ^ m.FRegs[key][1]}
		}
	},
	"MulAccumulate": func(c *trial, a *Assembler) func(*machine) {
		sum, x, y := [3]Reg{R1, R5, R8}, c.reg(), Operand(c.reg())
		for _, r := range sum {
			*c.start.reg(r) = pick(c, 1<<64-1, c.value())
		}
		if c.IntN(2) == 0 {
			y = c.mem(1)
		}
		if a.Arch() == AMD64 {
			c.clobbers(sum[0], RAX, RDX)
		}
		a.MulAccumulate(sum, x, y)
		return func(m *machine) {
			high, low := bits.Mul64(m.get(x), m.get(y))
			var carry uint64
			for i, word := range []uint64{low, high, 0} {
				word, carry = bits.Add64(m.get(sum[i]), word, carry)
				m.set(W64, sum[i], word)
			}
		}
	},
}
