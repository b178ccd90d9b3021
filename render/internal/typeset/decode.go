package typeset

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/internal/markup"
)

// Effects is a set of the ways in which markup changes a glyph.
type Effects uint8

// The effects. The first four are in the order of their [markup.Kind].
const (
	bold Effects = 1 << iota
	Italic
	Wave
	Shake
	// Overstruck is bold in a face that has no bold form: see [Overstrike].
	Overstruck
	// Icon makes the glyph a picture: see [IconName].
	Icon
)

const (
	softHyphen      = '\u00ad'
	zeroWidthJoiner = '\u200d'
	iconPlaceholder = '\ufffc' // OBJECT REPLACEMENT CHARACTER
)

// IconName returns the value of the tag that made an [Icon] glyph of a text.
func IconName(text []byte, g *Glyph) []byte {
	tag, _ := markup.Parse(text[g.Index:])
	return tag.Value
}

// source is a text being decoded, a paragraph at a time.
type source struct {
	text      []byte
	at        int
	markup    bool
	graphemes int32 // before the paragraph

	// The tags that are open, which last across paragraphs.
	depths  [markup.Color]int
	effects Effects
	colors  []draw.Color
}

func (s *source) reset(text []byte, markup bool) {
	*s = source{text: text, markup: markup, colors: s.colors[:0]}
}

// apply opens or closes a tag. It reports false for one that closes nothing, which is text.
func (s *source) apply(tag markup.Tag) bool {
	switch {
	case tag.Kind == markup.Color && !tag.Closes:
		s.colors = append(s.colors, draw.Color(tag.RGBA))
	case tag.Kind == markup.Color && len(s.colors) > 0:
		s.colors = s.colors[:len(s.colors)-1]
	case !tag.Closes:
		s.depths[tag.Kind]++
		s.effects |= 1 << tag.Kind
	case tag.Kind != markup.Color && s.depths[tag.Kind] > 0:
		s.depths[tag.Kind]--
		if s.depths[tag.Kind] == 0 {
			s.effects &^= 1 << tag.Kind
		}
	default:
		return false
	}
	return true
}

// char returns a character that starts at the source's place, in the style that is in force.
func (s *source) char() char {
	c := char{index: int32(s.at), effects: s.effects}
	if len(s.colors) > 0 {
		c.color = s.colors[len(s.colors)-1]
	}
	return c
}

// decode fills p with the next paragraph, and reports whether another follows. It takes out
// tags and control characters, and composes the rest, so that decomposed Korean is whole
// syllables even in a font that cannot join them.
func (p *paragraph) decode(s *source) (more bool) {
	line, separator := cutLine(s.text[s.at:])
	p.start = int32(s.at)
	p.end = p.start + int32(len(line))
	p.hyphenNext = false
	count := utf8.RuneCount(line)
	p.runes = slices.Grow(p.runes[:0], count)
	p.chars = slices.Grow(p.chars[:0], count)
	composed := norm.NFC.QuickSpan(line) == len(line)
	for s.at < int(p.end) {
		rest := s.text[s.at:p.end]
		if s.markup && rest[0] == '[' && p.decodeTag(s, rest) {
			continue
		}
		r, size := utf8.DecodeRune(rest)
		if composed {
			p.addChar(r, s.char())
		} else {
			size = max(size, norm.NFC.NextBoundary(rest, true))
			p.normal = norm.NFC.Append(p.normal[:0], rest[:size]...)
			for _, r := range string(p.normal) {
				p.addChar(r, s.char())
			}
		}
		s.at += size
	}
	s.at += separator
	s.graphemes = p.countGraphemes(s.graphemes)
	return separator > 0
}

// cutLine returns the text up to the first line end, and the bytes in that line end.
func cutLine(text []byte) (line []byte, separator int) {
	for i, b := range text {
		if b == '\n' {
			return text[:i], 1
		}
		if b == "\u2028"[0] && (bytes.HasPrefix(text[i:], []byte("\u2028")) || bytes.HasPrefix(text[i:], []byte("\u2029"))) {
			return text[:i], len("\u2028")
		}
	}
	return text, 0
}

// decodeTag takes the markup that rest starts with, and reports false if it is only text.
func (p *paragraph) decodeTag(s *source, rest []byte) bool {
	if bytes.HasPrefix(rest, []byte("[[")) {
		p.addChar('[', s.char())
		s.at += len("[[")
		return true
	}
	tag, ok := markup.Parse(rest)
	if ok && tag.Kind == markup.Icon {
		c := s.char()
		c.effects = c.effects&^(bold|Italic) | Icon
		p.addChar(iconPlaceholder, c)
	} else if !ok || !s.apply(tag) {
		return false
	}
	s.at += tag.Size
	return true
}

func (p *paragraph) addChar(r rune, c char) {
	switch {
	case r == '\t':
		r = ' '
		c.tab = true
	case r == softHyphen:
		p.hyphenNext = len(p.runes) > 0
		return
	case r == '\ufeff' || unicode.IsControl(r):
		return
	}
	c.afterHyphen = p.hyphenNext
	p.hyphenNext = false
	p.runes = append(p.runes, r)
	p.chars = append(p.chars, c)
}

// countGraphemes numbers the characters by their grapheme, from first, and returns the next
// number. What is invisible shares the number of what follows it.
func (p *paragraph) countGraphemes(first int32) int32 {
	if !slices.ContainsFunc(p.runes, mayJoin) {
		for i := range p.chars {
			p.chars[i].grapheme = first + int32(i)
		}
		return first + int32(len(p.chars))
	}
	p.segmenter.Init(p.runes)
	for graphemes := p.segmenter.GraphemeIterator(); graphemes.Next(); {
		g := graphemes.Grapheme()
		// The segmenter parts a joined emoji after its joiner, if another emoji came just before it.
		if g.Offset > 1 && p.runes[g.Offset-1] == zeroWidthJoiner && unicode.Is(unicode.So, g.Text[0]) {
			first = p.chars[g.Offset-1].grapheme
		}
		for i := range g.Text {
			p.chars[g.Offset+i].grapheme = first
		}
		if len(g.Text) > 1 || !invisible(g.Text[0]) {
			first++
		}
	}
	return first
}

// mayJoin is false for the common characters that are each a grapheme among themselves:
// Latin, Greek, Cyrillic, kana, Han and Hangul syllables.
func mayJoin(r rune) bool {
	alone := r < firstMark || r >= 0x370 && r < 0x483 || r >= 0x3000 && r < 0x302a || r >= 0x3041 && r < 0x3099 ||
		r >= 0x30a0 && r < 0x3100 || r >= 0x4e00 && r <= 0x9fff || r >= 0xac00 && r <= 0xd7a3
	return !alone
}
