package ui

import "github.com/shoal/shoal/geom"

const (
	wheelRows    = 3
	minThumb     = 20
	barThickness = 12
)

// axis is the direction of a scroll. Code is written for the vertical, and turns what it
// is given by vec and rect, which exchange x and y for the horizontal.
type axis bool

const (
	vertical   axis = false
	horizontal axis = true
)

func (a axis) vec(v geom.Vec2) geom.Vec2 { return either(a == horizontal, geom.XY(v.Y, v.X), v) }

func (a axis) rect(r geom.Rect) geom.Rect { return geom.Rect{Min: a.vec(r.Min), Max: a.vec(r.Max)} }

// area is a scrolling box of this frame. A window's first area is all of its content.
type area struct {
	parent int
	axis   axis
	view   geom.Rect // in the window's content
	clip   geom.Rect // the part of view that the areas round it show
	state  *widgetState
}

// scroller is something that shows a part of its content. Its boxes are on the screen.
type scroller struct {
	id             id
	axis           axis
	view, track    geom.Rect
	clip           geom.Rect
	unit           float32 // the length of one step of the numbers below
	visible, whole float64
}

// scroll applies the wheel, the scroll bar and a drag of the content, which it takes over
// from a button. It returns the new first visible unit. Call it after the content's widgets.
func (c *Context) scroll(s scroller, first float64) float64 {
	if s.whole <= s.visible {
		return 0
	}
	if c.pointerIn(s.view.Union(s.track), s.clip) {
		notches := c.now.wheel.Y + either(s.axis == horizontal, c.now.wheel.X, 0)
		first += float64(notches * wheelRows * either(s.unit == 1, c.win.theme.RowHeight, 1))
		c.now.wheel = geom.Vec2{}
	}
	first = c.dragBar(s, first)

	// A drag along the axis scrolls, if it began on no widget or on one with no use for it.
	travel := s.axis.vec(c.now.pointer.Sub(c.drag.from))
	grabbed := c.hitTest(s.id, s.view, s.clip).pressed
	along := geom.Abs(travel.Y) > geom.Abs(travel.X)
	if c.drag.idle && c.drag.started && along && c.clicked == c.win && c.active != 0 && s.view.Contains(c.drag.from) {
		c.active = s.id
		c.drag.idle = false
		grabbed = true
	}
	if grabbed {
		c.drag.startValue = first
	}
	if c.active == s.id {
		first = c.drag.startValue - float64(travel.Y/s.unit)
	}
	return geom.Clamp(first, 0, s.whole-s.visible)
}

// thumb returns the handle of the scroll bar.
func (s *scroller) thumb(first float64) geom.Rect {
	track := s.axis.rect(s.track)
	size := track.Size()
	length := min(max(size.Y*float32(s.visible/s.whole), minThumb), size.Y)
	top := (size.Y - length) * float32(first/(s.whole-s.visible))
	return s.axis.rect(geom.RectAt(track.Min.Add(geom.XY(0, top)), geom.XY(size.X, length)))
}

func (c *Context) dragBar(s scroller, first float64) float64 {
	handle := s.thumb(first)
	r := c.hitTest(^s.id, s.track, s.clip)
	if r.pressed {
		c.drag.grabOffset = c.now.pointer.Sub(handle.Min)
		if !handle.Contains(c.now.pointer) {
			c.drag.grabOffset = handle.Size().Scale(0.5)
		}
	}
	if travel := s.axis.vec(s.track.Size().Sub(handle.Size())).Y; r.held && travel > 0 {
		moved := s.axis.vec(c.now.pointer.Sub(c.drag.grabOffset).Sub(s.track.Min)).Y
		return float64(moved/travel) * (s.whole - s.visible)
	}
	return first
}

// drawThumb draws a scroller's handle, if it has one, among ops whose origin is at a point.
func (c *Context) drawThumb(s scroller, first float64, origin geom.Vec2) {
	if s.whole <= s.visible {
		return
	}
	handle := s.thumb(first).Move(origin.Scale(-1))
	l := c.look(scrollbarPart, response{held: c.active == ^s.id, hover: c.active == ^s.id || c.pointerIn(s.track, s.clip)})
	width := either[float32](l.image != nil, 8, 4)
	size := s.axis.vec(geom.XY(width, s.axis.vec(handle.Size()).Y-8))
	c.plate(l, geom.RectAround(handle.Center(), size), width/2, c.win.theme.Dim.Fade(0.6))
}

func (w *window) scroller(id id) scroller {
	track := w.body()
	track.Min.X = track.Max.X - w.padding
	s := scroller{id: id, view: w.rect, track: track, clip: w.rect, unit: 1, visible: float64(track.Size().Y)}
	if whole := float64(w.extent.natural.Y + 2*w.padding); !w.collapsed && whole > s.visible+0.5 {
		s.whole = whole
	}
	return s
}

// beginScroll moves a box's layout by its scroll, and clips what follows.
func (c *Context) beginScroll(b *box, l *layout) {
	w := c.win
	l.origin = l.origin.Sub(b.axis.vec(geom.XY(0, float32(b.state.scroll))))
	if l.horizontal {
		l.room.X = max(l.room.X, l.known.natural.X)
	}
	// A focus ring may reach a little beyond its widget.
	view := b.axis.rect(inset(b.axis.rect(b.view()), -w.theme.Gap))
	w.areas = append(w.areas, area{parent: w.area, axis: b.axis, view: view, clip: intersect(view, w.areas[w.area].clip), state: b.state})
	w.area = len(w.areas) - 1
	c.add(op{kind: clipOp, rect: view})
}

func (c *Context) endScroll(b *box, firstItem int) {
	w := c.win
	c.add(op{kind: unclipOp})
	w.area = w.areas[w.area].parent
	view := b.view().Move(w.origin())
	track := b.axis.rect(view)
	track.Min.X = track.Max.X
	track.Max.X += b.bar
	s := scroller{id: b.id + scrollID, axis: b.axis, view: view, track: b.axis.rect(track), clip: c.clip(), unit: 1}
	s.visible = float64(track.Size().Y)
	s.whole = float64(b.axis.vec(b.state.extent.natural).Y)
	b.state.overflows = s.whole > s.visible+0.5
	if !b.state.overflows {
		b.state.scroll = 0
		return
	}
	b.state.scroll = c.scroll(s, b.state.scroll)

	// With no widget to carry the focus through it, it takes the focus itself, and steps scroll it.
	if len(w.items) == firstItem {
		r := c.interact(item{id: b.id, label: b.Key, rect: b.cell, part: panelPart})
		by := float64(b.axis.vec(c.now.step).Y * w.theme.RowHeight)
		if to := geom.Clamp(b.state.scroll+by, 0, s.whole-s.visible); r.focused && to != b.state.scroll {
			b.state.scroll = to
			c.now.step = geom.Vec2{}
		}
		c.focusRing(panelPart, b.cell, r)
	}
	c.drawThumb(s, b.state.scroll, w.origin())
}

// scrollID, added to a widget's id, gives that of its scroller.
const scrollID = 1 << 32

// reveal scrolls each area round an item, and then the window, until it shows.
func (w *window) reveal(it item) {
	r := it.rect
	for i := it.area; i != 0; i = w.areas[i].parent {
		a := &w.areas[i]
		view, box := a.axis.rect(a.view), a.axis.rect(r)
		by := min(max(box.Max.Y-view.Max.Y, 0), box.Min.Y-view.Min.Y)
		a.state.scroll += float64(by)
		r = r.Move(a.axis.vec(geom.XY(0, -by)))
	}
	w.scroll = min(max(w.scroll, r.Max.Y+2*w.padding-w.body().Size().Y), r.Min.Y)
}
