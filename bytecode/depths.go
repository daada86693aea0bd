package bytecode

import (
	"fmt"
	"slices"
)

// positions maps a position in the code to the index of the instruction that starts there, or to -1. The end of the
// code maps to the number of instructions.
type positions []int32

func positionsOf(instrs []Instr) positions { return appendPositions(nil, instrs) }

// appendPositions takes an empty buffer.
func appendPositions(p positions, instrs []Instr) positions {
	if len(instrs) == 0 {
		return append(p, 0)
	}
	p = append(p, make(positions, instrs[len(instrs)-1].Next+1)...)
	for pc := range p {
		p[pc] = -1
	}
	for i := range instrs {
		p[instrs[i].PC] = int32(i)
	}
	p[len(p)-1] = int32(len(instrs))
	return p
}

func (p positions) index(pc int) int {
	if pc < 0 || pc >= len(p) {
		return -1
	}
	return int(p[pc])
}

// span returns the indexes of the instructions that h names, and whether they make sense.
func (p positions) span(h Handler) (start, end, target int, ok bool) {
	start, end, target = p.index(h.Start), p.index(h.End), p.index(h.Target)
	return start, end, target, start >= 0 && start < end && target >= 0 && h.Target < len(p)-1
}

// Depths returns the depth of the operand stack, in slots, before each of instrs, and -1 for those that cannot be
// reached. descriptor gives the descriptor of the field, method or call site at a constant pool index. A subroutine is
// taken to leave the stack as its jsr found it.
func Depths(instrs []Instr, handlers []Handler, descriptor func(poolIndex int) string) ([]int, error) {
	at := appendPositions(make(positions, 0, shortCode), instrs)
	for _, h := range handlers {
		if _, _, _, ok := at.span(h); !ok {
			return nil, fmt.Errorf("the handler at %d for %d to %d does not lie on instructions", h.Target, h.Start, h.End)
		}
	}
	catchers := newCover(len(instrs), at, handlers, func(instr int) int { return instr })
	depths := slices.Repeat([]int{-1}, len(instrs))
	work := make([]int, 0, 16)
	var fault error
	reach := func(pc, depth int) {
		switch i := at.index(pc); {
		case i < 0 || i == len(instrs):
			fault = fmt.Errorf("control runs off the code at %d", pc)
		case depths[i] < 0:
			depths[i] = depth
			work = append(work, i)
		case depths[i] != depth:
			fault = fmt.Errorf("the stack at %d has %d slots on one path and %d on another", pc, depths[i], depth)
		}
	}
	reach(0, 0)
	for len(work) > 0 && fault == nil {
		i := work[len(work)-1]
		work = work[:len(work)-1]
		in := &instrs[i]
		pop, push, err := stackEffect(in, descriptor)
		if err != nil {
			return nil, fmt.Errorf("%v at %d: %w", in.Op, in.PC, err)
		}
		if pop > depths[i] {
			return nil, fmt.Errorf("%v at %d takes %d slots from a stack of %d", in.Op, in.PC, pop, depths[i])
		}
		after := depths[i] - pop + push
		if in.Op.IsBranch() {
			for target := range in.targets {
				reach(target, after)
			}
		}
		if in.Op == Jsr {
			reach(in.Next, after-1)
		} else if in.Op.FallsThrough() {
			reach(in.Next, after)
		}
		for node := catchers.leaf(i); node > 0; node /= 2 {
			for _, handler := range catchers[node] {
				reach(instrs[handler].PC, 1)
			}
			catchers[node] = nil // a handler always starts with one slot, so once is enough
		}
	}
	if fault != nil {
		return nil, fault
	}
	return depths, nil
}

func stackEffect(in *Instr, descriptor func(poolIndex int) string) (pop, push int, err error) {
	pop, push = int(ops[in.Op].pop), int(ops[in.Op].push)
	switch in.Op {
	case Getstatic, Getfield:
		push += Slots(descriptor(in.Index))
	case Putstatic, Putfield:
		pop += Slots(descriptor(in.Index))
	case Invokevirtual, Invokespecial, Invokestatic, Invokeinterface, Invokedynamic:
		params, result, err := AppendParams(make([]string, 0, 16), descriptor(in.Index))
		if err != nil {
			return 0, 0, err
		}
		for _, param := range params {
			pop += Slots(param)
		}
		push += Slots(result)
	case Multianewarray:
		pop += int(in.Value)
	}
	return pop, push, nil
}
