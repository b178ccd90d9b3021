package script

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/shoal/shoal/draw"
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
	// The default is that of its content.
	Height float32
	// It makes the window as wide as its content, up to its width.
	Fit bool
	// The window follows this entity. Its anchor is then the point of it that lies there.
	Entity ecs.Entity
	// With "big", it and its widgets take the theme's skins "window.big", "button.big" and so on.
	Variant string
}

type labelOptions struct {
	bind.ByName
	Size  float32
	Color draw.Color
	Align render.Align
	// It reads tags such as [b] in the text.
	Markup bool
	// How many characters show, as for a typewriter. The default is all.
	Reveal bind.Optional[float32]
}

type bindingOptions struct {
	bind.ByName
	// The player whose own bindings are meant, from 1. The default is those that all share.
	Player int
	// A name from shoal.input.context.
	Context string
}

func (p *program) uiValues() []value {
	settings := p.ViewResource("shoal.ui.style", reflect.ValueOf(ui.ContextOf(p.world)), bind.Loading|outside)
	return []value{{"shoal.ui.style", "{theme: shoal.Theme, scale: number, words: shoal.Words}", "How windows look, and how large.", settings}}
}

// uiAPI has each widget take a value and return it, as the player has left it.
func (p *program) uiAPI() []bind.Func {
	c := ui.ContextOf(p.world)
	bindings := ecs.ReadResource[input.Map](p.world)
	var edited struct { // out here, so that a call allocates nothing
		text   string
		reveal float32
	}
	return slices.Concat(p.layoutAPI(c), p.pictureAPI(c), p.responseAPI(c), p.touchAPI(c), []bind.Func{
		def("shoal.ui.theme(file)", bind.Loading|bind.Framing, "Takes the theme and its skins from a JSON file, and follows changes to that.",
			in1out1(func(file string) error { return c.LoadTheme(p.fileOf(file)) })),
		def("shoal.ui.menu(title, body: fun())", bind.Framing, "Shows a modal window in the middle of the screen, and calls body to fill it.",
			in2out0(func(title string, body bind.LuaFunction) {
				p.fill(body, func(fill func()) { c.Menu(title, fill) })
			})),
		def("shoal.ui.window(title, options?, body: fun())", bind.Framing, "Shows a window, and calls body to fill it.",
			in3out0(func(title string, o windowOptions, body bind.LuaFunction) {
				options := ui.WindowOptions{
					Anchor: o.Anchor, Offset: o.Offset, Width: o.Width, MaxHeight: o.MaxHeight, Menu: o.Menu, Bare: o.Bare,
					Height: o.Height, Fit: o.Fit, Entity: o.Entity, Variant: o.Variant,
				}
				p.fill(body, func(fill func()) { c.Window(title, options, fill) })
			})),
		def("shoal.ui.tree(label, body: fun())", bind.Framing, "Shows a heading that opens and closes, and calls body while it is open.",
			in2out0(func(label string, body bind.LuaFunction) {
				p.fill(body, func(fill func()) { c.Tree(label, false, fill) })
			})),
		def("shoal.ui.disabled(off, body: fun())", bind.Framing, "Shows the widgets of body dimmed and deaf, if off is true.",
			in2out0(func(off bool, body bind.LuaFunction) {
				p.fill(body, func(fill func()) { c.Disabled(off, fill) })
			})),
		def("shoal.ui.label(text: string|number)", bind.Framing, "Shows text.", in1out0(c.Label)),
		def("shoal.ui.text(text: string|number, options?)", bind.Framing, "Is a label with options. It reports whether all of the text is revealed.",
			in2out1(func(text string, o labelOptions) bool {
				options := ui.TextOptions{Size: o.Size, Color: o.Color, Align: o.Align, Markup: o.Markup}
				if o.Reveal.Given {
					options.Reveal = &edited.reveal
					edited.reveal = o.Reveal.Value
				}
				return c.Text(text, options)
			})),
		def("shoal.ui.heading(text: string|number)", bind.Framing, "Shows large text.", in1out0(c.Heading)),
		def("shoal.ui.note(text: string|number)", bind.Framing, "Shows dim text.", in1out0(c.Note)),
		def("shoal.ui.warning(text: string|number)", bind.Framing, "Shows text in the colour of danger.", in1out0(c.Warning)),
		def("shoal.ui.value(label, value: string|number)", bind.Framing, "Shows a label at the left and a value at the right.", in2out0(c.Value)),
		def("shoal.ui.meter(label, value: string|number, fraction)", bind.Framing, "Shows a bar filled to a fraction from 0 to 1.", in3out0(c.Meter)),
		def("shoal.ui.plot(label, values, low?, high?)", bind.Framing, "Shows numbers as a line.",
			in4out0(func(label string, values bind.Borrowed[float32], low, high float32) { c.Plot(label, values, low, high) })),
		def("shoal.ui.button(label: string|number)", bind.Framing, "Reports whether it was chosen in this frame.", in1out1(c.Button)),
		def("shoal.ui.back()", bind.Framing, "Reports whether the player asked to leave this window.", in0out1(c.Back)),
		def("shoal.ui.checkbox(label, on)", bind.Framing, "Returns the value, and whether it changed.", edit(c.Checkbox)),
		def("shoal.ui.text_field(label, text)", bind.Framing, "Returns the text, and whether the player has just finished changing it.", edit(c.TextField)),
		def("shoal.ui.prompt(label, text, history?)", bind.Framing,
			"A text field for one line after another. Returns the text, and a line that the enter key has ended, or nil. The up and down keys go through the history.",
			in3out2(func(label, text string, history bind.Borrowed[string]) (string, bind.Optional[string]) {
				edited.text = text
				line, entered := c.Prompt(label, &edited.text, history)
				return edited.text, found(line, entered)
			})),
		def("shoal.ui.integer(label, value)", bind.Framing, "Returns the whole number, and whether it changed.", edit(c.Integer)),
		def("shoal.ui.number(label, value, step?)", bind.Framing, "Returns the number, dragged or typed, and whether it changed.",
			in3out2(func(label string, value, step float64) (float64, bool) {
				changed := c.Number(label, &value, cmp.Or(step, 1))
				return value, changed
			})),
		def("shoal.ui.slider(label, value, low, high)", bind.Framing, "Returns the number, and whether it changed.",
			in4out2(func(label string, value, low, high float32) (float32, bool) {
				changed := c.Slider(label, &value, low, high)
				return value, changed
			})),
		def("shoal.ui.tabs(label, chosen, choices)", bind.Framing, "Returns which of the choices is chosen, from 1, and whether that changed.",
			in3out2(func(label string, chosen int, choices bind.Borrowed[string]) (int, bool) {
				chosen--
				changed := c.Tabs(label, &chosen, choices...)
				return chosen + 1, changed
			})),
		def("shoal.ui.binding(label, action, options?)", bind.Framing, "Shows an action's bindings on a button that rebinds it.",
			in3out1(func(label, action string, o bindingOptions) error {
				slot, err := p.bindingSlot(action, o)
				if err == nil {
					c.Binding(label, slot)
				}
				return err
			})),
		def("shoal.input.describe(action, options?)", outside, `Returns an action's bindings for a player to read: "Space, Left Click, A Button".`,
			in2out2(func(action string, o bindingOptions) (string, error) {
				slot, err := p.bindingSlot(action, o)
				return bindings.Describe(slot), err
			})),
		def("shoal.input.prompt(action, options?)", outside, `Returns the one binding to show in "Press E to talk": that of the device which was used last.`,
			in2out2(func(action string, o bindingOptions) (string, error) {
				slot, err := p.bindingSlot(action, o)
				return bindings.Prompt(slot), err
			})),
		def("shoal.input.copy(text)", bind.Framing, "Puts text on the system's clipboard.",
			func(text string) { ecs.ResourceOf[input.Devices](p.world).Clipboard().SetText(text) }),
	})
}

func (p *program) bindingSlot(action string, o bindingOptions) (input.Slot, error) {
	if _, err := p.action(action, 0); err != nil {
		return input.Slot{}, err
	}
	if o.Player < 0 || o.Player > input.MaxPlayers {
		return input.Slot{}, fmt.Errorf("players count from 1 to %d", input.MaxPlayers)
	}
	return input.Slot{Action: action, Context: o.Context, P: o.Player}, nil
}

func edit[T any](widget func(label string, value *T) bool) bind.Direct {
	var edited T // out here, so that a call allocates nothing
	return in2out2(func(label string, value T) (T, bool) {
		edited = value
		changed := widget(label, &edited)
		return edited, changed
	})
}
