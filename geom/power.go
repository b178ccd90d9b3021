package geom

import "math"

// Exp returns e to the power x.
func Exp[F Float](x F) F { return F(exp(wide{hi: float64(x)})) }

// Log returns the natural logarithm of x: -Inf for 0, and NaN below it.
func Log[F Float](x F) F {
	switch v := float64(x); {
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
	x = math.Abs(x)
	l := log(x)
	size := math.Abs(l.hi * y)
	switch {
	case x == 1:
		return 1
	case size > 800:
		return exp(wide{hi: float64(l.hi * y)})
	case y == math.Floor(y) && math.Abs(y) <= 1024 && size < 600:
		return wholePow(x, int(y))
	}
	return exp(l.mul(wide{hi: y}))
}

func wholePow(x float64, n int) float64 {
	base, result := wide{hi: x}, wide{hi: 1}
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

func exp(x wide) float64 {
	switch {
	case math.IsNaN(x.hi):
		return x.hi
	case x.hi > 710:
		return math.Inf(1)
	case x.hi < -746:
		return 0
	}
	k := math.Floor(float64(x.hi*math.Log2E) + 0.5)
	r := sum(x.hi-float64(k*ln2High), x.lo-float64(k*ln2Low))
	tail := float64(r.hi * r.hi * horner(r.hi, 1.0/87178291200, 1.0/6227020800, 1.0/479001600, 1.0/39916800,
		1.0/3628800, 1.0/362880, 1.0/40320, 1.0/5040, 1.0/720, 1.0/120, 1.0/24, 1.0/6, 1.0/2))
	head := sum(1, r.hi)
	return math.Ldexp(head.hi+(head.lo+r.lo+tail), int(k))
}

// log takes a finite x above 0. With x = m·2^k, ln m is 2·atanh((m-1)/(m+1)).
func log(x float64) wide {
	m, k := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, k = float64(m*2), k-1
	}
	s := quotient(float64(2*(m-1)), sum(m, 1))
	z := float64(s.hi * s.hi * 0.25)
	tail := float64(s.hi * z * horner(z, 1.0/23, 1.0/21, 1.0/19, 1.0/17, 1.0/15, 1.0/13, 1.0/11, 1.0/9, 1.0/7, 1.0/5, 1.0/3))
	head := sum(float64(float64(k)*ln2High), s.hi)
	return sum(head.hi, head.lo+s.lo+tail+float64(float64(k)*ln2Low))
}

// wide is the unrounded sum hi + lo: a number with twice the digits of a
// float64, so that Pow does not magnify the rounding of its logarithm.
type wide struct{ hi, lo float64 }

func sum(a, b float64) wide {
	s := a + b
	fromB := s - a
	return wide{s, (a - (s - fromB)) + (b - fromB)}
}

func (a wide) mul(b wide) wide {
	p := product(a.hi, b.hi)
	return sum(p.hi, p.lo+(float64(a.hi*b.lo)+float64(a.lo*b.hi)))
}

func quotient(a float64, b wide) wide {
	q := a / b.hi
	back := product(q, b.hi)
	return sum(q, (a-back.hi-back.lo-float64(q*b.lo))/b.hi)
}

// product multiplies exactly, by Dekker's method: halves of 26 bits multiply
// without rounding.
func product(a, b float64) wide {
	p := float64(a * b)
	x, y := halves(a), halves(b)
	return wide{p, float64(x.hi*y.hi) - p + float64(x.hi*y.lo) + float64(x.lo*y.hi) + float64(x.lo*y.lo)}
}

func halves(a float64) wide {
	big := float64(a * (1<<27 + 1))
	hi := big - (big - a)
	return wide{hi, a - hi}
}
