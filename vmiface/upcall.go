package vmiface

import (
	"errors"

	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/stubs"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// upcalls is a Thread in its role of serving upcalls, the calls from a routine's machine code to Go. It is a type of its own
// so that these methods are not public. An upcall's number is its routine's id, and its arguments are in the thread's
// argument words.
type upcalls Thread

// OwnsContext is stubs.Owner's: a thread is never closed while it is in Run.
func (*upcalls) OwnsContext() {}

func (u *upcalls) Upcall(n stubs.Upcall) stubs.Resumption {
	t, id := (*Thread)(u), routine.ID(n)
	if t.detached.sp != 0 {
		return t.upcallDetached(id)
	}
	act := t.activation()
	act.exit, act.saved = t.context.SP(), false
	if id != routine.CallFromCompiled {
		return upcallTable[id](t, id)
	}
	// A native is called from here. After a system call the processor mispredicts every return, so each frame counts.
	m := t.rt.methodAt(t.v.CalledMethod)
	if !m.hasNative() || t.nesting >= maxNesting {
		return t.callFromCompiled(id)
	}
	t.nesting++
	result, err := t.callNative(m, t.argWords(m.argSlots))
	t.nesting--
	return t.finishCall(m, result, err)
}

// callFromCompiled runs the method that a reverse stub has named, with the arguments that it has stored.
func (t *Thread) callFromCompiled(routine.ID) stubs.Resumption {
	m := t.rt.methodAt(t.v.CalledMethod)
	result, err := t.callInGo(m, t.argWords(m.argSlots))
	return t.finishCall(m, result, err)
}

// callUnlinked does in Go what a reverse stub does, and gives the method one for the next call.
func (t *Thread) callUnlinked(id routine.ID) stubs.Resumption {
	sp := t.context.SP()
	t.v.CalledMethod = mem.Addr(*stubs.SavedReg(sp, stubs.MethodReg))
	m := t.rt.methodAt(t.v.CalledMethod)
	m.linkReverse()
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
	return t.callFromCompiled(id)
}

// trap serves routine.Deoptimize, which code calls where a speculation has failed.
func (t *Thread) trap(routine.ID) stubs.Resumption {
	f := t.innermost()
	if f.site == nil || f.site.State == nil {
		return t.unwind(errors.New("routine Deoptimize was called with no frame state"))
	}
	return t.deoptimize(&f, Resumption{Action: Execute}, f.site.Trap)
}

// propagate passes the pending exception to the caller of a frame that has found no handler for it.
func (t *Thread) propagate(routine.ID) stubs.Resumption {
	if t.Pending() == Null {
		return t.unwind(errors.New("routine PropagateException was called with no exception pending"))
	}
	f := t.innermost()
	t.abandon(&f)
	return t.unwind(ErrThrown)
}

// removeUnbalanced ends a frame that returns with a monitor held.
func (t *Thread) removeUnbalanced(routine.ID) stubs.Resumption {
	t.Frame().v.PCOrJumpBuffer = 0 // so that it cannot catch the exception itself
	return t.unwind(t.Raise(Fault{Kind: IllegalMonitorState}))
}

// A detachment notes where generated code detached. That code goes on running and calling, which overwrites the return
// address by which the walker would know its frame.
type detachment struct{ sp, pc Addr }

func (t *Thread) detachCode(routine.ID) stubs.Resumption {
	act := t.activation()
	act.saved = false
	t.detached = detachment{act.exit, *stubs.ReturnAddress(act.exit)}
	t.member.Detach()
	return stubs.Resumption{Restore: true}
}

// upcallDetached serves code that has detached. It attaches the thread before anything else, since a stopper may be walking
// it, and a mere sync point leaves it detached again.
func (t *Thread) upcallDetached(id routine.ID) stubs.Resumption {
	t.member.Attach()
	t.detached = detachment{}
	act := t.activation()
	act.exit = t.context.SP()
	f := t.innermost()
	t.divertIfInvalid(&f)
	r := upcallTable[id](t, id)
	if id == routine.SyncPointFull && r.Restore {
		return t.detachCode(id)
	}
	return r
}
