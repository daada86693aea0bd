package natives

import (
	"time"

	"github.com/jitvm/jitvm/vmiface"
)

const threadClass = "java/lang/Thread"

type threadFields struct{ name, eetop, status, interrupted, daemon, priority, stackSize *vmiface.Field }

func (f *threadFields) slots() []fieldSlot {
	return []fieldSlot{
		{"eetop", &f.eetop}, {"threadStatus", &f.status}, {"interrupted", &f.interrupted}, {"daemon", &f.daemon},
		{"name", &f.name}, {"priority", &f.priority}, {"stackSize", &f.stackSize},
	}
}

func (f *threadFields) class() *vmiface.Class { return f.eetop.Class() }

// A threadStatus is the value of Thread.threadStatus, in JVMTI's bits.
type threadStatus int32

const (
	statusTerminated  threadStatus = 0x002
	statusRunnable    threadStatus = 0x005
	statusSleeping    threadStatus = 0x0E1
	statusInWait      threadStatus = 0x191
	statusInTimedWait threadStatus = 0x1A1
	statusBlocked     threadStatus = 0x401
)

func (l *Library) setStatus(t *vmiface.Thread, status threadStatus) {
	l.thread.status.Set(t, t.Object(), vmiface.IntValue(int32(status)))
}

func (l *Library) threadNative(method string) vmiface.NativeFunc {
	switch method {
	case "currentThread()Ljava/lang/Thread;":
		return currentThread
	case "start0()V":
		return l.start
	case "yield()V":
		return yield
	case "sleep(J)V":
		return l.sleep
	case "holdsLock(Ljava/lang/Object;)Z":
		return holdsLock
	case "interrupt0()V":
		return l.interrupt
	case "clearInterruptEvent()V": // the field is all the state there is
		return nothing
	}
	return nil
}

func currentThread(t *vmiface.Thread, _ []vmiface.Value) (vmiface.Value, error) {
	return t.Object().Value(), nil
}

func yield(t *vmiface.Thread, _ []vmiface.Value) (vmiface.Value, error) {
	t.Yield()
	return 0, nil
}

func holdsLock(t *vmiface.Thread, args []vmiface.Value) (vmiface.Value, error) {
	if args[0].Ref() == vmiface.Null {
		return 0, nullPointer(t)
	}
	return vmiface.BoolValue(t.Holds(args[0].Ref())), nil
}

func (l *Library) sleep(t *vmiface.Thread, args []vmiface.Value) (vmiface.Value, error) {
	timeout, err := l.timeout(t, args[0].Long())
	if err != nil {
		return 0, err
	}
	l.setStatus(t, statusSleeping)
	err = t.Sleep(timeout, func() bool { return l.interrupted(t) })
	l.setStatus(t, statusRunnable)
	if err != nil {
		return 0, err
	}
	return 0, l.throwIfInterrupted(t, "sleep interrupted")
}

func (l *Library) timeout(t *vmiface.Thread, millis int64) (time.Duration, error) {
	switch {
	case millis < 0:
		return 0, l.classes.Throw(t, illegalArgument, "timeout value is negative")
	case millis > vmiface.Forever.Milliseconds():
		return vmiface.Forever, nil
	}
	return time.Duration(millis) * time.Millisecond, nil
}

// interrupt wakes a thread whose flag Java code has just set.
func (l *Library) interrupt(_ *vmiface.Thread, args []vmiface.Value) (vmiface.Value, error) {
	l.threads.mu.Lock()
	defer l.threads.mu.Unlock()
	if target, alive := l.threads.live[args[0].Ref()]; alive {
		target.Wake()
	}
	return 0, nil
}

func (l *Library) interrupted(t *vmiface.Thread) bool {
	return l.thread.interrupted.Get(t.Object()).Bool()
}

func (l *Library) throwIfInterrupted(t *vmiface.Thread, message string) error {
	if !l.interrupted(t) {
		return nil
	}
	l.thread.interrupted.Set(t, t.Object(), vmiface.BoolValue(false))
	return l.classes.Throw(t, "java/lang/InterruptedException", message)
}
