// Package routine names and describes the helper routines that generated code can call. Runtime.Routine in package
// vmiface gives their addresses.
package routine

import "github.com/jitvm/jitvm/stubs"

// An ID names a routine.
type ID uint8

// The routines. Spec describes each.
const (
	ModFloat ID = iota
	ModDouble
	CompatibleClass
	AllocJavaObject
	AllocSimpleArray
	AllocMultiArray
	InitializeClass
	ThrowArithmetic
	ThrowNullPointer
	ThrowArrayIndex
	ThrowNegativeArraySize
	ThrowClassCast
	ThrowArrayStore
	ThrowStackOverflow
	Throw
	MonitorEnter
	MonitorExit
	SyncPointFull
	CallFromCompiled

	AllocSlow
	WriteBarrier
	SubtypeSlow
	TryArrayCopy
	Deoptimize
	DeoptimizeOnReturn
	CallUnlinked

	// Count is the number of routines.
	Count
)

// A Spec describes a routine.
type Spec struct {
	Name string
	// Signature places the arguments and the result as for a method. Args names them.
	Signature stubs.Signature
	Args      string
	// Preserves marks a routine that keeps every register but asm.Tmp. Its arguments are in the thread's argument
	// words, and its result is in the first of those. Any other routine clobbers all registers.
	Preserves bool
	// Throws and Collects say whether the caller's frame may be walked.
	Throws, Collects bool
}

// Spec describes the routine.
func (id ID) Spec() *Spec { return &specs[id] }

func (id ID) String() string { return specs[id].Name }

var specs = [Count]Spec{
	ModFloat:               {Name: "ModFloat", Signature: "FF:F", Args: "x, y"},
	ModDouble:              {Name: "ModDouble", Signature: "DD:D", Args: "x, y"},
	CompatibleClass:        {Name: "CompatibleClass", Signature: "WW:I", Args: "class, supertype"},
	AllocJavaObject:        {Name: "AllocJavaObject", Signature: "W:W", Args: "class", Throws: true, Collects: true},
	AllocSimpleArray:       {Name: "AllocSimpleArray", Signature: "WI:W", Args: "class, length", Throws: true, Collects: true},
	AllocMultiArray:        {Name: "AllocMultiArray", Signature: "WIIIII:W", Args: "class, dimensions, lengths...", Throws: true, Collects: true},
	InitializeClass:        {Name: "InitializeClass", Signature: "W:V", Args: "class", Throws: true, Collects: true},
	ThrowArithmetic:        {Name: "ThrowArithmetic", Signature: ":V", Throws: true, Collects: true},
	ThrowNullPointer:       {Name: "ThrowNullPointer", Signature: ":V", Throws: true, Collects: true},
	ThrowArrayIndex:        {Name: "ThrowArrayIndex", Signature: "II:V", Args: "index, length", Throws: true, Collects: true},
	ThrowNegativeArraySize: {Name: "ThrowNegativeArraySize", Signature: "I:V", Args: "length", Throws: true, Collects: true},
	ThrowClassCast:         {Name: "ThrowClassCast", Signature: "WW:V", Args: "object, class", Throws: true, Collects: true},
	ThrowArrayStore:        {Name: "ThrowArrayStore", Signature: "W:V", Args: "object", Throws: true, Collects: true},
	ThrowStackOverflow:     {Name: "ThrowStackOverflow", Signature: ":V", Throws: true, Collects: true},
	Throw:                  {Name: "Throw", Signature: "W:V", Args: "exception", Throws: true, Collects: true},
	MonitorEnter:           {Name: "MonitorEnter", Signature: "W:V", Args: "object", Throws: true, Collects: true},
	MonitorExit:            {Name: "MonitorExit", Signature: "W:V", Args: "object", Throws: true, Collects: true},
	SyncPointFull:          {Name: "SyncPointFull", Signature: ":V", Preserves: true, Throws: true, Collects: true},
	CallFromCompiled:       {Name: "CallFromCompiled", Signature: ":W", Throws: true, Collects: true},

	AllocSlow:          {Name: "AllocSlow", Signature: "II:W", Args: "class id, length", Preserves: true, Throws: true, Collects: true},
	WriteBarrier:       {Name: "WriteBarrier", Signature: "WW:V", Args: "holder, slot", Preserves: true},
	SubtypeSlow:        {Name: "SubtypeSlow", Signature: "II:I", Args: "class id, supertype id", Preserves: true},
	TryArrayCopy:       {Name: "TryArrayCopy", Signature: "WIWII:I", Args: "source, from, target, to, length"},
	Deoptimize:         {Name: "Deoptimize", Signature: ":V", Preserves: true, Throws: true, Collects: true},
	DeoptimizeOnReturn: {Name: "DeoptimizeOnReturn", Signature: ":V", Preserves: true, Throws: true, Collects: true},
	CallUnlinked:       {Name: "CallUnlinked", Signature: ":W", Throws: true, Collects: true},
}
