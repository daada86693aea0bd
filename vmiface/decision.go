package vmiface

// A Decision is what a compiler made of a call. An instruction has several if it tests for several receivers.
type Decision struct {
	// At is the call instruction. Depth is 0 in the method that was asked for, 1 in what that inlined, and so on.
	At      Position
	Depth   int
	Callee  *Method
	Outcome Outcome
	// Reason is for people. HotSpot's words, such as "too big" or "inlining too deep", let JITWatch make suggestions.
	Reason string
	// Count is how often the profile has seen the call.
	Count int
}

// An Outcome is the way in which code makes a call.
type Outcome uint8

// The outcomes.
const (
	// Called: the code calls Callee itself.
	Called Outcome = iota
	// Dispatched: the code calls what the receiver's class has for Callee.
	Dispatched
	// Inlined: the code has a copy of Callee's body. The decisions in that copy come next.
	Inlined
	// Intrinsic: the compiler knows what Callee does, and has its own code for that.
	Intrinsic
)
