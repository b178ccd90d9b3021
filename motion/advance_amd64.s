#include "textflag.h"

// FOUR moves four entities. It multiplies and adds apart, as the Go twin does.
#define FOUR(off, reg) \
	VMULPS  off(SI), Y7, reg; \
	VADDPS  off(DI), reg, reg; \
	VMOVUPS reg, off(DI)

// func advanceAVX2(pos *Position, vel *Velocity, n int, step float32)
TEXT ·advanceAVX2(SB), NOSPLIT, $0-28
	MOVQ         pos+0(FP), DI
	MOVQ         vel+8(FP), SI
	MOVQ         n+16(FP), CX
	VBROADCASTSS step+24(FP), Y7

loop:
	// A page ahead, where the CPU's own prefetching stops. These cannot fault.
	PREFETCHT0 4096(SI)
	PREFETCHT0 4160(SI)
	PREFETCHT0 4096(DI)
	PREFETCHT0 4160(DI)
	FOUR(0, Y0)
	FOUR(32, Y1)
	FOUR(64, Y2)
	FOUR(96, Y3)
	ADDQ $128, SI
	ADDQ $128, DI
	SUBQ $16, CX
	JGT  loop
	VZEROUPPER
	RET
