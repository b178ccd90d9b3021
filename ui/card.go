package ui

import (
	"cmp"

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
	t := &c.window("Card").theme
	text, widget := c.identify(label)

	// Measure it: the picture is a square at the left, and the note wraps in the rest.
	plain := &c.skin(cardPart).looks[normal]
	note := c.lettering(plain, t.Text)
	line := note.Size * 1.3
	side := 2.2 * line
	margin := cmp.Or(plain.padding, t.Padding/2)
	left := margin + either(options.Image != nil, side+margin, t.Gap)
	note.Size *= 0.85
	note.Width = c.peekWidth(filling, c.lineWidth()) - left - margin - t.Gap
	height := line
	if options.Note != "" {
		height += c.painter.fonts.Measure(options.Note, note).Y
	}
	cell := c.takeLine(max(height, side) + 2*margin)

	it := item{id: widget, label: label, rect: cell, part: cardPart}
	r := c.interact(it)
	l, style := c.buttonFace(it, r)

	// Draw the picture, the line of the label and the value, and the note.
	cell = cell.Move(l.textOffset)
	if options.Image != nil {
		box := geom.RectAround(geom.XY(cell.Min.X+margin+side/2, cell.Center().Y), geom.XY(side, side))
		if l.image == nil {
			c.box(box, t.Radius, t.Field)
		}
		c.image(box.Grow(-t.Radius/2), options.Image, options.Src)
	}
	words := geom.RectAt(geom.XY(cell.Min.X+left, cell.Center().Y-height/2), geom.XY(note.Width, height))
	c.pair(geom.RectAt(words.Min, geom.XY(note.Width, line)), text, options.Value, style, style)
	words.Min.Y += line
	if options.Note != "" {
		note.Color = style.Color.Fade(0.75)
		c.add(op{kind: paragraphOp, rect: words, text: options.Note, style: note})
	}
	return r.activated
}
