//go:build !amd64

package draw

func (b *sampler) span(row []byte, u, v fixed) { b.spanGo(row, u, v) }
