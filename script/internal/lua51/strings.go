package lua51

import (
	"bytes"
	"iter"
	"strings"

	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"

	"github.com/shoal/shoal/internal/tidy"
)

// Literal is a string in a program's text.
type Literal struct {
	Text string
	Line int
	// Receiver is the function whose first argument it is, or the name that it is assigned
	// to, as in "shoal.sound.play" or "Sprite". It may be empty.
	Receiver string
	// Protected says that it is within the brackets of a pcall or an xpcall.
	Protected bool
}

// Strings yields the strings of a program that are not part of a concatenation. It
// reads words only, so it goes on past a syntax error.
func Strings(source []byte) iter.Seq[Literal] {
	return func(yield func(Literal) bool) {
		scanner := parse.NewScanner(bytes.NewReader(tidy.Text(source)), "")
		var (
			last, beforeLast ast.Token
			name             []string // the parts of the dotted name that a string would now go to
			protected        int      // the brackets that are open since a pcall
		)
		for lexer := new(parse.Lexer); ; {
			token, err := scanner.Scan(lexer)
			if last.Type == parse.TString {
				whole := beforeLast.Type != parse.T2Comma && token.Type != parse.T2Comma
				if whole && !yield(Literal{last.Str, last.Pos.Line, strings.Join(name, "."), protected > 0}) {
					return
				}
				name = name[:0]
			}
			if err != nil || token.Type == parse.EOF {
				return
			}
			switch token.Type {
			case parse.TIdent:
				if last.Type != '.' && last.Type != ':' {
					name = name[:0]
				}
				name = append(name, token.Str)
			case '(':
				if protected > 0 || last.Type == parse.TIdent && (last.Str == "pcall" || last.Str == "xpcall") {
					protected++
				}
			case ')':
				protected = max(protected-1, 0)
				name = name[:0]
			case ',':
				if last.Str != "require" && last.Str != "dofile" { // as in pcall(require, "name")
					name = name[:0]
				}
			case '.', ':', '=', parse.TString:
			default:
				name = name[:0]
			}
			beforeLast = last
			last = token
		}
	}
}
