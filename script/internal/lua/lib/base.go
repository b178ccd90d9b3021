package lib

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/shoal/shoal/script/internal/lua/syntax"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// maxResults is how many values unpack and string.byte may give.
const maxResults = 100_000

func (lib *library) openBase(l *vm.VM) {
	g := l.Globals()
	for _, e := range []entry{
		{"assert", assert},
		{"collectgarbage", collectGarbage},
		{"error", raise},
		{"gcinfo", countKilobytes},
		{"getfenv", getEnv},
		{"getmetatable", getMetatable},
		{"newproxy", newProxy},
		{"next", next},
		{"pcall", pcall},
		{"print", lib.print},
		{"rawequal", func(l *vm.VM) int { return l.Return(vm.Bool(vm.RawEqual(l.AnyArg(1), l.AnyArg(2)))) }},
		{"rawget", func(l *vm.VM) int { return l.Return(l.Get(tableArg(l), l.AnyArg(2))) }},
		{"rawset", rawSet},
		{"select", selectFrom},
		{"setfenv", setEnv},
		{"setmetatable", setMetatable},
		{"tonumber", toNumber},
		{"type", func(l *vm.VM) int { return l.Return(l.TypeName(l.AnyArg(1))) }},
		{"unpack", unpack},
		{"xpcall", xpcall},
	} {
		l.SetField(g, e.name, function(l, e.name, e.run))
	}
	l.SetField(g, "pairs", function(l, "pairs", pairs, l.GetField(g, "next")))
	l.SetField(g, "ipairs", function(l, "ipairs", ipairs, function(l, "ipairs.step", nextItem)))
	l.SetField(g, "tostring", function(l, "tostring", toString, vm.Nil))
	l.SetField(g, "_G", g)
	l.SetField(g, "_VERSION", l.String("Lua 5.1"))
}

func tableArg(l *vm.VM) vm.Value { return l.TypedArg(1, vm.TypeTable) }

// pairs and ipairs have their step functions as upvalues.
func pairs(l *vm.VM) int {
	if l.Arg(1).Type() != vm.TypeView {
		tableArg(l)
	}
	return l.Return(l.Upvalue(l.Self(), 0), l.Arg(1), vm.Nil)
}

func ipairs(l *vm.VM) int { return l.Return(l.Upvalue(l.Self(), 0), tableArg(l), vm.Int(0)) }

func next(l *vm.VM) int {
	if l.Arg(1).Type() == vm.TypeView {
		return l.Return(l.NextField(l.Arg(1), l.Arg(2)))
	}
	t := tableArg(l)
	from := l.After(t, l.Arg(2))
	key, v, to := l.Next(t, from)
	l.Charge(l.Skipped(t, from, to, key) / (4 * itemsPerUnit))
	if key == vm.Nil {
		return l.Return(vm.Nil)
	}
	return l.Return(key, v)
}

func nextItem(l *vm.VM) int {
	i := vm.Int(l.IntArg(2) + 1)
	if v := l.Get(tableArg(l), i); v != vm.Nil {
		return l.Return(i, v)
	}
	return 0
}

func assert(l *vm.VM) int {
	if !l.AnyArg(1).Truth() {
		if message := l.Arg(2); message != vm.Nil && !message.IsString() && !message.IsNumber() {
			l.Throw(message)
		}
		l.Refuse("%s", l.OptionalString(2, "assertion failed!"))
	}
	return l.Top()
}

func raise(l *vm.VM) int {
	v := l.Arg(1)
	level := l.OptionalInt(2, 1)
	if level > 0 && (v.IsString() || v.IsNumber()) {
		f, _ := l.Level(vm.Nil, level)
		v = l.String(f.Prefix() + l.StringArg(1))
	}
	l.Throw(v)
	return 0
}

func pcall(l *vm.VM) int {
	l.AnyArg(1)
	return l.CallProtected(false)
}

func xpcall(l *vm.VM) int {
	handler := l.AnyArg(2)
	l.SetArg(2, l.Arg(1))
	l.SetArg(1, handler)
	return l.CallProtected(true)
}

func getMetatable(l *vm.VM) int {
	if guard := l.Metafield(l.AnyArg(1), "__metatable"); guard != vm.Nil {
		return l.Return(guard)
	}
	return l.Return(l.Metatable(l.Arg(1)))
}

func metatableArg(l *vm.VM) vm.Value {
	meta := l.Arg(2)
	if l.Top() < 2 || meta != vm.Nil && !meta.IsTable() {
		l.ArgError(2, "nil or table expected")
	}
	return meta
}

func setMetatable(l *vm.VM) int {
	t := tableArg(l)
	meta := metatableArg(l)
	if l.Metafield(t, "__metatable") != vm.Nil {
		l.Refuse("cannot change a protected metatable")
	}
	l.SetMetatable(t, meta)
	return l.Return(t)
}

func rawSet(l *vm.VM) int {
	l.Set(tableArg(l), l.AnyArg(2), l.AnyArg(3))
	return l.Return(l.Arg(1))
}

func selectFrom(l *vm.VM) int {
	count := l.Top() - 1
	if v := l.Arg(1); v.IsString() && l.Text(v) == "#" {
		return l.Return(vm.Int(count))
	}
	i := l.IntArg(1)
	if i < 0 {
		i += count + 1
	}
	if i < 1 {
		l.ArgError(1, "index out of range")
	}
	return max(count-i+1, 0)
}

func unpack(l *vm.VM) int {
	t := tableArg(l)
	first, last := l.OptionalInt(2, 1), l.OptionalInt(3, l.Len(t))
	n := max(last-first+1, 0)
	if n > maxResults {
		l.Refuse("too many results to unpack")
	}
	l.Charge(n)
	for i := first; i <= last; i++ {
		l.Push(l.Get(t, vm.Int(i)))
	}
	return n
}

func toNumber(l *vm.VM) int {
	base := l.OptionalInt(2, 10)
	if base == 10 {
		if x, ok := l.ToNumber(l.AnyArg(1)); ok {
			return l.Return(vm.Number(x))
		}
		return l.Return(vm.Nil)
	}
	digits := strings.Trim(l.StringArg(1), syntax.Spaces)
	l.Charge(len(l.StringArg(1)))
	if base < 2 || base > 36 {
		l.ArgError(2, "base out of range")
	}
	if base == 16 {
		digits = strings.TrimPrefix(strings.ToLower(digits), "0x")
	}
	if n, err := strconv.ParseUint(digits, base, 64); err == nil {
		return l.Return(vm.Number(float64(n)))
	}
	if n, err := strconv.ParseInt(digits, base, 64); err == nil {
		return l.Return(vm.Number(float64(n)))
	}
	return l.Return(vm.Nil)
}

// toString calls a __tostring through its upvalue, a function of the prelude, so that it
// can yield.
func toString(l *vm.VM) int {
	v := l.AnyArg(1)
	if l.CanYield() && !v.IsString() {
		if handler := l.Metafield(v, "__tostring"); handler != vm.Nil {
			l.Return(l.Upvalue(l.Self(), 0), handler, v)
			return l.TailCall(2)
		}
	}
	return l.Return(ToString(l, v))
}

// ToString is Lua's tostring. In place of an address it gives a serial number. It gives
// whatever a __tostring does, which may not be a string.
func ToString(l *vm.VM, v vm.Value) vm.Value {
	if v.IsString() {
		return v
	}
	if handler := l.Metafield(v, "__tostring"); handler != vm.Nil {
		return l.Call(handler, v)
	}
	l.Charge(directiveCost)
	var text [32]byte
	switch v.Type() {
	case vm.TypeNil:
		return l.TypeName(v)
	case vm.TypeBoolean:
		return l.String(strconv.FormatBool(v.Truth()))
	case vm.TypeNumber:
		return l.Bytes(vm.AppendNumber(text[:0], v.Float()))
	case vm.TypeEntity, vm.TypeView:
		return l.String(fmt.Sprintf("userdata: 0x%x", uint64(v)))
	}
	return l.String(fmt.Sprintf("%s: 0x%08x", v.Type(), l.Serial(v)))
}

func (lib *library) print(l *vm.VM) int {
	var line []byte
	for i := range l.Top() {
		if i > 0 {
			line = append(line, '\t')
		}
		var ok bool
		line, ok = l.AppendText(line, ToString(l, l.Arg(i+1)))
		if !ok {
			l.Refuse("'tostring' must return a string to 'print'")
		}
	}
	l.Charge(printCost + len(line))
	lib.Write(string(append(line, '\n')))
	return 0
}

// printCost is what a line takes from the budget, beside its bytes.
const printCost = 200
