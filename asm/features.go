package asm

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"

	"github.com/twitchyliquid64/golang-asm/obj"
	"github.com/twitchyliquid64/golang-asm/obj/x86"
	"golang.org/x/sys/cpu"
)

// amd64Features says how a processor differs from x86-64-v2, which is what other hosts assemble for.
type amd64Features struct {
	avx, avx2, fma, bmi1, bmi2, lzcnt bool
	noPOPCNT, noSSE41                 bool
}

func hostFeatures() amd64Features {
	if runtime.GOARCH != "amd64" {
		return amd64Features{}
	}
	x := &cpu.X86
	return amd64Features{
		avx: x.HasAVX, avx2: x.HasAVX2 && x.HasAVX, fma: x.HasFMA && x.HasAVX,
		bmi1: x.HasBMI1, bmi2: x.HasBMI2, lzcnt: x.HasLZCNT,
		noPOPCNT: !x.HasPOPCNT, noSSE41: !x.HasSSE41,
	}
}

var (
	errNoPOPCNT = errors.New("the processor has no POPCNT")
	errNoSSE41  = errors.New("the processor has no SSE4.1")
)

// check refuses the instructions that go beyond SSE2 and have no substitute.
func (f *amd64Features) check(as obj.As) error {
	switch {
	case f.noPOPCNT && (as == x86.APOPCNTL || as == x86.APOPCNTQ):
		return errNoPOPCNT
	case f.noSSE41 && (as == x86.AROUNDSS || as == x86.AROUNDSD):
		return errNoSSE41
	}
	return nil
}

// CheckHost returns why code for this processor cannot use every instruction, or nil. That leaves out FMulAdd and the
// packed instructions, for which there are [Arch.HasFMulAdd] and [Arch.PackedSize].
func CheckHost() error {
	if _, ok := Host(); !ok {
		return fmt.Errorf("the processor is %s, and not amd64 or arm64", runtime.GOARCH)
	}
	features := hostFeatures()
	return cmp.Or(features.check(x86.AROUNDSD), features.check(x86.APOPCNTQ))
}
