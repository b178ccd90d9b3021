#include "textflag.h"

// NODE writes one node from the running addresses in acc, which step by Y1.
#define NODE(entity, acc, dst) \
	VPBROADCASTQ entity(SI), Y3; \
	VBLENDVPD    Y2, Y3, acc, Y3; \
	VMOVDQU      Y3, dst; \
	VPADDQ       Y1, acc, acc

// func writeNodesAVX2(dst unsafe.Pointer, size uintptr, words *lanes, entities *Entity, n int)
TEXT ·writeNodesAVX2(SB), NOSPLIT, $0-40
	MOVQ    dst+0(FP), DI
	MOVQ    size+8(FP), DX
	MOVQ    words+16(FP), AX
	MOVQ    entities+24(FP), SI
	MOVQ    n+32(FP), CX
	VMOVDQU (AX), Y0
	VMOVDQU 32(AX), Y1
	VMOVDQU 64(AX), Y2
	LEAQ    (DX)(DX*2), BX

	// Four nodes a turn, each with its own sum so that none waits for another.
	VPADDQ Y1, Y0, Y4
	VPADDQ Y1, Y4, Y5
	VPADDQ Y1, Y5, Y6
	VPSLLQ $2, Y1, Y1
	SUBQ   $4, CX
	JLT    rest

four:
	NODE(0, Y0, (DI))
	NODE(8, Y4, (DI)(DX*1))
	NODE(16, Y5, (DI)(DX*2))
	NODE(24, Y6, (DI)(BX*1))
	LEAQ (DI)(DX*4), DI
	ADDQ $32, SI
	SUBQ $4, CX
	JGE  four

rest:
	VMOVDQU 32(AX), Y1
	ADDQ    $4, CX
	JEQ     done

one:
	NODE(0, Y0, (DI))
	ADDQ DX, DI
	ADDQ $8, SI
	DECQ CX
	JNE  one

done:
	VMOVDQU Y0, (AX)
	VZEROUPPER
	RET
