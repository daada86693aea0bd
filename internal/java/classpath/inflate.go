package classpath

import (
	"io"
	"sync"

	"github.com/jitvm/jitvm/internal/host/zstream"
)

// An inflater reads a deflated entry of a jar. It decodes straight into the caller's buffer, which takes a third of the time
// that package flate does.
type inflater struct {
	stream   *zstream.Inflater
	source   io.Reader // nil once it is closed
	buffer   [16 << 10]byte
	input    []byte // the unread part of buffer
	finished bool
}

var inflaters = sync.Pool{New: func() any { return &inflater{stream: zstream.NewInflater(true)} }}

// inflate is a zip.Decompressor.
func inflate(source io.Reader) io.ReadCloser {
	z := inflaters.Get().(*inflater)
	z.stream.Reset()
	z.source, z.input, z.finished = source, nil, false
	return z
}

func (z *inflater) Read(out []byte) (int, error) {
	for !z.finished && len(out) > 0 {
		p, err := z.stream.Inflate(z.input, out)
		z.input, z.finished = z.input[p.Read:], p.Finished
		if p.Written > 0 || err != nil {
			return p.Written, err
		}
		if z.finished {
			break
		}
		n, err := io.ReadAtLeast(z.source, z.buffer[:], 1)
		if err == io.EOF {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return 0, err
		}
		z.input = z.buffer[:n]
	}
	if z.finished {
		return 0, io.EOF
	}
	return 0, nil
}

// Close must be called only once.
func (z *inflater) Close() error {
	z.source = nil
	inflaters.Put(z)
	return nil
}
