package zstream

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"hash/adler32"
	"slices"
	"sync"
)

// A Flush says how much a Deflater gives out once it has read its input. The values are zlib's.
type Flush int

// The flushes.
const (
	NoFlush   Flush = 0
	SyncFlush Flush = 2 // everything so far
	FullFlush Flush = 3 // and later output depends on none of it
	Finish    Flush = 4
)

// A Level is one of compress/flate's.
type Level int

// inputStep bounds how far a Deflater reads ahead of the room for its output.
const inputStep = 64 << 10

// spareEncoders holds encoders by level, since each takes most of a megabyte.
var spareEncoders [flate.BestCompression - flate.HuffmanOnly + 1]sync.Pool

// A Deflater compresses one stream at a time. Its encoder writes to memory, which cannot fail.
type Deflater struct {
	raw   bool
	level Level
	checksum
	dictionary []byte // that the encoder has yet to see

	begun   bool
	flushed Flush // the strongest since the last input
	encoder *flate.Writer
	pending bytes.Buffer
}

// NewDeflater returns a Deflater of raw deflate streams, or of those with zlib's header and checksum.
func NewDeflater(level Level, raw bool) *Deflater {
	return &Deflater{raw: raw, level: level, checksum: newChecksum()}
}

// Valid reports whether there is such a level.
func (l Level) Valid() bool { return flate.HuffmanOnly <= l && l <= flate.BestCompression }

// Reset prepares for another stream.
func (z *Deflater) Reset() {
	z.dropEncoder()
	*z = *NewDeflater(z.level, z.raw)
}

// SetLevel changes the level for the input that follows.
func (z *Deflater) SetLevel(level Level) {
	if level != z.level {
		z.endHistory()
		z.level = level
	}
}

// SetDictionary reports whether the stream can take a dictionary, which only a raw one can once it has begun.
func (z *Deflater) SetDictionary(dictionary []byte) bool {
	if z.begun && !z.raw {
		return false
	}
	z.endHistory()
	if z.dictionary = slices.Clone(dictionary); !z.raw {
		z.checksum.dictionary, z.preset = adler32.Checksum(dictionary), len(dictionary) > 0
	}
	return true
}

// Deflate compresses from in to out.
func (z *Deflater) Deflate(in, out []byte, flush Flush) (p Progress) {
	if !z.begun {
		z.begin()
	}
	for {
		n, _ := z.pending.Read(out[p.Written:])
		switch p.Written += n; {
		case z.flushed == Finish || p.Written == len(out):
			p.Finished = z.flushed == Finish && z.pending.Len() == 0
			return p
		case p.Read < len(in):
			step := in[p.Read:min(len(in), p.Read+inputStep)]
			if z.writer().Write(step); !z.raw {
				z.data.Write(step)
			}
			p.Read, z.flushed = p.Read+len(step), NoFlush
		case flush > z.flushed:
			z.flush(flush)
		default:
			return p
		}
	}
}

func (z *Deflater) begin() {
	if z.begun = true; z.raw {
		return
	}
	header := uint16(maxWindowCode<<12 | methodDeflate<<8)
	switch {
	case z.level == flate.DefaultCompression || z.level == 6:
		header |= 2 << 6
	case z.level > 6:
		header |= 3 << 6
	case z.level > flate.BestSpeed:
		header |= 1 << 6
	}
	if z.preset {
		header |= hasDictionary
	}
	binary.Write(&z.pending, binary.BigEndian, header+headerModulus-header%headerModulus)
	if z.preset {
		binary.Write(&z.pending, binary.BigEndian, z.checksum.dictionary)
	}
	z.preset = false
}

func (z *Deflater) flush(flush Flush) {
	if flush != Finish {
		z.writer().Flush()
	} else if z.writer().Close(); !z.raw {
		binary.Write(&z.pending, binary.BigEndian, z.data.Sum32())
	}
	if z.flushed = flush; flush != SyncFlush {
		z.dropEncoder()
	}
}

// endHistory ends the block in progress, so that a fresh encoder can go on.
func (z *Deflater) endHistory() {
	if z.encoder != nil && z.flushed == NoFlush {
		z.encoder.Flush()
	}
	z.dropEncoder()
}

func (z *Deflater) dropEncoder() {
	if z.encoder != nil {
		spareEncoders[z.level-flate.HuffmanOnly].Put(z.encoder)
		z.encoder = nil
	}
}

func (z *Deflater) writer() *flate.Writer {
	if z.encoder != nil {
		return z.encoder
	}
	if z.encoder, _ = spareEncoders[z.level-flate.HuffmanOnly].Get().(*flate.Writer); z.encoder != nil {
		z.encoder.Reset(&z.pending)
	} else {
		z.encoder, _ = flate.NewWriter(&z.pending, int(z.level)) // fails only for a level that is not Valid
	}
	// A dictionary is history whose own output is left out.
	if length := z.pending.Len(); z.dictionary != nil {
		z.encoder.Write(z.dictionary)
		z.encoder.Flush()
		z.pending.Truncate(length)
		z.dictionary = nil
	}
	return z.encoder
}
