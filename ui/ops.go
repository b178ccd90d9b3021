package ui

import (
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
)

// An op is something to paint. Widgets record ops rather than draw, because a
// window's place is known only after its content, and the screen's true
// resolution only when the frame is drawn.
type op struct {
	kind   opKind
	align  align
	shape  shape
	rect   geom.Rect
	color  draw.Color
	size   float32 // a corner's radius, a shadow's reach, or the text's size
	width  float32 // of an outline; zero to fill
	text   string
	points []geom.Vec2
	image  *draw.Image
	src    geom.Rect
	paint  func(*draw.List, geom.Rect)
}

type opKind uint8

const (
	boxOp opKind = iota
	shadowOp
	iconOp
	imageOp
	textOp // one line, cut off at the end of its box
	paragraphOp
	curveOp
	customOp
	clipOp
	unclipOp
)

type align uint8

const (
	left align = iota
	middle
	right
)

func (c *Context) add(o op) {
	if c.disabled {
		o.color = o.color.Fade(0.4)
	}
	c.win.ops = append(c.win.ops, o)
}

func (c *Context) box(r geom.Rect, radius float32, color draw.Color) { c.outline(r, radius, 0, color) }

func (c *Context) outline(r geom.Rect, radius, width float32, color draw.Color) {
	c.add(op{kind: boxOp, rect: r, size: radius, width: width, color: color})
}

// icon draws a shape in the middle of r.
func (c *Context) icon(r geom.Rect, s shape, color draw.Color) {
	c.add(op{kind: iconOp, rect: r, shape: s, size: c.win.theme.TextSize, color: color})
}

func (c *Context) text(r geom.Rect, text string, size float32, a align, color draw.Color) {
	if text != "" {
		c.add(op{kind: textOp, rect: r, text: text, size: size, align: a, color: color})
	}
}

// style returns the font for a size of text: what is larger than usual is a heading.
func (t *Theme) style(size float32) render.TextStyle {
	return render.TextStyle{Font: either(size > t.TextSize, t.HeadingFont, t.Font), Size: size}
}

func (c *Context) measure(text string, size float32) float32 {
	return c.painter.fonts.Measure(text, c.win.theme.style(size)).X
}

func (c *Context) wrappedHeight(text string, size, width float32) float32 {
	style := c.win.theme.style(size)
	style.Width = width
	return c.painter.fonts.Measure(text, style).Y
}
