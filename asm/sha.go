package asm

import (
	"encoding/binary"
	"math"
)

// A Hash is a function of FIPS 180-4 with blocks of 64 bytes.
type Hash uint8

// The hashes.
const (
	SHA1   Hash = iota // with a state of five words
	SHA256             // of eight; also SHA-224
)

// HashBlock updates the 32-bit words at the address in state with the block at that in block. Neither need be aligned. It
// clobbers Tmp, which cannot be an operand, and F0 to F9. It needs [FeatureSHA].
func (a *Assembler) HashBlock(h Hash, state, block Reg) {
	c := a.check("HashBlock").known("hash", uint8(h), uint8(SHA256)).feature(FeatureSHA).regs(state, block)
	if state == Tmp || block == Tmp {
		c.failf("Tmp cannot be used here")
	}
	if c.ok() {
		a.target.moveLabel(Tmp, a.buf.blob(vectorSize, h.constants()))
		a.target.hashBlock(h, state, block)
	}
}

// groups is the number of rounds, in fours.
func (h Hash) groups() int { return [...]int{SHA1: 20, SHA256: 16}[h] }

// constants has a vector that shuffles the block's bytes for amd64, and then the constant of each round.
func (h Hash) constants() (data []byte) {
	for i := range byte(vectorSize) {
		data = append(data, i^[...]byte{SHA1: 15, SHA256: 3}[h])
	}
	prime := 1
	for round := range 4 * h.groups() {
		k := math.Sqrt([...]float64{2, 3, 5, 10}[round/20]) * (1 << 30)
		if h == SHA256 {
			prime = nextPrime(prime)
			k = math.Cbrt(float64(prime)) * (1 << 32)
		}
		data = binary.LittleEndian.AppendUint32(data, uint32(uint64(k)))
	}
	return data
}

func nextPrime(n int) int {
	n++
	for divisor := 2; divisor < n; divisor++ {
		if n%divisor == 0 {
			return nextPrime(n)
		}
	}
	return n
}

func roundConstants(group int) Mem { return At(Tmp, (1+group)*vectorSize) }

// schedule returns the registers of the last sixteen words of a block's schedule, oldest first. A group's own words take the
// place of the oldest.
func schedule(group int) (words [4]FReg) {
	for i := range words {
		words[i] = F6 + FReg((group+i)%4)
	}
	return words
}
