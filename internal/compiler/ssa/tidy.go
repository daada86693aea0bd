package ssa

import "slices"

// Tidy follows all replacements, drops the values that nothing needs, and counts the uses of the rest. The function must
// have no unreachable block.
//
// It works like a collector: it marks the values that have effects, then all that marked values use, and sweeps the rest.
// The mark is the number of this call, so none has to be cleared. It goes backwards, which meets most values after their
// uses, so only those that a loop carries need a work list. It writes a pointer only to change it, since each such write
// costs much while Go's collector runs.
func (f *Func) Tidy() {
	f.tidies++
	t := tidying{Func: f, work: f.work[:0]}
	for _, b := range slices.Backward(f.Blocks) {
		t.meet(b.End)
		for _, v := range slices.Backward(b.Values) {
			t.meet(v)
		}
		for _, phi := range b.Phis {
			t.meet(phi)
		}
	}
	for len(t.work) > 0 {
		v := t.work[len(t.work)-1]
		t.work = t.work[:len(t.work)-1]
		t.scan(v)
	}
	f.work = t.work
	if t.unmarked == 0 {
		return
	}
	dead := func(v *Value) bool { return v.tidied != f.tidies }
	for _, b := range f.Blocks {
		b.Phis = slices.DeleteFunc(b.Phis, dead)
		b.Values = slices.DeleteFunc(b.Values, dead)
	}
}

type tidying struct {
	*Func
	work     []*Value // marked after they were met
	unmarked int      // of the values that were met, each of which has the negated mark
}

func (t *tidying) meet(v *Value) {
	v.ResolveArgs()
	switch {
	case v.tidied == t.tidies:
	case v.removable():
		v.tidied = -t.tidies
		t.unmarked++
		return
	default:
		v.tidied, v.Uses = t.tidies, 0
	}
	t.scan(v)
}

// scan marks what a value uses.
func (t *tidying) scan(v *Value) {
	for i := range v.Args {
		t.use(&v.Args[i])
	}
	for s := v.State; s != nil && s.tidied != t.tidies; s = s.Caller {
		s.tidied = t.tidies
		for i := range s.Slots {
			slot := &s.Slots[i]
			slot.Tags = dropTag(&slot.Value) || slot.Tags
			t.use(&slot.Value)
		}
	}
	for _, object := range v.Objects {
		for i := range object.Fields {
			dropTag(&object.Fields[i].Value)
			t.use(&object.Fields[i].Value)
		}
	}
}

func (t *tidying) use(at **Value) {
	v := *at
	if v.Op == Copy {
		v = v.Resolved()
		*at = v
	}
	if v.tidied == -t.tidies {
		t.work = ValueList.Append(t.Arena, t.work, v)
		t.unmarked--
	}
	if v.tidied != t.tidies {
		v.tidied, v.Uses = t.tidies, 0
	}
	v.Uses++
}

// dropTag replaces a word that only deoptimization needs by the value in it, and reports whether it did. The number then need
// not be tagged on the hot path, and the object does not escape.
func dropTag(at **Value) bool {
	word := (*at).Resolved()
	if word.Op == Tag {
		*at = word.Args[0]
	}
	return word.Op == Tag
}
