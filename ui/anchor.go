package ui

import (
	"cmp"
	"image"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

// viewport tells windows where they may go.
type viewport struct {
	canvas    *render.Canvas
	output    *render.Output
	positions *ecs.Reader[motion.Position]
}

func viewportOf(s ecs.Scope) viewport {
	return viewport{render.CanvasOf(s), ecs.ReadResource[render.Output](s), ecs.ReaderOf[motion.Position](s)}
}

// safeArea returns the part of the logical screen that nothing of the device covers.
func (v viewport) safeArea() geom.Rect {
	screen := geom.Rect{Max: v.canvas.Size()}
	if v.output.Safe.Empty() || v.output.Safe.Size() == v.output.Size {
		return screen
	}
	pixels := v.safePixels()
	safe := geom.Rect{Min: v.canvas.FromOutput(pixels.Min), Max: v.canvas.FromOutput(pixels.Max)}
	if !safe.Overlaps(screen) {
		return screen
	}
	return intersect(screen, safe)
}

// safePixels returns the part of the window that nothing of the device covers, in its pixels.
func (v viewport) safePixels() geom.Rect {
	safe := cmp.Or(v.output.Safe, image.Rectangle{Max: v.output.Size})
	if safe.Empty() { // there is no window
		return geom.Rect{Max: v.canvas.Size()}
	}
	corner := func(p image.Point) geom.Vec2 { return geom.XY(float32(p.X), float32(p.Y)) }
	return geom.Rect{Min: corner(safe.Min), Max: corner(safe.Max)}
}

// follow moves the windows that are anchored to entities to where those are drawn. That is
// known only once the cameras have been placed, long after the windows were built.
func (c *Context) follow(v viewport) {
	for _, w := range c.windows {
		entity := w.options.Entity
		if entity == (ecs.Entity{}) {
			continue
		}
		if v.positions.Get(entity) == nil {
			w.hidden = true
			continue
		}
		view := v.canvas.MainView()
		w.target = view.ToScreen(v.canvas.Position(entity)).Scale(1 / c.scale())
		shift := c.anchored(w, w.rect.Size()).Min.Sub(w.rect.Min)
		w.rect = w.rect.Move(shift)
		for i := range w.chrome {
			w.chrome[i].rect = w.chrome[i].rect.Move(shift)
		}
	}
}

// bounds returns the part of the screen in which a window is placed.
func (c *Context) bounds(w *window) geom.Rect { return c.safe.Grow(-w.theme.Margin) }

// anchored returns where a window of a size goes. Only a label on an entity may leave the screen.
func (c *Context) anchored(w *window, size geom.Vec2) geom.Rect {
	o := &w.options
	bounds := c.bounds(w)
	at := bounds.Min.Add(bounds.Size().Sub(size).Mul(o.Anchor)).Add(o.Offset)
	switch {
	case w.moved:
		at = w.rect.Min
	case o.Entity != ecs.Entity{}:
		at = w.target.Sub(size.Mul(o.Anchor)).Add(o.Offset)
		if !o.Menu {
			return geom.RectAt(at, size)
		}
	}
	return within(bounds, geom.RectAt(at, size))
}

// place sizes the window to its content, and anchors it.
func (c *Context) place(w *window) {
	o := &w.options
	size := geom.XY(w.width, w.titleHeight())
	if !w.collapsed {
		size.Y += w.extent.natural.Y + 2*w.padding
	}
	if o.Height > 0 && !w.collapsed {
		size.Y = o.Height
	}
	size.Y = min(size.Y, c.maxHeight(w))
	w.rect = c.anchored(w, size)
}

func (c *Context) maxHeight(w *window) float32 {
	const margin = 24 // the most that is kept free on the far side
	o := &w.options
	room := c.bounds(w).Size().Y
	if o.Entity == (ecs.Entity{}) {
		room -= geom.Abs(o.Offset.Y) + min(geom.Abs(o.Offset.Y), margin)
	}
	if o.MaxHeight > 0 {
		room = min(room, o.MaxHeight)
	}
	return max(room, w.titleHeight()+w.theme.RowHeight)
}
