package zip

import (
	"hash/crc32"
	"sync"
)

// foldBlock is the number of bytes in four of AVX-512's registers.
const foldBlock = 256

// A polynomial defines a cyclic redundancy check.
type polynomial struct {
	reversed uint32
	// factors are the remainders of x**2079 and x**2015, reversed too. They move the halves of 16 bytes on by a block.
	factors [2]uint64
}

var (
	ieee       = polynomial{crc32.IEEE, [2]uint64{0xce3371cb, 0xe95c1271}}
	castagnoli = polynomial{crc32.Castagnoli, [2]uint64{0xdcb17aa4, 0xb9e02b86}}
)

// update is crc32.Update. Where the processor can fold, it is twice as fast for long inputs.
func (p *polynomial) update(sum uint32, data []byte) uint32 {
	table := crc32.MakeTable(p.reversed)
	if len(data) >= 4*foldBlock && canFold() {
		whole := len(data) &^ (foldBlock - 1)
		rest := spareBlocks.Get().(*[foldBlock]byte)
		defer spareBlocks.Put(rest)
		fold(rest, ^sum, data[:whole], &p.factors)
		sum, data = crc32.Update(^uint32(0), table, rest[:]), data[whole:]
	}
	return crc32.Update(sum, table, data)
}

// spareBlocks saves an allocation, since what package crc32 is given escapes.
var spareBlocks = sync.Pool{New: func() any { return new([foldBlock]byte) }}
