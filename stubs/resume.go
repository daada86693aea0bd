package stubs

import "github.com/jitvm/jitvm/asm"

// Resume returns the stub that ends an upcall. Whoever jumps to it takes Go's part: the next exit comes back to that
// stack, at the address in layout.GateGoPC, with R0 set for an upcall and zero for the last return.
func (g *Gate) Resume() asm.Addr { return g.resume }
