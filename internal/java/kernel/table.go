package kernel

import (
	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/compiler/elementary"
)

const (
	digests  = "sun/security/provider/"
	ciphers  = "com/sun/crypto/provider/"
	aesCrypt = ciphers + "AESCrypt"

	ascii, latin1 = 0x7f, 0xff
)

// table has the methods of all releases. A line that fits no method of one is harmless.
var table = []struct {
	class   string
	kernels []kernel
}{
	// The compiler has an instruction for the first five, which gives other NaNs than the bytecode.
	{"java/lang/Math", []kernel{
		{"abs", "", native, nil},
		{"floor", "", native, nil},
		{"ceil", "", native, nil},
		{"rint", "", native, nil},
		{"fma", "", native, nil},
		{"exp", "(D)D", native | fused, func(e *emitter) { e.compute(elementary.EmitExp) }},
		{"log", "(D)D", native | fused, func(e *emitter) { e.compute(elementary.EmitLog) }},
		{"log10", "(D)D", native | fused, func(e *emitter) { e.compute(elementary.EmitLog10) }},
		{"pow", "(DD)D", native | fused, func(e *emitter) { e.compute(elementary.EmitPow) }},
		{"sin", "(D)D", native | fused, func(e *emitter) { e.compute(elementary.EmitSin) }},
		{"cos", "(D)D", native | fused, func(e *emitter) { e.compute(elementary.EmitCos) }},
		{"tan", "(D)D", native | fused, func(e *emitter) { e.compute(elementary.EmitTan) }},
	}},
	{"java/lang/StrictMath", []kernel{
		{"abs", "", native, nil},
		{"floor", "", native, nil},
		{"ceil", "", native, nil},
		{"rint", "", native, nil},
		{"fma", "", native, nil},
	}},
	// In a bundle, the library's image has a compression of its own.
	{"jdk/internal/jimage/decompressor/Decompressor", []kernel{
		{"decompressResource", "", native, nil},
	}},

	{"java/lang/StringCoding", []kernel{
		{"hasNegatives", "([BII)Z", packed, (*emitter).hasNegatives},
		{"countPositives", "([BII)I", packed, (*emitter).countPositives},
		{"implEncodeISOArray", "([BI[BII)I", packed | writes, func(e *emitter) { e.compress(charsInBytes, latin1) }},
		{"implEncodeAsciiArray", "([CI[BII)I", packed | writes, func(e *emitter) { e.compress(chars, ascii) }},
	}},
	{"sun/nio/cs/ISO_8859_1$Encoder", []kernel{
		{"implEncodeISOArray", "([CI[BII)I", packed | writes, func(e *emitter) { e.compress(chars, latin1) }},
	}},
	{"java/lang/StringLatin1", []kernel{
		{"inflate", "([BI[CII)V", packed | writes, func(e *emitter) { e.inflate(chars) }},
		{"inflate", "([BI[BII)V", packed | writes, func(e *emitter) { e.inflate(charsInBytes) }},
		{"indexOfChar", "([BIII)I", packed, func(e *emitter) { e.indexOfChar(bytes) }},
		{"indexOf", "([BI[BII)I", packed, func(e *emitter) { e.indexOf(bytes, bytes) }},
	}},
	{"java/lang/StringUTF16", []kernel{
		// Where these two stop early, release 17 returns 0. Its callers only compare the result with the length.
		{"compress", "([CI[BII)I", packed | writes, func(e *emitter) { e.compress(chars, latin1) }},
		{"compress", "([BI[BII)I", packed | writes, func(e *emitter) { e.compress(charsInBytes, latin1) }},
		{"getChars", "([BII[CI)V", packed | writes, (*emitter).getChars},
		{"indexOfChar", "([BIII)I", packed, func(e *emitter) { e.indexOfChar(charsInBytes) }},
		{"indexOfUnsafe", "([BI[BII)I", packed, func(e *emitter) { e.indexOf(charsInBytes, charsInBytes) }},
		{"indexOfLatin1Unsafe", "([BI[BII)I", packed, func(e *emitter) { e.indexOf(charsInBytes, bytes) }},
	}},
	{"jdk/internal/util/ArraysSupport", []kernel{
		{"vectorizedMismatch", "(Ljava/lang/Object;JLjava/lang/Object;JII)I", packed, (*emitter).mismatch},
	}},
	{"jdk/internal/misc/Unsafe", []kernel{
		{"copyMemory0", "(Ljava/lang/Object;JLjava/lang/Object;JJ)V", packed | writes, (*emitter).copyMemory},
		{"setMemory0", "(Ljava/lang/Object;JJB)V", packed | writes, (*emitter).setMemory},
	}},
	{"java/util/Base64$Encoder", []kernel{
		{"encodeBlock", "([BII[BIZ)V", packed | writes, (*emitter).encodeBase64},
	}},
	{"java/util/Base64$Decoder", []kernel{
		{"decodeBlock", "([BII[BIZZ)I", packed | writes, (*emitter).decodeBase64},
	}},

	{"java/util/zip/CRC32", []kernel{
		{"update", "(II)I", 0, (*emitter).crc32OfByte},
		{"updateBytes0", "(I[BII)I", packed, func(e *emitter) { e.crc32((*emitter).inArray) }},
		{"updateByteBuffer0", "(IJII)I", packed, func(e *emitter) { e.crc32((*emitter).atAddress) }},
	}},
	{"java/util/zip/CRC32C", []kernel{
		{"updateBytes", "(I[BII)I", native | packed | castagnoli, func(e *emitter) { e.crc32C((*emitter).inArray) }},
		{"updateDirectByteBuffer", "(IJII)I", native | packed | castagnoli, func(e *emitter) { e.crc32C((*emitter).atAddress) }},
	}},
	{"java/util/zip/Adler32", []kernel{
		{"update", "(II)I", 0, (*emitter).adler32OfByte},
		{"updateBytes", "(I[BII)I", packed, func(e *emitter) { e.adler32((*emitter).inArray) }},
		{"updateByteBuffer", "(IJII)I", packed, func(e *emitter) { e.adler32((*emitter).atAddress) }},
	}},

	{digests + "DigestBase", []kernel{{"implCompressMultiBlock0", "([BII)I", native | writes, (*emitter).digestBlocks}}},
	{digests + "MD5", []kernel{{"implCompress0", "([BI)V", native | writes, func(e *emitter) { e.digestBlock(&md5) }}}},
	{digests + "SHA", []kernel{{"implCompress0", "([BI)V", native | sha | writes, func(e *emitter) { e.digestBlock(&sha1) }}}},
	{digests + "SHA2", []kernel{{"implCompress0", "([BI)V", native | sha | writes, func(e *emitter) { e.digestBlock(&sha256) }}}},
	{digests + "SHA5", []kernel{{"implCompress0", "([BI)V", native, nil}}},

	{aesCrypt, []kernel{
		{"implEncryptBlock", "([BI[BI)V", packed | aes | writes, func(e *emitter) { e.cipherBlock(asm.AESEncrypt) }},
		{"implDecryptBlock", "([BI[BI)V", packed | aes | writes, func(e *emitter) { e.cipherBlock(asm.AESDecrypt) }},
	}},
	{ciphers + "ElectronicCodeBook", []kernel{
		{"implECBEncrypt", "([BII[BI)I", packed | aes | writes, func(e *emitter) { e.codeBook(asm.AESEncrypt) }},
		{"implECBDecrypt", "([BII[BI)I", packed | aes | writes, func(e *emitter) { e.codeBook(asm.AESDecrypt) }},
	}},
	{ciphers + "CounterMode", []kernel{
		{"implCrypt", "([BII[BI)I", packed | aes | writes, (*emitter).counterMode},
	}},
	{ciphers + "CipherBlockChaining", []kernel{
		{"implEncrypt", "([BII[BI)I", packed | aes | writes, (*emitter).encryptChained},
		{"implDecrypt", "([BII[BI)I", packed | aes | writes, (*emitter).decryptChained},
	}},
	{ciphers + "GHASH", []kernel{
		{"processBlock", "([BI[J[J)V", packed | carryless | writes, (*emitter).ghashBlock},
		{"processBlocks", "([BII[J[J)V", packed | carryless | writes, (*emitter).ghashBlocks},
	}},

	{"java/math/BigInteger", []kernel{
		{"implMultiplyToLen", "([II[II[I)[I", writes | multiplies, (*emitter).multiplyToLen},
		{"implSquareToLen", "([II[II)[I", writes, (*emitter).squareToLen},
		{"implMontgomeryMultiply", "([I[I[IIJ[I)[I", writes, (*emitter).montgomeryMultiply},
		{"implMontgomerySquare", "([I[IIJ[I)[I", writes, (*emitter).montgomerySquare},
		{"implMulAdd", "([I[IIII)I", writes, (*emitter).mulAdd},
	}},
}
