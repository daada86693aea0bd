package opt

import (
	"slices"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/compiler/ssa"
)

// A packed register holds several numbers side by side, each in a lane, and one instruction works on them all. A loop over
// consecutive elements gets a Vector operation in front, whose kernel does one iteration in each lane, for as many
// iterations as fill whole registers. The loop itself stays, for the remainder, and so has all the frame states. A kernel
// does one of three jobs:
//
//	map     stores what it computes from loads; arrays that overlap within a register leave all to the loop
//	fold    adds up, hashes or takes the least or greatest of integers; floating-point sums depend on their order
//	search  skips the groups in which no iteration would leave early, and the loop finds the one that does
//
// An operation has one result. So a loop that stores nothing gets a search, and then a kernel for each of its folds. One
// that stores gets a single kernel, which may also search or fold.
//
// Translation goes on after it meets something that it cannot do, and the kernel is dropped at the end. The other files:
//
//	vector_body.go    what the loop does, with its branches as selects
//	vector_memory.go  addresses, range checks and overlap
//	vector_lanes.go   arithmetic, and how a value lies in a lane
//	vector_choice.go  conditions
//	vector_fold.go    sums
//	vector_regs.go    the kernel's registers

const (
	minVectorTrips = 7
	maxKernelArgs  = 9
	maxKernelRegs  = 13
	// A kernel of up to maxCopiedSteps is unrolled, if the loop is expected to have work for twice as many copies.
	kernelCopies, maxCopiedSteps = 4, 6
)

// A vectorizer builds one kernel.
type vectorizer struct {
	*vectorLoop
	ssa.Kernel
	size     int                // of a lane, in bytes
	args     []*ssa.Value       // of the Vector operation; run sets the first two
	regOf    map[*ssa.Value]int // at first, each step has a register of its own
	fills    map[ssa.KernelStep]int
	advances []ssa.KernelStep // what moves the induction variables on, after all other steps
	accesses []packedAccess
	sum      *packedSum
	stops    bool // whether it searches
	failed   bool
}

func vectorize(f *ssa.Func) (changed bool) {
	if f.Request.Arch.PackedSize() == 0 {
		return false
	}
	for _, l := range innermostCounted(f) {
		f.Origin = l.counter.Origin
		before := len(l.pre.Values)
		if w := l.readBody(); w != nil && w.install(w.kernels()) {
			l.test.Flags &^= ssa.Counted // what is left is too short to unroll
		}
		changed = changed || len(l.pre.Values) > before // a failed attempt leaves unused values
	}
	return changed
}

// kernels returns those that do the loop's work, in order. One that cannot be built is nil.
func (w *vectorLoop) kernels() (all []*vectorizer) {
	switch {
	case w.stores && len(w.sums) == 0:
		return append(all, w.kernel(w.effects, nil))
	case w.stores && len(w.sums) == 1:
		return append(all, w.kernel(w.effects, w.sums[0]))
	case w.stores:
		return nil
	}
	if exits := slices.DeleteFunc(slices.Clone(w.effects), isPlainLoad); len(exits) > 0 {
		all = append(all, w.kernel(exits, nil))
	}
	for _, sum := range w.sums {
		all = append(all, w.kernel(nil, sum))
	}
	return all
}

// kernel takes the narrowest lanes that will do, since those are the most.
func (w *vectorLoop) kernel(effects []*ssa.Value, sum *packedSum) *vectorizer {
	for size := 1; size <= ssa.Long.Size(); size *= 2 {
		v := &vectorizer{
			vectorLoop: w, size: size, sum: sum,
			args: make([]*ssa.Value, 2), regOf: map[*ssa.Value]int{}, fills: map[ssa.KernelStep]int{},
		}
		v.Lanes, v.Down = w.pre.Func.Request.Arch.PackedSize()/size, w.down
		if v.build(effects) {
			return v
		}
	}
	return nil
}

func (v *vectorizer) build(effects []*ssa.Value) bool {
	for _, x := range effects {
		v.translate(x)
	}
	if v.sum != nil {
		v.fold()
	}
	v.Steps = append(v.Steps, v.advances...)
	// A step takes about as long as an operation of the loop, and the kernel should clearly be the faster.
	gains := 3*len(v.Steps) <= 2*v.Lanes*v.loopEntry.size()
	if v.failed || !gains || len(v.args) > maxKernelArgs {
		return false
	}
	if !v.stops && len(v.Steps) <= maxCopiedSteps && v.trips >= float64(2*kernelCopies*v.Lanes) {
		v.Copies = kernelCopies
	}
	shareRegs(&v.Kernel)
	return v.Regs <= maxKernelRegs
}

// translate keeps accesses and tests in their order, and computes the rest when they need it.
func (v *vectorizer) translate(x *ssa.Value) {
	switch {
	case v.failed:
	case isPlainLoad(x):
		v.reg(x)
	case x.Op == ssa.Guard, x.Op == ssa.If && v.Contains(x.Block.Succs[0]):
		v.stopIf(x.Cond.Not(), x.Args[0], x.Args[1])
	case x.Op == ssa.If:
		v.stopIf(x.Cond, x.Args[0], x.Args[1])
	default:
		v.store(x)
	}
}

// fail gives up the kernel, and returns a register for translation to go on with.
func (v *vectorizer) fail() int {
	v.failed = true
	return 0
}

// arg returns the index of a value among the operation's arguments, adding it if it is new.
func (v *vectorizer) arg(x *ssa.Value) int {
	if i := slices.Index(v.args, x); i >= 0 {
		return i
	}
	v.args = append(v.args, x)
	return len(v.args) - 1
}

// emit adds a step, and returns the new register that has its result.
func (v *vectorizer) emit(s ssa.KernelStep) int {
	s.Dst = v.Regs
	v.Regs++
	v.Append(s)
	return s.Dst
}

func (v *vectorizer) op(op asm.PackedOp, lane asm.Lane, x, y int) int {
	if !op.Supports(lane) {
		return v.fail()
	}
	return v.emit(ssa.KernelStep{Does: ssa.StepOp, Op: op, Lane: lane, X: x, Y: y})
}

// install adds the operations, and has the loop start where they end. It fails if arrays are known to overlap.
func (w *vectorLoop) install(kernels []*vectorizer) bool {
	if len(kernels) == 0 || slices.Contains(kernels, nil) {
		return false
	}
	lanes := 0
	for _, v := range kernels {
		lanes = max(lanes, v.Lanes)
	}
	count := kernels[0].unlessOverlapping(w.pre.OpConst(ssa.And, w.withinRange(w.iterations()), -int64(lanes)))
	if count == nil {
		return false
	}
	for _, v := range kernels {
		count = v.run(count)
		if v.stops && v.Lanes < lanes {
			count = w.pre.OpConst(ssa.And, count, -int64(lanes))
		}
	}
	w.skip(count)
	return true
}

// run adds the operation for a number of iterations, and returns the number that it does.
func (v *vectorizer) run(count *ssa.Value) (done *ssa.Value) {
	pre, from, onwards := v.pre, v.firstIndex(), ssa.Add
	if v.down {
		onwards = ssa.Sub
	}
	v.args[0], v.args[1] = from, pre.Op(onwards, ssa.Long, from, count)
	op := pre.Append(pre.Func.NewValue(ssa.Vector, ssa.Void, v.args...))
	op.Kernel = &v.Kernel
	switch {
	case v.stops && v.down:
		op.Type = ssa.Long
		return pre.Op(ssa.Sub, ssa.Long, from, op)
	case v.stops:
		op.Type = ssa.Long
		return pre.Op(ssa.Sub, ssa.Long, op, from)
	case v.sum != nil:
		op.Type = v.sum.phi.Type
		v.sum.phi.Args[v.Header.PredIndex(pre)] = op
	}
	return count
}
