#include "funcdata.h"

// The registers are asm.Thread, MethodReg, SlotsReg and stubReg.
TEXT ·call(SB), 0, $16-48
	NO_LOCAL_POINTERS
	MOVD thread+8(FP), R26
	MOVD method+32(FP), R6
	MOVD slots+40(FP), R7
	MOVD stub+24(FP), R8
	MOVD enter+16(FP), R0
	CALL (R0)

	// Both the last return and each upcall arrive here.
	CBNZ R0, upcall
	RET

upcall:
	MOVD c+0(FP), R0
	MOVD R0, 8(RSP)
	CALL ·serve(SB)
	MOVD 16(RSP), R0
	MOVD thread+8(FP), R26
	JMP  (R0)
