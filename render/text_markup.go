package render

import (
	"fmt"
	"strings"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/markup"
	"github.com/shoal/shoal/render/internal/typeset"
)

// Escape returns a text, such as a player's name, that shows as it is when it is joined to
// markup. It only adds invisible characters, so it looks the same in plain text too.
func Escape(text string) string { return markup.Escape(text) }

// Span is a stretch of rich text in one style.
type Span struct {
	// Text is never read as markup.
	Text string
	// Icon is a picture before the text, named as in the tag.
	Icon string
	// Color is that of the style if it is zero.
	Color                     draw.Color
	Bold, Italic, Wave, Shake bool
}

// Spans returns the markup that shows spans, for a style with [TextStyle.Markup].
func Spans(spans ...Span) string {
	var out strings.Builder
	for _, s := range spans {
		text := Escape(s.Text)
		if s.Icon != "" {
			text = "[icon=" + strings.NewReplacer("[", "", "]", "").Replace(s.Icon) + "]" + text
		}
		if s.Color != 0 {
			text = fmt.Sprintf("[color=#%08x]%s[/color]", uint32(s.Color), text)
		}
		for i, on := range []bool{s.Bold, s.Italic, s.Wave, s.Shake} {
			if tag := [...]string{"b", "i", "wave", "shake"}[i]; on {
				text = "[" + tag + "]" + text + "[/" + tag + "]"
			}
		}
		out.WriteString(text)
	}
	return out.String()
}

// The motions of letters. Lengths are in ems.
const (
	waveHeight   = 0.12
	waveSpeed    = 7   // radians a second
	waveLag      = 0.6 // radians from one grapheme to the next
	shakeReach   = 0.06
	shakesPerSec = 24
	italicSlant  = 0.2
)

// textMotion returns how far its effects have moved a glyph at a time, in ems.
func textMotion(g *typeset.Glyph, seconds float32) (offset geom.Vec2) {
	if g.Effects&typeset.Wave != 0 {
		offset.Y = float32(waveHeight * geom.Sin(float32(seconds*waveSpeed)-float32(float32(g.Grapheme)*waveLag)))
	}
	if g.Effects&typeset.Shake != 0 {
		random := geom.NewRand(uint64(seconds*shakesPerSec)<<32 | uint64(g.Grapheme))
		offset = offset.Add(geom.XY(random.Range(-shakeReach, shakeReach), random.Range(-shakeReach, shakeReach)))
	}
	return offset
}
