package geom

import "math"

// Float is either of Go's floating-point types.
type Float interface{ ~float32 | ~float64 }

// Sqrt returns the square root of x.
func Sqrt[F Float](x F) F { return F(math.Sqrt(float64(x))) }

// Abs returns x without its sign.
func Abs[F Float](x F) F { return F(math.Abs(float64(x))) }

// Floor returns the greatest whole number that is not above x.
func Floor[F Float](x F) F { return F(math.Floor(float64(x))) }

// Clamp returns x held between lo and hi. NaN stays NaN.
func Clamp[F Float](x, lo, hi F) F {
	if x < lo {
		return lo
	}
	if x > hi {
		return hi
	}
	return x
}

// Lerp returns the value a fraction t of the way from a to b.
func Lerp[F Float](a, b, t F) F { return a + F((b-a)*t) }

// Int32 drops the fraction of x. Unlike Go's conversion it gives the same
// answer on every CPU when x does not fit: the nearest int32, and 0 for NaN.
func Int32[F Float](x F) int32 {
	switch {
	case x > math.MinInt32 && x < math.MaxInt32:
		return int32(x)
	case x > 0:
		return math.MaxInt32
	case x < 0:
		return math.MinInt32
	}
	return 0
}

// horner evaluates a polynomial whose coefficients start at the highest power.
func horner(x float64, coefficients ...float64) float64 {
	sum := coefficients[0]
	for _, c := range coefficients[1:] {
		sum = float64(sum*x) + c
	}
	return sum
}
