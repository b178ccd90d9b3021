// Package grapheme splits text into what a reader takes for characters, by which it is edited.
package grapheme

import (
	"unicode"

	"github.com/go-text/typesetting/segmenter"
)

// Edges returns the offset at which each grapheme of a text starts, and then its length.
func Edges(text string) []int {
	var offsets, edges []int // of each rune, so that a stray byte counts as one
	for offset := range text {
		offsets = append(offsets, offset)
	}
	var s segmenter.Segmenter
	runes := []rune(text)
	s.Init(runes)
	for graphemes := s.GraphemeIterator(); graphemes.Next(); {
		// The segmenter splits a joined emoji that directly follows another, against rule GB11.
		i := graphemes.Grapheme().Offset
		if i == 0 || runes[i-1] != '\u200d' || !unicode.Is(unicode.So, runes[i]) {
			edges = append(edges, offsets[i])
		}
	}
	return append(edges, len(text))
}

// Retype returns how to turn one text into another from its end: press Backspace so many
// times, and then type the rest.
func Retype(from, to string) (backspaces int, rest string) {
	old := Edges(from)
	next := Edges(to)
	kept := 0
	for kept+1 < min(len(old), len(next)) && from[old[kept]:old[kept+1]] == to[next[kept]:next[kept+1]] {
		kept++
	}
	return len(old) - 1 - kept, to[next[kept]:]
}
