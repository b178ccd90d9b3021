package spatial

import "github.com/shoal/shoal/internal/cpu"

// wideTest tests the boxes of a node, and returns a bit for each that passes.
func wideTest(rows []wideRow, p *wideProbe, keys *wideRow) uint32 {
	if cpu.AVX2() {
		return wideTestAVX2(rows, p, keys)
	}
	return wideTestGo(rows, p, keys)
}

// wideTestAVX2 is wideTestGo. It is safe because nodeRows gives it four or six
// rows, so it reads only those and the three axes of p, whose near is 0 or 1.
//
//go:noescape
func wideTestAVX2(rows []wideRow, p *wideProbe, keys *wideRow) uint32
