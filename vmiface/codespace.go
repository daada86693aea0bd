package vmiface

import (
	"iter"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/runtime/codespace"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// initCodeSpace connects the code space to the runtime's methods and listeners.
func (rt *Runtime) initCodeSpace() {
	rt.code.Init(codespace.Config{
		Budget:     rt.config.CodeBudget,
		Users:      &rt.users,
		Methods:    forCodeSpace(rt.methods.All),
		WantsStubs: func() bool { return rt.events.Wants(StubPlaced) },
		StubPlaced: func(stub codespace.Stub) { rt.events.tell(Event{Kind: StubPlaced, Stub: Stub(stub)}) },
	})
}

func forCodeSpace(methods iter.Seq[*Method]) iter.Seq[codespace.Method] {
	return func(yield func(codespace.Method) bool) {
		methods(func(m *Method) bool { return yield(m) })
	}
}

// StartCode maps executable memory and generates the routines, which otherwise happens at the first compilation. The
// error says why this process can only interpret.
func (rt *Runtime) StartCode() error { return rt.code.Start() }

// UseAnonymousCode has executable memory mapped without a file, because Linux perf looks for names in a map file only
// for such memory. Some emulators and sandboxes cannot map it twice, and then StartCode fails. It is an error if the
// memory is mapped already.
func (rt *Runtime) UseAnonymousCode() error { return rt.code.UseAnonymous() }

// Routine returns the address of a helper routine, for asm.Assembler.CallNear. It is 0 if StartCode fails, or if there
// is no such routine.
func (rt *Runtime) Routine(id routine.ID) Addr {
	if id >= routine.Count {
		return 0
	}
	return rt.code.Routine(id)
}

// SharedCode returns the address of a routine of the compiler's own, for asm.Assembler.CallNear. The first call with a name has
// emit write the code, which stays for good and outside the budget. The code must build no frame, and call nothing.
func (rt *Runtime) SharedCode(name string, emit func(*asm.Assembler)) (Addr, error) {
	return rt.code.Shared(name, emit)
}

// linkReverse gives a method its reverse stub when compiled code first calls it.
func (m *Method) linkReverse() {
	rt := m.class.rt
	at := rt.code.LinkReverse(m)
	if at != 0 && m.hasNative() && rt.events.Wants(NativeLinked) {
		stub := rt.code.SignatureStub(m.Signature(), at)
		rt.events.tell(Event{Kind: NativeLinked, Request: Request{Method: m}, Stub: Stub(stub)})
	}
}
