package ui

import (
	"cmp"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
)

// part is a widget, or a piece of one, that a theme file can give a skin.
type part uint8

const (
	windowPart part = iota
	titlePart
	panelPart
	labelPart
	headingPart
	buttonPart
	cardPart
	slotPart
	checkboxPart
	checkmarkPart
	sliderPart
	sliderFillPart
	knobPart
	fieldPart
	tabPart
	listPart
	rowPart
	dropdownPart
	popupPart
	tooltipPart
	meterPart
	meterFillPart
	treePart
	scrollbarPart
	customPart
	focusPart
	touchStickPart
	touchKnobPart
	touchButtonPart
	partCount
)

// partNames is in the order of the parts.
const partNames = `window title panel label heading button card slot checkbox checkmark slider slider_fill knob
field tab list row dropdown popup tooltip meter meter_fill tree scrollbar custom focus
touch_stick touch_knob touch_button`

// standIn returns the part whose skin serves if p has none, which is p or an earlier one.
func (p part) standIn() part {
	switch p {
	case cardPart, dropdownPart:
		return buttonPart
	case listPart:
		return fieldPart
	case popupPart:
		return listPart
	case tooltipPart:
		return panelPart
	case meterPart:
		return sliderPart
	case meterFillPart:
		return sliderFillPart
	}
	return p
}

// state picks one of a skin's looks.
type state uint8

const (
	normal state = iota
	hovered
	focused
	pressed
	selected
	disabled
	stateCount
)

// A look is how a part appears in one state. Its zero value leaves all to the [Theme].
type look struct {
	imageID  asset.ID
	image    *draw.Image // nil to draw the part from the theme's colours
	cut      bool        // the file asks for a picture, by image or src
	src      geom.Rect
	slices   draw.Slices
	filter   draw.Filter
	tint     draw.Color
	overhang float32 // how far the picture reaches beyond the widget
	padding  float32

	font         *asset.ID
	textSize     float32
	textColor    draw.Color
	textOffset   geom.Vec2
	outline      float32
	outlineColor draw.Color

	sound  asset.ID // as the widget enters the state
	volume float32
}

// A skin is a part's look in each state.
type skin struct {
	looks [stateCount]look
	given [stateCount]bool // the file has a look for the state
}

// skinSet is a theme file, as the asset store keeps it.
type skinSet struct {
	file     string
	id       asset.ID
	theme    Theme
	parts    [partCount]skin
	variants map[variantKey]*skin
	needs    []need

	version uint64 // 1 + that of the store when the images were fetched
	fault   error  // of that fetch
}

type variantKey struct {
	part part
	name string
}

// Variant has the windows and widgets of body use the skins with a name: with "danger", a
// button takes the theme file's "button.danger". A part with no such skin keeps its usual one.
func (c *Context) Variant(name string, body func()) {
	outer := c.variant
	c.variant = name
	body()
	c.variant = outer
}

func (c *Context) skin(p part) *skin {
	set := c.win.theme.skins
	if set == nil {
		return &c.noSkin
	}
	if c.variant != "" {
		if s := set.variants[variantKey{p, c.variant}]; s != nil {
			return s
		}
	}
	return &set.parts[p]
}

// look returns a part's look for what the player is doing to its widget.
func (c *Context) look(p part, r response) *look {
	s := normal
	switch {
	case c.disabled:
		s = disabled
	case r.selected:
		s = selected
	case r.held && r.hover || r.activated:
		s = pressed
	case r.highlighted:
		s = focused
	case r.hover:
		s = hovered
	}
	return &c.skin(p).looks[s]
}

// picture draws a look over a box, and reports false if it has no picture.
func (c *Context) picture(l *look, box geom.Rect) bool {
	if l.image == nil {
		return false
	}
	c.add(op{kind: sliceOp, rect: box.Grow(l.overhang), look: l, color: l.tint})
	return true
}

// plate draws a look's picture, or else a round box of a colour.
func (c *Context) plate(l *look, box geom.Rect, radius float32, color draw.Color) {
	if !c.picture(l, box) {
		c.box(box, radius, color)
	}
}

// lettering returns the style of the text on a look, in a colour unless the look has one.
func (c *Context) lettering(l *look, color draw.Color) render.TextStyle {
	t := &c.win.theme
	style := c.plainText
	style.Font = t.Font
	if l.font != nil {
		style.Font = *l.font
	}
	style.Size = cmp.Or(l.textSize, t.TextSize)
	style.Color = cmp.Or(l.textColor, c.dimmed(color))
	style.Outline = l.outline
	style.OutlineColor = l.outlineColor
	style.Markup = c.markup
	return style
}

// labelStyle returns the style of text that is on no picture of its own.
func (c *Context) labelStyle(color draw.Color) render.TextStyle {
	l := c.look(labelPart, response{})
	style := c.lettering(l, color)
	if color != c.win.theme.Text { // a note or a warning keeps its colour
		style.Color = c.dimmed(color)
	}
	return style
}

const headingScale = 1.5

// headingStyle returns the style of a heading or of a menu's title.
func (c *Context) headingStyle(p part) render.TextStyle {
	t := &c.win.theme
	l := c.look(p, response{})
	style := c.lettering(l, t.Text)
	if l.font == nil {
		style.Font = t.HeadingFont
	}
	style.Size = cmp.Or(l.textSize, t.TextSize*headingScale)
	return style
}

// focusRing marks the widget that has the keyboard, unless its own skin does.
func (c *Context) focusRing(p part, box geom.Rect, r response) {
	if !r.highlighted || c.picture(c.look(focusPart, response{}), box) {
		return
	}
	if s := c.skin(p); r.selected || !s.given[focused] || s.looks[focused].image == nil {
		c.outline(box, c.win.theme.Radius, 1.5, c.win.theme.Accent)
	}
}

// play plays the sound with which a skin enters a state.
func (c *Context) play(s *skin, entered state) {
	l := &s.looks[entered]
	if l.sound == 0 || c.mixer == nil || l.volume == 0 {
		return
	}
	sound, _ := audio.Sounds(c.store).Get(l.sound) // a fault was reported with the theme, and nil plays nothing
	c.mixer.Play(sound, audio.PlayOptions{Volume: l.volume, Bus: audio.Interface})
}
