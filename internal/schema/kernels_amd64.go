package schema

import "github.com/shoal/shoal/internal/cpu"

// The kernels take a positive multiple of 128 bytes; Go does the rest.

//go:noescape
func maskAVX2(dst, src, keep *byte, n int)

//go:noescape
func exceedsAVX2(src *byte, limit *int32, n int) bool

func mask(dst, src, keep []byte) {
	n := 0
	if cpu.AVX2() && len(src) >= 128 {
		n = len(src) &^ 127
		maskAVX2(&dst[:n][0], &src[0], &keep[:n][0], n)
	}
	maskGo(dst[n:], src[n:], keep[n:])
}

func exceeds(src []byte, limit []int32) bool {
	n := 0
	if cpu.AVX2() && len(src) >= 128 {
		n = len(src) &^ 127
		if exceedsAVX2(&src[0], &limit[:n/4][0], n) {
			return true
		}
	}
	return exceedsGo(src[n:], limit[n/4:])
}
