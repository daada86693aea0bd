#include "go_asm.h"
#include "funcdata.h"
#include "textflag.h"

// The block lies above the link register and the arguments of the calls that an entry makes.
#define BLOCK 32
#define FRAME 304

#define EACH_INT(do) \
	do(0, R0, R1); do(2, R2, R3); do(4, R4, R5); do(6, R6, R7); do(8, R8, R9); \
	do(10, R10, R11); do(12, R12, R13); do(14, R14, R15)

#define EACH_FLOAT(do) \
	do(0, F0, F1); do(2, F2, F3); do(4, F4, F5); do(6, F6, F7); do(8, F8, F9); \
	do(10, F10, F11); do(12, F12, F13); do(14, F14, F15)

#define SAVE_INT(i, a, b) STP (a, b), (BLOCK+block_ints+8*i)(RSP)
#define LOAD_INT(i, a, b) LDP (BLOCK+block_ints+8*i)(RSP), (a, b)
#define SAVE_FLOAT(i, a, b) FSTPD (a, b), (BLOCK+block_floats+8*i)(RSP)
#define LOAD_FLOAT(i, a, b) FLDPD (BLOCK+block_floats+8*i)(RSP), (a, b)

// ENTER fills the block from the closure in R26, and leaves its address in R0.
#define ENTER \
	NO_LOCAL_POINTERS; \
	EACH_INT(SAVE_INT); \
	MOVBU binding_usesFloats(R26), R0; \
	MOVB  R0, (BLOCK+block_usesFloats)(RSP); \
	CBZ   R0, saved; \
	EACH_FLOAT(SAVE_FLOAT); \
saved: \
	MOVD binding_function(R26), R0; \
	MOVD R0, (BLOCK+block_function)(RSP); \
	ADD  $BLOCK, RSP, R0

#define LEAVE \
	MOVBU (BLOCK+block_usesFloats)(RSP), R0; \
	CBZ   R0, loaded; \
	EACH_FLOAT(LOAD_FLOAT); \
loaded: \
	EACH_INT(LOAD_INT); \
	RET

TEXT dispatching<>(SB), NOSPLIT|WRAPPER, $FRAME-0
	ENTER
	STP  (R0, R26), 8(RSP)
	CALL ·dispatch(SB)
	LEAVE

TEXT direct<>(SB), NOSPLIT|WRAPPER, $FRAME-0
	ENTER
	MOVD binding_stub(R26), R1
	MOVD binding_leafEntry(R26), R2
	CALL (R2)
	LEAVE

TEXT short<>(SB), NOSPLIT|WRAPPER, $FRAME-0
	NO_LOCAL_POINTERS
	SAVE_INT(0, R0, R1); SAVE_INT(2, R2, R3)
	MOVD binding_function(R26), R0
	MOVD R0, (BLOCK+block_function)(RSP)
	ADD  $BLOCK, RSP, R0
	MOVD binding_stub(R26), R1
	MOVD binding_leafEntry(R26), R2
	CALL (R2)
	MOVD (BLOCK+block_ints)(RSP), R0
	RET

TEXT probing<>(SB), NOSPLIT|WRAPPER, $FRAME-0
	NO_LOCAL_POINTERS
	EACH_INT(SAVE_INT)
	EACH_FLOAT(SAVE_FLOAT)
	MOVD R26, (BLOCK+block_function)(RSP)
	ADD  $BLOCK, RSP, R0
	MOVD R0, 8(RSP)
	CALL ·copyProbe(SB)
	RET

TEXT ·probingEntry(SB), NOSPLIT, $0-8
	MOVD $probing<>(SB), R0
	MOVD R0, ret+0(FP)
	RET

// The assembler adds 16 bytes to the frame, and the caller's link register lies below its arguments.
TEXT ·entries(SB), NOSPLIT, $0-32
	MOVD $dispatching<>(SB), R0
	MOVD R0, dispatching+0(FP)
	MOVD $direct<>(SB), R0
	MOVD R0, direct+8(FP)
	MOVD $short<>(SB), R0
	MOVD R0, short+16(FP)
	MOVD $(FRAME+16+8-BLOCK), R0
	MOVD R0, stackArguments+24(FP)
	RET
