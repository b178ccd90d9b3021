package ui

import (
	"cmp"
	"math"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// WindowOptions places a window. Lengths are in the theme's units. The zero value
// is a movable window in the top left corner, as tall as its content.
type WindowOptions struct {
	// Anchor is the point that the window and the screen's safe area share, from (0, 0) at
	// the top left to (1, 1) at the bottom right. Offset moves it from there.
	Anchor, Offset geom.Vec2
	Width          float32 // zero for the theme's
	MaxHeight      float32 // beyond which it scrolls; zero for the screen's
	Height         float32 // zero for that of its content
	// Fit makes it as wide as its content, up to Width if that is given.
	Fit bool
	// Entity has the window follow an entity, as the main camera shows it: Anchor is then
	// the window's point that lies on it. The window is hidden if the entity has no position.
	Entity ecs.Entity
	// Variant is a [Context.Variant] for the window and what it holds.
	Variant string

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
	hidden    bool
	target    geom.Vec2 // where its entity is
	padding   float32
	titleSize float32 // of a menu's text
	extent    extent  // of its content
	scroll    float32

	focus              id
	refocused          bool   // by the game, in this frame
	items, formerItems []item // of this frame, and of the one before
	rows               []item // of its lists, only to be found

	ops     []op        // the content
	chrome  []op        // the frame, in screen coordinates
	overlay []op        // what lies over all windows, in content coordinates
	points  []geom.Vec2 // of the plots

	// The boxes that are open, from the window's own on.
	layouts []*layout
	depth   int
	layout  *layout // the innermost
	next    Cell
	areas   []area
	area    int // the innermost
}

func (w *window) titleHeight() float32 {
	switch {
	case w.options.Bare || w.options.Menu && w.title == "":
		return 0
	case w.options.Menu:
		return w.titleSize + 1.5*w.theme.Padding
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
	return w.body().Min.Add(geom.XY(w.padding, w.padding-w.scroll))
}

func (w *window) covers(at geom.Vec2) bool {
	return !w.hidden && w.rect.Contains(at) && (!w.options.Bare || w.itemAt(at).id != 0)
}

// inSight reports whether the middle of an item shows.
func (w *window) inSight(it item) bool {
	middle := it.rect.Center()
	return it.area == anyArea || w.body().Contains(middle.Add(w.origin())) && w.areas[it.area].clip.Contains(middle)
}

// swapOverlay has ops go over all windows, or back into the content.
func (w *window) swapOverlay() { w.ops, w.overlay = w.overlay, w.ops }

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
	c.followTheme()
	outerScope := c.scope
	outerVariant := c.variant
	defer func() {
		c.win = nil
		c.scope = outerScope
		c.variant = outerVariant
	}()
	c.variant = cmp.Or(options.Variant, c.variant)
	title, c.scope = c.identify(title)
	w := c.open(title, options)
	frame := c.updateFrame(w)
	if !w.collapsed {
		body()
	}
	w.extent = w.layout.found
	c.place(w)
	c.navigate(w)
	bar := w.scroller(c.part("scroll"))
	w.scroll = float32(c.scroll(bar, float64(w.scroll)))
	c.drawFrame(w, frame, bar)
}

// open makes a window the one being built, and empties it.
func (c *Context) open(title string, options WindowOptions) *window {
	w := c.known[c.scope]
	first := w == nil
	if first {
		w = new(window)
		c.known[c.scope] = w
	}
	c.win = w
	w.title = title
	w.options = options
	w.theme = c.Theme
	if first || w.frame != c.frame-1 {
		c.windows = append(c.windows, w)
		c.play(c.skin(windowPart), normal)
	}
	w.frame = c.frame
	w.hidden = first && options.Fit // it has yet to learn its width
	w.refocused = false
	w.titleSize = c.headingStyle(titlePart).Size
	w.padding = w.theme.Padding
	if !options.Bare {
		w.padding = cmp.Or(c.look(windowPart, response{}).padding, w.padding)
	}
	c.setWidth(w)

	w.items, w.formerItems = w.formerItems[:0], w.items
	w.rows = w.rows[:0]
	w.ops = w.ops[:0]
	w.overlay = w.overlay[:0]
	w.points = w.points[:0]
	w.area = 0
	w.areas = append(w.areas[:0], area{clip: geom.Rect{}.Grow(math.MaxFloat32)})
	w.next = Cell{}
	c.last = lastWidget{}

	l := w.layoutAt(0)
	l.room = geom.XY(w.width-2*w.padding, min(options.Height, c.maxHeight(w))-w.titleHeight()-2*w.padding)
	l.gap = w.theme.Gap
	l.known = w.extent
	l.measures = options.Fit
	l.start()
	return w
}

func (c *Context) setWidth(w *window) {
	if w.width == 0 || !w.moved {
		w.width = either(w.options.Width > 0, w.options.Width, w.theme.Width)
	}
	if w.options.Fit && !w.moved {
		content := w.extent.natural.X
		if w.titleHeight() > 0 {
			content = max(content, c.measure(w.title, c.headingStyle(titlePart)))
		}
		w.width = min(content+2*w.padding, either(w.options.Width > 0, w.options.Width, math.MaxFloat32))
	}
	w.width = min(w.width, c.bounds(w).Size().X)
}

// part returns the id of something that has no label, such as a box or a part of the window's frame.
func (c *Context) part(name string) id {
	outer := c.scope
	c.scope = ^outer // apart from the labels
	_, n := c.identify(name)
	c.scope = outer
	return n
}

func either[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}
