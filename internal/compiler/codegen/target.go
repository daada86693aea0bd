package codegen

import (
	"strings"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/compiler/regalloc"
	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/stubs"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// A machine is what the generator must know of an instruction set to use it well. The assembler takes any constant;
// these say which cost nothing, so that a loop keeps the others in registers.
type machine struct {
	operandFits   func(op ssa.Op, c int64) bool
	storeFits     func(c int64) bool
	memoryOperand bool            // arithmetic can read its second operand from memory
	wide          regalloc.RegSet // overwritten by division and by the high half of a product
	loopAlignment int
}

var machines = [...]machine{
	asm.AMD64: {
		operandFits:   func(op ssa.Op, c int64) bool { return c == int64(int32(c)) || op == ssa.And && c>>32 == 0 },
		storeFits:     func(c int64) bool { return c == int64(int32(c)) },
		memoryOperand: true,
		wide:          regalloc.Regs(asm.RAX, asm.RDX),
		loopAlignment: 32,
	},
	asm.ARM64: {
		operandFits: func(op ssa.Op, c int64) bool {
			if op == ssa.And || op == ssa.Or || op == ssa.Xor {
				run := c + c&-c // one run of ones is encodable
				return run&(run-1) == 0
			}
			return op != ssa.Mul && c > -4096 && c < 4096
		},
		storeFits:     func(c int64) bool { return c == 0 },
		loopAlignment: 16,
	},
}

// maxConstantIndex keeps the address of an element with a constant index within a displacement.
const maxConstantIndex = 1 << 24

// A Target tells the register allocator what the generator needs for one function.
type Target struct {
	// Check has the code assembled in the checking mode.
	Check bool

	machine
	params  []stubs.Arg
	passing map[stubs.Signature][]regalloc.Loc
}

// NewTarget returns the target that a function is requested for.
func NewTarget(f *ssa.Func) *Target {
	return &Target{machine: machines[f.Request.Arch], params: f.Params, passing: map[stubs.Signature][]regalloc.Loc{}}
}

// Needs returns the demands of an operation. Each case answers to the code that this package emits for it.
func (t *Target) Needs(v *ssa.Value) (n regalloc.Needs) {
	// immediate lets an argument that is a constant stay out of the registers.
	immediate := func(i int, fits bool) {
		if fits && v.Args[i].Op == ssa.Const {
			n.Immediate |= 1 << i
		}
	}
	// second lets the second argument be whatever the instruction can take there.
	second := func() {
		immediate(1, !v.Args[1].Type.IsFloat() && t.operandFits(v.Op, v.Args[1].Aux))
		if t.memoryOperand {
			n.Memory = 1 << 1
		}
	}
	stored := func() {
		last := len(v.Args) - 1
		immediate(last, t.storeFits(v.Args[last].Aux))
	}
	index := func() { immediate(1, uint64(v.Args[1].Aux) < maxConstantIndex) }

	switch op := v.Op; {
	case v.HasOperand():
		immediate(0, !op.IsBinary() && t.operandFits(op, v.Args[0].Aux))
	case op.Tests() && v.Cond.TestsSubtype():
		immediate(1, true)
		if v.Args[1].Op == ssa.Const && v.Args[1].Class.IsInterface() {
			n.Temps = 1 // for the index into the table of interfaces
		}
	case op.Tests() || op == ssa.Compare:
		if !v.Args[1].Type.IsFloat() {
			second()
		}
	case op.Divides() && !v.Type.IsFloat(), op == ssa.MulHigh, op == ssa.UMulHigh:
		n.Reserved = t.wide
	case op.IsBinary(), op == ssa.Offset:
		second()
	case op.IsShift():
		immediate(1, true)
	case op == ssa.StoreField, op == ssa.StoreRaw:
		stored()
	case op == ssa.StoreElem, op == ssa.StoreAny:
		index()
		stored()
	case op == ssa.CompareAndSwap:
		index()
		immediate(2, true)
		n.Reserved = regalloc.Regs(asm.R0)
	case op == ssa.LoadElem, op.TakesAnyAddress():
		index()
		n.Early = op == ssa.AtomicSwap // the barrier needs the address
	case op == ssa.NewArray:
		immediate(0, true)
		if n.Immediate == 0 {
			n.Temps = 1 // for the buffer of the size
		}
		n.Early = true
	case op == ssa.New:
		n.Early = true // the slow path still needs the state
	case op == ssa.Vector:
		n.Temps, n.FTemps = 1, uint8(v.Kernel.Regs)
		n.Early = v.Type != ssa.Void
	case op == ssa.Switch:
		n.Temps = 1
	}
	return n
}

var (
	intResult   = []regalloc.Loc{regalloc.Reg(asm.R0)}
	floatResult = []regalloc.Loc{regalloc.FReg(asm.F0)}
)

// Passing returns where the calling convention puts the arguments of a call or return, or a parameter.
func (t *Target) Passing(v *ssa.Value) []regalloc.Loc {
	switch {
	case v.Op == ssa.Param:
		return []regalloc.Loc{placeOf(t.params[v.Aux])}
	case (v.Op == ssa.Call || v.Op == ssa.TailCall) && v.Method == nil:
		return t.places(signatureOf(v.Args[:len(v.Args)-1]))
	case v.Op == ssa.Call, v.Op == ssa.TailCall:
		return t.places(v.Method.Signature())[:len(v.Args)]
	case v.Op == ssa.CallRoutine && routine.ID(v.Aux) == routine.AllocMultiArray:
		return t.places(stubs.Signature("W" + strings.Repeat("I", len(v.Args)-1) + ":W"))[:len(v.Args)]
	case v.Op == ssa.CallRoutine:
		return t.places(routine.ID(v.Aux).Spec().Signature)[:len(v.Args)]
	case v.Op == ssa.CallLeaf, v.Op == ssa.CallWriter:
		return t.places(signatureOf(v.Args))[:len(v.Args)]
	case len(v.Args) == 0: // what is left is a return
		return nil
	case v.Args[0].Type.IsFloat():
		return floatResult
	}
	return intResult
}

// signatureOf returns a signature that takes the values, each in one slot.
func signatureOf(args []*ssa.Value) stubs.Signature {
	letters := make([]byte, len(args))
	for i, arg := range args {
		letters[i] = 'W'
		if arg.Type.IsFloat() {
			letters[i] = 'F'
		}
	}
	return stubs.Signature(letters) + ":V"
}

// places returns those of a signature's arguments, and then that of the descriptor to call.
func (t *Target) places(signature stubs.Signature) []regalloc.Loc {
	places := t.passing[signature]
	if places == nil {
		args, _ := signature.Args() // the runtime has defined a method or a routine with it
		for _, arg := range args {
			places = append(places, placeOf(arg))
		}
		places = append(places, regalloc.Reg(stubs.MethodReg))
		t.passing[signature] = places
	}
	return places
}

func placeOf(arg stubs.Arg) regalloc.Loc {
	switch {
	case arg.InFReg:
		return regalloc.FReg(arg.FReg)
	case arg.Reg != asm.NoReg:
		return regalloc.Reg(arg.Reg)
	}
	return regalloc.Loc{Place: regalloc.InArgWord, Index: int32(arg.Slot)}
}
