package geom

import "math"

// Sin returns the sine of an angle. See [SinCos] for its accuracy.
func Sin[F Float](angle F) F {
	sin, _ := sinCos(float64(angle))
	return F(sin)
}

// Cos returns the cosine of an angle. See [SinCos] for its accuracy.
func Cos[F Float](angle F) F {
	_, cos := sinCos(float64(angle))
	return F(cos)
}

// SinCos returns the sine and cosine of an angle. They are within 1e-15 of the
// truth for angles up to ten million radians, and lose accuracy beyond.
func SinCos[F Float](angle F) (sin, cos F) {
	s, c := sinCos(float64(angle))
	return F(s), F(c)
}

// Atan2 returns the angle of the vector (x, y), from -π to π. Its special cases
// are those of [math.Atan2].
func Atan2[F Float](y, x F) F { return F(atan2(float64(y), float64(x))) }

// π/2 in three parts. The first two are short, so their products with a count
// of quarter turns below 2^24 are exact.
const (
	quarterHigh = 0x1.921fb5p0
	quarterMid  = 0x1.110b46p-26
	quarterLow  = math.Pi/2 - quarterHigh - quarterMid
)

func sinCos(x float64) (sin, cos float64) {
	if x == 0 {
		return x, 1
	}
	if !(math.Abs(x) < 1<<24) {
		x = math.Mod(x, 2*math.Pi)
		if math.IsNaN(x) {
			return x, x
		}
	}

	// Reduce the range (Cody and Waite): x is some quarter turns, plus r.
	turns := math.Floor(float64(x*(2/math.Pi)) + 0.5)
	r := x - float64(turns*quarterHigh) - float64(turns*quarterMid) - float64(turns*quarterLow)

	// Taylor series, which have converged by these terms for |r| ≤ π/4.
	z := float64(r * r)
	sin = r + float64(r*z*horner(z, -1.0/1307674368000, 1.0/6227020800, -1.0/39916800,
		1.0/362880, -1.0/5040, 1.0/120, -1.0/6))
	cos = 1 + float64(z*horner(z, 1.0/20922789888000, -1.0/87178291200, 1.0/479001600,
		-1.0/3628800, 1.0/40320, -1.0/720, 1.0/24, -1.0/2))

	// Turn the result back by those quarter turns.
	switch int64(turns) & 3 {
	case 1:
		return cos, -sin
	case 2:
		return -sin, -cos
	case 3:
		return -cos, sin
	}
	return sin, cos
}

func atan2(y, x float64) float64 {
	// Find the angle in the first quadrant, and then mirror it by the signs.
	ax, ay := math.Abs(x), math.Abs(y)
	var angle float64
	switch {
	case math.IsNaN(x) || math.IsNaN(y):
		return math.NaN()
	case ay == 0:
	case ay == ax:
		angle = math.Pi / 4
	case ay < ax:
		angle = atan(ay / ax)
	default:
		angle = math.Pi/2 - atan(ax/ay)
	}
	if math.Signbit(x) {
		angle = math.Pi - angle
	}
	return math.Copysign(angle, y)
}

// atan takes t from 0 to 1. It steps to the nearest quarter, whose arc tangent
// is known, and sums the series for the small angle that remains.
func atan(t float64) float64 {
	known := [...]float64{0, 0.24497866312686414, 0.4636476090008061, 0.6435011087932844, math.Pi / 4}
	i := int(float64(t*4) + 0.5)
	near := float64(float64(i) * 0.25)
	u := (t - near) / (1 + float64(t*near))
	z := float64(u * u)
	tail := horner(z, 1.0/17, -1.0/15, 1.0/13, -1.0/11, 1.0/9, -1.0/7, 1.0/5, -1.0/3)
	return known[i] + (u + float64(u*z*tail))
}
