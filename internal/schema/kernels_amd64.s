#include "textflag.h"

#define MASK(off) \
	VMOVDQU off(SI)(AX*1), Y0; \
	VPAND   off(DX)(AX*1), Y0, Y0; \
	VMOVDQU Y0, off(DI)(AX*1)

// func maskAVX2(dst, src, keep *byte, n int)
TEXT ·maskAVX2(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ keep+16(FP), DX
	MOVQ n+24(FP), CX
	XORQ AX, AX

loop:
	MASK(0)
	MASK(32)
	MASK(64)
	MASK(96)
	ADDQ $128, AX
	CMPQ AX, CX
	JLT  loop
	VZEROUPPER
	RET

// Y7 clears the sign of each lane.
#define EXCEEDS(off, found) \
	VPAND    off(SI)(AX*1), Y7, Y0; \
	VPCMPGTD off(DX)(AX*1), Y0, Y0; \
	VPOR     Y0, found, found

// func exceedsAVX2(src *byte, limit *int32, n int) bool
TEXT ·exceedsAVX2(SB), NOSPLIT, $0-25
	MOVQ     src+0(FP), SI
	MOVQ     limit+8(FP), DX
	MOVQ     n+16(FP), CX
	XORQ     AX, AX
	VPCMPEQD Y7, Y7, Y7
	VPSRLD   $1, Y7, Y7
	VPXOR    Y1, Y1, Y1
	VPXOR    Y2, Y2, Y2

loop:
	EXCEEDS(0, Y1)
	EXCEEDS(32, Y2)
	EXCEEDS(64, Y1)
	EXCEEDS(96, Y2)
	ADDQ   $128, AX
	CMPQ   AX, CX
	JLT    loop
	VPOR   Y1, Y2, Y1
	VPTEST Y1, Y1
	SETNE  ret+24(FP)
	VZEROUPPER
	RET
