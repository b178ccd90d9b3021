package lua51

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"strconv"
	"strings"
	"weak"

	lua "github.com/yuin/gopher-lua"
)

// TypeOf is Lua's type. A userdata that holds a [Table] counts as a table.
func TypeOf(v lua.LValue) string {
	if _, ok := AsTable(v); ok {
		return "table"
	}
	return v.Type().String()
}

const spaces = " \t\n\v\f\r"

// parseNumber reads a decimal or hexadecimal number, with spaces round it.
func parseNumber(s string) (float64, bool) {
	s = strings.ToLower(strings.Trim(s, spaces))
	if strings.HasPrefix(strings.TrimLeft(s, "+-"), "0x") && !strings.Contains(s, "p") {
		s += "p0"
	}
	x, err := strconv.ParseFloat(s, 64)
	return x, (err == nil || errors.Is(err, strconv.ErrRange)) && !strings.Contains(s, "_")
}

func toNumber(v lua.LValue) (float64, bool) {
	switch v := v.(type) {
	case lua.LNumber:
		return float64(v), true
	case lua.LString:
		return parseNumber(string(v))
	}
	return 0, false
}

// FormatNumber writes a number as Lua does: to 14 figures.
func FormatNumber(x float64) string {
	switch {
	case x != x:
		return "nan"
	case x > math.MaxFloat64:
		return "inf"
	case x < -math.MaxFloat64:
		return "-inf"
	case math.Abs(x) < 1e14 && x == math.Trunc(x):
		return strconv.FormatInt(int64(x), 10)
	}
	return strconv.FormatFloat(x, 'g', 14, 64)
}

func toString(v lua.LValue) (string, bool) {
	switch v := v.(type) {
	case lua.LString:
		return string(v), true
	case lua.LNumber:
		return FormatNumber(float64(v)), true
	}
	return "", false
}

// ToString is Lua's tostring. In place of an address it gives a serial number.
func (vm *VM) ToString(l *lua.LState, v lua.LValue) string {
	if handler := l.GetMetaField(v, "__tostring"); handler != lua.LNil {
		s, ok := toString(Call(l, handler, v))
		if !ok {
			raiseAt(l, "'__tostring' must return a string")
		}
		return s
	}
	var key reference
	switch v := v.(type) {
	case lua.LNumber:
		return FormatNumber(float64(v))
	case *lua.LTable:
		key = weakly[lua.LTable]{weak.Make(v)}
	case *lua.LFunction:
		key = weakly[lua.LFunction]{weak.Make(v)}
	case *lua.LUserData:
		key = weakly[lua.LUserData]{weak.Make(v)}
	case *lua.LState:
		key = weakly[lua.LState]{weak.Make(v)}
	default:
		return v.String()
	}
	vm.Charge(2 * tableCost)
	return fmt.Sprintf("%s: 0x%08x", TypeOf(v), vm.serials.of(key))
}

type reference interface{ gone() bool }

type weakly[T any] struct{ weak.Pointer[T] }

func (w weakly[T]) gone() bool { return w.Value() == nil }

// serials numbers objects in the order that they are first shown, without keeping
// them alive.
type serials struct {
	known         map[reference]int
	last, sweepAt int
}

func (s *serials) of(key reference) int {
	if s.known == nil {
		s.known = map[reference]int{}
	}
	if len(s.known) >= s.sweepAt {
		maps.DeleteFunc(s.known, func(r reference, _ int) bool { return r.gone() })
		s.sweepAt = 2*len(s.known) + 256
	}
	if s.known[key] == 0 {
		s.last++
		s.known[key] = s.last
	}
	return s.known[key]
}

const (
	mostText            = 1 << 28
	bytesPerInstruction = 32
)

// text builds a string for a script, within a limit and at a cost to its budget.
type text struct {
	l *lua.LState
	strings.Builder
}

func (t *text) add(s string) {
	if t.Len()+len(s) > mostText {
		raiseAt(t.l, "not enough memory")
	}
	t.WriteString(s)
}

func (t *text) value() lua.LValue { return charged(t.l, t.String()) }

func charged(l *lua.LState, s string) lua.LValue {
	threadOf(l).vm.Charge(smallCost + len(s)/bytesPerInstruction)
	return lua.LString(s)
}
