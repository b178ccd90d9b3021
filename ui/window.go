package ui

import (
	"slices"

	"github.com/shoal/shoal/geom"
)

// WindowOptions places a window. Lengths are in the theme's units. The zero value
// is a movable window in the top left corner, as tall as its content.
type WindowOptions struct {
	// Anchor is the point that the window and the screen share, from (0, 0) at
	// the top left to (1, 1) at the bottom right. Offset moves it from there.
	Anchor, Offset geom.Vec2
	Width          float32 // zero for the theme's
	MaxHeight      float32 // beyond which it scrolls; zero for the screen's

	// Menu makes it modal: it dims the screen, takes every click, and takes the
	// keys and gamepad controls that work menus. It cannot be moved.
	Menu bool
	// Bare leaves out the title and the background, as for a HUD. Only its
	// widgets take clicks.
	Bare bool
	// Open adds a close button that sets *Open to false. While it is false the
	// window is not shown.
	Open *bool
}

// window is laid out in content coordinates, whose origin is at the top left of
// the unscrolled content. Its height, and so its place, are known only once its
// body has run: until then the pointer is tested against the last frame's, which
// is what the player saw.
type window struct {
	title   string
	options WindowOptions
	theme   Theme
	frame   uint64 // when it was last built

	rect      geom.Rect
	moved     bool // by the player, who then decides rect.Min
	width     float32
	collapsed bool
	content   float32 // height
	scroll    float32
	overflows bool

	focus  id
	items  []item
	ops    []op        // the content
	chrome []op        // the frame, in screen coordinates
	points []geom.Vec2 // of the plots
	layout layout
}

func (w *window) titleHeight() float32 {
	switch {
	case w.options.Bare || w.options.Menu && w.title == "":
		return 0
	case w.options.Menu:
		return w.theme.TextSize*headingScale + 1.5*w.theme.Padding
	}
	return w.theme.RowHeight + w.theme.Padding/2
}

// body returns the part of the screen in which the content shows.
func (w *window) body() geom.Rect {
	r := w.rect
	r.Min.Y += w.titleHeight()
	return r
}

// origin returns where the content's origin is on the screen.
func (w *window) origin() geom.Vec2 {
	return w.body().Min.Add(geom.Vec2{X: w.theme.Padding, Y: w.theme.Padding - w.scroll})
}

func (w *window) covers(at geom.Vec2) bool {
	return w.rect.Contains(at) && (!w.options.Bare || w.itemAt(at).id != 0)
}

func (w *window) maxScroll() float32 {
	return max(w.content+2*w.theme.Padding-w.body().Size().Y, 0)
}

// reveal scrolls until a part of the content shows.
func (w *window) reveal(r geom.Rect) {
	w.scroll = min(max(w.scroll, r.Max.Y+2*w.theme.Padding-w.body().Size().Y), r.Min.Y)
}

// window returns the window being built, for the named method.
func (c *Context) window(method string) *window {
	if c.win == nil {
		panic("ui: " + method + " was called outside a window: call it in the body of Window or Menu")
	}
	return c.win
}

// Menu shows a modal window in the middle of the screen. The focus starts on its
// first widget, or where it was if the menu was shown lately. It is
// [Context.Window] with the Menu option.
func (c *Context) Menu(title string, body func()) {
	c.Window(title, WindowOptions{Anchor: geom.Vec2{X: 0.5, Y: 0.5}, Menu: true}, body)
}

// Window shows a window for this frame, and calls body to fill it unless it is
// closed or collapsed. Windows do not nest: Window panics inside another's body.
func (c *Context) Window(title string, options WindowOptions, body func()) {
	if c.win != nil {
		panic("ui: window " + title + " was begun inside " + c.win.title + ": windows do not nest")
	}
	if options.Open != nil && !*options.Open {
		return
	}
	outer := c.scope
	defer func() { c.win, c.scope = nil, outer }()
	title, c.scope = c.identify(title)
	w := c.open(title, options)
	frame := c.updateFrame(w)
	if !w.collapsed {
		body()
	}
	c.place(w)
	c.navigate(w)
	c.scrollWindow(w)
	c.drawFrame(w, frame)
}

func (c *Context) open(title string, options WindowOptions) *window {
	w := c.known[c.scope]
	if w == nil {
		w = new(window)
		c.known[c.scope] = w
	}
	if !slices.Contains(c.windows, w) {
		c.windows = append(c.windows, w)
	}
	w.title = title
	w.options = options
	w.theme = c.Theme
	w.frame = c.frame
	if w.width == 0 || !w.moved {
		w.width = options.Width
		if w.width <= 0 {
			w.width = w.theme.Width
		}
	}
	w.width = min(w.width, c.screen.X)
	w.items = w.items[:0]
	w.ops = w.ops[:0]
	w.points = w.points[:0]
	w.layout.reset(w.width-2*w.theme.Padding, w.theme.Gap)
	c.win = w
	return w
}

// frameState is what the pointer is doing to a window's frame.
type frameState struct{ collapse, close, edge response }

func (w *window) titleButton(right bool) geom.Rect {
	side := w.titleHeight()
	at := w.rect.Min
	if right {
		at.X = w.rect.Max.X - side
	}
	return geom.RectAt(at, geom.Vec2{X: side, Y: side})
}

// updateFrame lets the player collapse, close, widen and move a window.
func (c *Context) updateFrame(w *window) (f frameState) {
	if w.options.Bare || w.options.Menu {
		return f
	}
	f.collapse = c.hitTest(c.part("fold"), w.titleButton(false), w.rect)
	if f.collapse.activated {
		w.collapsed = !w.collapsed
	}
	if w.options.Open != nil {
		f.close = c.hitTest(c.part("close"), w.titleButton(true), w.rect)
		*w.options.Open = !f.close.activated
	}

	// Dragging the left edge resizes it, and dragging the title moves it.
	edge := w.body()
	edge.Max.X = edge.Min.X + w.theme.Padding/2
	f.edge = c.hitTest(c.part("edge"), edge, w.rect)
	if f.edge.held && c.drag.started {
		right := w.rect.Max.X
		w.width = max(right-max(c.now.pointer.X, 0), 8*w.theme.RowHeight)
		w.rect.Min.X = right - w.width
		w.moved = true
	}
	bar := geom.RectAt(w.rect.Min, geom.Vec2{X: w.width, Y: w.titleHeight()})
	r := c.hitTest(c.part("title"), bar, w.rect)
	if r.pressed {
		c.drag.grabOffset = c.now.pointer.Sub(w.rect.Min)
	}
	if r.held && c.drag.started {
		w.rect = geom.RectAt(c.now.pointer.Sub(c.drag.grabOffset), w.rect.Size())
		w.moved = true
	}
	return f
}

// part returns the id of a part of the window's frame.
func (c *Context) part(name string) id {
	_, n := c.identify(name)
	return n
}

// place sizes the window to its content, and keeps it on the screen.
func (c *Context) place(w *window) {
	o := &w.options
	w.content = w.layout.height()
	size := geom.Vec2{X: w.width, Y: w.titleHeight()}
	if !w.collapsed {
		size.Y += w.content + 2*w.theme.Padding
	}
	const margin = 24 // the most that is kept free on the far side
	room := c.screen.Y - geom.Abs(o.Offset.Y) - min(geom.Abs(o.Offset.Y), margin)
	if o.MaxHeight > 0 {
		room = min(room, o.MaxHeight)
	}
	size.Y = min(size.Y, max(room, w.titleHeight()+w.theme.RowHeight))
	free := c.screen.Sub(size)
	at := w.rect.Min
	if !w.moved {
		at = free.Mul(o.Anchor).Add(o.Offset)
	}
	w.rect = geom.RectAt(geom.Vec2{X: max(min(at.X, free.X), 0), Y: max(min(at.Y, free.Y), 0)}, size)
}

func (c *Context) drawFrame(w *window, f frameState) {
	t := &w.theme
	w.ops, w.chrome = w.chrome[:0], w.ops // so that the drawing helpers write the frame
	defer func() { w.ops, w.chrome = w.chrome, w.ops }()
	if w.options.Menu {
		c.box(geom.Rect{Max: c.screen}, 0, t.Shade)
	}
	if !w.options.Bare {
		c.add(op{kind: shadowOp, rect: w.rect, size: t.Padding + t.Radius, color: t.Shadow})
		c.box(w.rect, 1.6*t.Radius, t.Window)
		c.outline(w.rect, 1.6*t.Radius, 1, t.Border)
		c.drawTitle(w, f)
	}
	if w.overflows {
		track := w.scrollTrack()
		c.drawThumb(thumb(track, float64(w.scroll), float64(track.Size().Y), float64(w.content+2*t.Padding)))
	}
}

func (c *Context) drawThumb(r geom.Rect) {
	const width = 4
	c.box(geom.RectAround(r.Center(), geom.Vec2{X: width, Y: r.Size().Y - 2*width}), width/2, c.win.theme.Dim.Fade(0.6))
}

func (c *Context) drawTitle(w *window, f frameState) {
	t := &w.theme
	bar := geom.RectAt(w.rect.Min, geom.Vec2{X: w.width, Y: w.titleHeight()})
	if w.options.Menu {
		bar.Min.Y += t.Padding
		c.text(bar, w.title, t.TextSize*headingScale, middle, t.Text)
		return
	}
	fold := chevronDown
	if w.collapsed {
		fold = chevronRight
	} else {
		c.box(geom.Rect{Min: geom.Vec2{X: bar.Min.X, Y: bar.Max.Y - 1}, Max: bar.Max}, 0, t.Border)
	}
	c.icon(w.titleButton(false), fold, either(f.collapse.hover, t.Text, t.Dim))
	if w.options.Open != nil {
		c.icon(w.titleButton(true), cross, either(f.close.hover, t.Danger, t.Dim))
	}
	if f.edge.hover || f.edge.held {
		c.box(geom.RectAt(w.body().Min, geom.Vec2{X: 2, Y: w.body().Size().Y - t.Radius}), 1, t.Accent)
	}
	c.text(inset(bar, w.titleHeight()), w.title, t.TextSize, left, t.Text)
}

func either[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}
