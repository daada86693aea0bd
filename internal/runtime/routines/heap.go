package routines

import (
	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/stubs"
)

// takeCellRegs is the number of registers that takeCell uses.
const takeCellRegs = 5

// takeCell makes R2 an object of the class descriptor in R0, with the length in R1 if it is an array, and leaves its
// buffer in R3. It goes to slow, with R0 and R1 unchanged, when the buffer has no run left or the object is too large.
func (e *emitter) takeCell(slow asm.Label) {
	const class, length, object, buffer, x = asm.R0, asm.R1, asm.R2, asm.R3, asm.R4
	instance, found, fits, done := e.NewLabel(), e.NewLabel(), e.NewLabel(), e.NewLabel()
	shape := asm.At(class, layout.ClassShape)

	e.BranchMem(asm.U8, asm.Below, shape, asm.Imm(layout.ShapeReferenceArray), instance)
	e.Load(asm.U8, buffer, asm.At(class, layout.ClassElementShift))
	e.Extend(asm.U32, x, length)
	e.Shl(asm.W64, x, x, buffer)
	e.Add(asm.W64, x, x, asm.Imm(layout.ArrayElements+layout.ObjectGranule-1))
	e.Shr(asm.W64, x, x, asm.Imm(3))
	e.Branch(asm.W64, asm.Above, x, asm.Imm(layout.MaxBufferedSize/layout.ObjectGranule), slow)
	e.Load(asm.U16, buffer, asm.Mem{Base: asm.Thread, Index: x, Shift: 1, Disp: layout.ThreadBufferOfSize})
	e.Jump(found)
	e.Bind(instance)
	e.Load(asm.U32, buffer, asm.At(class, layout.ClassBuffer))
	e.Branch(asm.W32, asm.Eq, buffer, asm.Imm(0), slow)

	e.Bind(found)
	e.Add(asm.W64, buffer, buffer, asm.Thread)
	e.Load(asm.U64, object, asm.At(buffer, layout.BufferCursor))
	e.Add(asm.W64, x, object, asm.At(buffer, layout.BufferCellSize))
	e.Branch(asm.W64, asm.BelowEq, x, asm.At(buffer, layout.BufferLimit), fits)

	last := e.NewLabel()
	e.Load(asm.U64, object, asm.At(buffer, layout.BufferNext))
	e.Branch(asm.W64, asm.Eq, object, asm.Imm(0), slow)
	e.Load(asm.U32, x, asm.At(object, layout.RunBytes))
	e.Add(asm.W64, x, x, object)
	e.Store(asm.U64, asm.At(buffer, layout.BufferLimit), x)
	e.Load(asm.U32, x, asm.At(object, layout.RunNext))
	e.Branch(asm.W32, asm.Eq, x, asm.Imm(0), last)
	e.Add(asm.W64, x, x, object)
	e.Bind(last)
	e.Store(asm.U64, asm.At(buffer, layout.BufferNext), x)
	e.Store(asm.U64, asm.At(object, layout.RunBytes), asm.Imm(0))
	e.Add(asm.W64, x, object, asm.At(buffer, layout.BufferCellSize))

	e.Bind(fits)
	e.Store(asm.U64, asm.At(buffer, layout.BufferCursor), x)
	e.Add(asm.W64, x, x, asm.At(buffer, layout.BufferAhead))
	e.Add(asm.W64, asm.Tmp, object, asm.At(buffer, layout.BufferAhead))
	line := e.boundedLoop()
	e.Prefetch(asm.At(asm.Tmp, 0))
	e.Prefetch(asm.At(asm.Tmp, mem.CacheLine))
	e.Add(asm.W64, asm.Tmp, asm.Tmp, asm.Imm(2*mem.CacheLine))
	e.Branch(asm.W64, asm.Below, asm.Tmp, x, line)
	e.Sub(asm.W64, x, class, thread(layout.ThreadClassBase))
	e.Store(asm.U32, asm.At(object, layout.ObjectClass), x)
	e.BranchMem(asm.U8, asm.Below, shape, asm.Imm(layout.ShapeReferenceArray), done)
	e.Store(asm.U32, asm.At(object, layout.ArrayLength), length)
	e.Bind(done)
	e.Fence(asm.StoreStore)
}

func (e *emitter) allocate() {
	slow := e.NewLabel()
	e.takeCell(slow)
	e.Mov(asm.W64, asm.R0, asm.R2)
	e.Ret()
	e.Bind(slow)
	e.toGo()
}

// maxMatrix is the number of elements up to which a matrix is likely to fit the buffers. What is allocated before they
// run out is wasted.
const maxMatrix = 256

// allocateNested makes a small matrix by itself, and leaves all else to Go. No sync point comes between its allocations,
// so it needs neither a root nor a barrier.
func (e *emitter) allocateNested() {
	const class, dimensions, rows, columns = asm.R0, asm.R1, asm.R2, asm.R3
	const left, matrix = asm.R5, asm.R6
	slow, done := e.NewLabel(), e.NewLabel()
	e.storeArgs()
	e.Branch(asm.W32, asm.Ne, dimensions, asm.Imm(2), slow)
	e.Or(asm.W32, asm.Tmp, rows, columns)
	e.Branch(asm.W32, asm.Above, asm.Tmp, asm.Imm(maxMatrix), slow)
	e.Mul(asm.W32, asm.Tmp, rows, columns)
	e.Branch(asm.W32, asm.Above, asm.Tmp, asm.Imm(maxMatrix), slow)
	e.descriptor(asm.R7, asm.At(class, layout.ClassElementClass))
	e.BranchMem(asm.U8, asm.Below, asm.At(asm.R7, layout.ClassShape), asm.Imm(layout.ShapeReferenceArray), slow)

	e.Mov(asm.W32, asm.R8, columns)
	e.Mov(asm.W32, left, rows)
	e.Mov(asm.W32, asm.R1, rows)
	e.takeCell(slow)
	e.Mov(asm.W64, matrix, asm.R2)
	e.Mov(asm.W64, asm.R0, asm.R7)
	e.Mov(asm.W32, asm.R1, asm.R8)
	e.Lea(asm.R7, asm.At(matrix, layout.ArrayElements))
	next := e.boundedLoop()
	e.Branch(asm.W32, asm.Eq, left, asm.Imm(0), done)
	e.takeCell(slow)
	e.Store(asm.U64, asm.At(asm.R7, 0), asm.R2)
	e.Add(asm.W64, asm.R7, asm.R7, asm.Imm(layout.WordSize))
	e.Sub(asm.W32, left, left, asm.Imm(1))
	e.Jump(next)
	e.Bind(done)
	e.Fence(asm.StoreStore)
	e.Mov(asm.W64, asm.R0, matrix)
	e.Ret()

	e.Bind(slow)
	e.gate.EmitUpcall(e.Assembler, stubs.Upcall(e.id))
}

func (e *emitter) allocateSlow() {
	slow := e.NewLabel()
	e.save(takeCellRegs)
	e.descriptor(asm.R0, stubs.ArgWord(0))
	e.Load(asm.U32, asm.R1, stubs.ArgWord(1))
	e.takeCell(slow)
	e.Store(asm.U64, stubs.ArgWord(0), asm.R2)
	e.restore(takeCellRegs)
	e.Ret()
	e.Bind(slow)
	e.restore(takeCellRegs)
	e.toGo()
}

// cardTag marks an entry of a grey list as a slot in a dirty card.
const cardTag = 1

func gcEnv(offset int) asm.Mem { return thread(layout.ThreadGCEnv + offset) }

// unlessBlack goes to done unless a holder is black, and makes a white one new on the way, as heap.Mutator's barrier does.
// It decides on one reading of the color, whatever a caller saw before: another thread's barrier may change it at any time.
func (e *emitter) unlessBlack(color asm.Mem, temp asm.Reg, done asm.Label) {
	black := e.NewLabel()
	e.Load(asm.U8, temp, color)
	e.Branch(asm.W32, asm.BelowEq, temp, asm.Imm(layout.ColorGrey), done)
	e.BranchMem(asm.U8, asm.Ne, gcEnv(layout.GCEnvWhite), temp, black)
	e.Store(asm.U8, color, asm.Imm(layout.ColorNew))
	e.Jump(done)
	e.Bind(black)
}

// writeBarrier is the slow path for an old holder. The slot is 0 unless it is an array's element.
func (e *emitter) writeBarrier() {
	const entry, x, regs = asm.R0, asm.R1, 2
	whole, push, done := e.NewLabel(), e.NewLabel(), e.NewLabel()
	color := asm.At(entry, layout.ObjectColor)

	e.save(regs)
	e.Load(asm.U64, entry, stubs.ArgWord(0))
	e.unlessBlack(color, x, done)
	e.Load(asm.U64, x, stubs.ArgWord(1))
	e.Branch(asm.W64, asm.Eq, x, asm.Imm(0), whole)
	e.BranchMem(asm.U32, asm.Below, asm.At(entry, layout.ArrayLength), asm.Imm(layout.ArrayCardedLength), whole)
	e.Or(asm.W64, entry, x, asm.Imm(cardTag))
	e.Shr(asm.W64, x, x, asm.Imm(layout.CardShift))
	e.Add(asm.W64, x, x, gcEnv(layout.GCEnvCards))
	e.BranchMem(asm.U8, asm.Ne, asm.At(x, 0), asm.Imm(0), done)
	e.Store(asm.U8, asm.At(x, 0), asm.Imm(1))
	e.Jump(push)
	e.Bind(whole)
	e.Store(asm.U8, color, asm.Imm(layout.ColorGrey))

	e.Bind(push)
	e.Load(asm.U64, x, gcEnv(layout.GCEnvGreyList))
	e.Store(asm.U64, asm.At(x, 0), entry)
	e.Add(asm.W64, x, x, asm.Imm(layout.WordSize))
	e.Store(asm.U64, gcEnv(layout.GCEnvGreyList), x)
	e.Branch(asm.W64, asm.Ne, x, gcEnv(layout.GCEnvGreyLimit), done)
	e.restore(regs)
	e.toGo()

	e.Bind(done)
	e.restore(regs)
	e.Ret()
}
