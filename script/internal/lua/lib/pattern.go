package lib

import (
	"strings"

	"github.com/shoal/shoal/script/internal/lua/vm"
)

// matcher matches one of Lua's patterns by backtracking. Each step is charged to
// the budget. Its methods take a place in the text and one in the pattern, and
// return the end of the match in the text, or noMatch.
type matcher struct {
	l             *vm.VM
	text, pattern string
	captures      []capture
	depth         int
}

type capture struct{ start, end int }

const (
	noMatch = -1
	// The ends of captures that have none.
	stillOpen    = -1
	justPosition = -2

	maxCaptures = 32
	// maxBacktrack is how many choices a match may have open at once.
	maxBacktrack = 5000
)

func (m *matcher) at(start int) int {
	m.captures = m.captures[:0]
	return m.match(start, 0)
}

// value returns a capture. With none, the first is the whole match.
func (m *matcher) value(i int, whole capture) vm.Value {
	c := whole
	if i < len(m.captures) {
		c = m.captures[i]
	} else if i > 0 {
		m.l.Refuse("invalid capture index")
	}
	switch c.end {
	case stillOpen:
		m.l.Refuse("unfinished capture")
	case justPosition:
		return vm.Int(c.start + 1)
	}
	return m.l.String(m.text[c.start:c.end])
}

// push pushes the captures, or with none the whole match, and returns their count.
func (m *matcher) push(whole capture) int {
	n := max(len(m.captures), 1)
	for i := range n {
		m.l.Push(m.value(i, whole))
	}
	return n
}

func (m *matcher) match(s, p int) int {
	m.depth++
	if m.depth > maxBacktrack {
		m.l.Refuse("pattern too complex")
	}
	end := m.sequence(s, p)
	m.depth--
	return end
}

func (m *matcher) sequence(s, p int) int {
	for s != noMatch && p < len(m.pattern) {
		m.l.Charge(1)
		var second byte
		if p+1 < len(m.pattern) {
			second = m.pattern[p+1]
		}
		switch first := m.pattern[p]; {
		case first == '(' && second == ')':
			return m.open(s, p+2, justPosition)
		case first == '(':
			return m.open(s, p+1, stillOpen)
		case first == ')':
			return m.close(s, p+1)
		case first == '$' && p+1 == len(m.pattern):
			if s < len(m.text) {
				return noMatch
			}
			return s
		case first == '%' && second == 'b':
			s = m.balanced(s, m.pattern[p+2:])
			p += 4
		case first == '%' && second == 'f':
			s, p = m.frontier(s, p+2)
		case first == '%' && isDigit(second):
			s = m.again(s, int(second)-'1')
			p += 2
		default:
			class := m.class(p)
			p += len(class)
			if p < len(m.pattern) {
				if how := m.pattern[p]; how == '?' || how == '*' || how == '+' || how == '-' {
					return m.repeated(s, class, how, p+1)
				}
			}
			if !m.has(s, class) {
				return noMatch
			}
			s++
		}
	}
	return s
}

func (m *matcher) repeated(s int, class string, how byte, p int) int {
	if how == '-' {
		for ; ; s++ {
			if end := m.match(s, p); end != noMatch || !m.has(s, class) {
				return end
			}
		}
	}
	n := 0
	least := 0
	for m.has(s+n, class) && (how != '?' || n == 0) {
		n++
	}
	m.l.Charge(n / 4)
	if how == '+' {
		least = 1
	}
	for ; n >= least; n-- {
		if end := m.match(s+n, p); end != noMatch {
			return end
		}
	}
	return noMatch
}

func (m *matcher) open(s, p, kind int) int {
	if len(m.captures) == maxCaptures {
		m.l.Refuse("too many captures")
	}
	m.captures = append(m.captures, capture{s, kind})
	end := m.match(s, p)
	if end == noMatch {
		m.captures = m.captures[:len(m.captures)-1]
	}
	return end
}

func (m *matcher) close(s, p int) int {
	i := len(m.captures) - 1
	for i >= 0 && m.captures[i].end != stillOpen {
		i--
	}
	if i < 0 {
		m.l.Refuse("invalid pattern capture")
	}
	m.captures[i].end = s
	end := m.match(s, p)
	if end == noMatch {
		m.captures[i].end = stillOpen
	}
	return end
}

// again matches what an earlier capture did.
func (m *matcher) again(s, i int) int {
	if i < 0 || i >= len(m.captures) || m.captures[i].end == stillOpen {
		m.l.Refuse("invalid capture index")
	}
	c := m.captures[i]
	if c.end == justPosition || !strings.HasPrefix(m.text[s:], m.text[c.start:c.end]) {
		return noMatch
	}
	return s + c.end - c.start
}

func (m *matcher) balanced(s int, brackets string) int {
	if len(brackets) < 2 {
		m.l.Refuse("unbalanced pattern")
	}
	if s == len(m.text) || m.text[s] != brackets[0] {
		return noMatch
	}
	for depth, i := 1, s+1; i < len(m.text); i++ {
		switch m.text[i] {
		case brackets[1]:
			depth--
			if depth == 0 {
				m.l.Charge((i - s) / 4)
				return i + 1
			}
		case brackets[0]:
			depth++
		}
	}
	m.l.Charge((len(m.text) - s) / 4)
	return noMatch
}

func (m *matcher) frontier(s, p int) (end, next int) {
	if !strings.HasPrefix(m.pattern[p:], "[") {
		m.l.Refuse("missing '[' after '%%f' in pattern")
	}
	set := m.class(p)
	var before, here byte
	if s > 0 {
		before = m.text[s-1]
	}
	if s < len(m.text) {
		here = m.text[s]
	}
	if inSet(before, set) || !inSet(here, set) {
		s = noMatch
	}
	return s, p + len(set)
}

// class returns the part of the pattern at p that stands for one byte.
func (m *matcher) class(p int) string {
	rest := m.pattern[p:]
	switch {
	case rest == "%":
		m.l.Refuse("malformed pattern (ends with '%%')")
	case rest[0] == '%':
		return rest[:2]
	case rest[0] != '[':
		return rest[:1]
	}
	first := 1
	if strings.HasPrefix(rest, "[^") {
		first = 2
	}
	for i := first; i < len(rest); i++ {
		if rest[i] == '%' {
			i++
		} else if rest[i] == ']' && i > first {
			return rest[:i+1]
		}
	}
	m.l.Refuse("malformed pattern (missing ']')")
	return ""
}

func (m *matcher) has(s int, class string) bool {
	switch {
	case s >= len(m.text):
		return false
	case class[0] == '%':
		return inClass(m.text[s], class[1])
	case class[0] == '[':
		return inSet(m.text[s], class)
	}
	return class[0] == '.' || class[0] == m.text[s]
}

func inSet(c byte, set string) bool {
	set, negated := strings.CutPrefix(set[1:len(set)-1], "^")
	for set != "" {
		var found bool
		switch {
		case set[0] == '%' && len(set) > 1:
			found = inClass(c, set[1])
			set = set[2:]
		case len(set) > 2 && set[1] == '-':
			found = set[0] <= c && c <= set[2]
			set = set[3:]
		default:
			found = set[0] == c
			set = set[1:]
		}
		if found {
			return !negated
		}
	}
	return negated
}

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

func inClass(c, class byte) bool {
	if !isLetter(class) {
		return c == class
	}
	var in bool
	switch class | 0x20 {
	case 'a':
		in = isLetter(c)
	case 'c':
		in = c < ' ' || c == 0x7f
	case 'd':
		in = isDigit(c)
	case 'l':
		in = c-'a' < 26
	case 'p':
		in = c > ' ' && c < 0x7f && !isLetter(c) && !isDigit(c)
	case 's':
		in = c == ' ' || c-'\t' < 5
	case 'u':
		in = c-'A' < 26
	case 'w':
		in = isLetter(c) || isDigit(c)
	case 'x':
		in = isDigit(c) || (c|0x20)-'a' < 6
	case 'z':
		in = c == 0
	default:
		return c == class
	}
	return in == (class >= 'a')
}
