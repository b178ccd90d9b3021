package ui

import "github.com/shoal/shoal/geom"

func (w *window) scrollTrack() geom.Rect {
	track := w.body()
	track.Min.X = track.Max.X - w.theme.Padding
	return track
}

// scrollWindow applies the wheel that no list used, the scroll bar, and a drag of
// the background.
func (c *Context) scrollWindow(w *window) {
	w.overflows = w.maxScroll() > 0.5 && !w.collapsed
	if !w.overflows {
		w.scroll = 0
		return
	}
	if c.now.over == w {
		w.scroll += c.now.wheel * wheelRows * w.theme.RowHeight
	}
	track := w.scrollTrack()
	whole := float64(w.content + 2*w.theme.Padding)
	w.scroll = float32(c.scrollBar(c.part("scroll"), track, w.rect, float64(w.scroll), float64(track.Size().Y), whole))
	r := c.hitTest(c.part("background"), w.body(), w.rect)
	if r.pressed {
		c.drag.startValue = float64(w.scroll)
	}
	if r.held {
		w.scroll = float32(c.drag.startValue) - (c.now.pointer.Y - c.drag.from.Y)
	}
	w.scroll = geom.Clamp(w.scroll, 0, w.maxScroll())
}

const (
	wheelRows = 3
	minThumb  = 20
)

// thumb returns the handle of a scroll bar that shows visible units of whole,
// from first on.
func thumb(track geom.Rect, first, visible, whole float64) geom.Rect {
	size := track.Size()
	length := min(max(size.Y*float32(visible/whole), minThumb), size.Y)
	top := (size.Y - length) * float32(first/(whole-visible))
	return geom.RectAt(track.Min.Add(geom.Vec2{Y: top}), geom.Vec2{X: size.X, Y: length})
}

// scrollBar applies the pointer to a bar on the screen, and returns the new first unit.
func (c *Context) scrollBar(bar id, track, clip geom.Rect, first, visible, whole float64) float64 {
	handle := thumb(track, first, visible, whole)
	r := c.hitTest(bar, track, clip)
	if r.pressed {
		c.drag.grabOffset = c.now.pointer.Sub(handle.Min)
		if !handle.Contains(c.now.pointer) {
			c.drag.grabOffset = handle.Size().Scale(0.5)
		}
	}
	if travel := track.Size().Y - handle.Size().Y; r.held && travel > 0 {
		first = float64((c.now.pointer.Y-c.drag.grabOffset.Y-track.Min.Y)/travel) * (whole - visible)
	}
	return geom.Clamp(first, 0, whole-visible)
}
