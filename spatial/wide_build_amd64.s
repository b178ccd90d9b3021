#include "textflag.h"
#include "go_asm.h"

// func centroidBoundsAVX2(refs []buildRef, centers *buildBounds)
TEXT ·centroidBoundsAVX2(SB), NOSPLIT, $0-32
	MOVQ    refs_base+0(FP), SI
	MOVQ    refs_len+8(FP), CX
	MOVQ    centers+24(FP), DI
	VMOVUPS (DI), X0
	VMOVUPS 16(DI), X1
	JMP     more

ref:
	VMOVUPS (SI), X2
	VMOVUPS 16(SI), X3
	VSUBPS  X3, X2, X4
	VSUBPS  X2, X3, X5
	VMINPS  X4, X0, X0
	VMINPS  X5, X1, X1
	ADDQ    $buildRef__size, SI

more:
	DECQ    CX
	JGE     ref
	VMOVUPS X0, (DI)
	VMOVUPS X1, 16(DI)
	RET

// func fillBinsAVX2(bins *[sahBins]sahBin, refs []buildRef, mapping *binQuantizer)
TEXT ·fillBinsAVX2(SB), NOSPLIT, $0-40
	MOVQ   bins+0(FP), DI
	MOVQ   refs_base+8(FP), SI
	MOVQ   refs_len+16(FP), CX
	MOVQ   mapping+32(FP), DX
	MOVQ   binQuantizer_axis(DX), BX
	VMOVSS binQuantizer_start(DX), X0
	VMOVSS binQuantizer_scale(DX), X1
	JMP    more

ref:
	VMOVSS     (SI)(BX*4), X2
	VSUBSS     16(SI)(BX*4), X2, X2
	VSUBSS     X0, X2, X2
	VMULSS     X1, X2, X2
	VCVTTSS2SI X2, AX
	ANDL       $(const_sahBins-1), AX
	MOVL       AX, buildRef_bin(SI)
	IMULQ      $sahBin__size, AX
	VMOVUPS    (SI), Y3
	VMINPS     (DI)(AX*1), Y3, Y3
	VMOVUPS    Y3, (DI)(AX*1)
	INCL       sahBin_count(DI)(AX*1)
	ADDQ       $buildRef__size, SI

more:
	DECQ CX
	JGE  ref
	VZEROUPPER
	RET
