package frontend

import (
	"cmp"
	"slices"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/vmiface"
)

// This file translates a call whose target only the profile can tell.

const (
	// Where a call has met more than two classes, one is tested for if it has majorShare of the receivers, or if it has
	// minorShare and its method is then inlined.
	majorShare = 0.4
	minorShare = 0.08
	// inheritedShare is a guess at the part of the uncounted classes that inherit a method which counted ones share.
	inheritedShare = 0.6
)

// A receiver is a class that a call has met, with the method that it reaches there.
type receiver struct {
	class  *vmiface.Class
	target *vmiface.Method
	share  float64 // of all the call's receivers
}

// receivers returns the classes that the current call has counted, the most frequent first, and whether it met no other.
// It leaves out those that are no instances of bound, which come from other callers of this method.
func (b *builder) receivers(link vmiface.Link, bound *vmiface.Class) (all []receiver, complete bool) {
	first := b.scope.profile.At(b.in.PC)
	var further vmiface.SiteCounts
	if first.Others != 0 {
		further = b.scope.profile.At(b.in.PC + 1) // where the interpreter counts two more classes
	}
	uncounted := max(float64(first.Others)-float64(further.Counts[0])-float64(further.Counts[1]), 0)
	total := uncounted
	for _, counts := range [...]vmiface.SiteCounts{first, further} {
		for i, id := range counts.Classes {
			if id == 0 {
				continue
			}
			c := b.Runtime().Class(id)
			if target := selectFor(c, link); target != nil && c.IsSubtypeOf(bound) && counts.Counts[i] != 0 {
				all = append(all, receiver{c, target, float64(counts.Counts[i])})
				total += float64(counts.Counts[i])
			}
		}
	}
	for i := range all {
		all[i].share /= total
	}
	slices.SortStableFunc(all, func(x, y receiver) int { return cmp.Compare(y.share, x.share) })
	counted := len(all) > 0 && len(all) == numClasses(first)+numClasses(further)
	return all, counted && uncounted == 0
}

func numClasses(counts vmiface.SiteCounts) (n int) {
	for _, id := range counts.Classes {
		if id != 0 {
			n++
		}
	}
	return n
}

// callByProfile tests for the classes that the call has seen, the most frequent first, and looks the method up for any
// other. The receiver is known to be an instance of bound.
func (b *builder) callByProfile(link vmiface.Link, bound *vmiface.Class, args []*ssa.Value) *ssa.Value {
	all, complete := b.receivers(link, bound)
	few := complete && len(all) <= 2
	var inherited *vmiface.Method
	if !few {
		inherited = sharedTarget(all)
	}
	var paths []path
	left := 1.0       // the share that no test has covered yet
	inheriting := 0.0 // the part of that which is known to reach inherited
	for i, r := range all {
		if b.block == nil {
			break
		}
		if r.target == inherited && r.share < left/2 {
			inheriting += r.share
			complete = false
			continue
		}
		if !few && r.share < majorShare && (r.share < minorShare || !b.wouldInline(r.target, args, r.share)) {
			complete = false
			continue
		}
		rest := path{}
		if complete && i == len(all)-1 && b.mayGuess(vmiface.TrapClass) {
			b.guard(ssa.Eq, b.classOf(args[0]), b.ClassID(r.class), vmiface.TrapClass)
		} else {
			var hit path
			hit, rest = b.split(ssa.Eq, b.classOf(args[0]), b.ClassID(r.class), min(r.share/left, 1-rare))
			b.follow(hit)
		}
		left = max(left-r.share, rare)
		if b.block != nil {
			b.collect(&paths, b.callDirect(r.target, args, r.share))
		}
		b.follow(rest)
	}
	if b.block != nil {
		b.checkpoint()
		likely := receiver{target: inherited, share: inheriting + inheritedShare*max(left-inheriting, 0)}
		b.callByTable(&paths, link, args, likely, left)
	}
	return b.joinValues(paths)
}

// sharedTarget returns the most frequent method that two of the receivers reach, or nil.
func sharedTarget(all []receiver) *vmiface.Method {
	for i, r := range all {
		if slices.ContainsFunc(all[i+1:], func(other receiver) bool { return other.target == r.target }) {
			return r.target
		}
	}
	return nil
}

func (b *builder) wouldInline(m *vmiface.Method, args []*ssa.Value, share float64) bool {
	yes, _ := b.shouldInline(m, args, b.callFrequency()*share)
	return yes
}

// callByTable looks the method up, for a share of the instruction's calls. If there is a likely one, that is inlined behind
// a test of what was found, which serves every class that inherits it.
func (b *builder) callByTable(paths *[]path, link vmiface.Link, args []*ssa.Value, likely receiver, share float64) {
	found := b.lookUp(link, args[0])
	if likely.target != nil && b.wouldInline(likely.target, args, likely.share) {
		hit, rest := b.split(ssa.Eq, found, b.Const(ssa.Long, int64(likely.target.Address())), min(likely.share/share, 1-rare))
		if b.follow(hit) {
			b.collect(paths, b.callDirect(likely.target, args, likely.share))
		}
		b.resume(rest)
		share = max(share-likely.share, 0)
	}
	b.explain(link.Method, vmiface.Dispatched, "no static binding", share)
	b.collect(paths, b.callMethod(link.Method, append(args, found)))
}

// lookUp finds the descriptor of the method to call in the receiver's tables.
func (b *builder) lookUp(link vmiface.Link, object *ssa.Value) *ssa.Value {
	m := link.Method
	id := b.classOf(object)
	if m.Class() != link.Class {
		b.checkInterface(object, link)
	}
	if link.Dispatch == vmiface.Virtual {
		return b.load(ssa.LoadMeta, vmiface.Word, layout.ClassMethodTable+m.Slot()*layout.WordSize, b.block.Op(ssa.Descriptor, ssa.Long, id))
	}
	// A class finds its table for an interface by the interface's id under a mask. If the table there is another interface's,
	// the class does not implement this one, and the interpreter throws.
	iface := b.Int(m.Class().InterfaceID())
	index := b.block.Op(ssa.And, ssa.Int, b.classField(id, vmiface.Int, layout.ClassImplementsMask), iface)
	table := b.load(ssa.LoadMeta, vmiface.Word, 0, b.classField(id, vmiface.Word, layout.ClassImplements), index)
	b.guard(ssa.Eq, b.load(ssa.LoadMeta, vmiface.Int, layout.ITableID, table), iface, noTrap)
	return b.load(ssa.LoadMeta, vmiface.Word, layout.ITableMethods+m.Slot()*layout.WordSize, table)
}
