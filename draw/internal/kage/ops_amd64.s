#include "go_asm.h"
#include "textflag.h"

// Each of these does eight words, at an offset: SI, BX and DX are the operands, and DI the result.

#define BINARY(OP, at) VMOVUPS at(SI)(AX*1), Y0; OP at(BX)(AX*1), Y0, Y0; VMOVUPS Y0, at(DI)(AX*1)
#define COMPARE(how, at) VMOVUPS at(SI)(AX*1), Y0; VCMPPS how, at(BX)(AX*1), Y0, Y0; VMOVUPS Y0, at(DI)(AX*1)
#define UNARY(OP, at) OP at(SI)(AX*1), Y0; VMOVUPS Y0, at(DI)(AX*1)
#define ROUND(how, at) VROUNDPS how, at(SI)(AX*1), Y0; VMOVUPS Y0, at(DI)(AX*1)

#define SELECT(OP, at) \
	VMOVUPS at(SI)(AX*1), Y0         \
	VMOVUPS at(DX)(AX*1), Y1         \
	OP      Y0, at(BX)(AX*1), Y1, Y0 \
	VMOVUPS Y0, at(DI)(AX*1)

// CASE goes on to other unless the instruction is an op. If it is, it does 32 words a turn.
#define CASE(op, STEP, how, loop, other) \
	CMPB R8, op    \
	JNE  other     \
loop:              \
	STEP(how, 0)   \
	STEP(how, 32)  \
	STEP(how, 64)  \
	STEP(how, 96)  \
	SUBQ $-128, AX \
	CMPQ AX, CX    \
	JLT  loop      \
	JMP  next      \
other:

// ADDRESS puts in a register the address of the one whose number is at an offset in the instruction.
#define ADDRESS(offset, R) MOVL (offset)(R10), R; IMUL3Q $(4*const_Lanes), R, R; ADDQ R9, R

// func runAVX2(code []instruction, registers *register, images *[4][]byte, n int) int
TEXT ·runAVX2(SB), NOSPLIT, $0-56
	MOVQ code_base+0(FP), R10
	MOVQ registers+24(FP), R9
	MOVQ n+40(FP), CX
	SHLQ $2, CX
	XORL R11, R11

instruction:
	CMPQ    R11, code_len+8(FP)
	JGE     done
	MOVBLZX instruction_op(R10), R8
	ADDRESS(instruction_out, DI)
	ADDRESS(instruction_args, SI)
	ADDRESS(instruction_args+4, BX)
	ADDRESS(instruction_args+8, DX)
	XORL    AX, AX

	// The commonest come first.
	CASE($const_opMul, BINARY, VMULPS, loopMul, notMul)
	CASE($const_opAdd, BINARY, VADDPS, loopAdd, notAdd)
	CASE($const_opSub, BINARY, VSUBPS, loopSub, notSub)
	CASE($const_opAnd, BINARY, VPAND, loopAnd, notAnd)
	CASE($const_opSelect, SELECT, VBLENDVPS, loopSelect, notSelect)
	CASE($const_opMin, BINARY, VMINPS, loopMin, notMin)
	CASE($const_opMax, BINARY, VMAXPS, loopMax, notMax)
	CASE($const_opToFloat, UNARY, VCVTDQ2PS, loopToFloat, notToFloat)
	CASE($const_opShiftRight, BINARY, VPSRAVD, loopShiftRight, notShiftRight)
	CASE($const_opToInt, UNARY, VCVTTPS2DQ, loopToInt, notToInt)
	CASE($const_opFloor, ROUND, $9, loopFloor, notFloor)
	CASE($const_opLess, COMPARE, $0x11, loopLess, notLess)
	CASE($const_opAtMost, COMPARE, $0x12, loopAtMost, notAtMost)
	CASE($const_opIntAdd, BINARY, VPADDD, loopIntAdd, notIntAdd)
	CASE($const_opIntMul, BINARY, VPMULLD, loopIntMul, notIntMul)
	CASE($const_opDiv, BINARY, VDIVPS, loopDiv, notDiv)
	CASE($const_opShiftLeft, BINARY, VPSLLVD, loopShiftLeft, notShiftLeft)
	CASE($const_opOr, BINARY, VPOR, loopOr, notOr)
	CASE($const_opXor, BINARY, VPXOR, loopXor, notXor)
	CASE($const_opSqrt, UNARY, VSQRTPS, loopSqrt, notSqrt)
	CASE($const_opEqual, COMPARE, $0, loopEqual, notEqual)
	CASE($const_opIntSub, BINARY, VPSUBD, loopIntSub, notIntSub)
	CASE($const_opIntGreater, BINARY, VPCMPGTD, loopIntGreater, notIntGreater)
	CASE($const_opIntEqual, BINARY, VPCMPEQD, loopIntEqual, notIntEqual)
	CMPB R8, $const_opTexel
	JNE  done

	// BX is the image, and Y3 its number of pixels. An index is read only if it is from 0 to below that.
	MOVBLZX      instruction_image(R10), DX
	IMUL3Q       $24, DX, DX
	ADDQ         images+32(FP), DX
	MOVQ         0(DX), BX
	MOVQ         8(DX), DX
	SHRQ         $2, DX
	VMOVD        DX, X3
	VPBROADCASTD X3, Y3

texels:
	VMOVDQU    (SI)(AX*1), Y1
	VPCMPGTD   Y1, Y3, Y2
	VPANDN     Y2, Y1, Y2         // only the sign of the mask counts
	VPXOR      Y0, Y0, Y0
	VPGATHERDD Y2, (BX)(Y1*4), Y0
	VMOVDQU    Y0, (DI)(AX*1)
	ADDQ       $32, AX
	CMPQ       AX, CX
	JLT        texels

next:
	ADDQ $instruction__size, R10
	INCQ R11
	JMP  instruction

done:
	VZEROUPPER
	MOVQ R11, ret+48(FP)
	RET
