package ui

import (
	"cmp"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
)

// Item is a row of a list or of a drop-down. Each part may be left out.
type Item struct {
	Text string
	// Detail is shown dimly at the right.
	Detail string
	// Image is an icon at the left. Src is the part of it; zero for all.
	Image *draw.Image
	Src   geom.Rect
}

// List shows n rows in a box that is visible rows high, and reports whether the
// player selected another, or chose the selected one again. *selected is its
// index, or -1. Only for the rows in sight is row called, so n may be in the
// millions; it returns a text for the left and one for the right.
func (c *Context) List(label string, visible, n int, selected *int, row func(i int) (text, detail string)) bool {
	c.window("List")
	return c.ItemList(label, visible, n, selected, func(i int) (it Item) {
		it.Text, it.Detail = row(i)
		return it
	})
}

// ItemList is a [Context.List] whose rows may have icons.
func (c *Context) ItemList(label string, visible, n int, selected *int, row func(i int) Item) bool {
	w := c.window("ItemList")
	t := &w.theme
	_, widget := c.identify(label)
	v := c.newListView(widget, listPart, max(visible, 1), max(n, 0))
	v.frame = c.takeLine(v.outerHeight())
	if s := c.listScroller(v); v.n > v.visible && !c.disabled {
		c.dragBar(s, v.scroll) // it must take a press before the list, which lies under it
	}
	r := c.interact(item{id: widget, label: label, rect: v.frame, part: listPart})
	under := v.rowAt(c.now.pointer.Y - w.origin().Y)
	changed := c.selectRow(v, r, under, selected)
	c.scrollList(v, *selected)

	c.plate(c.look(listPart, r), v.frame, t.Radius, t.Field)
	c.drawRows(v, *selected, either(r.hover, under, -1), row)
	c.focusRing(listPart, v.frame, r)
	return changed
}

type listView struct {
	*widgetState
	id         id
	frame      geom.Rect
	padding    float32
	height     float32 // of a row
	visible, n int
}

func (c *Context) newListView(widget id, p part, visible, n int) listView {
	row := &c.skin(rowPart).looks[normal]
	return listView{
		id: widget, widgetState: c.stateOf(widget), visible: visible, n: n,
		padding: c.skin(p).looks[normal].padding,
		height:  cmp.Or(row.textSize, c.win.theme.TextSize)*1.6 + row.padding,
	}
}

func (v listView) outerHeight() float32 { return v.height*float32(v.visible) + 2*v.padding }

// rows returns the box of the rows, which leaves out the scroll bar.
func (v listView) rows() geom.Rect {
	rows := v.frame.Grow(-v.padding)
	rows.Max.X -= either(v.n > v.visible, v.height*0.55, 0)
	return rows
}

func (v listView) line(i int) geom.Rect {
	rows := v.rows()
	top := rows.Min.Y + float32(float64(i)-v.scroll)*v.height
	return geom.Rect{Min: geom.XY(rows.Min.X, top), Max: geom.XY(rows.Max.X, top+v.height)}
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
	return int(v.scroll + float64((y-v.rows().Min.Y)/v.height))
}

func (c *Context) listScroller(v listView) scroller {
	origin := c.win.origin()
	track := v.frame.Grow(-v.padding)
	track.Min.X = v.rows().Max.X
	return scroller{
		id: v.id + scrollID, view: v.rows().Move(origin), track: track.Move(origin), clip: c.clip(),
		unit: v.height, visible: float64(v.visible), whole: float64(v.n),
	}
}

// scrollList applies the pointer, and scrolls to a selection that has changed, whether the
// player or the caller changed it.
func (c *Context) scrollList(v listView, selected int) {
	if !c.disabled {
		v.scroll = c.scroll(c.listScroller(v), v.scroll)
	}
	if selected != v.row-1 && selected >= 0 {
		v.reveal(selected)
	}
	v.row = selected + 1
	v.scroll = geom.Clamp(v.scroll, 0, float64(max(v.n-v.visible, 0)))
}

// selectRow applies a click or a step. A step past either end is left for the window, so
// that the focus can leave.
func (c *Context) selectRow(v listView, r response, under int, selected *int) bool {
	switch to := *selected + int(c.now.step.Y); {
	case r.held && r.activated && under >= 0 && under < v.n:
		*selected = under
		return true
	case r.activated && !r.held:
		return *selected >= 0 && *selected < v.n
	case r.focused && to != *selected && to >= 0 && to < v.n:
		*selected = to
		c.now.step.Y = 0
		c.play(c.skin(rowPart), focused)
		return true
	}
	return false
}

// drawRows draws the rows in sight, and the scroll bar.
func (c *Context) drawRows(v listView, chosen, under int, row func(i int) Item) {
	w := c.win
	t := &w.theme
	c.add(op{kind: clipOp, rect: v.rows()})
	for i := int(v.scroll); i < min(int(v.scroll)+v.visible+1, v.n); i++ {
		line := v.line(i)
		l := c.look(rowPart, response{selected: i == chosen, hover: i == under})
		if !c.picture(l, line) && (i == chosen || i == under) {
			c.box(line.Grow(-1), t.Radius-1, either(i == chosen, t.Accent.Fade(0.3), t.Text.Fade(0.07)))
		}
		shown := row(i)
		c.drawItem(inset(line, 1.5*t.Gap).Move(l.textOffset), shown, c.lettering(l, t.Text))
		if v.rows().Contains(line.Center()) {
			w.rows = append(w.rows, item{label: shown.Text, rect: line, area: either(c.popup.running, anyArea, w.area)})
		}
	}
	c.add(op{kind: unclipOp})
	c.drawThumb(c.listScroller(v), v.scroll, w.origin())
}

func (c *Context) drawItem(line geom.Rect, it Item, style render.TextStyle) {
	if it.Image != nil {
		side := min(line.Size().Y-2, 1.5*style.Size)
		c.image(geom.RectAround(geom.XY(line.Min.X+side/2, line.Center().Y), geom.XY(side, side)), it.Image, it.Src)
		line.Min.X += side + c.win.theme.Gap
	}
	detail := style
	detail.Color = c.dimmed(c.win.theme.Dim)
	c.pair(line, it.Text, it.Detail, style, detail)
}
