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
	size   float32 // a corner's radius, a shadow's reach, or an icon's side
	width  float32 // of an outline; zero to fill
	text   string
	style  render.TextStyle
	look   *look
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
	sliceOp // a skin's picture
	textOp  // one line, cut off at the end of its box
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

func (c *Context) add(o op) { c.win.ops = append(c.win.ops, o) }

const disabledOpacity = 0.4

// dimmed fades a colour among disabled widgets.
func (c *Context) dimmed(color draw.Color) draw.Color {
	if c.disabled {
		return color.Fade(disabledOpacity)
	}
	return color
}

func (c *Context) box(r geom.Rect, radius float32, color draw.Color) { c.outline(r, radius, 0, color) }

func (c *Context) outline(r geom.Rect, radius, width float32, color draw.Color) {
	c.add(op{kind: boxOp, rect: r, size: radius, width: width, color: c.dimmed(color)})
}

// icon draws a shape in the middle of r.
func (c *Context) icon(r geom.Rect, s shape, color draw.Color) {
	c.add(op{kind: iconOp, rect: r, shape: s, size: c.win.theme.TextSize, color: color})
}

// image draws a part of an image, if there is one, as large as fits in r.
func (c *Context) image(r geom.Rect, img *draw.Image, src geom.Rect) {
	if img != nil {
		c.add(op{kind: imageOp, rect: r, image: img, src: src, color: c.dimmed(draw.White)})
	}
}

func (c *Context) text(r geom.Rect, text string, style render.TextStyle, a align) {
	if text != "" {
		c.add(op{kind: textOp, rect: r, text: text, style: style, align: a})
	}
}

func (c *Context) measure(text string, style render.TextStyle) float32 {
	return c.painter.fonts.Measure(text, style).X
}
