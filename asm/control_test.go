//go:build linux && (amd64 || arm64)

package asm

import (
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFramesHoldTheReturnAddress(t *testing.T) {
	for _, size := range []int{16, 128, 144, 4096, 4112, 32768, 32784, 1<<24 + 16} {
		a := newHostAssembler()
		callee, skipped, redirected := a.NewLabel(), a.NewLabel(), a.NewLabel()
		a.CallLabel(callee)
		a.Bind(skipped)
		exitWith(a, 1)
		a.Bind(redirected)
		exitWith(a, 2)

		a.Bind(callee)
		a.Enter(size)
		a.Lea(R0, At(SP, size))
		a.Load(U64, R1, At(SP, size-8))
		a.MovLabel(R2, redirected)
		a.Store(U64, At(SP, size-8), R2)
		a.Leave(size)
		a.Ret()

		p, got := install(t, a), newState(t, size)
		want := got
		want.Result, want.Regs[0], want.Regs[1], want.Regs[2] = 2, got.SP, uint64(p.at(skipped)), uint64(p.at(redirected))
		got.Run(uintptr(p.start))
		require.Equal(t, want, got, "frame of %d bytes", size)
	}
}

func TestCallsAndJumpsArriveAndKeepRegisters(t *testing.T) {
	const slot, calleeOffset = -64, 1024
	calls := map[string]func(a *Assembler, callee Addr){
		"register": func(a *Assembler, _ Addr) { a.Call(R3) },
		"memory":   func(a *Assembler, _ Addr) { a.Call(At(SP, slot)) },
		"near":     (*Assembler).CallNear,
	}
	for name, jump := range map[string]func(a *Assembler, callee Addr){
		"jump to register": func(a *Assembler, _ Addr) { a.JumpTo(R3) },
		"jump to memory":   func(a *Assembler, _ Addr) { a.JumpTo(At(R4, slot)) },
		"jump near":        (*Assembler).JumpNear,
	} {
		calls[name] = func(a *Assembler, callee Addr) {
			back := a.NewLabel()
			a.MovLabel(R0, back)
			a.PushReturn(R0)
			jump(a, callee)
			a.Bind(back)
		}
	}
	for name, call := range calls {
		pages := mapPages(t, 0, 2*calleeOffset)
		a := newHostAssembler()
		a.PopReturn(R0)
		a.Mov(W64, R1, SP)
		a.PushReturn(R0)
		a.Ret()
		callee, err := a.Finish()
		require.NoError(t, err)
		copy(pages[calleeOffset:], callee.Bytes)

		a = newHostAssembler()
		back := a.NewLabel()
		a.MovBlock(R3, calleeOffset)
		a.Mov(W64, R4, SP)
		a.Store(U64, At(SP, slot), R3)
		call(a, Addr(pages.Addr())+calleeOffset)
		a.Bind(back)
		exit(a)
		caller, err := a.Finish()
		require.NoError(t, err)

		p, got := installIn(t, caller, pages), newState(t, 4096)
		want := got
		want.Regs[0], want.Regs[1], want.Regs[3], want.Regs[4] = uint64(p.at(back)), got.SP, uint64(p.start+calleeOffset), got.SP
		got.Run(uintptr(p.start))
		require.Equal(t, want, got, name)
	}
}

// Each block of a shuffled chain adds its number to a hash, and reaches the next by some kind of branch.
func TestBranchesReachAcrossPaddingAndEachOther(t *testing.T) {
	rng := rand.New(rand.NewPCG(*trialSeed, 1))
	for _, blocks := range []int{5, 10, 20, 40, 300, 4000} {
		a := newHostAssembler()
		labels := make([]Label, blocks+1)
		for i := range labels {
			labels[i] = a.NewLabel()
		}
		alignments := map[Label]int{}
		a.Jump(labels[0])
		for _, i := range rng.Perm(blocks) {
			alignments[labels[i]] = 1 << rng.IntN(6)
			a.Align(alignments[labels[i]])
			a.Bind(labels[i])
			a.Mul(W64, R0, R0, Imm(31))
			a.Align(1 << rng.IntN(6))
			a.Add(W64, R0, R0, Imm(i))
			switch next := labels[i+1]; rng.IntN(5) {
			case 0:
				a.Jump(next)
			case 1:
				a.Branch(W64, Ne, R1, R2, next)
			case 2:
				a.Branch(W64, Ne, R1, Imm(0), next)
			case 3:
				a.BranchTest(W64, Eq, R1, Imm(1), labels[blocks])
				a.BranchTest(W64, Ne, R1, Imm(1), next)
			case 4:
				a.Mov(W64, R3, Imm(1))
				a.Switch(R3, []Label{labels[blocks], next})
			}
			exitWith(a, 1)
		}
		a.Bind(labels[blocks])
		exit(a)

		p, s := install(t, a), newState(t, 4096)
		want := s.Regs[0]
		for i := range blocks {
			want = want*31 + uint64(i)
			require.Zero(t, p.Offset(labels[i])%alignments[labels[i]])
		}
		s.Run(uintptr(p.start))
		require.Equal(t, want, s.Regs[0])
		require.Zero(t, s.Result)
	}
}

func TestAtomicsLoseNoUpdate(t *testing.T) {
	const threads, rounds = 4, 20000
	a := newHostAssembler()
	loop, retry := a.NewLabel(), a.NewLabel()
	a.Mov(W32, R4, Imm(rounds))
	a.Mov(W32, R5, Imm(1))
	a.Bind(loop)
	a.AtomicAdd(W64, R2, At(R1, 0), R5)
	a.Bind(retry)
	a.Load(U32, R0, At(R1, 8))
	a.Add(W32, R2, R0, Imm(1))
	a.CompareAndSwap(W32, At(R1, 8), R2, retry)
	// Take all of a third counter, and add it back with one more.
	a.Mov(W32, R2, Imm(0))
	a.AtomicSwap(W64, R2, At(R1, 16), R2)
	a.Add(W64, R2, R2, R5)
	a.AtomicAdd(W64, R2, At(R1, 16), R2)
	a.Sub(W32, R4, R4, Imm(1))
	a.Branch(W32, Ne, R4, Imm(0), loop)
	exit(a)

	p, counters := install(t, a), mapPages(t, 0, windowSize)
	var group sync.WaitGroup
	for range threads {
		s := newState(t, 4096)
		s.Regs[1] = uint64(counters.Addr())
		group.Go(func() { s.Run(uintptr(p.start)) })
	}
	group.Wait()
	m := machine{memory: [windowSize]byte(counters)}
	for _, offset := range []int{0, 8, 16} {
		assert.EqualValues(t, threads*rounds, m.get(At(NoReg, offset)), "counter at %d", offset)
	}
}
