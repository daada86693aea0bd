//go:build linux && (amd64 || arm64)

package stubs

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/codecache"
)

// A rig is a gate and one context, whose upcalls go to serve.
type rig struct {
	*Context
	tb    testing.TB
	cache *codecache.Cache
	gate  *Gate
	serve func(Upcall) Resumption
}

func newRig(tb testing.TB) *rig {
	r := &rig{tb: tb}
	var err error
	r.cache, err = codecache.New(1 << 20)
	require.NoError(tb, err)
	r.gate, err = NewGate(r.cache)
	require.NoError(tb, err)
	r.Context, err = NewContext(8<<20, r)
	require.NoError(tb, err)
	tb.Cleanup(func() { // some tests have closed them already
		_ = r.Close()
		_ = r.cache.Close()
	})
	return r
}

func (r *rig) Upcall(n Upcall) Resumption { return r.serve(n) }

func (r *rig) place(emit func(a *asm.Assembler)) asm.Addr {
	arch, _ := asm.Host()
	a := asm.New(arch)
	emit(a)
	_, at, err := Publish(r.cache, a)
	require.NoError(r.tb, err)
	return at
}

// routine places a routine that makes an upcall.
func (r *rig) routine(n Upcall) asm.Addr {
	return r.place(func(a *asm.Assembler) { r.gate.EmitUpcall(a, n) })
}

// run calls code that finds the words at SlotsReg.
func (r *rig) run(code asm.Addr, words ...uint64) uint64 {
	r0, _ := r.Call(r.gate, code, 0, &append(words, 0)[0])
	return r0
}
