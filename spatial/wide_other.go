//go:build !amd64

package spatial

// wideTest tests the boxes of a node, and returns a bit for each that passes.
func wideTest(rows []wideRow, p *wideProbe, keys *wideRow) uint32 { return wideTestGo(rows, p, keys) }
