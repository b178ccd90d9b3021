package locale

import (
	"strconv"
	"strings"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
)

// The plural rules are those of x/text. go-i18n has its own, but reaches them only through
// text/template, whose calls of methods by name make the linker keep every exported method
// of a program.

// forms is the text of a message for each [plural.Form], or "".
type forms [plural.Many + 1]string

func formsOf(m *i18n.Message) *forms {
	return &forms{plural.Other: m.Other, plural.Zero: m.Zero, plural.One: m.One, plural.Two: m.Two, plural.Few: m.Few, plural.Many: m.Many}
}

func formName(f plural.Form) string {
	return [...]string{"other", "zero", "one", "two", "few", "many"}[f]
}

// isPlural reports whether the message has more than the one text.
func (f *forms) isPlural() bool { return *f != forms{plural.Other: f[plural.Other]} }

// pick returns the text for a count in decimals. A message's "zero" serves for 0 in any language.
func (f *forms) pick(tag language.Tag, count string) string {
	if count == "0" && f[plural.Zero] != "" {
		return f[plural.Zero]
	}
	if text := f[formFor(tag, count)]; text != "" {
		return text
	}
	return f[plural.Other]
}

// formFor returns the form that a language uses for a count in decimals.
func formFor(tag language.Tag, count string) plural.Form {
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(count, "-"), ".")
	if whole == "" || strings.Trim(whole, "0123456789")+strings.Trim(fraction, "0123456789") != "" {
		return plural.Other
	}
	significant := strings.TrimRight(fraction, "0")
	return plural.Cardinal.MatchPlural(tag, operand(whole), len(fraction), len(significant), operand(fraction), operand(significant))
}

// operand returns digits as a number. No rule looks past the millions, except to see that there is more.
func operand(digits string) int {
	const kept = 7
	if len(digits) > kept {
		digits = "1" + digits[len(digits)-kept:]
	}
	n, _ := strconv.Atoi(digits) // no digits are 0
	return n
}
