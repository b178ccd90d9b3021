#include "go_asm.h"
#include "textflag.h"

// A case loads eight words of a into Y0, leaves its result there, and goes round again.
#define CASE(op, loop, other) \
	CMPB R8, op \
	JNE  other  \
loop:           \
	VMOVUPS (SI)(AX*4), Y0

#define END(loop, other) \
	VMOVUPS Y0, (DI)(AX*4) \
	ADDQ    $8, AX         \
	CMPQ    AX, CX         \
	JLT     loop           \
	JMP     done           \
other:

// func applyAVX2(o op, out, a, b, c *register, n int)
TEXT ·applyAVX2(SB), NOSPLIT, $0-48
	MOVBLZX o+0(FP), R8
	MOVQ    out+8(FP), DI
	MOVQ    a+16(FP), SI
	MOVQ    b+24(FP), BX
	MOVQ    c+32(FP), DX
	MOVQ    n+40(FP), CX
	XORL    AX, AX

	CASE($const_opAdd, loopAdd, notAdd)
	VADDPS (BX)(AX*4), Y0, Y0
	END(loopAdd, notAdd)

	CASE($const_opSub, loopSub, notSub)
	VSUBPS (BX)(AX*4), Y0, Y0
	END(loopSub, notSub)

	CASE($const_opMul, loopMul, notMul)
	VMULPS (BX)(AX*4), Y0, Y0
	END(loopMul, notMul)

	CASE($const_opDiv, loopDiv, notDiv)
	VDIVPS (BX)(AX*4), Y0, Y0
	END(loopDiv, notDiv)

	CASE($const_opMin, loopMin, notMin)
	VMINPS (BX)(AX*4), Y0, Y0
	END(loopMin, notMin)

	CASE($const_opMax, loopMax, notMax)
	VMAXPS (BX)(AX*4), Y0, Y0
	END(loopMax, notMax)

	CASE($const_opLess, loopLess, notLess)
	VCMPPS $0x11, (BX)(AX*4), Y0, Y0
	END(loopLess, notLess)

	CASE($const_opAtMost, loopAtMost, notAtMost)
	VCMPPS $0x12, (BX)(AX*4), Y0, Y0
	END(loopAtMost, notAtMost)

	CASE($const_opEqual, loopEqual, notEqual)
	VCMPPS $0, (BX)(AX*4), Y0, Y0
	END(loopEqual, notEqual)

	CASE($const_opIntAdd, loopIntAdd, notIntAdd)
	VPADDD (BX)(AX*4), Y0, Y0
	END(loopIntAdd, notIntAdd)

	CASE($const_opIntSub, loopIntSub, notIntSub)
	VPSUBD (BX)(AX*4), Y0, Y0
	END(loopIntSub, notIntSub)

	CASE($const_opIntMul, loopIntMul, notIntMul)
	VPMULLD (BX)(AX*4), Y0, Y0
	END(loopIntMul, notIntMul)

	CASE($const_opIntGreater, loopIntGreater, notIntGreater)
	VPCMPGTD (BX)(AX*4), Y0, Y0
	END(loopIntGreater, notIntGreater)

	CASE($const_opIntEqual, loopIntEqual, notIntEqual)
	VPCMPEQD (BX)(AX*4), Y0, Y0
	END(loopIntEqual, notIntEqual)

	CASE($const_opShiftLeft, loopShiftLeft, notShiftLeft)
	VPSLLVD (BX)(AX*4), Y0, Y0
	END(loopShiftLeft, notShiftLeft)

	CASE($const_opShiftRight, loopShiftRight, notShiftRight)
	VPSRAVD (BX)(AX*4), Y0, Y0
	END(loopShiftRight, notShiftRight)

	CASE($const_opAnd, loopAnd, notAnd)
	VPAND (BX)(AX*4), Y0, Y0
	END(loopAnd, notAnd)

	CASE($const_opOr, loopOr, notOr)
	VPOR (BX)(AX*4), Y0, Y0
	END(loopOr, notOr)

	CASE($const_opXor, loopXor, notXor)
	VPXOR (BX)(AX*4), Y0, Y0
	END(loopXor, notXor)

	CASE($const_opFloor, loopFloor, notFloor)
	VROUNDPS $9, Y0, Y0
	END(loopFloor, notFloor)

	CASE($const_opSqrt, loopSqrt, notSqrt)
	VSQRTPS Y0, Y0
	END(loopSqrt, notSqrt)

	CASE($const_opToInt, loopToInt, notToInt)
	VCVTTPS2DQ Y0, Y0
	END(loopToInt, notToInt)

	CASE($const_opToFloat, loopToFloat, notToFloat)
	VCVTDQ2PS Y0, Y0
	END(loopToFloat, notToFloat)

	CASE($const_opSelect, loopSelect, notSelect)
	VMOVUPS   (DX)(AX*4), Y1
	VBLENDVPS Y0, (BX)(AX*4), Y1, Y0
	END(loopSelect, notSelect)

done:
	VZEROUPPER
	RET
