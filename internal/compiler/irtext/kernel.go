package irtext

import (
	"strings"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
)

var (
	packedOps = inverted("packed operation", ssa.PackedOpNames)
	lanes     = inverted("lane", ssa.LaneNames)
	elements  = inverted("type in memory", ssa.ElementNames)
)

// kernelLine adds to the kernel of the vector that a block has just got.
func (p *parser) kernelLine(l *line, b *ssa.Block) {
	if len(b.Values) == 0 || b.Values[len(b.Values)-1].Op != ssa.Vector {
		l.fail("a kernel follows no vector")
	}
	vector := b.Values[len(b.Values)-1]
	if vector.Kernel == nil {
		vector.Kernel = &ssa.Kernel{}
	}
	kernelReader{l, vector.Kernel}.read()
	l.end()
}

type kernelReader struct {
	*line
	kernel *ssa.Kernel
}

func (r kernelReader) read() {
	k := r.kernel
	switch {
	case r.accept("lanes"):
		k.Lanes = r.count(r.next("a number"))
		k.Down = r.accept("down")
		if r.accept("copies") {
			k.Copies = r.count(r.next("a number"))
		}
	case r.accept("fold"):
		k.Fold = &ssa.Fold{Op: packedOps.read(r.line), Lanes: r.count(r.next("a number")), Lane: lanes.read(r.line), Reg: r.register()}
		k.Fold.Factor = r.integer(r.prefixed("*", "a factor"))
		k.Fold.Arg = r.argument()
	case r.accept("stop"):
		k.Steps = append(k.Steps, ssa.KernelStep{Does: ssa.StepStop, X: r.register()})
	case r.accept("store"):
		step := r.access(ssa.StepStore)
		step.X = r.register()
		k.Steps = append(k.Steps, step)
	default:
		r.assignment()
	}
}

func (r kernelReader) assignment() {
	dst := r.register()
	if !r.accept("=") {
		r.fail(`"=" is missing`)
	}
	var step ssa.KernelStep
	switch {
	case r.accept("fill"):
		step = r.withNumber(ssa.KernelStep{Does: ssa.StepFill, Lane: lanes.read(r.line)})
	case r.accept("ramp"):
		step = r.withNumber(ssa.KernelStep{Does: ssa.StepRamp, Lane: lanes.read(r.line)})
	case r.accept("load"):
		step = r.access(ssa.StepLoad)
	case r.accept("compare"):
		step = ssa.KernelStep{Does: ssa.StepCompare, Lane: lanes.read(r.line), X: r.register(), Cond: conds.read(r.line), Y: r.register()}
	case r.accept("blend"):
		step = ssa.KernelStep{Does: ssa.StepBlend, X: r.register(), Y: r.register(), Z: r.register()}
	case r.accept("convert"):
		step = ssa.KernelStep{Does: ssa.StepConvert, From: lanes.read(r.line), Lane: lanes.read(r.line), X: r.register()}
	case r.accept("muladd"):
		step = ssa.KernelStep{Does: ssa.StepMulAdd, Lane: lanes.read(r.line), X: r.register(), Y: r.register(), Z: r.register()}
	default:
		step = r.operation()
	}
	step.Dst = dst
	r.kernel.Append(step)
}

// withNumber ends a step with an argument or a constant.
func (r kernelReader) withNumber(step ssa.KernelStep) ssa.KernelStep {
	if strings.HasPrefix(r.peek(), "#") {
		step.Arg = r.argument()
	} else {
		step.Imm = r.integer(r.next("a number"))
	}
	return step
}

func (r kernelReader) access(does ssa.StepKind) ssa.KernelStep {
	step := ssa.KernelStep{Does: does, Lane: lanes.read(r.line), Type: elements.read(r.line), Arg: r.argument()}
	step.Imm = r.integer(r.next("an offset"))
	return step
}

func (r kernelReader) operation() ssa.KernelStep {
	step := ssa.KernelStep{Op: packedOps.read(r.line), Lane: lanes.read(r.line), X: r.register()}
	if !strings.HasPrefix(r.peek(), "r") {
		step.Does = ssa.StepShift
		return r.withNumber(step)
	}
	step.Does, step.Y = ssa.StepOp, r.register()
	return step
}

func (r kernelReader) register() int {
	n := r.count(r.prefixed("r", "a register"))
	r.kernel.Regs = max(r.kernel.Regs, n+1)
	return n
}

func (r kernelReader) argument() int { return r.count(r.prefixed("#", "an argument")) }
