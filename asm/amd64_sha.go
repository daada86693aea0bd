package asm

import "github.com/twitchyliquid64/golang-asm/obj/x86"

var (
	sseShuffleTwo = sseOp{x86.ASHUFPS, x86.AVSHUFPS}
	sseAlignBytes = sseOp{x86.APALIGNR, x86.AVPALIGNR}
)

// hashBlock uses only 128 bits of each register, since these instructions have no VEX encoding.
func (t amd64Target) hashBlock(h Hash, state, block Reg) {
	for i, words := range schedule(0) {
		t.vectorLoad(words, At(block, i*vectorSize))
		t.sse3(sseShuffleBytes, words, words, t.mem(At(Tmp, 0)))
	}
	if h == SHA1 {
		t.sha1(state)
	} else {
		t.sha256(state)
	}
}

func (t amd64Target) addWords(dst, x FReg, y arg) { t.sse3(ssePacked[PackedAdd][Int32], dst, x, y) }

// addToState adds the first words of x to those at m.
func (t amd64Target) addToState(m Mem, x FReg) {
	t.vectorLoad(amd64FloatScratch, m)
	t.addWords(x, x, t.freg(amd64FloatScratch))
	t.vectorStore(m, x)
}

// sha1 has the first of any four words in the highest lane.
func (t amd64Target) sha1(state Reg) {
	const abcd, firstE, reversed, onlyHighest = F0, F1, 0b00_01_10_11, 0b00_01_01_01
	shuffle := func(x FReg, order int64) { t.sseImm(sseShuffleWords, constant(order), t.freg(x), t.freg(x)) }
	t.vectorLoad(abcd, At(state, 0))
	shuffle(abcd, reversed)
	t.floatLoad(W32, firstE, At(state, vectorSize))
	shuffle(firstE, onlyHighest)
	e, before := F2, F3
	for group := range SHA1.groups() {
		w := schedule(group)
		if group >= len(w) {
			t.op(x86.ASHA1MSG1, t.freg(w[1]), t.freg(w[0]))
			t.sse3(ssePackedXor, w[0], w[0], t.freg(w[2]))
			t.op(x86.ASHA1MSG2, t.freg(w[3]), t.freg(w[0]))
		}
		if group == 0 {
			t.addWords(e, firstE, t.freg(w[0]))
		} else {
			t.op(x86.ASHA1NEXTE, t.freg(w[0]), t.freg(e))
		}
		t.floatMove(before, abcd)
		t.op3(x86.ASHA1RNDS4, constant(int64(group/5)), t.freg(e), t.freg(abcd))
		e, before = before, e
	}
	t.op(x86.ASHA1NEXTE, t.freg(firstE), t.freg(e))
	shuffle(e, reversed)
	t.floatStore(W32, At(state, vectorSize), e)
	shuffle(abcd, reversed)
	t.addToState(At(state, 0), abcd)
}

// sha256 holds the state as the words f, e, b, a and h, g, d, c.
func (t amd64Target) sha256(state Reg) {
	const sums, abef, cdgh, abcd, efgh = F0, F1, F2, F3, F4 // the instruction names the first itself
	const lowerPairs, upperPairs, upperHalf = 0b00_01_00_01, 0b10_11_10_11, 0b11_10
	t.vectorLoad(abcd, At(state, 0))
	t.vectorLoad(efgh, At(state, vectorSize))
	t.sse3Imm(sseShuffleTwo, constant(lowerPairs), abef, efgh, t.freg(abcd))
	t.sse3Imm(sseShuffleTwo, constant(upperPairs), cdgh, efgh, t.freg(abcd))
	for group := range SHA256.groups() {
		w := schedule(group)
		if group >= len(w) {
			t.op(x86.ASHA256MSG1, t.freg(w[1]), t.freg(w[0]))
			t.sse3Imm(sseAlignBytes, constant(4), sums, w[3], t.freg(w[2]))
			t.addWords(w[0], w[0], t.freg(sums))
			t.op(x86.ASHA256MSG2, t.freg(w[3]), t.freg(w[0]))
		}
		t.addWords(sums, w[0], t.mem(roundConstants(group)))
		t.op3(x86.ASHA256RNDS2, t.freg(sums), t.freg(abef), t.freg(cdgh))
		t.sseImm(sseShuffleWords, constant(upperHalf), t.freg(sums), t.freg(sums))
		t.op3(x86.ASHA256RNDS2, t.freg(sums), t.freg(cdgh), t.freg(abef))
	}
	t.sse3Imm(sseShuffleTwo, constant(upperPairs), abcd, abef, t.freg(cdgh))
	t.sse3Imm(sseShuffleTwo, constant(lowerPairs), efgh, abef, t.freg(cdgh))
	t.addToState(At(state, 0), abcd)
	t.addToState(At(state, vectorSize), efgh)
}
