package asm

// An AESRound is a kind of round of the cipher of FIPS 197. Decryption is that of its equivalent inverse cipher.
type AESRound uint8

// The rounds. The last of a block does not mix the columns.
const (
	AESEncrypt AESRound = iota
	AESEncryptLast
	AESDecrypt
	AESDecryptLast
)

// AES sets dst to the 16 bytes of state after one round, which ends by adding key. It needs [FeatureAES].
func (a *Assembler) AES(round AESRound, dst, state, key FReg) {
	if a.check("AES").known("round", uint8(round), uint8(AESDecryptLast)).feature(FeatureAES).fregs(dst, state, key).ok() {
		a.target.aes(round, dst, state, key)
	}
}
