//go:build linux && (amd64 || arm64)

package asm

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding"
	"encoding/binary"
	"hash"
	"math/bits"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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

// stateOf returns the words of a hash that has seen whole blocks, in the processor's order.
func stateOf(t *testing.T, h hash.Hash) []byte {
	form, err := h.(encoding.BinaryMarshaler).MarshalBinary()
	require.NoError(t, err)
	state := form[4:][:h.Size()]
	for word := range slices.Chunk(state, 4) {
		slices.Reverse(word)
	}
	return state
}

func TestHashBlockAgreesWithPackageCrypto(t *testing.T) {
	if !newHostAssembler().Arch().Has(FeatureSHA) {
		t.Skip("the processor has no SHA")
	}
	for h, newHash := range map[Hash]func() hash.Hash{SHA1: sha1.New, SHA256: sha256.New} {
		for _, features := range []func(featureSet) featureSet{func(f featureSet) featureSet { return f }, legacy} {
			a, peer, memory := newHostAssembler(), newHash(), mapPages(t, 0, 128)
			a.buf.features = features(a.buf.features)
			a.HashBlock(h, R0, R1)
			exit(a)
			const stateAt, blockAt = 1, 41
			state, block := memory[stateAt:blockAt], memory[blockAt:][:peer.BlockSize()]
			copy(state, stateOf(t, peer))
			for i := range block {
				block[i] = byte(i * i)
			}
			registers := newState(t, 4096)
			registers.Regs[0], registers.Regs[1] = uint64(memory.Addr()+stateAt), uint64(memory.Addr()+blockAt)
			registers.Run(uintptr(install(t, a).start))
			peer.Write(block)
			assert.Equal(t, append(stateOf(t, peer), make([]byte, len(state)-peer.Size())...), []byte(state))
		}
	}
}
