//go:build linux && (amd64 || arm64)

package asm

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jitvm/jitvm/asm/internal/native"
)

// packedBench runs code on two inputs and an output in memory, at R1.
type packedBench struct {
	*testing.T
	size   int
	memory native.Pages
	random *rand.Rand
}

const packedX, packedY, packedOut = 1, 65, 129 // unaligned

func newPackedBench(t *testing.T) *packedBench {
	arch, _ := Host()
	if arch.PackedSize() == 0 {
		t.Skip("the processor has no AVX2")
	}
	return &packedBench{t, arch.PackedSize(), mapPages(t, 0, 4096), rand.New(rand.NewPCG(1, 2))}
}

func (b *packedBench) lane(at, size, i int) uint64 {
	return truncate(8*size, binary.LittleEndian.Uint64(b.memory[at+i*size:]))
}

// run has body compute F9 from inputs that agree in some lanes, and checks each lane of it.
func (b *packedBench) run(l Lane, body func(a *Assembler), want func(i int) uint64) {
	a := newHostAssembler()
	body(a)
	a.PackedStore(At(R1, packedOut), F9)
	a.PackedEnd()
	exit(a)
	p := install(b.T, a)
	for _, line := range p.Disassemble(0) {
		require.NotContains(b, line.Text, ".byte")
		require.NotContains(b, line.Text, ".word")
	}
	for range 20 {
		for i := range packedOut {
			b.memory[i] = byte(b.random.Uint32())
		}
		at := b.random.IntN(b.size/8) * 8
		copy(b.memory[packedY+at:][:8], b.memory[packedX+at:])
		s := newState(b.T, 4096)
		s.Regs[1] = uint64(b.memory.Addr())
		s.Run(uintptr(p.start))
		for i := range b.size / l.Size() {
			require.Equal(b, canonical(l, truncate(8*l.Size(), want(i))), canonical(l, b.lane(packedOut, l.Size(), i)), "lane %d of %v", i, l)
		}
	}
}

func canonical(l Lane, v uint64) uint64 {
	if l >= Float32 && math.IsNaN(laneFloat(l, v)) {
		return 1
	}
	return v
}

func laneFloat(l Lane, v uint64) float64 {
	if l == Float32 {
		return float64(math.Float32frombits(uint32(v)))
	}
	return math.Float64frombits(v)
}

const packedShiftCount = 5

func packedReference(op PackedOp, l Lane, x, y uint64) uint64 {
	if l >= Float32 && (op < PackedAnd || op > PackedXor) {
		f, g := laneFloat(l, x), laneFloat(l, y)
		r := map[PackedOp]float64{PackedAdd: f + g, PackedSub: f - g, PackedMul: f * g, PackedDiv: f / g, PackedSqrt: math.Sqrt(f)}[op]
		if l == Float32 {
			return uint64(math.Float32bits(float32(r)))
		}
		return math.Float64bits(r)
	}
	i, j, mask := signed(8*l.Size(), x), signed(8*l.Size(), y), map[bool]uint64{true: math.MaxUint64}
	return map[PackedOp]uint64{
		PackedAdd: x + y, PackedSub: x - y, PackedMul: x * y, PackedAnd: x & y, PackedOr: x | y, PackedXor: x ^ y,
		PackedMin: uint64(min(i, j)), PackedMax: uint64(max(i, j)), PackedEqual: mask[i == j], PackedGreater: mask[i > j],
		PackedShl: x << packedShiftCount, PackedShr: x >> packedShiftCount, PackedSar: uint64(i >> packedShiftCount),
	}[op]
}

func TestPackedOperations(t *testing.T) {
	b := newPackedBench(t)
	for op := range PackedSar + 1 {
		for l := range Float64 + 1 {
			if !op.Supports(l) {
				continue
			}
			b.run(l, func(a *Assembler) {
				a.PackedLoad(Int8, U8, F1, At(R1, packedX))
				a.PackedLoad(Int8, U8, F14, At(R1, packedY))
				if op >= PackedShl {
					a.PackedShift(op, l, F9, F1, packedShiftCount)
				} else {
					a.Packed(op, l, F9, F1, F14)
				}
			}, func(i int) uint64 {
				return packedReference(op, l, b.lane(packedX, l.Size(), i), b.lane(packedY, l.Size(), i))
			})
		}
	}
}

func TestPackedLoadsAndFills(t *testing.T) {
	b := newPackedBench(t)
	for l := range Int64 + 1 {
		for typ := range U64 + 1 {
			if bits := typeBits[typ]; bits <= 8*l.Size() {
				b.run(l, func(a *Assembler) { a.PackedLoad(l, typ, F9, At(R1, packedX)) }, func(i int) uint64 {
					if typ == I8 || typ == I16 || typ == I32 {
						return uint64(signed(bits, b.lane(packedX, bits/8, i)))
					}
					return b.lane(packedX, bits/8, i)
				})
			}
		}
		b.run(l, func(a *Assembler) {
			a.Load(U64, R9, At(R1, packedX))
			a.PackedFill(l, F9, R9)
		}, func(int) uint64 { return b.lane(packedX, 8, 0) })
	}
}

func TestPackedBranchSeesEveryByte(t *testing.T) {
	b := newPackedBench(t)
	for set := range b.size + 1 {
		b.run(Int8, func(a *Assembler) {
			taken := a.NewLabel()
			for i := range b.size + 1 {
				a.Store(U8, At(R1, packedX+i), Imm(map[bool]int{true: 1 << (i % 8)}[i == set]))
			}
			a.PackedLoad(Int8, U8, F2, At(R1, packedX))
			a.Mov(W32, R2, Imm(1))
			a.PackedBranchAny(F2, taken)
			a.Mov(W32, R2, Imm(0))
			a.Bind(taken)
			a.PackedFill(Int8, F9, R2)
		}, func(int) uint64 { return uint64(min(b.size-set, 1)) })
	}
}

func TestPackedRefusesWhatDoesNotExist(t *testing.T) {
	for name, emit := range map[string]func(*Assembler){
		"no operation": func(a *Assembler) { a.Packed(PackedMul, Int64, F0, F1, F2) },
		"no shift":     func(a *Assembler) { a.PackedShift(PackedShl, Int16, F0, F1, 16) },
		"wider":        func(a *Assembler) { a.PackedLoad(Int16, U32, F0, At(R0, 0)) },
	} {
		a := New(ARM64)
		emit(a)
		_, err := a.Finish()
		require.ErrorContains(t, err, name)
	}
}
