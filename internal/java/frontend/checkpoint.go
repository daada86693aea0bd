package frontend

import (
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
)

// The optimizer moves an allocation to the path on which its object escapes, if it finds a frame state there. A checkpoint
// provides one at the start of a way that is seldom taken.

// maxCheckpointChance is that of the likeliest way that gets one.
const maxCheckpointChance = 0.7

// checkpointAt adds one to a way out of a branch, which is about to go on at pc.
func (b *builder) checkpointAt(p path, pc int) {
	if p.block != nil && p.block.Chance <= maxCheckpointChance && len(p.block.Values) == 0 && b.holdsNewObject() {
		p.block.Append(b.NewValue(ssa.Checkpoint, ssa.Void)).State = b.scope.state(p.frame, pc, p.frame.top)
	}
}

// checkpoint adds one in front of the current instruction, which must have had no effect yet.
func (b *builder) checkpoint() {
	if b.block.Chance <= maxCheckpointChance && b.holdsNewObject() {
		b.block.Append(b.NewValue(ssa.Checkpoint, ssa.Void)).State = b.stateBefore()
	}
}

func (b *builder) holdsNewObject() bool {
	for s := b.scope.callerState; s != nil; s = s.Caller {
		if slices.ContainsFunc(s.Slots, func(slot ssa.Slot) bool { return mayBeNew(slot.Value) }) {
			return true
		}
	}
	return slices.ContainsFunc(b.frame.slots[:max(b.height, b.frame.top)], mayBeNew)
}

// mayBeNew guesses whether a value, which may be nil, is an object that this code allocates.
func mayBeNew(v *ssa.Value) bool {
	for v != nil && v.Type == ssa.Ref && v.Op == ssa.LoadField {
		v = v.Args[0]
	}
	return v != nil && v.Type == ssa.Ref && (v.IsAllocation() || v.Op == ssa.Box || v.Op == ssa.Phi)
}
