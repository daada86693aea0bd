package asm

import (
	"fmt"
	"runtime"
)

// Arch is a target instruction set.
type Arch uint8

// The targets.
const (
	AMD64 Arch = iota
	ARM64
	archCount
)

var archs = [archCount]struct {
	name        string
	regs, fregs int
}{
	AMD64: {"amd64", 12, 15},
	ARM64: {"arm64", 22, 31},
}

// ParseArch returns the target with the given GOARCH name.
func ParseArch(name string) (Arch, error) {
	for arch := range archCount {
		if archs[arch].name == name {
			return arch, nil
		}
	}
	return 0, fmt.Errorf("asm: unknown architecture %q: want amd64 or arm64", name)
}

// Host returns the target that this process runs on, if it is one.
func Host() (Arch, bool) {
	arch, err := ParseArch(runtime.GOARCH)
	return arch, err == nil
}

// String returns the target's GOARCH name.
func (a Arch) String() string {
	if a >= archCount {
		return fmt.Sprintf("Arch(%d)", uint8(a))
	}
	return archs[a].name
}

// Regs returns how many registers the target has from R0 on.
func (a Arch) Regs() int {
	if a >= archCount {
		return 0
	}
	return archs[a].regs
}

// FRegs returns how many registers the target has from F0 on.
func (a Arch) FRegs() int {
	if a >= archCount {
		return 0
	}
	return archs[a].fregs
}

func (a Arch) check() error {
	if a >= archCount {
		return fmt.Errorf("asm: unknown architecture %d", uint8(a))
	}
	return nil
}
