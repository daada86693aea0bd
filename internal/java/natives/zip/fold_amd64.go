package zip

import "golang.org/x/sys/cpu"

func canFold() bool { return cpu.X86.HasAVX512F && cpu.X86.HasAVX512VPCLMULQDQ }

// fold leaves in rest a block with the same check as some whole ones, at least two. Each 16 bytes are replaced by their product
// with a power of x, a block further on. register is that of the check, which is added to the first bytes.
//
//go:noescape
func fold(rest *[foldBlock]byte, register uint32, blocks []byte, factors *[2]uint64)
