package interp

import (
	"runtime"

	"github.com/jitvm/jitvm/layout"
)

// An instr is a translated instruction. They lie in their class's metadata, so a frame can hold the address of one.
//
// Unless an op says otherwise, a is the offset in the frame of the result, and b and c those of the operands. In an op
// whose name ends in K, the constant k takes the place of c.
//
// A site is an instruction that refers to the constant pool. It has its number among the method's sites in c, and its
// link in k: what the reference resolved to, packed into one word. That word is 0 at first, and stays so wherever the
// inner loop cannot do the work. It is the only thing that linking writes, so a thread sees all of a link or none.
type instr struct {
	op      op
	n       uint8  // a small count
	pc      uint16 // the bytecode position
	a, b, c offset
	k       uint64
}

type op uint8

// The ops that the inner loop does, at least in their common case.
const (
	opMove    op = iota
	opMove2      // a = b, and then c = the slot at k
	opConst      // a = k
	opLdc        // a = the link
	opSwap       // a and b
	opDupDown    // copies the n slots that end at b to b, and inserts them at a

	opIadd
	opIaddK
	opIsub
	opImul
	opImulK
	opIdiv
	opIrem
	opIneg
	opIshl
	opIshlK
	opIshr
	opIshrK
	opIushr
	opIushrK
	opAnd
	opAndK
	opOr
	opOrK
	opXor
	opXorK
	opLadd
	opLaddK
	opLsub
	opLmul
	opLmulK
	opLdiv
	opLrem
	opLneg
	opLshl
	opLshlK
	opLshr
	opLshrK
	opLushr
	opLushrK
	opFadd
	opFsub
	opFmul
	opFdiv
	opDadd
	opDaddK
	opDsub
	opDmul
	opDmulK
	opDdiv

	opI2l
	opI2f
	opI2d
	opI2b
	opI2s
	opL2f
	opL2d
	opF2d
	opD2f
	opD2i
	opD2l
	opLcmp
	opFcmp // k is the result for NaN
	opDcmp

	// Conditional branches compare a with b or k, and c is the signed distance to the target.
	opIfEq
	opIfNe
	opIfLt
	opIfGe
	opIfEqK
	opIfNeK
	opIfLtK
	opIfGeK
	opIfLongEq // references too
	opIfLongNe
	opIfLongLt
	opIfLongGe
	opIfLongEqK
	opIfLongNeK
	opIfDoubleLt
	opIfDoubleLe
	opIfDoubleNotLt
	opIfDoubleNotLe

	opGoto    // to the address k
	opLoop    // opGoto with a sync point; pc is the target's
	opIncLoop // adds b to the int at a, and does the opLoop that follows
	// A switch on a is followed by one opCase for each of its b keys, and one for the default.
	opDenseSwitch
	opSparseSwitch
	opCase // never run: k is the key, and c the distance to the target

	// Array accesses have the array in b and the index in c. A store has the value in a.
	opLoadByte
	opLoadChar
	opLoadShort
	opLoad32
	opLoad64
	opStoreByte // k is the class id of byte arrays, once one has been seen
	opStore16
	opStore32
	opStore64
	opStoreRef
	opArrayLength

	// Field accesses link to an offset from the address in b. A put has the value in a.
	opGetByte
	opGetChar
	opGetShort
	opGet32
	opGet64
	opPutBoolean
	opPutByte
	opPut16
	opPut32
	opPut64
	opPutRef

	// These link to a class id.
	opNew // above the id is the offset in the thread of the class's allocation buffer
	opCheckcast
	opInstanceof

	// A call has n slots of arguments from b on.
	opCallStatic // links to the method's descriptor
	opCall       // links to a dispatch, below
	opReturn     // the slot b
	opReturnK
	opConstructed // ends Object's constructor, if the class of b has the method k at the offset c of its descriptor

	// Profiles. k is the address of the counts.
	opCount
	opCountCall // b is the number of events until the policy hears of one
	opCountLoop // the same; pc is the target's, and n is 1 if the operand stack is empty
	opSee       // the object in b
	opSeeCall   // the same, if the call that follows is dispatched
)

// The ops that only the outer loop does.
const (
	opHeader    op = iota + opSeeCall + 1 // never run: it precedes a method's code, and a is the size of a frame
	opCountCase                           // only in a draft: an opCount of case k, among the b cases of the switch at the position a
	opSynchronize
	opMonitorEnter
	opMonitorExit
	opThrow
	opRet
	opFence
	opFrem
	opDrem
	opNewArray
	opMultiNewArray // n lengths from b on
	opPutStaticRef
)

// isGet reports whether an op reads a field.
func (o op) isGet() bool {
	switch o {
	case opGetByte, opGetChar, opGetShort, opGet32, opGet64:
		return true
	}
	return false
}

// The link of an opCall has one of these in its low bits. Above them a direct call has the descriptor's address, and the
// others the slot. An interface call adds the ids of the interface that has the slot and of the one that the site names.
const (
	callDirect = iota + 1
	callVirtual
	callInterface

	dispatchBits  = 2
	dispatchMask  = 1<<dispatchBits - 1
	slotBits      = 16
	interfaceBits = (64 - dispatchBits - slotBits) / 2 // more interfaces than the metadata has room for
	interfaceMask = 1<<interfaceBits - 1
	ownerShift    = dispatchBits + slotBits
	namedShift    = ownerShift + interfaceBits
)

const (
	// returnLink is the place in a frame for the call that made it, as a distance from the class base. It is 0 where
	// the outer loop must find out how the caller goes on.
	returnLink = layout.FramePosition
	// heapBase is the place in a frame for the address from which static fields are reached.
	heapBase = layout.FrameSavedMemArea

	// methodIndex is the place in a method's descriptor of its Index, which follows the 32 bits of its access flags. Runtime.MethodAt
	// finds it too, but has all threads write one counter.
	methodIndex = layout.MethodAccess + 4

	// storesStayInOrder says that publishing an object takes no fence, which would be a call.
	storesStayInOrder = runtime.GOARCH == "amd64"
	// loadsStayInOrder says that a plain load serves for a volatile field.
	loadsStayInOrder = runtime.GOARCH == "amd64"
)

func slotAt(slot int) offset { return offset(layout.FrameSizeWithSyncObject + slot*layout.WordSize) }
