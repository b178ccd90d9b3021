package locale

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/shoal/shoal/internal/markup"
)

// Arg is the value of a placeholder.
type Arg struct{ Name, Value string }

// countName is the placeholder whose value also picks the plural form.
const countName = "count"

// Count returns the value of {count}, which also picks a message's plural form.
func Count(n int) Arg { return Arg{countName, strconv.Itoa(n)} }

// String returns the value of {name}.
func String(name, value string) Arg { return Arg{name, value} }

// Number returns the value of {name}, in the fewest digits that tell it from other numbers.
func Number(name string, value float64) Arg {
	return Arg{name, strconv.FormatFloat(value, 'f', -1, 64)}
}

// Format fills each {name} of a pattern, and leaves one that has no value as it is. A value is
// never read as a placeholder, nor as markup: where it could be, it gains an invisible U+FEFF.
func Format(pattern string, args ...Arg) string {
	var out []byte
	for {
		p, found := nextPlaceholder(pattern)
		if !found {
			break
		}
		if out == nil {
			out = make([]byte, 0, len(pattern)+32)
		}
		if value, ok := valueOf(args, p.name); ok {
			out = markup.AppendEscaped(append(out, pattern[:p.start]...), value)
		} else {
			out = append(out, pattern[:p.end]...)
		}
		pattern = pattern[p.end:]
	}
	if out == nil {
		return pattern
	}
	return string(append(out, pattern...))
}

func valueOf(args []Arg, name string) (string, bool) {
	i := slices.IndexFunc(args, func(a Arg) bool { return a.Name == name })
	if i < 0 {
		return "", false
	}
	return args[i].Value, true
}

// placeholder is {name}, or as go-i18n writes it, {{.name}}.
type placeholder struct {
	name       string
	start, end int
}

func nextPlaceholder(pattern string) (placeholder, bool) {
	for at := 0; ; at++ {
		brace := strings.IndexByte(pattern[at:], '{')
		if brace < 0 {
			return placeholder{}, false
		}
		at += brace
		rest, doubled := strings.CutPrefix(pattern[at+1:], "{")
		closing := "}"
		if doubled {
			rest = strings.TrimPrefix(strings.TrimLeft(rest, " "), ".")
			closing = "}}"
		}
		after := strings.TrimLeftFunc(rest, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
		name := rest[:len(rest)-len(after)]
		after, closed := strings.CutPrefix(strings.TrimLeft(after, " "), closing)
		if name == "PluralCount" {
			name = countName
		}
		if closed && name != "" {
			return placeholder{name, at, len(pattern) - len(after)}, true
		}
	}
}

// placeholdersOf returns the names in a pattern.
func placeholdersOf(pattern string) (names []string) {
	for p, found := nextPlaceholder(pattern); found; p, found = nextPlaceholder(pattern) {
		names = append(names, p.name)
		pattern = pattern[p.end:]
	}
	return names
}

// argsMark separates a key from its values in a [Message]. Keys may be whole sentences, so it is
// a control character.
const argsMark = "\x1f"

// Message returns a key and its values as one string, which is the same in every language.
// A tick may keep it in the world, for [Translator.Resolve] or a render.Text to translate.
// A key alone is a message too.
func Message(key string, args ...Arg) string {
	if len(args) == 0 {
		return key
	}
	values := url.Values{}
	for _, a := range args {
		values.Add(a.Name, a.Value)
	}
	return key + argsMark + values.Encode()
}

func parseMessage(message string) (key string, args []Arg) {
	key, query, _ := strings.Cut(message, argsMark)
	values, _ := url.ParseQuery(query) // which keeps what is well formed
	for name := range values {
		args = append(args, Arg{name, values.Get(name)})
	}
	return key, args
}
