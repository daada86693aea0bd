package hostfs

import (
	"slices"

	"golang.org/x/sys/unix"
)

// pipeAtom is how much a pipe that poll calls writable takes without blocking.
const pipeAtom = 4096

// Read reads at least one byte, or none at the end of the file.
func (s *System) Read(t Thread, fd FD, p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	if f := s.acquireImmediate(fd); f != nil {
		defer f.release()
		return readNow(f.host, p)
	}
	fromChild := false
	n, err := s.transfer(t, fd, Input, func(f *file) (int, error) {
		if f.prompt {
			return readNow(f.host, p)
		}
		fromChild = f.toChild
		return detached(t, func() (int, error) { return f.read(p) })
	})
	// Whoever ends a child closes its pipes at once. A read in the kernel would outlast that, and find the end of the file.
	if fromChild && err == unix.EBADF {
		return 0, nil
	}
	return n, err
}

// Scatter is Read into several pieces.
func (s *System) Scatter(t Thread, fd FD, pieces [][]byte) (int, error) {
	pieces = skip(pieces, 0)
	if len(pieces) == 0 {
		return 0, nil
	}
	return s.transfer(t, fd, Input, func(f *file) (int, error) {
		if f.prompt {
			return readvNow(f.host, pieces)
		}
		joined := slices.Concat(pieces...)
		n, err := detached(t, func() (int, error) { return f.read(joined) })
		Spread(pieces, joined[:max(n, 0)])
		return n, err
	})
}

// Spread copies some bytes into one piece after another.
func Spread(pieces [][]byte, p []byte) {
	for _, piece := range pieces {
		p = p[copy(piece, p):]
	}
}

// MaxDiscard is the most that one Discard takes.
const MaxDiscard = 64

// Discard drops some of the input that a pipe or counter of the System's own has, without waiting. It returns how much.
func (s *System) Discard(fd FD, most int) (n int, err error) {
	err = s.Control(fd, Inspect, func(host int) (err error) {
		var buffer [MaxDiscard]byte
		n, err = readNow(host, buffer[:most])
		return err
	})
	if err == unix.EAGAIN {
		return 0, nil
	}
	return n, err
}

// Write is writev, and may change the list of pieces. Where the descriptor blocks it writes everything, unless it is
// interrupted, closed or broken on the way. It then returns how much it wrote, and fails only if that is nothing.
func (s *System) Write(t Thread, fd FD, pieces ...[]byte) (total int, err error) {
	pieces = skip(pieces, 0)
	if len(pieces) == 0 {
		return 0, nil
	}
	if f := s.acquireImmediate(fd); f != nil {
		defer f.release()
		return writevNow(f.host, pieces)
	}
	for len(pieces) > 0 && err == nil {
		var n int
		n, err = s.transfer(t, fd, Output, func(f *file) (int, error) {
			if f.prompt {
				return writevNow(f.host, pieces)
			}
			pieces := slices.Clone(pieces) // so that the caller's list can stay on its stack
			return detached(t, func() (int, error) { return f.write(pieces) })
		})
		total += n
		pieces = skip(pieces, n)
		if len(pieces) > 0 && err == nil {
			err = t.Poll()
		}
	}
	// A cancellation or the failure of an embedder's writer is no plain errno, and might not come again.
	if _, plain := err.(unix.Errno); plain && total > 0 {
		return total, nil
	}
	return total, err
}

// skip takes n bytes off the start of the pieces, and any empty pieces that follow.
func skip(pieces [][]byte, n int) [][]byte {
	for len(pieces) > 0 && len(pieces[0]) <= n {
		n -= len(pieces[0])
		pieces = pieces[1:]
	}
	if len(pieces) > 0 {
		pieces[0] = pieces[0][n:]
	}
	return pieces
}

// WriteAll writes all of p or fails, and goes on when it is interrupted.
func (s *System) WriteAll(t Thread, fd FD, p []byte) error {
	for len(p) > 0 {
		n, err := s.Write(t, fd, p)
		if err != nil && err != unix.EINTR {
			return err
		}
		p = p[n:]
	}
	return nil
}

// acquireImmediate returns a file on which one system call is the whole of a transfer, or nil. Those are a server's. They are
// spared the layers of transfer, since after a system call the processor mispredicts the return from each.
func (s *System) acquireImmediate(fd FD) *file {
	f := s.cache.acquire(fd)
	if f != nil && (!f.prompt || !f.nonblocking.Load()) {
		f.release()
		return nil
	}
	return f
}

// transfer moves some bytes, and waits until it can if the descriptor blocks. Where it would have to wait, move fails
// with EAGAIN.
func (s *System) transfer(t Thread, fd FD, d Direction, move func(*file) (int, error)) (n int, err error) {
	err = s.attempt(t, fd, d, byMode, func(f *file) (err error) {
		n, err = move(f)
		return err
	})
	return max(n, 0), err
}

// detached makes a call that may take long while collections go on.
func detached(t Thread, call func() (int, error)) (n int, err error) {
	t.Blocking(func() { n, err = call() })
	return n, err
}

func (f *file) read(p []byte) (int, error) {
	switch {
	case f.reader != nil:
		return f.reader.read(p)
	case f.mounted != nil:
		return f.mounted.read(p)
	case !f.onHost:
		return 0, unix.EBADF
	case f.poll(unix.POLLIN) == 0:
		return 0, unix.EAGAIN
	}
	return unix.Read(f.host, p)
}

func (f *file) write(pieces [][]byte) (int, error) {
	switch {
	case f.writer != nil:
		return f.writer.Write(pieces[0])
	case !f.onHost:
		return 0, unix.EBADF
	case f.ours || !f.slow:
		// There is no poll first, since a pipe that it calls full may still have room in its last page.
		return writev(f.host, pieces)
	case f.poll(unix.POLLOUT) == 0:
		return 0, unix.EAGAIN
	}
	// The embedder's descriptor blocks, and its mode is not ours to change.
	return writev(f.host, head(pieces, pipeAtom))
}

// head returns the first n bytes of the pieces, or all if there are fewer.
func head(pieces [][]byte, n int) [][]byte {
	for i, piece := range pieces {
		if len(piece) > n {
			return append(pieces[:i:i], piece[:n])
		}
		n -= len(piece)
	}
	return pieces
}
