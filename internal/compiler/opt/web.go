package opt

import (
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
)

// This file weighs what partial escape analysis saves against what it costs.

const (
	maxWebCells = 20 // each costs a phi, and a store at each site
	maxWebTests = 32 // accesses that must test for the object's form

	// Costs are in allocations, for each run of the function.
	testCost     = 0.08
	phiCost      = 0.03
	maxCostShare = 0.75 // of what the allocations cost now
	minSaving    = 0.03
)

// A web is the candidates that hand objects on to one another. It has one class, and pays or fails as a whole.
type web struct {
	members      []*candidate
	stores       []*ssa.Value // one for each cell that is written
	saving, cost float64
	entersReal   bool // some phi may get an object that exists
}

// findWebs joins each candidate to the phis that take it over, and counts their allocations and sites.
func (p *planner) findWebs() (webs []*web) {
	for _, c := range p.candidates {
		c.leader, c.web = c, nil
	}
	for _, c := range p.candidates {
		for _, u := range c.uses {
			if phi := p.heir(c, u); phi != nil {
				phi.findLeader().leader = c.findLeader()
			}
		}
	}
	for _, c := range p.candidates {
		leader := c.findLeader()
		if leader.web == nil {
			leader.web = &web{}
			webs = append(webs, leader.web)
		}
		leader.web.add(c)
	}
	return webs
}

func (c *candidate) findLeader() *candidate {
	for c.leader != c {
		c.leader = c.leader.leader
		c = c.leader
	}
	return c
}

func (w *web) add(c *candidate) {
	c.web = w
	w.members = append(w.members, c)
	if c.Op == ssa.Phi {
		w.cost += phiCost * c.Block.Frequency
	} else {
		w.saving += c.Block.Frequency
	}
	for _, s := range c.sites {
		w.cost += s.Block.Frequency
	}
}

func (w *web) pays() bool { return w.saving >= minSaving && w.cost <= maxCostShare*w.saving }

// paysWithTests finds where the members' form is unknown, and counts the tests that their accesses need there.
func (p *planner) paysWithTests(w *web) bool {
	for _, c := range w.members {
		var after []*ssa.Block
		for _, s := range c.sites {
			after = append(after, s.Block.Succs...)
		}
		c.afterSite = reachable(after, c.Block)
	}
	w.entersReal = p.mayEnterReal(w)
	tests := 0
	for _, c := range w.members {
		for _, u := range c.uses {
			form := c.formAt(u.at)
			if form == isReal || !c.isAccessedBy(u.user) {
				continue
			}
			if isStore(u.user) {
				w.noteStore(u.user)
			}
			if form == isEither {
				tests++
				w.cost += testCost * u.at.block.Frequency
			}
		}
	}
	return w.pays() && tests <= maxWebTests && len(w.stores) <= maxWebCells
}

// mayEnterReal reports whether some phi has an argument that is neither null nor handed over while virtual.
func (p *planner) mayEnterReal(w *web) bool {
	others := 0
	for _, c := range w.members {
		for _, arg := range c.Args {
			if c.Op == ssa.Phi && !arg.IsConst(0) {
				others++
			}
		}
		for _, u := range c.uses {
			if p.heir(c, u) != nil && c.formAt(u.at) == isVirtual {
				others--
			}
		}
	}
	return others > 0
}

func (w *web) noteStore(store *ssa.Value) {
	model := w.members[0].model
	written, _ := cellIn(model, store)
	isSame := func(other *ssa.Value) bool {
		c, _ := cellIn(model, other)
		return c == written
	}
	if !slices.ContainsFunc(w.stores, isSame) {
		w.stores = append(w.stores, store)
	}
}

// keep shrinks the webs that fail a test, and reports whether all passed.
func keep(webs []*web, passes func(*web) bool) (all bool) {
	all = true
	for _, w := range webs {
		if !passes(w) {
			w.shrink()
			all = false
		}
	}
	return all
}

// shrink drops the members that are likeliest to be at fault: the phis that escape, or else all phis, or else the rest.
func (w *web) shrink() {
	isPhi := func(c *candidate) bool { return c.Op == ssa.Phi }
	escapesAsPhi := func(c *candidate) bool { return isPhi(c) && len(c.sites) > 0 }
	atFault := func(*candidate) bool { return true }
	if slices.ContainsFunc(w.members, escapesAsPhi) {
		atFault = escapesAsPhi
	} else if slices.ContainsFunc(w.members, isPhi) {
		atFault = isPhi
	}
	for _, c := range w.members {
		c.dropped = atFault(c)
	}
}
