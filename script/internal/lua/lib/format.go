package lib

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/shoal/shoal/script/internal/lua/vm"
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
		out = d.append(out, l, n)
		l.CheckSize(len(out))
		n++
	}
}

// append converts argument n. What needs no padding needs no memory either.
func (d directive) append(out []byte, l *vm.VM, n int) []byte {
	if d.flags == "" && d.width == 0 {
		switch {
		case d.verb == 'd' && d.precision < 0:
			return strconv.AppendInt(out, toInteger(l.NumberArg(n)), 10)
		case d.verb == 'f' && d.precision >= 0 && math.Abs(l.NumberArg(n)) <= math.MaxFloat64:
			return strconv.AppendFloat(out, l.NumberArg(n), 'f', d.precision, 64)
		}
	}
	return append(out, d.apply(l, n)...)
}

func (d *directive) parse(l *vm.VM, s string) (rest string) {
	rest = strings.TrimLeft(s, "-+ #0")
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

func (d directive) apply(l *vm.VM, n int) string {
	switch d.verb {
	case 'c':
		return d.pad(string([]byte{byte(l.IntArg(n))}))
	case 'd', 'i':
		return fmt.Sprintf(d.inGo('d'), toInteger(l.NumberArg(n)))
	case 'u', 'o', 'x', 'X':
		return d.unsigned(l.NumberArg(n))
	case 'e', 'E', 'f', 'g', 'G':
		return d.float(l.NumberArg(n))
	case 'q':
		return `"` + strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", "\\\n", "\r", `\r`, "\x00", `\000`).Replace(l.StringArg(n)) + `"`
	case 's':
		if v := l.Arg(n); !v.IsString() && !v.IsNumber() {
			l.SetArg(n, ToString(l, v)) // as in LuaJIT
		}
		s := l.StringArg(n)
		if d.precision >= 0 {
			s = s[:min(d.precision, len(s))]
		}
		return d.pad(s)
	}
	l.Refuse("invalid option '%%%c' to 'format'", d.verb)
	return ""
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

// pad counts bytes, where Go would count characters.
func (d directive) pad(s string) string {
	fill := strings.Repeat(" ", max(d.width-len(s), 0))
	if strings.Contains(d.flags, "-") {
		return s + fill
	}
	return fill + s
}

func (d directive) unsigned(x float64) string {
	n := uint64(toInteger(x))
	if x >= 1<<63 && x < 1<<64 {
		n = uint64(x)
	}
	d.flags = strings.NewReplacer("+", "", " ", "").Replace(d.flags)
	switch {
	case d.verb == 'u':
		d.verb = 'd'
	case n == 0:
		d.flags = strings.ReplaceAll(d.flags, "#", "")
	case d.verb != 'o' && d.precision < 0 && strings.Contains(d.flags, "#") && strings.Contains(d.flags, "0") && !strings.Contains(d.flags, "-"):
		d.width -= len("0x") // Go leaves the prefix out of a width that zeros fill
	}
	return fmt.Sprintf(d.inGo(d.verb), n)
}

func (d directive) float(x float64) string {
	if math.IsInf(x, 0) || x != x {
		s := string(vm.AppendNumber(nil, x))
		if x > 0 && strings.Contains(d.flags, "+") {
			s = "+" + s
		}
		if d.verb < 'a' {
			s = strings.ToUpper(s)
		}
		return d.pad(s)
	}
	if d.precision < 0 {
		d.precision = 6
	}
	return fmt.Sprintf(d.inGo(d.verb), x)
}
