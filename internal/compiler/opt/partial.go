package opt

import (
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/vmiface"
)

// Partial escape analysis serves the objects that are not local: those that escape on some paths, that are compared, or that
// a phi merges. Such a candidate stays virtual, which is to say in values, until it must exist. It is then materialized:
// allocated and filled in. Where the compiler cannot tell which has happened, the code carries both forms and tests.
// This file finds the candidates, web.go keeps those that pay, and materialize.go rewrites them into local objects.
//
// Invariants:
//   - An allocation needs a frame state. So an object is materialized in front of a site: a value with a state from which
//     the interpreter may go on. Each escape is dominated by a site, which the object's definition dominates in turn.
//   - A virtual object has one name at a time, so a write to it is seen by all and it is materialized once. A phi takes an
//     object over only if the old name is dead by then. Otherwise that edge is an escape.

const (
	maxSites      = 4  // of one candidate
	maxCandidates = 96 // that get as far as a search of the graph
	maxAttempts   = 12
)

// A position is an index among a block's values. Its phis come before the first, and its edges after its end.
type position struct {
	block *ssa.Block
	index int
}

func (p position) dominates(other position) bool {
	if p.block == other.block {
		return p.index <= other.index
	}
	return p.block.Dominates(other.block)
}

// A site has no value if there is none.
type site struct {
	*ssa.Value
	at position
}

// isSite leaves out the guard of a branch, whose state need be right only if it fails.
func isSite(v *ssa.Value) bool {
	return v.Op == ssa.Checkpoint || v.IsAllocation() || v.Op == ssa.Guard && vmiface.Trap(v.Aux) != vmiface.TrapUnreached
}

// A form is what is known of a candidate at some position.
type form uint8

const (
	isVirtual form = iota // or null
	isReal                // or null
	isEither
)

// A candidate is an allocation, or a phi that may merge one.
type candidate struct {
	*ssa.Value
	model   *ssa.Value // an allocation of the right class and length
	def     position
	uses    []use
	namedIn []*ssa.Block // whose states name it, once asked for
	dropped bool

	sites     []site
	afterSite blockSet
	leader    *candidate // leads to the one that has the web
	web       *web
}

// A use by a phi stands at the end of the predecessor.
type use struct {
	user    *ssa.Value
	at      position
	site    site // the last in its block so far
	aliases bool // the phi would be a second name for the object
}

type planner struct {
	f          *ssa.Func
	byID       []*candidate
	candidates []*candidate // definitions before uses, back edges aside
	lastSite   []site       // by block
	statesRead bool
}

// of returns the candidate that v is, or nil.
func (p *planner) of(v *ssa.Value) *candidate {
	if int(v.ID) >= len(p.byID) || p.byID[v.ID] == nil || p.byID[v.ID].dropped {
		return nil
	}
	return p.byID[v.ID]
}

// plan leaves the candidates that pay, and reports whether there are any. Allocations from firstCopy on are this pass's own.
func (p *planner) plan(firstCopy ssa.ID) bool {
	if !p.findCandidates(firstCopy) {
		return false
	}
	p.findUses()
	// To drop a phi makes its arguments escape, so each test is repeated until all pass. The cheap ones go first.
	for range maxAttempts {
		p.candidates = slices.DeleteFunc(p.candidates, func(c *candidate) bool { return c.dropped })
		if !p.placeSites() {
			continue
		}
		webs := p.findWebs()
		if keep(webs, (*web).pays) && p.fewEnough() && p.findAliases() && keep(webs, p.paysWithTests) {
			return len(webs) > 0
		}
	}
	return false
}

func (p *planner) findCandidates(firstCopy ssa.ID) bool {
	add := func(v, model *ssa.Value, def position) {
		if p.byID == nil {
			p.byID = make([]*candidate, p.f.NumValues())
		}
		p.byID[v.ID] = &candidate{Value: v, model: model, def: def}
		p.candidates = append(p.candidates, p.byID[v.ID])
	}
	for round := range maxRounds { // a further round follows the back edges
		before := len(p.candidates)
		for _, b := range p.f.Blocks {
			for _, phi := range b.Phis {
				if model := p.likeliestModel(phi); model != nil && p.of(phi) == nil {
					add(phi, model, position{b, -1})
				}
			}
			for i, v := range b.Values {
				if round == 0 && v.ID < firstCopy && (v.Op == ssa.New || isShortArray(v)) {
					add(v, v, position{b, i})
				}
			}
		}
		if len(p.candidates) == before {
			break
		}
	}
	slices.SortStableFunc(p.candidates, func(x, y *candidate) int { return x.Block.Index - y.Block.Index })
	return len(p.candidates) > 0
}

func (p *planner) likeliestModel(phi *ssa.Value) (model *ssa.Value) {
	var frequency float64
	for i, arg := range phi.Args {
		if c := p.of(arg); c != nil && phi.Block.Preds[i].Frequency > frequency {
			model, frequency = c.model, phi.Block.Preds[i].Frequency
		}
	}
	return model
}

func (p *planner) findUses() {
	p.lastSite = make([]site, len(p.f.Blocks))
	for _, b := range p.f.Blocks {
		at, last := position{b, 0}, site{}
		note := func(user, arg *ssa.Value) {
			if c := p.of(arg); c != nil {
				c.uses = append(c.uses, use{user: user, at: at, site: last})
			}
		}
		for v := range b.Each {
			if isSite(v) {
				last = site{v, at}
			}
			for _, arg := range v.Args {
				note(v, arg)
			}
			at.index++
		}
		for _, succ := range b.Succs {
			way := succ.PredIndex(b)
			for _, phi := range succ.Phis {
				note(phi, phi.Args[way])
			}
		}
		p.lastSite[b.Index] = last
	}
}

// heir returns the phi that takes c over at a use, or nil.
func (p *planner) heir(c *candidate, u use) *candidate {
	phi := p.of(u.user)
	if phi == nil || phi.Op != ssa.Phi || u.aliases || phi.model.Class != c.model.Class || !slices.Equal(phi.model.Args, c.model.Args) {
		return nil
	}
	return phi
}

func (p *planner) escapes(c *candidate, u use) bool {
	v := u.user
	switch {
	case v.Op == ssa.Phi:
		return p.heir(c, u) == nil
	case v.Op.Tests():
		return v.Args[0] == v.Args[1] || slices.Contains(v.Args[2:], c.Value)
	}
	return v.Op != ssa.Fence && !c.isAccessedBy(v)
}

// isAccessedBy reports whether v only reads or writes what a virtual c has in values.
func (c *candidate) isAccessedBy(v *ssa.Value) bool {
	if v.Op == ssa.ClassOf || v.Op == ssa.Length && c.model.Op == ssa.NewArray {
		return true
	}
	_, ok := cellIn(c.model, v)
	return ok && !slices.Contains(v.Args[1:], c.Value)
}

// placeSites finds each candidate's sites, and reports false if it had to drop one.
func (p *planner) placeSites() (all bool) {
	all = true
	for _, c := range slices.Backward(p.candidates) {
		c.sites = c.sites[:0]
		for _, u := range c.uses {
			if p.escapes(c, u) && !c.addSite(p.cheapestSite(c, u)) {
				c.dropped, all = true, false
				break
			}
		}
	}
	return all
}

// cheapestSite returns the site between a definition and a use that runs least often.
func (p *planner) cheapestSite(c *candidate, u use) (best site) {
	s := u.site
	for b := u.at.block; ; b, s = b.Dom, p.lastSite[b.Dom.Index] {
		followsDef := s.Value != nil && (b != c.Block || s.at.index > c.def.index)
		if followsDef && (best.Value == nil || b.Frequency < best.Block.Frequency) {
			best = s
		}
		if b == c.Block {
			return best
		}
	}
}

// addSite keeps only the sites that no other dominates. It reports false if c is not worth another look.
func (c *candidate) addSite(s site) bool {
	if s.Value == nil || c.Op != ssa.Phi && s.Block == c.Block {
		return false
	}
	if !c.isMaterializedAt(s.at) {
		c.sites = append(slices.DeleteFunc(c.sites, func(other site) bool { return s.at.dominates(other.at) }), s)
	}
	return len(c.sites) <= maxSites
}

func (c *candidate) isMaterializedAt(at position) bool {
	return slices.ContainsFunc(c.sites, func(s site) bool { return s.at.dominates(at) })
}

func (c *candidate) formAt(at position) form {
	switch {
	case c.isMaterializedAt(at):
		return isReal
	case c.afterSite.has(at.block), c.Op == ssa.Phi && c.web.entersReal:
		return isEither
	}
	return isVirtual
}

// fewEnough drops the candidates that would make compiling slow, and reports whether there were none.
func (p *planner) fewEnough() bool {
	for _, c := range p.candidates[min(len(p.candidates), maxCandidates):] {
		c.dropped = true
	}
	return len(p.candidates) <= maxCandidates
}

// findAliases marks the edges on which a phi may not take an object over, and reports false if it found a new one.
func (p *planner) findAliases() (none bool) {
	none = true
	for _, c := range p.candidates {
		for i, u := range c.uses {
			if p.heir(c, u) == nil {
				continue
			}
			hasTwin := i > 0 && c.uses[i-1].at == u.at // the uses on one edge are neighbours
			if hasTwin || p.isLiveInto(c, u.user.Block) {
				c.uses[i].aliases, none = true, false
			}
		}
	}
	return none
}

// isLiveInto reports whether c may be used, if only by a state, after the start of b and before it is defined again.
func (p *planner) isLiveInto(c *candidate, b *ssa.Block) bool {
	if b == c.Block || !c.Block.Dominates(b) {
		return false
	}
	p.readStates()
	ahead := reachable([]*ssa.Block{b}, c.Block)
	return slices.ContainsFunc(c.namedIn, ahead.has) || slices.ContainsFunc(c.uses, func(u use) bool { return ahead.has(u.at.block) })
}

func (p *planner) readStates() {
	if p.statesRead {
		return
	}
	p.statesRead = true
	for _, b := range p.f.Blocks {
		note := func(named *ssa.Value) {
			if c := p.of(named); c != nil && (c.namedIn == nil || c.namedIn[len(c.namedIn)-1] != b) {
				c.namedIn = append(c.namedIn, b)
			}
		}
		for v := range b.Each {
			v.EachStateValue(note)
		}
	}
}

// A blockSet has an entry for each block's index, or is nil.
type blockSet []bool

func (s blockSet) has(b *ssa.Block) bool { return s != nil && s[b.Index] }

// reachable returns the blocks in work and those that they lead to, short of one. It uses work up.
func reachable(work []*ssa.Block, shortOf *ssa.Block) blockSet {
	if len(work) == 0 {
		return nil
	}
	seen := make(blockSet, len(shortOf.Func.Blocks))
	for len(work) > 0 {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		if b != shortOf && !seen[b.Index] {
			seen[b.Index] = true
			work = append(work, b.Succs...)
		}
	}
	return seen
}
