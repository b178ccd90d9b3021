#include "go_asm.h"
#include "textflag.h"

#define LESS $0x11

DATA coincident<>(SB)/4, $0x3089705f // 1e-9
GLOBL coincident<>(SB), RODATA|NOPTR, $4

// func crowdAVX2(l *batchLanes, centers *geom.Vec2, members *member, runs []spatial.Run) (ties uint32)
//
// Y10 to Y13 are the sums, and Y14 the ties. A lane that does not touch a member
// adds +0, which changes no bit of a sum that began as +0.
TEXT ·crowdAVX2(SB), NOSPLIT, $0-52
	MOVQ l+0(FP), DI
	MOVQ runs_base+24(FP), R8
	MOVQ runs_len+32(FP), R9

	VBROADCASTSS coincident<>(SB), Y9
	VMOVUPS      batchLanes_pushX(DI), Y10
	VMOVUPS      batchLanes_pushY(DI), Y11
	VMOVUPS      batchLanes_weight(DI), Y12
	VMOVUPS      batchLanes_blocked(DI), Y13
	VXORPS       Y14, Y14, Y14

run:
	MOVQ  0(R8), AX // Start
	MOVQ  8(R8), CX // End
	SUBQ  AX, CX
	MOVQ  centers+8(FP), SI
	LEAQ  (SI)(AX*8), SI
	IMULQ $member__size, AX
	ADDQ  members+16(FP), AX

other:
	VBROADCASTSS 0(SI), Y0
	VBROADCASTSS 4(SI), Y1
	VMOVUPS      batchLanes_x(DI), Y2
	VMOVUPS      batchLanes_y(DI), Y3
	VSUBPS       Y0, Y2, Y0
	VSUBPS       Y1, Y3, Y1                    // Y0 and Y1 are d
	VMULPS       Y0, Y0, Y2
	VMULPS       Y1, Y1, Y3
	VADDPS       Y3, Y2, Y2
	VSQRTPS      Y2, Y2                        // dist
	VBROADCASTSS member_radius(AX), Y3
	VADDPS       batchLanes_radius(DI), Y3, Y3 // radii
	VCMPPS       LESS, Y3, Y2, Y4
	VPBROADCASTD member_index(AX), Y5
	VPCMPEQD     batchLanes_index(DI), Y5, Y5
	VANDNPS      Y4, Y5, Y4                    // the lanes that touch it
	VCMPPS       LESS, Y9, Y2, Y5
	VANDPS       Y4, Y5, Y5
	VORPS        Y5, Y14, Y14

	VBROADCASTSS member_mass(AX), Y5
	VADDPS       batchLanes_mass(DI), Y5, Y6
	VDIVPS       Y6, Y5, Y5                  // share
	VSUBPS       Y2, Y3, Y6
	VMULPS       Y5, Y6, Y6
	VDIVPS       Y2, Y6, Y6
	VMULPS       Y6, Y0, Y0
	VMULPS       Y6, Y1, Y1
	VANDPS       Y4, Y0, Y0
	VANDPS       Y4, Y1, Y1                  // Y0 and Y1 are push
	VANDPS       Y4, Y5, Y5
	VADDPS       Y0, Y10, Y10
	VADDPS       Y1, Y11, Y11
	VADDPS       Y5, Y12, Y12

	VMULPS batchLanes_stepX(DI), Y0, Y0
	VMULPS batchLanes_stepY(DI), Y1, Y1
	VADDPS Y1, Y0, Y0
	VDIVPS Y3, Y0, Y0                   // against
	VPSRAD $31, Y0, Y1
	VANDPS Y1, Y0, Y0
	VSUBPS Y0, Y13, Y13

	ADDQ $8, SI
	ADDQ $member__size, AX
	DECQ CX
	JNZ  other

	ADDQ $16, R8
	DECQ R9
	JNZ  run

	VMOVUPS   Y10, batchLanes_pushX(DI)
	VMOVUPS   Y11, batchLanes_pushY(DI)
	VMOVUPS   Y12, batchLanes_weight(DI)
	VMOVUPS   Y13, batchLanes_blocked(DI)
	VMOVMSKPS Y14, AX
	MOVL      AX, ties+48(FP)
	VZEROUPPER
	RET
