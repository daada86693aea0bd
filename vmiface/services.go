package vmiface

import (
	"fmt"
	"time"

	"github.com/jitvm/jitvm/internal/runtime/goruntime"
	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/routines"
	"github.com/jitvm/jitvm/internal/runtime/view"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/stubs"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// An upcall is Go's part of a routine.
type upcall = func(*Thread, routine.ID) stubs.Resumption

// upcallTable has an entry for each routine whose machine code can reach Go.
var upcallTable = [routine.Count]upcall{
	routine.GetInterfaceMethod: action((*Thread).raiseNotImplemented),
	routine.RemoveJBIFrame:     (*Thread).removeUnbalanced,
	routine.CreateLocalRef:     service((*Thread).createLocalRef),

	routine.AllocJavaObject:  allocation(func(t *Thread) (Ref, error) { return t.Allocate(t.classArg(0)) }),
	routine.AllocSimpleArray: allocation(func(t *Thread) (Ref, error) { return t.AllocateArray(t.classArg(0), t.intArg(1)) }),
	routine.AllocMultiArray:  allocation((*Thread).allocateNested),
	routine.AllocSlow:        allocation((*Thread).allocateByID),
	routine.Clone:            allocation(func(t *Thread) (Ref, error) { return t.clone(t.refArg(0)) }),
	routine.InitializeClass:  action(func(t *Thread) error { return t.Initialize(t.classArg(0)) }),
	routine.WriteBarrier:     action(func(t *Thread) error { t.mutator.FlushGrey(); return nil }),
	routine.Link:             service((*Thread).link),

	routine.ThrowArithmetic:          raising(func(*Thread) Fault { return Fault{Kind: DivisionByZero} }),
	routine.ThrowNullPointer:         raising(func(*Thread) Fault { return Fault{Kind: NullPointer} }),
	routine.ThrowStackOverflow:       raising(func(*Thread) Fault { return Fault{Kind: StackOverflow} }),
	routine.ThrowIllegalMonitorState: raising(func(*Thread) Fault { return Fault{Kind: IllegalMonitorState} }),
	routine.ThrowArrayIndex: raising(func(t *Thread) Fault {
		return Fault{Kind: ArrayIndex, Index: t.intArg(0), Length: t.intArg(1)}
	}),
	routine.ThrowStringIndex: raising(func(t *Thread) Fault {
		return Fault{Kind: StringIndex, Index: t.intArg(0), Length: t.intArg(1)}
	}),
	routine.ThrowNegativeArraySize: raising(func(t *Thread) Fault {
		return Fault{Kind: NegativeArraySize, Length: t.intArg(0)}
	}),
	routine.ThrowClassCast: raising(func(t *Thread) Fault {
		return Fault{Kind: ClassCast, From: t.rt.ClassOf(t.refArg(0)), To: t.classArg(1)}
	}),
	routine.ThrowArrayStore: raising(func(t *Thread) Fault {
		return Fault{Kind: ArrayStore, From: t.rt.ClassOf(t.refArg(0))}
	}),
	routine.Throw:              action(func(t *Thread) error { return t.Throw(t.refArg(0)) }),
	routine.PropagateException: (*Thread).propagate,
	routine.PropagateIfPending: (*Thread).propagate,

	routine.MonitorEnter:     (*Thread).enterMonitor,
	routine.MonitorExit:      action(func(t *Thread) error { return t.Exit(t.refArg(0)) }),
	routine.SyncPointFull:    action((*Thread).Poll),
	routine.SchedulerDetach:  (*Thread).detachCode,
	routine.SchedulerAttach:  action((*Thread).Poll), // every upcall attaches
	routine.CallFromCompiled: (*Thread).callFromCompiled,
	routine.CallUnlinked:     (*Thread).callUnlinked,

	routine.MonotonicTime: clock(func() int64 { return int64(goruntime.Monotonic()) }),
	routine.WallTime:      clock(func() int64 { return time.Now().UnixNano() }),

	routine.Deoptimize:         (*Thread).trap,
	routine.DeoptimizeOnReturn: (*Thread).deoptimizeOnReturn,

	routine.Print:                   action((*Thread).printText),
	routine.PrintInt32:              action((*Thread).printInt),
	routine.DebugBreak:              action((*Thread).debugBreak),
	routine.HaltNullPointerDetected: action((*Thread).halt),
}

// service makes the upcall of a routine that returns to its caller or throws. action, raising and allocation are its
// special cases.
func service(serve func(*Thread) (Value, error)) upcall {
	return func(t *Thread, id routine.ID) stubs.Resumption {
		preserves := id.Spec().Preserves
		t.activation().saved = preserves
		result, err := serve(t)
		if err != nil {
			return t.unwind(err)
		}
		if preserves {
			t.v.Args[0] = uint64(result)
		}
		return stubs.Resumption{Result: uint64(result), Restore: preserves}
	}
}

func action(act func(*Thread) error) upcall {
	return service(func(t *Thread) (Value, error) { return 0, act(t) })
}

func raising(fault func(*Thread) Fault) upcall {
	return action(func(t *Thread) error { return t.Raise(fault(t)) })
}

func allocation(allocate func(*Thread) (Ref, error)) upcall {
	return service(func(t *Thread) (Value, error) {
		r, err := allocate(t)
		return r.Value(), err
	})
}

func clock(read func() int64) upcall {
	return func(*Thread, routine.ID) stubs.Resumption {
		routines.FindClock()
		return stubs.Resumption{Result: uint64(read())}
	}
}

func (t *Thread) intArg(i int) int { return int(int32(t.v.Args[i])) }

func (t *Thread) refArg(i int) Ref { return Ref(t.v.Args[i]) }

func (t *Thread) classArg(i int) *Class {
	return t.rt.classes.Get(mem.At[view.Class](mem.Addr(t.v.Args[i])).Index)
}

func (t *Thread) allocateByID() (Ref, error) {
	c := t.rt.Class(ClassID(t.v.Args[0]))
	if c.IsArray() {
		return t.AllocateArray(c, t.intArg(1))
	}
	return t.Allocate(c)
}

func (t *Thread) allocateNested() (Ref, error) {
	const firstLength = 2 // the argument after the class and the number of dimensions
	class, dimensions := t.classArg(0), t.intArg(1)
	has := 0 // the class's dimensions
	for c := class; c != nil && c.IsArray(); c = c.element {
		has++
	}
	if dimensions < 1 || dimensions > min(has, layout.MaxArgs-firstLength) {
		return Null, fmt.Errorf("cannot allocate %d dimensions of %v", dimensions, class)
	}
	lengths := make([]int, 0, 8) // which stays off Go's heap
	for i := range dimensions {
		lengths = append(lengths, t.intArg(firstLength+i))
	}
	return t.AllocateMultiArray(class, lengths)
}

func (t *Thread) raiseNotImplemented() error {
	for c := range t.rt.classes.All {
		if c.IsInterface() && c.InterfaceID() == t.intArg(1) {
			return t.Raise(Fault{Kind: NotImplemented, From: t.rt.ClassOf(t.refArg(0)), To: c})
		}
	}
	return fmt.Errorf("no interface has the id %d", t.intArg(1))
}
