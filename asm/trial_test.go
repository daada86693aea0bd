//go:build linux && (amd64 || arm64)

package asm

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var (
	trialCount = flag.Int("trials", 400, "how many random cases of each instruction to run")
	trialSeed  = flag.Uint64("seed", 1, "the seed of the random cases")
)

// A spec emits one instruction with operands drawn from the trial, and returns what it should do to a machine.
type spec func(c *trial, a *Assembler) func(m *machine)

// trial is one case of an instruction. It draws on very few registers and values, so that
// operands often alias and often compare as equal.
type trial struct {
	*rand.Rand
	a      *Assembler
	w      Width
	regs   [3]Reg
	fregs  [3]FReg
	values [3]uint64

	start      machine
	entry, end Label
	taken      Label
	effect     func(*machine)
	settle     func(*machine) // erases what the instruction leaves undefined
	operands   []any
}

func pick[T any](c *trial, choices ...T) T { return choices[c.IntN(len(choices))] }

func note[T any](c *trial, operand T) T {
	c.operands = append(c.operands, operand)
	return operand
}

func newTrial(rng *rand.Rand, a *Assembler, background *machine) *trial {
	c := &trial{Rand: rng, a: a, start: *background, settle: func(*machine) {}}
	c.w = pick(c, W32, W64)
	for i := range c.regs {
		c.regs[i] = R0 + Reg(c.IntN(a.Arch().Regs()))
		if c.IntN(2) == 0 {
			c.regs[i] = pick(c, RAX, RCX, RDX, Tmp)
		}
		c.fregs[i] = FReg(c.IntN(a.Arch().FRegs()))
		c.values[i] = c.edge()
	}
	for _, r := range c.regs {
		*c.start.reg(r) = c.value()
	}
	return c
}

// edge returns a number at or near a limit of some encoding.
func (c *trial) edge() uint64 {
	var v uint64
	switch c.IntN(8) {
	case 0:
		v = c.Uint64() >> c.IntN(64)
	case 1:
		v = c.Uint64N(10)
	case 2:
		v = c.Uint64N(1<<12) << pick(c, 0, 1, 2, 3, 4, 12)
	case 3:
		for range 4 {
			v = v<<16 | pick(c, 0, 0xffff, c.Uint64N(1<<16))
		}
	case 4:
		v = pick[uint64](c, 0, 1, 1<<31, 1<<63, 0xff, 0xffff, 0xffffffff)
	case 5:
		v = math.MaxUint64 >> c.IntN(64) << c.IntN(64)
	default:
		v = 1<<pick(c, c.IntN(64), pick(c, 7, 8, 12, 15, 16, 24, 31, 32)) + c.Uint64N(3) - 1
	}
	return pick(c, v, v, -v)
}

// value returns one of the trial's numbers, sometimes with other upper bits.
func (c *trial) value() uint64 {
	v := pick(c, c.values[:]...)
	return pick(c, v, v, v^c.Uint64()<<pick(c, 8, 16, 32))
}

func (c *trial) reg() Reg   { return note(c, pick(c, c.regs[:]...)) }
func (c *trial) freg() FReg { return note(c, pick(c, c.fregs[:]...)) }
func (c *trial) typ() Type  { return note(c, Type(c.IntN(int(U64)+1))) }
func (c *trial) cond() Cond { return note(c, Cond(c.IntN(int(condCount)))) }

func (c *trial) regOrSP() Reg {
	if c.IntN(6) == 0 {
		return note(c, SP)
	}
	return c.reg()
}

func (c *trial) imm(bits int) Imm {
	v := pick(c, c.values[:]...)
	return note(c, pick(c, Imm(signed(bits, v)), Imm(truncate(bits, v))))
}

func (c *trial) regOrImm(bits int) Operand {
	if c.IntN(2) == 0 {
		return c.reg()
	}
	return c.imm(bits)
}

func (c *trial) operand() Operand {
	switch c.IntN(4) {
	case 0:
		return c.regOrSP()
	case 1:
		return c.mem(1)
	}
	return c.regOrImm(bitsIn(c.w))
}

// mem returns an aligned address in the window. Arithmetic wraps, so any displacement can be made to land there.
func (c *trial) mem(align uint64) Mem {
	m := Mem{Base: c.regOrSP(), Disp: int32(pick(c, 0, c.edge(), c.edge(), c.edge()))}
	if c.IntN(2) == 0 {
		m.Index, m.Shift = c.reg(), uint8(c.IntN(4))
	}
	if c.IntN(8) == 0 {
		m.Base = NoReg
	}
	target := (c.start.window + 16 + c.Uint64N(16)) &^ (align - 1)
	switch {
	case m.Base == NoReg && m.Index == NoReg && target <= math.MaxInt32:
		m.Disp = int32(target)
	case m.Base == NoReg && m.Index == NoReg:
		return c.mem(align)
	case m.Base == NoReg, m.Base == m.Index && m.Shift == 0:
		shift := m.Shift
		if m.Base != NoReg {
			shift = 1
		}
		m.Disp ^= (m.Disp ^ int32(target)) & (1<<shift - 1)
		*c.start.reg(m.Index) = (target - uint64(m.Disp)) >> shift
	case m.Base == m.Index:
		inverse := new(big.Int).ModInverse(big.NewInt(1+1<<m.Shift), new(big.Int).Lsh(big.NewInt(1), 64))
		*c.start.reg(m.Base) = (target - uint64(m.Disp)) * inverse.Uint64()
	case m.Base == SP && align > 1:
		m.Index, m.Shift, m.Disp = NoReg, 0, m.Disp&^15|int32(target&15)
		fallthrough
	default:
		*c.start.reg(m.Base) += target - c.start.address(m)
		c.start.SP &^= 15
	}
	c.start.put(64, m, c.value())
	return note(c, m)
}

// label returns where the instruction may branch to.
func (c *trial) label() Label {
	c.taken = c.a.NewLabel()
	return c.taken
}

func (m *machine) branchIf(taken bool) {
	if taken {
		m.Result = 1
	}
}

// clobbers lets the instruction change regs, unless one is its destination.
func (c *trial) clobbers(dst Reg, regs ...Reg) {
	c.settle = func(m *machine) {
		for _, r := range regs {
			if r != dst {
				*m.reg(r) = 0
			}
		}
	}
}

// emitTrials emits cases of one spec into a single block. background has a distinct value in every register.
func emitTrials(a *Assembler, s spec, window uint64, count int) []*trial {
	rng := rand.New(rand.NewPCG(*trialSeed, 0))
	background := machine{window: window}
	background.SP, background.Tmp = rng.Uint64()&^15, rng.Uint64()
	for i := range background.Regs {
		background.Regs[i] = rng.Uint64()
	}
	for i := range background.FRegs {
		background.FRegs[i] = [2]uint64{rng.Uint64(), rng.Uint64()}
	}
	for i := range background.memory {
		background.memory[i] = byte(rng.Uint32())
	}
	trials := make([]*trial, count)
	for i := range trials {
		c := newTrial(rng, a, &background)
		c.entry, c.end = a.NewLabel(), a.NewLabel()
		a.Bind(c.entry)
		c.effect = s(c, a)
		a.Bind(c.end)
		exit(a)
		if c.taken != 0 {
			a.Bind(c.taken)
			exitWith(a, 1)
		}
		trials[i] = c
	}
	return trials
}

// runTrials executes cases of one spec, and compares the whole machine with what the spec says.
func runTrials(t *testing.T, a *Assembler, s spec, count int) {
	const lowAddress = 0x5000_0000 // within reach of a displacement alone
	window := mapPages(t, lowAddress, windowSize)
	trials := emitTrials(a, s, uint64(window.Addr()), count)
	p := install(t, a)
	for _, c := range trials {
		want, got := c.start, c.start
		c.effect(&want)
		copy(window, got.memory[:])
		got.Run(uintptr(p.at(c.entry)))
		copy(got.memory[:], window)
		c.settle(&want)
		c.settle(&got)
		if want != got {
			require.Equal(t, want, got, c.describe(p))
		}
	}
}

func (c *trial) describe(p program) string {
	text := fmt.Sprintf("%d bits, operands %+v", bitsIn(c.w), c.operands)
	for _, r := range c.regs {
		text += fmt.Sprintf(", %v=%#x", r, *c.start.reg(r))
	}
	for _, line := range p.Disassemble(p.start) {
		if p.Offset(c.entry) <= line.Offset && line.Offset < p.Offset(c.end) {
			text += "\n" + line.Text
		}
	}
	return text
}

func forEachSpec(t *testing.T, test func(*testing.T, spec)) {
	for _, specs := range []map[string]spec{moveSpecs, integerSpecs, branchSpecs, atomicSpecs, floatSpecs, polynomialSpecs, cipherSpecs} {
		for _, name := range slices.Sorted(maps.Keys(specs)) {
			t.Run(name, func(t *testing.T) { test(t, specs[name]) })
		}
	}
}

// skipIfRefused leaves out an instruction that the assembler knows this processor to lack.
func skipIfRefused(t *testing.T, s spec) {
	a := newHostAssembler()
	emitTrials(a, s, 0x1000, 1)
	if _, err := a.Finish(); err != nil {
		require.ErrorContains(t, err, "the processor has no")
		t.Skip(err)
	}
}

// legacy takes away the extensions for which there are substitutes.
func legacy(f featureSet) featureSet {
	return featureSet{clmul: f.clmul, aes: f.aes, sha: f.sha, fma: f.fma}
}

func TestInstructionsDoWhatTheySay(t *testing.T) {
	forEachSpec(t, func(t *testing.T, s spec) {
		skipIfRefused(t, s)
		runTrials(t, newHostAssembler(), s, *trialCount)
		if a := newHostAssembler(); a.Arch() == AMD64 {
			a.buf.features = legacy(a.buf.features)
			runTrials(t, a, s, *trialCount)
		}
	})
}

func TestInstructionsDecodeAndAvoidReservedRegisters(t *testing.T) {
	forEachSpec(t, func(t *testing.T, s spec) {
		for _, v := range variants {
			a := v.new()
			emitTrials(a, s, 0x1000, *trialCount/40)
			code, err := a.Finish()
			if err != nil && v.arch == AMD64 {
				require.Regexp(t, "the processor has no (FMA|CRC32 for the IEEE)", err.Error())
				continue
			}
			require.NoError(t, err)
			text := listing(code)
			for _, banned := range []string{".byte", ".word", "r14", " x18", " w18", " x28", " w28", " x29", " w29"} {
				require.False(t, strings.Contains(text, banned), "%s has %q: %s", v.name, banned, text)
			}
		}
	})
}
