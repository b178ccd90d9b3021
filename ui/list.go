package ui

import "github.com/shoal/shoal/geom"

// List shows n rows in a box that is visible rows high, and reports whether the
// player selected another, or chose the selected one again. *selected is its
// index, or -1. Only for the rows in sight is row called, so n may be in the
// millions; it returns a text for the left and one for the right.
func (c *Context) List(label string, visible, n int, selected *int, row func(i int) (text, detail string)) bool {
	w := c.window("List")
	t := &w.theme
	_, widget := c.identify(label)
	visible = max(visible, 1)
	n = max(n, 0)
	v := listView{id: widget, widgetState: c.stateOf(widget), visible: visible, n: n, height: t.TextSize * 1.6}
	v.box = w.layout.next(v.height * float32(visible))
	c.scrollList(v)
	r := c.interact(item{id: widget, label: label, rect: v.box})
	under := v.rowAt(c.now.pointer.Y - w.origin().Y)
	changed := c.selectRow(v, r, under, selected)
	// Scroll to a selection that has changed, whether the player or the caller changed it.
	if *selected != v.row-1 && *selected >= 0 {
		v.reveal(*selected)
	}
	v.row = *selected + 1
	v.scroll = geom.Clamp(v.scroll, 0, float64(max(n-visible, 0)))

	c.box(v.box, t.Radius, t.Field)
	c.add(op{kind: clipOp, rect: v.box})
	for i := int(v.scroll); i < min(int(v.scroll)+visible+1, n); i++ {
		line := v.line(i)
		if i == *selected || r.hover && i == under {
			c.box(line.Grow(-1), t.Radius-1, either(i == *selected, t.Accent.Fade(0.3), t.Text.Fade(0.07)))
		}
		text, detail := row(i)
		c.pair(inset(line, 1.5*t.Gap), text, detail, t.Text, t.Dim)
	}
	c.add(op{kind: unclipOp})
	if n > visible {
		c.drawThumb(thumb(v.track(), v.scroll, float64(visible), float64(n)))
	}
	c.focusRing(v.box, r)
	return changed
}

type listView struct {
	*widgetState
	id         id
	box        geom.Rect
	height     float32 // of a row
	visible, n int
}

func (v listView) track() geom.Rect {
	track := v.box
	track.Min.X = track.Max.X - either(v.n > v.visible, v.height*0.55, 0)
	return track
}

func (v listView) line(i int) geom.Rect {
	top := v.box.Min.Y + float32(float64(i)-v.scroll)*v.height
	return geom.Rect{Min: geom.Vec2{X: v.box.Min.X, Y: top}, Max: geom.Vec2{X: v.track().Min.X, Y: top + v.height}}
}

// reveal scrolls to a row: just enough if it is near, and else to the middle.
func (v listView) reveal(row int) {
	first := min(max(v.scroll, float64(row+1-v.visible)), float64(row))
	if geom.Abs(first-v.scroll) > 2 {
		first = float64(row - v.visible/2)
	}
	v.scroll = first
}

func (v listView) rowAt(y float32) int {
	return int(v.scroll + float64((y-v.box.Min.Y)/v.height))
}

func (c *Context) scrollList(v listView) {
	w := c.win
	if v.n <= v.visible || c.disabled {
		return
	}
	if c.now.over == w && v.box.Move(w.origin()).Contains(c.now.pointer) {
		v.scroll += float64(c.now.wheel * wheelRows)
		c.now.wheel = 0
	}
	v.scroll = c.scrollBar(^v.id, v.track().Move(w.origin()), w.body(), v.scroll, float64(v.visible), float64(v.n))
}

// selectRow applies a click, a drag or a step. A step past either end is left
// for the window, so that the focus can leave.
func (c *Context) selectRow(v listView, r response, under int, selected *int) bool {
	if r.pressed {
		c.drag.startValue = v.scroll
	}
	switch to := *selected + int(c.now.step.Y); {
	case r.held && c.drag.started:
		v.scroll = c.drag.startValue - float64((c.now.pointer.Y-c.drag.from.Y)/v.height)
	case r.held && r.activated && under < v.n:
		*selected = under
		return true
	case r.activated && !r.held:
		return *selected >= 0 && *selected < v.n
	case r.focused && to != *selected && to >= 0 && to < v.n:
		*selected = to
		c.now.step.Y = 0
		return true
	}
	return false
}
