#include "textflag.h"
#include "go_asm.h"

// Each loop below takes one axis: two rows at SI, and a wideAxis at DI.
#define NEXT_AXIS(loop) \
	ADDQ $64, SI             \
	ADDQ $wideAxis__size, DI \
	SUBQ $2, CX              \
	JGT  loop

// func wideTestAVX2(rows []wideRow, p *wideProbe, keys *wideRow) uint32
TEXT ·wideTestAVX2(SB), NOSPLIT, $0-44
	MOVQ         rows_base+0(FP), SI
	MOVQ         rows_len+8(FP), CX
	MOVQ         p+24(FP), DI
	MOVQ         keys+32(FP), DX
	VXORPS       Y0, Y0, Y0                // the keys
	VBROADCASTSS wideProbe_limit(DI), Y1   // what each key must not exceed
	CMPB         wideProbe_kind(DI), $const_wideDistance
	JEQ          distance
	JLT          overlap

sweep:
	MOVL         wideAxis_near(DI), AX
	SHLL         $5, AX
	VMOVUPS      (SI)(AX*1), Y2
	XORL         $32, AX
	VMOVUPS      (SI)(AX*1), Y3
	VBROADCASTSS wideAxis_from(DI), Y4
	VBROADCASTSS wideAxis_to(DI), Y5
	VBROADCASTSS wideAxis_enter(DI), Y6
	VBROADCASTSS wideAxis_leave(DI), Y7
	VSUBPS       Y4, Y2, Y2
	VSUBPS       Y5, Y3, Y3
	VMULPS       Y6, Y2, Y2
	VMULPS       Y7, Y3, Y3
	VMAXPS       Y0, Y2, Y0                // in this order, a NaN leaves Y0 alone
	VMINPS       Y1, Y3, Y1
	NEXT_AXIS(sweep)

compare:
	VCMPPS $2, Y1, Y0, Y1                  // Y0 <= Y1

done:
	VMOVUPS   Y0, (DX)
	VMOVMSKPS Y1, AX
	MOVL      AX, ret+40(FP)
	VZEROUPPER
	RET

distance:
	VBROADCASTSS wideAxis_from(DI), Y4
	VMOVUPS      32(SI), Y3
	VXORPS       Y5, Y5, Y5
	VSUBPS       (SI), Y4, Y2
	VSUBPS       Y4, Y3, Y3
	VMINPS       Y3, Y2, Y2
	VMINPS       Y5, Y2, Y2
	VMULPS       Y2, Y2, Y2
	VADDPS       Y2, Y0, Y0
	NEXT_AXIS(distance)
	JMP          compare

overlap:
	VPCMPEQD Y1, Y1, Y1

overlapAxis:
	VBROADCASTSS wideAxis_from(DI), Y4
	VBROADCASTSS wideAxis_to(DI), Y5
	VCMPPS       $14, (SI), Y5, Y2         // to > min
	VCMPPS       $1, 32(SI), Y4, Y3        // from < max
	VANDPS       Y2, Y1, Y1
	VANDPS       Y3, Y1, Y1
	NEXT_AXIS(overlapAxis)
	JMP          done
