#include "funcdata.h"
#include "go_asm.h"
#include "textflag.h"

// enter is the code of every closure from makeDirect. Go calls it by the register convention, not as assembly is usually
// called. It must not grow the stack, since nothing would then keep its arguments alive.
//
// Its frame has the arguments of hold, and then the Registers.
#define POINTERS 40
#define KEPT 112
#define FLOATS (KEPT+frame_registers+Registers_Floats)
#define INTS (KEPT+frame_registers+Registers_Ints)

#define SAVE(n, reg) \
	MOVD reg, (INTS+8*n)(RSP) \
	MOVD (closure_masks+8*n)(R26), R19 \
	AND  R19, reg \
	MOVD reg, (POINTERS+8*n)(RSP)

// MOVE does one of the lists of the gathering in R0.
#define MOVE(list, source, target, loop, end) \
	MOVD (list+moves_count)(R0), R4 \
	ADD  $(list+moves_list), R0, R5 \
	CBZ  R4, end \
loop: \
	SUB  $1, R4 \
	ADD  R4<<3, R5, R6 \
	LDPW (R6), (R6, R7) \
	MOVD (source)(R6), R6 \
	MOVD R6, (target)(R7) \
	CBNZ R4, loop \
end:

TEXT enter<>(SB), NOSPLIT|NEEDCTXT, $440-0
	NO_LOCAL_POINTERS
	SAVE(0, R0)
	SAVE(1, R1)
	SAVE(2, R2)
	SAVE(3, R3)
	SAVE(4, R4)
	SAVE(5, R5)
	SAVE(6, R6)
	SAVE(7, R7)
	SAVE(8, R8)
	FMOVD F0, (FLOATS+8*0)(RSP)
	FMOVD F1, (FLOATS+8*1)(RSP)
	FMOVD F2, (FLOATS+8*2)(RSP)
	FMOVD F3, (FLOATS+8*3)(RSP)
	FMOVD F4, (FLOATS+8*4)(RSP)
	FMOVD F5, (FLOATS+8*5)(RSP)
	FMOVD F6, (FLOATS+8*6)(RSP)
	FMOVD F7, (FLOATS+8*7)(RSP)
	MOVD closure_gathering(R26), R0
	CBNZ R0, gather

gathered:
	MOVD ZR, KEPT(RSP)
	ADD  $FLOATS, RSP, R0
	MOVD R26, 8(RSP)
	MOVD R0, 16(RSP)
	STP  (ZR, ZR), 24(RSP)
	CALL ·hold(SB)

	MOVD (INTS+8*0)(RSP), R0
	MOVD (INTS+8*1)(RSP), R1
	MOVD (INTS+8*2)(RSP), R2
	MOVD (INTS+8*3)(RSP), R3
	MOVD (INTS+8*4)(RSP), R4
	MOVD (INTS+8*5)(RSP), R5
	MOVD (INTS+8*6)(RSP), R6
	MOVD (INTS+8*7)(RSP), R7
	MOVD (INTS+8*8)(RSP), R8
	FMOVD (FLOATS+8*0)(RSP), F0
	FMOVD (FLOATS+8*1)(RSP), F1
	FMOVD (FLOATS+8*2)(RSP), F2
	FMOVD (FLOATS+8*3)(RSP), F3
	FMOVD (FLOATS+8*4)(RSP), F4
	FMOVD (FLOATS+8*5)(RSP), F5
	FMOVD (FLOATS+8*6)(RSP), F6
	FMOVD (FLOATS+8*7)(RSP), F7
	RET

gather:
	ADD  $INTS, RSP, R1
	STP  (R9, R10), (8*9)(R1)
	STP  (R11, R12), (8*11)(R1)
	STP  (R13, R14), (8*13)(R1)
	MOVD R15, (8*15)(R1)
	MOVD $stack+0(FP), R2
	ADD  $POINTERS, RSP, R3
	MOVE(gathering_registers, R1, R1, register, inOrder)
	MOVE(gathering_stack, R2, R1, word, complete)
	MOVE(gathering_pointers, R1, R3, pointer, moved)
	JMP  gathered

// The body is called by the register convention, and may spill its arguments into this frame.
TEXT ·hold(SB), NOSPLIT, $32-112
	NO_LOCAL_POINTERS
	MOVD c+0(FP), R26
	MOVD closure_body(R26), R26
	MOVD r+8(FP), R0
	MOVD ZR, R1
	MOVD (R26), R2
	CALL (R2)
	CBNZ R0, failed

done:
	MOVD c+0(FP), R2
	MOVD closure_errorAt(R2), R2
	MOVD r+8(FP), R3
	ADD  R2<<3, R3
	STP  (R0, R1), Registers_Ints(R3)
	RET

failed:
	MOVD R0, err_itable+16(FP)
	MOVD R1, err_data+24(FP)
	MOVD c+0(FP), R2
	MOVD r+8(FP), R3
	STP  (R2, R3), 8(RSP)
	STP  (R0, R1), 24(RSP)
	CALL ·fail(SB)
	MOVD err_itable+16(FP), R0
	MOVD err_data+24(FP), R1
	JMP  done

TEXT ·entryAddress(SB), NOSPLIT, $0-8
	MOVD $enter<>(SB), R0
	MOVD R0, ret+0(FP)
	RET
