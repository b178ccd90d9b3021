package lua51

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/shoal/shoal/geom"
)

const radiansPerDegree = math.Pi / 180

// openMath takes from package math only what is exact, and so the same everywhere.
func (vm *VM) openMath() {
	one := func(name string, f func(float64) float64) entry {
		return entry{name, func(l *lua.LState) int { return Return(l, vm.Number(f(numberArg(l, 1)))) }}
	}
	two := func(name string, f func(a, b float64) float64) entry {
		return entry{name, func(l *lua.LState) int { return Return(l, vm.Number(f(numberArg(l, 1), numberArg(l, 2)))) }}
	}
	t := vm.library("math",
		one("abs", math.Abs),
		one("acos", func(x float64) float64 { return geom.Atan2(otherLeg(x), x) }),
		one("asin", func(x float64) float64 { return geom.Atan2(x, otherLeg(x)) }),
		one("atan", func(x float64) float64 { return geom.Atan2(x, 1) }),
		two("atan2", geom.Atan2[float64]),
		one("ceil", math.Ceil),
		one("cos", geom.Cos[float64]),
		one("cosh", cosh),
		one("deg", func(x float64) float64 { return x / radiansPerDegree }),
		one("exp", geom.Exp[float64]),
		one("floor", math.Floor),
		two("fmod", math.Mod),
		entry{"frexp", frexp},
		two("ldexp", func(x, e float64) float64 { return math.Ldexp(x, int(geom.Int32(e))) }),
		one("log", geom.Log[float64]),
		one("log10", log10),
		entry{"max", vm.extreme(func(x, best float64) bool { return x > best })},
		entry{"min", vm.extreme(func(x, best float64) bool { return x < best })},
		two("mod", math.Mod),
		entry{"modf", modf},
		two("pow", geom.Pow[float64]),
		one("rad", func(x float64) float64 { return x * radiansPerDegree }),
		entry{"random", vm.random},
		entry{"randomseed", vm.randomseed},
		one("sin", geom.Sin[float64]),
		one("sinh", sinh),
		one("sqrt", math.Sqrt),
		one("tan", func(x float64) float64 { sin, cos := geom.SinCos(x); return sin / cos }),
		one("tanh", func(x float64) float64 { x = geom.Clamp(x, -20, 20); return sinh(x) / cosh(x) }),
	)
	t.RawSetString("huge", lua.LNumber(math.Inf(1)))
	t.RawSetString("pi", lua.LNumber(math.Pi))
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

func frexp(l *lua.LState) int {
	fraction, exponent := math.Frexp(numberArg(l, 1))
	return Return(l, lua.LNumber(fraction), lua.LNumber(exponent))
}

func modf(l *lua.LState) int {
	whole, fraction := math.Modf(numberArg(l, 1))
	if math.IsInf(whole, 0) {
		fraction = 0
	}
	return Return(l, lua.LNumber(whole), lua.LNumber(fraction))
}

func (vm *VM) extreme(beats func(x, best float64) bool) lua.LGFunction {
	return func(l *lua.LState) int {
		best := numberArg(l, 1)
		for i := 2; i <= l.GetTop(); i++ {
			if x := numberArg(l, i); beats(x, best) {
				best = x
			}
		}
		return Return(l, vm.Number(best))
	}
}

func (vm *VM) random(l *lua.LState) int {
	lo, hi, args := 1, 0, l.GetTop()
	switch args {
	case 0:
		return Return(l, vm.Number(vm.config.Rand().Float64()))
	case 1:
		hi = intArg(l, 1)
	case 2:
		lo, hi = intArg(l, 1), intArg(l, 2)
	default:
		raiseAt(l, "wrong number of arguments")
	}
	if lo > hi {
		badArgument(l, args, "interval is empty")
	}
	return Return(l, vm.Number(float64(lo+vm.config.Rand().IntN(hi-lo+1))))
}

func (vm *VM) randomseed(l *lua.LState) int {
	*vm.config.Rand() = geom.NewRand(uint64(toInteger(numberArg(l, 1))))
	return 0
}

// toInteger cuts off a number's fraction. One out of range gives what amd64 does.
func toInteger(x float64) int64 {
	if x >= -1<<63 && x < 1<<63 {
		return int64(x)
	}
	return math.MinInt64
}
