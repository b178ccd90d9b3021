#include "textflag.h"

// PROJECT sets least and greatest as projectRange does, for axis i of the plane at AX.
#define PROJECT(i, least, greatest) \
	VBROADCASTSS (i*4)(DI)(AX*1), Y4  \
	VCMPPS       $4, Y14, Y4, Y5      \ // n != 0
	VMULPS       (i*64)(SI), Y4, Y6   \
	VMULPS       (i*64+32)(SI), Y4, Y7 \
	VANDPS       Y5, Y6, Y6           \
	VANDPS       Y5, Y7, Y7           \
	VBLENDVPS    Y4, Y7, Y6, least    \
	VBLENDVPS    Y4, Y6, Y7, greatest

// func cullBoxesAVX2(rows *boxes8, view *geom.Frustum, planes planeMask, crossed *planeMask8) uint32
TEXT ·cullBoxesAVX2(SB), NOSPLIT, $0-36
	MOVQ    rows+0(FP), SI
	MOVQ    view+8(FP), DI
	MOVL    planes+16(FP), CX
	MOVQ    crossed+24(FP), DX
	VXORPS  Y14, Y14, Y14
	VXORPS  Y11, Y11, Y11       // the planes that cross each lane
	VMOVUPS (SI), Y10
	VCMPPS  $2, 32(SI), Y10, Y10 // the lanes still seen: at first, all but the empty

plane:
	BSFL         CX, AX
	JEQ          done
	SHLL         $4, AX
	PROJECT(0, Y0, Y1)
	PROJECT(1, Y2, Y3)
	VADDPS       Y2, Y0, Y0
	VADDPS       Y3, Y1, Y1
	PROJECT(2, Y2, Y3)
	VADDPS       Y2, Y0, Y0
	VADDPS       Y3, Y1, Y1
	VBROADCASTSS 12(DI)(AX*1), Y4
	VADDPS       Y4, Y0, Y0
	VADDPS       Y4, Y1, Y1
	VCMPPS       $13, Y14, Y0, Y0 // >= 0
	VCMPPS       $13, Y14, Y1, Y1
	VANDPS       Y1, Y10, Y10
	MOVL         CX, AX
	NEGL         AX
	ANDL         CX, AX           // this plane's bit
	XORL         AX, CX
	VMOVD        AX, X4
	VPBROADCASTD X4, Y4
	VPANDN       Y4, Y0, Y0
	VPOR         Y0, Y11, Y11
	JMP          plane

done:
	VMOVDQU   Y11, (DX)
	VMOVMSKPS Y10, AX
	MOVL      AX, ret+32(FP)
	VZEROUPPER
	RET
