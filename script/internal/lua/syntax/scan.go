package syntax

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Token is a kind of word. A keyword or an operator is its own text.
type Token string

// The tokens that have no one text, and the keywords that are literals.
const (
	Number Token = "<number>"
	String Token = "<string>"
	Nil    Token = "nil"
	True   Token = "true"
	False  Token = "false"

	identifier Token = "<name>"
	endOfFile  Token = "<eof>"
)

// Error is a fault in source text.
type Error struct {
	File    string
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message) }

// Catch is for deferring. It stores in err the [Error] that its function panics with.
func Catch(err *error) {
	switch failure := recover().(type) {
	case nil:
	case *Error:
		*err = failure
	default:
		panic(failure)
	}
}

// scanner holds one token. A copy of it can look ahead.
type scanner struct {
	file, source   string
	start, at      int // where the token begins and ends
	line, lastLine int // of the token, and of the one before
	token          Token
	text           string
	number         float64
	// more lengthens source. It is nil if that was whole from the start.
	more Reader
}

// Reader returns a source from its start: at least so many bytes, or else all of it.
type Reader func(size int) string

func (s *scanner) fail(format string, args ...any) {
	near := s.source[s.start:min(s.at, s.start+80, len(s.source))]
	if near == "" {
		near = string(endOfFile)
	}
	panic(&Error{s.file, s.line, fmt.Sprintf(format, args...) + " near '" + near + "'"})
}

func (s *scanner) failAtEnd(message string) {
	s.start = len(s.source)
	s.at = s.start
	s.fail("%s", message)
}

// has says whether the source goes on so far ahead.
func (s *scanner) has(ahead int) bool {
	if s.at+ahead >= len(s.source) && s.more != nil {
		s.source = s.more(s.at + ahead + 1)
	}
	return s.at+ahead < len(s.source)
}

func (s *scanner) peek(ahead int) byte {
	if s.at+ahead < len(s.source) || s.has(ahead) {
		return s.source[s.at+ahead]
	}
	return 0
}

// startsWith reads no further than it must to tell.
func (s *scanner) startsWith(text string) bool {
	for i := range len(text) {
		if s.peek(i) != text[i] {
			return false
		}
	}
	return true
}

func isDigit(c byte) bool   { return c-'0' < 10 }
func isWord(c byte) bool    { return (c|0x20)-'a' < 26 || c == '_' || isDigit(c) || c >= utf8.RuneSelf }
func isNewline(c byte) bool { return c == '\n' || c == '\r' }

// Spaces are the bytes that Lua takes for white space.
const Spaces = " \t\n\v\f\r"

// newline passes one line ending of any kind.
func (s *scanner) newline() {
	if isNewline(s.peek(1)) && s.peek(1) != s.peek(0) {
		s.at++
	}
	s.at++
	s.line++
}

func (s *scanner) skipSpace() {
	for strings.IndexByte(Spaces, s.peek(0)) >= 0 {
		if isNewline(s.peek(0)) {
			s.newline()
		} else {
			s.at++
		}
	}
}

func (s *scanner) skipLine() {
	for s.has(0) && !isNewline(s.peek(0)) {
		s.at++
	}
}

func (s *scanner) next() {
	s.lastLine = s.line
	s.skipSpace()
	for s.peek(0) == '-' && s.peek(1) == '-' {
		s.at += 2
		if level := s.bracket('['); level >= 0 {
			s.long(level, "comment")
		} else {
			s.skipLine()
		}
		s.skipSpace()
	}
	s.start = s.at
	switch c := s.peek(0); {
	case !s.has(0):
		s.token = endOfFile
	case isDigit(c) || c == '.' && isDigit(s.peek(1)):
		s.numeral()
	case isWord(c) && (s.at > 0 || c < 0xFE): // UTF-16's byte order mark begins no name
		s.word()
	case c == '"' || c == '\'':
		s.quoted(c)
	case s.bracket('[') >= 0:
		s.token = String
		s.text = s.long(s.bracket('['), "string")
	default:
		s.operator()
	}
}

func (s *scanner) operator() {
	followed := s.has(1) // Lua too reads a byte past any operator, which load's reader can tell
	for _, long := range [...]Token{"...", "..", "==", "~=", "<=", ">=", "::"} {
		if followed && s.startsWith(string(long)) {
			s.token = long
			s.at += len(long)
			return
		}
	}
	s.at++
	s.token = Token(s.source[s.start:s.at])
}

func (s *scanner) word() {
	for isWord(s.peek(0)) {
		s.at++
	}
	s.text = s.source[s.start:s.at]
	switch s.text {
	case "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "if", "in",
		"local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while":
		s.token = Token(s.text)
	default:
		s.token = identifier
	}
}

func (s *scanner) numeral() {
	exponent := byte('e')
	if s.peek(1)|0x20 == 'x' {
		exponent = 'p'
	}
	for isWord(s.peek(0)) || s.peek(0) == '.' {
		if s.peek(0)|0x20 == exponent && (s.peek(1) == '-' || s.peek(1) == '+') {
			s.at++
		}
		s.at++
	}
	number, ok := ParseNumber(s.source[s.start:s.at])
	if !ok {
		s.fail("malformed number")
	}
	s.token = Number
	s.number = number
}

// ParseNumber reads a decimal or hexadecimal number, with spaces round it.
func ParseNumber(s string) (float64, bool) {
	s = strings.TrimFunc(s, func(c rune) bool { return c == ' ' || c >= '\t' && c <= '\r' })
	if s == "" || strings.IndexByte("0123456789+-.iInN", s[0]) < 0 || strings.Contains(s, "_") {
		return 0, false
	}
	if unsigned := strings.TrimPrefix(strings.TrimPrefix(s, "-"), "+"); len(unsigned) > 1 && unsigned[1]|0x20 == 'x' && !strings.ContainsAny(s, "pP") {
		s += "p0"
	}
	x, err := strconv.ParseFloat(s, 64)
	return x, err == nil || errors.Is(err, strconv.ErrRange)
}

// bracket returns how many "=" the long bracket here has, or -1 if there is none.
func (s *scanner) bracket(side byte) int {
	if s.peek(0) != side {
		return -1
	}
	level := 0
	for s.peek(level+1) == '=' {
		level++
	}
	if s.peek(level+1) != side {
		return -1
	}
	return level
}

func (s *scanner) long(level int, what string) string {
	s.at += level + 2
	if isNewline(s.peek(0)) {
		s.newline()
	}
	var text []byte
	for s.bracket(']') != level {
		switch {
		case !s.has(0):
			s.failAtEnd("unfinished long " + what)
		case isNewline(s.peek(0)):
			s.newline()
			text = append(text, '\n')
		default:
			text = append(text, s.peek(0))
			s.at++
		}
	}
	s.at += level + 2
	return string(text)
}

func (s *scanner) quoted(quote byte) {
	var text []byte
	s.at++
	for s.peek(0) != quote {
		switch c := s.peek(0); {
		case !s.has(0):
			s.failAtEnd("unfinished string")
		case isNewline(c):
			s.fail("unfinished string")
		case c == '\\':
			s.at++
			text = s.escape(text)
		default:
			text = append(text, c)
			s.at++
		}
	}
	s.at++
	s.token = String
	s.text = string(text)
}

// escape appends what follows a backslash. It knows LuaJIT's \x, \z and \u too.
func (s *scanner) escape(text []byte) []byte {
	c := s.peek(0)
	switch {
	case isNewline(c):
		s.newline()
		return append(text, '\n')
	case isDigit(c):
		code := 0
		for n := 0; n < 3 && isDigit(s.peek(0)); n++ {
			code = code*10 + int(s.peek(0)-'0')
			s.at++
		}
		if code > 255 {
			s.fail("escape sequence too large")
		}
		return append(text, byte(code))
	case c == 'x':
		s.at++
		return append(text, byte(s.hexadecimal(2)))
	case c == 'u' && s.peek(1) == '{':
		s.at += 2
		digits := 0
		for isWord(s.peek(digits)) {
			digits++
		}
		code := s.hexadecimal(digits)
		if s.peek(0) != '}' {
			s.fail("invalid escape sequence")
		}
		s.at++
		return utf8.AppendRune(text, code)
	case c == 'z':
		s.at++
		s.skipSpace()
		return text
	}
	s.at++
	if i := strings.IndexByte("abfnrtv", c); i >= 0 {
		c = "\a\b\f\n\r\t\v"[i]
	}
	return append(text, c)
}

func (s *scanner) hexadecimal(digits int) rune {
	if !s.has(digits - 1) {
		s.fail("invalid escape sequence")
	}
	end := s.at + digits
	code, err := strconv.ParseUint(s.source[s.at:end], 16, 32)
	if err != nil || code > utf8.MaxRune {
		s.fail("invalid escape sequence")
	}
	s.at = end
	return rune(code)
}
