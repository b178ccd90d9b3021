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
#define HALF Y14
#define BYTES Y15

#define KEEP(field, place) VPBROADCASTD field(BX), Y0; VMOVDQU Y0, place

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

// FETCH reads the texels at the sums of two offsets. It spoils Y8 and Y9.
#define FETCH(column, line, out) \
	VPADDD     column, line, Y8; \
	VPCMPEQD   Y9, Y9, Y9;       \
	VPXOR      out, out, out;    \
	VPGATHERDD Y9, (SI)(Y8*1), out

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

// WEIGHT turns positions into their fractions, in both halves of each pixel.
#define WEIGHT(r) VPAND BYTES, r, r; VPSHUFLW $0xa0, r, r; VPSHUFHW $0xa0, r, r

// TIMES sets r to r·k/255, rounded.
#define TIMES(r, k) VPMULLW k, r, r; VPADDW HALF, r, r; VPMULHUW BY257, r, r

// func spanAVX2(b *brush, row *byte, n int, u, v fixed)
TEXT ·spanAVX2(SB), NOSPLIT, $320-40
	MOVQ         b+0(FP), BX
	MOVQ         row+8(FP), DI
	MOVQ         n+16(FP), CX
	MOVQ         brush_pix(BX), SI
	VPBROADCASTD words<>+0(SB), BYTES
	VPBROADCASTD words<>+4(SB), HALF
	VPBROADCASTD words<>+8(SB), Y0
	VMOVDQU      Y0, BY257
	KEEP(brush_x0, LEFT)
	KEEP(brush_x1, RIGHT)
	KEEP(brush_y0, TOP)
	KEEP(brush_y1, BOTTOM)
	KEEP(brush_stride, STRIDE)
	VPBROADCASTD brush_tint(BX), Y0
	CMPB         brush_blend(BX), $const_Add
	JNE          tinted
	VPSLLD       $8, Y0, Y0                  // a colour with no alpha adds
	VPSRLD       $8, Y0, Y0

tinted:
	SPLIT(Y0, Y1)
	VMOVDQU Y0, TINT_RB
	VMOVDQU Y1, TINT_GA
	MOVQ    u+24(FP), AX
	MOVQ    brush_du(BX), DX
	START(Y10, Y11, STEP_U)
	MOVQ    v+32(FP), AX
	MOVQ    brush_dv(BX), DX
	START(Y12, Y13, STEP_V)

eight:
	NEXT(Y10, Y11, STEP_U, Y6)
	NEXT(Y12, Y13, STEP_V, Y7)
	VPSRAD $8, Y6, Y2
	VPSRAD $8, Y7, Y4
	CMPB   brush_filter(BX), $const_Smooth
	JEQ    smooth

	CLAMP(Y2, LEFT, RIGHT)
	CLAMP(Y4, TOP, BOTTOM)
	VPSLLD  $2, Y2, Y2
	VPMULLD STRIDE, Y4, Y4
	FETCH(Y2, Y4, Y0)
	SPLIT(Y0, Y1)
	JMP     sampled

smooth:
	// Y2 and Y3 are the offsets of two columns, and Y4 and Y5 of two lines.
	VPCMPEQD Y9, Y9, Y9
	VPSUBD   Y9, Y2, Y3
	VPSUBD   Y9, Y4, Y5
	CLAMP(Y2, LEFT, RIGHT)
	CLAMP(Y3, LEFT, RIGHT)
	CLAMP(Y4, TOP, BOTTOM)
	CLAMP(Y5, TOP, BOTTOM)
	VPSLLD   $2, Y2, Y2
	VPSLLD   $2, Y3, Y3
	VPMULLD  STRIDE, Y4, Y4
	VPMULLD  STRIDE, Y5, Y5
	FETCH(Y2, Y4, Y0)
	FETCH(Y3, Y4, Y1)
	FETCH(Y2, Y5, Y4)
	FETCH(Y3, Y5, Y2)
	WEIGHT(Y6)
	WEIGHT(Y7)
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
	CMPB         brush_blend(BX), $const_Multiply
	JNE          over
	TIMES(Y0, Y2)
	TIMES(Y1, Y3)

over:
	TIMES(Y2, Y4)
	TIMES(Y3, Y4)
	VPADDUSB Y2, Y0, Y0
	VPADDUSB Y3, Y1, Y1
	CMPB     brush_blend(BX), $const_Multiply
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
