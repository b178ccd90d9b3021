//go:build linux || windows

#include "textflag.h"

// func Run(target Target, context unsafe.Pointer) uint32
//
// Generated code may change any register but SP. Having a frame makes this function restore
// BP, and its callers restore R14 and X15.
TEXT ·Run(SB), NOSPLIT, $8-20
	MOVQ target+0(FP), AX
	MOVQ context+8(FP), BX
	CALL AX
	MOVL AX, ret+16(FP)
	RET
