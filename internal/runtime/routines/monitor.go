package routines

import (
	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/layout"
)

const (
	nestUnit = 1 << layout.MonitorNestPos << layout.MonitorShift
	ownerBit = 1 << layout.MonitorIDPos << layout.MonitorShift
	nestMask = ownerBit - nestUnit
	slowBit  = 1 << layout.MonitorSlowPos << layout.MonitorShift

	// The upper half of the lock word has all of most threads' ids, and nothing else.
	upperHalf   = layout.ObjectMonitor + 2
	lowerIDBits = 1<<16 - ownerBit
)

// The registers of both monitor routines. R0 is the lock word that a compare-and-swap expects.
const oldLock, lockedObject, lockTop, newLock, lockBits = asm.R0, asm.R1, asm.R2, asm.R3, asm.R4

func (e *emitter) monitorEnter() {
	slow, nested, swap := e.NewLabel(), e.NewLabel(), e.NewLabel()
	e.takeObject(slow)
	// A load of the whole word would have to wait for a recent exit's store of one half. The swap notices a torn value.
	e.Load(asm.U16, oldLock, asm.At(lockedObject, upperHalf))
	e.Load(asm.U16, lockBits, asm.At(lockedObject, layout.ObjectMonitor))
	e.Shl(asm.W32, oldLock, oldLock, asm.Imm(16))
	e.Or(asm.W32, oldLock, oldLock, lockBits)
	e.And(asm.W32, lockBits, oldLock, asm.Imm(layout.MonitorMask))
	e.Branch(asm.W64, asm.Eq, lockTop, thread(layout.ThreadLockLimit), slow)
	e.Branch(asm.W32, asm.Ne, lockBits, asm.Imm(0), nested)
	e.Or(asm.W32, newLock, oldLock, thread(layout.ThreadLockID))
	e.Bind(swap)
	e.CompareAndSwap(asm.W32, asm.At(lockedObject, layout.ObjectMonitor), newLock, slow)
	e.Store(asm.U64, asm.At(lockTop, 0), lockedObject)
	e.Add(asm.W64, lockTop, lockTop, asm.Imm(layout.WordSize))
	e.Store(asm.U64, thread(layout.ThreadLockTop), lockTop)
	e.Ret()

	e.Bind(nested)
	e.checkNested(slow)
	e.Add(asm.W32, newLock, oldLock, asm.Imm(nestUnit))
	e.Jump(swap)
	e.slowLock(slow)
}

// monitorExit frees a monitor with a plain store where it can. Package monitor explains what that asks of a waiter.
func (e *emitter) monitorExit() {
	slow, nested, wideID, swap := e.NewLabel(), e.NewLabel(), e.NewLabel(), e.NewLabel()
	e.takeObject(slow)
	e.Load(asm.U32, oldLock, asm.At(lockedObject, layout.ObjectMonitor))
	e.And(asm.W32, lockBits, oldLock, asm.Imm(layout.MonitorMask))
	e.Sub(asm.W64, lockTop, lockTop, asm.Imm(layout.WordSize))
	e.Branch(asm.W64, asm.Ne, lockedObject, asm.At(lockTop, 0), slow)
	e.Branch(asm.W32, asm.Ne, lockBits, thread(layout.ThreadLockID), nested)
	e.BranchTest(asm.W32, asm.Ne, lockBits, asm.Imm(lowerIDBits), wideID)
	e.Fence(asm.Release)
	e.Store(asm.U16, asm.At(lockedObject, upperHalf), asm.Imm(0))
	e.Load(asm.U16, oldLock, asm.At(lockedObject, layout.ObjectMonitor))
	e.BranchTest(asm.W32, asm.Ne, oldLock, asm.Imm(slowBit), slow)
	e.Store(asm.U64, thread(layout.ThreadLockTop), lockTop)
	e.Ret()

	e.Bind(wideID)
	e.Xor(asm.W32, newLock, oldLock, lockBits)
	e.Jump(swap)

	e.Bind(nested)
	e.checkNested(slow)
	e.BranchTest(asm.W32, asm.Eq, oldLock, asm.Imm(nestMask), slow)
	e.Sub(asm.W32, newLock, oldLock, asm.Imm(nestUnit))
	e.Bind(swap)
	e.CompareAndSwap(asm.W32, asm.At(lockedObject, layout.ObjectMonitor), newLock, slow)
	e.Store(asm.U64, thread(layout.ThreadLockTop), lockTop)
	e.Ret()
	e.slowLock(slow)
}

func (e *emitter) takeObject(slow asm.Label) {
	e.Mov(asm.W64, lockedObject, asm.R0)
	e.Branch(asm.W64, asm.Eq, lockedObject, asm.Imm(0), slow)
	e.Load(asm.U64, lockTop, thread(layout.ThreadLockTop))
}

// checkNested goes to slow unless this thread is the owner and the nest count is not full.
func (e *emitter) checkNested(slow asm.Label) {
	e.Xor(asm.W32, lockBits, lockBits, thread(layout.ThreadLockID))
	e.Branch(asm.W32, asm.AboveEq, lockBits, asm.Imm(nestMask), slow)
}

func (e *emitter) slowLock(slow asm.Label) {
	e.Bind(slow)
	e.Mov(asm.W64, asm.R0, lockedObject)
	e.toGo()
}
