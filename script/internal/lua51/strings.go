package lua51

import (
	"bytes"
	"iter"

	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"

	"github.com/shoal/shoal/internal/tidy"
)

// Literal is a string in a program's text.
type Literal struct {
	Text string
	Line int
	// Required says that it is the argument of require.
	Required bool
}

// Strings yields the strings of a program that are not part of a concatenation. It
// reads words only, so it goes on past a syntax error.
func Strings(source []byte) iter.Seq[Literal] {
	return func(yield func(Literal) bool) {
		scanner := parse.NewScanner(bytes.NewReader(tidy.Text(source)), "")
		var last [3]ast.Token // the latest first
		for lexer := new(parse.Lexer); ; {
			token, err := scanner.Scan(lexer)
			if last[0].Type == parse.TString && last[1].Type != parse.T2Comma && token.Type != parse.T2Comma {
				required := last[1].Str == "require" || last[1].Type == '(' && last[2].Str == "require"
				if !yield(Literal{last[0].Str, last[0].Pos.Line, required}) {
					return
				}
			}
			if err != nil || token.Type == parse.EOF {
				return
			}
			last = [3]ast.Token{token, last[0], last[1]}
		}
	}
}
