package lua51

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// directive is one conversion of string.format, as C's printf reads it.
type directive struct {
	flags            string
	width, precision int // -1 if not given
	verb             byte
}

func format(l *lua.LState) int {
	rest, out := stringArg(l, 1), text{l: l}
	for n := 2; ; {
		before, after, found := strings.Cut(rest, "%")
		if out.add(before); !found {
			return Return(l, out.value())
		}
		if strings.HasPrefix(after, "%") {
			out.add("%")
			rest = after[1:]
			continue
		}
		if n > l.GetTop() {
			badArgument(l, n, "no value")
		}
		var d directive
		rest = d.parse(l, after)
		out.add(d.apply(l, n))
		n++
	}
}

func (d *directive) parse(l *lua.LState, s string) (rest string) {
	rest = strings.TrimLeft(s, "-+ #0")
	if d.flags = s[:len(s)-len(rest)]; len(d.flags) > 5 {
		raiseAt(l, "invalid format (repeated flags)")
	}
	number := func() int {
		digits := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))]
		if rest = rest[len(digits):]; len(digits) > 2 {
			raiseAt(l, "invalid format (width or precision too long)")
		}
		n, _ := strconv.Atoi(digits) // none is 0
		return n
	}
	d.width, d.precision = number(), -1
	if strings.HasPrefix(rest, ".") {
		rest = rest[1:]
		d.precision = number()
	}
	if rest == "" {
		raiseAt(l, "invalid option '%%' to 'format'")
	}
	d.verb = rest[0]
	return rest[1:]
}

func (d directive) apply(l *lua.LState, n int) string {
	switch d.verb {
	case 'c':
		return d.pad(string([]byte{byte(intArg(l, n))}))
	case 'd', 'i':
		return fmt.Sprintf(d.inGo('d'), toInteger(numberArg(l, n)))
	case 'u', 'o', 'x', 'X':
		return d.unsigned(numberArg(l, n))
	case 'e', 'E', 'f', 'g', 'G':
		return d.float(numberArg(l, n))
	case 'q':
		return `"` + strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", "\\\n", "\r", `\r`, "\x00", `\000`).Replace(stringArg(l, n)) + `"`
	case 's':
		s := stringArg(l, n)
		if d.precision >= 0 {
			s = s[:min(d.precision, len(s))]
		}
		return d.pad(s)
	}
	raiseAt(l, "invalid option '%%%c' to 'format'", d.verb)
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
		s := FormatNumber(x)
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
