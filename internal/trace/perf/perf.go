// Package perf names generated code for Linux perf, in both of the ways that perf knows. It looks for one file of each
// kind per process, so all runtimes share them, and they stay open. Each entry is one write, so a process that is killed
// leaves whole files.
package perf

import (
	"fmt"
	"os"
	"sync"
	"syscall"

	"github.com/jitvm/jitvm/internal/trace/symbol"
	"github.com/jitvm/jitvm/vmiface"
)

// A block is a named stretch of code.
type block struct {
	vmiface.Stub
	positions []vmiface.CodePosition
}

func blockOf(e vmiface.Event) (b block, ok bool) {
	switch e.Kind {
	case vmiface.StubPlaced:
		return block{Stub: e.Stub}, true
	case vmiface.Compiled:
		b.Stub = vmiface.Stub{Name: symbol.Request(e.Request), Address: e.Code.Address(), Size: e.Code.Size()}
		if e.Compilation != nil {
			b.positions = e.Compilation.Positions
		}
		return b, true
	}
	return b, false
}

// A Writer adds one runtime's code to a file.
type Writer struct {
	file   *os.File
	encode func(block) []byte
	err    error
}

// Hear takes an event.
func (w *Writer) Hear(e vmiface.Event) {
	if b, ok := blockOf(e); ok && w.err == nil {
		_, w.err = w.file.Write(w.encode(b))
	}
}

// Finish returns the first error.
func (w *Writer) Finish() error { return w.err }

// create replaces what an earlier process with this id has left, and follows no link that another user has laid.
func create(path string) (*os.File, error) {
	_ = syscall.Unlink(path) // if it is still there, the next step says so
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o644)
}

// perf looks in /tmp whatever TMPDIR says.
var mapFile = sync.OnceValues(func() (*os.File, error) { return create(fmt.Sprintf("/tmp/perf-%d.map", os.Getpid())) })

// NewMap returns a writer of the map file, which perf report reads by itself if the code is in anonymous memory.
func NewMap() (*Writer, error) {
	file, err := mapFile()
	return &Writer{file: file, encode: func(b block) []byte {
		return fmt.Appendf(nil, "%x %x %s\n", uint64(b.Address), b.Size, b.Name)
	}}, err
}
