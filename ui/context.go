package ui

import (
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/render"
)

// Context is a set of windows, and what must be remembered about them between
// frames: place, scroll, focus and the text being typed. The values that widgets
// show belong to the caller.
//
// Call its methods from systems in the Frame phase. It is not safe for
// concurrent use.
type Context struct {
	// Theme may be changed at any time; a window keeps the one it began with.
	Theme Theme
	// Scale is the size of one of the theme's units, in logical pixels. Zero
	// means 1.
	Scale float32
	Words Words

	bindings *input.Map
	devices  *input.Devices
	mixer    *audio.Mixer // nil in a game with no sound
	store    *asset.Store
	assets   *asset.Scope // what the themes in use name
	held     *skinSet     // the last whose files were put in assets

	screen      geom.Vec2 // in theme units, as are all positions below
	safe        geom.Rect
	safeChanged bool // in this frame
	frame       uint64
	clock       float64 // seconds

	windows  []*window // back to front; those of the last frame, then any new ones
	known    map[id]*window
	keyboard *window // where the keyboard and gamepads go, if anywhere
	tabOnly  bool    // keyboard is set only to carry Tab from field to field
	clicked  *window // the last window clicked, which Tab enters

	queue  eventQueue
	now    frameInput
	active id // the widget that the pointer is pressing
	drag   drag
	edit   editor
	states map[id]*widgetState

	usingKeys           bool // the player last used keys or a gamepad, and not the pointer
	hovered, nowHovered id   // in the last frame, and so far in this
	textSession         uint64
	popup               popup
	payload             payload
	tip                 tooltip
	touch               touchControls

	win      *window // being built
	scope    id
	disabled bool
	markup   bool
	variant  string
	last     lastWidget
	seen     map[id]id // how many widgets of this frame have had each label's hash

	noSkin    skin
	plainText render.TextStyle // with its defaults filled in, once
	painter   painter
}

// id identifies a widget from frame to frame. Zero is none.
type id uint64

// widgetState is what a widget keeps between frames.
type widgetState struct {
	frame   uint64
	toggled bool    // a tree's heading differs from its startOpen
	scroll  float64 // a list's first row, or how far a box is scrolled
	row     int     // 1 + the selection that a list last showed
	number  float64 // the value that text shows
	text    string

	extent    extent // of a box
	overflows bool
}

// forgetAfter is the number of frames for which an unseen widget or window is
// remembered, which keeps memory flat when labels change.
const forgetAfter = 3600

// NewContext returns a context of its own, for [Overlay]. A game's menus need none:
// they use [ContextOf].
func NewContext(theme Theme) *Context {
	return &Context{
		Theme:  theme,
		known:  map[id]*window{},
		states: map[id]*widgetState{},
		seen:   map[id]id{},

		plainText: ecs.WithDefaults(render.TextStyle{}),
	}
}

func (c *Context) scale() float32 {
	if c.Scale > 0 {
		return c.Scale
	}
	return 1
}

// Screen returns the size of the screen in the theme's units.
func (c *Context) Screen() geom.Vec2 { return c.screen }

// SafeArea returns the part of the logical screen, in its pixels, that no notch, system bar
// or on-screen keyboard covers. Windows keep inside it by themselves.
func (c *Context) SafeArea() geom.Rect { return scaled(c.safe, c.scale()) }

// begin starts a frame that follows the last by dt seconds.
func (c *Context) begin(screen geom.Vec2, safe geom.Rect, dt float64) {
	c.frame++
	c.clock += min(dt, 0.1)
	c.screen = screen.Scale(1 / c.scale())
	safe = scaled(safe, 1/c.scale())
	c.safeChanged = safe != c.safe
	c.safe = safe
	c.hovered = c.nowHovered
	c.nowHovered = 0
	clear(c.seen)
	c.readEvents()
}

// end closes the frame: windows that were not asked for go away.
func (c *Context) end() {
	c.windows = slices.DeleteFunc(c.windows, func(w *window) bool { return w.frame != c.frame })

	// Drop references to what was not shown.
	if c.now.released {
		c.active = 0
	}
	if c.edit.frame != c.frame {
		c.edit.id = 0
	}
	if c.edit.pending != 0 && !c.hasItem(c.edit.pending) {
		c.edit.pending = 0
	}
	if c.popup.frame != c.frame {
		c.popup = popup{}
	}
	if k := &c.payload; k.source != 0 && (k.dropped || k.window.frame != c.frame) {
		k.source = 0
	}
	if c.clicked != nil && c.clicked.frame != c.frame {
		c.clicked = nil
	}
	if c.keyboard != nil && c.keyboard.frame != c.frame {
		c.keyboard = nil
	}

	// The top menu has the keyboard, unless a tool window does.
	if menu := c.topMenu(); menu != nil && (c.keyboard == nil || c.keyboard.options.Menu) {
		c.keyboard = menu
	}
	if c.frame%256 == 0 {
		c.forget()
	}
}

func (c *Context) hasItem(widget id) bool {
	return slices.ContainsFunc(c.windows, func(w *window) bool {
		return slices.ContainsFunc(w.items, func(it item) bool { return it.id == widget })
	})
}

func (c *Context) forget() {
	for key, m := range c.states {
		if c.frame-m.frame > forgetAfter {
			delete(c.states, key)
		}
	}
	for key, w := range c.known {
		if c.frame-w.frame > forgetAfter && !w.moved {
			delete(c.known, key)
		}
	}
}

func (c *Context) topMenu() *window {
	for _, w := range slices.Backward(c.windows) {
		if w.options.Menu {
			return w
		}
	}
	return nil
}

// identify splits a label into the text to show and the widget's id. What
// follows "##" is not shown, and alone makes the id. Equal labels in one scope
// are told apart by their order.
func (c *Context) identify(label string) (string, id) {
	text, key, keyed := strings.Cut(label, "##")
	if !keyed {
		key = text
	}
	hash := id(xxh3.HashStringSeed(key, uint64(c.scope)))
	earlier := c.seen[hash]
	c.seen[hash] = earlier + 1
	return text, max(hash+earlier, 1)
}

// Scope keeps the widgets of body apart from others with the same labels. Use it
// for each of a changing set of things, so that focus and typing stay with the
// thing rather than with its place.
func (c *Context) Scope(key uint64, body func()) {
	outer := c.scope
	mixed := geom.NewRand(uint64(outer) ^ key)
	c.scope = id(mixed.Uint64())
	body()
	c.scope = outer
}

// Disabled shows the widgets of body dimmed and inactive, if off is true.
func (c *Context) Disabled(off bool, body func()) {
	outer := c.disabled
	c.disabled = outer || off
	body()
	c.disabled = outer
}

func (c *Context) stateOf(widget id) *widgetState {
	m := c.states[widget]
	if m == nil {
		m = new(widgetState)
		c.states[widget] = m
	}
	m.frame = c.frame
	return m
}

// Covers reports whether a window lay under a point, in logical pixels, in the
// last frame. A menu covers the whole screen.
func (c *Context) Covers(at geom.Vec2) bool {
	return c.topMenu() != nil || c.windowAt(at.Scale(1/c.scale())) != nil
}

// windowAt returns the window that takes the pointer at a point.
func (c *Context) windowAt(at geom.Vec2) *window {
	if c.popup.id != 0 {
		return c.popup.window
	}
	for _, w := range slices.Backward(c.windows) {
		if w.covers(at) {
			return w
		}
		if w.options.Menu {
			break
		}
	}
	return nil
}

// Find returns where the first widget with a label was in the last frame, in
// logical pixels, so that a test or a tutorial can point at it. The label is
// given as it was to the widget, or as the part before or after "##". A row of a list
// or of an open drop-down goes by its text. What is scrolled out of sight is not found.
func (c *Context) Find(label string) (geom.Rect, bool) {
	for _, w := range slices.Backward(c.windows) {
		// An open drop-down lies over the widgets.
		found := either(c.popup.window == w, slices.Concat(w.rows, w.items), slices.Concat(w.items, w.rows))
		for _, it := range found {
			text, key, keyed := strings.Cut(it.label, "##")
			if c.shows(w) && (label == it.label || label == text || keyed && label == key) && w.inSight(it) {
				return c.toScreen(w, it.rect), true
			}
		}
	}
	return geom.Rect{}, false
}

// toScreen takes a box of a window's content to logical pixels.
func (c *Context) toScreen(w *window, r geom.Rect) geom.Rect {
	return scaled(r.Move(w.origin()), c.scale())
}

func scaled(r geom.Rect, factor float32) geom.Rect {
	return geom.Rect{Min: r.Min.Scale(factor), Max: r.Max.Scale(factor)}
}
