package lib

import (
	"math"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

const radiansPerDegree = math.Pi / 180

func unary(f func(float64) float64) vm.Native {
	return func(l *vm.VM) int { return l.Return(vm.Number(f(l.NumberArg(1)))) }
}

func binary(f func(a, b float64) float64) vm.Native {
	return func(l *vm.VM) int { return l.Return(vm.Number(f(l.NumberArg(1), l.NumberArg(2)))) }
}

// openMath takes from package math only what is exact, and so the same everywhere.
func (lib *library) openMath(l *vm.VM) {
	t := open(l, "math", []entry{
		{"abs", unary(math.Abs)},
		{"acos", unary(func(x float64) float64 { return geom.Atan2(otherLeg(x), x) })},
		{"asin", unary(func(x float64) float64 { return geom.Atan2(x, otherLeg(x)) })},
		{"atan", unary(func(x float64) float64 { return geom.Atan2(x, 1) })},
		{"atan2", binary(geom.Atan2[float64])},
		{"ceil", unary(math.Ceil)},
		{"cos", unary(geom.Cos[float64])},
		{"cosh", unary(cosh)},
		{"deg", unary(func(x float64) float64 { return x / radiansPerDegree })},
		{"exp", unary(geom.Exp[float64])},
		{"floor", unary(math.Floor)},
		{"fmod", remainder},
		{"frexp", frexp},
		{"ldexp", binary(func(x, e float64) float64 { return math.Ldexp(x, int(geom.Int32(e))) })},
		{"log", logarithm},
		{"log10", unary(log10)},
		{"max", extreme(func(x, best float64) bool { return x > best })},
		{"min", extreme(func(x, best float64) bool { return x < best })},
		{"mod", remainder},
		{"modf", modf},
		{"pow", binary(vm.Pow)},
		{"rad", unary(func(x float64) float64 { return x * radiansPerDegree })},
		{"random", lib.random},
		{"randomseed", lib.randomseed},
		{"sin", unary(geom.Sin[float64])},
		{"sinh", unary(sinh)},
		{"sqrt", unary(math.Sqrt)},
		{"tan", unary(tan)},
		{"tanh", unary(tanh)},
	})
	l.SetField(t, "huge", vm.Number(math.Inf(1)))
	l.SetField(t, "pi", vm.Number(math.Pi))
}

// remainder has a short cut for whole numbers, since math.Mod takes a step for each bit
// of the quotient.
func remainder(l *vm.VM) int {
	a, b := l.NumberArg(1), l.NumberArg(2)
	if x, y := toInteger(a), toInteger(b); x > 0 && y > 0 && float64(x) == a && float64(y) == b {
		return l.Return(vm.Number(float64(x % y)))
	}
	_, high := math.Frexp(a)
	_, low := math.Frexp(b)
	l.Charge(max(high-low, 0))
	return l.Return(vm.Number(math.Mod(a, b)))
}

func tan(x float64) float64 {
	sin, cos := geom.SinCos(x)
	return sin / cos
}

func tanh(x float64) float64 {
	x = geom.Clamp(x, -20, 20) // beyond that it rounds to 1
	return sinh(x) / cosh(x)
}

// logarithm takes a base, as LuaJIT's does.
func logarithm(l *vm.VM) int {
	y := geom.Log(l.NumberArg(1))
	if l.Arg(2) != vm.Nil {
		y /= geom.Log(l.NumberArg(2))
	}
	return l.Return(vm.Number(y))
}

func frexp(l *vm.VM) int {
	fraction, exponent := math.Frexp(l.NumberArg(1))
	return l.Return(vm.Number(fraction), vm.Int(exponent))
}

func modf(l *vm.VM) int {
	whole, fraction := math.Modf(l.NumberArg(1))
	if math.IsInf(whole, 0) {
		fraction = 0
	}
	return l.Return(vm.Number(whole), vm.Number(fraction))
}

func extreme(beats func(x, best float64) bool) vm.Native {
	return func(l *vm.VM) int {
		best := l.NumberArg(1)
		for i := 2; i <= l.Top(); i++ {
			if x := l.NumberArg(i); beats(x, best) {
				best = x
			}
		}
		return l.Return(vm.Number(best))
	}
}

func (lib *library) random(l *vm.VM) int {
	lo, hi := 1, 0
	switch l.Top() {
	case 0:
		return l.Return(vm.Number(lib.Rand().Float64()))
	case 1:
		hi = l.IntArg(1)
	case 2:
		lo, hi = l.IntArg(1), l.IntArg(2)
	default:
		l.Refuse("wrong number of arguments")
	}
	if lo > hi {
		l.ArgError(l.Top(), "interval is empty")
	}
	return l.Return(vm.Int(lo + lib.Rand().IntN(hi-lo+1)))
}

func (lib *library) randomseed(l *vm.VM) int {
	*lib.Rand() = geom.NewRand(uint64(toInteger(l.NumberArg(1))))
	return 0
}

func otherLeg(x float64) float64 { return math.Sqrt((1 - x) * (1 + x)) }

func cosh(x float64) float64 { return (geom.Exp(x) + geom.Exp(-x)) / 2 }

func sinh(x float64) float64 {
	if math.Abs(x) >= 0.5 {
		return (geom.Exp(x) - geom.Exp(-x)) / 2
	}
	sum := 1.0 // the difference would cancel, so sum the series
	for n := 17.0; n > 1; n -= 2 {
		sum = 1 + float64(sum*x*x)/float64(n*(n-1))
	}
	return x * sum
}

func log10(x float64) float64 {
	y := geom.Log(x) / math.Ln10
	if whole := math.Round(y); math.Abs(whole) < 309 && math.Pow10(int(whole)) == x {
		return whole
	}
	return y
}

// toInteger cuts off a number's fraction. One out of range gives what amd64 does.
func toInteger(x float64) int64 {
	if x >= -1<<63 && x < 1<<63 {
		return int64(x)
	}
	return math.MinInt64
}
