package interp

import (
	"math"

	"github.com/jitvm/jitvm/bytecode"
)

// An edge leads from a conditional branch or a case to a bytecode position.
type edge struct {
	from    int // an index of out
	target  int
	counter instr // if the code keeps a profile
}

// A jump is an instruction whose k becomes the address of the entry at a position.
type jump struct{ from, target int }

// A condition is in the order of the JVM's own branches.
type condition uint8

const (
	equal condition = iota
	notEqual
	less
	greaterOrEqual
	greater
	lessOrEqual
)

// mirrored returns the condition that holds once the operands are swapped.
func (c condition) mirrored() condition {
	return [...]condition{equal, notEqual, greater, lessOrEqual, less, greaterOrEqual}[c]
}

func (c condition) isEquality() bool { return c == equal || c == notEqual }

// A family has the ops that compare one type of operands, by condition. A condition that it has no op for is first turned
// into another, by swapping the operands or changing the constant.
type family [lessOrEqual + 1]op

var (
	ifInts   = family{equal: opIfEq, notEqual: opIfNe, less: opIfLt, greaterOrEqual: opIfGe}
	ifIntsK  = family{equal: opIfEqK, notEqual: opIfNeK, less: opIfLtK, greaterOrEqual: opIfGeK}
	ifLongs  = family{equal: opIfLongEq, notEqual: opIfLongNe, less: opIfLongLt, greaterOrEqual: opIfLongGe}
	ifLongsK = family{equal: opIfLongEqK, notEqual: opIfLongNeK}
	// In ifDoubles, NaN counts as greater.
	ifDoubles = family{less: opIfDoubleLt, greaterOrEqual: opIfDoubleNotLt, greater: opIfDoubleNotLe, lessOrEqual: opIfDoubleLe}
)

func (t *translator) jump(op op, target int) {
	t.jumps = append(t.jumps, jump{len(t.out), target})
	t.emit(instr{op: op})
}

// goTo leaves the instruction at from, with the frame settled. A jump back is a sync point, at which the frame counts as
// being at the target.
func (t *translator) goTo(from, target int) {
	if target > from {
		t.jump(opGoto, target)
		return
	}
	t.pc = uint16(target)
	if t.counts {
		count := instr{op: opCountLoop, k: backEdgesOffset}
		if head, _ := t.find(target); t.depths[head] == 0 {
			count.n = 1
		}
		t.emit(count)
	}
	t.jump(opLoop, target)
}

// finishEdges aims each edge at its target, or at instructions after the method's own that count or poll on the way.
func (t *translator) finishEdges() {
	for _, e := range t.edges {
		from, to := int(t.out[e.from].pc), int(t.entries[e.target])
		if t.counts || e.target <= from || t.detour {
			to = len(t.out)
			if t.counts {
				t.emit(e.counter)
			}
			t.goTo(from, e.target)
		}
		t.out[e.from].c = offset((to - e.from) * int(instrSize))
	}
}

// branchOn emits the test of the current instruction, a conditional branch whose operands are popped.
func (t *translator) branchOn(test instr) {
	in := &t.instrs[t.i]
	t.pc = uint16(in.PC)
	t.settle()
	e := edge{from: len(t.out), target: in.Target}
	t.emit(test)
	if t.counts {
		t.emit(t.counter(0))
		e.counter = t.counter(1)
	}
	t.edges = append(t.edges, e)
}

func (t *translator) branch(in *bytecode.Instr) {
	switch op := in.Op; op {
	case bytecode.Ifnull, bytecode.Ifnonnull:
		t.branchOn(instr{op: ifLongsK[op-bytecode.Ifnull], a: t.popSlot(1)})
	case bytecode.IfAcmpeq, bytecode.IfAcmpne:
		right := t.popSlot(1)
		left := t.popSlot(1)
		t.branchOn(instr{op: ifLongs[op-bytecode.IfAcmpeq], a: left, b: right})
	case bytecode.IfIcmpeq, bytecode.IfIcmpne, bytecode.IfIcmplt, bytecode.IfIcmpge, bytecode.IfIcmpgt, bytecode.IfIcmple:
		right := t.pop(1)
		left := t.pop(1)
		t.branchOnInts(condition(op-bytecode.IfIcmpeq), left, right)
	default:
		zero := operand{constant: true}
		t.branchOnInts(condition(op-bytecode.Ifeq), t.pop(1), zero)
	}
}

func (t *translator) branchOnInts(c condition, left, right operand) {
	if right.constant {
		// x > k is x >= k+1. The constant has 64 bits, so the addition cannot overflow.
		k := int64(int32(right.k))
		switch c {
		case greater:
			c = greaterOrEqual
			k++
		case lessOrEqual:
			c = less
			k++
		}
		t.branchOn(instr{op: ifIntsK[c], a: t.slot(left), k: uint64(k)})
		return
	}
	t.branchOnSlots(ifInts, c, left, right)
}

func (t *translator) branchOnSlots(ops family, c condition, left, right operand) {
	if c == greater || c == lessOrEqual {
		c = c.mirrored()
		left, right = right, left
	}
	t.branchOn(instr{op: ops[c], a: t.slot(left), b: t.slot(right)})
}

// compareAndBranch makes one instruction of a comparison of longs or doubles and the branch on its result, if it can.
func (t *translator) compareAndBranch(in *bytecode.Instr) bool {
	if in.Op != bytecode.Lcmp && in.Op != bytecode.Dcmpl && in.Op != bytecode.Dcmpg {
		return false
	}
	next := t.following()
	if next == nil || next.Op < bytecode.Ifeq || next.Op > bytecode.Ifle {
		return false
	}
	c := condition(next.Op - bytecode.Ifeq)
	if in.Op != bytecode.Lcmp && c.isEquality() {
		return false
	}
	right := t.pop(2)
	left := t.pop(2)
	t.i++
	switch {
	case in.Op == bytecode.Lcmp && right.constant && c.isEquality():
		t.branchOn(instr{op: ifLongsK[c], a: t.slot(left), k: right.k})
	case in.Op == bytecode.Lcmp:
		t.branchOnSlots(ifLongs, c, left, right)
	default:
		// With dcmpg NaN counts as greater. So it does with dcmpl, once the operands are swapped.
		if in.Op == bytecode.Dcmpl {
			c = c.mirrored()
			left, right = right, left
		}
		t.branchOn(instr{op: ifDoubles[c], a: t.slot(left), b: t.slot(right)})
	}
	return true
}

// branchByKey translates a switch. One whose keys have no gap is indexed, and any other is searched.
func (t *translator) branchByKey(in *bytecode.Instr) {
	keys := in.Switch.Keys
	out := instr{op: opSparseSwitch, a: t.popSlot(1), b: offset(len(keys))}
	if n := len(keys); n > 0 && int64(keys[n-1])-int64(keys[0]) == int64(n-1) {
		out.op = opDenseSwitch
		out.k = uint64(keys[0])
	}
	t.settle()
	t.emit(out)
	for i := range len(keys) + 1 {
		e := edge{from: len(t.out), target: in.Target}
		key := int64(math.MaxInt64)
		if i < len(keys) {
			e.target = in.Switch.Targets[i]
			key = int64(keys[i])
		}
		e.counter = instr{op: opCountCase, a: offset(in.PC), b: offset(len(keys) + 1), k: uint64(i)}
		t.edges = append(t.edges, e)
		t.emit(instr{op: opCase, k: uint64(key)})
	}
}
