#include "go_asm.h"
#include "textflag.h"

#define LESS $0x11

DATA lanes<>+0(SB)/8, $0x0000000100000000
DATA lanes<>+8(SB)/8, $0x0000000300000002
DATA lanes<>+16(SB)/8, $0x0000000500000004
DATA lanes<>+24(SB)/8, $0x0000000700000006
GLOBL lanes<>(SB), RODATA|NOPTR, $32

DATA one<>(SB)/4, $1.0
GLOBL one<>(SB), RODATA|NOPTR, $4

DATA softening<>(SB)/4, $0.0009765625
GLOBL softening<>(SB), RODATA|NOPTR, $4

// func flockAVX2(l *flockLanes, params *flockParams, others []Boid, first int32)
//
// Y5, Y6 and Y8 to Y15 are the sums. A lane that does not see a boid adds +0, which changes
// no bit of a sum that began as +0. Y7 is 0 in the lane that is the boid itself.
// The stack holds six constants.
TEXT ·flockAVX2(SB), NOSPLIT, $192-44
	MOVQ  others_len+24(FP), CX
	TESTQ CX, CX
	JZ    none
	MOVQ  l+0(FP), DI
	MOVQ  params+8(FP), DX
	MOVQ  others_base+16(FP), SI
	MOVL  first+40(FP), AX

	VBROADCASTSS flockParams_sightSq(DX), Y0
	VMOVUPS      Y0, 0(SP)
	VBROADCASTSS flockParams_invSpaceSq(DX), Y0
	VMOVUPS      Y0, 32(SP)
	VBROADCASTSS softening<>(SB), Y0
	VMOVUPS      Y0, 64(SP)
	VBROADCASTSS one<>(SB), Y0
	VMOVUPS      Y0, 96(SP)
	VPCMPEQD     Y0, Y0, Y0
	VMOVUPS      Y0, 128(SP)
	VXORPS       Y0, Y0, Y0
	VMOVUPS      Y0, 160(SP)
	VMOVD        AX, X7
	VPBROADCASTD X7, Y7
	VPSUBD       lanes<>(SB), Y7, Y7

	VMOVUPS flockLanes_strangerX(DI), Y5
	VMOVUPS flockLanes_strangerY(DI), Y6
	VMOVDQU flockLanes_count(DI), Y8
	VMOVDQU flockLanes_mates(DI), Y9
	VMOVUPS flockLanes_offsetX(DI), Y10
	VMOVUPS flockLanes_offsetY(DI), Y11
	VMOVUPS flockLanes_velocityX(DI), Y12
	VMOVUPS flockLanes_velocityY(DI), Y13
	VMOVUPS flockLanes_pushX(DI), Y14
	VMOVUPS flockLanes_pushY(DI), Y15

other:
	VBROADCASTSS Boid_Position(SI), Y0
	VBROADCASTSS (Boid_Position+4)(SI), Y1
	VSUBPS       flockLanes_x(DI), Y0, Y0
	VSUBPS       flockLanes_y(DI), Y1, Y1
	VMULPS       Y0, Y0, Y2
	VMULPS       Y1, Y1, Y3
	VADDPS       Y3, Y2, Y2                // the squared distance
	VCMPPS       LESS, 0(SP), Y2, Y3
	VPCMPEQD     160(SP), Y7, Y4
	VPSUBD       128(SP), Y7, Y7
	VANDNPS      Y3, Y4, Y3                // the lanes that see it
	VPSUBD       Y3, Y8, Y8
	VANDPS       Y3, Y0, Y0
	VANDPS       Y3, Y1, Y1

	VMULPS  32(SP), Y2, Y2
	VADDPS  64(SP), Y2, Y2
	VMOVUPS 96(SP), Y4
	VDIVPS  Y2, Y4, Y2
	VSUBPS  Y4, Y2, Y2
	VMAXPS  160(SP), Y2, Y2 // the weight, or 0 if that is NaN
	VMULPS  Y2, Y0, Y4
	VMULPS  Y2, Y1, Y2
	VADDPS  Y4, Y14, Y14
	VADDPS  Y2, Y15, Y15

	VPBROADCASTD Boid_Group(SI), Y2
	VPCMPEQD     flockLanes_group(DI), Y2, Y2
	VPAND        Y2, Y3, Y3                   // the lanes whose mate it is
	VPSUBD       Y3, Y9, Y9
	VANDNPS      Y0, Y3, Y2
	VANDNPS      Y1, Y3, Y4
	VADDPS       Y2, Y5, Y5
	VADDPS       Y4, Y6, Y6
	VBROADCASTSS Boid_Velocity(SI), Y4
	VBROADCASTSS (Boid_Velocity+4)(SI), Y2
	VANDPS       Y3, Y0, Y0
	VANDPS       Y3, Y1, Y1
	VANDPS       Y3, Y4, Y4
	VANDPS       Y3, Y2, Y2
	VADDPS       Y0, Y10, Y10
	VADDPS       Y1, Y11, Y11
	VADDPS       Y4, Y12, Y12
	VADDPS       Y2, Y13, Y13

	ADDQ $Boid__size, SI
	DECQ CX
	JNZ  other

	VMOVUPS Y5, flockLanes_strangerX(DI)
	VMOVUPS Y6, flockLanes_strangerY(DI)
	VMOVDQU Y8, flockLanes_count(DI)
	VMOVDQU Y9, flockLanes_mates(DI)
	VMOVUPS Y10, flockLanes_offsetX(DI)
	VMOVUPS Y11, flockLanes_offsetY(DI)
	VMOVUPS Y12, flockLanes_velocityX(DI)
	VMOVUPS Y13, flockLanes_velocityY(DI)
	VMOVUPS Y14, flockLanes_pushX(DI)
	VMOVUPS Y15, flockLanes_pushY(DI)
	VZEROUPPER

none:
	RET
