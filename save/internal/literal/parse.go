// Package literal reads and writes the text of a stored table, which is a Lua table
// constructor after "return". It lets a Go game share that format without linking Lua.
//
// A value is a float64, a string, a bool or a [Table].
package literal

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/shoal/shoal/internal/tidy"
)

// Table is a Lua table. Its keys are values other than tables.
type Table map[any]any

// maxDepth bounds how far tables nest, as Lua's side does.
const maxDepth = 64

// parser holds the text that is left. After a fault that is nothing, which ends every loop.
type parser struct {
	text, rest string
	token      *regexp.Regexp
	err        error
}

// Parse reads a file. Beside what [Append] writes, it takes what a person would type:
// bare keys, lists, either quote, and comments to the end of a line.
func Parse(file []byte) (Table, error) {
	text := string(tidy.Text(file))
	p := parser{text: text, rest: text}
	p.token = regexp.MustCompile(`^(?s:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|-?[\d.](?:[eE][+-]|[\w.])*|\w+|.)`)
	p.expect("return")
	p.expect("{")
	table := p.table(1)
	p.accept(";")
	p.expect("")
	return table, p.err
}

func (p *parser) fail(wanted string) {
	if p.err == nil {
		line := tidy.LineAt([]byte(p.text), int64(len(p.text)-len(p.rest)))
		p.err = fmt.Errorf("line %d: %s expected near %.20q", line, wanted, p.peek())
	}
	p.rest = ""
}

// peek skips spaces and comments, and returns the next token, or "" at the end.
func (p *parser) peek() string {
	p.rest = strings.TrimLeft(p.rest, " \t\n")
	for strings.HasPrefix(p.rest, "--") {
		_, p.rest, _ = strings.Cut(p.rest, "\n")
		p.rest = strings.TrimLeft(p.rest, " \t\n")
	}
	return p.token.FindString(p.rest)
}

func (p *parser) accept(token string) bool {
	if p.peek() != token {
		return false
	}
	p.rest = p.rest[len(token):]
	return true
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.fail(strconv.Quote(token))
	}
}

// table reads what follows an opening brace.
func (p *parser) table(depth int) Table {
	if depth > maxDepth {
		p.fail("a table nested less deeply")
	}
	table := Table{}
	place := 0.0
	for p.err == nil && !p.accept("}") {
		key := p.key(depth)
		if key == nil {
			place++
			key = place
		}
		if value := p.value(depth); value != nil {
			table[key] = value
		}
		if !p.accept(",") && !p.accept(";") && p.peek() != "}" {
			p.fail(`"," or "}"`)
		}
	}
	return table
}

// key reads "[key] =" or "name =". It returns nil before an item of a list.
func (p *parser) key(depth int) any {
	if p.accept("[") {
		key := p.value(depth)
		if _, nested := key.(Table); nested || key == nil {
			p.fail("a number, a string or a boolean")
			return nil
		}
		p.expect("]")
		p.expect("=")
		return key
	}
	name := p.peek()
	start := p.rest
	if p.accept(name) && p.accept("=") {
		return name
	}
	p.rest = start
	return nil
}

func (p *parser) value(depth int) any {
	switch token := p.peek(); {
	case p.accept("{"):
		return p.table(depth + 1)
	case p.accept("true"):
		return true
	case p.accept("false"):
		return false
	case p.accept("nil"):
		return nil
	case len(token) >= 2 && (token[0] == '"' || token[0] == '\''):
		p.accept(token)
		return unescape(token[1 : len(token)-1])
	}
	number := p.number()
	if p.accept("/") { // as in 1/0, since Lua has no word for infinity
		number /= p.number()
	}
	return number
}

func (p *parser) number() float64 {
	token := p.peek()
	number, err := strconv.ParseFloat(token, 64)
	if err != nil {
		p.fail("a value")
	}
	p.accept(token)
	return number
}

// unescape undoes Lua's backslashes, each of which has something after it.
func unescape(text string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		digits := min(len(after)-len(strings.TrimLeft(after, "0123456789")), 3)
		code, _ := strconv.Atoi(after[:digits]) // no digits are handled below
		switch named := strings.IndexByte("abfnrtv", after[0]); {
		case digits > 0:
			out.WriteByte(byte(code))
		case named >= 0:
			out.WriteByte("\a\b\f\n\r\t\v"[named])
		default:
			out.WriteByte(after[0])
		}
		text = after[max(digits, 1):]
	}
}
