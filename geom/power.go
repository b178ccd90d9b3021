package geom

import "math"

// Exp returns e to the power x.
func Exp[F Float](x F) F { return F(exp(doubleDouble{hi: float64(x)})) }

// Log returns the natural logarithm of x: -Inf for 0, and NaN below it.
func Log[F Float](x F) F {
	v := float64(x)
	switch {
	case v == 0:
		return F(math.Inf(-1))
	case !(v > 0):
		return F(math.NaN())
	case math.IsInf(v, 1):
		return x
	default:
		return F(log(v).hi)
	}
}

// Pow returns x to the power y. Its special cases are those of [math.Pow], and
// a whole power that a float64 can hold exactly comes out exactly.
func Pow[F Float](x, y F) F { return F(pow(float64(x), float64(y))) }

// ln 2 in two parts; the first is short, so its product with an exponent is exact.
const (
	ln2High = 0x1.62e42fep-1
	ln2Low  = math.Ln2 - ln2High
)

func pow(x, y float64) float64 {
	switch {
	case x == 0 || x == 1 || y == 0 || x-x != 0 || y-y != 0:
		return math.Pow(x, y) // only special cases, which involve no rounding
	case y == 0.5:
		return math.Sqrt(x)
	case x < 0 && y != math.Floor(y):
		return math.NaN()
	case x < 0 && math.Mod(y, 2) != 0:
		return -pow(-x, y)
	}

	// What is left is exp(y·ln|x|).
	x = math.Abs(x)
	lnX := log(x)
	exponent := math.Abs(lnX.hi * y)
	switch {
	case x == 1:
		return 1
	case exponent > 800:
		// The result is 0 or infinite, and an exact product could overflow.
		return exp(doubleDouble{hi: float64(lnX.hi * y)})
	case y == math.Floor(y) && math.Abs(y) <= 1024 && exponent < 600:
		// The bound of e^600 leaves twoProduct room to split its factors.
		return intPow(x, int(y))
	}
	return exp(lnX.mul(doubleDouble{hi: y}))
}

// intPow raises x to the power n by repeated squaring.
func intPow(x float64, n int) float64 {
	base := doubleDouble{hi: x}
	result := doubleDouble{hi: 1}
	for bits := max(n, -n); bits > 0; bits >>= 1 {
		if bits&1 != 0 {
			result = result.mul(base)
		}
		base = base.mul(base)
	}
	if n < 0 {
		return quotient(1, result).hi
	}
	return result.hi
}

func exp(x doubleDouble) float64 {
	switch {
	case math.IsNaN(x.hi):
		return x.hi
	case x.hi > 710: // the largest float64 is e^709.8
		return math.Inf(1)
	case x.hi < -746: // half the smallest float64 is e^-745.1
		return 0
	}

	// Reduce the range: x = k·ln 2 + r, with |r| at most ln 2 / 2.
	k := math.Floor(float64(x.hi*math.Log2E) + 0.5)
	r := twoSum(x.hi-float64(k*ln2High), x.lo-float64(k*ln2Low))

	// e^r is 1 + r + the tail of its Taylor series. The small terms are added first.
	tail := float64(r.hi * r.hi * horner(r.hi, 1.0/87178291200, 1.0/6227020800, 1.0/479001600, 1.0/39916800,
		1.0/3628800, 1.0/362880, 1.0/40320, 1.0/5040, 1.0/720, 1.0/120, 1.0/24, 1.0/6, 1.0/2))
	head := twoSum(1, r.hi)
	return math.Ldexp(head.hi+(head.lo+r.lo+tail), int(k))
}

// log takes a finite x above 0. With x = m·2^k, ln m is 2·atanh((m-1)/(m+1)).
func log(x float64) doubleDouble {
	// Centre m on 1, where the series converges fastest.
	m, k := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m = float64(m * 2)
		k--
	}

	// s is the first term of the series, and tail the rest.
	s := quotient(float64(2*(m-1)), twoSum(m, 1))
	z := float64(s.hi * s.hi * 0.25)
	tail := float64(s.hi * z * horner(z, 1.0/23, 1.0/21, 1.0/19, 1.0/17, 1.0/15, 1.0/13, 1.0/11, 1.0/9, 1.0/7, 1.0/5, 1.0/3))
	head := twoSum(float64(float64(k)*ln2High), s.hi)
	return twoSum(head.hi, head.lo+s.lo+tail+float64(float64(k)*ln2Low))
}
