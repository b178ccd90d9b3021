package lib

import "strings"

// kinds is a set of the kinds of byte that patterns tell apart.
type kinds uint8

const (
	lower kinds = 1 << iota
	upper
	digit
	hexLetter
	punctuation
	space
	control
	zero
)

// kindsOf has the kinds of each byte, and kindsIn those that each letter names after a "%".
var kindsOf, kindsIn = classTables()

func classTables() (of, in [256]kinds) {
	for c := range byte(0x80) {
		switch {
		case c >= 'a' && c <= 'z':
			of[c] = lower
		case c >= 'A' && c <= 'Z':
			of[c] = upper
		case isDigit(c):
			of[c] = digit
		case c < ' ' || c == 0x7f:
			of[c] = control
		case c > ' ':
			of[c] = punctuation
		}
	}
	for _, c := range "abcdefABCDEF" {
		of[c] |= hexLetter
	}
	for _, c := range " \t\n\v\f\r" {
		of[c] |= space
	}
	of[0] |= zero

	for letter, named := range map[byte]kinds{
		'a': lower | upper, 'c': control, 'd': digit, 'l': lower, 'p': punctuation, 's': space, 'u': upper,
		'w': lower | upper | digit, 'x': digit | hexLetter, 'z': zero,
	} {
		in[letter] = named
		in[letter-'a'+'A'] = named
	}
	return of, in
}

func isDigit(c byte) bool { return c-'0' < 10 }

// inClass says whether "%" and a byte match c. A capital names all that its letter does not.
func inClass(c, class byte) bool {
	if named := kindsIn[class]; named != 0 {
		return (kindsOf[c]&named != 0) == (class >= 'a')
	}
	return c == class
}

// inItem says whether a part of a pattern that stands for one byte matches c.
func inItem(c byte, item string) bool {
	switch item[0] {
	case '%':
		return inClass(c, item[1])
	case '[':
		return inSet(c, item)
	}
	return item[0] == '.' || item[0] == c
}

func inSet(c byte, set string) bool {
	end := len(set) - 1
	negated := set[1] == '^'
	i := 1
	if negated {
		i++
	}
	for ; i < end; i++ {
		var found bool
		switch {
		case set[i] == '%':
			i++
			found = inClass(c, set[i])
		case i+2 < end && set[i+1] == '-':
			found = set[i] <= c && c <= set[i+2]
			i += 2
		default:
			found = set[i] == c
		}
		if found {
			return !negated
		}
	}
	return negated
}

func isSpecial(c byte) bool {
	return kindsOf[c] == punctuation && strings.IndexByte("^$*+?.([%-", c) >= 0
}

// isPlain says whether a pattern matches only itself.
func isPlain(pattern string) bool {
	for i := range len(pattern) {
		if isSpecial(pattern[i]) {
			return false
		}
	}
	return true
}
