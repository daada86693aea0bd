package natives

import (
	"io"
	"sync"

	"github.com/jitvm/jitvm/vmiface"
)

const inputChunk = 8 << 10

// standardStreams stands between Java's threads and the embedder's reader and writers.
type standardStreams struct {
	writing sync.Mutex // one lock, because both outputs may be the same writer

	mu      sync.Mutex
	unread  []byte
	failure error             // that follows unread
	readers []*vmiface.Thread // waiting for the Read in progress
}

func (s *standardStreams) write(t *vmiface.Thread, w io.Writer, data []byte) (err error) {
	if w == nil {
		return nil
	}
	t.Blocking(func() {
		s.writing.Lock()
		defer s.writing.Unlock()
		_, err = w.Write(data)
	})
	return err
}

// poll takes the input that has arrived. If there is none, t is woken when there may be. Another goroutine does the
// reading, so that a thread which waits for input can be cancelled.
func (s *standardStreams) poll(t *vmiface.Thread, r io.Reader, buffer []byte) (n int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case r == nil:
		err = io.EOF
	case len(s.unread) > 0:
		n = copy(buffer, s.unread)
		s.unread = s.unread[n:]
	case s.failure != nil:
		err, s.failure = s.failure, nil
	default:
		if s.readers = append(s.readers, t); len(s.readers) == 1 {
			go s.fill(r)
		}
	}
	return n, err
}

func (s *standardStreams) fill(r io.Reader) {
	chunk := make([]byte, inputChunk)
	n, err := r.Read(chunk)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range s.readers {
		t.Wake()
	}
	s.unread, s.failure, s.readers = chunk[:n], err, nil
}
