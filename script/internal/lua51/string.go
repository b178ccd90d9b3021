package lua51

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

func (vm *VM) openString() {
	library := vm.library("string",
		entry{"byte", stringBytes},
		entry{"char", stringOfBytes},
		entry{"find", func(l *lua.LState) int { return vm.find(l, true) }},
		entry{"format", format},
		entry{"gfind", vm.gmatch},
		entry{"gmatch", vm.gmatch},
		entry{"gsub", vm.gsub},
		entry{"len", func(l *lua.LState) int { return Return(l, lua.LNumber(len(stringArg(l, 1)))) }},
		entry{"lower", recase('A', 'a')},
		entry{"match", func(l *lua.LState) int { return vm.find(l, false) }},
		entry{"rep", repeat},
		entry{"reverse", reverse},
		entry{"sub", func(l *lua.LState) int {
			return Return(l, lua.LString(cut(stringArg(l, 1), intArg(l, 2), optional(intArg, l, 3, -1))))
		}},
		entry{"upper", recase('a', 'A')},
	)
	meta := vm.NewTable(0, 1)
	meta.RawSetString("__index", library)
	vm.root.SetMetatable(lua.LString(""), meta)
}

// fromStart turns a position that counts from the end into one that does not.
func fromStart(s string, position int) int {
	if position < 0 {
		return max(position+len(s)+1, 0)
	}
	return position
}

func cut(s string, first, last int) string {
	first, last = max(fromStart(s, first), 1), min(fromStart(s, last), len(s))
	if first > last {
		return ""
	}
	return s[first-1 : last]
}

func stringBytes(l *lua.LState) int {
	first := optional(intArg, l, 2, 1)
	s := cut(stringArg(l, 1), first, optional(intArg, l, 3, first))
	if len(s) > mostResults {
		raiseAt(l, "string slice too long")
	}
	for i := range len(s) {
		l.Push(lua.LNumber(s[i]))
	}
	return len(s)
}

func stringOfBytes(l *lua.LState) int {
	out := make([]byte, l.GetTop())
	for i := range out {
		code := intArg(l, i+1)
		if code < 0 || code > 255 {
			badArgument(l, i+1, "invalid value")
		}
		out[i] = byte(code)
	}
	return Return(l, lua.LString(out))
}

// recase changes the letters of ASCII only, and leaves other bytes as they are.
func recase(from, to byte) lua.LGFunction {
	return func(l *lua.LState) int {
		out := []byte(stringArg(l, 1))
		for i, c := range out {
			if c-from < 26 {
				out[i] = c - from + to
			}
		}
		return Return(l, charged(l, string(out)))
	}
}

func repeat(l *lua.LState) int {
	s, n := stringArg(l, 1), max(intArg(l, 2), 0)
	if len(s)*n > mostText {
		raiseAt(l, "not enough memory")
	}
	return Return(l, charged(l, strings.Repeat(s, n)))
}

func reverse(l *lua.LState) int {
	out := []byte(stringArg(l, 1))
	slices.Reverse(out)
	return Return(l, charged(l, string(out)))
}

func (vm *VM) find(l *lua.LState, positions bool) int {
	s, pattern := stringArg(l, 1), stringArg(l, 2)
	start := min(max(fromStart(s, optional(intArg, l, 3, 1))-1, 0), len(s))
	if positions && (lua.LVAsBool(l.Get(4)) || !strings.ContainsAny(pattern, "^$*+?.([%-")) {
		i := strings.Index(s[start:], pattern)
		if i < 0 {
			vm.Charge(len(s) / bytesPerInstruction)
			return Return(l, lua.LNil)
		}
		return Return(l, lua.LNumber(start+i+1), lua.LNumber(start+i+len(pattern)))
	}
	pattern, anchored := strings.CutPrefix(pattern, "^")
	m := matcher{vm: vm, l: l, text: s, pattern: pattern}
	for ; start <= len(s); start++ {
		switch end := m.at(start); {
		case end >= 0 && positions:
			return Return(l, lua.LNumber(start+1), lua.LNumber(end)) + Return(l, m.values()...)
		case end >= 0:
			return Return(l, m.results(start, end)...)
		case anchored:
			return Return(l, lua.LNil)
		}
	}
	return Return(l, lua.LNil)
}

func (vm *VM) gmatch(l *lua.LState) int {
	m, next := matcher{vm: vm, text: stringArg(l, 1), pattern: stringArg(l, 2)}, 0
	return Return(l, vm.Function(func(l *lua.LState) int {
		for m.l = l; next <= len(m.text); next++ {
			if start, end := next, m.at(next); end >= 0 {
				next = max(end, start+1)
				return Return(l, m.results(start, end)...)
			}
		}
		return 0
	}))
}

func (vm *VM) gsub(l *lua.LState) int {
	s, with := stringArg(l, 1), l.Get(3)
	pattern, anchored := strings.CutPrefix(stringArg(l, 2), "^")
	most := optional(intArg, l, 4, len(s)+1)
	if !lua.LVCanConvToString(with) && TypeOf(with) != "table" && with.Type() != lua.LTFunction {
		badArgument(l, 3, "string/function/table expected")
	}
	m, out := matcher{vm: vm, l: l, text: s, pattern: pattern}, text{l: l}
	count, copied := 0, 0
	for start := 0; count < most && start <= len(s) && (!anchored || start == 0); {
		end := m.at(start)
		if end >= 0 {
			out.add(s[copied:start])
			m.replace(&out, with, start, end)
			count, copied = count+1, end
		}
		start = max(end, start+1)
	}
	out.add(s[copied:])
	return Return(l, out.value(), lua.LNumber(count))
}

func (m *matcher) replace(out *text, with lua.LValue, start, end int) {
	if template, ok := toString(with); ok {
		m.expand(out, template, start, end)
		return
	}
	var v lua.LValue
	if with.Type() == lua.LTFunction {
		v = Call(m.l, with, m.results(start, end)...)
	} else {
		v = m.l.GetTable(with, m.results(start, end)[0])
	}
	s, ok := toString(v)
	if lua.LVIsFalse(v) {
		s = m.text[start:end]
	} else if !ok {
		raiseAt(m.l, "invalid replacement value (a %s)", TypeOf(v))
	}
	out.add(s)
}

func (m *matcher) expand(out *text, template string, start, end int) {
	for {
		before, after, found := strings.Cut(template, "%")
		if out.add(before); !found {
			return
		}
		if after == "" {
			after = "\x00"
		}
		switch n := int(after[0] - '0'); {
		case n > 9:
			out.add(after[:1])
		case n == 0:
			out.add(m.text[start:end])
		case n > max(len(m.captures), 1):
			raiseAt(m.l, "invalid capture index")
		default:
			s, _ := toString(m.results(start, end)[n-1])
			out.add(s)
		}
		template = after[1:]
	}
}
