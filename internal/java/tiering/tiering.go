// Package tiering decides when methods are compiled, and what leaves the code cache.
//
// Compiling costs time, and compiled code is only as good as the profile that it was made from. So a method is interpreted
// until it is hot. The interpreter counts calls and jumps back, and tells a [Policy] when a count runs out. The policy adds
// those up as heat, and past a threshold the method joins a queue that is compiled in the background, hottest first. A
// call that stays long in one loop gets code that it can enter at the loop's head (on-stack replacement, OSR).
//
// A method that is in steady use without getting hot gets lean code meanwhile: see steady.go.
//
// Code that gives way to the interpreter is compiled again once the profile has had time to take in what changed. The
// wait grows each time, and in the end the policy gives up, so that a program never spends its life in the compiler.
//
// At most one compilation of an entry is queued or running at a time, which entry.busy ensures.
package tiering

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/jitvm/jitvm/internal/runtime/lock"
	"github.com/jitvm/jitvm/internal/runtime/table"
	"github.com/jitvm/jitvm/vmiface"
)

// A Config sets up a Policy.
type Config struct {
	Compiler vmiface.Compiler
	// Prepare, unless it is nil, links what it can of a method, so that its code need not give way to the interpreter at
	// each instruction that has never run. An error is an abort.
	Prepare func(t *vmiface.Thread, m *vmiface.Method) error
	// WasHot, unless it is nil, reports whether an earlier run compiled a method, which is then compiled at its first report.
	WasHot func(*vmiface.Method) bool
	// Eager compiles a method before it first runs, on the thread that calls it.
	Eager bool
	// WarmUp has Eager wait for just enough calls to give the compiler a profile that it believes.
	WarmUp bool
	// Crowded says that the code cache is small, so that code counts its uses from the start.
	Crowded bool
	// StressDeopt and StressEvict invalidate and evict code for no reason.
	StressDeopt, StressEvict bool
	// Unavailable is told, once, why this process can only interpret.
	Unavailable func(error)
}

// A Policy is the interpreter's policy for one runtime.
type Policy struct {
	config  Config
	rt      *vmiface.Runtime
	age     func() time.Duration
	lean    leanList
	methods table.Table[method]
	queue   queue
	crowded atomic.Bool // whether code counts its uses, for eviction

	starting sync.Once
	disabled atomic.Bool
	done     chan struct{}
	workers  sync.WaitGroup
}

// A method is what the policy knows of one.
type method struct {
	entry    entry
	prepared atomic.Bool

	mu    lock.Mutex[lock.Table]
	loops map[loop]*entry
}

type loop struct{ pc, monitors int }

// An entry is a place where compiled code can take over: a method's start, or the head of a loop.
type entry struct {
	heat         atomic.Int64  // since it was last compiled
	warmSince    atomic.Int64  // the policy's age when the heat began
	forgot       atomic.Bool   // see forgetOnce
	wasHot       atomic.Bool   // so lean code will not do
	calls        atomic.Uint32 // of a loop's method, when the loop was last heard of
	busy         atomic.Bool   // queued or being compiled
	abandoned    atomic.Bool   // it will not be compiled again
	compilations atomic.Int32
	evictions    atomic.Int32
}

// New returns a policy, which does nothing until it has a runtime.
func New(config Config) *Policy {
	began := time.Now()
	p := &Policy{config: config, age: func() time.Duration { return time.Since(began) }, done: make(chan struct{})}
	p.queue.ready = make(chan struct{}, 1)
	p.crowded.Store(config.Crowded || config.StressEvict)
	return p
}

// Serve gives the policy its runtime, before anything is interpreted.
func (p *Policy) Serve(rt *vmiface.Runtime) {
	p.rt = rt
	rt.Listen(p.noteRetirement, vmiface.Retired)
	rt.Listen(p.forget, vmiface.Unloaded)
}

// Close ends the policy's goroutines, which read the runtime's memory, so it comes before the runtime's Close. Threads may
// go on calling the policy.
func (p *Policy) Close() {
	p.starting.Do(func() {}) // so that none starts later
	close(p.done)
	p.workers.Wait()
}

func (p *Policy) methodOf(m *vmiface.Method) *method {
	if own := p.methods.Get(m.Index()); own != nil {
		return own
	}
	own := p.methods.Add(m.Index(), &method{})
	if m.Class().Group().Unloaded() { // a sample or a request has outlasted it
		p.methods.Delete(m.Index())
	}
	return own
}

// forget drops what is known of unloaded methods, whose indices others will get.
func (p *Policy) forget(event vmiface.Event) {
	for _, m := range event.Group.Methods() {
		p.methods.Delete(m.Index())
	}
}

func (p *Policy) entryOf(req vmiface.Request) *entry {
	m := p.methodOf(req.Method)
	if !req.OSR {
		return &m.entry
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	key := loop{req.PC, req.Monitors}
	if m.loops[key] == nil {
		if m.loops == nil {
			m.loops = map[loop]*entry{}
		}
		m.loops[key] = &entry{}
	}
	return m.loops[key]
}
