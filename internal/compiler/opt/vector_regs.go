package opt

import (
	"math"
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
)

// shareRegs renumbers a kernel's registers, of which each step had its own, so that a step takes one that is no longer
// needed. What is set before the first iteration keeps its register throughout.
func shareRegs(k *ssa.Kernel) {
	lastRead := make([]int, k.Regs) // by old register: a step
	for i := range k.Steps {
		for _, r := range k.Steps[i].Reads() {
			lastRead[*r] = i
		}
	}

	renamed := make([]int, k.Regs) // by old register: the new one
	var busyUntil []int            // by new register: a step
	assign := func(r *int, from, until int) {
		free := slices.IndexFunc(busyUntil, func(step int) bool { return step <= from })
		if free < 0 {
			free = len(busyUntil)
			busyUntil = append(busyUntil, 0)
		}
		busyUntil[free] = until
		renamed[*r] = free
		*r = free
	}

	lasts := make([]bool, k.Regs) // by old register
	keep := func(r *int) {
		lasts[*r] = true
		assign(r, -1, math.MaxInt)
	}
	if k.Fold != nil {
		keep(&k.Fold.Reg)
	}
	for i := range k.Setup {
		keep(&k.Setup[i].Dst)
	}
	for i := range k.Steps {
		s := &k.Steps[i]
		for _, r := range s.Reads() {
			*r = renamed[*r]
		}
		switch {
		case !s.Writes():
			s.Dst = 0
		case lasts[s.Dst]:
			s.Dst = renamed[s.Dst]
		default:
			assign(&s.Dst, i, lastRead[s.Dst])
		}
	}
	k.Regs = len(busyUntil)
}
