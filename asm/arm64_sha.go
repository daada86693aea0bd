package asm

const (
	neonReverseWords                = 0x6e200800
	neonSHA1C, neonSHA1P, neonSHA1M = 0x5e000000, 0x5e001000, 0x5e002000
	neonSHA1H                       = 0x5e280800
	neonSHA1SU0, neonSHA1SU1        = 0x5e003000, 0x5e281800
	neonSHA256H, neonSHA256H2       = 0x5e004000, 0x5e005000
	neonSHA256SU0, neonSHA256SU1    = 0x5e282800, 0x5e006000
)

func (t arm64Target) hashBlock(h Hash, state, block Reg) {
	const abcd, rest, sums, before = F0, F1, F2, F3
	op := func(instruction uint32, dst, x, y FReg) { t.neon(instruction, dst, uint32(x), uint32(y)) }
	loadState := func(first, second FReg) {
		t.vectorLoad(first, At(state, 0))
		if h == SHA1 {
			t.floatLoad(W32, second, At(state, vectorSize))
		} else {
			t.vectorLoad(second, At(state, vectorSize))
		}
	}
	for i, words := range schedule(0) {
		t.vectorLoad(words, At(block, i*vectorSize))
		op(neonReverseWords, words, words, 0)
	}
	loadState(abcd, rest)
	for group := range h.groups() {
		w := schedule(group)
		switch {
		case group < len(w):
		case h == SHA1:
			op(neonSHA1SU0, w[0], w[1], w[2])
			op(neonSHA1SU1, w[0], w[3], 0)
		default:
			op(neonSHA256SU0, w[0], w[1], 0)
			op(neonSHA256SU1, w[0], w[2], w[3])
		}
		t.vectorLoad(sums, roundConstants(group))
		t.packed(PackedAdd, Int32, sums, sums, w[0])
		t.floatMove(before, abcd)
		if h == SHA1 {
			op([...]uint32{neonSHA1C, neonSHA1P, neonSHA1M, neonSHA1P}[group/5], abcd, rest, sums)
			op(neonSHA1H, rest, before, 0)
		} else {
			op(neonSHA256H, abcd, rest, sums)
			op(neonSHA256H2, rest, before, sums)
		}
	}
	loadState(before, sums)
	t.packed(PackedAdd, Int32, abcd, abcd, before)
	t.packed(PackedAdd, Int32, rest, rest, sums)
	t.vectorStore(At(state, 0), abcd)
	if h == SHA1 {
		t.floatStore(W32, At(state, vectorSize), rest)
	} else {
		t.vectorStore(At(state, vectorSize), rest)
	}
}
