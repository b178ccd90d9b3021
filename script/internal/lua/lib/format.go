package lib

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal/shoal/script/internal/lua/vm"
)

const (
	// directiveCost is what a conversion takes from the budget, beside a unit for each byte
	// up to the most that a number can have.
	directiveCost = 30
	maxNumberText = 400
)

// directive is one conversion of string.format, as C's printf reads it.
type directive struct {
	flags            string
	width, precision int // -1 if not given
	verb             byte
}

func (lib *library) format(l *vm.VM) int {
	rest := l.StringArg(1)
	out := lib.buffer()
	for n := 2; ; {
		before, after, found := strings.Cut(rest, "%")
		out = append(out, before...)
		if !found {
			return lib.finish(l, out)
		}
		if strings.HasPrefix(after, "%") {
			out = append(out, '%')
			rest = after[1:]
			continue
		}
		if n > l.Top() {
			l.ArgError(n, "no value")
		}
		var d directive
		rest = d.parse(l, after)
		size := len(out)
		out = d.append(out, l, n)
		l.Charge(directiveCost + min(len(out)-size, maxNumberText))
		l.CheckSize(len(out))
		n++
	}
}

// append converts argument n. Only numbers with flags of sign or form need package fmt.
func (d directive) append(out []byte, l *vm.VM, n int) []byte {
	start := len(out)
	switch d.verb {
	case 'c':
		return d.pad(append(out, byte(l.IntArg(n))), start, ' ')
	case 's':
		if v := l.Arg(n); !v.IsString() && !v.IsNumber() {
			l.SetArg(n, ToString(l, v)) // as in LuaJIT
		}
		s := l.StringArg(n)
		if d.precision >= 0 {
			s = s[:min(d.precision, len(s))]
		}
		return d.pad(append(out, s...), start, ' ')
	case 'q':
		return appendQuoted(out, l.StringArg(n))
	case 'd', 'i':
		x := toInteger(l.NumberArg(n))
		if d.onlyPads() && d.precision < 0 {
			return d.padNumber(strconv.AppendInt(out, x, 10), start)
		}
		return fmt.Appendf(out, d.inGo('d'), x)
	case 'u', 'o', 'x', 'X':
		return d.appendUnsigned(out, l.NumberArg(n))
	case 'e', 'E', 'f', 'g', 'G':
		return d.appendFloat(out, l.NumberArg(n))
	}
	l.Refuse("invalid option '%%%c' to 'format'", d.verb)
	return nil
}

func (d directive) onlyPads() bool { return d.flags == "" || d.flags == "0" || d.flags == "-" }

// pad fills what has been appended since start to the width. It counts bytes, where Go
// would count characters.
func (d directive) pad(out []byte, start int, fill byte) []byte {
	for len(out)-start < d.width {
		if strings.Contains(d.flags, "-") {
			out = append(out, fill)
		} else {
			out = slices.Insert(out, start, fill)
		}
	}
	return out
}

func (d directive) padNumber(out []byte, start int) []byte {
	if d.flags != "0" {
		return d.pad(out, start, ' ')
	}
	if out[start] == '-' { // zeros come after the sign
		start++
		d.width--
	}
	return d.pad(out, start, '0')
}

func appendQuoted(out []byte, s string) []byte {
	out = append(out, '"')
	for i := range len(s) {
		switch c := s[i]; c {
		case '"', '\\', '\n':
			out = append(out, '\\', c)
		case '\r':
			out = append(out, `\r`...)
		case 0:
			out = append(out, `\000`...)
		default:
			out = append(out, c)
		}
	}
	return append(out, '"')
}

func isFlag(c byte) bool { return c == '-' || c == '+' || c == ' ' || c == '#' || c == '0' }

func (d *directive) parse(l *vm.VM, s string) (rest string) {
	rest = s
	for rest != "" && isFlag(rest[0]) {
		rest = rest[1:]
	}
	d.flags = s[:len(s)-len(rest)]
	if len(d.flags) > 5 {
		l.Refuse("invalid format (repeated flags)")
	}
	number := func() (n int) {
		for digits := 0; rest != "" && isDigit(rest[0]); digits++ {
			if digits == 2 {
				l.Refuse("invalid format (width or precision too long)")
			}
			n = n*10 + int(rest[0]-'0')
			rest = rest[1:]
		}
		return n
	}
	d.width = number()
	d.precision = -1
	if strings.HasPrefix(rest, ".") {
		rest = rest[1:]
		d.precision = number()
	}
	if rest == "" {
		l.Refuse("invalid option '%%' to 'format'")
	}
	d.verb = rest[0]
	return rest[1:]
}

func (d directive) inGo(verb byte) string {
	spec := "%" + d.flags
	if d.width > 0 {
		spec += strconv.Itoa(d.width)
	}
	if d.precision >= 0 {
		spec += "." + strconv.Itoa(d.precision)
	}
	return spec + string(verb)
}

func (d directive) appendUnsigned(out []byte, x float64) []byte {
	n := uint64(toInteger(x))
	if x >= 1<<63 && x < 1<<64 {
		n = uint64(x)
	}
	if d.verb == 'x' && d.onlyPads() && d.precision < 0 {
		return d.padNumber(strconv.AppendUint(out, n, 16), len(out))
	}
	d.flags = strings.ReplaceAll(strings.ReplaceAll(d.flags, "+", ""), " ", "")
	switch {
	case d.verb == 'u':
		d.verb = 'd'
	case n == 0:
		d.flags = strings.ReplaceAll(d.flags, "#", "")
	case d.verb != 'o' && d.precision < 0 && strings.Contains(d.flags, "#") && strings.Contains(d.flags, "0") && !strings.Contains(d.flags, "-"):
		d.width -= len("0x") // Go leaves the prefix out of a width that zeros fill
	}
	return fmt.Appendf(out, d.inGo(d.verb), n)
}

func (d directive) appendFloat(out []byte, x float64) []byte {
	if math.IsInf(x, 0) || x != x {
		s := string(vm.AppendNumber(nil, x))
		if x > 0 && strings.Contains(d.flags, "+") {
			s = "+" + s
		}
		if d.verb < 'a' {
			s = strings.ToUpper(s)
		}
		return d.pad(append(out, s...), len(out), ' ')
	}
	if d.precision < 0 {
		d.precision = 6
	}
	if d.onlyPads() {
		return d.padNumber(strconv.AppendFloat(out, x, d.verb, d.precision, 64), len(out))
	}
	return fmt.Appendf(out, d.inGo(d.verb), x)
}
