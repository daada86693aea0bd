package zstream

import (
	"compress/flate"
	"encoding/binary"
	"errors"
	"hash/adler32"
	"io"
	"slices"
	"sync"
)

// An Inflater decompresses one stream at a time. It must be Reset to let go of one that has not ended.
//
// compress/flate pulls its input, so it runs on a goroutine that takes turns with the caller: it hands the turn back
// when it has output, when it lacks input, and at the end.
type Inflater struct {
	raw bool
	checksum
	dictionary []byte

	resume chan bool // false abandons the stream; nil until it begins
	paused chan struct{}
	over   bool
	err    error

	input   []byte
	pending []byte // output for which there was no room
	held    bool   // a byte was read, but reported as unread
	buffers *buffers
}

type buffers struct {
	decoder io.ReadCloser
	output  [32 << 10]byte
}

var spareBuffers = sync.Pool{New: func() any { return new(buffers) }}

// The messages are zlib's, since programs show them.
var (
	errHeader    = errors.New("incorrect header check")
	errMethod    = errors.New("unknown compression method")
	errWindow    = errors.New("invalid window size")
	errData      = errors.New("invalid deflate data")
	errChecksum  = errors.New("incorrect data check")
	errAbandoned = errors.New("abandoned")
)

// NewInflater returns an Inflater of raw deflate streams, or of those with zlib's header and checksum.
func NewInflater(raw bool) *Inflater { return &Inflater{raw: raw, checksum: newChecksum()} }

// Reset prepares for another stream.
func (z *Inflater) Reset() {
	if z.resume != nil && !z.over {
		z.resume <- false
		<-z.paused
	}
	if z.buffers != nil {
		spareBuffers.Put(z.buffers)
	}
	*z = *NewInflater(z.raw)
}

// SetDictionary reports whether this is the dictionary that the stream waits for. A raw stream takes any before it begins.
func (z *Inflater) SetDictionary(dictionary []byte) bool {
	if z.raw && z.resume != nil || !z.raw && (!z.preset || adler32.Checksum(dictionary) != z.checksum.dictionary) {
		return false
	}
	z.dictionary, z.preset = slices.Clone(dictionary), false
	return true
}

// Inflate decompresses from in to out. It reads nothing past the end of the stream.
func (z *Inflater) Inflate(in, out []byte) (p Progress, err error) {
	if z.input = in; z.held && len(in) > 0 {
		z.input, z.held = in[1:], false
	}
	for starved := false; ; starved = len(z.pending) == 0 {
		n := copy(out[p.Written:], z.pending)
		if !z.raw {
			z.data.Write(z.pending[:n])
		}
		if p.Written, z.pending = p.Written+n, z.pending[n:]; len(z.pending) > 0 || z.over || z.preset || starved {
			break
		}
		z.step()
	}
	p.Read, z.input = len(in)-len(z.input), nil
	if len(z.pending) > 0 {
		// Callers take a lack of input to mean that the output has all been seen.
		if p.Read == len(in) && p.Read > 0 {
			p.Read, z.held = p.Read-1, true
		}
		return p, nil
	}
	p.Finished, p.NeedsDictionary = z.over && z.err == nil, z.preset
	return p, z.err
}

func (z *Inflater) step() {
	if z.resume != nil {
		z.resume <- true
	} else {
		z.resume, z.paused, z.buffers = make(chan bool), make(chan struct{}), spareBuffers.Get().(*buffers)
		go func() {
			z.err = z.decode()
			z.over = true
			z.paused <- struct{}{}
		}()
	}
	<-z.paused
}

// pause hands the turn to the caller.
func (z *Inflater) pause() error {
	z.paused <- struct{}{}
	if !<-z.resume {
		return errAbandoned
	}
	return nil
}

func (z *Inflater) decode() error {
	if z.raw {
		return z.decodeBlocks()
	}
	if err := z.decodeHeader(); err != nil {
		return err
	}
	if err := z.decodeBlocks(); err != nil {
		return err
	}
	if len(z.pending) > 0 {
		if err := z.pause(); err != nil {
			return err
		}
	}
	var sum uint32
	if err := binary.Read((*source)(z), binary.BigEndian, &sum); err != nil {
		return err
	}
	if sum != z.data.Sum32() {
		return errChecksum
	}
	return nil
}

func (z *Inflater) decodeHeader() error {
	var header uint16
	switch err := binary.Read((*source)(z), binary.BigEndian, &header); {
	case err != nil:
		return err
	case header%headerModulus != 0:
		return errHeader
	case header>>8&0xF != methodDeflate:
		return errMethod
	case header>>12 > maxWindowCode:
		return errWindow
	case header&hasDictionary == 0:
		return nil
	}
	if err := binary.Read((*source)(z), binary.BigEndian, &z.checksum.dictionary); err != nil {
		return err
	}
	z.preset = true
	return z.pause()
}

func (z *Inflater) decodeBlocks() error {
	b := z.buffers
	if b.decoder == nil {
		b.decoder = flate.NewReaderDict((*source)(z), z.dictionary)
	} else if err := b.decoder.(flate.Resetter).Reset((*source)(z), z.dictionary); err != nil {
		return err
	}
	for {
		n, err := b.decoder.Read(b.output[:])
		switch z.pending = b.output[:n]; {
		case err == io.EOF:
			return nil
		case err != nil:
			return errData
		case n > 0:
			if err := z.pause(); err != nil {
				return err
			}
		}
	}
}

// source is an Inflater's input. Because it has ReadByte, compress/flate takes no more of it than it needs.
type source Inflater

func (s *source) ReadByte() (byte, error) {
	for len(s.input) == 0 {
		if err := (*Inflater)(s).pause(); err != nil {
			return 0, err
		}
	}
	b := s.input[0]
	s.input = s.input[1:]
	return b, nil
}

func (s *source) Read(p []byte) (int, error) {
	for len(s.input) == 0 {
		if err := (*Inflater)(s).pause(); err != nil {
			return 0, err
		}
	}
	n := copy(p, s.input)
	s.input = s.input[n:]
	return n, nil
}
