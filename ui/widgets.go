package ui

import (
	"strconv"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
)

const headingScale = 1.5

// Label shows text, wrapped to the width of its cell.
func (c *Context) Label(text string) { c.paragraph(text, 1, c.window("Label").theme.Text) }

// Note is a dim [Context.Label].
func (c *Context) Note(text string) { c.paragraph(text, 1, c.window("Note").theme.Dim) }

// Warning is a [Context.Label] in the theme's Danger colour.
func (c *Context) Warning(text string) { c.paragraph(text, 1, c.window("Warning").theme.Danger) }

// Heading is a large [Context.Label].
func (c *Context) Heading(text string) {
	c.paragraph(text, headingScale, c.window("Heading").theme.Text)
}

// paragraph wraps text that has a row to itself. In a column it keeps to one
// line, level with the widgets beside it.
func (c *Context) paragraph(text string, scale float32, color draw.Color) {
	w := c.win
	size := w.theme.TextSize * scale
	if len(w.layout.columns) > 0 {
		c.text(w.layout.next(w.theme.RowHeight), text, size, left, color)
		return
	}
	cell := w.layout.next(c.wrappedHeight(text, size, w.layout.nextWidth()))
	c.add(op{kind: paragraphOp, rect: cell, text: text, size: size, color: color})
}

// Value shows a label at the left and a value at the right, on a tight line.
func (c *Context) Value(label, value string) {
	w := c.window("Value")
	c.pair(w.layout.next(w.theme.TextSize*1.3), label, value, w.theme.Dim, w.theme.Text)
}

// pair draws two texts on a line. If they do not fit, the left one is cut short.
func (c *Context) pair(r geom.Rect, a, b string, colorA, colorB draw.Color) {
	t := &c.win.theme
	c.text(r, b, t.TextSize, right, colorB)
	if b != "" {
		r.Max.X -= c.measure(b, t.TextSize) + 2*t.Gap
	}
	c.text(r, a, t.TextSize, left, colorA)
}

// Button reports whether it was clicked or accepted in this frame.
func (c *Context) Button(label string) bool {
	w := c.window("Button")
	text, widget := c.identify(label)
	return c.button(item{id: widget, label: label, rect: w.layout.next(w.theme.RowHeight)}, text)
}

func (c *Context) button(it item, text string) bool {
	t := &c.win.theme
	r, textColor := c.buttonBase(it)
	c.text(inset(it.rect, t.Gap), text, t.TextSize, middle, textColor)
	return r.activated
}

// buttonBase updates and draws a blank button, and returns the colour for what goes on it.
func (c *Context) buttonBase(it item) (r response, textColor draw.Color) {
	t := &c.win.theme
	r = c.interact(it)
	fill := t.fillColor(r)
	textColor = t.Text
	if r.highlighted && c.win.options.Menu || r.held {
		fill = t.Accent.Lerp(t.Window, either[float32](r.held, 0.2, 0))
		textColor = t.OnAccent
	}
	c.box(it.rect, t.Radius, fill)
	c.focusRing(it.rect, r)
	return r, textColor
}

func (t *Theme) fillColor(r response) draw.Color {
	return t.Widget.Lerp(t.Text, either[float32](r.hover, 0.1, 0))
}

// focusRing marks the widget that has the keyboard.
func (c *Context) focusRing(box geom.Rect, r response) {
	if t := &c.win.theme; r.highlighted {
		c.outline(box, t.Radius, 1.5, t.Accent)
	}
}

// Checkbox shows and flips *on, and reports whether it changed.
func (c *Context) Checkbox(label string, on *bool) bool {
	w := c.window("Checkbox")
	t := &w.theme
	text, widget := c.identify(label)
	cell := w.layout.next(t.RowHeight)
	r := c.interact(item{id: widget, label: label, rect: cell})
	if r.activated {
		*on = !*on
	}
	side := t.TextSize * 1.15
	box := geom.RectAround(geom.Vec2{X: cell.Min.X + side/2, Y: cell.Center().Y}, geom.Vec2{X: side, Y: side})
	c.box(box, t.Radius*0.7, either(*on, t.Accent, t.Field))
	if *on {
		c.icon(box, checkMark, t.OnAccent)
	} else {
		c.outline(box, t.Radius*0.7, 1, either(r.hover, t.Text, t.Dim.Fade(0.7)))
	}
	c.focusRing(inset(cell, -t.Gap), r)
	cell.Min.X = box.Max.X + 1.5*t.Gap
	c.text(cell, text, t.TextSize, left, t.Text)
	return r.activated
}

// Slider keeps *value from lo to hi as the player moves it, and reports whether
// it changed. Left and right move it by a twentieth.
func (c *Context) Slider(label string, value *float32, lo, hi float32) bool {
	const steps = 20
	t, it := c.cell("Slider", label)
	r := c.interact(it)
	old := *value
	knob := t.TextSize
	number := it.rect
	track := inset(it.rect, knob/2+t.Gap)
	track.Max.X -= 2.6 * t.TextSize
	fraction := clamp01((*value - lo) / (hi - lo))
	by := c.takeStepX(r)
	if by != 0 {
		fraction = clamp01((geom.Floor(fraction*steps+0.5) + float32(by)) / steps)
	}
	if r.held {
		fraction = clamp01((c.now.pointer.X - c.win.origin().X - track.Min.X) / track.Size().X)
	}
	if r.held || by != 0 {
		*value = lo*(1-fraction) + hi*fraction
	}

	// Draw the rail, its filled part, the knob and the number.
	rail := geom.RectAround(track.Center(), geom.Vec2{X: track.Size().X, Y: knob / 3})
	c.box(rail, knob, t.Widget)
	rail.Max.X = geom.Lerp(rail.Min.X, rail.Max.X, fraction)
	c.box(rail, knob, t.Accent)
	at := geom.Vec2{X: rail.Max.X, Y: rail.Center().Y}
	c.box(geom.RectAround(at, geom.Vec2{X: knob, Y: knob}), knob, either(r.hover || r.held, t.Text, t.Accent))
	c.focusRing(it.rect, r)
	c.text(inset(number, t.Gap), c.format(it.id, float64(*value), either(geom.Abs(hi-lo) > 20, 0, 2)), t.TextSize, right, t.Dim)
	return (r.held || by != 0) && *value != old
}

// clamp01 holds x between 0 and 1, and takes NaN as 0.
func clamp01(x float32) float32 {
	if x > 0 {
		return min(x, 1)
	}
	return 0
}

// format returns a widget's number with a count of decimals, or a fitting count
// for -1. The text is kept, so a number that stands still allocates nothing.
func (c *Context) format(widget id, v float64, decimals int) string {
	m := c.stateOf(widget)
	if m.text != "" && m.number == v {
		return m.text
	}
	size := geom.Abs(v)
	m.number = v
	switch {
	case decimals >= 0:
		m.text = strconv.FormatFloat(v, 'f', decimals, 64)
	case size >= 1e5 && size < 1e15:
		m.text = strconv.FormatFloat(v, 'f', 0, 64)
	default:
		m.text = strconv.FormatFloat(v, 'g', either(size < 1, 3, 5), 64)
	}
	return m.text
}

// Tabs shows a row of choices, keeps the index of the chosen one in *chosen, and
// reports whether it changed.
func (c *Context) Tabs(label string, chosen *int, choices ...string) bool {
	t, it := c.cell("Tabs", label)
	old := *chosen
	spare := it.rect.Size().X
	for _, choice := range choices {
		spare -= c.measure(choice, t.TextSize)
	}
	c.box(it.rect, t.Radius, t.Field)
	box := it.rect
	outer := c.scope
	c.scope = it.id
	for i, choice := range choices {
		box.Max.X = box.Min.X + c.measure(choice, t.TextSize) + spare/float32(len(choices))
		r := c.interact(item{id: c.part(choice), label: choice, rect: box})
		if r.activated {
			*chosen = i
		}
		if i == *chosen {
			c.box(box.Grow(-2), t.Radius-1, t.Accent.Lerp(t.Field, 0.75))
		}
		c.focusRing(box, r)
		c.text(box, choice, t.TextSize, middle, either(i == *chosen || r.hover, t.Text, t.Dim))
		box.Min.X = box.Max.X
	}
	c.scope = outer
	return *chosen != old
}

// Meter shows a bar filled to a fraction from 0 to 1, with a label and a value
// on it.
func (c *Context) Meter(label, value string, fraction float32) {
	w := c.window("Meter")
	t := &w.theme
	cell := w.layout.next(t.TextSize * 1.55)
	bar := cell
	bar.Max.X = geom.Lerp(bar.Min.X, bar.Max.X, clamp01(fraction))
	c.box(cell, t.Radius*0.7, t.Field)
	c.box(bar, t.Radius*0.7, t.Accent.Fade(0.3))
	c.pair(inset(cell, 1.5*t.Gap), label, value, t.Text, t.Text)
}

// Tree shows a heading that opens and closes, and calls body, indented, while it
// is open. Trees nest. The heading starts open or closed as told.
func (c *Context) Tree(label string, startOpen bool, body func()) {
	w := c.window("Tree")
	t := &w.theme
	l := &w.layout
	text, widget := c.identify(label)
	l.endRow()
	cell := l.next(t.RowHeight)
	m := c.stateOf(widget)
	r := c.interact(item{id: widget, label: label, rect: cell})
	open := startOpen != m.toggled
	by := c.takeStepX(r)
	if r.activated || by != 0 && open != (by > 0) {
		m.toggled = !m.toggled
		open = !open
	}
	if l.indent == 0 || r.hover {
		c.box(cell, t.Radius, t.fillColor(r).Fade(0.55))
	}
	c.focusRing(cell, r)
	mark := geom.RectAt(cell.Min, geom.Vec2{X: t.RowHeight, Y: t.RowHeight})
	c.icon(mark, either(open, chevronDown, chevronRight), either(open, t.Accent, t.Dim))
	cell.Min.X = mark.Max.X
	c.text(cell, text, t.TextSize, left, t.Text)
	if !open {
		return
	}
	outer, indent := c.scope, l.indent
	c.scope = widget
	l.indent = indent + 2*t.Gap
	body()
	l.endRow()
	c.scope, l.indent = outer, indent
}

// Binding shows the bindings of an action on a button. Once that is chosen, the
// player's next press rebinds the action, as [input.Map.Capture] describes. It
// panics if the slot names no action or context.
func (c *Context) Binding(label string, slot input.Slot) {
	_, it := c.cell("Binding", label)
	text := c.bindings.Bindings(slot)
	if waiting, wants := c.bindings.Capturing(); waiting == slot {
		text = "Press " + either(wants == "button", "a key or button", wants)
	}
	if !c.button(it, either(text == "", "None", text)) {
		return
	}
	if err := c.bindings.Capture(slot); err != nil {
		panic("ui: Binding: " + err.Error())
	}
}

// Custom takes a cell of a height, and has paint fill it when the frame is drawn.
// The list is clipped to the cell. It reports whether the pointer is held on the
// cell, and where, from (0, 0) at its top left to (1, 1).
func (c *Context) Custom(label string, height float32, paint func(l *draw.List, cell geom.Rect)) (at geom.Vec2, held bool) {
	w := c.window("Custom")
	_, widget := c.identify(label)
	cell := w.layout.next(height)
	c.add(op{kind: customOp, rect: cell, paint: paint})
	box := cell.Move(w.origin())
	p := c.now.pointer.Sub(box.Min)
	return geom.Vec2{X: clamp01(p.X / box.Size().X), Y: clamp01(p.Y / height)}, !c.disabled && c.hitTest(widget, box, w.body()).held
}
