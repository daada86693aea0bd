#include "textflag.h"

TEXT ·cpuid(SB), NOSPLIT, $0-16
	MOVL  leaf+0(FP), AX
	XORL  CX, CX
	CPUID
	MOVL  AX, eax+8(FP)
	MOVL  BX, ebx+12(FP)
	RET
