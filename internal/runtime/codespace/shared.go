package codespace

import (
	"fmt"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/codecache"
	"github.com/jitvm/jitvm/stubs"
)

// Shared returns the stub that has a name, emitting it if need be. emit runs with the space unlocked.
func (s *Space[C]) Shared(name string, emit func(*asm.Assembler)) (asm.Addr, error) {
	s.mu.RLock()
	at := s.shared[name]
	s.mu.RUnlock()
	if at != 0 {
		return at, nil
	}
	arch, _ := asm.Host()
	a := asm.New(arch)
	a.SetChecking(asm.CheckingBuild())
	emit(a)
	err := s.locked(func(cache *codecache.Cache) (err error) {
		at = s.shared[name]
		if at != 0 { // another compiler was quicker
			return nil
		}
		_, at, err = stubs.Publish(cache, a)
		if err != nil {
			return err
		}
		s.shared[name] = at
		stub := Stub{name, at, s.bytesFrom(at)}
		s.watchUpTo(at + asm.Addr(stub.Size))
		if s.config.WantsStubs() {
			s.config.StubPlaced(stub)
		}
		return cache.SetName(codecache.Addr(at), name)
	})
	if err != nil {
		return 0, fmt.Errorf("%s: %w", name, err)
	}
	return at, nil
}
