#include "textflag.h"

// REUSE takes the four entities that end at from(SI), backwards, and gives them the
// locations in Y2, which it moves on.
#define REUSE(from, to) \
	VPERMQ       $0x1b, (from-24)(SI), Y0; \
	MOVL         from(SI), R8; \
	MOVL         (from-8)(SI), R9; \
	MOVL         (from-16)(SI), R10; \
	MOVL         (from-24)(SI), R11; \
	VMOVDQU      Y0, to(DI); \
	VPADDQ       Y2, Y0, Y0; \
	VPADDQ       Y3, Y2, Y2; \
	VEXTRACTI128 $1, Y0, X1; \
	VMOVQ        X0, (BX)(R8*8); \
	VMOVHPS      X0, (BX)(R9*8); \
	VMOVQ        X1, (BX)(R10*8); \
	VMOVHPS      X1, (BX)(R11*8)

DATA steps<>+0(SB)/8, $0
DATA steps<>+8(SB)/8, $1
DATA steps<>+16(SB)/8, $2
DATA steps<>+24(SB)/8, $3
DATA steps<>+32(SB)/8, $4
GLOBL steps<>(SB), RODATA|NOPTR, $40

// func reuseIDsAVX2(entities, lastFree *Entity, records *record, location uint64, n int)
TEXT ·reuseIDsAVX2(SB), NOSPLIT, $0-40
	MOVQ         entities+0(FP), DI
	MOVQ         lastFree+8(FP), SI
	MOVQ         records+16(FP), BX
	MOVQ         location+24(FP), X2
	MOVQ         n+32(FP), CX
	VPBROADCASTQ X2, Y2
	VPADDQ       steps<>(SB), Y2, Y2
	VPBROADCASTQ steps<>+32(SB), Y3

eight:
	REUSE(0, 0)
	REUSE(-32, 32)
	SUBQ $64, SI
	ADDQ $64, DI
	SUBQ $8, CX
	JNE  eight
	VZEROUPPER
	RET
