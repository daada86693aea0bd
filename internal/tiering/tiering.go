// Package tiering decides when methods are compiled, and what leaves the code cache.
//
// The interpreter counts calls and jumps back, and tells a [Policy] when a count runs out. A hot method, or a hot loop
// of one, then joins a queue that one goroutine compiles. Code that gives way to the interpreter is compiled again once
// the profile has had time to take in what changed, each time after a longer wait, and only so often.
package tiering

import (
	"sync"
	"sync/atomic"

	"github.com/jitvm/jitvm/internal/table"
	"github.com/jitvm/jitvm/vmiface"
)

// Heat is counted in jumps back, of which a call is worth several.
const (
	callHeat = 16
	// hotMethod leaves a profile enough calls to be believed.
	hotMethod = 2000 * callHeat
	// hotLoop is the jumps back in one frame's loop that ask for an entry there.
	hotLoop = 40_000

	callsPerReport = 250
	loopsPerReport = 2000
	never          = 1 << 30

	// maxCompilations bounds how often one entry is compiled, not counting the times that it was evicted.
	maxCompilations = 40
)

// A Config sets up a Policy.
type Config struct {
	Compiler vmiface.Compiler
	// Eager compiles a method before it first runs, on the thread that calls it.
	Eager bool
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
	methods table.Table[method]
	queue   queue
	cache   cache

	starting sync.Once
	disabled atomic.Bool
	done     chan struct{}
	workers  sync.WaitGroup
}

// A method is what the policy knows of one.
type method struct {
	heat  atomic.Int64 // since it was last compiled
	entry entry

	mu    sync.Mutex
	loops map[loop]*entry
}

type loop struct{ pc, monitors int }

// An entry is a place where compiled code can take over: a method's start, or the head of a loop.
type entry struct {
	heat         atomic.Int64 // of a loop
	busy         atomic.Bool  // queued or being compiled
	abandoned    atomic.Bool
	compilations atomic.Int32
	evictions    atomic.Int32
}

// New returns a policy, which does nothing until it has a runtime.
func New(config Config) *Policy {
	p := &Policy{config: config, done: make(chan struct{})}
	p.queue.ready = make(chan struct{}, 1)
	p.cache.crowded.Store(config.Crowded || config.StressEvict)
	return p
}

// Serve gives the policy its runtime, before anything is interpreted.
func (p *Policy) Serve(rt *vmiface.Runtime) {
	p.rt = rt
	rt.Listen(p.noteEviction)
}

// Close ends the policy's goroutines. The runtime must be closed first.
func (p *Policy) Close() {
	close(p.done)
	p.workers.Wait()
}

func (p *Policy) methodOf(m *vmiface.Method) *method {
	if own := p.methods.Get(m.Index()); own != nil {
		return own
	}
	return p.methods.Add(m.Index(), &method{})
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

// patience scales a threshold for an entry whose code has not lasted.
func (e *entry) patience(threshold int64) int64 {
	const free, most = 4, 10 // a few traps are part of warming up
	return threshold << min(most, max(0, e.compilations.Load()-free)/2+e.evictions.Load()/2)
}

// Called is interp.Policy's.
func (p *Policy) Called(t *vmiface.Thread, m *vmiface.Method) (next int, err error) {
	if p.config.Eager {
		return p.calledEagerly(t, m)
	}
	if profile := m.Profile(); profile == nil || profile.Calls == 0 {
		return callsPerReport, t.Poll() // most methods are never heard of again
	}
	if !p.warm(m, callsPerReport*callHeat) {
		return never, t.Poll()
	}
	return callsPerReport, t.Poll()
}

func (p *Policy) calledEagerly(t *vmiface.Thread, m *vmiface.Method) (next int, err error) {
	own := p.methodOf(m)
	e := &own.entry
	if p.disabled.Load() || e.abandoned.Load() {
		return never, t.Poll()
	}
	// Without a wait, methods that keep pushing each other out of the cache would be compiled at every call.
	if n := e.evictions.Load(); n > 0 && own.heat.Add(1) < 1<<min(n, 16) {
		return 1, t.Poll()
	}
	p.compileNow(t, vmiface.Request{Method: m}, e)
	return 1, t.Poll()
}

// warm adds to a method's heat, and reports whether it may yet be compiled.
func (p *Policy) warm(m *vmiface.Method, heat int64) bool {
	own := p.methodOf(m)
	e := &own.entry
	if p.disabled.Load() || e.abandoned.Load() {
		return false
	}
	if !m.IsCompiled() && own.heat.Add(heat) >= e.patience(hotMethod) {
		p.submit(vmiface.Request{Method: m}, e, &own.heat)
	}
	return true
}

// Looped is interp.Policy's.
func (p *Policy) Looped(t *vmiface.Thread, req vmiface.Request) (next int, err error) {
	if p.disabled.Load() {
		return never, t.Poll()
	}
	if profile := req.Method.Profile(); !p.config.Eager && (profile == nil || profile.BackEdges < loopsPerReport) {
		return loopsPerReport, t.Poll()
	}
	if !p.config.Eager {
		p.warm(req.Method, loopsPerReport)
	}
	if !req.OSR {
		return loopsPerReport, t.Poll()
	}
	if req.Method.OSRCode(req.PC, req.Monitors) != nil {
		return osrAgain, t.Poll()
	}
	switch e := p.entryOf(req); {
	case e.abandoned.Load():
	case p.config.Eager:
		// Only a frame that compiled code has handed back gets here.
		if e.heat.Add(eagerLoop) > e.patience(eagerLoop) {
			e.heat.Store(0)
			p.compileNow(t, req, e)
		}
		return eagerLoop, t.Poll()
	case e.heat.Add(loopsPerReport) >= e.patience(hotLoop):
		p.submit(req, e, &e.heat)
	}
	return loopsPerReport, t.Poll()
}

const (
	// osrAgain is the jumps back before the next frame enters a loop's code.
	osrAgain  = 20
	eagerLoop = 100
)
