package ui

import (
	"cmp"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
)

// Label shows text, wrapped to the width of its cell.
func (c *Context) Label(text string) { c.paragraph(text, c.labelStyle(c.window("Label").theme.Text)) }

// Note is a dim [Context.Label].
func (c *Context) Note(text string) { c.paragraph(text, c.labelStyle(c.window("Note").theme.Dim)) }

// Warning is a [Context.Label] in the theme's Danger colour.
func (c *Context) Warning(text string) {
	c.paragraph(text, c.labelStyle(c.window("Warning").theme.Danger))
}

// Heading is a large [Context.Label].
func (c *Context) Heading(text string) {
	c.window("Heading")
	c.paragraph(text, c.headingStyle(headingPart))
}

// TextOptions says how a [Context.Text] differs from a label.
type TextOptions struct {
	Size  float32    // zero for the theme's
	Color draw.Color // zero for the theme's
	Align render.Align
	// Markup reads tags such as [b] in the text, as render.TextStyle does.
	Markup bool
	// Reveal is how many graphemes show, as for a typewriter. Nil shows all. The text
	// takes its full room from the start.
	Reveal *float32
}

// Text is a [Context.Label] with options. It reports whether all of the text is revealed.
func (c *Context) Text(text string, options TextOptions) (whole bool) {
	style := c.labelStyle(cmp.Or(options.Color, c.window("Text").theme.Text))
	style.Size = cmp.Or(options.Size, style.Size)
	style.Align = options.Align
	style.Markup = style.Markup || options.Markup
	if options.Reveal != nil {
		style = style.Revealing(*options.Reveal)
	}
	c.paragraph(text, style)
	return options.Reveal == nil || *options.Reveal >= float32(c.painter.fonts.Length(text, style))
}

// Markup has the widgets of body read tags in their labels, such as an icon on a button.
// What is typed into a field is never read so.
func (c *Context) Markup(body func()) {
	outer := c.markup
	c.markup = true
	body()
	c.markup = outer
}

// paragraph wraps text. In a column of a [Context.Row] it keeps to one line, level with
// the widgets beside it.
func (c *Context) paragraph(text string, style render.TextStyle) {
	w := c.win
	natural := c.naturalWidth(text, style)
	if len(w.layout.columns) > 0 && !w.layout.grid {
		c.text(c.takeCell(elastic, geom.XY(natural, w.theme.RowHeight)), text, style, align(style.Align))
		return
	}
	style.Width = max(c.peekWidth(elastic, natural), style.Size)
	cell := c.takeCell(elastic, geom.XY(natural, c.painter.fonts.Measure(text, style).Y))
	c.add(op{kind: paragraphOp, rect: cell, text: text, style: style})
}

// Value shows a label at the left and a value at the right, on a tight line.
func (c *Context) Value(label, value string) {
	t := &c.window("Value").theme
	c.pair(c.takeLine(t.TextSize*1.3), label, value, c.labelStyle(t.Dim), c.labelStyle(t.Text))
}

// pair draws two texts on a line. If they do not fit, the left one is cut short.
func (c *Context) pair(r geom.Rect, a, b string, styleA, styleB render.TextStyle) {
	c.text(r, b, styleB, right)
	if b != "" {
		r.Max.X -= c.measure(b, styleB) + 2*c.win.theme.Gap
	}
	c.text(r, a, styleA, left)
}
