#include "go_asm.h"
#include "textflag.h"

#define EACH_REG(do) \
	do(0, AX); do(1, BX); do(2, CX); do(3, DX); do(4, SI); do(5, DI); \
	do(6, R8); do(7, R9); do(8, R10); do(9, R12); do(10, R13);

#define EACH_FREG(do) \
	do(0, X0); do(1, X1); do(2, X2); do(3, X3); do(4, X4); do(5, X5); do(6, X6); do(7, X7); \
	do(8, X8); do(9, X9); do(10, X10); do(11, X11); do(12, X12); do(13, X13); do(14, X14);

#define LOAD(i, r) MOVQ (State_Regs+8*i)(R15), r
#define STORE(i, r) MOVQ r, (State_Regs+8*i)(R15)
#define FLOAD(i, r) MOVUPS (State_FRegs+16*i)(R15), r
#define FSTORE(i, r) MOVUPS r, (State_FRegs+16*i)(R15)

TEXT ·run(SB), NOSPLIT|NOFRAME, $0-8
	MOVQ s+0(FP), R15
	MOVQ SP, State_goSP(R15)
	MOVQ BP, State_goFrame(R15)
	LEAQ exit<>(SB), AX
	MOVQ AX, State_exit(R15)
	EACH_REG(LOAD)
	LOAD(11, BP)
	EACH_FREG(FLOAD)
	MOVQ State_Tmp(R15), R11
	MOVQ State_SP(R15), SP
	JMP  State_entry(R15)

TEXT exit<>(SB), NOSPLIT|NOFRAME, $0-0
	EACH_REG(STORE)
	MOVQ BP, (State_Regs+8*11)(R15) // spelled out, so that vet sees it saved
	EACH_FREG(FSTORE)
	MOVQ R11, State_Tmp(R15)
	MOVQ SP, State_SP(R15)
	MOVQ State_goSP(R15), SP
	MOVQ State_goFrame(R15), BP
	RET
