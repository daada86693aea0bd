package asm

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnInstructionThatTheProcessorLacksIsAnError(t *testing.T) {
	finish := func(features featureSet, emit func(*Assembler)) error {
		a := variant{arch: AMD64, features: features}.new()
		emit(a)
		_, err := a.Finish()
		return err
	}
	for _, w := range []Width{W32, W64} {
		count := func(a *Assembler) { a.PopCount(w, R0, R1) }
		assert.ErrorContains(t, finish(featureSet{noPOPCNT: true}, count), "the processor has no POPCNT")
		assert.NoError(t, finish(featureSet{noSSE41: true}, count))

		for _, instruction := range []func(*Assembler, Width, FReg, FReg){(*Assembler).FFloor, (*Assembler).FCeil, (*Assembler).FRint} {
			round := func(a *Assembler) { instruction(a, w, F0, F1) }
			assert.ErrorContains(t, finish(featureSet{noSSE41: true}, round), "the processor has no SSE4.1")
			assert.NoError(t, finish(featureSet{noPOPCNT: true}, round))
		}
	}
}

func TestHasForetellsWhatAssembles(t *testing.T) {
	for feature, emit := range [featureCount]func(*Assembler){
		FeaturePacked:          func(a *Assembler) { a.PackedMask(Int8, R0, F0) },
		FeatureFMulAdd:         func(a *Assembler) { a.FMulAdd(W64, F0, F1, F2, F3) },
		FeatureCarrylessMul:    func(a *Assembler) { a.CarrylessMul(F0, F1, F2) },
		FeatureCRC32Castagnoli: func(a *Assembler) { a.CRC32(Castagnoli, U8, R0, R0, R1) },
		FeatureCRC32IEEE:       func(a *Assembler) { a.CRC32(IEEE, U8, R0, R0, R1) },
		FeatureAES:             func(a *Assembler) { a.AES(AESEncrypt, F0, F1, F2) },
		FeatureSHA:             func(a *Assembler) { a.HashBlock(SHA1, R0, R1) },
	} {
		for arch := range archCount {
			a := New(arch)
			emit(a)
			_, err := a.Finish()
			assert.Equal(t, arch.Has(Feature(feature)), err == nil, "feature %d on %v: %v", feature, arch, err)
		}
		oldest := variant{arch: AMD64, features: featureSet{noSSE42: true}}.new()
		emit(oldest)
		_, err := oldest.Finish()
		assert.ErrorContains(t, err, "the processor has no")
	}
	assert.False(t, AMD64.Has(FeatureCRC32IEEE))
	assert.False(t, AMD64.Has(featureCount))
	assert.False(t, archCount.Has(FeaturePacked))
}
