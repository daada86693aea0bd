// Package codespace decides what lies in a runtime's executable memory, and which of it the calls of each method reach.
//
// # The idea
//
// Package codecache hands out executable bytes, and knows neither what they are nor who runs them. A Space adds the
// meaning. Its memory holds four sorts of thing:
//
//   - The support that all compiled code stands on: the gate to and from Go, and the helper routines. It is made when code is
//     first asked for, so a runtime that only interprets maps no executable page.
//   - Stubs, two for each signature in use. An entry stub takes a call from the interpreter into compiled code, and a reverse
//     stub takes one from compiled code to the interpreter.
//   - Blocks, each of which is one method's code.
//   - Manual memory, which a compiler in the style of JamaicaVM's allocates, writes and frees by itself. It may make a block of it.
//
// Published code is never patched. A call goes through a word of the callee's descriptor, and storing to that word
// switches the method between interpreted and compiled mode while other threads go on calling it. A call pays one load
// for that, and in return no instruction changes under a running thread.
//
// A block's life only moves forwards: it is in use, then retired (no new call reaches it), and perhaps then invalid (its
// frames must not go on either). The space cannot see the threads' stacks, so freeing takes three steps with the world
// stopped: the caller asks what is Unwanted, strikes out what has a frame, and has the rest freed.
//
// # Invariants
//
//   - Once the space has started, the descriptor of every method that was added leads somewhere: to its block, to its
//     reverse stub, or to the routine that gives it one.
//   - A method has at most one block in use for calls, and one for each loop entry, but for the moment between Publish and
//     the Retire of what that replaced.
//   - From Publish until it is freed, a block is found from any return address in it, with no lock.
//   - Support and stubs are never freed, nor is manual memory that has been registered as a stub.
//
// Space.mu guards the tables and every switch of a mode. It is never held while waiting for a thread, so it may be taken
// with the world stopped. Config.Users keeps the memory mapped for callers that are not threads.
package codespace

import (
	"errors"
	"fmt"
	"iter"
	"sync/atomic"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/codecache"
	"github.com/jitvm/jitvm/internal/runtime/lifetime"
	"github.com/jitvm/jitvm/internal/runtime/lock"
	"github.com/jitvm/jitvm/internal/runtime/routines"
	"github.com/jitvm/jitvm/stubs"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// A Method is what the space needs to know of a method. Equal values are the same method.
type Method interface {
	// Address is that of its descriptor, a view.Method.
	Address() asm.Addr
	Signature() stubs.Signature
	String() string
}

// Config describes a space and its owner. The functions are called with the space locked.
type Config struct {
	// Budget bounds the bytes of all blocks.
	Budget int
	// Users says whether the owner is closed. The owner waits for them before it calls Close.
	Users *lifetime.Users
	// Methods yields the owner's methods. Each is among them before it is passed to AddMethods.
	Methods iter.Seq[Method]
	// StubPlaced is told of the support and of each stub that the space makes, while WantsStubs reports true.
	StubPlaced func(Stub)
	WantsStubs func() bool
}

// A Space is one runtime's executable memory. C is the owner's type for what it knows of a block. A Space is safe for use
// by many goroutines.
type Space[C any] struct {
	config  Config
	started atomic.Pointer[support[C]]

	mu        lock.RWMutex[lock.CodeSpace]
	anonymous bool
	startErr  error
	sampling  sampling

	entries     stubTable
	reverses    stubTable
	ownReverses bool // some came from RegisterReverse
	callbacks   map[Method]asm.Addr
	shared      map[string]asm.Addr

	blocks map[asm.Addr]*Block[C] // published and not yet freed
	manual map[asm.Addr]*manualMemory
	lastID int
}

// support is what a space has once it has started.
type support[C any] struct {
	cache       *codecache.Cache
	gate        *stubs.Gate
	routines    *routines.Set
	deoptReturn asm.Addr
	index       index[Block[C]]
}

// Init prepares a space, and maps nothing.
func (s *Space[C]) Init(config Config) {
	s.config = config
	s.entries, s.reverses = stubTable{}, stubTable{}
	s.callbacks = map[Method]asm.Addr{}
	s.shared = map[string]asm.Addr{}
	s.blocks = map[asm.Addr]*Block[C]{}
	s.manual = map[asm.Addr]*manualMemory{}
}

// UseAnonymous has the memory mapped as codecache.NewAnonymous does. It fails if that is too late.
func (s *Space[C]) UseAnonymous() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.anonymous && s.started.Load() != nil {
		return errors.New("executable memory is mapped already")
	}
	s.anonymous = true
	return nil
}

// Hold starts the space if need be, and keeps it open until Release. A start that has failed is not tried again.
func (s *Space[C]) Hold() error {
	if err := s.config.Users.Hold(); err != nil {
		return err
	}
	err := s.start()
	if err != nil {
		s.Release()
	}
	return err
}

// Release ends a Hold.
func (s *Space[C]) Release() { s.config.Users.Release() }

// Start maps the memory and makes the support, unless that is done.
func (s *Space[C]) Start() error {
	err := s.Hold()
	if err == nil {
		s.Release()
	}
	return err
}

// locked runs work with the space held and locked.
func (s *Space[C]) locked(work func(*codecache.Cache) error) error {
	if err := s.Hold(); err != nil {
		return err
	}
	defer s.Release()
	s.mu.Lock()
	defer s.mu.Unlock()
	return work(s.cache())
}

func (s *Space[C]) start() error {
	if s.started.Load() != nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.started.Load() != nil || s.startErr != nil {
		return s.startErr
	}
	made, err := s.makeSupport()
	if err != nil {
		s.startErr = fmt.Errorf("cannot run machine code: %w", err)
		return s.startErr
	}
	for m := range s.config.Methods {
		made.unlink(m)
	}
	s.started.Store(made)
	s.announceSupport()
	s.updateSampling()
	return nil
}

func (s *Space[C]) makeSupport() (*support[C], error) {
	newCache := codecache.New
	if s.anonymous {
		newCache = codecache.NewAnonymous
	}
	cache, err := newCache(s.config.Budget)
	if err != nil {
		return nil, err
	}
	gate, err := stubs.NewGate(cache)
	if err != nil {
		return nil, errors.Join(err, cache.Close())
	}
	set, err := routines.Generate(cache, gate)
	if err != nil {
		return nil, errors.Join(err, cache.Close())
	}
	return &support[C]{cache: cache, gate: gate, routines: set, deoptReturn: set.Address(routine.DeoptimizeOnReturn)}, nil
}

// Close returns the memory. No thread may be running, and no hold be left.
func (s *Space[C]) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.barSampling()
	if s.started.Load() == nil {
		return nil
	}
	return s.cache().Close()
}

// Stats returns the figures of the blocks, which are zero before the start.
func (s *Space[C]) Stats() codecache.Stats {
	if s.started.Load() == nil {
		return codecache.Stats{}
	}
	return s.cache().Stats()
}

// Routine returns the address of a helper routine, or 0 if the space is closed or cannot start.
func (s *Space[C]) Routine(id routine.ID) asm.Addr {
	if s.config.Users.Closed() {
		return 0
	}
	if s.started.Load() == nil && s.Start() != nil {
		return 0
	}
	return s.started.Load().routines.Address(id)
}

// Gate returns the gate of a space that has started.
func (s *Space[C]) Gate() *stubs.Gate { return s.started.Load().gate }

// DeoptReturn returns the address of routine.DeoptimizeOnReturn in a space that has started. A stack walker compares every
// return address with it.
func (s *Space[C]) DeoptReturn() asm.Addr { return s.started.Load().deoptReturn }

func (s *Space[C]) cache() *codecache.Cache { return s.started.Load().cache }
