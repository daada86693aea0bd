package tiering

import "github.com/jitvm/jitvm/vmiface"

// Heat is counted in jumps back, of which a call is worth several.
const (
	callHeat = 16
	// hotMethod leaves a profile enough calls to be believed.
	hotMethod = 2000 * callHeat
	// hotLoop is the jumps back, in one call, that ask for an entry at a loop's head.
	hotLoop = 20_000

	// The events between two reports of the interpreter.
	callsPerReport = 64
	callsIfWasHot  = 250
	loopsPerReport = 2000
	loopsPerEntry  = 20 // once a loop has code
	loopsIfEager   = 100
	warmUpCalls    = 24
	retrainCalls   = 3 // after code that had a warm-up has gone
	never          = 1 << 30
)

// patience scales a threshold for an entry whose code has not lasted. It doubles with each eviction, and with every second
// compilation.
func (e *entry) patience(threshold int64) int64 {
	const (
		freeCompilations = 4 // a few traps are part of warming up
		maxDoublings     = 10
	)
	doublings := max(0, e.compilations.Load()-freeCompilations)/2 + e.evictions.Load()
	return threshold << min(doublings, maxDoublings)
}

// prepare acts once a method is to be compiled with no profile, or its profile has proved a poor guide.
func (p *Policy) prepare(t *vmiface.Thread, m *vmiface.Method) error {
	const toleratedDeoptimizations = 3
	if p.config.Prepare == nil {
		return nil
	}
	needed := p.config.Eager || m.Profile().Deoptimizations > toleratedDeoptimizations
	if !needed || p.methodOf(m).prepared.Swap(true) {
		return nil
	}
	return p.config.Prepare(t, m)
}

// Called is interp.Policy's.
func (p *Policy) Called(t *vmiface.Thread, m *vmiface.Method) (next int, err error) {
	if err := p.prepare(t, m); err != nil {
		return 0, err
	}
	switch {
	case p.config.Eager && !p.config.WarmUp:
		next = p.calledEagerly(t, m)
	case p.config.Eager && m.Profile().Calls == 0:
		next = warmUpCalls
	case p.config.Eager:
		next = max(p.calledEagerly(t, m), retrainCalls)
	case m.Profile().Calls == 0: // most methods are heard of only once, so they get no entry yet
		next = callsPerReport
		if p.config.WasHot != nil && p.config.WasHot(m) {
			p.methodOf(m).entry.heat.Store(hotMethod)
			next = callsIfWasHot
		}
	case p.warm(m, callsPerReport*callHeat):
		p.forgetOnce(m)
		next = callsPerReport
	default:
		next = never
	}
	return next, t.Poll()
}

func (p *Policy) calledEagerly(t *vmiface.Thread, m *vmiface.Method) (next int) {
	e := &p.methodOf(m).entry
	if p.disabled.Load() || e.abandoned.Load() {
		return never
	}
	// Without a wait, methods that keep pushing each other out of the cache would be compiled at every call.
	const maxDoublings = 24
	wait := int64(1) << min(2*e.evictions.Load(), maxDoublings)
	if e.heat.Add(1) >= wait {
		p.compileNow(t, vmiface.Request{Method: m}, e)
	}
	return 1
}

// warm adds to a method's heat, and reports whether it may yet be compiled.
func (p *Policy) warm(m *vmiface.Method, heat int64) bool {
	e := &p.methodOf(m).entry
	if p.disabled.Load() || e.abandoned.Load() {
		return false
	}
	if m.IsCompiled() {
		return true
	}
	switch total := e.heat.Add(heat); {
	case total >= e.patience(hotMethod):
		e.wasHot.Store(true)
		p.submit(vmiface.Request{Method: m}, e)
	case p.isSteady(e, total, heat):
		p.submit(vmiface.Request{Method: m, Lean: true}, e)
	}
	return true
}

// Looped is interp.Policy's.
func (p *Policy) Looped(t *vmiface.Thread, loop vmiface.Request) (next int, err error) {
	if err := p.prepare(t, loop.Method); err != nil {
		return 0, err
	}
	switch {
	case p.disabled.Load():
		next = never
	case p.config.Eager:
		next = p.loopedEagerly(t, loop)
	default:
		next = p.looped(loop)
	}
	return next, t.Poll()
}

func (p *Policy) looped(loop vmiface.Request) (next int) {
	m := loop.Method
	profile := loop.Method.Profile()
	if profile.BackEdges < loopsPerReport {
		return loopsPerReport
	}
	heat := int64(loopsPerReport)
	next = loopsPerReport
	switch {
	case !loop.OSR:
	case m.OSRCode(loop.PC, loop.Monitors) != nil:
		// The loop has code, so the method should have some too, and frames should find the loop's soon.
		heat = hotMethod
		next = loopsPerEntry
	default:
		// Short loops of many calls need no entry of their own: the method's will do.
		e := p.entryOf(loop)
		sameCall := e.calls.Swap(profile.Calls) == profile.Calls
		if sameCall && !e.abandoned.Load() && e.heat.Add(heat) >= e.patience(hotLoop) {
			p.submit(loop, e)
		}
	}
	if profile.Calls > 1 { // otherwise it may never be called again
		p.warm(m, heat)
	}
	return next
}

// loopedEagerly serves a frame that compiled code has handed back, or that found no code.
func (p *Policy) loopedEagerly(t *vmiface.Thread, loop vmiface.Request) (next int) {
	if loop.OSR && loop.Method.OSRCode(loop.PC, loop.Monitors) == nil {
		if e := p.entryOf(loop); !e.abandoned.Load() && e.heat.Add(loopsIfEager) > e.patience(loopsIfEager) {
			p.compileNow(t, loop, e)
		}
	}
	return loopsIfEager
}
