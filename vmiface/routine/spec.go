package routine

import (
	"fmt"

	"github.com/jitvm/jitvm/stubs"
)

// A Spec describes a routine.
type Spec struct {
	Name string
	// Original is the name in JamaicaVM's interface, if the routine is there.
	Original string
	// Signature places the arguments and the result as for a method. Args names the arguments.
	Signature stubs.Signature
	Args      string
	// Leaf marks machine code that reaches Go only to raise an exception or to refill a buffer.
	Leaf bool
	// Preserves marks a routine that keeps every register but asm.Tmp. Its arguments are in the thread's argument
	// words, and its result is in the first of those. Any other routine clobbers all registers.
	Preserves bool
	// Throws says that the routine may end in an exception or an abort, and Collects that the collector may run before
	// it returns. With either, the caller's frame may be walked.
	Throws, Collects bool
	Meaning          string
}

// Spec describes the routine, which must be one. The caller must not change the result.
func (id ID) Spec() *Spec { return &specs[id] }

func (id ID) String() string {
	if id >= Count {
		return fmt.Sprintf("routine(%d)", uint8(id))
	}
	return specs[id].Name
}

type traits uint8

const (
	leaf traits = 1 << iota
	preserves
	throws
	collects
)

// row makes an entry of the table. original lacks the prefix that all original names share.
func row(name, original string, signature stubs.Signature, args string, t traits, meaning string) Spec {
	if original != "" {
		original = "nativeRoutine" + original
	}
	return Spec{
		Name: name, Original: original, Signature: signature, Args: args, Meaning: meaning,
		Leaf: t&leaf != 0, Preserves: t&preserves != 0, Throws: t&throws != 0, Collects: t&collects != 0,
	}
}
