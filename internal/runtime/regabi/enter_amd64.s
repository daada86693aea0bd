#include "funcdata.h"
#include "go_asm.h"
#include "textflag.h"

// enter is the code of every closure from makeDirect. Go calls it by the register convention, not as assembly is usually
// called. It must not grow the stack, since nothing would then keep its arguments alive.
//
// Its frame has the arguments of hold, and then the Registers.
#define POINTERS 32
#define KEPT 104
#define FLOATS (KEPT+frame_registers+Registers_Floats)
#define INTS (KEPT+frame_registers+Registers_Ints)

#define SAVE(n, reg) \
	MOVQ reg, (INTS+8*n)(SP) \
	ANDQ (closure_masks+8*n)(DX), reg \
	MOVQ reg, (POINTERS+8*n)(SP)

// MOVE does one of the lists of the gathering in R9.
#define MOVE(list, source, target, loop, end) \
	MOVQ  (list+moves_count)(R9), CX \
	TESTQ CX, CX \
	JEQ   end \
loop: \
	MOVL  (list+moves_list+move_from-8)(R9)(CX*8), AX \
	MOVL  (list+moves_list+move_to-8)(R9)(CX*8), BX \
	MOVQ  (source)(AX*1), AX \
	MOVQ  AX, (target)(BX*1) \
	DECQ  CX \
	JNE   loop \
end:

TEXT enter<>(SB), NOSPLIT|NEEDCTXT, $432-0
	NO_LOCAL_POINTERS
	SAVE(0, AX)
	SAVE(1, BX)
	SAVE(2, CX)
	SAVE(3, DI)
	SAVE(4, SI)
	SAVE(5, R8)
	SAVE(6, R9)
	SAVE(7, R10)
	SAVE(8, R11)
	CMPB closure_hasFloats(DX), $0
	JEQ  saved
	MOVSD X0, (FLOATS+8*0)(SP)
	MOVSD X1, (FLOATS+8*1)(SP)
	MOVSD X2, (FLOATS+8*2)(SP)
	MOVSD X3, (FLOATS+8*3)(SP)
	MOVSD X4, (FLOATS+8*4)(SP)
	MOVSD X5, (FLOATS+8*5)(SP)
	MOVSD X6, (FLOATS+8*6)(SP)
	MOVSD X7, (FLOATS+8*7)(SP)

saved:
	CMPQ closure_gathering(DX), $0
	JNE  gather

gathered:
	MOVQ $0, KEPT(SP)
	LEAQ FLOATS(SP), AX
	MOVQ DX, 0(SP)
	MOVQ AX, 8(SP)
	MOVUPS X15, 16(SP)
	CALL ·hold(SB)

	MOVQ (INTS+8*0)(SP), AX
	MOVQ (INTS+8*1)(SP), BX
	MOVQ (INTS+8*2)(SP), CX
	MOVQ (INTS+8*3)(SP), DI
	MOVSD (FLOATS+8*0)(SP), X0
	MOVQ 0(SP), DX
	CMPB closure_hasFewResults(DX), $0
	JNE  done
	MOVQ (INTS+8*4)(SP), SI
	MOVQ (INTS+8*5)(SP), R8
	MOVQ (INTS+8*6)(SP), R9
	MOVQ (INTS+8*7)(SP), R10
	MOVQ (INTS+8*8)(SP), R11
	MOVSD (FLOATS+8*1)(SP), X1
	MOVSD (FLOATS+8*2)(SP), X2
	MOVSD (FLOATS+8*3)(SP), X3
	MOVSD (FLOATS+8*4)(SP), X4
	MOVSD (FLOATS+8*5)(SP), X5
	MOVSD (FLOATS+8*6)(SP), X6
	MOVSD (FLOATS+8*7)(SP), X7

done:
	RET // the body has left R14 and X15 as the convention wants them

gather:
	MOVQ closure_gathering(DX), R9
	LEAQ INTS(SP), DI
	LEAQ stack+0(FP), SI
	LEAQ POINTERS(SP), R8
	MOVE(gathering_registers, DI, DI, register, inOrder)
	MOVE(gathering_stack, SI, DI, word, complete)
	MOVE(gathering_pointers, DI, R8, pointer, moved)
	JMP  gathered

// The body is called by the register convention, and may spill its arguments into this frame.
TEXT ·hold(SB), NOSPLIT, $32-112
	NO_LOCAL_POINTERS
	MOVQ  c+0(FP), DX
	MOVQ  closure_body(DX), DX
	MOVQ  r+8(FP), AX
	XORL  BX, BX
	MOVQ  (DX), CX
	CALL  CX
	TESTQ AX, AX
	JNZ   failed

done:
	MOVQ c+0(FP), DX
	MOVQ closure_errorAt(DX), CX
	MOVQ r+8(FP), DX
	MOVQ AX, Registers_Ints(DX)(CX*8)
	MOVQ BX, (Registers_Ints+8)(DX)(CX*8)
	RET

failed:
	MOVQ AX, err_itable+16(FP)
	MOVQ BX, err_data+24(FP)
	MOVQ c+0(FP), CX
	MOVQ r+8(FP), DX
	MOVQ CX, 0(SP)
	MOVQ DX, 8(SP)
	MOVQ AX, 16(SP)
	MOVQ BX, 24(SP)
	CALL ·fail(SB)
	MOVQ err_itable+16(FP), AX
	MOVQ err_data+24(FP), BX
	JMP  done

TEXT ·entryAddress(SB), NOSPLIT, $0-8
	LEAQ enter<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET
