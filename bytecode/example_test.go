package bytecode_test

import (
	"fmt"
	"log"

	"github.com/jitvm/jitvm/bytecode"
)

// The code of "return x < 0 ? -x : x". Short forms such as iload_0 come back as the general instruction.
func ExampleDecode() {
	instrs, err := bytecode.Decode([]byte{0x1a, 0x9c, 0, 6, 0x1a, 0x74, 0xac, 0x1a, 0xac})
	if err != nil {
		log.Fatal(err)
	}
	for _, in := range instrs {
		fmt.Println(in.PC, in)
	}
	// Output:
	// 0 iload 0
	// 1 ifge 7
	// 4 iload 0
	// 5 ineg
	// 6 ireturn
	// 7 iload 0
	// 8 ireturn
}
