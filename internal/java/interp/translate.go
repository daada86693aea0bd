package interp

import (
	"fmt"
	"math"
	"slices"

	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/vmiface"
)

// A translator makes one pass over a method's bytecode, or over a stretch of it, keeping track of the operand stack.
//
// A load or a constant emits nothing. It is deferred: the translator remembers where the value is, and the instruction
// that pops it reads it from there. So iload a, iload b, iadd, istore c becomes the one instruction c = a + b. To settle is
// to emit the moves that put the deferred values into their stack slots. Invariants:
//   - The stack is settled at every join, at every jump and during every call.
//   - No deferred value is in a local that is about to be written: see overwrite.
//   - A position has an entry only if nothing is deferred there, and no instruction is merged across an entry.
type translator struct {
	body
	counts  bool     // whether the code keeps a profile
	detour  bool     // whether it leads into the method's own translation
	entries []uint32 // see code.entries

	i  int // the current instruction
	pc uint16
	// The stack has settled slots that hold their values, and above them the deferred ones.
	settled  int
	deferred []operand

	out   []instr
	fixed int // the instructions of out that must stay as they are
	edges []edge
	jumps []jump
	err   error
}

// translateMethod returns a draft whose instructions are in the translator's buffer.
func (t *translator) translateMethod(source Source, counts bool) (Draft, error) {
	if err := t.decode(source); err != nil {
		return Draft{}, err
	}
	*t = translator{
		body: t.body, counts: counts, entries: make([]uint32, len(t.Code)),
		deferred: t.deferred[:0], out: t.out[:0], edges: t.edges[:0], jumps: t.jumps[:0],
	}
	t.out = slices.Grow(t.out, len(t.instrs)*3/2) // enough for most methods, in one step
	t.emit(instr{op: opHeader, a: slotAt(t.MaxLocals + t.MaxStack)})
	if t.counts {
		t.emit(instr{op: opCountCall, k: callsOffset})
	}
	if t.Synchronized {
		t.emit(instr{op: opSynchronize})
	}
	for ; t.i < len(t.instrs); t.i++ {
		if t.depths[t.i] >= 0 {
			t.step()
		}
	}
	t.finish()
	d := Draft{instrs: t.out, entries: t.entries, sites: int(t.sites[len(t.instrs)])}
	if t.counts {
		d.profiled = slices.Clone(t.profiled)
	}
	return d, t.err
}

// translateDetour translates from an instruction that has no entry, up to one that has.
func translateDetour(m *method, b *body, main *code, from int) (*instr, error) {
	t := &translator{body: *b, counts: m.profiled, detour: true, entries: main.entries, i: from, settled: b.depths[from]}
	for t.step(); t.instrs[t.i].Op.FallsThrough(); t.step() {
		t.i++
		if pc := t.instrs[t.i].PC; t.entries[pc] != 0 {
			t.settle()
			t.jump(opGoto, pc)
			break
		}
	}
	t.finish()
	if t.err != nil {
		return nil, t.err
	}
	first, err := m.place(t.out, main.header)
	return first.instr(), err
}

// finish gives branches and jumps their targets.
func (t *translator) finish() {
	t.finishEdges()
	for _, j := range t.jumps {
		t.out[j.from].k = uint64(t.entries[j.target]) * uint64(instrSize)
	}
}

func (t *translator) emit(in instr) {
	in.pc = t.pc
	t.out = append(t.out, in)
}

// last returns the newest instruction, if nothing enters the code after it.
func (t *translator) last() *instr {
	if len(t.out) == t.fixed {
		return nil
	}
	return &t.out[len(t.out)-1]
}

// step translates the current instruction, and any that it absorbs.
func (t *translator) step() {
	in := &t.instrs[t.i]
	t.pc = uint16(in.PC)
	if t.joins[in.PC] || needsFrame(in.Op) || len(t.deferred) > maxDeferred {
		t.settle()
	}
	if len(t.deferred) == 0 {
		t.settled = t.depths[t.i]
		if !t.detour {
			t.entries[in.PC] = uint32(len(t.out))
			t.fixed = len(t.out)
		}
	}
	t.translate(in)
	if !in.Op.FallsThrough() {
		t.deferred = t.deferred[:0]
	}
}

// needsFrame reports whether an instruction reads its operands as a row, or is one at which collections commonly happen.
func needsFrame(op bytecode.Op) bool {
	return isCall(op) || op == bytecode.New || op == bytecode.Multianewarray
}

func (t *translator) translate(in *bytecode.Instr) {
	switch op := in.Op; op {
	case bytecode.Nop:
	case bytecode.AconstNull:
		t.pushConstant(0, 1)
	case bytecode.Sipush:
		t.pushConstant(uint64(uint32(in.Value)), 1)
	case bytecode.Lconst0, bytecode.Lconst1:
		t.pushConstant(uint64(op-bytecode.Lconst0), 2)
	case bytecode.Fconst0, bytecode.Fconst1, bytecode.Fconst2:
		t.pushConstant(uint64(math.Float32bits(float32(op-bytecode.Fconst0))), 1)
	case bytecode.Dconst0, bytecode.Dconst1:
		t.pushConstant(math.Float64bits(float64(op-bytecode.Dconst0)), 2)
	case bytecode.Ldc, bytecode.Ldc2W:
		t.loadConstant(in)

	case bytecode.Iload, bytecode.Lload, bytecode.Fload, bytecode.Dload, bytecode.Aload:
		t.push(operand{at: slotAt(in.Index)}, localSlots(op))
	case bytecode.Istore, bytecode.Lstore, bytecode.Fstore, bytecode.Dstore, bytecode.Astore:
		v := t.pop(localSlots(op))
		t.move(t.overwrite(in.Index), v)
	case bytecode.Iinc:
		t.increment(in)

	case bytecode.Pop:
		t.pop(1)
	case bytecode.Pop2:
		t.pop(2)
	case bytecode.Dup:
		t.duplicate(1)
	case bytecode.Dup2:
		t.duplicate(2)
	case bytecode.DupX1, bytecode.DupX2:
		t.duplicateDown(1, int(op-bytecode.Dup))
	case bytecode.Dup2X1, bytecode.Dup2X2:
		t.duplicateDown(2, int(op-bytecode.Dup2))
	case bytecode.Swap:
		t.settle()
		t.emit(instr{op: opSwap, a: t.peek(0).at, b: t.peek(1).at})

	case bytecode.Bastore:
		t.storeElement(opStoreByte, 1)
	case bytecode.Castore, bytecode.Sastore:
		t.storeElement(opStore16, 1)
	case bytecode.Iastore, bytecode.Fastore:
		t.storeElement(opStore32, 1)
	case bytecode.Lastore, bytecode.Dastore:
		t.storeElement(opStore64, 2)
	case bytecode.Aastore:
		t.storeElement(opStoreRef, 1)
	case bytecode.Getstatic, bytecode.Putstatic, bytecode.Getfield, bytecode.Putfield:
		t.accessField(in)

	case bytecode.New:
		t.linked(instr{op: opNew}, 1)
	case bytecode.Newarray, bytecode.Anewarray:
		t.linked(instr{op: opNewArray, b: t.popSlot(1)}, 1)
	case bytecode.Multianewarray:
		t.linked(instr{op: opMultiNewArray, n: uint8(in.Value), b: t.pop(int(in.Value)).at}, 1)
	case bytecode.Checkcast:
		v := t.pop(1)
		t.linked(instr{op: opCheckcast, b: t.see(opSee, t.slot(v))}, 0)
		t.push(v, 1)
	case bytecode.Instanceof:
		t.linked(instr{op: opInstanceof, b: t.see(opSee, t.popSlot(1))}, 1)
	case bytecode.Monitorenter:
		t.emit(instr{op: opMonitorEnter, b: t.popSlot(1)})
	case bytecode.Monitorexit:
		t.emit(instr{op: opMonitorExit, b: t.popSlot(1)})
	case bytecode.Athrow:
		t.emit(instr{op: opThrow, b: t.popSlot(1)})

	case bytecode.Invokevirtual, bytecode.Invokespecial, bytecode.Invokestatic, bytecode.Invokeinterface, bytecode.Invokedynamic:
		t.call(op)
	case bytecode.Ireturn, bytecode.Freturn, bytecode.Areturn:
		t.leave(1)
	case bytecode.Lreturn, bytecode.Dreturn:
		t.leave(2)
	case bytecode.Return:
		t.leave(0)

	case bytecode.Goto:
		t.settle()
		t.goTo(in.PC, in.Target)
	case bytecode.Jsr:
		t.pushConstant(uint64(layout.JsrPCOffset+in.Next), 1)
		t.settle()
		t.goTo(in.PC, in.Target)
	case bytecode.Ret:
		t.settle()
		t.emit(instr{op: opRet, b: slotAt(in.Index)})
	case bytecode.Lookupswitch:
		t.branchByKey(in)
	default:
		switch {
		case isConditional(op):
			t.branch(in)
		case t.compareAndBranch(in):
		case pure[op].result != 0:
			t.compute(op)
		default:
			t.err = fmt.Errorf("%v at %d is no instruction", op, in.PC)
		}
	}
}

// linked emits an instruction that has a site, with its result of so many slots.
func (t *translator) linked(in instr, resultSlots int) {
	in.c = offset(t.sites[t.i])
	if resultSlots > 0 {
		in.a = t.result(resultSlots)
	}
	t.emit(in)
}

func (t *translator) loadConstant(in *bytecode.Instr) {
	switch entry, slots := t.Constants.Entry(in.Index), t.resultSlots(t.i); {
	case slots == 1 && (entry.Tag == vmiface.TagInteger || entry.Tag == vmiface.TagFloat):
		t.pushConstant(uint64(uint32(entry.Value)), 1)
	case slots == 2 && (entry.Tag == vmiface.TagLong || entry.Tag == vmiface.TagDouble):
		t.pushConstant(uint64(entry.Value), 2)
	default:
		t.linked(instr{op: opLdc}, slots)
	}
}

// increment merges the iinc and the jump back that end most loops, unless a count must come between them.
func (t *translator) increment(in *bytecode.Instr) {
	local := t.overwrite(in.Index)
	next := &t.instrs[t.i+1]
	if next.Op == bytecode.Goto && next.Target <= next.PC && t.depth() == 0 && !t.counts {
		t.emit(instr{op: opIncLoop, a: local, b: offset(in.Value)})
		return
	}
	t.emit(instr{op: opIaddK, a: local, b: local, k: uint64(uint32(in.Value))})
}

func (t *translator) storeElement(op op, slots int) {
	out := instr{op: op, a: t.popSlot(slots), c: t.popSlot(1), b: t.popSlot(1)}
	if op == opStoreRef {
		t.see(opSee, out.b)
	}
	t.emit(out)
}

func (t *translator) accessField(in *bytecode.Instr) {
	descriptor := t.descriptor(in.Index)
	get, put := opGet64, opPutRef
	switch descriptor {
	case "Z":
		get, put = opGetByte, opPutBoolean
	case "B":
		get, put = opGetByte, opPutByte
	case "C":
		get, put = opGetChar, opPut16
	case "S":
		get, put = opGetShort, opPut16
	case "I", "F":
		get, put = opGet32, opPut32
	case "J", "D":
		put = opPut64
	}
	switch slots := bytecode.Slots(descriptor); in.Op {
	case bytecode.Getfield:
		t.linked(instr{op: get, b: t.popSlot(1)}, slots)
	case bytecode.Putfield:
		t.linked(instr{op: put, a: t.popSlot(slots), b: t.popSlot(1)}, 0)
	case bytecode.Getstatic:
		t.linked(instr{op: get, b: heapBase}, slots)
	default:
		if put == opPutRef {
			put = opPutStaticRef // the barrier needs the holder itself
		}
		t.linked(instr{op: put, a: t.popSlot(slots), b: heapBase}, 0)
	}
}

func (t *translator) call(op bytecode.Op) {
	results := t.resultSlots(t.i)
	n := t.depths[t.i] - t.depths[t.i+1] + results
	t.settled -= n
	// Every return writes a result. With no use for it, that goes above the stack, at worst into the frame that just ended.
	out := instr{op: opCall, n: uint8(n), a: t.top(), b: t.top()}
	if op == bytecode.Invokestatic || op == bytecode.Invokedynamic {
		out.op = opCallStatic
	}
	if op == bytecode.Invokevirtual || op == bytecode.Invokeinterface {
		t.see(opSeeCall, out.b)
	} else if t.counts {
		t.emit(t.counter(0))
	}
	t.linked(out, results)
}

func (t *translator) leave(slots int) {
	if slots == 0 {
		// Other threads must see the final fields that a constructor has set (JLS 17.5).
		if !storesStayInOrder && t.SetsFinals {
			t.emit(instr{op: opFence})
		}
		out := instr{op: opReturnK}
		if t.finalize != nil {
			entry := layout.ClassMethodTable + t.finalize.Slot()*layout.WordSize
			out = instr{op: opConstructed, b: t.popSlot(1), c: offset(entry), k: uint64(t.finalize.Address())}
		}
		t.emit(out)
		return
	}
	// A method that returns less than an int cuts its result to that type (JVMS 6.5, ireturn).
	v := t.pop(slots)
	narrow := instr{op: opAndK, a: t.top(), b: v.at}
	switch t.Result {
	case vmiface.Boolean:
		narrow.k = 1
		v.k &= 1
	case vmiface.Char:
		narrow.k = math.MaxUint16
		v.k &= math.MaxUint16
	case vmiface.Byte:
		narrow.op = opI2b
		v.k = uint64(uint32(int8(v.k)))
	case vmiface.Short:
		narrow.op = opI2s
		v.k = uint64(uint32(int16(v.k)))
	default:
		narrow.op = opMove
	}
	if v.constant {
		t.emit(instr{op: opReturnK, k: v.k})
		return
	}
	if narrow.op != opMove {
		t.emit(narrow)
		v.at = narrow.a
	}
	t.emit(instr{op: opReturn, b: v.at})
}

// site returns where the counts of the current instruction are, among the method's.
func (t *translator) site() uint64 {
	i, _ := slices.BinarySearch(t.profiled, int32(t.instrs[t.i].PC))
	return uint64(i) * siteSize
}

// counter returns an instruction that adds to one of the current instruction's Counts.
func (t *translator) counter(which uint64) instr {
	return instr{op: opCount, k: t.site() + countsOffset + which*countSize}
}

// see has the object in a slot counted, and returns the slot.
func (t *translator) see(op op, slot offset) offset {
	if t.counts {
		t.emit(instr{op: op, b: slot, k: t.site()})
	}
	return slot
}
