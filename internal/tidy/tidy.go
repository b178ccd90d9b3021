// Package tidy normalises the names and the text of a game's files, for the engine's readers.
package tidy

import (
	"bytes"
	"path"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// Name returns a name with forward slashes and no needless parts. A Windows network
// path keeps both of its first slashes, so use [Dir] and [Join] rather than package path's.
func Name(name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	clean := path.Clean(name)
	if strings.HasPrefix(name, "//") && !strings.HasPrefix(name, "///") && clean != "/" {
		return "/" + clean
	}
	return clean
}

// Dir returns the folder of a name.
func Dir(name string) string {
	dir, _ := path.Split(Name(name))
	return Name(dir)
}

// Join returns the name of something in a folder that [Dir] gave.
func Join(dir, name string) string { return Name(strings.TrimSuffix(dir, "/") + "/" + name) }

// Ext returns the extension of a name in lower case, with its dot.
func Ext(name string) string { return strings.ToLower(path.Ext(Name(name))) }

// Text returns text with no byte order mark and with "\n" ending each
// line. UTF-16 that has a mark becomes UTF-8. Lines keep their numbers. The
// argument is not changed, and the result may share its memory.
func Text(text []byte) []byte {
	if bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff")) {
		if decoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(text); err == nil {
			text = decoded
		}
	}
	for mark := []byte("\xef\xbb\xbf"); bytes.HasPrefix(text, mark); {
		text = text[len(mark):]
	}
	if bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
}

// LineAt returns the line, counted from 1, that holds a byte offset of text.
func LineAt(text []byte, offset int64) int {
	offset = max(0, min(offset, int64(len(text))))
	return 1 + bytes.Count(text[:offset], []byte{'\n'})
}

// WithoutZeroFractions turns 96.0 into 96 in JSON, as package json needs for an integer. A script
// that rewrites a file may spell it that way.
func WithoutZeroFractions(text []byte) []byte {
	if !bytes.Contains(text, []byte(".0")) {
		return text
	}
	stringOrFraction := regexp.MustCompile(`("(?:[^"\\]|\\.)*")|\.0+([\s,}\]])`)
	return stringOrFraction.ReplaceAll(text, []byte("$1$2"))
}
