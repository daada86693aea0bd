package interp

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/jitvm/jitvm/bytecode"
)

// A body is a method's decoded bytecode, which is known to stay inside its code and its frame.
type body struct {
	Source
	instrs   []bytecode.Instr
	depths   []int                 // by instruction: the slots on the operand stack before it, or -1 if it is unreachable
	joins    []bool                // by position: whether control arrives other than from the instruction before
	sites    []uint16              // by instruction: the number of those before it that may need a link
	profiled []int32               // the positions that have counts
	liveness func() *bytecode.Live // only in a body that a method keeps
}

// decode fills a body, in the buffers that it has.
func (b *body) decode(source Source) (err error) {
	b.Source = source
	if len(b.Code) == 0 || len(b.Code) > math.MaxUint16 {
		return fmt.Errorf("code of %d bytes", len(b.Code))
	}
	b.instrs, err = bytecode.DecodeInto(b.instrs, b.Code)
	if err != nil {
		return err
	}
	if b.Constants == nil {
		return errors.New("its class has no constant pool")
	}
	b.depths, err = bytecode.Depths(b.instrs, b.Handlers, b.descriptor)
	if err != nil {
		return err
	}
	b.joins = append(b.joins[:0], make([]bool, len(b.Code)+1)...)
	b.sites = append(b.sites[:0], make([]uint16, len(b.instrs)+1)...)
	b.profiled = b.profiled[:0]
	for _, h := range b.Handlers {
		b.joins[h.Target] = true
	}
	for i := range b.instrs {
		b.sites[i+1] = b.sites[i]
		if b.depths[i] < 0 {
			continue
		}
		if err := b.check(i); err != nil {
			return fmt.Errorf("%v at %d %w", b.instrs[i].Op, b.instrs[i].PC, err)
		}
		b.note(i)
	}
	return nil
}

func (b *body) descriptor(index int) string { return b.Constants.Entry(index).Text }

// check makes sure that an instruction stays inside its frame, since not every class is verified.
func (b *body) check(i int) error {
	in := &b.instrs[i]
	if b.depths[i] > b.MaxStack {
		return fmt.Errorf("finds %d slots on a stack that has room for %d", b.depths[i], b.MaxStack)
	}
	if n := localSlots(in.Op); n > 0 && in.Index+n > b.MaxLocals {
		return fmt.Errorf("uses local %d of %d", in.Index+n-1, b.MaxLocals)
	}
	switch {
	case isFieldAccess(in.Op) && !bytecode.IsFieldDescriptor(b.descriptor(in.Index)):
		return errors.New("names no field")
	case isCall(in.Op) && b.depths[i] > math.MaxUint8 && b.argSlots(i) > math.MaxUint8:
		return fmt.Errorf("passes %d slots of arguments", b.argSlots(i))
	case in.Op == bytecode.Multianewarray && in.Value == 0:
		return errors.New("has no dimensions")
	}
	return nil
}

// note enters an instruction in joins, profiled and sites.
func (b *body) note(i int) {
	in := &b.instrs[i]
	if in.Op.IsBranch() {
		b.joins[in.Target] = true
	}
	switch op := in.Op; {
	case op == bytecode.Jsr:
		b.joins[in.Next] = true
	case op == bytecode.Lookupswitch:
		b.joins[in.Target] = true
		for _, target := range in.Switch.Targets {
			b.joins[target] = true
		}
	case op == bytecode.Invokevirtual, op == bytecode.Invokeinterface:
		// The second position is inside the instruction. Its counts take the receivers that the first's have as Others.
		b.profiled = append(b.profiled, int32(in.PC), int32(in.PC+1))
	case isConditional(op), isCall(op), op == bytecode.Checkcast, op == bytecode.Instanceof, op == bytecode.Aastore:
		b.profiled = append(b.profiled, int32(in.PC))
	}
	if mayNeedLink(in.Op) {
		b.sites[i+1]++
	}
}

// find returns the index of the reachable instruction at pc. b may be nil.
func (b *body) find(pc int) (int, bool) {
	if b == nil {
		return 0, false
	}
	i, found := slices.BinarySearchFunc(b.instrs, pc, func(in bytecode.Instr, pc int) int { return in.PC - pc })
	return i, found && b.depths[i] >= 0
}

// resultSlots returns the size of the result of an instruction that compiled code may have done by a call.
func (b *body) resultSlots(i int) int {
	switch in := &b.instrs[i]; in.Op {
	case bytecode.Invokevirtual, bytecode.Invokespecial, bytecode.Invokestatic, bytecode.Invokeinterface, bytecode.Invokedynamic:
		descriptor := b.descriptor(in.Index)
		if n := len(descriptor); descriptor[n-2] == ')' {
			return bytecode.Slots(descriptor[n-1:])
		}
		return 1
	case bytecode.Getstatic, bytecode.Getfield:
		return bytecode.Slots(b.descriptor(in.Index))
	case bytecode.Ldc2W:
		return 2
	case bytecode.Ldc, bytecode.New, bytecode.Newarray, bytecode.Anewarray, bytecode.Multianewarray, bytecode.Instanceof:
		return 1
	default:
		return int(pure[in.Op].result)
	}
}

// argSlots returns the slots that a call takes from the stack.
func (b *body) argSlots(call int) int { return b.depths[call] - b.depths[call+1] + b.resultSlots(call) }

// localSlots returns the number of locals that an instruction reads or writes.
func localSlots(op bytecode.Op) int {
	switch op {
	case bytecode.Lload, bytecode.Dload, bytecode.Lstore, bytecode.Dstore:
		return 2
	case bytecode.Iload, bytecode.Fload, bytecode.Aload, bytecode.Istore, bytecode.Fstore, bytecode.Astore, bytecode.Iinc, bytecode.Ret:
		return 1
	}
	return 0
}

// These rely on the numbering of opcodes, which the JVM specification fixes.

func mayNeedLink(op bytecode.Op) bool {
	return op == bytecode.Ldc || op == bytecode.Ldc2W || op >= bytecode.Getstatic && op <= bytecode.Multianewarray
}

func isStore(op bytecode.Op) bool       { return op >= bytecode.Istore && op <= bytecode.Astore }
func isFieldAccess(op bytecode.Op) bool { return op >= bytecode.Getstatic && op <= bytecode.Putfield }
func isCall(op bytecode.Op) bool        { return op >= bytecode.Invokevirtual && op <= bytecode.Invokedynamic }

func isConditional(op bytecode.Op) bool {
	return op >= bytecode.Ifeq && op <= bytecode.IfAcmpne || op == bytecode.Ifnull || op == bytecode.Ifnonnull
}
