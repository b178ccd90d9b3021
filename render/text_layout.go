package render

import (
	"fmt"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render/internal/typeset"
)

// Align places the lines of a text within its box.
type Align uint8

// The alignments.
const (
	AlignLeft Align = iota
	AlignCenter
	AlignRight
)

// TextStyle says how a text looks. Its zero value is white, of size 16, in the
// default font. Lengths are in the coordinates that the text is drawn in.
//
// A text fills a box, as wide as Width or else as its widest line.
type TextStyle struct {
	Font  asset.ID
	Size  float32    `default:"16"` // of the em
	Color draw.Color `default:"0xffffffff"`
	// Width is where lines wrap: between words, or within one that does not fit.
	// With zero they end only at "\n".
	Width float32
	Align Align
	// Anchor is the point of the box that is put at the text's position, in
	// fractions of its size: zero is the top left, {0.5, 0.5} the middle.
	Anchor geom.Vec2
	// LineSpacing multiplies the font's distance between lines.
	LineSpacing float32 `default:"1"`
	// Outline is the width of a border round the letters. It stops growing at
	// 12 pixels of the screen.
	Outline      float32
	OutlineColor draw.Color `default:"0x000000ff"`
	// Markup has tags such as [b], [color=gold] and [icon=coin.png] take effect. Without it
	// they are text.
	Markup bool
	// Reveal is how many graphemes are shown, as by a typewriter. The rest keep their
	// places. The default is all.
	Reveal float32 `default:"inf"`

	filled bool `default:"filled"`
}

// Revealing returns the style with its defaults filled in and Reveal set, which may be to zero.
func (s TextStyle) Revealing(graphemes float32) TextStyle {
	s = ecs.WithDefaults(s)
	s.Reveal = graphemes
	return s
}

// MaxTextBytes is the length of the longest text. A longer [Text] fails the frame, and
// [Fonts] draws and measures a line that says so in place of a longer string.
const MaxTextBytes = 1 << 20

func textTooLong(bytes int) error {
	return fmt.Errorf("a text of %d bytes is past the limit of %d MiB", bytes, MaxTextBytes>>20)
}

// textBlock is a text that is laid out in a style.
type textBlock struct {
	typeset.Layout
	family   *typeset.Family
	text     []byte
	revealed int32
	align    Align
	size     float32
	lineStep float32   // from one line to the next
	box      geom.Rect // relative to the text's position
}

func (f *Fonts) layout(text []byte, style *TextStyle) textBlock {
	if len(text) > MaxTextBytes {
		text = []byte(textTooLong(len(text)).Error())
	}
	if !style.filled {
		filled := ecs.WithDefaults(*style)
		style = &filled
	}
	b := textBlock{family: f.family(style.Font, style.Markup), align: style.Align, size: positiveOr(style.Size, 0)}
	width := positiveOr(style.Width, 0)
	b.text = text
	b.revealed = int32(min(positiveOr(style.Reveal, 0), MaxTextBytes))
	b.Layout = f.layouts.Get(b.family, text, typeset.Options{Width: positiveOr(width/b.size, 0), Markup: style.Markup, Icons: f.store.Version()})

	// The layout is in ems. Find its box in the text's own units.
	height := float32(b.family.Height() * b.size)
	b.lineStep = height * positiveOr(style.LineSpacing, 0)
	size := geom.Vec2{X: positiveOr(width, b.Width*b.size), Y: height + float32(b.lineStep*float32(len(b.Lines)-1))}
	b.box = geom.RectAt(geom.Vec2{}.Sub(size.Mul(style.Anchor)), size)
	return b
}

func (f *Fonts) layoutString(text string, style *TextStyle) textBlock {
	if len(text) > MaxTextBytes {
		text = textTooLong(len(text)).Error()
	}
	f.text = append(f.text[:0], text...)
	return f.layout(f.text, style)
}

// positiveOr returns x, or fallback if x is zero, negative or NaN.
func positiveOr(x, fallback float32) float32 {
	if x > 0 {
		return x
	}
	return fallback
}

// corner returns the top left corner of a line, relative to the text's position.
func (b *textBlock) corner(row int) geom.Vec2 {
	spare := b.box.Size().X - float32(b.Lines[row].Width*b.size)
	share := float32(min(b.align, AlignRight)) / 2 // of the spare width, that goes on the left
	offset := geom.Vec2{X: share, Y: float32(row)}.Mul(geom.Vec2{X: spare, Y: b.lineStep})
	return b.box.Min.Add(offset)
}

// Measure returns the width of a text's widest line, and the height of all its
// lines. An empty text is one line high.
func (f *Fonts) Measure(text string, style TextStyle) geom.Vec2 {
	b := f.layoutString(text, &style)
	return geom.Vec2{X: b.Width * b.size, Y: b.box.Size().Y}
}

// Length returns the [TextStyle.Reveal] at which all of a text shows: its graphemes and icons,
// but not its line ends or tags. It is the same in every font and on every CPU, so a tick may use it.
func (f *Fonts) Length(text string, style TextStyle) int {
	if len(text) > MaxTextBytes {
		text = textTooLong(len(text)).Error()
	}
	f.text = append(f.text[:0], text...)
	return f.layouts.Graphemes(f.text, style.Markup)
}

// Caret returns the top of a caret that stands before the byte text[index], or
// at the end for len(text). It is relative to the text's position.
func (f *Fonts) Caret(text string, index int, style TextStyle) geom.Vec2 {
	b := f.layoutString(text, &style)
	row, x := b.Caret(max(index, 0))
	return b.corner(row).Add(geom.Vec2{X: x}.Scale(b.size))
}

// IndexAt returns the byte of a text whose [Fonts.Caret] is nearest to a point,
// which is relative to the text's position.
func (f *Fonts) IndexAt(text string, point geom.Vec2, style TextStyle) int {
	b := f.layoutString(text, &style)
	row := int(geom.Int32((point.Y - b.box.Min.Y) / b.lineStep))
	row = min(max(row, 0), len(b.Lines)-1)
	return b.IndexAt(row, (point.X-b.corner(row).X)/b.size)
}
