// Package markup knows the tags of rich text, and how to keep a text from being read as tags.
//
// A tag is "[name]", "[name=value]" or "[/name]". Anything else in brackets is text, and
// "[[" is one bracket. No tag has a [Guard] in it.
package markup

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"strings"

	"golang.org/x/image/colornames"

	"github.com/shoal/shoal/internal/hexcolor"
)

// Guard spoils any tag that it stands in. Layout drops it, so a guarded text looks the same
// whether or not it is read as markup.
const Guard = "\ufeff"

// Escape returns a text that is no part of a tag, whatever is put before and after it.
func Escape(text string) string { return Guard + strings.ReplaceAll(text, "[", "["+Guard) }

// AppendEscaped is [Escape] onto the end of dst, with only the guards that are needed there.
func AppendEscaped(dst []byte, text string) []byte {
	tail := dst[max(len(dst)-maxTagBytes, 0):]
	if bytes.LastIndexByte(tail, '[') > bytes.LastIndexByte(tail, ']') {
		dst = append(dst, Guard...)
	}
	return append(dst, strings.ReplaceAll(text, "[", "["+Guard)...)
}

// Kind is what a tag does.
type Kind uint8

// The kinds of tag. All but Icon last until they are closed.
const (
	Bold Kind = iota
	Italic
	Wave
	Shake
	Color
	Icon
)

// Tag is a tag at the start of a text.
type Tag struct {
	Kind   Kind
	Closes bool
	Size   int    // in bytes, with the brackets
	Value  []byte // what follows "="
	RGBA   uint32 // of a Color, as 0xRRGGBBAA
}

// maxTagBytes bounds the search for the end of a tag.
const maxTagBytes = 256

// Parse returns the tag that a text starts with, if there is one.
func Parse(text []byte) (Tag, bool) {
	if len(text) == 0 || text[0] != '[' {
		return Tag{}, false
	}
	inside := text[1:min(len(text), maxTagBytes)]
	end := bytes.IndexAny(inside, "[]\n"+Guard)
	if end < 0 || inside[end] != ']' {
		return Tag{}, false
	}
	inside, closes := bytes.CutPrefix(inside[:end], []byte("/"))
	name, value, hasValue := bytes.Cut(inside, []byte("="))
	tag := Tag{Closes: closes, Size: end + 2, Value: value}
	switch string(name) {
	case "b":
		tag.Kind = Bold
	case "i":
		tag.Kind = Italic
	case "wave":
		tag.Kind = Wave
	case "shake":
		tag.Kind = Shake
	case "color", "colour":
		tag.Kind = Color
		if !closes {
			tag.RGBA = parseColor(value)
			return tag, tag.RGBA != 0
		}
	case "icon":
		tag.Kind = Icon
		return tag, !closes && len(value) > 0
	default:
		return Tag{}, false
	}
	return tag, !hasValue
}

// parseColor takes a name of CSS, "#rgb", "#rgba", "#rrggbb" or "#rrggbbaa". It returns 0 for anything
// else, and so gives clear black a trace of blue.
func parseColor(text []byte) uint32 {
	digits, marked := bytes.CutPrefix(text, []byte("#"))
	c, ok := hexcolor.Parse(digits)
	if named, isNamed := colornames.Map[string(text)]; isNamed {
		c = [4]byte{named.R, named.G, named.B, named.A}
	} else if !marked || !ok {
		return 0
	}
	return cmp.Or(binary.BigEndian.Uint32(c[:]), 0x00000100)
}
