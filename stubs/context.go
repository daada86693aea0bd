package stubs

import (
	"fmt"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/mem"
	"github.com/jitvm/jitvm/internal/view"
	"github.com/jitvm/jitvm/layout"
)

// stackReserve lies below the stack limit, for code that runs to report an overflow.
const stackReserve = 256 << 10

// A Handler serves a Context's upcalls. It may call into the Context again.
type Handler interface {
	// Upcall serves one request, and says how generated code goes on.
	Upcall(n Upcall) Resumption
}

// A Resumption says how generated code goes on after an upcall.
type Resumption struct {
	// Result arrives in both R0 and F0.
	Result uint64
	// Restore brings back the registers of a saving upcall instead.
	Restore bool
}

// A Context is a native stack and the thread record of package layout. One goroutine at a time may use it.
type Context struct {
	thread  *view.Thread
	region  mem.Region
	handler Handler
	gate    *Gate
}

// NewContext maps a context with stackSize bytes of stack above its limit.
func NewContext(stackSize int, handler Handler) (*Context, error) {
	if stackSize <= 0 {
		return nil, fmt.Errorf("native stack of %d bytes", stackSize)
	}
	record := mem.AlignUp(mem.SizeOf[view.Thread](), 64)
	region, err := mem.Map(stackReserve + stackSize + record)
	if err != nil {
		return nil, fmt.Errorf("native stack: %w", err)
	}
	top := region.End().Add(-record)
	thread := mem.At[view.Thread](top)
	thread.Self = top
	thread.Gate.NativeSP = top
	thread.NativeStackLimit = region.Start().Add(stackReserve)
	return &Context{thread: thread, region: region, handler: handler}, nil
}

// Close unmaps the context.
func (c *Context) Close() error { return c.region.Unmap() }

// Thread returns the address that generated code has in asm.Thread.
func (c *Context) Thread() asm.Addr { return asm.Addr(c.thread.Self) }

// Call runs the code at stub with method in MethodReg, and returns R0 and the bits of F0. An entry stub takes its
// arguments from slots. If the handler panics, the caller restores the stack pointer with SetSP.
func (c *Context) Call(g *Gate, stub, method asm.Addr, slots *uint64) (r0, f0 uint64) {
	state := &c.thread.Gate
	sp := state.NativeSP
	c.gate = g
	call(c, c.thread, g.enter, stub, method, slots)
	state.NativeSP = sp
	return state.Result, state.FResult
}

// serve runs the handler for gate_*.s, and returns the stub that resumes generated code.
func serve(c *Context) asm.Addr {
	state := &c.thread.Gate
	r := c.handler.Upcall(Upcall(state.Upcall))
	if r.Restore {
		return c.gate.resumeWith
	}
	state.Result = r.Result
	return c.gate.resume
}

// SP returns the native stack pointer: during an upcall, that of the frame that made it.
func (c *Context) SP() asm.Addr { return asm.Addr(c.thread.Gate.NativeSP) }

// SetSP discards the native frames below sp. The upcall in progress returns to the address just below sp.
func (c *Context) SetSP(sp asm.Addr) { c.thread.Gate.NativeSP = mem.Addr(sp) }

// CallSP returns the stack pointer from which the next Call calls its stub. Setting it ends that Call.
func (c *Context) CallSP() asm.Addr { return c.SP() - redZone }

// ReturnAddress returns the place of the address at which the frame with the stack pointer sp goes on.
func ReturnAddress(sp asm.Addr) *asm.Addr { return mem.At[asm.Addr](mem.Addr(sp) - layout.WordSize) }

// Leave returns the address to which the outermost frame of a Call returns.
func (g *Gate) Leave() asm.Addr { return g.leave }

// SavedReg returns the place of a register of the frame at sp, which is in a saving upcall.
func SavedReg(sp asm.Addr, r asm.Reg) *uint64 {
	return mem.At[uint64](mem.Addr(sp).Add(savedRegs + int(r-asm.R0)*layout.WordSize))
}

// SavedFReg is SavedReg for a floating-point register.
func SavedFReg(sp asm.Addr, f asm.FReg) *uint64 {
	return mem.At[uint64](mem.Addr(sp).Add(savedFRegs + int(f-asm.F0)*layout.WordSize))
}
