package script

import (
	"cmp"

	"github.com/zeebo/xxh3"

	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/ui"
)

type boxOptions struct {
	bind.ByName
	Width, Height float32
	// Its share of the room that is left along the box round it.
	Grow    float32
	Padding float32
	// The room between its widgets. The default is the theme's.
	Gap bind.Optional[float32]
	// Where its widgets go across it.
	Align ui.Align
	// Where its widgets go along it. With "stretch" the gaps widen.
	Justify ui.Align
	// It draws a background.
	Panel bool
	// With "big", it and its widgets take the theme's skins "panel.big", "button.big" and so on.
	Variant string
	// It scrolls along its length. A column needs a height, or to grow.
	Scroll bool
	// It keeps its scroll apart from that of other boxes.
	Key string
}

func (o boxOptions) options() ui.BoxOptions {
	options := ui.BoxOptions{
		Width: o.Width, Height: o.Height, Grow: o.Grow, Padding: o.Padding, Align: o.Align, Justify: o.Justify,
		Panel: o.Panel, Variant: o.Variant, Scroll: o.Scroll, Key: o.Key,
	}
	if o.Gap.Given {
		options.Gap = cmp.Or(o.Gap.Value, -1) // which is Go's word for none
	}
	return options
}

func (p *program) layoutAPI(c *ui.Context) []bind.Func {
	bind.Enum[ui.Align](p.Codec, "auto", "start", "center", "end", "stretch")
	return []bind.Func{
		def("shoal.ui.hbox(options?, body: fun())", bind.Framing, "Sets the widgets of body in a row.",
			in2out0(func(o boxOptions, body bind.LuaFunction) {
				p.fill(body, func(fill func()) { c.HBox(o.options(), fill) })
			})),
		def("shoal.ui.vbox(options?, body: fun())", bind.Framing, "Sets the widgets of body in a column.",
			in2out0(func(o boxOptions, body bind.LuaFunction) {
				p.fill(body, func(fill func()) { c.VBox(o.options(), fill) })
			})),
		def("shoal.ui.grid(columns, options?, body: fun())", bind.Framing, "Sets the widgets of body in rows of equal columns.",
			in3out0(func(columns int, o boxOptions, body bind.LuaFunction) {
				p.fill(body, func(fill func()) { c.Grid(columns, o.options(), fill) })
			})),
		def("shoal.ui.next(cell)", bind.Framing, "Sets the size, growth or alignment of the next widget.", in1out0(c.Next)),
		def("shoal.ui.row(...)", bind.Framing, "Sets the next widgets side by side. A width up to 1 is a fraction, and those of 0 share the rest.",
			in1out0(func(widths bind.Borrowed[float32]) { c.Row(widths...) })),
		def("shoal.ui.space(length)", bind.Framing, "Leaves a gap.", in1out0(c.Space)),
		def("shoal.ui.spacer()", bind.Framing, "Takes the room that is left, and so pushes what follows to the end of the box.", in0out0(c.Spacer)),
		def("shoal.ui.separator()", bind.Framing, "Draws a line.", in0out0(c.Separator)),
		def("shoal.ui.variant(name, body: fun())", bind.Framing, `Has the widgets of body use other skins: with "danger", the theme's "button.danger".`,
			in2out0(func(name string, body bind.LuaFunction) {
				p.fill(body, func(fill func()) { c.Variant(name, fill) })
			})),
		def("shoal.ui.markup(body: fun())", bind.Framing, "Has the widgets of body read tags in their labels. What is typed is never read so.",
			in1out0(func(body bind.LuaFunction) { p.fill(body, c.Markup) })),
		def("shoal.ui.scope(key: string|number, body: fun())", bind.Framing,
			"Keeps the widgets of body apart from others with the same labels, so that the focus stays with a thing that moves.",
			in2out0(func(key string, body bind.LuaFunction) {
				p.fill(body, func(fill func()) { c.Scope(xxh3.HashString(key), fill) })
			})),
	}
}

// widgetBody is the script's function that fills the innermost open widget.
type widgetBody struct {
	function bind.LuaFunction
	failure  any
}

// fill runs a script's body inside a widget, and raises its error only once the
// widget is closed, so that the next frame finds none open.
func (p *program) fill(body bind.LuaFunction, widget func(fill func())) {
	outer := p.widgetBody
	defer func() { p.widgetBody = outer }()
	p.widgetBody = widgetBody{function: body}
	widget(p.fillWidget)
	if failure := p.widgetBody.failure; failure != nil {
		panic(failure)
	}
}

func (p *program) runWidgetBody() {
	defer func() { p.widgetBody.failure = recover() }()
	p.invoke(p.widgetBody.function.Value)
}
