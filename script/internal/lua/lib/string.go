package lib

import (
	"slices"
	"strings"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

func (lib *library) openString(l *vm.VM) {
	step := l.Register("string.gmatch.step", nextMatch)
	gmatch := func(l *vm.VM) int {
		l.StringArg(1)
		l.StringArg(2)
		return l.Return(l.NewFunction(step, l.Arg(1), l.Arg(2), vm.Int(0)))
	}
	t := open(l, "string", []entry{
		{"byte", byteCodes},
		{"char", lib.char},
		{"dump", missing("string.dump", "functions cannot be turned into bytes")},
		{"find", func(l *vm.VM) int { return find(l, true) }},
		{"format", lib.format},
		{"gmatch", gmatch},
		{"gsub", lib.gsub},
		{"len", func(l *vm.VM) int { return l.Return(vm.Int(len(l.StringArg(1)))) }},
		{"lower", lib.recase('A')},
		{"match", func(l *vm.VM) int { return find(l, false) }},
		{"rep", lib.repeat},
		{"reverse", lib.reverse},
		{"sub", func(l *vm.VM) int {
			return l.Return(l.String(slice(l.StringArg(1), l.IntArg(2), l.OptionalInt(3, -1))))
		}},
		{"upper", lib.recase('a')},
	})
	l.SetField(t, "gfind", l.GetField(t, "gmatch"))
	meta := l.NewTable(0)
	l.SetField(meta, "__index", t)
	l.SetMetatable(l.String(""), meta)
}

// absolute turns a position that counts from the end into one that counts from 1.
func absolute(s string, i int) int {
	if i < 0 {
		return max(len(s)+i+1, 0)
	}
	return i
}

func slice(s string, first, last int) string {
	first, last = max(absolute(s, first), 1), min(absolute(s, last), len(s))
	if first > last {
		return ""
	}
	return s[first-1 : last]
}

func byteCodes(l *vm.VM) int {
	s := l.StringArg(1)
	first := l.OptionalInt(2, 1)
	s = slice(s, first, l.OptionalInt(3, first))
	if len(s) > maxResults {
		l.Refuse("string slice too long")
	}
	l.Charge(len(s))
	for i := range len(s) {
		l.Push(vm.Int(int(s[i])))
	}
	return len(s)
}

func (lib *library) char(l *vm.VM) int {
	out := lib.buffer()
	for i := 1; i <= l.Top(); i++ {
		c := l.IntArg(i)
		if c < 0 || c > 255 {
			l.ArgError(i, "invalid value")
		}
		out = append(out, byte(c))
	}
	return lib.finish(l, out)
}

// recase returns a function that changes the case of the alphabet that begins at a letter.
func (lib *library) recase(a byte) vm.Native {
	return func(l *vm.VM) int {
		out := append(lib.buffer(), l.StringArg(1)...)
		for i, c := range out {
			if c-a < 26 {
				out[i] ^= 'a' - 'A'
			}
		}
		return lib.finish(l, out)
	}
}

func (lib *library) repeat(l *vm.VM) int {
	s := l.StringArg(1)
	n := max(l.IntArg(2), 0)
	separator := l.OptionalString(3, "") // as in LuaJIT
	l.CheckSize((len(s) + len(separator)) * n)
	return l.Return(l.String(strings.TrimSuffix(strings.Repeat(s+separator, n), separator)))
}

func (lib *library) reverse(l *vm.VM) int {
	out := append(lib.buffer(), l.StringArg(1)...)
	slices.Reverse(out)
	return lib.finish(l, out)
}

// find is string.find, or without positions string.match.
func find(l *vm.VM, positions bool) int {
	text := l.StringArg(1)
	pattern := l.StringArg(2)
	start := min(max(absolute(text, l.OptionalInt(3, 1))-1, 0), len(text))
	if positions && (l.Arg(4).Truth() || isPlain(pattern)) {
		i := strings.Index(text[start:], pattern)
		if i < 0 {
			l.Charge((len(text) - start) / 16)
			return l.Return(vm.Nil)
		}
		l.Charge(i / 16)
		return l.Return(vm.Int(start+i+1), vm.Int(start+i+len(pattern)))
	}
	pattern, anchored := strings.CutPrefix(pattern, "^")
	m := matcher{l: l, text: text, pattern: pattern}
	whole, found := m.search(start, anchored)
	switch {
	case !found:
		return l.Return(vm.Nil)
	case !positions:
		return m.push(whole)
	}
	n := l.Return(vm.Int(int(whole.start)+1), vm.Int(int(whole.end)))
	if m.count > 0 {
		n += m.push(whole)
	}
	return n
}

// nextMatch is the function that gmatch returns. Its upvalues are the text, the pattern and
// where to go on from.
func nextMatch(l *vm.VM) int {
	self := l.Self()
	m := matcher{l: l, text: l.Text(l.Upvalue(self, 0)), pattern: l.Text(l.Upvalue(self, 1))}
	whole, found := m.search(max(int(geom.Int32(l.Upvalue(self, 2).Float())), 0), false)
	if !found {
		return 0
	}
	l.SetUpvalue(self, 2, vm.Int(int(max(whole.end, whole.start+1))))
	return m.push(whole)
}

func (lib *library) gsub(l *vm.VM) int {
	text := l.StringArg(1)
	pattern, anchored := strings.CutPrefix(l.StringArg(2), "^")
	if with := l.Arg(3); !with.IsString() && !with.IsNumber() && !with.IsTable() && !with.IsFunction() {
		l.ArgError(3, "string/function/table expected")
	}
	maxCount := l.OptionalInt(4, len(text)+1)
	m := matcher{l: l, text: text, pattern: pattern}
	out := lib.buffer()
	copied := 0 // how much of the text is accounted for
	count := 0
	for from := 0; count < maxCount; {
		whole, found := m.search(from, anchored)
		if !found {
			break
		}
		count++
		out = m.replace(append(out, text[copied:whole.start]...), whole)
		l.CheckSize(len(out))
		copied = int(whole.end)
		from = max(copied, int(whole.start)+1)
		if anchored {
			break
		}
	}
	if count == 0 {
		lib.spare = out
		return l.Return(l.Arg(1), vm.Int(0))
	}
	return lib.finish(l, append(out, text[copied:]...)) + l.Return(vm.Int(count))
}

// replace appends what gsub's third argument makes of a match.
func (m *matcher) replace(out []byte, whole capture) []byte {
	l := m.l
	var v vm.Value
	switch with := l.Arg(3); {
	case with.IsTable():
		v = l.Index(with, m.value(0, whole))
	case with.IsFunction():
		l.Push(with)
		l.CallTop(m.push(whole), 1)
		v = l.Pop()
	default:
		return m.expand(out, l.StringArg(3), whole)
	}
	if !v.Truth() {
		return append(out, m.text[whole.start:whole.end]...)
	}
	out, ok := l.AppendText(out, v)
	if !ok {
		l.Refuse("invalid replacement value (a %s)", v.Type())
	}
	return out
}

func (m *matcher) expand(out []byte, template string, whole capture) []byte {
	for {
		before, after, found := strings.Cut(template, "%")
		out = append(out, before...)
		switch {
		case !found:
			return out
		case after == "":
			return append(out, 0) // as Lua 5.1 does
		case after[0] == '0':
			out = append(out, m.text[whole.start:whole.end]...)
			m.l.CheckSize(len(out))
		case isDigit(after[0]):
			out, _ = m.l.AppendText(out, m.value(int(after[0]-'1'), whole))
		default:
			out = append(out, after[0])
		}
		template = after[1:]
	}
}
