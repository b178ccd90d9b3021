package ui

import (
	"cmp"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
)

func (c *Context) drawTouchControl(control touchControl, o TouchControlOptions) {
	c.followTheme()
	outer := c.win
	defer func() { c.win = outer }()
	c.win = &c.touch.layer
	c.win.theme = c.Theme
	t := &c.win.theme
	g, held := c.touch.captureOn(control.action)

	if control.stick {
		center := either(held, g.center, control.center)
		knob := center.Add(g.value.Scale(stickTravel * control.radius))
		c.drawDisc(touchStickPart, held, center, control.radius, t.Window.Fade(0.35))
		c.drawDisc(touchKnobPart, held, knob, 0.45*control.radius, either(held, t.Accent, t.Window).Fade(0.75))
		return
	}

	l := c.drawDisc(touchButtonPart, held, control.center, control.radius, either(held, t.Accent.Fade(0.85), t.Window.Fade(0.6)))
	face := square(control.center.Add(l.textOffset), control.radius)
	c.image(face.Grow(-cmp.Or(l.padding, 0.4*control.radius)), o.Image, o.Src)
	label := cmp.Or(o.Label, either(o.Image == nil, control.action, ""))
	style := c.lettering(l, either(held && l.image == nil, t.OnAccent, t.Text))
	if l.font == nil {
		style.Font = t.HeadingFont
	}
	style.Size = cmp.Or(l.textSize, c.fittingSize(label, style, control.radius))
	c.text(face, label, style, middle)
}

// fittingSize returns the size of text at which a label fits a round button.
func (c *Context) fittingSize(label string, style render.TextStyle, radius float32) float32 {
	const largest = 18
	style.Size = largest
	return max(geom.Floor(largest*min(1.6*radius/max(c.measure(label, style), 1), 1)), 1)
}

// drawDisc draws a part's picture, or else a disc with a rim, and returns the part's look.
func (c *Context) drawDisc(p part, held bool, center geom.Vec2, radius float32, color draw.Color) *look {
	l := c.look(p, response{held: held, hover: held})
	box := square(center, radius)
	if !c.picture(l, box) {
		c.box(box, radius, color)
		c.outline(box, radius, 2, c.win.theme.Text.Fade(0.55))
	}
	return l
}

func square(center geom.Vec2, radius float32) geom.Rect {
	return geom.RectAround(center, geom.XY(2*radius, 2*radius))
}

func (c *Context) showsTouchControls() bool {
	return len(c.touch.layer.ops) > 0 && c.topMenu() == nil
}

// paintTouchControls draws on a list whose coordinates are the window's pixels.
func (c *Context) paintTouchControls(l *draw.List) {
	scale := c.touch.scale()
	l.Transform(geom.Scaling(geom.XY(scale, scale)))
	c.painter.list = l
	c.painter.paint(c.touch.layer.ops)
}
