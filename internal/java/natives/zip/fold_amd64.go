package zip

import (
	"hash/crc32"

	"golang.org/x/sys/cpu"
)

// foldBlock is the number of bytes in four of AVX-512's registers.
const foldBlock = 256

// fold leaves in rest a block with the same CRC-32 as some whole ones, at least two. Each 16 bytes are replaced by their product
// with a power of x, a block further on. register is that of the check, which is added to the first bytes.
//
//go:noescape
func fold(rest *[foldBlock]byte, register uint32, blocks []byte)

// updateIEEE is twice as fast as package crc32 for long inputs, where that waits for one register.
func updateIEEE(sum uint32, p []byte) uint32 {
	if len(p) >= 4*foldBlock && cpu.X86.HasAVX512F && cpu.X86.HasAVX512VPCLMULQDQ {
		var rest [foldBlock]byte
		whole := len(p) &^ (foldBlock - 1)
		fold(&rest, ^sum, p[:whole])
		sum, p = crc32.Update(^uint32(0), crc32.IEEETable, rest[:]), p[whole:]
	}
	return crc32.Update(sum, crc32.IEEETable, p)
}
