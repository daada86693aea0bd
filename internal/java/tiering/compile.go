package tiering

import (
	"errors"

	"github.com/jitvm/jitvm/codecache"
	"github.com/jitvm/jitvm/vmiface"
)

const (
	// maxCompilations bounds how often one entry is compiled, not counting the times that it was evicted.
	maxCompilations = 40
	// evictedShare is the part of the cache that is freed at once, since each eviction stops the world.
	evictedShare = 4
	// maxEvictionRounds bounds the evictions that are made for one piece of code.
	maxEvictionRounds = 2
	// evicted is the reason that Runtime.Evict gives.
	evicted = "evicted"
)

// compile serves a busy entry's request, outside any thread. The runtime counts and logs what comes of it.
func (p *Policy) compile(req vmiface.Request, e *entry) {
	defer e.busy.Store(false)
	defer e.heat.Store(0)
	if err := p.rt.StartCode(); err != nil {
		if !p.disabled.Swap(true) && !errors.Is(err, vmiface.ErrClosed) {
			p.config.Unavailable(err)
		}
		return
	}
	req.Lean = req.Lean && !e.wasHot.Load() // it may have got hot in the queue
	req.CountUses = req.Lean || p.crowded.Load()
	once := &memo{Compiler: p.config.Compiler}
	defer once.release()
	code, err := p.rt.Compile(once, req)
	for attempt := 0; errors.Is(err, codecache.ErrFull); attempt++ {
		if !p.makeRoom(attempt, len(once.result.Code.Bytes)) {
			e.evictions.Add(1)
			return
		}
		code, err = p.rt.Compile(once, req)
	}
	if err == nil && req.Lean {
		p.lean.add(code)
	}
	// Stale code was made on an assumption that broke meanwhile, so another try may succeed.
	failed := err != nil && !errors.Is(err, vmiface.ErrStale)
	if failed || e.compilations.Add(1) >= maxCompilations {
		e.abandoned.Store(true)
	}
}

// A memo is a compiler for one request, which it translates only once however often the code finds no room.
type memo struct {
	vmiface.Compiler
	result *vmiface.Compilation
}

func (m *memo) Compile(req vmiface.Request) (_ *vmiface.Compilation, err error) {
	if m.result == nil {
		m.result, err = m.Compiler.Compile(req)
	}
	return m.result, err
}

// release lets go of the objects that the compiler has read, which would keep their classes until Go's next collection.
func (m *memo) release() {
	if m.result != nil {
		m.result.Pins.Release()
	}
}

// makeRoom frees the retired code, and on later attempts evicts. It gives up where frames hold what was evicted, or
// where the room stays in pieces.
func (p *Policy) makeRoom(attempt, size int) bool {
	p.crowded.Store(true)
	budget := p.rt.Stats().Code.Budget
	if size > budget || attempt > maxEvictionRounds {
		return false
	}
	if attempt == 0 {
		return p.rt.Reclaim(nil) == nil
	}
	_, err := p.rt.Evict(nil, max(size, budget/evictedShare))
	return err == nil
}

// noteRetirement keeps code that went through no fault of its own from counting towards maxCompilations.
func (p *Policy) noteRetirement(event vmiface.Event) {
	if event.Reason != evicted && event.Reason != stressed && event.Reason != promoted && event.Reason != vmiface.ReasonUnloaded {
		return
	}
	e := p.entryOf(event.Request)
	e.compilations.Add(-1)
	if event.Reason == evicted && !p.config.StressEvict {
		e.evictions.Add(1)
	}
}
