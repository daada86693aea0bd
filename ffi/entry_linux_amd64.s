#include "go_asm.h"
#include "funcdata.h"
#include "textflag.h"

// The block lies above the arguments of the calls that an entry makes.
#define BLOCK 24
#define FRAME 296

#define EACH_INT(do) \
	do(0, AX); do(1, BX); do(2, CX); do(3, DI); do(4, SI); \
	do(5, R8); do(6, R9); do(7, R10); do(8, R11)

#define EACH_FLOAT(do) \
	do(0, X0); do(1, X1); do(2, X2); do(3, X3); do(4, X4); \
	do(5, X5); do(6, X6); do(7, X7); do(8, X8); do(9, X9); \
	do(10, X10); do(11, X11); do(12, X12); do(13, X13); do(14, X14)

#define SAVE_INT(i, r) MOVQ r, (BLOCK+block_ints+8*i)(SP)
#define LOAD_INT(i, r) MOVQ (BLOCK+block_ints+8*i)(SP), r
#define SAVE_FLOAT(i, r) MOVSD r, (BLOCK+block_floats+8*i)(SP)
#define LOAD_FLOAT(i, r) MOVSD (BLOCK+block_floats+8*i)(SP), r

// ENTER fills the block from the closure in DX, and leaves its address in AX.
#define ENTER \
	NO_LOCAL_POINTERS; \
	EACH_INT(SAVE_INT); \
	CMPB binding_usesFloats(DX), $0; \
	JEQ  saved; \
	EACH_FLOAT(SAVE_FLOAT); \
saved: \
	MOVQ binding_function(DX), AX; \
	MOVQ AX, (BLOCK+block_function)(SP); \
	MOVB binding_usesFloats(DX), AX; \
	MOVB AX, (BLOCK+block_usesFloats)(SP); \
	LEAQ BLOCK(SP), AX

// Go's convention wants X15 to be zero.
#define LEAVE \
	EACH_INT(LOAD_INT); \
	CMPB (BLOCK+block_usesFloats)(SP), $0; \
	JEQ  loaded; \
	EACH_FLOAT(LOAD_FLOAT); \
loaded: \
	XORPS X15, X15; \
	RET

TEXT dispatching<>(SB), NOSPLIT|WRAPPER, $FRAME-0
	ENTER
	MOVQ AX, 0(SP)
	MOVQ DX, 8(SP)
	CALL ·dispatch(SB)
	LEAVE

TEXT direct<>(SB), NOSPLIT|WRAPPER, $FRAME-0
	ENTER
	MOVQ AX, DI
	MOVQ binding_stub(DX), SI
	MOVQ binding_leafEntry(DX), AX
	CALL AX
	LEAVE

TEXT short<>(SB), NOSPLIT|WRAPPER, $FRAME-0
	NO_LOCAL_POINTERS
	SAVE_INT(0, AX); SAVE_INT(1, BX); SAVE_INT(2, CX); SAVE_INT(3, DI)
	MOVQ  binding_function(DX), AX
	MOVQ  AX, (BLOCK+block_function)(SP)
	LEAQ  BLOCK(SP), DI
	MOVQ  binding_stub(DX), SI
	MOVQ  binding_leafEntry(DX), AX
	CALL  AX
	LOAD_INT(0, AX)
	XORPS X15, X15
	RET

TEXT probing<>(SB), NOSPLIT|WRAPPER, $FRAME-0
	NO_LOCAL_POINTERS
	EACH_INT(SAVE_INT)
	EACH_FLOAT(SAVE_FLOAT)
	MOVQ DX, (BLOCK+block_function)(SP)
	LEAQ BLOCK(SP), AX
	MOVQ AX, 0(SP)
	CALL ·copyProbe(SB)
	RET

TEXT ·probingEntry(SB), NOSPLIT, $0-8
	LEAQ probing<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET

// Above the frame lie the frame pointer and the return address.
TEXT ·entries(SB), NOSPLIT, $0-32
	LEAQ dispatching<>(SB), AX
	MOVQ AX, dispatching+0(FP)
	LEAQ direct<>(SB), AX
	MOVQ AX, direct+8(FP)
	LEAQ short<>(SB), AX
	MOVQ AX, short+16(FP)
	MOVQ $(FRAME+16-BLOCK), stackArguments+24(FP)
	RET
