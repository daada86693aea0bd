package vmiface

import (
	"fmt"

	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/monitor"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/stubs"
)

// maxNesting bounds the calls that pass through Go, whose own stack cannot overflow without ending the process.
const maxNesting = 100_000

// An activation is one call from Go into compiled code, with the native frames that it has built. Those lie between exit and
// base on the native stack, which grows downwards. When they call back into Go, which is an upcall, Go may start another.
// It has no pointer, so that starting one needs no write barrier.
type activation struct {
	base   Addr         // the stack pointer of the gate, above the outermost frame
	exit   Addr         // that of the innermost frame, during an upcall
	saved  bool         // whether that upcall saved the registers
	osr    bool         // whether an interpreter waits to take the outermost frame back
	record mem.Addr     // the newest frame record on entry
	locks  monitor.Mark // the top of the monitor stack, less the monitors that the frames own
}

// An ending says how the newest activation has ended, if it did not return. Whoever started that takes it at once.
type ending struct {
	err     error
	resumed *Resumption
}

// Invoke calls a method in whichever mode it is, with no dispatch and no initialisation of its class. The arguments are
// interpreter slots. A reference result is saved.
func (t *Thread) Invoke(m *Method, args ...Value) (Value, error) {
	switch {
	case !t.InRun():
		return 0, t.errNotRunning()
	case m.class.rt != t.rt:
		return 0, fmt.Errorf("%v belongs to another runtime", m)
	case len(args) != m.argSlots:
		return 0, fmt.Errorf("%v takes %d argument slots, not %d", m, m.argSlots, len(args))
	}
	if t.rt.config.StressCollector {
		if err := t.provokeCall(m, args); err != nil {
			return 0, err
		}
	}
	if m.class.group.Unloaded() {
		return 0, fmt.Errorf("%v: %w", m, ErrUnloaded)
	}
	// The copy keeps args off Go's heap.
	words := t.argWords(len(args))
	copy(words, args)
	mem.PublishFence() // of the objects that the caller has built
	result, err := t.Call(m, words)
	if err == nil && m.result == Reference {
		err = t.Save(result.Ref())
	} else if err == nil && m.result == Tagged {
		err = t.SaveTagged(result)
	}
	if t.member.Supervisor() != nil {
		t.member.RemindRunning() // it may have been waiting for the end of this call
	}
	t.provoke()
	return result, err
}

func (t *Thread) argWords(n int) []Value { return mem.Slice[Value](mem.Of(&t.v.Args), n) }

// Call is Invoke for an interpreter, which vouches for the arguments and puts the result into a frame.
func (t *Thread) Call(m *Method, args []Value) (Value, error) {
	stub := Addr(m.desc.CodeData.Load())
	if stub == 0 {
		return t.callInGo(m, args)
	}
	base := t.context.CallSP()
	if mem.Addr(base) < t.v.NativeStackLimit {
		return 0, t.Raise(Fault{Kind: StackOverflow})
	}
	var slots *uint64
	if len(args) > 0 {
		slots = (*uint64)(&args[0])
	}
	// Go would build a literal on its stack, and its copy would then wait for those stores.
	t.activations = append(t.activations, activation{})
	act := t.activation()
	act.base, act.record, act.locks = base, t.v.Frame, t.monitors.Mark()
	r0, f0 := t.context.Call(t.rt.code.Gate(), stub, m.Address(), slots)
	t.activations = t.activations[:len(t.activations)-1]
	if t.ending.err != nil {
		return 0, t.takeEnding().err
	}
	return m.resultIn(r0, f0), nil
}

// callInGo runs a method that is native or interpreted. Making the exception for an overflow may pass the limit.
func (t *Thread) callInGo(m *Method, args []Value) (result Value, err error) {
	if t.nesting >= maxNesting && !t.raising.has(StackOverflow) {
		return 0, t.Raise(Fault{Kind: StackOverflow})
	}
	t.nesting++
	switch {
	case m.hasNative():
		result, err = t.callNative(m, args)
	case m.code != nil:
		result, err = t.rt.host.Interpret(t, m, args)
	default:
		err = t.Raise(Fault{Kind: AbstractMethod, Method: m})
	}
	t.nesting--
	return result, err
}

func (t *Thread) callNative(m *Method, args []Value) (result Value, err error) {
	if !t.frameFits(m) { // PushFrame would cost each native one more call
		if err := t.growStack(m); err != nil {
			return 0, err
		}
	}
	f := t.pushWithArgs(m, args)
	if m.access.Has(Synchronized) {
		err = t.Synchronize(f)
	}
	if err == nil {
		asked := t.v.Reschedule.Load()
		result, err = (*m.native.Load())(t, mem.Slice[Value](mem.Of(f)+layout.FrameSizeWithSyncObject, len(args)))
		mem.PublishFence()                 // of the objects that it has built
		if t.v.Reschedule.Load() < asked { // a sync point was requested during the call
			t.reportLateNative()
		}
	}
	t.PopFrame(f)
	return result, err
}

func (t *Thread) takeEnding() ending {
	taken := t.ending
	t.ending = ending{}
	return taken
}

// resultIn picks the method's result from the two registers that may hold it.
func (m *Method) resultIn(r0, f0 uint64) Value {
	if m.result == Float || m.result == Double {
		return Value(f0)
	}
	return Value(r0)
}

// CanEnterOSR reports whether the native stack has room for the code's frame.
func (t *Thread) CanEnterOSR(code *Code) bool {
	return mem.Addr(t.context.CallSP()).Add(-code.block.FrameSize) > t.v.NativeStackLimit
}

// EnterOSR lets code take over the newest frame at the head of a loop, with an empty operand stack and the monitors
// that the code was requested for. The code must come from Method.OSRCode, with no sync point since, and pass
// CanEnterOSR.
//
// If the Resumption is nil, the method has ended and its frame is popped. Otherwise the code has given way: the frame
// is back at the same address, perhaps with callees above it, and the interpreter goes on from Thread.Frame.
func (t *Thread) EnterOSR(code *Code, f *Frame) (Value, *Resumption, error) {
	t.unlinkFrame(f)
	locks := t.monitors.Mark().Below(f.Monitors())
	t.activations = append(t.activations, activation{base: t.context.CallSP(), record: t.v.Frame, locks: locks, osr: true})
	m, slots := code.request.Method, mem.At[uint64](mem.Of(f)+layout.FrameSizeWithSyncObject)
	r0, f0 := t.context.Call(t.rt.code.Gate(), code.block.Addr, m.Address(), slots)
	t.activations = t.activations[:len(t.activations)-1]
	end := t.takeEnding()
	return m.resultIn(r0, f0), end.resumed, end.err
}

// OSRSlotsReg holds the address of the interpreted frame's slots on entry to OSR code. The frame is already popped, so
// the code reads what it needs, the record's sync object included, before its first call.
const OSRSlotsReg = stubs.SlotsReg
