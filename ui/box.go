package ui

import (
	"cmp"

	"github.com/shoal/shoal/geom"
)

// BoxOptions shapes a row, a column or a grid. Lengths are in the theme's units. The zero
// value is as large as its content, and draws nothing of its own.
type BoxOptions struct {
	// Width, Height and Grow are the box's own [Cell].
	Width, Height, Grow float32
	Padding             float32 // inside its edge; a panel has some by default
	Gap                 float32 // between its widgets; zero for the theme's, and negative for none
	// Align places its widgets across it, and Justify along it.
	Align, Justify Align
	// Panel draws a background.
	Panel bool
	// Variant is a [Context.Variant] for the box and what it holds.
	Variant string
	// Scroll makes it scroll along its length. A column then needs a Height or a Grow,
	// or else is five rows high.
	Scroll bool
	// Key tells it from other boxes, which matters for its scroll if boxes come and go.
	Key string
}

// VBox sets the widgets of body in a column.
//
// Boxes nest. They share out room by what their widgets asked for in the last frame, so
// one that must do that is blank in the first frame of all.
func (c *Context) VBox(options BoxOptions, body func()) { c.nest("VBox", options, 0, body) }

// HBox sets the widgets of body in a row. Buttons, texts and pictures keep their natural
// widths, and fields and sliders share the rest.
func (c *Context) HBox(options BoxOptions, body func()) { c.nest("HBox", options, 0, body) }

// maxColumns is more than any screen can show.
const maxColumns = 1024

// Grid sets the widgets of body in rows of equal columns. It is otherwise a [Context.VBox].
func (c *Context) Grid(columns int, options BoxOptions, body func()) {
	c.nest("Grid", options, min(max(columns, 1), maxColumns), body)
}

// box is a box whose body is being built.
type box struct {
	BoxOptions
	id      id
	state   *widgetState
	axis    axis
	request request
	cell    geom.Rect
	bar     float32 // the thickness of its scroll bar, if it shows one
}

func (c *Context) nest(method string, options BoxOptions, columns int, body func()) {
	w := c.window(method)
	outerVariant := c.variant
	c.variant = cmp.Or(options.Variant, c.variant)
	b := c.openBox(method, options)
	whole := lastWidget{firstOp: len(w.ops), firstItem: len(w.items)}
	if b.Panel {
		c.drawPanel(panelPart, b.cell)
	}
	panel := len(w.ops)

	// Fill it.
	l := c.pushLayout(&b, columns)
	if b.Scroll {
		c.beginScroll(&b, l)
	}
	l.start()
	body()
	w.popLayout()

	// Now its height is known, and the layout round it can go on.
	guessed := b.state.extent.count == 0 && l.measures
	b.state.extent = l.found
	b.request.natural = b.natural(&w.theme)
	growth := w.layout.peek(&b.request).Size().Y - b.cell.Size().Y
	b.cell.Max.Y += growth
	w.layout.advance(&b.request, b.cell)
	for i := whole.firstOp; i < panel; i++ {
		w.ops[i].rect.Max.Y += growth
	}
	if b.Scroll {
		c.endScroll(&b, whole.firstItem)
	}
	if guessed && l.found.count > 0 {
		w.ops = w.ops[:whole.firstOp]
	}
	whole.rect = b.cell
	c.last = whole
	c.variant = outerVariant
}

// openBox finds a box's cell, from the size that it had in the last frame.
func (c *Context) openBox(method string, options BoxOptions) box {
	w := c.win
	b := box{BoxOptions: options, id: c.part(cmp.Or(options.Key, method)), axis: method == "HBox"}
	b.state = c.stateOf(b.id)
	if b.Panel && b.Padding == 0 {
		b.Padding = cmp.Or(c.look(panelPart, response{}).padding, w.theme.Padding*2/3)
	}
	b.Padding = max(b.Padding, 0)
	if b.Scroll && b.state.overflows {
		b.bar = barThickness
	}
	own := Cell{cmp.Or(b.Width, w.next.Width), cmp.Or(b.Height, w.next.Height), cmp.Or(b.Grow, w.next.Grow), w.next.Align}
	b.request = request{Cell: own, fit: boxed}
	b.request.natural = b.natural(&w.theme)
	b.cell = w.layout.peek(&b.request)
	w.next = Cell{}
	return b
}

// natural returns the size that a box needs for its content.
func (b *box) natural(t *Theme) geom.Vec2 {
	size := b.state.extent.natural
	if b.Scroll && b.axis == vertical {
		size.Y = t.RowHeight * either[float32](b.request.Grow > 0, 1, 5)
	}
	return size.Add(geom.XY(2*b.Padding, 2*b.Padding)).Add(b.axis.vec(geom.XY(b.bar, 0)))
}

// view returns the part of a box in which its content shows.
func (b *box) view() geom.Rect {
	view := b.cell.Grow(-b.Padding)
	view.Max = view.Max.Sub(b.axis.vec(geom.XY(b.bar, 0)))
	return view
}

// pushLayout makes a box's layout the one that hands out cells.
func (c *Context) pushLayout(b *box, columns int) *layout {
	w := c.win
	outer := w.layout
	l := w.layoutAt(w.depth + 1)
	l.origin = b.view().Min
	l.room = b.view().Size()
	l.gap = max(cmp.Or(b.Gap, w.theme.Gap), 0)
	l.horizontal = b.axis == horizontal
	l.align = b.Align
	l.justify = b.Justify
	l.known = b.state.extent
	l.measures = outer.measures || l.horizontal || b.Align != Auto || b.Justify != Auto || b.request.Align != Auto
	l.grid = columns > 0
	for range columns {
		l.columns = append(l.columns, max(l.room.X-l.gap*float32(columns-1), 0)/float32(columns))
	}
	return l
}

// layoutAt empties the layout at a depth of nesting, and makes it the current one.
func (w *window) layoutAt(depth int) *layout {
	if depth == len(w.layouts) {
		w.layouts = append(w.layouts, new(layout))
	}
	w.depth = depth
	w.layout = w.layouts[depth]
	*w.layout = layout{columns: w.layout.columns[:0]}
	return w.layout
}

func (w *window) popLayout() {
	w.depth--
	w.layout = w.layouts[w.depth]
}

// drawPanel draws the background of a box, a pop-up or a tooltip.
func (c *Context) drawPanel(p part, r geom.Rect) {
	if t := &c.win.theme; !c.picture(c.look(p, response{}), r) {
		c.box(r, t.Radius, either(p == panelPart, t.Field.Lerp(t.Window, 0.4), t.Field))
		c.outline(r, t.Radius, 1, either(p == panelPart, t.Border, t.Dim))
	}
}
