package lib

import (
	"fmt"
	"math"
	"time"

	"github.com/shoal/shoal/script/internal/lua/vm"
)

// maxTime bounds a time in seconds, so that its year fits in 32 bits.
const maxTime = 1 << 53

// openOS adds what package os can do without the machine. Dates are in UTC, so that they
// are the same wherever a recording is played.
func (lib *library) openOS(l *vm.VM) {
	open(l, "os", []entry{
		{"clock", lib.clock},
		{"date", lib.date},
		{"difftime", timeBetween},
		{"execute", missing("os.execute", "scripts cannot run programs")},
		{"exit", missing("os.exit", "use shoal.quit")},
		{"getenv", func(l *vm.VM) int { return l.Return(vm.Nil) }},
		{"remove", missing("os.remove", noWriting)},
		{"rename", missing("os.rename", noWriting)},
		{"setlocale", setLocale},
		{"time", lib.time},
		{"tmpname", missing("os.tmpname", noWriting)},
	})
}

func (lib *library) clock(l *vm.VM) int {
	_, elapsed := lib.Time()
	return l.Return(vm.Number(elapsed))
}

func (lib *library) now() float64 {
	start, elapsed := lib.Time()
	return float64(start) + math.Floor(elapsed)
}

func timeBetween(l *vm.VM) int {
	span := math.Trunc(l.NumberArg(1))
	if l.Arg(2) != vm.Nil {
		span -= math.Trunc(l.NumberArg(2))
	}
	return l.Return(vm.Number(span))
}

// setLocale knows only the locale "C".
func setLocale(l *vm.VM) int {
	if name := l.OptionalString(1, ""); name != "" && name != "C" && name != "POSIX" {
		return l.Return(vm.Nil)
	}
	return l.Return(l.String("C"))
}

func (lib *library) time(l *vm.VM) int {
	if l.Arg(1) == vm.Nil {
		return l.Return(vm.Number(lib.now()))
	}
	t := tableArg(l)
	const required = -1
	field := func(name string, otherwise int) int {
		x, ok := l.ToNumber(l.Index(t, l.String(name)))
		switch {
		case !ok && otherwise == required:
			l.Refuse("field '%s' missing in date table", name)
		case !ok:
			return otherwise
		case !(math.Abs(x) <= math.MaxInt32):
			l.Refuse("field '%s' is out of range in date table", name)
		}
		return int(x)
	}
	day := field("day", required)
	month := time.Month(field("month", required))
	at := time.Date(field("year", required), month, day, field("hour", 12), field("min", 0), field("sec", 0), 0, time.UTC)
	return l.Return(vm.Number(float64(at.Unix())))
}

func (lib *library) date(l *vm.VM) int {
	format := l.OptionalString(1, "%c")
	seconds := lib.now()
	if l.Arg(2) != vm.Nil {
		seconds = l.NumberArg(2)
	}
	if !(math.Abs(seconds) <= maxTime) {
		return l.Return(vm.Nil)
	}
	at := time.Unix(int64(seconds), 0).UTC()
	if format != "" && format[0] == '!' {
		format = format[1:]
	}
	if format == "*t" {
		return l.Return(dateTable(l, at))
	}
	l.Charge(directiveCost / 2 * len(format))
	out := lib.buffer()
	for i := 0; i < len(format); i++ {
		if format[i] == '%' && i+1 < len(format) {
			i++
			out = appendDate(out, at, format[i])
		} else {
			out = append(out, format[i])
		}
	}
	return lib.finish(l, out)
}

func dateTable(l *vm.VM, at time.Time) vm.Value {
	t := l.NewTable(0)
	l.SetField(t, "year", vm.Int(at.Year()))
	l.SetField(t, "month", vm.Int(int(at.Month())))
	l.SetField(t, "day", vm.Int(at.Day()))
	l.SetField(t, "hour", vm.Int(at.Hour()))
	l.SetField(t, "min", vm.Int(at.Minute()))
	l.SetField(t, "sec", vm.Int(at.Second()))
	l.SetField(t, "wday", vm.Int(int(at.Weekday())+1))
	l.SetField(t, "yday", vm.Int(at.YearDay()))
	l.SetField(t, "isdst", vm.False)
	return t
}

// dateLayouts has the conversions of C's strftime that package time can spell.
var dateLayouts = map[byte]string{
	'a': "Mon", 'A': "Monday", 'b': "Jan", 'B': "January", 'c': time.ANSIC, 'd': "02", 'D': "01/02/06", 'e': "_2",
	'F': time.DateOnly, 'h': "Jan", 'H': "15", 'I': "03", 'j': "002", 'm': "01", 'M': "04", 'n': "\n", 'p': "PM",
	'P': "pm", 'r': "03:04:05 PM", 'R': "15:04", 'S': "05", 't': "\t", 'T': time.TimeOnly, 'x': "01/02/06",
	'X': time.TimeOnly, 'y': "06", 'Y': "2006", 'z': "-0700", 'Z': "MST", '%': "%",
}

// appendDate appends one conversion of strftime. One that is unknown stands for itself.
func appendDate(out []byte, at time.Time, verb byte) []byte {
	if layout, ok := dateLayouts[verb]; ok {
		return at.AppendFormat(out, layout)
	}
	sinceSunday := int(at.Weekday())
	sinceMonday := (sinceSunday + 6) % 7
	isoYear, isoWeek := at.ISOWeek()
	switch verb {
	case 'C':
		return fmt.Appendf(out, "%02d", at.Year()/100)
	case 'g':
		return fmt.Appendf(out, "%02d", isoYear%100)
	case 'G':
		return fmt.Append(out, isoYear)
	case 's':
		return fmt.Append(out, at.Unix())
	case 'u':
		return fmt.Append(out, sinceMonday+1)
	case 'U':
		return fmt.Appendf(out, "%02d", (at.YearDay()+6-sinceSunday)/7)
	case 'V':
		return fmt.Appendf(out, "%02d", isoWeek)
	case 'w':
		return fmt.Append(out, sinceSunday)
	case 'W':
		return fmt.Appendf(out, "%02d", (at.YearDay()+6-sinceMonday)/7)
	}
	return append(out, '%', verb)
}
