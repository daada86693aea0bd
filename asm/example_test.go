package asm_test

import (
	"fmt"
	"log"

	"github.com/jitvm/jitvm/asm"
)

// One function, which sums the R2 32-bit numbers at R1 into R0, assembled for both targets.
func Example() {
	for _, arch := range []asm.Arch{asm.AMD64, asm.ARM64} {
		a := asm.New(arch)
		loop, test := a.NewLabel(), a.NewLabel()
		a.Mov(asm.W32, asm.R0, asm.Imm(0))
		a.Jump(test)
		a.Bind(loop)
		a.Sub(asm.W32, asm.R2, asm.R2, asm.Imm(1))
		a.Add(asm.W32, asm.R0, asm.R0, asm.Mem{Base: asm.R1, Index: asm.R2, Shift: 2})
		a.Bind(test)
		a.Branch(asm.W32, asm.Ne, asm.R2, asm.Imm(0), loop)
		a.Ret()

		code, err := a.Finish()
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(arch)
		for _, line := range code.Disassemble(0) {
			fmt.Printf("%02x  %-8x  %s\n", line.Offset, line.Bytes, line.Text)
		}
	}
	// Output:
	// amd64
	// 00  31c0      xor eax, eax
	// 02  eb06      jmp +0xa
	// 04  83e901    sub ecx, 0x1
	// 07  03048b    add eax, dword ptr [rbx+4*rcx]
	// 0a  85c9      test ecx, ecx
	// 0c  75f6      jnz +0x4
	// 0e  c3        ret
	// arm64
	// 00  000080d2  mov x0, #0x0
	// 04  04000014  b +0x14
	// 08  42040051  sub w2, w2, #0x1
	// 0c  317862b8  ldr w17, [x1,x2,lsl #2]
	// 10  0000110b  add w0, w0, w17
	// 14  a2ffff35  cbnz w2, +0x8
	// 18  c0035fd6  ret
}

func ExampleAssembler_Finish() {
	a := asm.New(asm.AMD64)
	a.Add(asm.W32, asm.R0, asm.R0, asm.Imm(1<<40))
	a.Ret()
	_, err := a.Finish()
	fmt.Println(err)
	// Output: asm: Add: immediate 0x10000000000 does not fit in 32 bits
}
