package kernel

import (
	"errors"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/stubs"
	"github.com/jitvm/jitvm/vmiface"
)

// The leaves of the modes are (mode, byte[] in, int from, int count, byte[] out, int to), and return the count. They change the
// mode's state, so they refuse only before they begin.
const (
	mode, in, inFrom, inLeft, out, outFrom = asm.R0, asm.R1, asm.R2, asm.R3, asm.R4, asm.R5
	// The keys of the rounds lie in the thread's argument words, in the order of their use. keysEnd is the offset of the last.
	keysEnd, keyAt, inCount = asm.R6, asm.R7, asm.R8
	roundKey, loaded        = asm.F13, asm.F14

	// maxCiphered is the number of bytes that a leaf does without a sync point.
	maxCiphered = 1 << 20
	// abreast is the number of blocks that keeps the processor's pipeline full.
	abreast = 8
)

// scratchVector returns a place in the thread's argument words.
func scratchVector(i int) asm.Mem { return stubs.ArgWord(i * vector / layout.WordSize) }

// stageKeys copies the keys from a cipher, whose register it clobbers. The library holds them as big-endian ints, and for
// decryption has the last key first.
func (e *emitter) stageKeys(cipher asm.Reg, class *vmiface.Class, direction asm.AESRound) {
	const leastInts, mostInts, swap = 44, 60, loaded
	keys := cipher
	stage := func(to, from asm.Mem) {
		e.VLoad(roundKey, from)
		e.PackedShuffle(roundKey, roundKey, swap)
		e.VStore(to, roundKey)
	}
	e.Load(asm.U64, keys, e.field(cipher, class, "K", "[I"))
	e.length(keysEnd, keys)
	e.refuseIf(asm.Below, keysEnd, asm.Imm(leastInts))
	e.refuseIf(asm.Above, keysEnd, asm.Imm(mostInts))
	e.Shr(w32, keysEnd, keysEnd, asm.Imm(2))
	e.Shl(w32, keysEnd, keysEnd, asm.Imm(4))
	e.advance(-vector, keysEnd)
	e.advance(layout.ArrayElements, keys)
	e.constant(swap, func(i int) int { return i ^ 3 })
	if direction == asm.AESDecrypt {
		stage(stagedKey(keysEnd), asm.At(keys, 0))
		e.advance(vector, keys)
	} else {
		stage(stagedKey(keysEnd), bytes.at(keys, keysEnd))
	}
	e.Mov(w32, keyAt, asm.Imm(0))
	e.while(asm.Ne, keyAt, keysEnd, func() {
		stage(stagedKey(keyAt), bytes.at(keys, keyAt))
		e.advance(vector, keyAt)
	})
}

func stagedKey(offset asm.Reg) asm.Mem {
	m := scratchVector(0)
	m.Index = offset
	return m
}

// rounds ciphers the blocks in the first few registers.
func (e *emitter) rounds(blocks asm.FReg, direction asm.AESRound) {
	each := func(round asm.AESRound, key asm.Mem) {
		e.VLoad(roundKey, key)
		for block := range blocks {
			e.AES(round, block, block, roundKey)
		}
	}
	e.VLoad(roundKey, scratchVector(0))
	for block := range blocks {
		e.xor(block, block, roundKey)
	}
	e.Mov(w32, keyAt, asm.Imm(vector))
	e.while(asm.Ne, keyAt, keysEnd, func() {
		each(direction, stagedKey(keyAt))
		e.advance(vector, keyAt)
	})
	last := asm.AESEncryptLast
	if direction == asm.AESDecrypt {
		last = asm.AESDecryptLast
	}
	each(last, stagedKey(keysEnd))
}

// cipherBlock is (AESCrypt, byte[] in, int from, byte[] out, int to).
func (e *emitter) cipherBlock(direction asm.AESRound) {
	const cipher, out, outFrom = asm.R0, asm.R3, asm.R4
	e.useNarrow()
	e.locate(in, in, inFrom, asm.Imm(vector), bytes)
	e.locate(out, out, outFrom, asm.Imm(vector), bytes)
	e.stageKeys(cipher, e.method.Class(), direction)
	e.cipherInput(1, direction)
	e.VStore(asm.At(out, 0), asm.F0)
	e.done()
}

// startMode refuses a mode whose cipher is not AES, and an output that would overwrite input yet to be read. It frees inFrom and
// outFrom.
func (e *emitter) startMode(direction asm.AESRound) {
	const cipher = inFrom
	e.useNarrow()
	e.refuseIf(asm.Above, inLeft, asm.Imm(maxCiphered))
	e.Mov(w32, inCount, inLeft)
	e.locate(in, in, inFrom, inLeft, bytes)
	e.locate(out, out, outFrom, inLeft, bytes)
	e.Sub(w64, spare, out, in)
	e.when(asm.Ne, spare, asm.Imm(0), func() { e.refuseIf(asm.Below, spare, inLeft) })

	class := e.libraryClass(aesCrypt)
	if class == nil {
		e.Fail(errors.New("AES has not been used"))
		return
	}
	e.Load(asm.U64, cipher, e.field(mode, e.method.Class(), "embeddedCipher", "L"+ciphers+"SymmetricCipher;"))
	e.refuseIf(asm.Eq, cipher, asm.Imm(0))
	e.BranchMem(asm.U32, asm.Ne, asm.At(cipher, layout.ObjectClass), asm.Imm(class.ID()), e.refuse)
	e.stageKeys(cipher, class, direction)
}

// blockOfMode sets dst to the address of the block that the mode keeps in a field.
func (e *emitter) blockOfMode(dst asm.Reg, name string) {
	e.Load(asm.U64, dst, e.field(mode, e.method.Class(), name, "[B"))
	e.locate(dst, dst, asm.NoReg, asm.Imm(vector), bytes)
}

func (e *emitter) proceed(n int) {
	e.advance(n, in, out)
	e.advance(-n, inLeft)
}

func blockAt(base asm.Reg, block asm.FReg) asm.Mem { return asm.At(base, int(block)*vector) }

// eachBlock has cipher leave the output of the next few blocks in the first registers, until no whole block is left.
func (e *emitter) eachBlock(cipher func(blocks asm.FReg)) {
	for _, blocks := range []asm.FReg{abreast, 1} {
		e.while(asm.AboveEq, inLeft, asm.Imm(blocks)*vector, func() {
			cipher(blocks)
			for block := range blocks {
				e.VStore(blockAt(out, block), block)
			}
			e.proceed(int(blocks) * vector)
		})
	}
}

func (e *emitter) cipherInput(blocks asm.FReg, direction asm.AESRound) {
	for block := range blocks {
		e.VLoad(block, blockAt(in, block))
	}
	e.rounds(blocks, direction)
}

// codeBook ciphers each block by itself.
func (e *emitter) codeBook(direction asm.AESRound) {
	e.startMode(direction)
	e.eachBlock(func(blocks asm.FReg) { e.cipherInput(blocks, direction) })
	e.answer(inCount)
}

// counterMode adds the encryptions of a counter to the input. The mode keeps the latest, and the number of its bytes that are used.
func (e *emitter) counterMode() {
	const counter, stream, high, low, used = inFrom, outFrom, asm.R9, asm.R10, keyAt
	usedField := e.field(mode, e.method.Class(), "used", "I")
	e.startMode(asm.AESEncrypt)
	e.blockOfMode(counter, "counter")
	e.blockOfMode(stream, "encryptedCounter")
	e.Load(asm.U32, used, usedField)
	e.refuseIf(asm.Above, used, asm.Imm(vector))
	for i, half := range []asm.Reg{high, low} {
		e.Load(asm.U64, half, asm.At(counter, 8*i))
		e.ByteSwap(w64, half, half)
	}

	useUp := func() {
		exhausted := e.NewLabel()
		e.while(asm.Ne, inLeft, asm.Imm(0), func() {
			e.Branch(w32, asm.Eq, used, asm.Imm(vector), exhausted)
			e.Load(asm.U8, spare, asm.At(in, 0))
			e.Load(asm.U8, asm.Tmp, bytes.at(stream, used))
			e.Xor(w32, spare, spare, asm.Tmp)
			e.Store(asm.U8, asm.At(out, 0), spare)
			e.advance(1, used)
			e.proceed(1)
		})
		e.Bind(exhausted)
		e.Store(asm.U32, usedField, used)
	}
	encryptCounter := func(blocks asm.FReg) {
		for block := range blocks {
			noCarry := e.NewLabel()
			e.ByteSwap(w64, spare, high)
			e.FFromBits(w64, block, spare)
			e.ByteSwap(w64, spare, low)
			e.PackedInsert(asm.Int64, block, 1, spare)
			e.AddBranch(w64, asm.NoUOverflow, low, low, asm.Imm(1), noCarry)
			e.advance(1, high)
			e.Bind(noCarry)
		}
		e.rounds(blocks, asm.AESEncrypt)
	}
	useUp()
	e.eachBlock(func(blocks asm.FReg) {
		encryptCounter(blocks)
		for block := range blocks {
			e.xorWith(block, blockAt(in, block), loaded)
		}
	})
	e.when(asm.Ne, inLeft, asm.Imm(0), func() {
		encryptCounter(1)
		e.VStore(asm.At(stream, 0), asm.F0)
		e.Mov(w32, used, asm.Imm(0))
		useUp()
	})
	for i, half := range []asm.Reg{high, low} {
		e.ByteSwap(w64, half, half)
		e.Store(asm.U64, asm.At(counter, 8*i), half)
	}
	e.answer(inCount)
}

// chained is the block of ciphertext before the next one.
const chained = asm.F12

// chain runs the body of cipher block chaining, and keeps the mode's last block.
func (e *emitter) chain(direction asm.AESRound, body func()) {
	const last = inFrom
	e.BranchTest(w32, asm.Ne, inLeft, asm.Imm(vector-1), e.refuse)
	e.startMode(direction)
	e.blockOfMode(last, "r")
	e.VLoad(chained, asm.At(last, 0))
	body()
	e.VStore(asm.At(last, 0), chained)
	e.answer(inCount)
}

func (e *emitter) encryptChained() {
	e.chain(asm.AESEncrypt, func() {
		e.while(asm.Ne, inLeft, asm.Imm(0), func() {
			e.VLoad(asm.F0, asm.At(in, 0))
			e.xor(asm.F0, asm.F0, chained)
			e.rounds(1, asm.AESEncrypt)
			e.VStore(asm.At(out, 0), asm.F0)
			e.FMov(chained, asm.F0)
			e.proceed(vector)
		})
	})
}

func (e *emitter) decryptChained() {
	e.refuseIf(asm.Eq, in, out) // the library reads a block again after it has written one
	e.chain(asm.AESDecrypt, func() {
		e.eachBlock(func(blocks asm.FReg) {
			e.cipherInput(blocks, asm.AESDecrypt)
			for block := range blocks {
				e.xor(block, block, chained)
				e.VLoad(chained, blockAt(in, block))
			}
		})
	})
}
