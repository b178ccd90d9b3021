//go:build !amd64

package spatial

func (c *sweepColumns) appendPairsAVX2(dst []Pair, limit int) []Pair {
	return c.appendPairs(dst, limit)
}
