package vmiface

import (
	"fmt"

	"github.com/jitvm/jitvm/internal/mem"
	"github.com/jitvm/jitvm/internal/view"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/stubs"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// upcalls is a Thread in its role of serving the routines that need Go. An upcall's number is its routine's id, and its
// arguments are in the thread's argument words.
type upcalls Thread

func (u *upcalls) Upcall(n stubs.Upcall) stubs.Resumption {
	t, id := (*Thread)(u), routine.ID(n)
	act := t.activation()
	act.exit, act.saved = t.context.SP(), false
	switch id {
	case routine.CallFromCompiled:
		return t.callFromCompiled(t.rt.methodAt(t.v.CalledMethod))
	case routine.CallUnlinked:
		return t.callUnlinked()
	case routine.Deoptimize:
		f := t.innermost()
		return t.deoptimize(&f, Resumption{Action: Execute}, f.site.Trap)
	case routine.DeoptimizeOnReturn:
		return t.deoptimizeOnReturn()
	}
	preserves := id.Spec().Preserves
	act.saved = preserves
	result, err := t.serve(id)
	if err != nil {
		return t.unwind(err)
	}
	if preserves {
		t.v.Args[0] = uint64(result)
	}
	return stubs.Resumption{Result: uint64(result), Restore: preserves}
}

func (t *Thread) callFromCompiled(m *Method) stubs.Resumption {
	result, err := t.callInGo(m, t.argWords(m.argSlots))
	return t.finishCall(m, result, err)
}

// callUnlinked does in Go what a reverse stub does, and gives the method one for the next call.
func (t *Thread) callUnlinked() stubs.Resumption {
	sp := t.context.SP()
	m := t.rt.methodAt(mem.Addr(*stubs.SavedReg(sp, stubs.MethodReg)))
	t.rt.code.linkReverse(m)
	args, err := m.Signature().Args()
	if err != nil {
		return t.unwind(err)
	}
	for _, arg := range args {
		if arg.InFReg {
			t.v.Args[arg.Slot] = *stubs.SavedFReg(sp, arg.FReg)
		} else if arg.Reg != 0 {
			t.v.Args[arg.Slot] = *stubs.SavedReg(sp, arg.Reg)
		}
	}
	return t.callFromCompiled(m)
}

// serve does the work of a routine that returns to its caller or throws.
func (t *Thread) serve(id routine.ID) (Value, error) {
	args := t.argWords(layout.MaxArgs)
	class := func(i int) *Class { return t.rt.classes.Get(mem.At[view.Class](mem.Addr(args[i])).Index) }
	integer := func(i int) int { return int(args[i].Int()) }
	object := func(r Ref, err error) (Value, error) { return r.Value(), err }
	switch id {
	case routine.SyncPointFull:
		return 0, t.Poll()
	case routine.WriteBarrier:
		t.mutator.FlushGrey()
		return 0, nil
	case routine.AllocJavaObject:
		return object(t.Allocate(class(0)))
	case routine.AllocSimpleArray:
		return object(t.AllocateArray(class(0), integer(1)))
	case routine.AllocSlow:
		c := t.rt.Class(ClassID(args[0]))
		if c.IsArray() {
			return object(t.AllocateArray(c, integer(1)))
		}
		return object(t.Allocate(c))
	case routine.AllocMultiArray:
		lengths := make([]int, integer(1))
		for i := range lengths {
			lengths[i] = integer(2 + i)
		}
		return object(t.AllocateMultiArray(class(0), lengths))
	case routine.InitializeClass:
		return 0, t.Initialize(class(0))
	case routine.MonitorEnter:
		return 0, t.Enter(args[0].Ref())
	case routine.MonitorExit:
		return 0, t.Exit(args[0].Ref())
	case routine.Throw:
		return 0, t.Throw(args[0].Ref())
	case routine.ThrowArithmetic:
		return 0, t.Raise(Fault{Kind: DivisionByZero})
	case routine.ThrowNullPointer:
		return 0, t.Raise(Fault{Kind: NullPointer})
	case routine.ThrowArrayIndex:
		return 0, t.Raise(Fault{Kind: ArrayIndex, Index: integer(0), Length: integer(1)})
	case routine.ThrowNegativeArraySize:
		return 0, t.Raise(Fault{Kind: NegativeArraySize, Length: integer(0)})
	case routine.ThrowClassCast:
		return 0, t.Raise(Fault{Kind: ClassCast, From: t.rt.ClassOf(args[0].Ref()), To: class(1)})
	case routine.ThrowArrayStore:
		return 0, t.Raise(Fault{Kind: ArrayStore, From: t.rt.ClassOf(args[0].Ref())})
	case routine.ThrowStackOverflow:
		return 0, t.Raise(Fault{Kind: StackOverflow})
	}
	return 0, fmt.Errorf("routine %v does not call Go", id)
}
