#include "go_asm.h"
#include "textflag.h"

// The signs to change in a pair of axes, by FlipX + 2·FlipY.
DATA flips<>+0(SB)/8, $0
DATA flips<>+8(SB)/8, $0
DATA flips<>+16(SB)/8, $0x8000000080000000
DATA flips<>+24(SB)/8, $0
DATA flips<>+32(SB)/8, $0
DATA flips<>+40(SB)/8, $0x8000000080000000
DATA flips<>+48(SB)/8, $0x8000000080000000
DATA flips<>+56(SB)/8, $0x8000000080000000
GLOBL flips<>(SB), RODATA|NOPTR, $64

DATA half<>+0(SB)/4, $0.5
GLOBL half<>(SB), RODATA|NOPTR, $4

// func buildQuadsAVX2(b *spriteBlock, run *kernelRun)
TEXT ·buildQuadsAVX2(SB), NOSPLIT, $0-16
	MOVQ         b+0(FP), R8
	MOVQ         run+8(FP), R9
	MOVQ         kernelRun_row(R9), CX
	IMUL3Q       $Sprite__size, CX, SI
	ADDQ         kernelRun_sprites(R9), SI
	MOVQ         kernelRun_quads(R9), DI
	MOVQ         kernelRun_ranks(R9), R10
	XORL         R11, R11                       // quads made
	XORL         R12, R12                       // whether a sprite was on the screen
	LEAQ         flips<>(SB), R13
	VMOVQ        kernelRun_bounds(R9), X8
	VMOVQ        (kernelRun_bounds+8)(R9), X9
	VBROADCASTSS half<>(SB), X10
	VMOVUPS      48(R13), X11                   // every sign
	VXORPS       X12, X12, X12
	VPCMPEQD     X13, X13, X13
	VXORPS       X14, X14, X14

next:
	// Skip a sprite that is hidden, in the other space, or outside the view's layers.
	PREFETCHT0 (const_blockRows*Sprite__size)(SI)
	MOVBLZX    Sprite_Screen(SI), AX
	ORL        AX, R12
	XORB       kernelRun_screen(R9), AX
	ORB        Sprite_Hidden(SI), AX
	JNE        skip
	MOVWLZX    Sprite_Layer(SI), AX
	SUBW       kernelRun_firstLayer(R9), AX
	CMPW       AX, kernelRun_layerSpan(R9)
	JHI        skip

	// Look for the image in its two cache slots. On a miss, return to Go.
	MOVQ   Sprite_Image(SI), AX
	MOVL   AX, DX
	ANDL   $(const_imageCacheSize-1), DX
	IMUL3Q $cachedImage__size, DX, BX
	CMPQ   AX, (spriteBlock_images+cachedImage_id)(R8)(BX*1)
	JEQ    known
	XORL   $1, DX
	IMUL3Q $cachedImage__size, DX, BX
	CMPQ   AX, (spriteBlock_images+cachedImage_id)(R8)(BX*1)
	JNE    done

known:
	// X1 is the size.
	VMOVQ    (spriteBlock_images+cachedImage_size)(R8)(BX*1), X1
	VMOVUPS  Sprite_Src(SI), X0
	VPANDN   X0, X11, X2
	VPTEST   X2, X2
	JEQ      sized
	VMOVHLPS X0, X0, X1
	VSUBPS   X0, X1, X1

sized:
	// X2 is the two axes, flipped.
	MOVBLZX Sprite_FlipX(SI), AX
	MOVBLZX Sprite_FlipY(SI), BX
	LEAL    (AX)(BX*2), AX
	ADDL    AX, AX
	LEAQ    (CX)(CX*1), BX
	VMOVUPS spriteBlock_axes(R8)(BX*8), X2
	VXORPS  (R13)(AX*8), X2, X2

	// X4 is Pos, and X1 is Right and Down.
	VMULPS    X10, X1, X3
	VMOVQ     Sprite_Origin(SI), X4
	VADDPS    X4, X3, X3
	VUNPCKLPS X3, X3, X3
	VUNPCKLPS X1, X1, X1
	VMULPS    X2, X3, X3
	VMULPS    X2, X1, X1
	VMOVQ     spriteBlock_positions(R8)(CX*8), X7
	VSUBPS    X3, X7, X4
	VMOVHLPS  X3, X3, X3
	VSUBPS    X3, X4, X4

	// Cull, as the function overlaps does.
	VMOVHLPS  X1, X1, X2
	VADDPS    X4, X4, X5
	VADDPS    X1, X5, X5
	VADDPS    X2, X5, X5
	VSUBPS    X8, X5, X5
	VSUBPS    X9, X5, X5
	VANDNPS   X5, X11, X5
	VANDNPS   X1, X11, X6
	VANDNPS   X2, X11, X2
	VADDPS    X2, X6, X6
	VADDPS    X9, X6, X6
	VSUBPS    X8, X6, X6
	VCMPPS    $0x01, X6, X5, X5
	VMOVQ     X5, AX
	INCQ      AX
	JNE       skip

	// Store the quad, all but its Image, and the rank's layer.
	PREFETCHT0 1024(DI)
	VMOVUPS    X0, quadLayout_Src(DI)
	VMOVQ      X4, quadLayout_Pos(DI)
	VMOVUPS    X1, quadLayout_Right(DI)
	MOVL       Sprite_Tint(SI), AX
	CMPL       AX, $1
	SBBL       $0, AX                    // zero becomes white
	MOVL       AX, quadLayout_Tint(DI)
	MOVWLZX    Sprite_Blend(SI), AX      // and Filter
	MOVW       AX, quadLayout_Blend(DI)
	MOVW       DX, spriteBlock_slots(R8)(R11*2)
	MOVWLSX    Sprite_Layer(SI), DX
	MOVW       DX, rank_layer(R10)(R11*8)

	// As the function depthOf. A sprite that is seen has a finite y.
	VADDPS  X12, X7, X7
	VPEXTRD $1, X7, AX
	MOVL    AX, BX
	SARL    $31, BX
	BTSL    $31, BX
	XORL    BX, AX
	MOVBLZX Sprite_YSort(SI), BX
	IMULL   BX, AX
	MOVL    AX, rank_depth(R10)(R11*8)

	// X13 gathers the minimum, and X14 the maximum, of the depth, the layer and the
	// depth less 1, all unsigned.
	ADDL    $0x8000, DX
	VMOVD   AX, X0
	VPINSRD $1, DX, X0, X0
	DECL    AX
	VPINSRD $2, AX, X0, X0
	VPMINUD X0, X13, X13
	VPMAXUD X0, X14, X14

	// Enter the quad in byEntity.
	ADDQ $quadLayout__size, DI
	INCQ R11
	MOVQ kernelRun_entities(R9), AX
	MOVL (AX)(CX*8), AX // an entity starts with its index
	MOVQ kernelRun_byEntity(R9), BX
	MOVL (spriteBlock_spriteJob+spriteJob_nextQuad)(R8), DX
	ADDL R11, DX
	MOVL DX, (BX)(AX*4)

skip:
	ADDQ $Sprite__size, SI
	INCQ CX
	CMPQ CX, (kernelRun_sprites+8)(R9)
	JLT  next

done:
	ORB  R12, (spriteBlock_spriteJob+spriteJob_onScreen)(R8)
	MOVQ CX, kernelRun_row(R9)
	MOVQ R11, kernelRun_made(R9)

	VMOVUPS X13, kernelRun_min(R9)
	VMOVUPS X14, kernelRun_max(R9)
	RET
