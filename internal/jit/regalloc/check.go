package regalloc

import (
	"fmt"
	"maps"
	"slices"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/jit/ssa"
)

// contents say what each place holds on every path to some point.
type contents map[Loc]*ssa.Value

// Check runs the program on symbols, with none of the allocator's own bookkeeping, and returns an error unless:
//
//   - Every argument, phi argument and value of a frame state is where its step says, on every path.
//   - Nothing is expected in a register that a call, a temporary or a reserved register has overwritten.
//   - Each entry of a reference map holds a reference, and no reference that a map leaves out is used after it.
func (p *Program) Check(target Target) error {
	c := checker{Program: p, target: target, entries: make([]contents, len(p.Blocks))}
	c.entries[0] = contents{}
	for _, v := range p.Func.Blocks[0].Values {
		if v.Op == ssa.Param {
			c.entries[0][target.Passing(v)[0]] = v
		}
	}
	for c.changed = true; c.changed && c.err == nil; {
		c.changed = false
		for _, b := range p.Func.Blocks {
			c.block(b)
		}
	}
	return c.err
}

type checker struct {
	*Program
	target  Target
	entries []contents
	now     contents
	changed bool
	err     error
}

func (c *checker) fail(user *ssa.Value, format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf("block b%d: %v %s", user.Block.Index, user, fmt.Sprintf(format, args...))
	}
}

func (c *checker) expect(user, v *ssa.Value, at Loc) {
	if c.now[at] != v && !(at.Place == Nowhere && isMade(v)) {
		c.fail(user, "expects %v in %v, which holds %v", v, at, c.now[at])
	}
}

func (c *checker) block(b *ssa.Block) {
	c.now = maps.Clone(c.entries[b.Index])
	for _, step := range c.Blocks[b.Index].Steps {
		c.step(step)
	}
	for _, succ := range b.Succs {
		next, places := maps.Clone(c.now), c.Blocks[succ.Index].Phis
		maps.DeleteFunc(next, func(_ Loc, v *ssa.Value) bool { return slices.Contains(succ.Phis, v) })
		for i, phi := range succ.Phis {
			if places[i].Place != Nowhere { // or else nothing needs it
				c.expect(phi, phi.Args[succ.PredIndex(b)], places[i])
				next[places[i]] = phi
			}
		}
		old := c.entries[succ.Index]
		if old == nil {
			c.entries[succ.Index], c.changed = next, true
			continue
		}
		size := len(old)
		maps.DeleteFunc(old, func(at Loc, v *ssa.Value) bool { return next[at] != v })
		c.changed = c.changed || len(old) != size
	}
}

func (c *checker) step(s Step) {
	v, needs := s.Value, c.target.Needs(s.Value)
	for _, m := range s.Moves {
		if c.expect(v, m.Value, m.From); m.From.Place >= InSlot && m.To.Place >= InSlot {
			delete(c.now, Reg(asm.Tmp))
		}
		c.now[m.To] = m.Value
	}
	overwritten := s.Temps | needs.Reserved | Regs(asm.Tmp)
	if needs.Early {
		overwritten |= s.Dst.reg().set()
	}
	forget := func(gone func(Loc, *ssa.Value) bool) { maps.DeleteFunc(c.now, gone) }
	forget(func(at Loc, _ *ssa.Value) bool { return overwritten.has(at.reg()) })
	for i, arg := range v.Args {
		c.expect(v, arg, s.In[i])
	}
	if v.Op.IsCall() {
		forget(func(at Loc, _ *ssa.Value) bool { return at.Place != InSlot })
	}
	if v.Op.MayCollect() {
		var kept []*ssa.Value
		for _, at := range s.Refs {
			if kept = append(kept, c.now[at]); c.now[at] == nil || c.now[at].Type != ssa.Ref {
				c.fail(v, "maps %v, which holds %v", at, c.now[at])
			}
		}
		forget(func(_ Loc, v *ssa.Value) bool { return v.Type == ssa.Ref && !isMade(v) && !slices.Contains(kept, v) })
	}
	i := 0
	v.EachStateValue(func(saved *ssa.Value) {
		c.expect(v, saved, s.Saved[i])
		i++
	})
	switch {
	case s.Dst.Place == Nowhere:
		return
	case v.Op == ssa.Param:
		c.expect(v, v, c.target.Passing(v)[0])
	case v.Op == ssa.Result && (len(s.Moves) > 0 || s.Dst.reg() != resultReg(v)):
		c.fail(v, "is not taken as the call left it")
	}
	forget(func(_ Loc, old *ssa.Value) bool { return old == v })
	c.now[s.Dst] = v
}
