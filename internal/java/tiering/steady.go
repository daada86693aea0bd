package tiering

import (
	"slices"
	"time"

	"github.com/jitvm/jitvm/internal/runtime/lock"
	"github.com/jitvm/jitvm/vmiface"
)

// A large program spends much of its time in thousands of methods that are called steadily, but too seldom to get hot.
// Those get lean code, which is quick to make and counts its uses. If it turns out to be called often after all, it is
// retired, so that the method gets a full profile and then the best code.

const (
	// A method is steady once it has gained this heat, in no less than steadyTime. A short program never waits so long.
	steadyMethod = 128 * callHeat
	steadyTime   = 500 * time.Millisecond
	// hotRate is the calls in a second from which lean code is retired. It is measured over at least rateTime.
	hotRate  = 4000
	rateTime = 200 * time.Millisecond
	// promoted is the reason for that.
	promoted = "became hot"
)

// A leanList has the lean code that is in use.
type leanList struct {
	mu    lock.Mutex[lock.Leaf]
	added []*vmiface.Code

	// The rest belongs to the sampler.
	looked time.Duration
	// watched has the code's uses at the last look.
	watched []leanCode
	// sampled has the ids of the code of the latest samples.
	sampled [4]int
}

type leanCode struct {
	*vmiface.Code
	uses uint32
}

func (l *leanList) add(code *vmiface.Code) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.added = append(l.added, code)
}

func (l *leanList) watchAdded() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, code := range l.added {
		l.watched = append(l.watched, leanCode{Code: code})
	}
	l.added = nil
}

// isSteady reports whether an entry that has just reached a heat, by some increase, is due for lean code.
func (p *Policy) isSteady(e *entry, heat, increase int64) bool {
	now := p.age()
	if heat == increase {
		e.warmSince.Store(int64(now))
	}
	return heat >= e.patience(steadyMethod) && now-time.Duration(e.warmSince.Load()) >= steadyTime && !e.wasHot.Load()
}

// promoteCalled retires the lean code that is now called often, and reports whether there was any.
func (p *Policy) promoteCalled() (found bool) {
	l, now := &p.lean, p.age()
	elapsed := now - l.looked
	if elapsed < rateTime {
		return false
	}
	l.looked = now
	l.watchAdded()
	l.watched = slices.DeleteFunc(l.watched, func(c leanCode) bool { return !c.InUse() })
	for i := range l.watched {
		c := &l.watched[i]
		uses, err := p.rt.UseCount(c.Address())
		// Eviction lowers the counters.
		if err == nil && uses > c.uses && float64(uses-c.uses) >= hotRate*elapsed.Seconds() {
			p.promote(c.Code)
			found = true
		}
		c.uses = uses
	}
	return found
}

// noteSample promotes lean code in which samples keep finding a thread, since its loops have grown long.
func (p *Policy) noteSample(code *vmiface.Code) {
	recent := p.lean.sampled[:]
	if code.Request().Lean && slices.Contains(recent, code.ID()) {
		p.promote(code)
	}
	copy(recent, recent[1:])
	recent[len(recent)-1] = code.ID()
}

func (p *Policy) promote(code *vmiface.Code) {
	p.entryOf(code.Request()).wasHot.Store(true)
	code.Retire(promoted)
}
