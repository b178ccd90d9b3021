//go:build !headless

#include "go_asm.h"
#include "textflag.h"

// Where each corner finds its x and y in a rectangle.
DATA corners<>+0(SB)/8, $0x0300030201020100
GLOBL corners<>(SB), RODATA|NOPTR, $8

DATA halves<>+0(SB)/4, $0.5
DATA halves<>+4(SB)/4, $0.5
DATA halves<>+8(SB)/4, $-0.5
DATA halves<>+12(SB)/4, $-0.5
GLOBL halves<>(SB), RODATA|NOPTR, $16

DATA premultiplier<>+0(SB)/4, $1.5378700499807768e-05 // 1/255²
GLOBL premultiplier<>(SB), RODATA|NOPTR, $4

// What alpha is multiplied by, for Alpha or Multiply and then for Add.
DATA alphaScale<>+0(SB)/4, $0.00392156862745098 // 1/255
DATA alphaScale<>+4(SB)/4, $0
GLOBL alphaScale<>(SB), RODATA|NOPTR, $8

// func fillQuadsAVX2(out *[4]vertex, quads *quadLayout, n int, images *imageCache, t *geom.Transform, page *surface, style uint16, values *draw.Values, stride int) int
TEXT ·fillQuadsAVX2(SB), NOSPLIT, $0-80
	MOVQ         out+0(FP), DI
	MOVQ         quads+8(FP), SI
	MOVQ         n+16(FP), R8
	MOVQ         images+24(FP), R9
	MOVQ         t+32(FP), AX
	MOVQ         page+40(FP), R10
	MOVWLZX      style+48(FP), R11
	MOVQ         $const_hashFactor, R12
	LEAQ         alphaScale<>(SB), R13
	VBROADCASTSD 0(AX), Y8             // the transform's X,
	VBROADCASTSD 8(AX), Y9             // Y
	VBROADCASTSD 16(AX), Y10           // and Origin
	VPMOVZXBD    corners<>(SB), Y11
	VMOVUPS      halves<>(SB), X12
	VBROADCASTSS premultiplier<>(SB), X13
	VXORPS       Y14, Y14, Y14
	XORL         CX, CX

	// R14 is the bits of the style that must match: for plain quads, not that of Add.
	MOVQ  values+56(FP), R15
	MOVL  $~1, R14
	TESTQ R15, R15
	JEQ   next
	MOVL  $~0, R14

next:
	// The state must be the one in force, and the image in the cache.
	PREFETCHT0 1024(SI)
	MOVWLZX    quadLayout_Blend(SI), DX
	MOVL       DX, AX
	ANDL       R14, AX
	CMPL       AX, R11
	JNE        done
	XORL       AX, DX                  // 1 for a plain quad that adds, and otherwise 0
	MOVQ       quadLayout_Image(SI), AX
	MOVQ       AX, BX
	IMULQ      R12, BX
	SHRQ       $(64-const_cacheBits), BX
	IMUL3Q     $cachedImage__size, BX, BX
	CMPQ       AX, cachedImage_image(R9)(BX*1)
	JNE        done
	CMPQ       R10, cachedImage_surface(R9)(BX*1)
	JNE        done

	// X0 is the source: the whole image, or a part with 0 ≤ Min < Max ≤ size.
	VMOVUPS cachedImage_whole(R9)(BX*1), X1
	VMOVUPS quadLayout_Src(SI), X0
	VPTEST  X0, X0
	JNE     part
	VMOVAPS X1, X0

part:
	VCMPPS    $0x0d, X14, X0, X2 // source ≥ 0
	VCMPPS    $0x02, X1, X0, X3  // source ≤ whole, of which Max counts
	VMOVHLPS  X0, X0, X4
	VCMPPS    $0x01, X4, X0, X4  // Min < Max
	VANDPS    X4, X2, X2
	VBLENDPS  $0x0c, X3, X2, X2
	VMOVMSKPS X2, AX
	CMPL      AX, $15
	JNE       done

	// Y1 is the four corners on the target.
	VBROADCASTSD quadLayout_Pos(SI), Y1
	VBROADCASTSD quadLayout_Right(SI), Y2
	VBROADCASTSD quadLayout_Down(SI), Y3
	VADDPS       Y2, Y1, Y2
	VBLENDPS     $0x3c, Y2, Y1, Y1
	VADDPS       Y3, Y1, Y3
	VBLENDPS     $0xf0, Y3, Y1, Y1
	VMOVSLDUP    Y1, Y2
	VMOVSHDUP    Y1, Y3
	VMULPS       Y8, Y2, Y2
	VMULPS       Y9, Y3, Y3
	VADDPS       Y3, Y2, Y1
	VADDPS       Y10, Y1, Y1
	VSUBPS       Y1, Y1, Y2
	VPTEST       Y2, Y2
	JNE          done

	// X2 is the limits, and Y0 the four corners of the source, on the surface.
	VMOVUPS  cachedImage_at(R9)(BX*1), X4
	VROUNDPS $9, X0, X2
	VROUNDPS $10, X0, X3
	VBLENDPS $0x0c, X3, X2, X2
	VADDPS   X4, X2, X2
	VADDPS   X12, X2, X2
	VADDPS   X4, X0, X0
	VPERMPS  Y0, Y11, Y0

	// Y3 is the premultiplied tint, and then the limits.
	VPMOVZXBD    quadLayout_Tint(SI), X3 // alpha, blue, green, red
	VCVTDQ2PS    X3, X3
	VBROADCASTSS X3, X4
	VMULPS       X13, X4, X4
	VINSERTPS    $0x30, (R13)(DX*4), X4, X4
	VPERMILPS    $0x1b, X3, X3
	VMULPS       X4, X3, X3
	TESTQ        R15, R15
	JEQ          packed
	VADDPS       X2, X2, X2              // as in packForShader
	VADDPS       X2, X3, X3
	VMOVUPS      (R15), X2
	ADDQ         stride+64(FP), R15

packed:
	VINSERTF128 $1, X2, Y3, Y3

	VUNPCKLPD    Y0, Y1, Y4
	VUNPCKHPD    Y0, Y1, Y5
	VMOVUPS      X4, (0*vertex__size)(DI)
	VMOVUPS      Y3, (0*vertex__size+vertex_tint)(DI)
	VMOVUPS      X5, (1*vertex__size)(DI)
	VMOVUPS      Y3, (1*vertex__size+vertex_tint)(DI)
	VEXTRACTF128 $1, Y4, (2*vertex__size)(DI)
	VMOVUPS      Y3, (2*vertex__size+vertex_tint)(DI)
	VEXTRACTF128 $1, Y5, (3*vertex__size)(DI)
	VMOVUPS      Y3, (3*vertex__size+vertex_tint)(DI)

	ADDQ $quadLayout__size, SI
	ADDQ $(4*vertex__size), DI
	INCQ CX
	CMPQ CX, R8
	JLT  next

done:
	VZEROUPPER
	MOVQ CX, ret+72(FP)
	RET
