package inspector

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
)

// maxOutlines bounds the shapes of one kind that a view draws.
const maxOutlines = 20_000

// outline is one checkbox of the Drawing tab.
type outline struct {
	name    string
	on      bool
	omitted int // in the last view drawn
}

// Outlines adds a checkbox that draws boxes over the world, such as the nodes of
// a spatial index. Its set-up is that of a system in the Draw phase. The function
// that it returns appends the boxes that overlap view, and is called only while
// the checkbox is ticked.
func Outlines(name string, setup func(s *app.Setup) func(dst []geom.Rect, view geom.Rect) []geom.Rect) app.Plugin {
	return addOutline(name, func(s *app.Setup, o *outline, color draw.Color) render.Painter {
		appendBoxes := setup(s)
		var boxes []geom.Rect
		return func(l *draw.List, v *render.View) {
			boxes = appendBoxes(boxes[:0], v.Bounds)
			o.omitted = max(len(boxes)-maxOutlines, 0)
			pixel := l.Pixel()
			for _, box := range boxes[:len(boxes)-o.omitted] {
				// Neighbours then share one line, rather than draw two side by side.
				box.Max = box.Max.Add(geom.Vec2{X: pixel, Y: pixel})
				l.Rect(box, draw.Stroke(color, pixel))
			}
		}
	})
}

//go:noinline
func addOutline(name string, setup func(*app.Setup, *outline, draw.Color) render.Painter) app.Plugin {
	return func(a *app.App) error {
		if err := Plugin(a); err != nil {
			return err
		}
		in := ecs.ResourceOf[Inspector](a.World())
		o := &outline{name: name}
		colors := [...]draw.Color{0x8fd8ffb0, 0xff9be8b0, 0xffffff90, 0xffe27db0}
		color := colors[len(in.outlines)%len(colors)]
		in.outlines = append(in.outlines, o)
		a.Add(app.Draw, "inspector.outlines."+name, func(s *app.Setup) func() {
			canvas := render.CanvasOf(s)
			paint := setup(s, o, color)
			return func() {
				if o.on {
					canvas.World(markLayer-1, paint)
				}
			}
		}, app.In(Name), app.If(isOpen))
		return nil
	}
}
