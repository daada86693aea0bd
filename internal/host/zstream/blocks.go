package zstream

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"
)

// A decoder decodes the blocks of RFC 1951 straight into the caller's buffer.
//
// It is a machine whose steps each read whole items. A step that lacks the input for an item takes none of it, and runs
// again in the next call. As zlib does, it goes on when the buffer is full until it has decoded a byte that does not
// fit. So a stream ends in the call that gives its last byte, and input seldom runs out before the output that it holds.
type decoder struct {
	bitReader
	step func(*decoder) error

	out     []byte
	written int
	history window // what came before out

	last                bool // this block ends the stream
	literals, distances *code
	dynamic             dynamicHeader

	// What is decoded but not written: a literal, so many bytes of a stored block, or a match at a distance.
	literal          byte
	length, distance int
}

// These stop a call, but not the stream.
var (
	errNoInput = errors.New("more input is needed")
	errNoRoom  = errors.New("more room is needed")
)

// The messages are zlib's, since programs show them.
var (
	errBlockType    = errors.New("invalid block type")
	errStoredLength = errors.New("invalid stored block lengths")
	errLiteralCode  = errors.New("invalid literal/length code")
	errDistanceCode = errors.New("invalid distance code")
	errTooFar       = errors.New("invalid distance too far back")
)

// The alphabet of literals goes on with the end of a block and the lengths of matches. The fixed codes have two more
// symbols than either alphabet.
const (
	endOfBlock    = 256
	firstLength   = 257
	maxLiterals   = 286
	maxDistances  = 30
	fixedLiterals = maxLiterals + 2
)

// A span is the numbers that a symbol stands for: its base, plus the value of so many extra bits.
type span struct {
	base  uint16
	extra uint8
}

// The spans of RFC 1951, section 3.2.5.
var (
	lengthSpans = [maxLiterals - firstLength]span{
		{3, 0}, {4, 0}, {5, 0}, {6, 0}, {7, 0}, {8, 0}, {9, 0}, {10, 0}, {11, 1}, {13, 1}, {15, 1}, {17, 1},
		{19, 2}, {23, 2}, {27, 2}, {31, 2}, {35, 3}, {43, 3}, {51, 3}, {59, 3}, {67, 4}, {83, 4}, {99, 4}, {115, 4},
		{131, 5}, {163, 5}, {195, 5}, {227, 5}, {258, 0},
	}
	distanceSpans = [maxDistances]span{
		{1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 1}, {7, 1}, {9, 2}, {13, 2}, {17, 3}, {25, 3}, {33, 4}, {49, 4},
		{65, 5}, {97, 5}, {129, 6}, {193, 6}, {257, 7}, {385, 7}, {513, 8}, {769, 8}, {1025, 9}, {1537, 9},
		{2049, 10}, {3073, 10}, {4097, 11}, {6145, 11}, {8193, 12}, {12289, 12}, {16385, 13}, {24577, 13},
	}
)

// fixedCodes returns the codes of RFC 1951, section 3.2.6.
var fixedCodes = sync.OnceValues(func() (literals, distances *code) {
	run := func(length uint8, symbols int) []uint8 { return bytes.Repeat([]uint8{length}, symbols) }
	literals, distances = new(code), new(code)
	literals.build(slices.Concat(run(8, 144), run(9, 112), run(7, 24), run(8, 8)))
	distances.build(run(5, maxDistances+2))
	return literals, distances
})

func (d *decoder) reset() {
	d.bitReader, d.history, d.last = bitReader{}, d.history[:0], false
	d.step = (*decoder).readBlockHeader
}

// decode returns how much it wrote, and why it stopped: io.EOF after the last block.
func (d *decoder) decode(out []byte) (n int, err error) {
	d.out, d.written = out, 0
	for err == nil {
		err = d.step(d)
	}
	if err != io.EOF {
		d.history.add(out[:d.written])
	}
	d.out = nil
	return d.written, err
}

func (d *decoder) readBlockHeader() error {
	const stored, fixed, dynamic = 0, 1, 2
	if d.last {
		d.alignToByte()
		return io.EOF
	}
	if !d.has(3) {
		return errNoInput
	}
	d.last = d.take(1) == 1
	switch d.take(2) {
	case stored:
		d.alignToByte()
		d.step = (*decoder).readStoredLength
	case fixed:
		d.literals, d.distances = fixedCodes()
		d.step = (*decoder).readSymbols
	case dynamic:
		d.step = (*decoder).readAlphabetSizes
	default:
		return errBlockType
	}
	return nil
}

func (d *decoder) readStoredLength() error {
	if !d.has(32) {
		return errNoInput
	}
	length, complement := d.take(16), d.take(16)
	if length^complement != 0xFFFF {
		return errStoredLength
	}
	d.unread()
	d.length, d.step = length, (*decoder).copyStored
	return nil
}

func (d *decoder) copyStored() error {
	in := d.in[d.next:]
	n := copy(d.out[d.written:], in[:min(len(in), d.length)])
	d.next += n
	d.written += n
	d.length -= n
	switch {
	case d.length == 0:
		d.step = (*decoder).readBlockHeader
		return nil
	case n == len(in):
		return errNoInput
	}
	return errNoRoom
}

// readSymbols takes each item that readQuickly leaves.
func (d *decoder) readSymbols() error {
	for {
		d.readQuickly()
		if d.count < maxItemBits {
			d.refill()
		}
		e := d.literals.lookup(d.bits)
		switch symbol := e.symbol(); {
		case e.length() > d.count:
			return errNoInput
		case symbol < endOfBlock:
			d.drop(e.length())
			if d.written == len(d.out) {
				d.literal, d.step = byte(symbol), (*decoder).writeLiteral
				return errNoRoom
			}
			d.out[d.written] = byte(symbol)
			d.written++
		case symbol == endOfBlock:
			d.drop(e.length())
			d.step = (*decoder).readBlockHeader
			return nil
		case symbol >= maxLiterals:
			d.drop(e.length())
			return errLiteralCode
		default:
			if err := d.readMatch(e); err != nil {
				return err
			}
			if !d.copyNearMatch() {
				d.step = (*decoder).copyMatch
				return nil
			}
		}
	}
}

// readMatch takes a length, whose symbol has been looked up, and a distance.
func (d *decoder) readMatch(lengthEntry entry) error {
	length := lengthSpans[lengthEntry.symbol()-firstLength]
	lengthBits := lengthEntry.length() + uint(length.extra)
	distanceEntry := d.distances.lookup(d.bits >> (lengthBits & 63))
	var distance span
	if symbol := distanceEntry.symbol(); symbol < maxDistances {
		distance = distanceSpans[symbol]
	}
	if lengthBits+distanceEntry.length()+uint(distance.extra) > d.count {
		return errNoInput
	}
	d.drop(lengthEntry.length())
	d.length = int(length.base) + d.take(uint(length.extra))
	d.drop(distanceEntry.length())
	d.distance = int(distance.base) + d.take(uint(distance.extra))
	if d.distance == 0 {
		return errDistanceCode
	}
	return nil
}

func (d *decoder) writeLiteral() error {
	if d.written == len(d.out) {
		return errNoRoom
	}
	d.out[d.written] = d.literal
	d.written++
	d.step = (*decoder).readSymbols
	return nil
}

// copyNearMatch copies the usual match, which lies within the buffer and does not overlap itself.
func (d *decoder) copyNearMatch() bool {
	from, end := d.written-d.distance, d.written+d.length
	if from < 0 || end > len(d.out) || d.length > d.distance {
		return false
	}
	copy(d.out[d.written:end], d.out[from:])
	d.written = end
	return true
}

func (d *decoder) copyMatch() error {
	from := d.written - d.distance
	for d.length > 0 {
		room := d.out[d.written:min(len(d.out), d.written+d.length)]
		var n int
		switch {
		case len(room) == 0:
			return errNoRoom
		case -from > len(d.history):
			return errTooFar
		case from < 0:
			n = copy(room, tail(d.history, -from))
			from += n
		default:
			// A match that overlaps itself repeats, so each pass may copy twice as much from the same place.
			n = copy(room, d.out[from:d.written])
		}
		d.written += n
		d.length -= n
	}
	d.step = (*decoder).readSymbols
	return nil
}
