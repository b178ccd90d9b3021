package asset

import "github.com/shoal/shoal/internal/tidy"

// CleanText returns text as [ReadText] does.
func CleanText(text []byte) []byte { return tidy.Text(text) }

// Ext returns the extension of a name in lower case, with its dot.
func Ext(name string) string { return tidy.Ext(name) }

// LineAt returns the line, counted from 1, that holds a byte offset of text.
func LineAt(text []byte, offset int64) int { return tidy.LineAt(text, offset) }
