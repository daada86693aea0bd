// Package zstream gives compress/flate the shape of zlib's streams, which java.util.zip is built on: the caller offers
// some input and some room, and learns how much of each was used.
package zstream

import (
	"hash"
	"hash/adler32"
)

// Progress is what one call has done.
type Progress struct {
	Read, Written int
	// Finished says that the stream has ended and all its output is handed out.
	Finished bool
	// NeedsDictionary says that an Inflater waits for SetDictionary.
	NeedsDictionary bool
}

// The zlib header (RFC 1950) is a big-endian 16-bit multiple of headerModulus.
const (
	headerModulus = 31
	methodDeflate = 8
	maxWindowCode = 7
	hasDictionary = 1 << 5
)

// A checksum is the Adler-32 of a stream's data, or that of its dictionary while the data has not begun.
type checksum struct {
	data       hash.Hash32
	dictionary uint32
	preset     bool
}

func newChecksum() checksum { return checksum{data: adler32.New()} }

// Adler returns the checksum so far. That of a raw stream stays 1.
func (c *checksum) Adler() uint32 {
	if c.preset {
		return c.dictionary
	}
	return c.data.Sum32()
}

// Then returns the progress of this call and the next together.
func (p Progress) Then(next Progress) Progress {
	next.Read, next.Written = p.Read+next.Read, p.Written+next.Written
	return next
}
