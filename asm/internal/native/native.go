//go:build linux && (amd64 || arm64)

// Package native runs machine code for the tests of package asm, with every register under their control.
package native

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// State holds the registers before and after a run.
type State struct {
	Regs   [22]uint64 // R0 to R21
	Tmp    uint64
	SP     uint64
	FRegs  [31][2]uint64
	Result uint64 // for the code to write to

	exit, entry, goSP, goFrame, goLink uintptr
}

// During a run the Thread register points at the State. The code ends by jumping to the address at ExitOffset.
const (
	ResultOffset = int(unsafe.Offsetof(State{}.Result))
	ExitOffset   = int(unsafe.Offsetof(State{}.exit))
)

// Run loads the registers, runs the code at entry, and stores them again.
func (s *State) Run(entry uintptr) {
	s.entry = entry
	run(s)
	s.exit, s.entry, s.goSP, s.goFrame, s.goLink = 0, 0, 0, 0, 0 // so that States can be compared
}

//go:noescape
func run(s *State)

// Pages is a private mapping.
type Pages []byte

// Map returns writable pages, at hint if that address is free.
func Map(hint uintptr, size int) (Pages, error) {
	start, err := unix.MmapPtr(-1, 0, unsafe.Add(nil, hint), uintptr(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, fmt.Errorf("map %d bytes: %w", size, err)
	}
	return unsafe.Slice((*byte)(start), size), nil
}

// Addr returns the first address.
func (p Pages) Addr() uintptr { return uintptr(unsafe.Pointer(&p[0])) }

// Seal makes the pages executable and no longer writable. On arm64, Linux then brings the instruction cache up to date.
func (p Pages) Seal() error { return unix.Mprotect(p, unix.PROT_READ|unix.PROT_EXEC) }

// Unmap returns the pages to the system.
func (p Pages) Unmap() error { return unix.MunmapPtr(unsafe.Pointer(&p[0]), uintptr(len(p))) }
