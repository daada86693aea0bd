package vmiface

import (
	"fmt"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/codecache"
	"github.com/jitvm/jitvm/stubs"
)

// A Placement is a method's code in memory that its owner manages, as opposed to what Runtime.Install places. It has no
// sites, so its frames are scanned conservatively and catch through frame records.
type Placement struct {
	// Code is the start of memory from Runtime.AllocCode or Runtime.AllocPages.
	Code Addr
	// FrameSize is as in a Compilation.
	FrameSize int
	// EntryStub, unless it is 0, replaces the one of stubs.Signature.EmitEntry. It lies in another such allocation, which
	// can then never be freed.
	EntryStub Addr
}

// ToCompiled has calls of a method with bytecode reach the code, while other threads go on calling it.
func (m *Method) ToCompiled(p Placement) (*Code, error) {
	if m.code == nil {
		return nil, fmt.Errorf("%v has no bytecode", m)
	}
	return m.place(p)
}

// RegisterNativeStub is ToCompiled for a native method: calls reach the stub, which calls foreign code, in place of the
// method's Go function.
func (m *Method) RegisterNativeStub(p Placement) (*Code, error) {
	if !m.isNative() {
		return nil, fmt.Errorf("%v is not native", m)
	}
	return m.place(p)
}

func (m *Method) place(p Placement) (*Code, error) {
	rt := m.class.rt
	s := &rt.code
	code := &Code{rt: rt, request: Request{Method: m}, addr: p.Code, frameSize: p.FrameSize, manual: true}
	code.request.Arch, _ = asm.Host()
	var replaced *Code
	err := s.inCache(func(cache *codecache.Cache) (err error) {
		if err := s.checkPlacement(m, p); err != nil {
			return err
		}
		if code.size, err = cache.Size(codecache.Addr(p.Code)); err != nil {
			return err
		}
		entry := p.EntryStub
		if sig := m.Signature(); entry == 0 {
			entry, err = s.stub(s.entries, sig, sig.EmitEntry)
		} else {
			err = s.keep(entry)
		}
		if err == nil {
			replaced = s.switchTo(code, entry)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%v: %w", m, err)
	}
	rt.announce(code, replaced, nil, 0)
	return code, nil
}

// checkPlacement makes sure that frames which are still in the block are described as before.
func (s *codeSpace) checkPlacement(m *Method, p Placement) error {
	if _, err := s.ownedStart(p.Code); err != nil {
		return err
	}
	if old := s.blocks[p.Code]; old != nil && (old.request.Method != m || old.frameSize != p.FrameSize) {
		return fmt.Errorf("the code at %#x is that of %v, with a frame of %d bytes", p.Code, old.request.Method, old.frameSize)
	}
	return checkFrameSize(p.FrameSize)
}

// keep pins the manual allocation around a stub. mu is held.
func (s *codeSpace) keep(stub Addr) error {
	block, _, err := s.owned(stub)
	if err == nil {
		block.kept = true
	}
	return err
}

// ToInterpreted sends later calls to the interpreter, or to a native method's Go function. It frees nothing.
func (m *Method) ToInterpreted() error {
	if m.class.rt.closed.Load() {
		return ErrClosed
	}
	if c := m.Code(); c != nil {
		c.Retire("switched to interpreted mode")
	}
	return nil
}

// CodeAddress returns where compiled callers go: to the method's code, or else towards the interpreter. It is 0 until
// the runtime has executable memory.
func (m *Method) CodeAddress() Addr { return Addr(leased(m, m.desc.CompiledCode.Load())) }

// EntryStub returns the stub through which Go calls the method in compiled mode, and 0 in interpreted mode.
func (m *Method) EntryStub() Addr { return Addr(leased(m, m.desc.CodeData.Load())) }

// RegisterReverseStub installs the stub through which compiled code calls the interpreted methods of a signature, in
// place of the one that the runtime would make with stubs.Signature.EmitReverse. A signature keeps its first stub.
func (rt *Runtime) RegisterReverseStub(sig stubs.Signature, code *asm.Code) error {
	s := &rt.code
	return s.inCache(func(cache *codecache.Cache) error {
		if _, err := sig.Args(); err != nil {
			return err
		}
		if s.reverses[sig] != 0 {
			return fmt.Errorf("signature %s already has a reverse stub", sig)
		}
		if err := checkCode(code); err != nil {
			return err
		}
		at, err := stubs.Place(cache, code)
		if err != nil {
			return err
		}
		s.reverses[sig], s.ownReverses = at, true
		for m := range rt.methods.All {
			s.adoptReverse(m)
		}
		return nil
	})
}

// adoptReverse links a method early if its signature has a stub, which not even its first call may bypass. mu is held.
func (s *codeSpace) adoptReverse(m *Method) {
	if at := s.reverses[m.Signature()]; at != 0 && !m.IsCompiled() {
		stubs.ToInterpreted(m.Address(), at)
	}
}

// HasReverseStub reports whether the method's signature has a reverse stub yet.
func (m *Method) HasReverseStub() bool {
	s := &m.class.rt.code
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.reverses[m.Signature()] != 0
}

// RegisterCallbackStub notes the stub through which foreign code calls the method. It lies in memory from
// Runtime.AllocCode or Runtime.AllocPages, which can then never be freed, because foreign code may keep the address.
func (m *Method) RegisterCallbackStub(stub Addr) error {
	s := &m.class.rt.code
	return s.inCache(func(*codecache.Cache) error {
		if s.callbacks[m] != 0 {
			return fmt.Errorf("%v already has a callback stub", m)
		}
		err := s.keep(stub)
		if err == nil {
			s.callbacks[m] = stub
		}
		return err
	})
}

// CallbackStub returns the registered callback stub, or 0.
func (m *Method) CallbackStub() Addr {
	s := &m.class.rt.code
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.callbacks[m]
}
