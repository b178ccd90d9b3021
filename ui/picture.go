package ui

import (
	"cmp"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

// Image shows the part src of an image, or all of it for a zero src. It is as large as its
// pixels, unless [Context.Next] gives a width or a height, and it keeps its proportions.
func (c *Context) Image(img *draw.Image, src geom.Rect) {
	w := c.window("Image")
	var size geom.Vec2
	if img != nil {
		size = cmp.Or(src, img.Bounds()).Size()
	}
	if w.next.Height > 0 && size.Y > 0 {
		size = size.Scale(w.next.Height / size.Y)
	}
	natural := size.X
	if width := c.peekWidth(rigid, natural); natural > 0 {
		size.Y *= width / natural
	}
	c.image(c.takeCell(rigid, size), img, src)
}

// SlotOptions is what a [Context.Slot] holds. The zero value is an empty one.
type SlotOptions struct {
	// Image fills it. Src is the part of it; zero for all.
	Image *draw.Image
	Src   geom.Rect
	// Badge is shown in its lower right corner, such as a count.
	Badge    string
	Selected bool
}

// Slot is a square button with a picture, as for an inventory. It fills the column of a
// grid, and elsewhere is a row and a half wide. The label is not shown.
func (c *Context) Slot(label string, options SlotOptions) bool {
	w := c.window("Slot")
	t := &w.theme
	_, widget := c.identify(label)
	f := either(len(w.layout.columns) > 0, hugging, rigid)
	natural := cmp.Or(w.next.Height, 1.5*t.RowHeight)
	cell := c.takeCell(f, geom.XY(natural, c.peekWidth(f, natural)))
	r := c.interact(item{id: widget, label: label, rect: cell, part: slotPart})
	r.selected = options.Selected

	l := c.look(slotPart, r)
	if !c.picture(l, cell) {
		c.box(cell, t.Radius, either(r.selected, t.Accent.Lerp(t.Field, 0.75), t.Field))
		c.outline(cell, t.Radius, 1, either(r.hover, t.Dim, t.Border))
	}
	inner := cell.Grow(-cmp.Or(l.padding, cell.Size().X/8))
	c.image(inner.Move(l.textOffset), options.Image, options.Src)
	style := c.lettering(l, t.Text)
	style.Size = cmp.Or(l.textSize, 0.85*t.TextSize)
	badge := inner.Grow(2)
	badge.Min.Y = badge.Max.Y - style.Size
	c.text(badge, options.Badge, style, right)
	c.focusRing(slotPart, cell, r)
	return r.activated
}
