package script

import (
	"cmp"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
	"github.com/shoal/shoal/ui"
)

// customWidget is what the player is doing to a widget that a script draws.
type customWidget struct {
	// Its size, in the units that it is drawn in.
	Width, Height float32
	// The pointer is on it.
	Hovered bool
	// It has the keyboard and gamepads.
	Focused bool
	// It is pressed, by the pointer or for one frame by a key.
	Held bool
	// It was clicked, tapped or accepted in this frame.
	Clicked bool
	// Where it is pressed, from {0, 0} at its top left to {1, 1}.
	At geom.Vec2
	// Where it is on the screen.
	Box geom.Rect
}

// responseAPI has custom widgets, and what applies to whichever widget was added last.
func (p *program) responseAPI(c *ui.Context) []bind.Func {
	pictures := widgetPictures{clock: ecs.ReadResource[app.FrameClock](p.world)}
	return []bind.Func{
		def("shoal.ui.custom(label, height, paint: fun(widget: shoal.CustomWidget))", bind.Framing,
			"Is a widget that paint draws with shoal.draw, from (0, 0) at its top left. It returns what paint is given.",
			in3out1(func(label string, height float32, paint bind.LuaFunction) customWidget {
				return p.custom(c, pictures.take(p.world), label, height, paint)
			})),
		def("shoal.ui.last()", bind.Framing, "Returns the state of the last widget or box.", in0out1(c.Last)),
		def("shoal.ui.focus()", bind.Framing, "Gives the focus to the last widget. Call it once, as a page opens.", in0out0(c.Focus)),
		def("shoal.ui.step(sideways, up_and_down?)", bind.Framing,
			"Takes a step of the keys or a gamepad for the last widget, if that has the focus. It returns x and y, each -1, 0 or 1.",
			in2out2(func(sideways, upAndDown bool) (x, y float32) { return xy(c.Step(sideways, upAndDown)) })),
		def("shoal.ui.tooltip(text: string|number)", bind.Framing, "Shows text beside the last widget, once the player has paused on that.", in1out0(c.Tooltip)),
		def("shoal.ui.drag(kind, value)", bind.Framing,
			"Lets the player pick up the last widget, and carry a whole number to a drop of the same kind. It reports whether it is carried.", in2out1(c.Drag)),
		def("shoal.ui.drop(kind): integer?", bind.Framing,
			"Makes the last widget or box a place to drop on. In the frame of a drop, it returns the value given to shoal.ui.drag.",
			in1out1(func(kind string) vm.Value {
				if value, dropped := c.Drop(kind); dropped {
					return vm.Int(value)
				}
				return vm.Nil
			})),
	}
}

// widgetPicture is what a script has drawn for a custom widget.
type widgetPicture struct {
	*drawing
	paintCell func(l *draw.List, cell geom.Rect)
}

// widgetPictures hands out pictures that last for a frame.
type widgetPictures struct {
	clock *app.FrameClock
	frame uint64
	all   []widgetPicture
	used  int // in that frame
}

func (w *widgetPictures) take(s ecs.Scope) widgetPicture {
	if w.frame != w.clock.Frame {
		w.frame = w.clock.Frame
		w.used = 0
	}
	if w.used == len(w.all) {
		d := newDrawing(s, true)
		w.all = append(w.all, widgetPicture{d, func(l *draw.List, cell geom.Rect) {
			l.Transform(geom.Translation(cell.Min))
			d.play(l, d.marks)
		}})
	}
	picture := w.all[w.used]
	w.used++
	picture.empty()
	return picture
}

// custom runs paint at once, as a system that draws, and keeps its marks for the widget.
func (p *program) custom(c *ui.Context, picture widgetPicture, label string, height float32, paint bind.LuaFunction) customWidget {
	at, held := c.Custom(label, height, picture.paintCell)
	r := c.Last()
	size := r.Box.Size().Scale(1 / cmp.Or(max(c.Scale, 0), 1))
	widget := customWidget{
		Width: size.X, Height: size.Y, Hovered: r.Hovered, Focused: r.Focused, Held: held, Clicked: r.Clicked, At: at, Box: r.Box,
	}

	outer := p.drawing
	defer func() {
		p.drawing = outer
		p.Mode = bind.Framing
	}()
	p.drawing = picture.drawing
	p.Mode = bind.Drawing
	p.invoke(paint.Value, bind.Show(p.Codec, widget))
	picture.canvas.Prepare(picture.prepare)
	return widget
}
