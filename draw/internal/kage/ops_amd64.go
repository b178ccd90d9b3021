package kage

// applyAVX2 is op.apply for the first n words, rounded up to a multiple of 8. It does
// nothing for opIntDiv and opTexel. With n from 1 to Lanes it stays within the registers.
//
//go:noescape
func applyAVX2(o op, out, a, b, c *register, n int)
