package codegen

import (
	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/compiler/regalloc"
	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/vmiface"
)

// sizedTypes has a type for each size of Kind, by its logarithm.
var sizedTypes = [...]asm.Type{asm.U8, asm.U16, asm.U32, asm.U64}

// memoryType returns how the value's Kind is loaded into a general register.
func memoryType(v *ssa.Value) asm.Type {
	switch k := v.Kind; {
	case k == vmiface.Boolean, k == vmiface.Byte && v.Has(ssa.Unsigned):
		return asm.U8
	case k == vmiface.Byte:
		return asm.I8
	case k == vmiface.Char:
		return asm.U16
	case k == vmiface.Short:
		return asm.I16
	case k == vmiface.Int && v.Type == ssa.Long:
		return asm.I32
	case k.Size() == 4:
		return asm.U32
	}
	return asm.U64
}

// access emits the operations on memory.
func (g *generator) access(s *regalloc.Step) {
	dst := s.Dst.Reg()
	switch s.Op {
	case ssa.Length, ssa.ClassOf:
		g.Load(asm.U32, dst, address(s))
	case ssa.Update:
		g.AddMem(widthOf(s.Args[0].Type), memoryOperand(s), g.operand(s, 0))
	case ssa.Descriptor: // a class id is a distance from the base
		g.Add(asm.W64, dst, s.In[0].Reg(), classBase())
	case ssa.ThreadAddr:
		g.Mov(asm.W64, dst, asm.Thread)
	case ssa.Fence:
		g.Fence(asm.FenceKind(s.Aux))
	case ssa.StoreField, ssa.StoreElem, ssa.StoreAny, ssa.StoreRaw:
		g.store(s)
	case ssa.CompareAndSwap:
		g.compareAndSwap(s)
	case ssa.AtomicAdd:
		g.AtomicAdd(widthOf(s.Type), dst, address(s), s.In[2].Reg())
	case ssa.AtomicSwap:
		g.AtomicSwap(widthOf(s.Type), dst, address(s), s.In[2].Reg())
		g.barrier(s)
	default: // a load
		if s.Type.IsFloat() {
			g.FLoad(widthOf(s.Type), s.Dst.FReg(), address(s))
		} else {
			g.Load(memoryType(s.Value), dst, address(s))
		}
	}
}

// address returns the memory that an access names.
func address(s *regalloc.Step) asm.Mem {
	place, args := s.Place()
	if len(args) == 2 && s.In[1].Place == regalloc.Nowhere { // a constant index joins the displacement
		return asm.At(s.In[0].Reg(), int(place.Disp)+int(args[1].Aux)<<place.Shift)
	}
	return memoryAt(place, s.In[:len(args)])
}

// memoryOperand returns the memory that a step uses in place of its second argument.
func memoryOperand(s *regalloc.Step) asm.Mem { return memoryAt(s.Operand, s.In[1:]) }

func memoryAt(place ssa.Operand, address []regalloc.Loc) asm.Mem {
	m := asm.At(address[0].Reg(), int(place.Disp))
	if len(address) == 2 {
		m.Index, m.Shift = address[1].Reg(), place.Shift
	}
	return m
}

// store emits any of the stores, whose last argument is the value.
func (g *generator) store(s *regalloc.Step) {
	last := len(s.In) - 1
	if value := s.In[last]; value.Place == regalloc.InFReg {
		g.FStore(widthOf(s.Args[last].Type), address(s), value.FReg())
		return
	}
	value := g.operand(s, last)
	if c, ok := value.(asm.Imm); ok && s.Kind.Size() < 4 {
		value = c & (1<<(8*s.Kind.Size()) - 1) // the assembler refuses what does not fit
	}
	g.Store(memoryType(s.Value), address(s), value)
	g.barrier(s)
}

// barrier tells the collector that a store may have put a reference into an object that it has already scanned.
func (g *generator) barrier(s *regalloc.Step) {
	switch {
	case !ssa.TypeOf(s.Kind).IsTraced(), s.Has(ssa.NoBarrier), s.Op == ssa.StoreRaw:
	case s.Op == ssa.StoreField:
		g.Barrier(s.In[0].Reg())
	case s.Op == ssa.StoreElem:
		g.ElementBarrier(address(s))
	case s.Args[0].Has(ssa.NonNull):
		g.AnyBarrier(address(s))
	default: // with no base, the offset is an address outside the heap
		offHeap := g.NewLabel()
		g.Branch(asm.W64, asm.Eq, s.In[0].Reg(), asm.Imm(0), offHeap)
		g.AnyBarrier(address(s))
		g.Bind(offHeap)
	}
}

// compareAndSwap puts the expected value into R0, where amd64 wants it, and keeps failure out of line.
func (g *generator) compareAndSwap(s *regalloc.Step) {
	w, failed, done := widthOf(s.Args[3].Type), g.NewLabel(), g.NewLabel()
	g.Mov(w, asm.R0, g.operand(s, 2))
	g.CompareAndSwap(w, address(s), s.In[3].Reg(), failed)
	g.barrier(s)
	g.Mov(asm.W32, s.Dst.Reg(), asm.Imm(1))
	g.Bind(done)
	g.Later(func() {
		g.Bind(failed)
		g.Mov(asm.W32, s.Dst.Reg(), asm.Imm(0))
		g.Jump(done)
	})
}
