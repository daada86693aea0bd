package opt

import (
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// No other thread can see a local object, so entering its monitor does nothing. Nor does entering one that the function
// holds already. But the interpreter would hold the monitor, so each frame state must say which such monitors to enter on
// deoptimization, and where they stand among the real ones. That takes knowing, at each place, the stack of monitors that
// are held.

// A lock is a monitor that the function holds.
type lock struct {
	object *ssa.Value // nil if it was entered before on-stack replacement
	depth  int        // among the monitors that the interpreter would hold
	nested bool       // an outer lock has the same object
}

func isRoutine(v *ssa.Value, id routine.ID) bool {
	return v.Op == ssa.CallRoutine && routine.ID(v.Aux) == id
}

func isLocking(v *ssa.Value) bool {
	return isRoutine(v, routine.MonitorEnter) || isRoutine(v, routine.MonitorExit)
}

// locks is a stack, innermost last. It is never changed in place.
type locks []lock

func (held locks) innermost() lock { return held[len(held)-1] }

// after returns what is held once v has run, and false if v leaves another monitor than the innermost.
func (held locks) after(v *ssa.Value) (locks, bool) {
	if !isLocking(v) {
		return held, true
	}
	object := v.Args[0]
	if isRoutine(v, routine.MonitorExit) {
		if len(held) == 0 {
			return held, false
		}
		entered := held.innermost().object
		return held[:len(held)-1], entered == object || entered == nil && !object.IsAllocation()
	}
	l := lock{object: object, nested: slices.ContainsFunc(held, func(outer lock) bool { return outer.object == object })}
	// The state counts the new monitor already.
	for s := v.State; s != nil; s = s.Caller {
		l.depth += s.Monitors
	}
	l.depth--
	return append(slices.Clip(held), l), true
}

// findLocks returns what is held at the start of each block, or nil unless all paths agree and nest their monitors.
func findLocks(f *ssa.Func) []locks {
	atStart, reached := make([]locks, len(f.Blocks)), make([]bool, len(f.Blocks))
	for depth := range f.Request.Monitors {
		atStart[0] = append(atStart[0], lock{depth: depth})
	}
	for _, b := range f.Blocks {
		held, nested := atStart[b.Index], true
		for _, v := range b.Values {
			held, nested = held.after(v)
			if !nested {
				return nil
			}
		}
		for _, succ := range b.Succs {
			if reached[succ.Index] && !slices.Equal(atStart[succ.Index], held) {
				return nil
			}
			atStart[succ.Index], reached[succ.Index] = held, true
		}
	}
	return atStart
}
