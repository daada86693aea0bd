package zstream

import (
	"bytes"
	"encoding/binary"
	"hash"
	"hash/adler32"
	"sync"

	"github.com/klauspost/compress/flate"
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

// inputStep bounds how far a Deflater reads ahead of the room for its output.
const inputStep = 64 << 10

// spareEncoders holds encoders by level, since each takes about a megabyte.
var spareEncoders [flate.BestCompression - flate.HuffmanOnly + 1]sync.Pool

// A Deflater compresses one stream at a time. Its encoder writes to memory, which cannot fail.
type Deflater struct {
	raw    bool
	params Params

	checksum   hash.Hash32 // of the dictionary until the stream has begun, and then of the data
	dictionary window      // that the encoder has yet to see

	begun     bool
	unflushed bool  // the encoder holds input
	lastFlush Flush // which no weaker or equal one repeats unless input comes between
	encoder   *flate.Writer
	level     int    // of the encoder
	held      []byte // the input so far, while there is no encoder and little input
	pending   bytes.Buffer
}

// NewDeflater returns a Deflater of raw deflate streams, or of those with zlib's header and checksum.
func NewDeflater(params Params, raw bool) *Deflater {
	return &Deflater{raw: raw, params: params, checksum: adler32.New()}
}

// Reset prepares for another stream.
func (z *Deflater) Reset() {
	z.dropEncoder()
	*z = *NewDeflater(z.params, z.raw)
}

// Adler returns the checksum of the input so far, or that of the dictionary before the stream has begun. A raw
// stream's stays 1.
func (z *Deflater) Adler() uint32 { return z.checksum.Sum32() }

// SetDictionary adds to the dictionary. It reports whether the stream can take one, which only a raw one can once it
// has begun.
func (z *Deflater) SetDictionary(dictionary []byte) bool {
	if z.begun && !z.raw {
		return false
	}
	z.endBlock()
	z.dropEncoder()
	z.dictionary.add(dictionary)
	z.sum(dictionary)
	return true
}

// EndsBlock reports whether a change to these params ends a block. The input offered until then belongs to that block.
func (z *Deflater) EndsBlock(params Params) bool {
	return z.begun && (params.method() != z.params.method() || params.Strategy != z.params.Strategy)
}

// SetParams changes how the input that follows is compressed. It does not begin the stream.
func (z *Deflater) SetParams(params Params) {
	changesEncoder := params.encoderLevel() != z.params.encoderLevel()
	if changesEncoder || z.EndsBlock(params) {
		z.endBlock()
	}
	if changesEncoder {
		z.dropEncoder()
	}
	z.params = params
}

// Deflate compresses from in to out. Without room it does nothing.
func (z *Deflater) Deflate(in, out []byte, flush Flush) (p Progress) {
	if len(out) == 0 {
		return p
	}
	if !z.begun {
		z.begin()
	}
	for {
		n, _ := z.pending.Read(out[p.Written:])
		p.Written += n
		switch {
		case z.lastFlush == Finish:
			p.Finished = z.pending.Len() == 0
			return p
		case z.pending.Len() > 0:
			return p
		case p.Read < len(in):
			step := in[p.Read:min(len(in), p.Read+inputStep)]
			z.write(step)
			p.Read += len(step)
		case flush > z.lastFlush:
			z.flush(flush)
		default:
			z.lastFlush = flush
			return p
		}
	}
}

// begin writes the header.
func (z *Deflater) begin() {
	z.begun = true
	if z.raw {
		return
	}
	header := maxWindowCode<<12 | methodDeflate<<8 | z.params.effort()<<6
	var dictionaryID []byte
	if len(z.dictionary) > 0 {
		header |= hasDictionary
		dictionaryID = z.checksum.Sum(nil)
	}
	header += headerModulus - header%headerModulus
	z.pending.Write(binary.BigEndian.AppendUint16(nil, header))
	z.pending.Write(dictionaryID)
	z.checksum.Reset()
}

func (z *Deflater) write(p []byte) {
	if z.encoder == nil && len(z.held)+len(p) <= shortMessage {
		z.held = append(z.held, p...)
	} else {
		z.writer(z.params.encoderLevel()).Write(p)
	}
	z.sum(p)
	z.unflushed, z.lastFlush = true, NoFlush
}

func (z *Deflater) sum(p []byte) {
	if !z.raw {
		z.checksum.Write(p)
	}
}

func (z *Deflater) flush(flush Flush) {
	if flush == Finish {
		z.writer(z.params.levelForWhole(len(z.held))).Close()
	} else {
		z.writer(z.params.encoderLevel()).Flush()
	}
	if flush == Finish && !z.raw {
		z.pending.Write(z.checksum.Sum(nil))
	}
	if flush != SyncFlush {
		z.dropEncoder()
	}
	z.unflushed, z.lastFlush = false, flush
}

// endBlock stops at a whole byte, so that a fresh encoder can go on.
func (z *Deflater) endBlock() {
	if z.unflushed {
		z.writer(z.params.encoderLevel()).Flush()
		z.unflushed = false
	}
}

func (z *Deflater) spares() *sync.Pool { return &spareEncoders[z.level-flate.HuffmanOnly] }

func (z *Deflater) dropEncoder() {
	if z.encoder != nil {
		z.spares().Put(z.encoder)
		z.encoder = nil
	}
}

// writer returns the encoder. A new one has the given level, and takes the input that is held.
func (z *Deflater) writer(level int) *flate.Writer {
	if z.encoder != nil {
		return z.encoder
	}
	z.level = level
	z.encoder, _ = z.spares().Get().(*flate.Writer)
	if z.encoder == nil {
		z.encoder, _ = flate.NewWriter(nil, level) // fails only for params that are not Valid
	}
	z.encoder.ResetDict(&z.pending, tail(z.dictionary, windowSize))
	z.encoder.Write(z.held)
	z.dictionary, z.held = nil, nil
	return z.encoder
}
