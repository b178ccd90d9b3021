#include "textflag.h"
#include "go_asm.h"

// Each loop below takes one axis: two rows at SI, and a queryAxis at DI.
#define NEXT_AXIS(loop) \
	ADDQ $64, SI             \
	ADDQ $queryAxis__size, DI \
	SUBQ $2, CX              \
	JGT  loop

// SWEEP_AXIS narrows the spans from Y0 to Y1 by axis i. With the operands in this
// order, VMAXPS and VMINPS ignore a NaN in the new value.
#define SWEEP_AXIS(i) \
	MOVL         (i*queryAxis__size+queryAxis_near)(DI), AX  \
	SHLL         $5, AX                                    \
	VMOVUPS      (i*64)(SI)(AX*1), Y2                      \
	XORL         $32, AX                                   \
	VMOVUPS      (i*64)(SI)(AX*1), Y3                      \
	VBROADCASTSS (i*queryAxis__size+queryAxis_from)(DI), Y4  \
	VBROADCASTSS (i*queryAxis__size+queryAxis_to)(DI), Y5    \
	VBROADCASTSS (i*queryAxis__size+queryAxis_enter)(DI), Y6 \
	VBROADCASTSS (i*queryAxis__size+queryAxis_leave)(DI), Y7 \
	VSUBPS       Y4, Y2, Y2                                \
	VSUBPS       Y5, Y3, Y3                                \
	VMULPS       Y6, Y2, Y2                                \
	VMULPS       Y7, Y3, Y3                                \
	VMAXPS       Y0, Y2, Y0                                \
	VMINPS       Y1, Y3, Y1

// func testBoxesAVX2(rows []float8, q *boxQuery, keys *float8) uint32
TEXT ·testBoxesAVX2(SB), NOSPLIT, $0-44
	MOVQ         rows_base+0(FP), SI
	MOVQ         rows_len+8(FP), CX
	MOVQ         q+24(FP), DI
	MOVQ         keys+32(FP), DX
	VXORPS       Y0, Y0, Y0                // the keys
	VBROADCASTSS boxQuery_limit(DI), Y1   // what each key must not exceed
	CMPB         boxQuery_kind(DI), $const_distanceQuery
	JEQ          distance
	JLT          overlap

sweep:
	SWEEP_AXIS(0)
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
	VBROADCASTSS queryAxis_from(DI), Y4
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
	VBROADCASTSS queryAxis_from(DI), Y4
	VBROADCASTSS queryAxis_to(DI), Y5
	VCMPPS       $14, (SI), Y5, Y2         // to > min
	VCMPPS       $1, 32(SI), Y4, Y3        // from < max
	VANDPS       Y2, Y1, Y1
	VANDPS       Y3, Y1, Y1
	NEXT_AXIS(overlapAxis)
	JMP          done

// PREFETCH_CHILD fetches the child in lane AX, or, for an item, somewhere near the root.
#define PREFETCH_CHILD \
	MOVLQSX    (R13)(AX*4), AX \
	SHLQ       $5, AX          \
	CMOVQCS    R12, AX         \
	PREFETCHT0 (R9)(AX*1)      \
	IMULQ      R12, AX         \
	PREFETCHT0 (R8)(AX*1)      \
	PREFETCHT0 64(R8)(AX*1)

// func nextItemAVX2(t *wideTree, q *boxQuery, c *traversalStack) (child int32, key float32)
TEXT ·nextItemAVX2(SB), NOSPLIT, $0-32
	MOVQ         t+0(FP), AX
	MOVQ         q+8(FP), DI
	MOVQ         c+16(FP), DX
	MOVQ         wideTree_rows(AX), R8
	MOVQ         wideTree_children(AX), R9
	MOVQ         wideTree_axes(AX), R10
	LEAQ         (R10)(R10*1), R12           // the rows in a node
	SHLQ         $6, R10                     // the bytes in a node's rows
	MOVQ         traversalStack_height(DX), R11
	VBROADCASTSS boxQuery_limit(DI), Y8
	VPCMPEQD     Y9, Y9, Y9
	VPXOR        Y11, Y11, Y11
	MOVQ         $0x0706050403020100, AX
	VMOVQ        AX, X10
	VPMOVZXBD    X10, Y10                    // the number of each lane
	TESTQ        R11, R11
	JGE          pop
	XORL         R11, R11
	XORL         BX, BX

node:
	MOVQ       BX, SI
	IMULQ      R10, SI
	ADDQ       R8, SI
	SHLQ       $5, BX
	LEAQ       (R9)(BX*1), R13               // the node's children
	PREFETCHT0 (R13)
	VXORPS     Y0, Y0, Y0
	VMOVAPS    Y8, Y1
	SWEEP_AXIS(0)
	SWEEP_AXIS(1)
	CMPQ       R10, $128
	JEQ        tested
	SWEEP_AXIS(2)

tested:
	VCMPPS    $2, Y1, Y0, Y1
	VPCMPEQD  Y11, Y0, Y3
	VMOVMSKPS Y1, CX                         // the lanes that pass
	VMOVMSKPS Y3, BX
	TESTL     CX, CX
	JEQ       pop
	ANDL      CX, BX                         // those in which the sweep starts
	MOVL      CX, SI
	XORL      BX, SI                         // those ahead of it
	CMOVLEQ   CX, SI
	BSFL      SI, AX
	PREFETCH_CHILD
	BSRL      SI, AX
	PREFETCH_CHILD

	// No key is below that of a lane in which the sweep starts. Most of the way
	// down there is one, and taking it at once shortens the wait for the next node.
	TESTL  BX, BX
	JEQ    choose
	MOVL   BX, AX
	VPANDN Y9, Y1, Y1
	VPOR   Y1, Y0, Y0
	VXORPS X2, X2, X2
	JMP    take

choose:
	// Keys are never negative, so they sort as integers. A lane that failed, or is
	// taken, becomes all ones: the greatest integer, and a NaN.
	VPANDN       Y9, Y1, Y1
	VPOR         Y1, Y0, Y0
	VPERM2I128   $1, Y0, Y0, Y2
	VPMINUD      Y0, Y2, Y2
	VPSHUFD      $0x4e, Y2, Y3
	VPMINUD      Y3, Y2, Y2
	VPSHUFD      $0xb1, Y2, Y3
	VPMINUD      Y3, Y2, Y2
	VPCMPEQD     Y0, Y2, Y3
	VMOVMSKPS    Y3, AX

take:
	BSFL         AX, AX
	MOVLQSX      (R13)(AX*4), BX

	// Write the other lanes to the stack, and keep them only if there are any.
	VMOVD        AX, X3
	VPBROADCASTD X3, Y3
	VPCMPEQD     Y10, Y3, Y3
	VPOR         Y3, Y0, Y0
	MOVQ         R11, AX
	SHLQ         $5, AX
	VMOVDQU      Y0, traversalStack_keys(DX)(AX*1)
	MOVQ         R13, AX
	SUBQ         R9, AX
	MOVQ         AX, traversalStack_children(DX)(R11*8)
	LEAL         -1(CX), AX
	ANDL         CX, AX
	NEGL         AX
	ADCQ         $0, R11
	TESTL        BX, BX
	JGT          node

found:
	MOVQ   R11, traversalStack_height(DX)
	MOVL   BX, child+24(FP)
	VMOVSS X2, key+28(FP)
	VZEROUPPER
	RET

pop:
	XORL      BX, BX
	DECQ      R11
	JLT       found
	MOVQ      R11, AX
	SHLQ      $5, AX
	VMOVUPS   traversalStack_keys(DX)(AX*1), Y0
	VCMPPS    $2, Y8, Y0, Y1
	VMOVMSKPS Y1, CX
	TESTL     CX, CX
	JEQ       pop
	MOVQ      traversalStack_children(DX)(R11*8), R13
	ADDQ      R9, R13
	JMP       choose
