package routine_test

import (
	"fmt"

	"github.com/jitvm/jitvm/vmiface/routine"
)

// A compiler asks where a routine wants its arguments, and whether the call needs a description of the frame.
func ExampleID_Spec() {
	spec := routine.GetArrayDouble.Spec()
	fmt.Printf("%s(%s), throws: %v\n", spec.Name, spec.Args, spec.Throws)
	args, _ := spec.Signature.Args()
	for _, arg := range args {
		fmt.Println(arg.Reg)
	}
	// Output:
	// GetArrayDouble(array, index), throws: true
	// R0
	// R1
}
