//go:build linux && (amd64 || arm64)

package asm

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// A vector is the bytes of a packed register.
type vector []byte

func (v vector) count(l Lane) int { return len(v) / l.Size() }

func (v vector) get(l Lane, i int) uint64 {
	var word [8]byte
	copy(word[:], v[i*l.Size():][:l.Size()])
	return binary.LittleEndian.Uint64(word[:])
}

func (v vector) set(l Lane, i int, bits uint64) {
	copy(v[i*l.Size():][:l.Size()], binary.LittleEndian.AppendUint64(nil, bits))
}

func floatWidth(l Lane) Width { return map[Lane]Width{Float32: W32, Float64: W64}[l] }

// packedTrial is one case of a packed instruction. Its operands are drawn from three registers, so they often alias.
// The code loads those from memory and stores them again, since a State has only 128 bits of each.
type packedTrial struct {
	*trial
	l              Lane
	dst, x, y, z   FReg
	general        Reg // an operand or a result
	before, want   map[FReg]vector
	memory         vector // at R1
	bits, wantBits uint64 // of general
	settle         func(result vector)
}

// eachLane sets what is wanted of dst.
func (c *packedTrial) eachLane(f func(i int, x, y uint64) uint64) {
	for i := range c.memory.count(c.l) {
		c.want[c.dst].set(c.l, i, f(i, c.before[c.x].get(c.l, i), c.before[c.y].get(c.l, i)))
	}
}

// onlyLanes chooses the lane, and gives the registers values that are often equal, or at a limit.
func (c *packedTrial) onlyLanes(choices ...Lane) {
	c.l = pick(c.trial, choices...)
	for _, f := range c.fregs {
		c.before[f] = make(vector, len(c.memory))
		for i := range c.memory.count(c.l) {
			bits := pick(c.trial, c.value(), c.edge(), c.Uint64(), 1<<(8*c.l.Size()-1))
			if c.l.isFloat() {
				c.w = floatWidth(c.l)
				bits = c.float()
			}
			c.before[f].set(c.l, i, bits)
		}
		c.want[f] = slices.Clone(c.before[f])
	}
}

// anyNaN lets the target choose among NaNs.
func (c *packedTrial) anyNaN(result vector) {
	for i := range result.count(c.l) {
		if c.l.isFloat() && math.IsNaN(toFloat(floatWidth(c.l), result.get(c.l, i))) {
			result.set(c.l, i, math.MaxUint64)
		}
	}
}

func allOnesIf(condition bool) uint64 { return map[bool]uint64{true: math.MaxUint64}[condition] }

func packedModel(op PackedOp, l Lane, x, y uint64, count int) uint64 {
	if bitwise, ok := map[PackedOp]uint64{PackedAnd: x & y, PackedOr: x | y, PackedXor: x ^ y}[op]; ok {
		return bitwise
	}
	if l.isFloat() {
		w := floatWidth(l)
		f, g := toFloat(w, x), toFloat(w, y)
		return fromFloat(w, map[PackedOp]float64{
			PackedAdd: f + g, PackedSub: f - g, PackedMul: f * g, PackedDiv: f / g, PackedSqrt: math.Sqrt(f),
			PackedFloor: math.Floor(f), PackedCeil: math.Ceil(f), PackedRint: math.RoundToEven(f),
		}[op])
	}
	i, j := signed(8*l.Size(), x), signed(8*l.Size(), y)
	return map[PackedOp]uint64{
		PackedAdd: x + y, PackedSub: x - y, PackedMul: x * y, PackedMin: uint64(min(i, j)), PackedMax: uint64(max(i, j)),
		PackedEqual: allOnesIf(i == j), PackedGreater: allOnesIf(i > j),
		PackedShl: x << count, PackedShr: x >> count, PackedSar: uint64(i >> count),
		PackedMulLow: uint64(signed(32, x) * signed(32, y)), PackedUMulLow: uint64(uint32(x)) * uint64(uint32(y)),
		PackedMulPairs: uint64(signed(16, x)*signed(16, y) + signed(16, x>>16)*signed(16, y>>16)),
	}[op]
}

func conversionModel(from, to Lane, x uint64) uint64 {
	number := float64(int32(x))
	if from.isFloat() {
		number = toFloat(floatWidth(from), x)
	}
	switch {
	case to.isFloat():
		return fromFloat(floatWidth(to), number)
	case to == Int64:
		return uint64(int64(number))
	case math.IsNaN(number):
		return 0
	}
	return uint64(uint32(int32(min(max(number, math.MinInt32), math.MaxInt32))))
}

var packedSpecs = map[string]func(c *packedTrial, a *Assembler){
	"Packed": func(c *packedTrial, a *Assembler) {
		op, count := PackedOp(c.IntN(int(packedOpCount))), 1+c.IntN(8*c.l.Size()-1)
		for !op.Supports(c.l) {
			op = (op + 1) % packedOpCount
		}
		if op.isShift() {
			a.PackedShift(op, c.l, c.dst, c.x, count)
		} else {
			a.Packed(op, c.l, c.dst, c.x, c.y)
		}
		c.eachLane(func(_ int, x, y uint64) uint64 { return packedModel(op, c.l, x, y, count) })
		c.settle = c.anyNaN
	},
	"Load": func(c *packedTrial, a *Assembler) {
		t := c.typ()
		for typeBits[t] > 8*c.l.Size() {
			t = c.typ()
		}
		a.PackedLoad(c.l, t, c.dst, At(R1, 0))
		stored := map[int]Lane{8: Int8, 16: Int16, 32: Int32, 64: Int64}[typeBits[t]]
		c.eachLane(func(i int, _, _ uint64) uint64 {
			if t == I8 || t == I16 || t == I32 {
				return uint64(signed(typeBits[t], c.memory.get(stored, i)))
			}
			return c.memory.get(stored, i)
		})
	},
	"StoreLow": func(c *packedTrial, a *Assembler) {
		t := c.typ()
		for typeBits[t] > 8*c.l.Size() {
			t = c.typ()
		}
		a.PackedStoreLow(c.l, t, At(R1, 0), c.x)
		a.PackedLoad(Int8, U8, c.dst, At(R1, 0))
		copy(c.want[c.dst], c.memory)
		for i := range c.memory.count(c.l) {
			copy(c.want[c.dst][i*typeBits[t]/8:], c.before[c.x][i*c.l.Size():][:typeBits[t]/8])
		}
	},
	"ShiftBy": func(c *packedTrial, a *Assembler) {
		c.onlyLanes(Int16, Int32, Int64)
		op, count := pick(c.trial, PackedShl, PackedShr, PackedSar), c.IntN(8*c.l.Size())
		if !op.Supports(c.l) {
			op = PackedShr
		}
		c.bits, c.wantBits = uint64(count), uint64(count)
		a.PackedShiftBy(op, c.l, c.dst, c.x, c.general)
		c.eachLane(func(_ int, x, y uint64) uint64 { return packedModel(op, c.l, x, y, count) })
	},
	"FMulAdd": func(c *packedTrial, a *Assembler) {
		if !optional[FeatureFMulAdd].present(a.arch, a.buf.features) {
			return
		}
		c.onlyLanes(Float32, Float64)
		a.PackedFMulAdd(c.l, c.dst, c.x, c.y, c.z)
		c.eachLane(func(i int, x, y uint64) uint64 {
			return fromFloat(c.w, fused(c.w, toFloat(c.w, x), toFloat(c.w, y), toFloat(c.w, c.before[c.z].get(c.l, i))))
		})
		c.settle = c.anyNaN
	},
	"Convert": func(c *packedTrial, a *Assembler) {
		c.onlyLanes(Int32, Float32, Float64)
		from, to := c.l, c.l
		for !from.ConvertsTo(to) {
			to = Lane(c.IntN(int(Float64) + 1))
		}
		a.PackedConvert(from, to, c.dst, c.x)
		if to.Size() > from.Size() {
			c.l = to
		}
		c.eachLane(func(_ int, x, _ uint64) uint64 { return conversionModel(from, to, x) })
		c.l, c.settle = to, c.anyNaN
	},
	"LoadTable": func(c *packedTrial, a *Assembler) {
		a.PackedLoadTable(c.dst, At(R1, 0))
		c.want[c.dst] = bytes.Repeat(c.memory[:16], len(c.memory)/16)
	},
	"Fill": func(c *packedTrial, a *Assembler) {
		a.PackedFill(c.l, c.dst, c.general)
		c.eachLane(func(int, uint64, uint64) uint64 { return c.bits })
	},
	"BranchAny": func(c *packedTrial, a *Assembler) {
		clear(c.before[c.x])
		c.before[c.x][c.IntN(len(c.memory))] = byte(1 << c.IntN(10))
		copy(c.want[c.x], c.before[c.x])
		taken := a.NewLabel()
		a.PackedBranchAny(c.x, taken)
		a.Not(W64, c.general, c.general)
		a.Bind(taken)
		c.wantBits ^= allOnesIf(slices.Max(c.before[c.x]) == 0)
	},
	"Compare": func(c *packedTrial, a *Assembler) {
		c.onlyLanes(Int8, Int16, Int32, Int64)
		cond := c.cond()
		a.PackedCompare(c.l, cond, c.dst, c.x, c.y)
		c.eachLane(func(_ int, x, y uint64) uint64 { return allOnesIf(holds(cond, 8*c.l.Size(), x, y)) })
	},
	"FCompare": func(c *packedTrial, a *Assembler) {
		c.onlyLanes(Float32, Float64)
		cond := FCond(c.IntN(int(fcondCount)))
		a.PackedFCompare(c.l, cond, c.dst, c.x, c.y)
		c.eachLane(func(_ int, x, y uint64) uint64 { return allOnesIf(floatHolds(cond, toFloat(c.w, x), toFloat(c.w, y))) })
	},
	"Blend": func(c *packedTrial, a *Assembler) {
		a.PackedBlend(c.dst, c.z, c.x, c.y)
		c.eachLane(func(i int, x, y uint64) uint64 {
			mask := c.before[c.z].get(c.l, i)
			return x&mask | y&^mask
		})
	},
	"Mask": func(c *packedTrial, a *Assembler) {
		a.PackedMask(c.l, c.general, c.x)
		c.wantBits = 0
		for i := range c.memory.count(c.l) {
			c.wantBits |= c.before[c.x].get(c.l, i) >> (8*c.l.Size() - 1) << i
		}
	},
	"Shuffle": func(c *packedTrial, a *Assembler) {
		c.onlyLanes(Int8)
		a.PackedShuffle(c.dst, c.x, c.y)
		c.eachLane(func(i int, _, index uint64) uint64 {
			return uint64(c.before[c.x][i/16*16+int(index%16)]) & allOnesIf(index < 128)
		})
	},
	"Extract": func(c *packedTrial, a *Assembler) {
		index := c.IntN(c.memory.count(c.l))
		a.PackedExtract(c.l, c.general, c.x, index)
		c.wantBits = c.before[c.x].get(c.l, index)
	},
	"Insert": func(c *packedTrial, a *Assembler) {
		index := c.IntN(c.memory.count(c.l))
		a.PackedInsert(c.l, c.dst, index, c.general)
		c.want[c.dst].set(c.l, index, c.bits)
	},
	"Sum": func(c *packedTrial, a *Assembler) {
		a.PackedSum(c.l, c.dst, c.x)
		var sums []uint64
		for i := range c.memory.count(c.l) {
			sums = append(sums, c.before[c.x].get(c.l, i))
		}
		if !c.l.isFloat() {
			c.l = Int64
		}
		for half := len(sums) / 2; half > 0; half /= 2 {
			for i := range half {
				sums[i] = packedModel(PackedAdd, c.l, sums[i], sums[half+i], 0)
			}
		}
		c.want[c.dst].set(c.l, 0, sums[0])
		c.settle = func(result vector) {
			clear(result[c.l.Size():])
			c.anyNaN(result)
		}
	},
}

// packedSlot returns where a register is kept, from R1 up. It is never aligned.
func packedSlot(i int) int { return 33 + 32*i }

func emitPackedTrial(random *rand.Rand, a *Assembler, spec func(*packedTrial, *Assembler)) *packedTrial {
	c := &packedTrial{
		trial: newTrial(random, a, new(machine)), before: map[FReg]vector{}, want: map[FReg]vector{},
		memory: make(vector, a.PackedSize()), bits: random.Uint64(), settle: func(vector) {},
	}
	c.dst, c.x, c.y, c.z = c.freg(), c.freg(), c.freg(), c.freg()
	c.general, c.wantBits = pick(c.trial, R0, R4, R9, Tmp), c.bits
	for i := range c.memory {
		c.memory[i] = byte(c.Uint32())
	}
	c.onlyLanes(Int8, Int16, Int32, Int64, Float32, Float64)

	c.entry, c.end = a.NewLabel(), a.NewLabel()
	a.Bind(c.entry)
	for i, f := range c.fregs {
		a.PackedLoad(Int8, U8, f, At(R1, packedSlot(i)))
	}
	spec(c, a)
	a.Bind(c.end)
	for i, f := range c.fregs {
		a.PackedStore(At(R1, packedSlot(i)), f)
	}
	a.PackedEnd()
	exit(a)
	return c
}

func runPackedTrials(t *testing.T, a *Assembler, spec func(*packedTrial, *Assembler)) {
	random := rand.New(rand.NewPCG(*trialSeed, 0))
	trials := make([]*packedTrial, *trialCount)
	for i := range trials {
		trials[i] = emitPackedTrial(random, a, spec)
	}
	p, memory, start := install(t, a), mapPages(t, 0, 4096)[1:], newState(t, 4096)
	start.Regs[1] = uint64(memory.Addr())
	for _, c := range trials {
		copy(memory, c.memory)
		for i, f := range c.fregs {
			copy(memory[packedSlot(i):], c.before[f])
		}
		want, got := machine{State: start}, machine{State: start}
		*want.reg(c.general), *got.reg(c.general) = c.wantBits, c.bits
		got.Run(uintptr(p.at(c.entry)))

		c.settle(c.want[c.dst])
		for i, f := range c.fregs {
			result := vector(memory[packedSlot(i):][:len(c.memory)])
			if f == c.dst {
				c.settle(result)
			}
			if !bytes.Equal(c.want[f], result) {
				require.Equal(t, c.want[f], result, "%v in lanes %v from %x: %s", f, c.l, c.before, c.describe(p))
			}
			want.FRegs[f] = got.FRegs[f]
		}
		if want != got {
			require.Equal(t, want, got, c.describe(p))
		}
	}
}

func TestPackedInstructionsDoWhatTheySay(t *testing.T) {
	arch, _ := Host()
	if !arch.Has(FeaturePacked) {
		t.Skip("the processor has no SSE4.2")
	}
	forms := map[string]func(*Assembler){"widest": func(*Assembler) {}}
	if featuresOf(arch).avx2 {
		forms["narrow"] = (*Assembler).NarrowPacked
		forms["AVX"] = func(a *Assembler) { a.buf.features.avx2 = false }
		forms["SSE"] = func(a *Assembler) { a.buf.features = featureSet{} }
	}
	for _, name := range slices.Sorted(maps.Keys(packedSpecs)) {
		for form, restrict := range forms {
			t.Run(fmt.Sprintf("%s/%s", name, form), func(t *testing.T) {
				a := New(arch)
				restrict(a)
				runPackedTrials(t, a, packedSpecs[name])
			})
		}
	}
}

func TestPackedInstructionsDecode(t *testing.T) {
	for name, spec := range packedSpecs {
		for _, v := range variants {
			a, random := v.new(), rand.New(rand.NewPCG(*trialSeed, 0))
			for range *trialCount / 4 {
				emitPackedTrial(random, a, spec)
			}
			code, err := a.Finish()
			require.NoError(t, err)
			for _, line := range code.Disassemble(0) {
				require.Equal(t, line.Offset >= code.DataOffset(), line.Text[0] == '.', "%s on %s: %+v", name, v.name, line)
			}
		}
	}
}

func TestPackedRefusesWhatDoesNotExist(t *testing.T) {
	for want, emit := range map[string]func(*Assembler){
		"no operation":          func(a *Assembler) { a.Packed(PackedMul, Int64, F0, F1, F2) },
		"no conversion":         func(a *Assembler) { a.PackedConvert(Int64, Float64, F0, F1) },
		"no shift":              func(a *Assembler) { a.PackedShift(PackedShl, Int16, F0, F1, 16) },
		"wider":                 func(a *Assembler) { a.PackedLoad(Int16, U32, F0, At(R0, 0)) },
		"not an integer":        func(a *Assembler) { a.PackedCompare(Float32, Eq, F0, F1, F2) },
		"not a floating-point":  func(a *Assembler) { a.PackedFCompare(Int32, FEq, F0, F1, F2) },
		"no lane 4 among 4":     func(a *Assembler) { a.PackedExtract(Int32, R0, F0, 4) },
		"no lane -1 among 16":   func(a *Assembler) { a.PackedInsert(Int8, F0, -1, R0) },
		"unknown lane 9":        func(a *Assembler) { a.PackedExtract(9, R0, F0, 0) },
		"unknown polynomial 2":  func(a *Assembler) { a.CRC32(2, U8, R0, R0, R0) },
		"CRC32: unknown type 7": func(a *Assembler) { a.CRC32(IEEE, 7, R0, R0, R0) },
	} {
		a := New(ARM64)
		emit(a)
		_, err := a.Finish()
		require.ErrorContains(t, err, want)
	}
}
