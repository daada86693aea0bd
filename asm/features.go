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

// A Feature is a group of instructions that not every processor has. Using one that is missing is an error.
type Feature uint8

// The features.
const (
	FeaturePacked          Feature = iota // the Packed instructions: SSE4.2 on amd64
	FeatureFMulAdd                        // FMA on amd64
	FeatureCarrylessMul                   // PCLMULQDQ on amd64, PMULL on arm64
	FeatureCRC32Castagnoli                // SSE4.2 on amd64, CRC32 on arm64
	FeatureCRC32IEEE                      // CRC32 on arm64; no amd64 processor has it
	FeatureAES                            // AES-NI on amd64, AES on arm64
	FeatureSHA                            // the SHA extensions on amd64, SHA1 and SHA2 on arm64
	featureCount
)

var optional = [featureCount]struct {
	name    string
	present func(Arch, featureSet) bool
}{
	FeaturePacked:          {"SSE4.2", func(a Arch, f featureSet) bool { return a == ARM64 || !f.noSSE42 }},
	FeatureFMulAdd:         {"FMA", func(a Arch, f featureSet) bool { return a == ARM64 || f.fma }},
	FeatureCarrylessMul:    {"carry-less multiply", func(_ Arch, f featureSet) bool { return f.clmul }},
	FeatureCRC32Castagnoli: {"CRC32", func(a Arch, f featureSet) bool { return f.crc32 || a == AMD64 && !f.noSSE42 }},
	FeatureCRC32IEEE:       {"CRC32 for the IEEE polynomial", func(_ Arch, f featureSet) bool { return f.crc32 }},
	FeatureAES:             {"AES", func(_ Arch, f featureSet) bool { return f.aes }},
	FeatureSHA:             {"SHA", func(_ Arch, f featureSet) bool { return f.sha }},
}

// Has reports whether code for the target may use a feature. For the host's own target, that depends on its processor.
// The other one is taken to be x86-64-v2 or ARMv8.0, with no extensions.
func (a Arch) Has(f Feature) bool {
	return a < archCount && f < featureCount && optional[f].present(a, featuresOf(a))
}

func (c checker) feature(f Feature) checker {
	if c.ok() && !optional[f].present(c.a.arch, c.a.buf.features) {
		c.failf("the processor has no %s", optional[f].name)
	}
	return c
}

// featureSet says how a processor differs from x86-64-v2 or ARMv8.0.
type featureSet struct {
	clmul, aes, sha bool

	// amd64
	avx, avx2, fma, bmi1, bmi2, lzcnt bool
	noPOPCNT, noSSE41, noSSE42        bool

	// arm64
	crc32 bool
}

func featuresOf(arch Arch) featureSet {
	switch {
	case arch.String() != runtime.GOARCH:
		return featureSet{}
	case arch == ARM64:
		return featureSet{clmul: cpu.ARM64.HasPMULL, aes: cpu.ARM64.HasAES, sha: hostHasSHA(), crc32: cpu.ARM64.HasCRC32}
	}
	x := &cpu.X86
	return featureSet{
		avx: x.HasAVX, avx2: x.HasAVX2 && x.HasAVX, fma: x.HasFMA && x.HasAVX,
		bmi1: x.HasBMI1, bmi2: x.HasBMI2, lzcnt: x.HasLZCNT, clmul: x.HasPCLMULQDQ,
		aes: x.HasAES, sha: hostHasSHA() && x.HasSSE42,
		noPOPCNT: !x.HasPOPCNT, noSSE41: !x.HasSSE41, noSSE42: !x.HasSSE42,
	}
}

var (
	errNoPOPCNT = errors.New("the processor has no POPCNT")
	errNoSSE41  = errors.New("the processor has no SSE4.1")
)

// check refuses the amd64 instructions that go beyond SSE2, have no substitute, and belong to no Feature.
func (f *featureSet) check(as obj.As) error {
	switch {
	case f.noPOPCNT && (as == x86.APOPCNTL || as == x86.APOPCNTQ):
		return errNoPOPCNT
	case f.noSSE41 && (as == x86.AROUNDSS || as == x86.AROUNDSD):
		return errNoSSE41
	}
	return nil
}

// CheckHost returns why code for this processor cannot use every instruction, or nil.
// That leaves out those of a [Feature], for which there is [Arch.Has].
func CheckHost() error {
	arch, ok := Host()
	if !ok {
		return fmt.Errorf("the processor is %s, and not amd64 or arm64", runtime.GOARCH)
	}
	features := featuresOf(arch)
	return cmp.Or(features.check(x86.AROUNDSD), features.check(x86.APOPCNTQ))
}
