package interp

import "github.com/jitvm/jitvm/bytecode"

// maxDeferred bounds the entries that a store has to look through.
const maxDeferred = 16

// An operand says where the value of an operand stack slot is: in that slot, or else, as long as no instruction has put it
// there, in a constant, a local or a lower stack slot.
type operand struct {
	at       offset
	constant bool // k is the value; at is the slot that it belongs in
	k        uint64
}

// top returns the offset of the first free stack slot.
func (t *translator) top() offset { return t.stackSlot(t.depth()) }

func (t *translator) stackSlot(depth int) offset { return slotAt(t.MaxLocals + depth) }

func (t *translator) depth() int { return t.settled + len(t.deferred) }

// push puts a value of so many slots on the stack.
func (t *translator) push(v operand, slots int) {
	for range slots {
		if v.constant {
			v.at = t.top()
		}
		if len(t.deferred) == 0 && !v.constant && v.at == t.top() {
			t.settled++
		} else {
			t.deferred = append(t.deferred, v)
		}
		v = operand{at: t.top()} // a second slot has no content
	}
}

func (t *translator) pushConstant(k uint64, slots int) { t.push(operand{constant: true, k: k}, slots) }

// peek returns the operand that has so many slots above it.
func (t *translator) peek(above int) operand {
	if above < len(t.deferred) {
		return t.deferred[len(t.deferred)-1-above]
	}
	return operand{at: t.stackSlot(t.depth() - 1 - above)}
}

func (t *translator) pop(slots int) operand {
	v := t.peek(slots - 1)
	deferred := min(slots, len(t.deferred))
	t.deferred = t.deferred[:len(t.deferred)-deferred]
	t.settled -= slots - deferred
	return v
}

// slot returns the offset of a popped operand, which gets one if it is a constant.
func (t *translator) slot(v operand) offset {
	if v.constant {
		t.move(v.at, v)
	}
	return v.at
}

func (t *translator) popSlot(slots int) offset { return t.slot(t.pop(slots)) }

// move copies an operand to a slot. Two moves in a row share one instruction.
func (t *translator) move(to offset, v operand) {
	switch last := t.last(); {
	case v.constant:
		t.emit(instr{op: opConst, a: to, k: v.k})
	case v.at == to:
	case last != nil && last.op == opMove:
		last.op = opMove2
		last.c = to
		last.k = uint64(v.at)
	default:
		t.emit(instr{op: opMove, a: to, b: v.at})
	}
}

// settle gives the frame the JVM's form.
func (t *translator) settle() {
	for _, v := range t.deferred {
		t.move(t.stackSlot(t.settled), v)
		t.settled++
	}
	t.deferred = t.deferred[:0]
}

// overwrite returns the offset of a local, on which no operand depends any more. It writes only stack slots that are in
// use, so operands that were just popped stay good.
func (t *translator) overwrite(local int) offset {
	for _, v := range t.deferred {
		if !v.constant && v.at == slotAt(local) {
			t.settle()
			break
		}
	}
	return slotAt(local)
}

// result returns where the current instruction, whose operands are popped, puts its result: in the local of a store that
// follows, which is then skipped, or else on the stack.
func (t *translator) result(slots int) offset {
	if next := t.following(); next != nil && isStore(next.Op) && localSlots(next.Op) == slots {
		t.i++
		return t.overwrite(next.Index)
	}
	at := t.top()
	t.push(operand{at: at}, slots)
	return at
}

// following returns the next instruction, if it is reached only from the current one.
func (t *translator) following() *bytecode.Instr {
	if t.joins[t.instrs[t.i].Next] {
		return nil
	}
	return &t.instrs[t.i+1]
}

func (t *translator) duplicate(slots int) {
	for range slots {
		t.push(t.peek(slots-1), 1)
	}
}

// duplicateDown copies the top slots to below so many others.
func (t *translator) duplicateDown(slots, others int) {
	t.settle()
	t.emit(instr{op: opDupDown, n: uint8(slots), a: t.stackSlot(t.settled - slots - others), b: t.top()})
	t.settled += slots
}
