#include "go_asm.h"
#include "textflag.h"

#define LESS $0x11

// func sweepAVX2(c *sweepColumns, from int, out []Pair, setBits *[256][8]uint8) (next, found int)
//
// AX is the box, BX the first of the eight that it is tested against, and CX
// the end of its tests. DI is where the next pair goes.
TEXT ·sweepAVX2(SB), NOSPLIT, $16-64
	MOVQ c+0(FP), DX
	MOVQ sweepColumns_minX(DX), R8
	MOVQ sweepColumns_minY(DX), R9
	MOVQ sweepColumns_maxX(DX), R10
	MOVQ sweepColumns_maxY(DX), R11
	MOVQ sweepColumns_members(DX), R12
	MOVQ sweepColumns_ends(DX), R13
	MOVQ (sweepColumns_ends+8)(DX), CX
	MOVQ CX, boxes-8(SP)
	MOVQ from+8(FP), AX
	MOVQ out_base+16(FP), DI
	MOVQ out_len+24(FP), CX
	LEAQ (-8*const_sweepLanes)(DI)(CX*8), CX
	MOVQ CX, limit-16(SP)
	MOVQ setBits+40(FP), SI
	VPCMPEQD Y15, Y15, Y15
	VPSRLD   $1, Y15, Y15      // every bit but ghost

box:
	CMPQ AX, boxes-8(SP)
	JGE  done
	MOVL (R13)(AX*4), CX
	LEAQ 1(AX), BX
	MOVQ CX, DX
	SUBQ AX, DX
	XORL R14, R14
	TESTQ DX, DX
	CMOVQLT R14, DX
	LEAQ (DI)(DX*8), DX
	CMPQ DX, limit-16(SP)
	JHI  done
	VBROADCASTSS (R8)(AX*4), Y0
	VBROADCASTSS (R9)(AX*4), Y1
	VBROADCASTSS (R10)(AX*4), Y2
	VBROADCASTSS (R11)(AX*4), Y3
	VPBROADCASTD (R12)(AX*4), Y4
	VPAND        Y15, Y4, Y5
	INCQ         AX

eight:
	VMOVUPS   (R8)(BX*4), Y6
	VMOVUPS   (R9)(BX*4), Y7
	VMOVDQU   (R12)(BX*4), Y10
	VCMPPS    LESS, Y2, Y6, Y6
	VCMPPS    LESS, Y3, Y7, Y7
	VCMPPS    LESS, (R10)(BX*4), Y0, Y8
	VCMPPS    LESS, (R11)(BX*4), Y1, Y9
	VANDPS    Y7, Y6, Y6
	VANDPS    Y9, Y8, Y8
	VANDPS    Y8, Y6, Y6
	VPAND     Y4, Y10, Y7      // the sign bit is set if both are ghosts
	VANDNPS   Y6, Y7, Y6
	VMOVMSKPS Y6, DX

	// Pack the hits to the front, store all eight pairs, and keep the hits.
	VPMOVZXBD  (SI)(DX*8), Y6
	VPAND      Y15, Y10, Y10
	VPERMD     Y10, Y6, Y10
	VPMINUD    Y5, Y10, Y6
	VPMAXUD    Y5, Y10, Y7
	VPUNPCKLDQ Y7, Y6, Y8
	VPUNPCKHDQ Y7, Y6, Y9
	VMOVDQU    X8, (DI)
	VMOVDQU    X9, 16(DI)
	POPCNTL    DX, DX
	CMPL       DX, $4
	JHI        upper

kept:
	LEAQ (DI)(DX*8), DI
	ADDQ $const_sweepLanes, BX
	CMPQ BX, CX
	JLT  eight
	JMP  box

upper:
	VEXTRACTI128 $1, Y8, 32(DI)
	VEXTRACTI128 $1, Y9, 48(DI)
	JMP          kept

done:
	MOVQ AX, next+48(FP)
	SUBQ out_base+16(FP), DI
	SHRQ $3, DI
	MOVQ DI, found+56(FP)
	VZEROUPPER
	RET
