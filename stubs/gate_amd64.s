#include "funcdata.h"

// The registers are asm.Thread, asm.G, MethodReg, SlotsReg and stubReg.
TEXT ·call(SB), 0, $16-48
	NO_LOCAL_POINTERS
	MOVQ thread+8(FP), R15
	MOVQ (TLS), R14
	MOVQ method+32(FP), R8
	MOVQ slots+40(FP), R9
	MOVQ stub+24(FP), R10
	MOVQ enter+16(FP), AX
	CALL AX

	// Both the last return and each upcall arrive here.
	TESTL AX, AX
	JNZ   upcall
	RET

upcall:
	MOVQ c+0(FP), AX
	MOVQ AX, 0(SP)
	CALL ·serve(SB)
	MOVQ 8(SP), AX
	MOVQ thread+8(FP), R15
	MOVQ (TLS), R14
	JMP  AX
