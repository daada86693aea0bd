package bytecode

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func code(ops ...Op) []byte {
	b := make([]byte, len(ops))
	for i, op := range ops {
		b[i] = byte(op)
	}
	return b
}

func decode(t *testing.T, ops ...Op) []Instr {
	instrs, err := Decode(code(ops...))
	require.NoError(t, err)
	return instrs
}

func TestOpcodeValues(t *testing.T) {
	for op, value := range map[Op]int{
		Bipush: 0x10, Aload0: 0x2a, Sastore: 0x56, Iinc: 0x84, Lcmp: 0x94, Goto: 0xa7, Invokedynamic: 0xba, JsrW: 0xc9,
	} {
		assert.EqualValues(t, value, op, op.String())
	}
}

func TestDecodeNormalises(t *testing.T) {
	for want, ops := range map[string][]Op{
		"sipush -1":                              {IconstM1},
		"sipush -2":                              {Bipush, 0xfe},
		"sipush -32768":                          {Sipush, 0x80, 0},
		"dload 3":                                {Dload3},
		"astore 0":                               {Astore0},
		"lstore 258":                             {Wide, Lstore, 1, 2},
		"iinc 200, -1":                           {Iinc, 200, 0xff},
		"iinc 256, -256":                         {Wide, Iinc, 1, 0, 0xff, 0},
		"ldc #257":                               {LdcW, 1, 1},
		"goto 0":                                 {GotoW, 0, 0, 0, 0},
		"jsr 0":                                  {JsrW, 0, 0, 0, 0},
		"newarray long":                          {Newarray, 11},
		"multianewarray #7, 2":                   {Multianewarray, 0, 7, 2},
		"invokeinterface #7":                     {Invokeinterface, 0, 7, 1, 0},
		"lookupswitch {default: 0}":              {Lookupswitch, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0},
		"lookupswitch {-1: 0, 0: 0, default: 0}": {Tableswitch, 0, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0},
	} {
		instrs := decode(t, ops...)
		require.Len(t, instrs, 1, want)
		assert.Equal(t, want, instrs[0].String())
		assert.Equal(t, len(ops), instrs[0].Next)
	}
}

func TestDecodeRejects(t *testing.T) {
	for want, ops := range map[string][]Op{
		"sipush at 1: the code ends inside":        {Nop, Sipush, 1},
		"opcode(202) at 0: no such instruction":    {202},
		"wide at 0: iadd has no wide form":         {Wide, Iadd, 0, 0},
		"goto at 0: target 1 is not":               {Goto, 0, 1},
		"ifeq at 0: target -1 is not":              {Ifeq, 255, 255},
		"no element type has the code 3":           {Newarray, 3},
		"no dimensions":                            {Multianewarray, 0, 1, 0},
		"tableswitch at 0: the code ends inside":   {Tableswitch, 0, 0, 0, 0, 0, 0, 0, 128, 0, 0, 0, 127, 255, 255, 255},
		"lookupswitch at 0: -1 cases":              {Lookupswitch, 0, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255},
		"lookupswitch at 0: key 0 is out of order": append([]Op{Lookupswitch, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2}, make([]Op, 16)...),
	} {
		_, err := Decode(code(ops...))
		assert.ErrorContains(t, err, want)
	}
}

func TestParseMethod(t *testing.T) {
	params, result, err := ParseMethod("(I[[JLa/B);)[La;")
	require.NoError(t, err)
	assert.Equal(t, []string{"I", "[[J", "La/B);"}, params)
	assert.Equal(t, "[La;", result)
	for _, bad := range []string{
		"", "(", "()", "I", "(V)V", "()VV", "(L;)V", "(La)V", "(La.b;)V", "(La//b;)V", "()[V", "()" + strings.Repeat("[", 256) + "I",
	} {
		_, _, err := ParseMethod(bad)
		assert.Error(t, err, bad)
	}
}

func TestDepths(t *testing.T) {
	descriptor := func(i int) string { return []string{"D", "(JI)D"}[i] }
	instrs := decode(t, Aload0, Lconst0, Iconst0, Invokevirtual, 0, 1, Putstatic, 0, 0, Jsr, 0, 5, Return, Nop, Astore1, Ret, 1, Athrow)
	depths, err := Depths(instrs, []Handler{{Start: 3, End: 6, Target: 17}, {Start: 13, End: 14, Target: 13}}, descriptor)
	require.NoError(t, err)
	assert.Equal(t, []int{0, 1, 3, 4, 2, 0, 0, -1, 1, 0, 1}, depths)

	for want, ops := range map[string][]Op{
		"pop2 at 1 takes 2 slots from a stack of 1": {Iconst0, Pop2, Return},
		"control runs off the code at 1":            {Nop},
		"the stack at 0 has 0 slots on one path":    {Iconst0, Goto, 255, 255},
	} {
		_, err := Depths(decode(t, ops...), nil, descriptor)
		assert.ErrorContains(t, err, want)
	}
}

// reads is the definition of liveness: whether some path from instruction i reads local before writing it.
func reads(instrs []Instr, handlers []Handler, i, local int, seen map[int]bool) bool {
	if i >= len(instrs) || seen[i] {
		return false
	}
	seen[i] = true
	in := instrs[i]
	var next []int
	for _, h := range handlers {
		if h.Start <= in.PC && in.PC < h.End {
			next = append(next, h.Target)
		}
	}
	switch {
	case (in.Op == Iload || in.Op == Iinc || in.Op == Ret) && in.Index == local:
		return true
	case (in.Op == Istore || in.Op == Lstore) && in.Index == local, in.Op == Lstore && in.Index+1 == local, in.Op == Return:
	case in.Op == Ret:
		for _, jsr := range instrs {
			if jsr.Op == Jsr {
				next = append(next, jsr.Next)
			}
		}
	case in.Op == Goto || in.Op == Jsr:
		next = append(next, in.Target)
	case in.Op == Ifeq:
		next = append(next, in.Target, in.Next)
	default:
		next = append(next, in.Next)
	}
	for _, pc := range next {
		if reads(instrs, handlers, pc, local, seen) {
			return true
		}
	}
	return false
}

func TestLivenessMatchesItsDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	kinds := []Op{Iload, Iload, Istore, Istore, Istore, Lstore, Iinc, Nop, Nop, Ifeq, Goto, Jsr, Ret, Return}
	locals := []int{0, 1, 2, 63, 64, 130}
	for range 400 {
		instrs := make([]Instr, 1+random.IntN(30))
		for i := range instrs {
			op, local := kinds[random.IntN(len(kinds))], locals[random.IntN(len(locals))]
			instrs[i] = Instr{Op: op, PC: i, Next: i + 1, Index: local, Target: random.IntN(len(instrs))}
		}
		handlers := make([]Handler, random.IntN(4))
		for i := range handlers {
			start := random.IntN(len(instrs))
			handlers[i] = Handler{Start: start, End: start + 1 + random.IntN(len(instrs)-start), Target: random.IntN(len(instrs))}
		}
		live := Liveness(instrs, handlers, 132)
		for pc := range instrs {
			for _, local := range locals {
				if want := reads(instrs, handlers, pc, local, map[int]bool{}); want != live.At(pc).Has(local) {
					require.Failf(t, "wrong liveness", "local %d at %d should be %v in %v with %v", local, pc, want, instrs, handlers)
				}
			}
		}
	}
}
