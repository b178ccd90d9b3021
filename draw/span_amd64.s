#include "go_asm.h"
#include "textflag.h"

// A register holds eight pixels, or two of their channels in 16 bits each: red and
// blue, or green and alpha.

DATA words<>+0(SB)/4, $0x00ff00ff
DATA words<>+4(SB)/4, $0x00800080
DATA words<>+8(SB)/4, $0x01010101
GLOBL words<>(SB), RODATA|NOPTR, $12

DATA counting<>+0(SB)/8, $0x0706050403020100
GLOBL counting<>(SB), RODATA|NOPTR, $8

// The frame holds vectors that do not fit in registers.
#define LEFT 0(SP)
#define RIGHT 32(SP)
#define TOP 64(SP)
#define BOTTOM 96(SP)
#define STRIDE 128(SP)
#define TINT_RB 160(SP)
#define TINT_GA 192(SP)
#define STEP_U 224(SP)
#define STEP_V 256(SP)
#define BY257 288(SP)
#define INNER_RIGHT 320(SP)
#define INNER_BOTTOM 352(SP)
#define HALF Y14
#define BYTES Y15

// LIMIT puts a field of the sampler in Y0, and keeps it with 8 bits of fraction.
#define LIMIT(field, place) VPBROADCASTD field(BX), Y0; VPSLLD $8, Y0, Y1; VMOVDQU Y1, place

// START sets first to the positions of pixels 0, 1, 4 and 5, and second to those
// of 2, 3, 6 and 7, from a position in AX and a step in DX.
#define START(first, second, step) \
	VMOVQ        AX, X0;          \
	ADDQ         DX, AX;          \
	VPINSRQ      $1, AX, X0, X0;  \
	VMOVQ        DX, X1;          \
	VPBROADCASTQ X1, Y1;          \
	VPSLLQ       $2, X1, X2;      \
	VPADDQ       X2, X0, X2;      \
	VINSERTI128  $1, X2, Y0, first; \
	VPSLLQ       $1, Y1, Y2;      \
	VPADDQ       Y2, first, second; \
	VPSLLQ       $3, Y1, Y1;      \
	VMOVDQU      Y1, step

// NEXT sets out to eight positions with 8 bits of fraction, and moves on.
#define NEXT(first, second, step, out) \
	VPSRLQ  $24, first, out;     \
	VPSRLQ  $24, second, Y2;     \
	VSHUFPS $0x88, Y2, out, out; \
	VPADDQ  step, first, first;  \
	VPADDQ  step, second, second

#define CLAMP(r, lo, hi) VPMAXSD lo, r, r; VPMINSD hi, r, r

// OFFSETS turns columns and lines into offsets in bytes, in x.
#define OFFSETS(x, y) VPSLLD $2, x, x; VPMULLD STRIDE, y, y; VPADDD y, x, x

// PAIR reads two texels side by side into part of upper, and the two below them
// into that part of lower. Plain loads beat the gather instructions.
#define PAIR(offset, part, upper, lower) \
	VPBROADCASTQ (SI)(offset*1), Y8;      \
	VPBROADCASTQ (R8)(offset*1), Y9;      \
	VPBLENDD     $part, Y8, upper, upper; \
	VPBLENDD     $part, Y9, lower, lower

// PAIRS does that for four pixels, whose offsets are the halves of two registers.
#define PAIRS(first, second, upper, lower) \
	MOVL         first, AX;         \
	SHRQ         $32, first;        \
	MOVL         second, DX;        \
	SHRQ         $32, second;       \
	VPBROADCASTQ (SI)(AX*1), upper; \
	VPBROADCASTQ (R8)(AX*1), lower; \
	PAIR(first, 0x0c, upper, lower); \
	PAIR(DX, 0x30, upper, lower);   \
	PAIR(second, 0xc0, upper, lower)

// SPLIT leaves red and blue in rb, and moves green and alpha to ga.
#define SPLIT(rb, ga) VPSRLW $8, rb, ga; VPAND BYTES, rb, rb

// MIX moves a towards b by a weight out of 256. It spoils b.
#define MIX(a, b, weight) \
	VPSUBW  a, b, b;      \
	VPMULLW weight, b, b; \
	VPSLLW  $8, a, a;     \
	VPADDW  HALF, b, b;   \
	VPADDW  b, a, a;      \
	VPSRLW  $8, a, a

// WEIGHT holds the whole part of a position to a limit, and leaves the rest in
// both halves of each pixel of r.
#define WEIGHT(r, whole, limit) \
	VPMINSD  limit, whole, whole; \
	VPSLLD   $8, whole, Y8;       \
	VPSUBD   Y8, r, r;            \
	VPSLLD   $16, r, Y8;          \
	VPOR     Y8, r, r

// TIMES sets r to r·k/255, rounded.
#define TIMES(r, k) VPMULLW k, r, r; VPADDW HALF, r, r; VPMULHUW BY257, r, r

// func spanAVX2(b *sampler, row *byte, n int, u, v fixed)
TEXT ·spanAVX2(SB), NOSPLIT, $384-40
	MOVQ         b+0(FP), BX
	MOVQ         row+8(FP), DI
	MOVQ         n+16(FP), CX
	MOVQ         sampler_pix(BX), SI
	VPBROADCASTD words<>+0(SB), BYTES
	VPBROADCASTD words<>+4(SB), HALF
	VPBROADCASTD words<>+8(SB), Y0
	VMOVDQU      Y0, BY257
	LIMIT(sampler_x0, LEFT)
	LIMIT(sampler_y0, TOP)
	VPCMPEQD     Y3, Y3, Y3
	LIMIT(sampler_x1, RIGHT)
	VPADDD       Y3, Y0, Y0
	VMOVDQU      Y0, INNER_RIGHT
	LIMIT(sampler_y1, BOTTOM)
	VPADDD       Y3, Y0, Y0
	VMOVDQU      Y0, INNER_BOTTOM
	VPBROADCASTD sampler_stride(BX), Y0
	VMOVDQU      Y0, STRIDE
	MOVQ         sampler_stride(BX), R8
	ADDQ         SI, R8
	VPBROADCASTD sampler_tint(BX), Y0
	CMPB         sampler_blend(BX), $const_Add
	JNE          tinted
	VPSLLD       $8, Y0, Y0                  // a colour with no alpha adds
	VPSRLD       $8, Y0, Y0

tinted:
	SPLIT(Y0, Y1)
	VMOVDQU Y0, TINT_RB
	VMOVDQU Y1, TINT_GA
	MOVQ    u+24(FP), AX
	MOVQ    sampler_du(BX), DX
	START(Y10, Y11, STEP_U)
	MOVQ    v+32(FP), AX
	MOVQ    sampler_dv(BX), DX
	START(Y12, Y13, STEP_V)

eight:
	NEXT(Y10, Y11, STEP_U, Y6)
	NEXT(Y12, Y13, STEP_V, Y7)
	CLAMP(Y6, LEFT, RIGHT)
	CLAMP(Y7, TOP, BOTTOM)
	VPSRLD $8, Y6, Y2
	VPSRLD $8, Y7, Y4
	CMPB   sampler_filter(BX), $const_Smooth
	JEQ    smooth

	OFFSETS(Y2, Y4)
	VPCMPEQD   Y9, Y9, Y9
	VPXOR      Y0, Y0, Y0
	VPGATHERDD Y9, (SI)(Y2*1), Y0
	SPLIT(Y0, Y1)
	JMP        sampled

smooth:
	// On the last texel, the square that is read starts one before it, and has a
	// weight of 256. So its two columns are always neighbours, and so are its lines.
	WEIGHT(Y6, Y2, INNER_RIGHT)
	WEIGHT(Y7, Y4, INNER_BOTTOM)
	OFFSETS(Y2, Y4)
	VEXTRACTI128 $1, Y2, X4
	VMOVQ   X2, R9
	VMOVQ   X4, R10
	VPEXTRQ $1, X2, R11
	VPEXTRQ $1, X4, R12
	PAIRS(R9, R10, Y3, Y5)
	PAIRS(R11, R12, Y1, Y2)
	VSHUFPS $0x88, Y1, Y3, Y0
	VSHUFPS $0xdd, Y1, Y3, Y1
	VSHUFPS $0x88, Y2, Y5, Y4
	VSHUFPS $0xdd, Y2, Y5, Y2
	SPLIT(Y0, Y8)
	SPLIT(Y1, Y9)
	MIX(Y0, Y1, Y6)
	MIX(Y8, Y9, Y6)
	SPLIT(Y4, Y5)
	SPLIT(Y2, Y3)
	MIX(Y4, Y2, Y6)
	MIX(Y5, Y3, Y6)
	MIX(Y0, Y4, Y7)
	MIX(Y8, Y5, Y7)
	VMOVDQA  Y8, Y1

sampled:
	// Y0 and Y1 are the source, Y4 is 255 less its alpha, and Y5 the target.
	TIMES(Y0, TINT_RB)
	TIMES(Y1, TINT_GA)
	VPSHUFLW     $0xf5, Y1, Y4
	VPSHUFHW     $0xf5, Y4, Y4
	VPXOR        BYTES, Y4, Y4
	VMOVD        CX, X7
	VPBROADCASTD X7, Y7
	VPMOVZXBD    counting<>(SB), Y8
	VPCMPGTD     Y8, Y7, Y7
	VPMASKMOVD   (DI), Y7, Y5
	VMOVDQA      Y5, Y2
	SPLIT(Y2, Y3)
	CMPB         sampler_blend(BX), $const_Multiply
	JNE          over
	TIMES(Y0, Y2)
	TIMES(Y1, Y3)

over:
	TIMES(Y2, Y4)
	TIMES(Y3, Y4)
	VPADDUSB Y2, Y0, Y0
	VPADDUSB Y3, Y1, Y1
	CMPB     sampler_blend(BX), $const_Multiply
	JNE      blended
	VPSRLW   $8, Y5, Y5
	VPBLENDW $0xaa, Y5, Y1, Y1                // the target keeps its alpha

blended:
	VPSLLW  $8, Y1, Y1
	VPOR    Y1, Y0, Y0
	SUBQ    $8, CX
	JLT     last
	VMOVDQU Y0, (DI)
	LEAQ    32(DI), DI
	JGT     eight
	VZEROUPPER
	RET

last:
	VPMASKMOVD Y0, Y7, (DI)
	VZEROUPPER
	RET
