//go:build !headless

package window

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/render"
)

// cursor shows the mouse's cursor as a render.Display says. Ebitengine has only the system's
// shapes, so a game's own image is drawn into the frame.
type cursor struct {
	image   displayImage
	devices *input.Devices

	// What the system has been told.
	shape  render.Cursor
	hidden bool
}

// show is called once the frame's list is whole, and may add to it.
func (c *cursor) show(d *render.Display, canvas *render.Canvas) {
	hidden := d.HideCursor || c.drawImage(d, canvas)
	if hidden != c.hidden {
		c.hidden = hidden
		mode := ebiten.CursorModeVisible
		if hidden {
			mode = ebiten.CursorModeHidden
		}
		ebiten.SetCursorMode(mode)
	}
	if d.Cursor != c.shape {
		c.shape = d.Cursor
		ebiten.SetCursorShape(systemShape(d.Cursor))
	}
}

// drawImage reports whether it drew. It does not for a finger.
func (c *cursor) drawImage(d *render.Display, canvas *render.Canvas) bool {
	img := c.image.get(d.CursorImage)
	if img == nil {
		return false
	}
	x, y := ebiten.CursorPositionF()
	mouse := canvas.FromOutput(geom.XY(float32(x), float32(y)))
	pointer, reported := c.devices.Pointer()
	if !reported || pointer != mouse {
		return false
	}
	corner := mouse.Sub(d.CursorHotspot)
	if d.Pixelated {
		corner = geom.XY(geom.Floor(corner.X), geom.Floor(corner.Y))
	}

	// The list is in the window's pixels.
	origin := canvas.ToOutput(corner)
	pixel := canvas.ToOutput(corner.Add(geom.XY(1, 1))).Sub(origin)
	l := canvas.List()
	l.Push()
	l.Transform(geom.Translation(origin))
	l.Transform(geom.Scaling(pixel))
	l.Image(img, geom.Vec2{})
	l.Pop()
	return true
}

func systemShape(shape render.Cursor) ebiten.CursorShapeType {
	return map[render.Cursor]ebiten.CursorShapeType{
		render.CursorText:       ebiten.CursorShapeText,
		render.CursorCrosshair:  ebiten.CursorShapeCrosshair,
		render.CursorPointer:    ebiten.CursorShapePointer,
		render.CursorMove:       ebiten.CursorShapeMove,
		render.CursorNotAllowed: ebiten.CursorShapeNotAllowed,
		render.CursorResizeEW:   ebiten.CursorShapeEWResize,
		render.CursorResizeNS:   ebiten.CursorShapeNSResize,
		render.CursorResizeNESW: ebiten.CursorShapeNESWResize,
		render.CursorResizeNWSE: ebiten.CursorShapeNWSEResize,
	}[shape] // any other is zero, the default
}
