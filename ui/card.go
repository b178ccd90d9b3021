package ui

import (
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

// CardOptions is what a [Context.Card] shows besides its label. Each part may be left out.
type CardOptions struct {
	// Image is shown at the left, as large as fits. Src is the part of it; zero for all.
	Image *draw.Image
	Src   geom.Rect
	// Value is shown at the right of the label, such as a price.
	Value string
	// Note is shown under the label, and wraps.
	Note string
}

// Card is a tall [Context.Button] with a picture and a note, as for the wares of a
// shop or a choice of upgrades.
func (c *Context) Card(label string, options CardOptions) bool {
	w := c.window("Card")
	t := &w.theme
	text, widget := c.identify(label)
	margin := t.Padding / 2
	line := t.TextSize * 1.3
	small := t.TextSize * 0.85
	side := 2.2 * line
	left := margin + either(options.Image != nil, side+margin, t.Gap)
	width := w.layout.nextWidth() - left - margin - t.Gap
	height := line
	if options.Note != "" {
		height += c.wrappedHeight(options.Note, small, width)
	}
	cell := w.layout.next(max(height, side) + 2*margin)

	r, textColor := c.buttonBase(item{id: widget, label: label, rect: cell})
	if options.Image != nil {
		box := geom.RectAround(geom.Vec2{X: cell.Min.X + margin + side/2, Y: cell.Center().Y}, geom.Vec2{X: side, Y: side})
		c.box(box, t.Radius, t.Field)
		c.add(op{kind: imageOp, rect: box.Grow(-t.Radius / 2), image: options.Image, src: options.Src, color: draw.White})
	}
	words := geom.RectAt(geom.Vec2{X: cell.Min.X + left, Y: cell.Center().Y - height/2}, geom.Vec2{X: width, Y: height})
	c.pair(geom.RectAt(words.Min, geom.Vec2{X: width, Y: line}), text, options.Value, textColor, textColor)
	words.Min.Y += line
	if options.Note != "" {
		c.add(op{kind: paragraphOp, rect: words, text: options.Note, size: small, color: textColor.Fade(0.75)})
	}
	return r.activated
}
