package ssa

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jitvm/jitvm/asm"
)

// A Kernel is the body of a Vector operation: straight code on packed registers, numbered from 0, that does the work of
// several iterations of a loop. The operation's first two arguments are the index to start at and the one to stop before,
// as longs a multiple of the lanes apart.
//
// With a Fold, the result is the folded value. With a Stop step, it is the index of the group that stopped, as a long.
type Kernel struct {
	Lanes        int
	Down         bool // the index falls
	Copies       int  // of the steps, in a loop that runs for as long as all of them have work; 0 for no such loop
	Regs         int
	Setup, Steps []KernelStep
	Fold         *Fold
}

// A KernelStep is one packed instruction.
type KernelStep struct {
	Does         StepKind
	Op           asm.PackedOp
	Cond         Cond
	Lane, From   asm.Lane
	Type         asm.Type // of an element in memory
	Dst, X, Y, Z int
	Arg          int // of the operation; 0 for none
	Imm          int64
}

// A StepKind says what a KernelStep does.
type StepKind uint8

// The kinds.
const (
	StepFill    StepKind = iota // each lane of Dst with Arg, or else with Imm
	StepRamp                    // each lane of Dst with its number times Imm
	StepLoad                    // Dst from the elements at the index, Imm bytes past Arg
	StepStore                   // X likewise
	StepOp                      // Dst = X Op Y
	StepShift                   // Dst = X Op Arg, or else X Op Imm
	StepCompare                 // Dst = all ones where X Cond Y, and else 0
	StepBlend                   // Dst = Y where X has ones, and else Z
	StepConvert                 // Dst = X, whose lanes are From
	StepMulAdd                  // Dst = X*Y + Z, rounded once
	StepStop                    // if any bit of X is set
)

var stepKinds = [...]struct {
	reads         int // so many of X, Y and Z
	writes, setup bool
}{
	StepFill:    {0, true, true},
	StepRamp:    {0, true, true},
	StepLoad:    {0, true, false},
	StepStore:   {1, false, false},
	StepOp:      {2, true, false},
	StepShift:   {1, true, false},
	StepCompare: {2, true, false},
	StepBlend:   {3, true, false},
	StepConvert: {1, true, false},
	StepMulAdd:  {3, true, false},
	StepStop:    {1, false, false},
}

// Reads returns the fields that name the registers which the step reads.
func (s *KernelStep) Reads() []*int { return []*int{&s.X, &s.Y, &s.Z}[:stepKinds[s.Does].reads] }

// Writes reports whether the step has a Dst.
func (s *KernelStep) Writes() bool { return stepKinds[s.Does].writes }

// Append adds a step to the setup or to the steps, whichever its kind belongs to.
func (k *Kernel) Append(s KernelStep) {
	if stepKinds[s.Does].setup {
		k.Setup = append(k.Setup, s)
	} else {
		k.Steps = append(k.Steps, s)
	}
}

// A Fold combines the lanes of a register, first to last, as sum = sum * Factor Op lane. The last lane starts as an argument.
// If so many lanes do not fill the register, each is the lower half of one that is twice as wide.
type Fold struct {
	Op     asm.PackedOp
	Lanes  int
	Lane   asm.Lane
	Factor int64
	Reg    int
	Arg    int
}

// Words of a kernel's text form.
var (
	PackedOpNames = map[asm.PackedOp]string{
		asm.PackedAdd: "add", asm.PackedSub: "sub", asm.PackedMul: "mul", asm.PackedDiv: "div", asm.PackedAnd: "and",
		asm.PackedOr: "or", asm.PackedXor: "xor", asm.PackedMin: "min", asm.PackedMax: "max", asm.PackedEqual: "equal",
		asm.PackedGreater: "greater", asm.PackedSqrt: "sqrt", asm.PackedShl: "shl", asm.PackedShr: "shr", asm.PackedSar: "sar",
		asm.PackedMulLow: "mullow", asm.PackedUMulLow: "umullow", asm.PackedMulPairs: "mulpairs",
		asm.PackedFloor: "floor", asm.PackedCeil: "ceil", asm.PackedRint: "rint",
	}
	LaneNames = map[asm.Lane]string{
		asm.Int8: "int8", asm.Int16: "int16", asm.Int32: "int32", asm.Int64: "int64", asm.Float32: "float32", asm.Float64: "float64",
	}
	ElementNames = map[asm.Type]string{
		asm.I8: "i8", asm.U8: "u8", asm.I16: "i16", asm.U16: "u16", asm.I32: "i32", asm.U32: "u32", asm.U64: "u64",
	}
)

// String returns the lines that follow the kernel's Vector in the text form.
func (k *Kernel) String() string {
	lines := []string{fmt.Sprint("lanes ", k.Lanes)}
	if k.Down {
		lines[0] += " down"
	}
	if k.Copies != 0 {
		lines[0] += fmt.Sprint(" copies ", k.Copies)
	}
	for _, s := range slices.Concat(k.Setup, k.Steps) {
		lines = append(lines, s.String())
	}
	if f := k.Fold; f != nil {
		lines = append(lines, fmt.Sprintf("fold %s %d %s r%d *%d #%d", PackedOpNames[f.Op], f.Lanes, LaneNames[f.Lane], f.Reg, f.Factor, f.Arg))
	}
	const margin = "    | "
	return margin + strings.Join(lines, "\n"+margin) + "\n"
}

func (s KernelStep) String() string {
	op, lane, number := PackedOpNames[s.Op], LaneNames[s.Lane], fmt.Sprint(s.Imm)
	if s.Arg != 0 {
		number = fmt.Sprint("#", s.Arg)
	}
	switch s.Does {
	case StepFill:
		return fmt.Sprintf("r%d = fill %s %s", s.Dst, lane, number)
	case StepRamp:
		return fmt.Sprintf("r%d = ramp %s %d", s.Dst, lane, s.Imm)
	case StepLoad:
		return fmt.Sprintf("r%d = load %s %s #%d %+d", s.Dst, lane, ElementNames[s.Type], s.Arg, s.Imm)
	case StepStore:
		return fmt.Sprintf("store %s %s #%d %+d r%d", lane, ElementNames[s.Type], s.Arg, s.Imm, s.X)
	case StepOp:
		return fmt.Sprintf("r%d = %s %s r%d r%d", s.Dst, op, lane, s.X, s.Y)
	case StepShift:
		return fmt.Sprintf("r%d = %s %s r%d %s", s.Dst, op, lane, s.X, number)
	case StepCompare:
		return fmt.Sprintf("r%d = compare %s r%d %v r%d", s.Dst, lane, s.X, s.Cond, s.Y)
	case StepBlend:
		return fmt.Sprintf("r%d = blend r%d r%d r%d", s.Dst, s.X, s.Y, s.Z)
	case StepConvert:
		return fmt.Sprintf("r%d = convert %s %s r%d", s.Dst, LaneNames[s.From], lane, s.X)
	case StepMulAdd:
		return fmt.Sprintf("r%d = muladd %s r%d r%d r%d", s.Dst, lane, s.X, s.Y, s.Z)
	}
	return fmt.Sprintf("stop r%d", s.X)
}
