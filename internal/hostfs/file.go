package hostfs

import (
	"io"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// pipeAtom is how much a pipe that poll calls writable takes without blocking.
const pipeAtom = 4096

// A file is an open file of one of four sorts: the host's, a mounted one, an embedder's reader or an embedder's writer.
type file struct {
	*shared
	name string // absolute, for a directory

	onHost bool
	host   int
	slow   bool // a pipe, terminal or the like, which may have to be waited for
	ours   bool // opened here, and so with O_NONBLOCK

	mounted *mountedFile
	reader  *reader
	writer  io.Writer
}

// shared is the part of a file that changes.
type shared struct {
	users       atomic.Int32
	nonblocking atomic.Bool

	mu      sync.Mutex
	entries []string // of a directory: read but not yet handed out
}

func newFile(f file) *file {
	f.shared = new(shared)
	f.users.Store(1)
	return &f
}

func ownFile(host int, name string) *file {
	f := hostFile(host)
	f.name, f.ours = name, true
	return f
}

func hostFile(host int) *file {
	var stat unix.Stat_t
	_ = unix.Fstat(host, &stat) // a file of unknown type counts as slow, which is always safe
	kind := stat.Mode & unix.S_IFMT
	return newFile(file{onHost: true, host: host, slow: kind != unix.S_IFREG && kind != unix.S_IFDIR})
}

func (f *file) release() error {
	switch {
	case f.users.Add(-1) > 0:
		return nil
	case f.onHost:
		return unix.Close(f.host)
	case f.mounted != nil:
		return f.mounted.Close()
	}
	return nil
}

// ready reports whether a call on a host's file would return at once.
func (f *file) ready(events int16) bool {
	if !f.slow {
		return true
	}
	n, _ := unix.Poll([]unix.PollFd{{Fd: int32(f.host), Events: events}}, 0)
	return n > 0
}

// read and write fail with EAGAIN where they would have to wait. Zero bytes read is the end of the file.
func (f *file) read(p []byte) (int, error) {
	switch {
	case f.reader != nil:
		return f.reader.read(p)
	case f.mounted != nil:
		return f.mounted.read(p)
	case !f.onHost:
		return 0, unix.EBADF
	case !f.ready(unix.POLLIN):
		return 0, unix.EAGAIN
	}
	return unix.Read(f.host, p)
}

func (f *file) write(p []byte) (int, error) {
	switch {
	case f.writer != nil:
		return f.writer.Write(p)
	case !f.onHost:
		return 0, unix.EBADF
	case !f.ready(unix.POLLOUT):
		return 0, unix.EAGAIN
	case f.slow && !f.ours:
		// The embedder's descriptor blocks, and its mode is not ours to change.
		p = p[:min(len(p), pipeAtom)]
	}
	return unix.Write(f.host, p)
}

// Read reads at least one byte, or none at the end of the file.
func (s *System) Read(t Thread, fd FD, p []byte) (int, error) {
	return s.transfer(t, fd, unix.POLLIN, (*file).read, p)
}

// Write writes at least one byte.
func (s *System) Write(t Thread, fd FD, p []byte) (int, error) {
	return s.transfer(t, fd, unix.POLLOUT, (*file).write, p)
}

// WriteAll writes all of p.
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

func (s *System) transfer(t Thread, fd FD, events int16, move func(*file, []byte) (int, error), p []byte) (n int, err error) {
	for len(p) > 0 {
		var f *file
		if f, err = s.acquire(fd); err != nil {
			return 0, err
		}
		t.Blocking(func() {
			defer f.release()
			err = restart(func() (err error) { n, err = move(f, p); return err })
		})
		if err != unix.EAGAIN || f.nonblocking.Load() {
			return max(n, 0), err
		}
		if err = s.await(t, events, fd); err != nil {
			return 0, err
		}
	}
	return 0, nil
}

// SetBlocking says whether Read and Write wait, or fail with EAGAIN.
func (s *System) SetBlocking(fd FD, blocking bool) error {
	f, err := s.acquire(fd)
	if err != nil {
		return err
	}
	f.nonblocking.Store(!blocking)
	return f.release()
}

// Appends reports whether writes go to the end of the file.
func (s *System) Appends(fd FD) (appends bool) {
	_ = s.Control(fd, Inspect, func(host int) error { // no other sort of file appends
		flags, err := unix.FcntlInt(uintptr(host), unix.F_GETFL, 0)
		appends = err == nil && flags&unix.O_APPEND != 0
		return err
	})
	return appends
}

// ReadAt is pread.
func (s *System) ReadAt(fd FD, p []byte, offset int64) (n int, err error) {
	f, err := s.acquire(fd)
	switch {
	case err != nil:
		return 0, err
	case f.onHost:
		err = restart(func() (err error) { n, err = unix.Pread(f.host, p, offset); return err })
	case f.mounted != nil:
		n, err = f.mounted.readAt(p, offset)
	default:
		err = unix.ESPIPE
	}
	f.release()
	return n, err
}

// Seek is lseek.
func (s *System) Seek(fd FD, offset int64, whence int) (int64, error) {
	f, err := s.acquire(fd)
	if err != nil {
		return 0, err
	}
	defer f.release()
	switch {
	case f.onHost:
		return unix.Seek(f.host, offset, whence)
	case f.mounted != nil:
		return f.mounted.seek(offset, whence)
	}
	return 0, unix.ESPIPE
}

// Fstat describes an open file. An embedder's stream is a pipe.
func (s *System) Fstat(fd FD) (stat unix.Stat_t, err error) {
	f, err := s.acquire(fd)
	switch {
	case err != nil:
		return stat, err
	case f.onHost:
		err = unix.Fstat(f.host, &stat)
	case f.mounted != nil:
		stat = f.mounted.stat
	default:
		stat.Mode = unix.S_IFIFO
	}
	f.release()
	return stat, err
}

// Available returns how many bytes can be read without waiting.
func (s *System) Available(fd FD) (int64, error) {
	f, err := s.acquire(fd)
	if err != nil {
		return 0, err
	}
	defer f.release()
	if f.reader != nil {
		return int64(f.reader.available()), nil
	}
	if f.slow {
		if n, err := unix.IoctlGetInt(f.host, bytesWaiting); err == nil {
			return int64(int32(n)), nil
		}
	}
	position, err := s.Seek(fd, 0, io.SeekCurrent)
	if err != nil {
		return 0, err
	}
	stat, err := s.Fstat(fd)
	return max(stat.Size-position, 0), err
}

// NextEntry returns the next name in an open directory, or "" after the last. There is no "." or "..".
func (s *System) NextEntry(fd FD) (string, error) {
	f, err := s.acquire(fd)
	if err != nil {
		return "", err
	}
	defer f.release()
	f.mu.Lock()
	defer f.mu.Unlock()
	for f.onHost && len(f.entries) == 0 {
		var buffer [8 << 10]byte
		n, err := unix.ReadDirent(f.host, buffer[:])
		if n <= 0 {
			return "", err
		}
		_, _, f.entries = unix.ParseDirent(buffer[:n], -1, nil)
	}
	if len(f.entries) == 0 {
		return "", nil
	}
	name := f.entries[0]
	f.entries = f.entries[1:]
	return name, nil
}
