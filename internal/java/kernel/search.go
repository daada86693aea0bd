package kernel

import (
	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/layout"
)

// The registers of a search, besides those of its arguments.
const (
	// places is the number of bytes to look at, and offset that of the vector in hand. Both count from the start of the search.
	places, offset = asm.R6, asm.R7
	// hits has a bit for each byte of that vector that may be what is sought.
	hits    = asm.R8
	runsTo  = asm.R9
	matches = asm.F0
)

// A search looks through an array for the first place that passes a test.
type search struct {
	prepare func()
	// test sets the top bit of each byte of matches that is a hit, and clears the others.
	test func()
	// found returns from the leaf, or goes on if none of the hits will do.
	found func()
	none  func()
}

// search ends the leaf. It reads fewer than 16 bytes along with those before them, for which an array's header makes room.
func (e *emitter) search(s search) {
	const _ = uint(layout.ArrayElements - vector)
	sweep := func() {
		hit := e.NewLabel()
		var resume asm.Label
		s.prepare()
		e.sweep(offset, places, runsTo, e.PackedSize(), func(next asm.Label) {
			s.test()
			e.PackedBranchAny(matches, hit)
			resume = next
		})
		s.none()
		e.Bind(hit)
		e.PackedMask(asm.Int8, hits, matches)
		s.found()
		e.Jump(resume)
	}
	e.useWide()
	if e.wide {
		e.when(asm.AboveEq, places, asm.Imm(e.PackedSize()), sweep)
	}
	e.useNarrow()
	e.when(asm.AboveEq, places, asm.Imm(vector), sweep)

	s.prepare()
	e.Sub(w64, offset, places, asm.Imm(vector))
	s.test()
	e.PackedMask(asm.Int8, hits, matches)
	e.Neg(w64, runsTo, offset)
	e.Shr(w32, hits, hits, runsTo)
	e.Mov(w32, offset, asm.Imm(0))
	e.when(asm.Ne, hits, asm.Imm(0), s.found)
	s.none()
}

// firstHit sets dst to the offset of the lowest hit.
func (e *emitter) firstHit(dst asm.Reg) {
	e.TrailingZeros(w32, dst, hits)
	e.Add(w64, dst, dst, offset)
}

// loadAt loads the vector in hand, of the bytes that start at base.
func (e *emitter) loadAt(dst asm.FReg, base asm.Reg) {
	e.PackedLoad(asm.Int8, asm.U8, dst, bytes.at(base, offset))
}

// hasNegatives is (byte[] array, int from, int count).
func (e *emitter) hasNegatives() {
	e.findNegative(func() { e.answer(asm.Imm(1)) }, func() { e.answer(asm.Imm(0)) })
}

// countPositives takes the same, and counts those before the first negative byte.
func (e *emitter) countPositives() {
	found := func() {
		e.firstHit(asm.R0)
		e.answer(asm.R0)
	}
	e.findNegative(found, func() { e.answer(places) })
}

func (e *emitter) findNegative(found, none func()) {
	const array, from, count, zero = asm.R0, asm.R1, asm.R2, asm.F1
	e.locate(array, array, from, count, bytes)
	e.Mov(w32, places, count)
	test := func() {
		e.loadAt(matches, array)
		e.Packed(asm.PackedGreater, asm.Int8, matches, zero, matches)
	}
	e.search(search{prepare: func() { e.xor(zero, zero, zero) }, test: test, found: found, none: none})
}

// answerIndex returns the index of the element that lies some bytes after that with the index from.
func (e *emitter) answerIndex(from, distance asm.Reg, el element) {
	e.Shr(w64, distance, distance, asm.Imm(el.shift))
	e.Add(w32, distance, distance, from)
	e.answer(distance)
}

func (e *emitter) answerAbsent() { e.answer(asm.Imm(-1)) }

// indexOfChar is (byte[] text, int char, int from, int to). In Latin-1, only the low byte of the char counts.
func (e *emitter) indexOfChar(el element) {
	const text, char, from, to, sought = asm.R0, asm.R1, asm.R2, asm.R3, asm.F1
	if el != bytes {
		e.refuseIf(asm.Above, char, asm.Imm(0xffff))
	}
	e.Sub(w32, places, to, from)
	e.locate(text, text, from, places, el)
	e.Shl(w64, places, places, asm.Imm(el.shift))
	e.search(search{
		prepare: func() { e.PackedFill(el.lane(), sought, char) },
		test: func() {
			e.loadAt(matches, text)
			e.Packed(asm.PackedEqual, el.lane(), matches, matches, sought)
		},
		found: func() {
			e.firstHit(text)
			e.answerIndex(from, text, el)
		},
		none: e.answerAbsent,
	})
}

// maxPattern bounds the work for one place of a text.
const maxPattern = 256

// indexOf is (byte[] text, int length, byte[] pattern, int count, int from). It compares the middle of the pattern only where both
// of its ends fit.
func (e *emitter) indexOf(inText, inPattern element) {
	const text, length, pattern, count, from = asm.R0, asm.R1, asm.R2, asm.R3, asm.R4
	const ends, last, start, i = length, count, asm.R5, asm.R10
	const firstChar, lastChar, lastMatches = asm.F1, asm.F2, asm.F3
	e.locate(pattern, pattern, asm.NoReg, count, inPattern)
	e.Sub(w64, last, count, asm.Imm(1))
	e.refuseIf(asm.AboveEq, last, asm.Imm(maxPattern))
	e.Sub(w32, places, length, from)
	e.locate(text, text, from, places, inText)
	e.Sub(w64, places, places, last)
	e.when(asm.Le, places, asm.Imm(0), e.answerAbsent)
	e.Shl(w64, places, places, asm.Imm(inText.shift))
	e.Lea(ends, inText.at(text, last))

	prepare := func() {
		e.Load(inPattern.unsigned(), spare, asm.At(pattern, 0))
		e.PackedFill(inText.lane(), firstChar, spare)
		e.Load(inPattern.unsigned(), spare, inPattern.at(pattern, last))
		e.PackedFill(inText.lane(), lastChar, spare)
	}
	test := func() {
		e.loadAt(matches, text)
		e.Packed(asm.PackedEqual, inText.lane(), matches, matches, firstChar)
		e.loadAt(lastMatches, ends)
		e.Packed(asm.PackedEqual, inText.lane(), lastMatches, lastMatches, lastChar)
		e.and(matches, matches, lastMatches)
	}
	verify := func() {
		differs := e.NewLabel()
		candidate := e.loop()
		e.firstHit(start)
		e.Add(w64, start, start, text)
		e.Mov(w32, i, asm.Imm(1))
		e.while(asm.Lt, i, last, func() {
			e.Load(inText.unsigned(), spare, inText.at(start, i))
			e.Load(inPattern.unsigned(), asm.Tmp, inPattern.at(pattern, i))
			e.Branch(w32, asm.Ne, spare, asm.Tmp, differs)
			e.advance(1, i)
		})
		e.Sub(w64, start, start, text)
		e.answerIndex(from, start, inText)
		e.Bind(differs)
		for range inText.size() {
			e.Sub(w32, spare, hits, asm.Imm(1))
			e.And(w32, hits, hits, spare)
		}
		e.Branch(w32, asm.Ne, hits, asm.Imm(0), candidate)
	}
	e.search(search{prepare: prepare, test: test, found: verify, none: e.answerAbsent})
}

// mismatch is (Object x, long xOffset, Object y, long yOffset, int count, int shift), whose caller has checked the ranges. It
// returns the index of the first element that differs, or else the complement of the number that it leaves to the caller.
func (e *emitter) mismatch() {
	const x, xOffset, y, yOffset, count, shift, other = asm.R0, asm.R1, asm.R2, asm.R3, asm.R4, asm.R5, asm.F1
	const word = 8
	e.Branch(w32, asm.Lt, count, asm.Imm(0), e.refuse)
	e.refuseIf(asm.Above, shift, asm.Imm(longs.shift))
	e.Add(w64, x, x, xOffset)
	e.Add(w64, y, y, yOffset)
	e.Shl(w64, places, count, shift)
	answerIndex := func() {
		e.Add(w64, hits, hits, offset)
		e.Shr(w64, hits, hits, shift)
		e.answer(hits)
	}

	e.useWide()
	e.when(asm.AboveEq, places, asm.Imm(e.PackedSize()), func() {
		differs := e.NewLabel()
		e.sweep(offset, places, runsTo, e.PackedSize(), func(asm.Label) {
			e.loadAt(matches, x)
			e.loadAt(other, y)
			e.xor(matches, matches, other)
			e.PackedBranchAny(matches, differs)
		})
		e.answer(asm.Imm(^0))
		e.Bind(differs)
		e.xor(other, other, other)
		e.PackedCompare(asm.Int8, asm.Ne, matches, matches, other)
		e.PackedMask(asm.Int8, hits, matches)
		e.TrailingZeros(w32, hits, hits)
		answerIndex()
	})

	e.useNarrow()
	differs := e.NewLabel()
	e.when(asm.AboveEq, places, asm.Imm(word), func() {
		e.sweep(offset, places, runsTo, word, func(asm.Label) {
			e.Load(asm.U64, hits, bytes.at(x, offset))
			e.Xor(w64, hits, hits, bytes.at(y, offset))
			e.Branch(w64, asm.Ne, hits, asm.Imm(0), differs)
		})
		e.answer(asm.Imm(^0))
	})
	e.Not(w32, count, count)
	e.answer(count)
	e.Bind(differs)
	e.TrailingZeros(w64, hits, hits)
	e.Shr(w32, hits, hits, asm.Imm(3))
	answerIndex()
}
