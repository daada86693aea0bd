package zip

import (
	"hash/adler32"
	"hash/crc32"
	"slices"

	"github.com/jitvm/jitvm/internal/java/natives/bind"
	"github.com/jitvm/jitvm/internal/runtime/mem"
)

func crc32Table() bind.Table {
	crc := checksum(ieee.update)
	return bind.Table{"update": crc32OfByte, "updateBytes0": crc.overArray, "updateByteBuffer0": crc.overBuffer}
}

func crc32OfByte(sum, b uint32) uint32 {
	register := ^sum
	return ^(crc32.IEEETable[byte(register^b)] ^ register>>8)
}

// crc32CTable takes the place of bytecode, which has the index of the end for a length, and inverts nothing.
func crc32CTable() bind.Table {
	crc := checksum(func(sum uint32, p []byte) uint32 { return ^castagnoli.update(^sum, p) })
	return bind.Table{
		"updateBytes": func(env bind.Env, sum uint32, data array, offset, end int32) (uint32, error) {
			region, err := data.Region(env, offset, max(end, offset)-offset)
			if err != nil {
				return 0, err
			}
			return crc.over(env, sum, region)
		},
		"updateDirectByteBuffer": func(env bind.Env, sum uint32, data mem.Addr, offset, end int32) (uint32, error) {
			return crc.overBuffer(env, sum, data, offset, max(end, offset)-offset)
		},
	}
}

func adler32Table() bind.Table {
	adler := checksum(func(sum uint32, p []byte) uint32 { return joinAdler(sum, adler32.Checksum(p), len(p)) })
	return bind.Table{"update": adler32OfByte, "updateBytes": adler.overArray, "updateByteBuffer": adler.overBuffer}
}

func adler32OfByte(sum, b uint32) uint32 {
	half := b&0xFF + 1 // both halves of a lone byte's sum
	return joinAdler(sum, half<<16|half, 1)
}

// joinAdler returns the Adler-32 of two pieces from that of each, since hash/adler32 cannot resume from a sum. The low
// half is one plus the bytes, and the high half adds up the low half after each byte (RFC 1950).
func joinAdler(first, second uint32, secondLength int) uint32 {
	const modulus = 65521
	carried := uint64(first&0xFFFF) + modulus - 1
	low := (carried + uint64(second&0xFFFF)) % modulus
	high := (carried*uint64(secondLength) + uint64(first>>16+second>>16)) % modulus
	return uint32(high<<16 | low)
}

// A checksum returns a sum after some more bytes.
type checksum func(sum uint32, p []byte) uint32

func (update checksum) overArray(env bind.Env, sum uint32, data array, offset, length int32) (uint32, error) {
	return update.over(env, sum, part(data, offset, length))
}

func (update checksum) overBuffer(env bind.Env, sum uint32, data mem.Addr, offset, length int32) (uint32, error) {
	return update.over(env, sum, direct(data.Add(int(offset)), length))
}

func (update checksum) over(env bind.Env, sum uint32, data []byte) (uint32, error) {
	for piece := range slices.Chunk(data, step) {
		if err := env.Poll(); err != nil {
			return 0, err
		}
		sum = update(sum, piece)
	}
	return sum, nil
}
