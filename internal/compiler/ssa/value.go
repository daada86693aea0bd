// Package ssa is the optimizing compiler's intermediate representation (IR): a graph of blocks of values, in static single
// assignment form. Each value is computed in one place, and names the values that it is computed from. Where paths meet,
// a phi is the value that came along the path that was taken.
//
// Values run in the order in which their block lists them, so effects need no edges.
//
// The code may speculate: leave out what the program has never done. A Guard tests such a guess. It does not end its block,
// because failing leaves the compiled code for good: the runtime deoptimizes, that is, builds the interpreter's frames
// from the guard's frame state, and goes on there. A Poll is a sync point, which others call a safepoint: a place where the
// thread lets the collector run, or its code be invalidated.
//
// op.go lists the operations, fold.go has the rules that simplify each value as it is made, and [Func.Check] lists the
// invariants. Package irtext describes the text form.
package ssa

import (
	"slices"

	"github.com/jitvm/jitvm/vmiface"
)

// An ID numbers the values of a function densely.
type ID int32

// A Value is an operation and its result.
type Value struct {
	ID     ID
	Op     Op
	Type   Type
	Cond   Cond
	Kind   vmiface.Kind // of what is in memory, which may be narrower than Type
	Flags  Flags
	Uses   int32 // as of the last Tidy
	tidied int32 // the last Tidy that reached it
	Aux    int64 // a number whose meaning depends on Op
	Args   []*Value
	Block  *Block

	Operand Operand // only once the function is lowered

	// Class is, for a reference, a class that it is an instance of unless it is null; nil if none is known.
	Class  *vmiface.Class
	Field  *vmiface.Field
	Method *vmiface.Method
	Kernel *Kernel

	// State is where the interpreter takes over. Objects has the contents of the Virtual values that it reaches.
	State   *State
	Objects []Object

	Origin vmiface.Position // the instruction that it came from
	args   [3]*Value        // room for Args, which saves most values an allocation
}

// Flags are things known of a value.
type Flags uint32

// The flags. FlagNames has their names.
const (
	NonNull     Flags = 1 << iota // the reference is never null
	Exact                         // Class is the object's own
	NonNegative                   // the integer is 0 or more
	Volatile                      // the access stays where it is
	NoBarrier                     // the store needs no write barrier
	Unsigned                      // the byte is loaded without its sign
	HeadsLoop                     // the Poll is there for a back edge, not for the entry
	Speculate                     // checks may move in front of the loop that this Poll heads
	Refuted                       // a guess from the profile has failed in front of that loop once, and recorded vmiface.TrapClass there
	Brief                         // the loop that this Poll heads has never been found to run long
	Counted                       // the If ends a loop whose counter is known to reach its limit without wrapping around
	Returns                       // after this call the interpreter goes on past the instruction, instead of executing it
	Open                          // the phi has more arguments to come
	Scaled                        // the index of a raw access counts elements of its Kind, not bytes
	InBytes                       // the array is of bytes, though the element is accessed as a wider Kind
	Marked                        // means what the front end likes, and nothing to the compiler
)

// Has reports whether the value has the flag.
func (v *Value) Has(f Flags) bool { return v.Flags&f != 0 }

// A State is a frame state: an interpreted frame, by the values of its live slots. States are shared, and never change
// once made, except that Tidy follows replacements.
type State struct {
	vmiface.Position
	Caller   *State
	Monitors int
	Slots    []Slot
	tidied   int32
}

// A Slot is a live slot of a State.
type Slot struct {
	Index int32
	// Tags says that the interpreter expects the value in a tagged word. Only deoptimization then pays for making that.
	Tags  bool
	Value *Value
}

// An Object is the content of a Virtual value at one place. What Fields leaves out is zero.
type Object struct {
	Identity *Value
	Fields   []ObjectField
	Locks    []int // its places among the monitors that the state holds
}

// An ObjectField is a field or an element of an Object.
type ObjectField struct {
	Offset int32
	Kind   vmiface.Kind
	Value  *Value
}

// EachStateValue visits what deoptimization at v needs: the slots, innermost frame first, then the objects' fields.
func (v *Value) EachStateValue(visit func(*Value)) {
	for s := v.State; s != nil; s = s.Caller {
		for _, slot := range s.Slots {
			visit(slot.Value)
		}
	}
	for _, object := range v.Objects {
		for _, field := range object.Fields {
			visit(field.Value)
		}
	}
}

// Substitute returns the state with each value mapped, sharing the frames in which nothing changes.
func (s *State) Substitute(mapping func(*Value) *Value) *State {
	if s == nil {
		return nil
	}
	result := s
	own := func() {
		if result == s {
			result = &State{Position: s.Position, Caller: s.Caller, Monitors: s.Monitors, Slots: slices.Clone(s.Slots)}
		}
	}
	if caller := s.Caller.Substitute(mapping); caller != s.Caller {
		own()
		result.Caller = caller
	}
	for i, slot := range s.Slots {
		if mapped := mapping(slot.Value); mapped != slot.Value {
			own()
			result.Slots[i].Value = mapped
		}
	}
	return result
}

// Substitute maps the values that v uses. It shares with no other value what it changes.
func (v *Value) Substitute(mapping func(*Value) *Value) {
	for i, arg := range v.Args {
		v.Args[i] = mapping(arg)
	}
	v.State = v.State.Substitute(mapping)
	v.Objects = slices.Clone(v.Objects)
	for i := range v.Objects {
		fields := slices.Clone(v.Objects[i].Fields)
		for j := range fields {
			fields[j].Value = mapping(fields[j].Value)
		}
		v.Objects[i].Fields = fields
	}
}

// SetArgs replaces the arguments.
func (v *Value) SetArgs(args ...*Value) { v.Args = append(v.args[:0], args...) }

// Close gives an Open phi its last argument.
func (v *Value) Close(last *Value) {
	v.Args = append(v.Args, last)
	v.Flags &^= Open
}

// Replace makes all uses of v mean by. A value does not know its uses, so v becomes a Copy, which they look through.
func (v *Value) Replace(by *Value) {
	v.Op, v.State, v.Objects = Copy, nil, nil
	v.SetArgs(by)
}

// Resolved returns what stands for v after replacements.
func (v *Value) Resolved() *Value {
	for v.Op == Copy {
		v = v.Args[0]
	}
	return v
}

// ResolveArgs follows replacements in the arguments.
func (v *Value) ResolveArgs() {
	for i, arg := range v.Args {
		if arg.Op == Copy {
			v.Args[i] = arg.Resolved()
		}
	}
}

// IsConst reports whether v is the integer or null constant c.
func (v *Value) IsConst(c int64) bool { return v.Op == Const && v.Aux == c && !v.Type.IsFloat() }

// IsAllocation reports whether v makes a new object.
func (v *Value) IsAllocation() bool { return v.Op == New || v.Op == NewArray }

// Offset splits an integer into a value and a constant that is added to it.
func (v *Value) Offset() (*Value, int64) {
	if v.Op == Add && v.Args[1].Op == Const {
		return v.Args[0].Resolved(), v.Args[1].Aux
	}
	return v, 0
}

// removable reports whether nothing is lost with an unused v. A large array may be allocated for the error alone.
func (v *Value) removable() bool {
	if v.Op == NewArray {
		return Bounds(v.Args[0]).Within(0, 1<<10)
	}
	return v.Op.has(removable) && !v.Has(Volatile)
}
