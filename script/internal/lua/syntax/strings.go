package syntax

import (
	"slices"
	"strings"
)

// Mention is a string in a program's text.
type Mention struct {
	Text string
	Line int
	// Receiver is the function whose first argument it is, or the name that it is assigned
	// to, as in "shoal.sound.play" or "Sprite". It may be empty.
	Receiver string
	// Assigned says that the Receiver is such a name, and no function.
	Assigned bool
	// Protected says that it is within the brackets of a pcall or an xpcall.
	Protected bool
	// Followed says that a comma comes next, as before a further argument.
	Followed bool
}

// Mentions returns the strings of a program that are not part of a concatenation. It reads
// words only, so it goes on past a syntax error, as far as a word that is malformed.
func Mentions(source string) (found []Mention) {
	var malformed error // which Parse reports
	defer Catch(&malformed)
	var (
		last, beforeLast scanner
		name             []string // the parts of the dotted name that a string would now go to
		protected        int      // the brackets that are open since a pcall
	)
	lastIs := func(names ...string) bool { return last.token == identifier && slices.Contains(names, last.text) }
	for s := (scanner{source: source, line: 1}); s.token != endOfFile; {
		beforeLast = last
		last = s
		s.next()
		if last.token == String {
			if beforeLast.token != ".." && s.token != ".." {
				found = append(found, Mention{
					Text: last.text, Line: last.line, Receiver: strings.Join(name, "."),
					Assigned: beforeLast.token == "=", Protected: protected > 0, Followed: s.token == ",",
				})
			}
			name = name[:0]
		}
		switch s.token {
		case identifier:
			if last.token != "." && last.token != ":" {
				name = name[:0]
			}
			name = append(name, s.text)
		case "(":
			if protected > 0 || lastIs("pcall", "xpcall") {
				protected++
			}
		case ")":
			protected = max(protected-1, 0)
			name = name[:0]
		case ",":
			if !lastIs("require", "dofile", "read") { // as in pcall(require, "name")
				name = name[:0]
			}
		case ".", ":", "=", String:
		default:
			name = name[:0]
		}
	}
	return found
}
