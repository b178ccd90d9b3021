package lua51

import (
	"cmp"

	lua "github.com/yuin/gopher-lua"

	"github.com/shoal/shoal/geom"
)

func badArgument(l *lua.LState, n int, why string) {
	kind, name := topFrame(l).name()
	if kind == "method" {
		if n--; n == 0 {
			raiseAt(l, "calling '%s' on bad self (%s)", name, why)
		}
	}
	raiseAt(l, "bad argument #%d to '%s' (%s)", n, cmp.Or(name, "?"), why)
}

func wrongType(l *lua.LState, n int, wanted string) {
	got := "no value"
	if n <= l.GetTop() {
		got = TypeOf(l.Get(n))
	}
	badArgument(l, n, wanted+" expected, got "+got)
}

func anyArg(l *lua.LState, n int) lua.LValue {
	if n > l.GetTop() {
		badArgument(l, n, "value expected")
	}
	return l.Get(n)
}

func numberArg(l *lua.LState, n int) float64 {
	x, ok := toNumber(l.Get(n))
	if !ok {
		wrongType(l, n, "number")
	}
	return x
}

// intArg clamps, as the conversion of a number out of range differs between CPUs.
func intArg(l *lua.LState, n int) int { return int(geom.Int32(numberArg(l, n))) }

func stringArg(l *lua.LState, n int) string {
	s, ok := toString(l.Get(n))
	if !ok {
		wrongType(l, n, "string")
	}
	return s
}

// optional returns an argument as read gives it, or the fallback if it is nil.
func optional[T any](read func(*lua.LState, int) T, l *lua.LState, n int, fallback T) T {
	if l.Get(n) == lua.LNil {
		return fallback
	}
	return read(l, n)
}

func tableArg(l *lua.LState, n int) Table {
	t, ok := AsTable(l.Get(n))
	if !ok {
		wrongType(l, n, "table")
	}
	return t
}

func typedArg[T lua.LValue](l *lua.LState, n int, name string) T {
	v, ok := l.Get(n).(T)
	if !ok {
		wrongType(l, n, name)
	}
	return v
}
