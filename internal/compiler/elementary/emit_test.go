//go:build linux && (amd64 || arm64)

package elementary

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/codecache"
	"github.com/jitvm/jitvm/stubs"
)

type noUpcalls struct{ stubs.Handler }

// place returns a function that runs the machine code, and reports whether that had a result.
func place(t *testing.T, emit func(*asm.Assembler, asm.Label)) func(x, y float64) (float64, bool) {
	arch, _ := asm.Host()
	if !arch.Has(asm.FeatureFMulAdd) {
		t.Skip("the processor has no FMA")
	}
	cache, err := codecache.New(1 << 20)
	require.NoError(t, err)
	gate, err := stubs.NewGate(cache)
	require.NoError(t, err)
	context, err := stubs.NewContext(64<<10, noUpcalls{})
	require.NoError(t, err)
	t.Cleanup(func() {
		assert.NoError(t, context.Close())
		assert.NoError(t, cache.Close())
	})

	a := asm.New(arch)
	unusual := a.NewLabel()
	a.FLoad(w, asm.F0, asm.At(stubs.SlotsReg, 0))
	a.FLoad(w, asm.F1, asm.At(stubs.SlotsReg, 8))
	emit(a, unusual)
	a.Mov(w, asm.R0, asm.Imm(1))
	a.Ret()
	a.Bind(unusual)
	a.Mov(w, asm.R0, asm.Imm(0))
	a.Ret()
	_, code, err := stubs.Publish(cache, a)
	require.NoError(t, err)
	return func(x, y float64) (float64, bool) {
		usual, result := context.Call(gate, code, 0, &[]uint64{math.Float64bits(x), math.Float64bits(y)}[0])
		return math.Float64frombits(result), usual != 0
	}
}

func TestMachineCodeGivesTheSameBits(t *testing.T) {
	for _, f := range functions {
		t.Run(f.name, func(t *testing.T) {
			run, answered := place(t, f.emit), 0
			check := func(x, y float64) {
				got, ok := run(x, y)
				if !ok {
					return
				}
				answered++
				want := f.inGo(x, y)
				if math.Float64bits(got) != math.Float64bits(want) && !(math.IsNaN(got) && math.IsNaN(want)) {
					t.Fatalf("(%x, %x) gives %x, and in Go %x", x, y, got, want)
				}
			}
			const cases = 10_000
			r := rand.New(rand.NewPCG(5, 6))
			for range cases {
				x, y := f.draw(r)
				check(x, y)
				check(-x, math.Round(y))
			}
			assert.Greater(t, answered, cases/2)
			for _, x := range specials() {
				for _, y := range specials() {
					check(x, y)
				}
			}
		})
	}
}
