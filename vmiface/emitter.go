package vmiface

import (
	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/codecache"
	"github.com/jitvm/jitvm/internal/runtime/heap"
	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/stubs"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// An Emitter is an assembler that also knows the runtime's own sequences: prologue, sync point, calls, allocation and
// write barrier. Each may clobber asm.Tmp. Wherever one takes a *CallSite, nil leaves the frame undescribed.
type Emitter struct {
	*asm.Assembler
	routine   func(routine.ID) Addr
	request   Request
	frameSize int
	later     []func()
	sites     []boundSite
}

// A CallSite is a Site before its code has offsets.
type CallSite struct {
	Site
	// Landing is where the call's exceptions arrive, if it is set.
	Landing asm.Label
}

type boundSite struct {
	*CallSite
	at asm.Label
}

// NewEmitter starts the code for a request.
func NewEmitter(req Request) *Emitter { return NewBareEmitter(req, req.Method.class.rt.Routine) }

// NewBareEmitter starts code that runs on a stubs.Context with no Runtime, and needs no Request.Method. routines gives the
// address of each routine that the code calls. Whoever owns the context supplies those.
func NewBareEmitter(req Request, routines func(routine.ID) Addr) *Emitter {
	return &Emitter{Assembler: asm.New(req.Arch), routine: routines, request: req}
}

// Prologue builds a frame with room for so many words from the stack pointer up. A leaf calls no method, so a small
// frame of one needs no stack check.
func (e *Emitter) Prologue(words int, leaf bool) {
	e.frameSize = mem.AlignUp((words+1)*layout.WordSize, 16) // with the return address
	if e.request.CountUses {
		e.CountUse()
	}
	small := e.frameSize <= layout.NativeStackSlack/2 // it fits into the slack below the limit
	// Thread.CanEnterOSR has made the check for an OSR entry.
	if !e.request.OSR && !(leaf && small) {
		overflow, sp := e.NewLabel(), asm.SP
		if !small {
			sp = asm.Tmp
			e.Sub(asm.W64, sp, asm.SP, asm.Imm(e.frameSize))
		}
		e.Branch(asm.W64, asm.Below, sp, asm.At(asm.Thread, layout.ThreadNativeStackLimit), overflow)
		e.Later(func() {
			e.Bind(overflow)
			e.JumpNear(e.routine(routine.ThrowStackOverflow))
		})
	}
	e.Enter(e.frameSize)
}

// CountUse bumps the code's use counter.
func (e *Emitter) CountUse() {
	e.MovBlock(asm.Tmp, codecache.CounterOffset)
	e.AddMem(asm.W32, asm.At(asm.Tmp, 0), asm.Imm(1))
}

// Return drops the frame and returns. A result is in R0 or F0.
func (e *Emitter) Return() {
	e.Leave(e.frameSize)
	e.Ret()
}

// TailCall drops the frame and jumps to the method whose descriptor is in stubs.MethodReg, which then returns to this
// code's caller. Its arguments are in place, and its result must be of the same kind.
func (e *Emitter) TailCall() {
	e.Leave(e.frameSize)
	e.JumpTo(asm.At(stubs.MethodReg, layout.MethodCompiledCode))
}

// Later puts off code that seldom runs until after the rest.
func (e *Emitter) Later(emit func()) { e.later = append(e.later, emit) }

// Describe attaches a site to the call that was just emitted.
func (e *Emitter) Describe(site *CallSite) {
	if site != nil {
		at := e.NewLabel()
		e.Bind(at)
		e.sites = append(e.sites, boundSite{site, at})
		if site.Landing != 0 {
			e.MarkLanding(site.Landing)
		}
	}
}

// CallRoutine calls a helper routine, whose arguments are in place.
func (e *Emitter) CallRoutine(id routine.ID, site *CallSite) {
	e.CallNear(e.routine(id))
	e.Describe(site)
}

// CallMethod calls a method in whichever mode it is. Its arguments are in place. It clobbers all registers.
func (e *Emitter) CallMethod(m *Method, site *CallSite) {
	e.Mov(asm.W64, stubs.MethodReg, asm.Imm(m.Address()))
	stubs.EmitCall(e.Assembler)
	e.Describe(site)
}

// slowPath emits a call of a preserving routine out of line, from the returned label and back to the present position.
func (e *Emitter) slowPath(slow asm.Label, emit func()) {
	back := e.NewLabel()
	e.Bind(back)
	e.Later(func() {
		e.Bind(slow)
		emit()
		e.Jump(back)
	})
}

// SyncPoint lets collections, invalidations, cancellation and Go's scheduler have their turn. Every loop needs one,
// and so does every method that calls others. It preserves all registers.
func (e *Emitter) SyncPoint(site *CallSite) {
	slow := e.NewLabel()
	stubs.EmitGoPoll(e.Assembler, slow)
	e.slowPath(slow, func() { e.CallRoutine(routine.SyncPointFull, site) })
}

// Barrier follows the store of a reference into a field of holder. It preserves all registers. A store into an object
// that was allocated since the last call or sync point needs none.
func (e *Emitter) Barrier(holder asm.Reg) {
	e.barrier(holder, func() { e.Store(asm.U64, stubs.ArgWord(1), asm.Imm(0)) })
}

// ElementBarrier is Barrier for a store into an element, whose address has the array as its base.
func (e *Emitter) ElementBarrier(element asm.Mem) {
	e.barrier(element.Base, func() {
		e.Lea(asm.Tmp, element)
		e.Store(asm.U64, stubs.ArgWord(1), asm.Tmp)
	})
}

// AnyBarrier is Barrier for a store that may be into a field or into an element of its address's base.
func (e *Emitter) AnyBarrier(slot asm.Mem) {
	e.barrier(slot.Base, func() {
		field := e.NewLabel()
		e.Store(asm.U64, stubs.ArgWord(1), asm.Imm(0))
		e.Load(asm.U32, asm.Tmp, asm.At(slot.Base, layout.ObjectClass))
		e.Add(asm.W64, asm.Tmp, asm.Tmp, asm.At(asm.Thread, layout.ThreadClassBase))
		e.BranchMem(asm.U8, asm.Ne, asm.At(asm.Tmp, layout.ClassShape), asm.Imm(layout.ShapeReferenceArray), field)
		e.Lea(asm.Tmp, slot)
		e.Store(asm.U64, stubs.ArgWord(1), asm.Tmp)
		e.Bind(field)
	})
}

func (e *Emitter) barrier(holder asm.Reg, passSlot func()) {
	slow := e.NewLabel()
	e.BranchMem(asm.U8, asm.Above, asm.At(holder, layout.ObjectColor), asm.Imm(layout.ColorGrey), slow)
	e.slowPath(slow, func() {
		e.Store(asm.U64, stubs.ArgWord(0), holder)
		passSlot()
		e.CallRoutine(routine.WriteBarrier, nil)
	})
}

const (
	// maxInlineSize leaves larger objects to the routine, which has a loop to prefetch with.
	maxInlineSize = 6 * mem.CacheLine
	// usualArraySize is what is prefetched for an array of unknown length.
	usualArraySize = 2 * mem.CacheLine
)

// New allocates an instance into dst, and preserves the other registers. It does not initialise the class.
func (e *Emitter) New(dst asm.Reg, c *Class, site *CallSite) {
	e.allocateFixed(dst, c, c.InstanceSize(), asm.Imm(0), site)
}

// NewArrayOf is New for an array whose length is known.
func (e *Emitter) NewArrayOf(dst asm.Reg, c *Class, length int32, site *CallSite) {
	size := layout.MaxBufferedSize + 1
	if length >= 0 {
		size = c.ArraySize(int(length))
	}
	e.allocateFixed(dst, c, size, asm.Imm(length), site)
}

func (e *Emitter) allocateFixed(dst asm.Reg, c *Class, size int, length asm.Imm, site *CallSite) {
	buffer, cell, ok := heap.BufferOffset(size)
	if !ok || size > maxInlineSize {
		e.allocateSlowly(dst, c, length, site)
		return
	}
	slow := e.NewLabel()
	e.Load(asm.U64, dst, asm.At(asm.Thread, buffer+layout.BufferCursor))
	e.Add(asm.W64, asm.Tmp, dst, asm.Imm(cell))
	e.claimCell(dst, asm.At(asm.Thread, buffer), cell, c, length, slow, site)
}

// NewArray is New for an array whose length is the int in a register. dst, length and temp must differ.
func (e *Emitter) NewArray(dst asm.Reg, c *Class, length, temp asm.Reg, site *CallSite) {
	slow, shift := e.NewLabel(), c.ElementKind().Shift()
	e.Branch(asm.W32, asm.Above, length, asm.Imm((maxInlineSize-layout.ArrayElements)>>shift), slow)
	e.Add(asm.W32, temp, length, asm.Imm((layout.ArrayElements+layout.ObjectGranule-1)>>shift))
	e.Shr(asm.W32, temp, temp, asm.Imm(3-shift))
	e.Load(asm.U16, temp, asm.Mem{Base: asm.Thread, Index: temp, Shift: 1, Disp: layout.ThreadBufferOfSize})
	e.Add(asm.W64, temp, temp, asm.Thread)
	e.Load(asm.U64, dst, asm.At(temp, layout.BufferCursor))
	e.Add(asm.W64, asm.Tmp, dst, asm.At(temp, layout.BufferCellSize))
	e.claimCell(dst, asm.At(temp, 0), usualArraySize, c, length, slow, site)
}

// claimCell takes the cell from dst up to asm.Tmp, if the buffer has it, and prefetches so many bytes for later ones.
func (e *Emitter) claimCell(dst asm.Reg, buffer asm.Mem, ahead int, c *Class, length asm.Operand, slow asm.Label, site *CallSite) {
	field := func(offset int) asm.Mem { return asm.At(buffer.Base, int(buffer.Disp)+offset) }
	e.Branch(asm.W64, asm.Above, asm.Tmp, field(layout.BufferLimit), slow)
	e.Store(asm.U64, field(layout.BufferCursor), asm.Tmp)
	e.Add(asm.W64, asm.Tmp, dst, field(layout.BufferAhead))
	for offset := 0; offset < ahead; offset += mem.CacheLine {
		e.Prefetch(asm.At(asm.Tmp, offset))
	}
	e.Store(asm.U64, asm.At(dst, layout.ObjectClass), asm.Imm(c.id))
	if c.IsArray() {
		e.Store(asm.U32, asm.At(dst, layout.ArrayLength), length)
	}
	e.Fence(asm.StoreStore)
	e.slowPath(slow, func() { e.allocateSlowly(dst, c, length, site) })
}

func (e *Emitter) allocateSlowly(dst asm.Reg, c *Class, length asm.Operand, site *CallSite) {
	e.Store(asm.U32, stubs.ArgWord(0), asm.Imm(c.id))
	if c.IsArray() {
		e.Store(asm.U32, stubs.ArgWord(1), length)
	}
	e.CallRoutine(routine.AllocSlow, site)
	e.Load(asm.U64, dst, stubs.ArgWord(0))
}

// Finish emits what was put off, and returns the code with its frame size and sites.
func (e *Emitter) Finish() (*Compilation, error) {
	for i := 0; i < len(e.later); i++ {
		e.later[i]()
	}
	code, err := e.Assembler.Finish()
	if err != nil {
		return nil, err
	}
	c := &Compilation{Code: code, FrameSize: e.frameSize, Sites: make([]Site, len(e.sites))}
	for i, s := range e.sites {
		c.Sites[i] = s.Site
		c.Sites[i].Offset = code.Offset(s.at)
		if s.Landing != 0 {
			c.Sites[i].Handler = code.Offset(s.Landing)
		}
	}
	return c, nil
}
