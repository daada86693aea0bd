#include "go_asm.h"
#include "textflag.h"

#define EACH_REG(do) \
	do(0, R0); do(1, R1); do(2, R2); do(3, R3); do(4, R4); do(5, R5); \
	do(6, R6); do(7, R7); do(8, R8); do(9, R9); do(10, R10); do(11, R11); \
	do(12, R12); do(13, R13); do(14, R14); do(15, R15); do(16, R19); do(17, R20); \
	do(18, R21); do(19, R22); do(20, R23); do(21, R24);

#define EACH_FREG(do) \
	do(0, F0); do(1, F1); do(2, F2); do(3, F3); do(4, F4); do(5, F5); do(6, F6); do(7, F7); \
	do(8, F8); do(9, F9); do(10, F10); do(11, F11); do(12, F12); do(13, F13); do(14, F14); do(15, F15); \
	do(16, F16); do(17, F17); do(18, F18); do(19, F19); do(20, F20); do(21, F21); do(22, F22); do(23, F23); \
	do(24, F24); do(25, F25); do(26, F26); do(27, F27); do(28, F28); do(29, F29); do(30, F30);

#define LOAD(i, r) MOVD (State_Regs+8*i)(R26), r
#define STORE(i, r) MOVD r, (State_Regs+8*i)(R26)
#define FLOAD(i, r) FMOVQ (State_FRegs+16*i)(R26), r
#define FSTORE(i, r) FMOVQ r, (State_FRegs+16*i)(R26)

TEXT ·run(SB), NOSPLIT|NOFRAME, $0-8
	MOVD s+0(FP), R26
	MOVD RSP, R16
	MOVD R16, State_goSP(R26)
	MOVD R30, State_goLink(R26)
	MOVD $exit<>(SB), R16
	MOVD R16, State_exit(R26)
	EACH_REG(LOAD)
	EACH_FREG(FLOAD)
	MOVD State_Tmp(R26), R25
	MOVD State_SP(R26), R16
	MOVD R16, RSP
	MOVD State_entry(R26), R16
	JMP  (R16)

TEXT exit<>(SB), NOSPLIT|NOFRAME, $0-0
	EACH_REG(STORE)
	EACH_FREG(FSTORE)
	MOVD R25, State_Tmp(R26)
	MOVD RSP, R16
	MOVD R16, State_SP(R26)
	MOVD State_goSP(R26), R16
	MOVD R16, RSP
	MOVD State_goLink(R26), R30
	RET
