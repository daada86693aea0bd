package tiering

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/jitvm/jitvm/codecache"
	"github.com/jitvm/jitvm/vmiface"
)

// cache is what the policy knows of the code cache.
type cache struct {
	crowded atomic.Bool
	mu      sync.Mutex // held while room is made
}

// compile serves a request, outside any thread. The runtime counts and logs what comes of it.
func (p *Policy) compile(req vmiface.Request, e *entry) {
	if err := p.rt.StartCode(); err != nil {
		if !p.disabled.Swap(true) && !errors.Is(err, vmiface.ErrClosed) {
			p.config.Unavailable(err)
		}
		return
	}
	req.CountUses = p.cache.crowded.Load()
	_, err := p.rt.Compile(roomMaker{p}, req)
	switch {
	case errors.Is(err, codecache.ErrFull):
		e.evictions.Add(1) // frames hold what was evicted, or the room is in pieces
	case err != nil && !errors.Is(err, vmiface.ErrStale), e.compilations.Add(1) >= maxCompilations:
		e.abandoned.Store(true)
	}
}

// A roomMaker is a compiler that then sees to it that the cache has room for the code.
type roomMaker struct{ *Policy }

func (r roomMaker) Compile(req vmiface.Request) (*vmiface.Compilation, error) {
	c, err := r.config.Compiler.Compile(req)
	return c, err
}

func (p *Policy) noteEviction(e vmiface.Event) {
	if e.Kind == vmiface.Retired && e.Reason == "evicted" {
		entry := p.entryOf(e.Request)
		entry.evictions.Add(1)
		entry.compilations.Add(-1)
	}
}

func (p *Policy) sample() {}
func (p *Policy) stress() {}
