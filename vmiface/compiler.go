package vmiface

import (
	"errors"

	"github.com/jitvm/jitvm/asm"
)

var (
	// ErrDeclined is what a Compiler wraps to leave a method interpreted, when that is no fault of its own.
	ErrDeclined = errors.New("declined")
	// ErrStale reports that an assumption broke while the code was being compiled. Compiling again may succeed.
	ErrStale = errors.New("an assumption no longer holds")
)

// A Compiler turns methods into machine code that follows docs/abi.md. It is called on any goroutine, outside any
// thread, and perhaps for several methods at once.
type Compiler interface {
	Compile(Request) (*Compilation, error)
}

// A Request asks for a method's code.
type Request struct {
	Method *Method
	// Arch is the target. Code for another architecture than the host's can be looked at, but not installed.
	Arch asm.Arch
	// OSR asks for an entry at the loop head PC, for an interpreted frame that holds so many Monitors.
	OSR      bool
	PC       int
	Monitors int
	// CountUses asks the code to bump its use counter on entry, by which the cache evicts and a policy finds hot code.
	CountUses bool
	// Lean asks for small code that is quick to make, because the method is not hot. A compiler may ignore it.
	Lean bool
	// Positions and Decisions ask for the parts of a Compilation with those names, which must not change the code.
	Positions, Decisions bool
}

// A Compilation is a method's machine code, with its entry at offset 0, and what the runtime must know of it.
type Compilation struct {
	Code *asm.Code
	// FrameSize is what the code passes to asm.Assembler.Enter. It is the same at all calls.
	FrameSize int
	// Sites describe the frame at calls, in ascending order. At a call with no site the collector takes every word of the
	// frame for a possible reference, and the frame cannot be deoptimized.
	Sites []Site
	// Constants are the values of locations that are InConstants.
	Constants []Value
	// Roots are the objects whose addresses are in the code or in Constants.
	Roots []Ref
	// Pins keep alive, until installation, those of the roots that the compiler has read from the heap. They may be nil.
	Pins *Pins
	// Assumptions need a frame state at every call.
	Assumptions []Assumption
	// Positions say which instruction each stretch of code came from, in ascending order. They are optional.
	Positions []CodePosition
	// Decisions say what became of each call, in the order of translation. They are optional.
	Decisions []Decision
}

// A CodePosition starts a stretch of code.
type CodePosition struct {
	Offset int
	Position
}

// A Site describes a compiled frame during one call.
type Site struct {
	// Offset is that of the return address.
	Offset int
	// Handler, unless it is 0, is the offset at which exceptions of the call arrive, in R0. Without one, the frame is
	// deoptimized if a method in State has a handler there, and unwound if none has.
	Handler int
	// Refs are the live references and tagged words.
	Refs []Location
	// State is what the interpreter needs to go on, and Action how it does so once the call has returned: Execute or
	// Return. Result is the kind that the call returns.
	State  *FrameState
	Action Action
	Result Kind
	// Objects are those that the code did without, and that State names. Deoptimization allocates them.
	Objects []Object
	// Trap is the reason, at a call of routine.Deoptimize. At another call whose Action is Execute, it is the reason if an
	// exception deoptimizes the frame; with none, the code stays in use.
	Trap Trap
}

// A FrameState is an interpreted frame that a compiled one stands for. Inlining gives it callers.
type FrameState struct {
	Position
	Caller   *FrameState
	Monitors int
	// Slots are the live slots. The others become zero.
	Slots []SlotValue
}

// A SlotValue says where the value of an interpreter slot is.
type SlotValue struct {
	Slot int32
	Location
}

// An Object is an instance or array whose content a compiled frame holds. What Fields leaves out is zero.
type Object struct {
	Class  *Class
	Length int
	Fields []FieldValue
	// Locks are its places among the monitors of the site's frames, oldest first. The code has not entered these.
	Locks []int
	// Shared may be a lasting array of instances whose one field, an integer, goes up by one from each to the next. If one
	// of them has the object's value, it stands in for a new object.
	Shared Ref
}

// A FieldValue says where the value of a field or element of an Object is.
type FieldValue struct {
	Offset int32
	Kind   Kind
	Location
}

// A Location is a place in a compiled frame. Registers are places only at calls of routines that preserve them.
type Location struct {
	Place Place
	// Half says that only the low 32 bits of the place count.
	Half bool
	// Tag is Tagged for a tagged word among Site.Refs. In a frame state or an object it may be the kind of a value that the
	// interpreter expects in a tagged word, and that deoptimization puts into one.
	Tag   Kind
	Index int32
}

// A Place is a sort of Location, and says what its Index is.
type Place uint8

// The places.
const (
	InConstants Place = iota // an index of Compilation.Constants
	InReg                    // an asm.Reg
	InFReg                   // an asm.FReg
	OnStack                  // the byte offset of a word from the stack pointer
	InObjects                // an index of Site.Objects
)

func (s *FrameState) monitors() (n int) {
	for ; s != nil; s = s.Caller {
		n += s.Monitors
	}
	return n
}

// enteredMonitors returns how many of the state's monitors the code really holds.
func (s *Site) enteredMonitors() int {
	n := s.State.monitors()
	for _, object := range s.Objects {
		n -= len(object.Locks)
	}
	return n
}

func (s *FrameState) frameSizes() (n int) {
	for ; s != nil; s = s.Caller {
		n += s.Method.frameSize
	}
	return n
}

func (s *FrameState) catches() bool {
	for ; s != nil; s = s.Caller {
		if s.Method.catchesAt(s.PC) {
			return true
		}
	}
	return false
}
