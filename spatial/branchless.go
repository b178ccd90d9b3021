package spatial

import "math"

// These compile to conditional moves. They serve tests whose outcome the CPU
// cannot predict, where a branch would cost more than the work that it skips.

func oneIf(condition bool) uint8 {
	if condition {
		return 1
	}
	return 0
}

func bitIf(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// selectFloat returns a if first is true, and otherwise b. It chooses between their
// bits, since Go compiles that without a branch for integers alone.
func selectFloat(first bool, a, b float32) float32 {
	x, y := math.Float32bits(a), math.Float32bits(b)
	if first {
		y = x
	}
	return math.Float32frombits(y)
}
