package codegen

import (
	"encoding/binary"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/compiler/regalloc"
	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/stubs"
)

// typeShifts has the base-2 logarithm of the size of each type of element.
var typeShifts = [...]uint8{asm.I16: 1, asm.U16: 1, asm.I32: 2, asm.U32: 2, asm.U64: 3}

// A kernelEmitter emits one Vector operation.
type kernelEmitter struct {
	*generator
	*ssa.Kernel
	step    *regalloc.Step
	index   asm.Reg
	regs    []asm.FReg
	stride  int      // of the index, for one group of iterations
	short   asm.Cond // under which the index has not reached its end
	stopped asm.Label
}

// vector emits the loop of a kernel, which does several iterations of a scalar loop at a time, one in each lane of a vector
// register. It runs from the first argument towards the second, and may stop early where a lane needs the scalar loop.
// Its result is the index that it reached or, for a fold (a sum or the like), the sum. Its temporaries are the index and
// then the kernel's registers.
func (g *generator) vector(s *regalloc.Step) {
	k := kernelEmitter{generator: g, Kernel: s.Kernel, step: s, index: s.Temps.Lowest().Reg(), stopped: g.NewLabel()}
	k.stride, k.short = k.Lanes, asm.Lt
	if k.Down {
		k.stride, k.short = -k.Lanes, asm.Gt
	}
	for at := range s.Temps.All {
		if at.Place == regalloc.InFReg {
			k.regs = append(k.regs, at.FReg())
		}
	}
	k.emit()
}

func (k kernelEmitter) emit() {
	s, done := k.step, k.NewLabel()
	to := s.In[1].Reg()
	k.Mov(asm.W64, k.index, s.In[0].Reg())
	if k.Fold != nil {
		k.Mov(asm.W64, s.Dst.Reg(), s.In[k.Fold.Arg].Reg())
	}
	k.Branch(asm.W64, k.short.Not(), k.index, to, done)
	if k.Fold != nil {
		k.startFold(k.regs[k.Fold.Reg])
	}
	for _, step := range k.Setup {
		k.instruction(step, 0)
	}
	if k.Copies != 0 {
		rest := k.NewLabel()
		k.Sub(asm.W64, asm.Tmp, to, asm.Imm((k.Copies-1)*k.stride))
		k.Branch(asm.W64, k.short.Not(), k.index, asm.Tmp, rest)
		k.Align(k.target.loopAlignment)
		k.loop(k.Copies, asm.Tmp)
		k.Branch(asm.W64, k.short.Not(), k.index, to, k.stopped)
		k.Bind(rest)
	} else {
		k.Align(k.target.loopAlignment)
	}
	k.loop(1, to)
	k.Bind(k.stopped)
	if k.Fold != nil {
		k.endFold(k.regs[k.Fold.Reg])
	}
	k.PackedEnd()
	k.Bind(done)
	if k.Fold == nil && s.Type != ssa.Void {
		k.Mov(asm.W64, s.Dst.Reg(), k.index)
	}
}

// loop runs at least once.
func (k kernelEmitter) loop(copies int, to asm.Reg) {
	again := k.NewLabel()
	k.Bind(again)
	k.MarkBoundedLoop() // it stands for a part of a loop that has lost its sync point
	for group := range copies {
		for _, step := range k.Steps {
			k.instruction(step, group*k.stride)
		}
	}
	k.Add(asm.W64, k.index, k.index, asm.Imm(copies*k.stride))
	k.Branch(asm.W64, k.short, k.index, to, again)
}

// instruction emits a step for the group that lies so many elements past the index. Only the setup overwrites asm.Tmp.
func (k kernelEmitter) instruction(s ssa.KernelStep, ahead int) {
	dst, x, y, z := k.regs[s.Dst], k.regs[s.X], k.regs[s.Y], k.regs[s.Z]
	arg, shift := k.step.In[s.Arg].Reg(), typeShifts[s.Type]
	element := asm.Mem{Base: arg, Index: k.index, Shift: shift, Disp: int32(s.Imm) + int32(ahead)<<shift}
	switch does := s.Does; {
	case does == ssa.StepFill && s.Arg == 0:
		k.Mov(asm.W64, asm.Tmp, asm.Imm(s.Imm))
		k.PackedFill(s.Lane, dst, asm.Tmp)
	case does == ssa.StepFill:
		k.PackedFill(s.Lane, dst, arg)
	case does == ssa.StepRamp:
		k.ramp(s.Lane, dst, s.Imm)
	case does == ssa.StepLoad:
		k.PackedLoad(s.Lane, s.Type, dst, element)
	case does == ssa.StepStore:
		k.PackedStoreLow(s.Lane, s.Type, element, x)
	case does == ssa.StepOp:
		k.Packed(s.Op, s.Lane, dst, x, y)
	case does == ssa.StepShift && s.Arg == 0:
		k.PackedShift(s.Op, s.Lane, dst, x, int(s.Imm))
	case does == ssa.StepShift:
		k.PackedShiftBy(s.Op, s.Lane, dst, x, arg)
	case does == ssa.StepCompare && (s.Lane == asm.Float32 || s.Lane == asm.Float64):
		k.PackedFCompare(s.Lane, floatConds[s.Cond], dst, x, y)
	case does == ssa.StepCompare:
		k.PackedCompare(s.Lane, intConds[s.Cond], dst, x, y)
	case does == ssa.StepBlend:
		k.PackedBlend(dst, x, y, z)
	case does == ssa.StepConvert:
		k.PackedConvert(s.From, s.Lane, dst, x)
	case does == ssa.StepMulAdd:
		k.PackedFMulAdd(s.Lane, dst, x, y, z)
	case does == ssa.StepStop:
		k.PackedBranchAny(x, k.stopped)
	}
}

// ramp loads the multiples of a number.
func (k kernelEmitter) ramp(lane asm.Lane, dst asm.FReg, step int64) {
	var table []byte
	for i := range int64(k.PackedSize() / lane.Size()) {
		table = append(table, binary.LittleEndian.AppendUint64(nil, uint64(i*step))[:lane.Size()]...)
	}
	k.MovLabel(asm.Tmp, k.Data(len(table), table))
	k.PackedLoad(asm.Int8, asm.U8, dst, asm.At(asm.Tmp, 0))
}

// foldOffset returns where a lane of the sum starts in its register.
func (k kernelEmitter) foldOffset(lane int) int { return lane * k.PackedSize() / k.Fold.Lanes }

// startFold starts all lanes with the sum so far if counting it again does no harm, and else only the last.
func (k kernelEmitter) startFold(sum asm.FReg) {
	fold, sofar := k.Fold, k.step.Dst.Reg()
	if fold.Op != asm.PackedAdd && fold.Op != asm.PackedXor {
		k.PackedFill(fold.Lane, sum, sofar)
		return
	}
	k.Packed(asm.PackedXor, fold.Lane, sum, sum, sum)
	k.PackedInsert(fold.Lane, sum, k.foldOffset(fold.Lanes-1)/fold.Lane.Size(), sofar)
}

var foldingOps = [...]ssa.Op{asm.PackedAdd: ssa.Add, asm.PackedAnd: ssa.And, asm.PackedOr: ssa.Or, asm.PackedXor: ssa.Xor}

// endFold combines the lanes into one number. A hash multiplies by its factor on the way, as Horner's rule does.
func (k kernelEmitter) endFold(sum asm.FReg) {
	fold, w, dst := k.Fold, widthOf(k.step.Type), k.step.Dst.Reg()
	laneAt := func(lane int) asm.Mem {
		at := stubs.ArgWord(0)
		at.Disp += int32(k.foldOffset(lane))
		return at
	}
	k.PackedStore(laneAt(0), sum)
	k.Mov(w, dst, laneAt(0))
	for lane := 1; lane < fold.Lanes; lane++ {
		if fold.Factor != 1 {
			k.Mul(w, dst, dst, asm.Imm(fold.Factor))
		}
		switch fold.Op {
		case asm.PackedMin:
			k.Mov(w, asm.Tmp, laneAt(lane))
			k.Select(w, asm.Lt, dst, asm.Tmp, dst, dst, asm.Tmp)
		case asm.PackedMax:
			k.Mov(w, asm.Tmp, laneAt(lane))
			k.Select(w, asm.Gt, dst, asm.Tmp, dst, dst, asm.Tmp)
		default:
			intBinary[foldingOps[fold.Op]](k.Assembler, w, dst, dst, laneAt(lane))
		}
	}
}
