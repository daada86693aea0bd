package vmiface

import (
	"errors"

	"github.com/jitvm/jitvm/codecache"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// UseAnonymousCode has executable memory mapped without a file, because Linux perf looks for names in a map file only
// for such memory. Some emulators and sandboxes cannot map it twice, and then StartCode fails. It is an error if the
// memory is mapped already.
func (rt *Runtime) UseAnonymousCode() error {
	s := &rt.code
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.anonymous && s.native.Load() != nil {
		return errors.New("executable memory is mapped already")
	}
	s.anonymous = true
	return nil
}

// stubAt describes the rest of the allocation from an address.
func (n *nativeSupport) stubAt(name string, at Addr) Stub {
	start, _ := n.cache.Lookup(codecache.Addr(at))
	size, _ := n.cache.Size(start) // a stub is never freed
	return Stub{Name: name, Address: at, Size: size - int(at-Addr(start))}
}

// announceSupport tells of the gate and the routines.
func (s *codeSpace) announceSupport(n *nativeSupport) {
	events := &s.rt.events
	if !events.wants(StubPlaced) {
		return
	}
	events.tell(Event{Kind: StubPlaced, Stub: n.stubAt("gate", n.gate.Address())})
	for id := range routine.Count {
		stub := n.stubAt("routine "+id.String(), n.routines.Address(id))
		if id+1 < routine.Count {
			stub.Size = int(n.routines.Address(id+1) - stub.Address)
		}
		events.tell(Event{Kind: StubPlaced, Stub: stub})
	}
}

// announceStub tells of the entry or reverse stub of a signature.
func (s *codeSpace) announceStub(signature string, at Addr) {
	if events := &s.rt.events; events.wants(StubPlaced) {
		events.tell(Event{Kind: StubPlaced, Stub: s.native.Load().stubAt("stub "+signature, at)})
	}
}

// announceLink tells of a method that has just got its reverse stub, if it is a Go function. mu is held.
func (s *codeSpace) announceLink(m *Method) {
	if events := &s.rt.events; m.native != nil && events.wants(NativeLinked) {
		stub := s.native.Load().stubAt("stub "+string(m.Signature()), m.CodeAddress())
		events.tell(Event{Kind: NativeLinked, Request: Request{Method: m}, Stub: stub})
	}
}
