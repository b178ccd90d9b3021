package ui

import (
	"cmp"
	"strconv"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/render"
)

// Button reports whether it was clicked or accepted in this frame.
func (c *Context) Button(label string) bool {
	t := &c.window("Button").theme
	text, widget := c.identify(label)
	l := &c.skin(buttonPart).looks[normal]
	width := c.naturalWidth(text, c.lettering(l, t.Text)) + 2*cmp.Or(l.padding, 2*t.Gap)
	return c.button(item{id: widget, label: label, rect: c.takeCell(hugging, geom.XY(width, t.RowHeight)), part: buttonPart}, text)
}

func (c *Context) button(it item, text string) bool {
	r := c.interact(it)
	l, style := c.buttonFace(it, r)
	c.text(inset(it.rect, c.win.theme.Gap).Move(l.textOffset), text, style, middle)
	return r.activated
}

// buttonFace draws a blank button, and returns its look and the style for what goes on it.
func (c *Context) buttonFace(it item, r response) (*look, render.TextStyle) {
	t := &c.win.theme
	l := c.look(it.part, r)
	ink := t.Text
	switch {
	case c.picture(l, it.rect):
	case r.highlighted && c.win.options.Menu || r.held:
		c.box(it.rect, t.Radius, t.Accent.Lerp(t.Window, either[float32](r.held, 0.2, 0)))
		ink = t.OnAccent
	default:
		c.box(it.rect, t.Radius, t.fillColor(r))
	}
	c.focusRing(it.part, it.rect, r)
	return l, c.lettering(l, ink)
}

// Checkbox shows and flips *on, and reports whether it changed.
func (c *Context) Checkbox(label string, on *bool) bool {
	t := &c.window("Checkbox").theme
	text, widget := c.identify(label)
	style := c.labelStyle(t.Text)
	side := t.TextSize * 1.15
	cell := c.takeCell(hugging, geom.XY(side+1.5*t.Gap+c.naturalWidth(text, style), t.RowHeight))
	r := c.interact(item{id: widget, label: label, rect: cell, part: checkboxPart})
	if r.activated {
		*on = !*on
	}

	box := geom.RectAround(geom.XY(cell.Min.X+side/2, cell.Center().Y), geom.XY(side, side))
	face := r
	face.selected = *on && c.skin(checkboxPart).given[selected]
	skinned := c.picture(c.look(checkboxPart, face), box)
	if !skinned {
		c.box(box, t.Radius*0.7, either(*on, t.Accent, t.Field))
	}
	switch {
	case !*on && !skinned:
		c.outline(box, t.Radius*0.7, 1, either(r.hover, t.Text, t.Dim.Fade(0.7)))
	case *on && !c.picture(c.look(checkmarkPart, r), box) && !face.selected:
		c.icon(box, checkMark, c.dimmed(either(skinned, t.Accent, t.OnAccent)))
	}
	c.focusRing(focusPart, inset(cell, -t.Gap), r)
	cell.Min.X = box.Max.X + 1.5*t.Gap
	c.text(cell, text, style, left)
	return r.activated
}

// Slider keeps *value from lo to hi as the player moves it, and reports whether
// it changed. Left and right move it by a twentieth.
func (c *Context) Slider(label string, value *float32, lo, hi float32) bool {
	const steps = 20
	t, it := c.labelled("Slider", label, sliderPart)
	it.drags = true
	r := c.interact(it)
	old := *value
	knob := t.TextSize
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
	rail := geom.RectAround(track.Center(), geom.XY(track.Size().X, knob/3))
	c.plate(c.look(sliderPart, r), rail, knob, t.Widget)
	rail.Max.X = geom.Lerp(rail.Min.X, rail.Max.X, fraction)
	c.plate(c.look(sliderFillPart, r), rail, knob, t.Accent)
	handle := geom.RectAround(geom.XY(rail.Max.X, rail.Center().Y), geom.XY(knob, knob))
	c.plate(c.look(knobPart, r), handle, knob, either(r.hover || r.held, t.Text, t.Accent))
	c.focusRing(sliderPart, it.rect, r)
	c.text(inset(it.rect, t.Gap), c.format(it.id, float64(*value), either(geom.Abs(hi-lo) > 20, 0, 2)), c.labelStyle(t.Dim), right)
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
	t, it := c.labelled("Tabs", label, tabPart)
	old := *chosen
	plain := &c.skin(tabPart).looks[normal]
	measured := c.lettering(plain, t.Text)
	spare := it.rect.Size().X
	for _, choice := range choices {
		spare -= c.measure(choice, measured)
	}
	if plain.image == nil {
		c.box(it.rect, t.Radius, t.Field)
	}
	box := it.rect
	whole := c.last
	for i, choice := range choices {
		box.Max.X = box.Min.X + c.measure(choice, measured) + spare/float32(len(choices))
		r := c.interact(item{id: it.id + id(i+1)*scrollID, label: choice, rect: box, part: tabPart}) // known by place, in any language
		if r.activated {
			*chosen = i
		}
		r.selected = i == *chosen
		l := c.look(tabPart, r)
		if !c.picture(l, box) && r.selected {
			c.box(box.Grow(-2), t.Radius-1, t.Accent.Lerp(t.Field, 0.75))
		}
		c.focusRing(tabPart, box, r)
		c.text(box.Move(l.textOffset), choice, c.lettering(l, either(r.selected || r.hover, t.Text, t.Dim)), middle)
		box.Min.X = box.Max.X
	}
	c.last = whole
	return *chosen != old
}

// Meter shows a bar filled to a fraction from 0 to 1, with a label and a value
// on it.
func (c *Context) Meter(label, value string, fraction float32) {
	t := &c.window("Meter").theme
	cell := c.takeLine(t.TextSize * 1.55)
	l := c.look(meterPart, response{})
	bar := cell.Grow(-l.padding)
	bar.Max.X = geom.Lerp(bar.Min.X, bar.Max.X, clamp01(fraction))
	c.plate(l, cell, t.Radius*0.7, t.Field)
	if fraction > 0 {
		c.plate(c.look(meterFillPart, response{}), bar, t.Radius*0.7, t.Accent.Fade(0.3))
	}
	style := c.lettering(l, t.Text)
	c.pair(inset(cell, 1.5*t.Gap), label, value, style, style)
}

// Tree shows a heading that opens and closes, and calls body, indented, while it
// is open. Trees nest. The heading starts open or closed as told.
func (c *Context) Tree(label string, startOpen bool, body func()) {
	w := c.window("Tree")
	t := &w.theme
	l := w.layout
	text, widget := c.identify(label)
	l.endRow()
	cell := c.takeLine(t.RowHeight)
	m := c.stateOf(widget)
	r := c.interact(item{id: widget, label: label, rect: cell, part: treePart})
	open := startOpen != m.toggled
	by := c.takeStepX(r)
	if r.activated || by != 0 && open != (by > 0) {
		m.toggled = !m.toggled
		open = !open
	}
	face := c.look(treePart, r)
	if !c.picture(face, cell) && (l.indent == 0 || r.hover) {
		c.box(cell, t.Radius, t.fillColor(r).Fade(0.55))
	}
	c.focusRing(treePart, cell, r)
	mark := geom.RectAt(cell.Min, geom.XY(t.RowHeight, t.RowHeight))
	c.icon(mark, either(open, chevronDown, chevronRight), c.dimmed(either(open, t.Accent, t.Dim)))
	cell.Min.X = mark.Max.X
	c.text(cell, text, c.lettering(face, t.Text), left)
	if !open {
		return
	}
	outer := c.scope
	indent := l.indent
	c.scope = widget
	l.indent = indent + 2*t.Gap
	body()
	l.endRow()
	c.scope = outer
	l.indent = indent
}

// Binding shows the bindings of an action on a button, as [input.Map.Describe] names them.
// Once that is chosen, the player's next press rebinds the action, as [input.Map.Capture]
// describes. It panics if the slot names no action or context.
func (c *Context) Binding(label string, slot input.Slot) {
	_, it := c.labelled("Binding", label, buttonPart)
	text := cmp.Or(c.bindings.Describe(slot), c.Words.Unbound, "None")
	if waiting, wants := c.bindings.Capturing(); waiting == slot {
		text = c.Words.prompt(wants)
	}
	markup := c.markup
	c.markup = false // a key may be named "["
	chosen := c.button(it, text)
	c.markup = markup
	if !chosen {
		return
	}
	if err := c.bindings.Capture(slot); err != nil {
		panic("ui: Binding: " + err.Error())
	}
}

// Words are the few texts that widgets show by themselves, for a game to translate. An
// empty one keeps its default.
type Words struct {
	Unbound string // for an action with no binding
	// What a button that rebinds says while it waits for a button, or for each direction of an axis.
	PressButton, PressLeft, PressRight, PressUp, PressDown string
}

func (w *Words) prompt(wants string) string {
	switch wants {
	case "left":
		return cmp.Or(w.PressLeft, "Press left")
	case "right":
		return cmp.Or(w.PressRight, "Press right")
	case "up":
		return cmp.Or(w.PressUp, "Press up")
	case "down":
		return cmp.Or(w.PressDown, "Press down")
	}
	return cmp.Or(w.PressButton, "Press a key or button")
}
