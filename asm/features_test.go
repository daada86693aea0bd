package asm

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnInstructionThatTheProcessorLacksIsAnError(t *testing.T) {
	finish := func(features amd64Features, emit func(*Assembler)) error {
		a := variant{arch: AMD64, features: features}.new()
		emit(a)
		_, err := a.Finish()
		return err
	}
	for _, w := range []Width{W32, W64} {
		count := func(a *Assembler) { a.PopCount(w, R0, R1) }
		assert.ErrorContains(t, finish(amd64Features{noPOPCNT: true}, count), "the processor has no POPCNT")
		assert.NoError(t, finish(amd64Features{noSSE41: true}, count))

		for _, instruction := range []func(*Assembler, Width, FReg, FReg){(*Assembler).FFloor, (*Assembler).FCeil, (*Assembler).FRint} {
			round := func(a *Assembler) { instruction(a, w, F0, F1) }
			assert.ErrorContains(t, finish(amd64Features{noSSE41: true}, round), "the processor has no SSE4.1")
			assert.NoError(t, finish(amd64Features{noPOPCNT: true}, round))
		}
	}
}
