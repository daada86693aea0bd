package kernel

import (
	"math"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/vmiface"
)

// These leaves serve short messages, for which a call of the natives would take as long as the work.
const (
	digest, message, messageFrom, hashState = asm.R0, asm.R1, asm.R2, asm.R4

	digestBlock = 64
	maxDigested = 4 << 10
)

// A hash is one with blocks of 64 bytes, and some ints of state.
type hash struct {
	class string
	words int
	needs traits
	// compress adds the block at message to hashState, and keeps R0 to R4.
	compress func(*emitter)
}

var (
	md5    = hash{digests + "MD5", 4, 0, (*emitter).md5}
	sha1   = hash{digests + "SHA", 5, sha, func(e *emitter) { e.HashBlock(asm.SHA1, hashState, message) }}
	sha256 = hash{digests + "SHA2", 8, sha, func(e *emitter) { e.HashBlock(asm.SHA256, hashState, message) }}
)

func (e *emitter) locateState(h *hash, class *vmiface.Class) {
	e.Load(asm.U64, hashState, e.field(digest, class, "state", "[I"))
	e.locate(hashState, hashState, asm.NoReg, asm.Imm(h.words), ints)
}

// digestBlock is (digest, byte[] message, int from).
func (e *emitter) digestBlock(h *hash) {
	e.locate(message, message, messageFrom, asm.Imm(digestBlock), bytes)
	e.locateState(h, e.method.Class())
	h.compress(e)
	e.done()
}

// digestBlocks is (digest, byte[] message, int from, int last). It takes the blocks that start at last or before, and returns
// where the next one does. It knows the classes that are loaded by now.
func (e *emitter) digestBlocks() {
	const last, left = asm.R3, asm.R3
	e.Sub(w32, left, last, messageFrom)
	e.refuseIf(asm.AboveEq, left, asm.Imm(maxDigested))
	e.And(w32, left, left, asm.Imm(-digestBlock))
	e.advance(digestBlock, left)
	e.locate(message, message, messageFrom, left, bytes)
	e.Add(w32, messageFrom, messageFrom, left)
	for _, h := range []*hash{&sha256, &sha1, &md5} {
		base := e.libraryClass(h.class)
		if base == nil || !h.needs.fitHost() {
			continue
		}
		chosen, other := e.NewLabel(), e.NewLabel()
		for class := range base.Runtime().Classes {
			if class.IsSubtypeOf(base) {
				e.BranchMem(asm.U32, asm.Eq, asm.At(digest, layout.ObjectClass), asm.Imm(class.ID()), chosen)
			}
		}
		e.Jump(other)
		e.Bind(chosen)
		e.locateState(h, base)
		e.while(asm.Ne, left, asm.Imm(0), func() {
			h.compress(e)
			e.advance(digestBlock, message)
			e.advance(-digestBlock, left)
		})
		e.answer(messageFrom)
		e.Bind(other)
	}
}

// md5 follows RFC 1321. Each step does first what does not wait for b, which the step before has made.
func (e *emitter) md5() {
	state := [...]asm.Reg{asm.R5, asm.R6, asm.R7, asm.R8}
	rounds := [...]struct {
		firstWord, stride int
		turns             [4]int
	}{{0, 1, [4]int{7, 12, 17, 22}}, {1, 5, [4]int{5, 9, 14, 20}}, {5, 3, [4]int{4, 11, 16, 23}}, {0, 7, [4]int{6, 10, 15, 21}}}
	for i, word := range state {
		e.Load(asm.U32, word, asm.At(hashState, 4*i))
	}
	a, b, c, d := state[0], state[1], state[2], state[3]
	for step := range 64 {
		round := &rounds[step/16]
		e.Add(w32, a, a, asm.Imm(math.Abs(math.Sin(float64(step+1)))*(1<<32)))
		e.Add(w32, a, a, asm.At(message, (round.firstWord+round.stride*step)%16*4))
		switch step / 16 {
		case 0: // b chooses between c and d
			e.Xor(w32, spare, c, d)
			e.And(w32, spare, spare, b)
			e.Xor(w32, spare, spare, d)
		case 1: // d chooses between b and c, and the two parts have no bit in common
			e.Not(w32, spare, d)
			e.And(w32, spare, spare, c)
			e.Add(w32, a, a, spare)
			e.And(w32, spare, d, b)
		case 2:
			e.Xor(w32, spare, c, d)
			e.Xor(w32, spare, spare, b)
		case 3:
			e.Not(w32, spare, d)
			e.Or(w32, spare, spare, b)
			e.Xor(w32, spare, spare, c)
		}
		e.Add(w32, a, a, spare)
		e.Ror(w32, a, a, asm.Imm(32-round.turns[step%4]))
		e.Add(w32, a, a, b)
		a, b, c, d = d, a, b, c
	}
	for i, word := range state {
		e.AddMem(w32, asm.At(hashState, 4*i), word)
	}
}
