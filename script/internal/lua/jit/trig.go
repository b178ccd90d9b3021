package jit

import (
	"math"

	"github.com/shoal/shoal/script/internal/lua/jit/asm"
)

// sine compiles math.sin or math.cos. It takes the steps of geom.SinCos, in the same order
// and so to the same bits, but sums only the series that is wanted.
func (c *compiler) sine(at slot, which Intrinsic, _ int) int {
	const (
		quarterHigh = 0x1.921fb5p0
		quarterMid  = 0x1.110b46p-26
		quarterLow  = math.Pi/2 - quarterHigh - quarterMid
	)
	x := c.float(at + 1)
	r := c.newFloat()
	z := c.newFloat()
	result := c.newFloat()

	// Huge angles, NaN and -0 are left to the native.
	c.Do(asm.Abs, asm.F0, x, nil)
	c.Move(asm.F1, bitsOf(1<<24))
	c.missIf(8, asm.F0, asm.NotBelow, asm.F1)
	c.Move(asm.T0, x)
	c.missIf(8, asm.T0, asm.Equal, asm.Imm(-1<<63))

	// The angle is T0 quarter turns, plus r. A cosine is the sine of one more.
	turns := asm.F1
	c.Do(asm.FMul, turns, x, bitsOf(2/math.Pi))
	c.Do(asm.FAdd, turns, turns, bitsOf(0.5))
	c.Do(asm.Floor, turns, turns, nil)
	c.Move(r, x)
	for _, part := range [...]float64{quarterHigh, quarterMid, quarterLow} {
		c.Do(asm.FMul, asm.F0, turns, bitsOf(part))
		c.Do(asm.FSub, r, r, asm.F0)
	}
	c.Do(asm.Truncate, asm.T0, turns, nil)
	if which == Cos {
		c.Do(asm.Add, asm.T0, asm.T0, asm.Imm(1))
	}
	c.Do(asm.FMul, z, r, r)

	odd := c.Label()
	summed := c.Label()
	done := c.Label()
	c.Branch(1, asm.T0, asm.AnyBit, asm.Imm(1), odd)
	c.horner(result, z, -1.0/1307674368000, 1.0/6227020800, -1.0/39916800, 1.0/362880, -1.0/5040, 1.0/120, -1.0/6)
	c.Do(asm.FMul, asm.F0, r, z)
	c.Do(asm.FMul, result, result, asm.F0)
	c.Do(asm.FAdd, result, result, r)
	c.Jump(summed)
	c.Bind(odd)
	c.horner(result, z, 1.0/20922789888000, -1.0/87178291200, 1.0/479001600, -1.0/3628800, 1.0/40320, -1.0/720, 1.0/24, -1.0/2)
	c.Do(asm.FMul, result, result, z)
	c.Do(asm.FAdd, result, result, bitsOf(1))
	c.Bind(summed)
	c.Branch(1, asm.T0, asm.NoBit, asm.Imm(2), done)
	c.Do(asm.Negate, result, result, nil)
	c.Bind(done)
	c.setNumber(at, result)
	return 1
}

// horner sums a polynomial, whose coefficients begin with the highest.
func (c *compiler) horner(sum, z asm.Float, first float64, rest ...float64) {
	c.Move(sum, bitsOf(first))
	for _, k := range rest {
		c.Do(asm.FMul, sum, sum, z)
		c.Do(asm.FAdd, sum, sum, bitsOf(k))
	}
}
