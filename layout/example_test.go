package layout_test

import (
	"fmt"
	"log"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/layout"
)

// Loading the element R1 of the int array in R0, after a bounds check.
func Example() {
	a := asm.New(asm.AMD64)
	outside := a.NewLabel()
	a.Branch(asm.W32, asm.AboveEq, asm.R1, asm.At(asm.R0, layout.ArrayLength), outside)
	a.Load(asm.U32, asm.R0, asm.Mem{Base: asm.R0, Index: asm.R1, Shift: 2, Disp: layout.ArrayElements})
	a.Bind(outside)
	code, err := a.Finish()
	if err != nil {
		log.Fatal(err)
	}
	for _, line := range code.Disassemble(0) {
		fmt.Println(line.Text)
	}
	// Output:
	// cmp ebx, dword ptr [rax+0x8]
	// jnb +0x9
	// mov eax, dword ptr [rax+4*rbx+0x10]
}
