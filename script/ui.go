package script

import (
	"reflect"
	"slices"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/ui"
)

type windowOptions struct {
	bind.ByName
	// The window's place, in fractions of the screen: {1, 0} is the top right corner.
	Anchor           geom.Vec2
	Offset           geom.Vec2
	Width, MaxHeight float32
	// It makes the window modal, and gives it the focus.
	Menu bool
	// It leaves out the frame, as for a HUD.
	Bare bool
}

type cardOptions struct {
	bind.ByName
	Image asset.ID
	// The part of the image to show. The default is all of it.
	Src geom.Rect
	// It is shown at the right of the label, such as a price.
	Value string `lua:"string|number"`
	// It is shown under the label.
	Note string
}

func (p *program) uiValues() []value {
	settings := p.ViewResource("shoal.ui.style", reflect.ValueOf(ui.ContextOf(p.world)), bind.Loading|outside)
	return []value{{"shoal.ui.style", "{theme: shoal.Theme, scale: number}", "How windows look, and how large.", settings}}
}

// uiAPI has each widget take a value and return it, as the player has left it.
func (p *program) uiAPI() []bind.Func {
	c := ui.ContextOf(p.world)
	return []bind.Func{
		def("shoal.ui.menu(title, body: fun())", bind.Framing, "Shows a modal window in the middle of the screen, and calls body to fill it.",
			func(title string, body bind.LuaFunction) {
				p.fill(body, func(fill func()) { c.Menu(title, fill) })
			}),
		def("shoal.ui.window(title, options?, body: fun())", bind.Framing, "Shows a window, and calls body to fill it.",
			func(title string, o windowOptions, body bind.LuaFunction) {
				options := ui.WindowOptions{Anchor: o.Anchor, Offset: o.Offset, Width: o.Width, MaxHeight: o.MaxHeight, Menu: o.Menu, Bare: o.Bare}
				p.fill(body, func(fill func()) { c.Window(title, options, fill) })
			}),
		def("shoal.ui.tree(label, body: fun())", bind.Framing, "Shows a heading that opens and closes, and calls body while it is open.",
			func(label string, body bind.LuaFunction) {
				p.fill(body, func(fill func()) { c.Tree(label, false, fill) })
			}),
		def("shoal.ui.disabled(off, body: fun())", bind.Framing, "Shows the widgets of body dimmed and deaf, if off is true.",
			func(off bool, body bind.LuaFunction) {
				p.fill(body, func(fill func()) { c.Disabled(off, fill) })
			}),
		def("shoal.ui.label(text: string|number)", bind.Framing, "Shows text.", c.Label),
		def("shoal.ui.heading(text: string|number)", bind.Framing, "Shows large text.", c.Heading),
		def("shoal.ui.note(text: string|number)", bind.Framing, "Shows dim text.", c.Note),
		def("shoal.ui.warning(text: string|number)", bind.Framing, "Shows text in the colour of danger.", c.Warning),
		def("shoal.ui.value(label, value: string|number)", bind.Framing, "Shows a label at the left and a value at the right.", c.Value),
		def("shoal.ui.meter(label, value: string|number, fraction)", bind.Framing, "Shows a bar filled to a fraction from 0 to 1.", c.Meter),
		def("shoal.ui.plot(label, values, low?, high?)", bind.Framing, "Shows numbers as a line.", c.Plot),
		def("shoal.ui.button(label: string|number)", bind.Framing, "Reports whether it was chosen in this frame.", c.Button),
		def("shoal.ui.card(label, options?)", bind.Framing, "Is a tall button with a picture and a note, as for the wares of a shop.",
			func(label string, o cardOptions) (chosen bool, err error) {
				options := ui.CardOptions{Src: o.Src, Value: o.Value, Note: o.Note}
				if o.Image != 0 {
					options.Image, err = render.Images(p.files.store).Get(o.Image)
				}
				return err == nil && c.Card(label, options), err
			}),
		def("shoal.ui.back()", bind.Framing, "Reports whether the player asked to leave this window.", c.Back),
		def("shoal.ui.checkbox(label, on)", bind.Framing, "Returns the value, and whether it changed.", edit(c.Checkbox)),
		def("shoal.ui.text_field(label, text)", bind.Framing, "Returns the text, and whether the player has just finished changing it.", edit(c.TextField)),
		def("shoal.ui.integer(label, value)", bind.Framing, "Returns the whole number, and whether it changed.", edit(c.Integer)),
		def("shoal.ui.number(label, value, step?)", bind.Framing, "Returns the number, dragged or typed, and whether it changed.",
			func(label string, value, step float64) (float64, bool) {
				if step == 0 {
					step = 1
				}
				changed := c.Number(label, &value, step)
				return value, changed
			}),
		def("shoal.ui.slider(label, value, low, high)", bind.Framing, "Returns the number, and whether it changed.",
			func(label string, value, low, high float32) (float32, bool) {
				changed := c.Slider(label, &value, low, high)
				return value, changed
			}),
		def("shoal.ui.tabs(label, chosen, choices)", bind.Framing, "Returns which of the choices is chosen, from 1, and whether that changed.",
			func(label string, chosen int, choices []string) (int, bool) {
				chosen--
				changed := c.Tabs(label, &chosen, choices...)
				return chosen + 1, changed
			}),
		def("shoal.ui.list(label, chosen, rows, visible?)", bind.Framing, "Returns which of the rows is chosen, from 1 or 0 for none, and whether one just was.",
			func(label string, chosen int, rows []string, visible int) (int, bool) {
				chosen--
				if visible < 1 {
					visible = 6
				}
				changed := c.List(label, visible, len(rows), &chosen, func(i int) (string, string) { return rows[i], "" })
				return chosen + 1, changed
			}),
		def("shoal.ui.binding(label, action)", bind.Framing, "Shows an action's bindings on a button that rebinds it.", func(label, action string) error {
			if actions := ecs.ReadResource[input.Map](p.world).Actions(); !slices.Contains(actions, action) {
				return unknown("action", action, actions)
			}
			c.Binding(label, input.Slot{Action: action})
			return nil
		}),
		def("shoal.ui.row(...)", bind.Framing, "Sets the next widgets side by side. A width up to 1 is a fraction, and those of 0 share the rest.", c.Row),
		def("shoal.ui.space(height)", bind.Framing, "Leaves a gap.", c.Space),
		def("shoal.ui.separator()", bind.Framing, "Draws a line.", c.Separator),
	}
}

func edit[T any](widget func(label string, value *T) bool) func(string, T) (T, bool) {
	return func(label string, value T) (T, bool) {
		changed := widget(label, &value)
		return value, changed
	}
}

// fill runs a script's body inside a widget, and raises its error only once the
// widget is closed, so that the next frame finds none open.
func (p *program) fill(body bind.LuaFunction, widget func(fill func())) {
	var failure any
	widget(func() {
		defer func() { failure = recover() }()
		p.invoke(body.Value)
	})
	if failure != nil {
		panic(failure)
	}
}
