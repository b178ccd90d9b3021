package lib

import (
	"runtime"
	"strings"

	"github.com/shoal/shoal/script/internal/lua/vm"
)

// matcher matches one of Lua's patterns by backtracking. Each step is charged to
// the budget. Its methods take a place in the text and one in the pattern, and
// return the end of the match in the text, or noMatch.
type matcher struct {
	l             *vm.VM
	text, pattern string
	captures      [maxCaptures]capture
	count         int // of captures
	depth         int
}

type capture struct{ start, end int32 }

const (
	noMatch = -1
	// The ends of captures that have none.
	stillOpen    = -1
	justPosition = -2

	maxCaptures = 32
	// maxBacktrack is how many choices a match may have open at once.
	maxBacktrack = 5000
)

// search returns the first match that begins at a place or, unless it is anchored, after it.
func (m *matcher) search(from int, anchored bool) (whole capture, found bool) {
	first := ""
	if !anchored && from < len(m.text) {
		first = m.opening()
	}
	for start := from; start <= len(m.text); start++ {
		if first != "" {
			start = m.skipTo(start, first)
		}
		m.count = 0
		if end := m.sequence(start, 0); end != noMatch {
			return capture{int32(start), int32(end)}, true
		}
		if anchored {
			break
		}
	}
	return capture{}, false
}

// opening returns the class that each match must begin with, or nothing.
func (m *matcher) opening() string {
	p := 0
	if len(m.pattern) > 1 && m.pattern[0] == '(' {
		p++
	}
	rest := m.pattern[p:]
	switch {
	case rest == "" || rest[0] == '(' || rest[0] == ')' || rest[0] == '$':
		return ""
	case len(rest) > 1 && rest[0] == '%' && (rest[1] == 'b' || rest[1] == 'f' || isDigit(rest[1])):
		return ""
	}
	class := m.class(p)
	rest = rest[len(class):]
	if rest != "" && (rest[0] == '?' || rest[0] == '*' || rest[0] == '-') {
		return ""
	}
	return class
}

// skipTo returns the place of the next byte of a class, or the end of the text.
func (m *matcher) skipTo(from int, class string) int {
	s := from
	for s < len(m.text) && !inItem(m.text[s], class) {
		s++
	}
	m.l.Charge((s - from) * len(class) / 4)
	return s
}

// value returns a capture. With none, the first is the whole match.
func (m *matcher) value(i int, whole capture) vm.Value {
	c := whole
	if i < m.count {
		c = m.captures[i]
	} else if i > 0 {
		m.l.Refuse("invalid capture index")
	}
	switch c.end {
	case stillOpen:
		m.l.Refuse("unfinished capture")
	case justPosition:
		return vm.Int(int(c.start) + 1)
	}
	return m.l.String(m.text[c.start:c.end])
}

// push pushes the captures, or with none the whole match, and returns their count.
func (m *matcher) push(whole capture) int {
	n := max(m.count, 1)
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
	if m.depth%256 == 0 {
		runtime.Gosched() // under wasm this empties the browser's stack, which is small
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
	if how != '?' {
		n = m.run(s, class)
	} else if m.has(s, class) {
		n = 1
	}
	m.l.Charge(n * len(class) / 4)
	if how == '+' {
		least = 1
	}
	if p == len(m.pattern) && n >= least {
		return s + n
	}
	for ; n >= least; n-- {
		if end := m.match(s+n, p); end != noMatch {
			return end
		}
	}
	return noMatch
}

func (m *matcher) open(s, p int, kind int32) int {
	if m.count == maxCaptures {
		m.l.Refuse("too many captures")
	}
	m.captures[m.count] = capture{int32(s), kind}
	m.count++
	end := m.match(s, p)
	if end == noMatch {
		m.count--
	}
	return end
}

func (m *matcher) close(s, p int) int {
	i := m.count - 1
	for i >= 0 && m.captures[i].end != stillOpen {
		i--
	}
	if i < 0 {
		m.l.Refuse("invalid pattern capture")
	}
	m.captures[i].end = int32(s)
	end := m.match(s, p)
	if end == noMatch {
		m.captures[i].end = stillOpen
	}
	return end
}

// again matches what an earlier capture did.
func (m *matcher) again(s, i int) int {
	if i < 0 || i >= m.count || m.captures[i].end == stillOpen {
		m.l.Refuse("invalid capture index")
	}
	c := m.captures[i]
	if c.end == justPosition || !strings.HasPrefix(m.text[s:], m.text[c.start:c.end]) {
		return noMatch
	}
	m.l.Charge(int(c.end-c.start) / 16)
	return s + int(c.end-c.start)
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
			m.l.Charge(i / 8)
			return rest[:i+1]
		}
	}
	m.l.Refuse("malformed pattern (missing ']')")
	return ""
}

func (m *matcher) has(s int, class string) bool { return s < len(m.text) && inItem(m.text[s], class) }

// run returns how many bytes from a place on are of a class.
func (m *matcher) run(s int, class string) int {
	end := s
	switch class[0] {
	case '.':
		end = len(m.text)
	case '%':
		for end < len(m.text) && inClass(m.text[end], class[1]) {
			end++
		}
	default:
		for m.has(end, class) {
			end++
		}
	}
	return end - s
}
