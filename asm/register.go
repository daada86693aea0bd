package asm

import "strconv"

// Reg is a general register. The package comment maps them to each target's.
type Reg uint8

// The general registers. R12 to R21 exist only on arm64.
const (
	NoReg Reg = iota
	R0
	R1
	R2
	R3
	R4
	R5
	R6
	R7
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
	R16
	R17
	R18
	R19
	R20
	R21
	Tmp    // for a caller's own short sequences
	Thread // reserved by convention for the current thread
	G      // where Go keeps the current goroutine
	SP     // the stack pointer

	// Registers that only the arm64 target names.
	addrScratch   // x16
	valueScratch  // x17
	statusScratch // x27
	linkReg
	zeroReg
	regCount

	// farBase marks an address whose displacement did not fit.
	farBase Reg = 255
)

// The amd64 names of the registers that have fixed roles there.
const (
	RAX = R0
	RCX = R2
	RDX = R3
	RBP = R11
)

// String returns the register's portable name.
func (r Reg) String() string {
	switch {
	case r == NoReg:
		return "NoReg"
	case r <= R21:
		return "R" + strconv.Itoa(int(r-R0))
	case r <= SP:
		return [...]string{"Tmp", "Thread", "G", "SP"}[r-Tmp]
	}
	return "Reg(" + strconv.Itoa(int(r)) + ")"
}

// FReg is a floating-point register, 128 bits wide. Scalar instructions use its low 32 or 64 bits
// and leave the rest of their destination undefined.
type FReg uint8

// The floating-point registers. F15 to F30 exist only on arm64.
const (
	F0 FReg = iota
	F1
	F2
	F3
	F4
	F5
	F6
	F7
	F8
	F9
	F10
	F11
	F12
	F13
	F14
	F15
	F16
	F17
	F18
	F19
	F20
	F21
	F22
	F23
	F24
	F25
	F26
	F27
	F28
	F29
	F30
)

// String returns the register's portable name.
func (f FReg) String() string { return "F" + strconv.Itoa(int(f)) }
