package geom

// doubleDouble is the unrounded sum hi + lo: a number with twice the digits of a
// float64, so that Pow does not magnify the rounding of its logarithm.
type doubleDouble struct{ hi, lo float64 }

// twoSum adds exactly, by Knuth's method: lo is what rounding took from hi.
func twoSum(a, b float64) doubleDouble {
	s := a + b
	fromB := s - a
	return doubleDouble{s, (a - (s - fromB)) + (b - fromB)}
}

func (a doubleDouble) mul(b doubleDouble) doubleDouble {
	p := twoProduct(a.hi, b.hi)
	return twoSum(p.hi, p.lo+(float64(a.hi*b.lo)+float64(a.lo*b.hi)))
}

// quotient divides roughly, and then corrects the result by the remainder.
func quotient(a float64, b doubleDouble) doubleDouble {
	q := a / b.hi
	back := twoProduct(q, b.hi)
	return twoSum(q, (a-back.hi-back.lo-float64(q*b.lo))/b.hi)
}

// twoProduct multiplies exactly, by Dekker's method: halves of 26 bits multiply
// without rounding.
func twoProduct(a, b float64) doubleDouble {
	p := float64(a * b)
	x, y := splitHalves(a), splitHalves(b)
	return doubleDouble{p, float64(x.hi*y.hi) - p + float64(x.hi*y.lo) + float64(x.lo*y.hi) + float64(x.lo*y.lo)}
}

// splitHalves is Veltkamp's splitting of a into two numbers of 26 bits each.
func splitHalves(a float64) doubleDouble {
	big := float64(a * (1<<27 + 1))
	hi := big - (big - a)
	return doubleDouble{hi, a - hi}
}
