package ui

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
)

// TextField lets the player type a line into *text, which follows each keystroke.
// It reports true in the frame in which the player finishes with another text
// than at the start: by Enter, Tab or a click elsewhere. Escape puts the old text
// back.
func (c *Context) TextField(label string, text *string) bool {
	_, it := c.labelled("TextField", label, fieldPart)
	it.field = true
	it.drags = true
	r := c.interact(it)
	e := &c.edit
	if e.id != it.id && (r.pressed || r.activated && !r.held || e.pending == it.id) {
		c.startEdit(it.id, *text)
	}
	if e.id != it.id {
		c.drawField(it.rect, r, *text)
		return false
	}
	end := c.runEdit(it, r, func(string) bool { return true })
	*text = either(end == cancelled, e.original, e.text)
	return end == committed && e.text != e.original
}

// Number shows *value, and reports whether the player changed it: by dragging
// sideways, which adds step for each unit moved; by left and right; or by a
// click and typing. What is typed counts once it is finished, if it is a finite
// number.
func (c *Context) Number(label string, value *float64, step float64) bool {
	return c.number("Number", label, value, step, false)
}

// Integer is [Context.Number] for a whole number, up to 2⁵³ either way.
func (c *Context) Integer(label string, value *int) bool {
	v := float64(*value)
	changed := c.number("Integer", label, &v, 1, true)
	if changed {
		*value = int(v)
	}
	return changed
}

func (c *Context) number(method, label string, value *float64, step float64, whole bool) bool {
	_, it := c.labelled(method, label, fieldPart)
	it.field = true
	it.drags = true
	r := c.interact(it)
	e := &c.edit
	old := *value
	if e.id != it.id && (r.activated && (!r.held || !c.drag.started) || e.pending == it.id) {
		c.startEdit(it.id, formatExact(old))
	}

	// While it is typed into, the value stays as it is until a valid number is committed.
	if e.id == it.id {
		end := c.runEdit(it, r, func(text string) bool {
			_, valid := parseNumber(text, whole)
			return valid
		})
		if end != committed || e.text == e.original {
			return false
		}
		typed, valid := parseNumber(e.text, whole)
		if valid {
			*value = typed
		}
		return valid
	}

	// Otherwise a step or a drag changes it.
	if r.pressed {
		c.drag.startValue = old
	}
	by := c.takeStepX(r)
	*value += float64(by) * step
	dragged := r.held && c.drag.started
	if dragged {
		travel := float64(c.now.pointer.X - c.drag.from.X)
		*value = c.drag.startValue + step*math.Round(either(whole, travel/dragThreshold, travel))
	}
	c.drawField(it.rect, r, c.format(it.id, *value, either(whole, 0, -1)))
	return (dragged || by != 0) && *value != old
}

// formatExact returns the shortest text for v, as a float32 if it is one.
func formatExact(v float64) string {
	bits := either(float64(float32(v)) == v && v != math.Trunc(v), 32, 64)
	size := math.Abs(v)
	return strconv.FormatFloat(v, either[byte](size == 0 || size > 1e-6 && size < 1e16, 'f', 'g'), -1, bits)
}

func parseNumber(text string, whole bool) (float64, bool) {
	v, err := strconv.ParseFloat(strings.TrimSpace(strings.Replace(text, "\u2212", "-", 1)), 64)
	return v, err == nil && v-v == 0 && (!whole || v == math.Trunc(v) && math.Abs(v) <= 1<<53)
}

func (c *Context) drawField(box geom.Rect, r response, text string) {
	t := &c.win.theme
	l := c.look(fieldPart, r)
	if !c.picture(l, box) {
		c.box(box, t.Radius, t.Field)
		c.outline(box, t.Radius, 1, either(r.hover || r.held, t.Dim, t.Border))
	}
	c.focusRing(fieldPart, box, r)
	inner, style := c.fieldText(l, box)
	c.text(inner, text, style, left)
}

// fieldText returns where a field's text goes, and its style. What is typed is never markup.
func (c *Context) fieldText(l *look, box geom.Rect) (geom.Rect, render.TextStyle) {
	style := c.lettering(l, c.win.theme.Text)
	style.Markup = false
	return inset(box, cmp.Or(l.padding, 1.5*c.win.theme.Gap)), style
}
