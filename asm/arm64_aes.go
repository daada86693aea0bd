package asm

const (
	neonZero              = 0x6f00e400
	neonAESE, neonAESD    = 0x4e284800, 0x4e285800
	neonAESMC, neonAESIMC = 0x4e286800, 0x4e287800
)

var neonAES = [...]struct{ substitute, mix uint32 }{
	AESEncrypt: {neonAESE, neonAESMC}, AESEncryptLast: {neonAESE, 0},
	AESDecrypt: {neonAESD, neonAESIMC}, AESDecryptLast: {neonAESD, 0},
}

// aes starts from zero, because the processor adds its two operands before it substitutes.
func (t arm64Target) aes(round AESRound, dst, state, key FReg) {
	const scratch = arm64FloatScratch
	t.neon(neonZero, scratch, 0, 0)
	t.neon(neonAES[round].substitute, scratch, uint32(state), 0)
	if mix := neonAES[round].mix; mix != 0 {
		t.neon(mix, scratch, uint32(scratch), 0)
	}
	t.packed(PackedXor, Int8, dst, scratch, key)
}
