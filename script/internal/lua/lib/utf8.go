package lib

import (
	"unicode/utf8"

	"github.com/shoal/shoal/script/internal/lua/vm"
)

// openUTF8 adds Lua 5.3's library, which LÖVE has too.
func (lib *library) openUTF8(l *vm.VM) {
	step := function(l, "utf8.codes.step", nextCode)
	t := open(l, "utf8", []entry{
		{"char", lib.encodeCodes},
		{"codepoint", codePoints},
		{"len", countCodes},
		{"offset", codeOffset},
	})
	l.SetField(t, "codes", function(l, "utf8.codes", codes, step))
	l.SetField(t, "charpattern", l.String("[\x00-\x7F\xC2-\xF4][\x80-\xBF]*"))
}

// decode returns the character that a text begins with. Its size is 0 if it is malformed.
func decode(s string) (code rune, size int) {
	code, size = utf8.DecodeRuneInString(s)
	if code == utf8.RuneError && size == 1 {
		return 0, 0
	}
	return code, size
}

func continues(s string, i int) bool { return i < len(s) && !utf8.RuneStart(s[i]) }

func (lib *library) encodeCodes(l *vm.VM) int {
	out := lib.buffer()
	for i := 1; i <= l.Top(); i++ {
		code := rune(l.IntArg(i))
		if !utf8.ValidRune(code) {
			l.ArgError(i, "value out of range")
		}
		out = utf8.AppendRune(out, code)
	}
	return lib.finish(l, out)
}

func codePoints(l *vm.VM) int {
	s := l.StringArg(1)
	first := absolute(s, l.OptionalInt(2, 1))
	last := absolute(s, l.OptionalInt(3, first))
	switch {
	case first < 1:
		l.ArgError(2, "out of range")
	case last > len(s):
		l.ArgError(3, "out of range")
	case last-first >= maxResults:
		l.Refuse("string slice too long")
	}
	n := 0
	for at := first - 1; at < last; n++ {
		code, size := decode(s[at:])
		if size == 0 {
			l.Refuse("invalid UTF-8 code")
		}
		l.Push(vm.Int(int(code)))
		at += size
	}
	l.Charge(n)
	return n
}

// countCodes returns how many characters begin between two bytes, or else nil and the
// place of the first that is malformed.
func countCodes(l *vm.VM) int {
	s := l.StringArg(1)
	first := absolute(s, l.OptionalInt(2, 1))
	last := absolute(s, l.OptionalInt(3, -1))
	if first < 1 || first > len(s)+1 {
		l.ArgError(2, "initial position out of string")
	}
	if last > len(s) {
		l.ArgError(3, "final position out of string")
	}
	l.Charge(max(last-first, 0) / 4)
	n := 0
	for at := first - 1; at < last; n++ {
		_, size := decode(s[at:])
		if size == 0 {
			return l.Return(vm.Nil, vm.Int(at+1))
		}
		at += size
	}
	return l.Return(vm.Int(n))
}

// codeOffset returns where the nth character from a byte begins, or with 0 its own.
func codeOffset(l *vm.VM) int {
	s := l.StringArg(1)
	n := l.IntArg(2)
	from := 1
	if n < 0 {
		from = len(s) + 1
	}
	from = absolute(s, l.OptionalInt(3, from)) - 1
	if from < 0 || from > len(s) {
		l.ArgError(3, "position out of range")
	}
	if n != 0 && continues(s, from) {
		l.Refuse("initial position is a continuation byte")
	}
	at := from
	for at > 0 && continues(s, at) {
		at--
	}
	for n < 0 && at > 0 {
		at--
		if at == 0 || !continues(s, at) {
			n++
		}
	}
	for n > 1 && at < len(s) {
		at++
		if !continues(s, at) {
			n--
		}
	}
	l.Charge(max(at-from, from-at) / 4)
	if n < 0 || n > 1 {
		return l.Return(vm.Nil)
	}
	return l.Return(vm.Int(at + 1))
}

func codes(l *vm.VM) int {
	l.StringArg(1)
	return l.Return(l.Upvalue(l.Self(), 0), l.Arg(1), vm.Int(0))
}

// nextCode is the function that utf8.codes returns.
func nextCode(l *vm.VM) int {
	s := l.StringArg(1)
	at := max(l.IntArg(2), 0)
	if at > 0 && at <= len(s) {
		_, size := utf8.DecodeRuneInString(s[at-1:])
		at += size - 1
	}
	if at >= len(s) {
		return 0
	}
	code, size := decode(s[at:])
	if size == 0 {
		l.Refuse("invalid UTF-8 code")
	}
	return l.Return(vm.Int(at+1), vm.Int(int(code)))
}
