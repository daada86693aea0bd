#include "textflag.h"

#define FOLD(offset, Z) \
	VPCLMULQDQ $0x00, Z4, Z, Z5; \
	VPCLMULQDQ $0x11, Z4, Z, Z;  \
	VPTERNLOGQ $0x96, offset(SI), Z5, Z

TEXT ·fold(SB), NOSPLIT, $0-48
	MOVQ            rest+0(FP), DI
	MOVL            register+8(FP), AX
	MOVQ            blocks_base+16(FP), SI
	MOVQ            blocks_len+24(FP), CX
	MOVQ            factors+40(FP), DX
	VBROADCASTI32X4 (DX), Z4
	VMOVD           AX, X0
	VPXORQ          0(SI), Z0, Z0
	VMOVDQU64       64(SI), Z1
	VMOVDQU64       128(SI), Z2
	VMOVDQU64       192(SI), Z3
	LEAQ            -256(SI)(CX*1), CX

next:
	ADDQ $256, SI
	FOLD(0, Z0)
	FOLD(64, Z1)
	FOLD(128, Z2)
	FOLD(192, Z3)
	CMPQ SI, CX
	JNE  next

	VMOVDQU64 Z0, 0(DI)
	VMOVDQU64 Z1, 64(DI)
	VMOVDQU64 Z2, 128(DI)
	VMOVDQU64 Z3, 192(DI)
	VZEROUPPER
	RET
