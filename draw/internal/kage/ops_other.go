//go:build !amd64

package kage

func applyAVX2(o op, out, a, b, c *register, n int) { o.apply(out[:n], a[:], b[:], c[:]) }
