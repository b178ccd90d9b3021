package script

import (
	"cmp"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/script/internal/bind"
)

// drawing is what one system has asked to draw in this frame. It is painted later,
// once for each view, when no script may run.
type drawing struct {
	canvas  *render.Canvas
	fonts   *render.Fonts
	screen  bool
	marks   []func(*draw.List)
	painter render.Painter
}

func newDrawing(s *app.Setup, screen bool) *drawing {
	d := &drawing{canvas: render.CanvasOf(s), fonts: render.FontsOf(s), screen: screen}
	d.painter = func(l *draw.List, _ *render.View) {
		for _, mark := range d.marks {
			mark(l)
		}
	}
	return d
}

func (d *drawing) begin(layer int16) {
	clear(d.marks)
	d.marks = d.marks[:0]
	if d.screen {
		d.canvas.Screen(layer, d.painter)
	} else {
		d.canvas.World(layer, d.painter)
	}
}

func (p *program) mark(paint func(*draw.List)) {
	p.VM.Charge(500)
	p.drawing.marks = append(p.drawing.marks, paint)
}

// paintOf draws in white if no colour is given.
func paintOf(color *draw.Color, width float32) draw.Paint {
	if color == nil {
		return draw.Stroke(draw.White, width)
	}
	return draw.Stroke(*color, width)
}

type imageOptions struct {
	bind.ByName
	Src          geom.Rect
	Scale        geom.Vec2 `default:"1,1"`
	Angle        float32
	Tint         draw.Color `default:"0xffffffff"`
	Blend        draw.Blend
	Filter       draw.Filter
	FlipX, FlipY bool

	filled bool `default:"filled"`
}

func (p *program) drawAPI() []bind.Func {
	return []bind.Func{
		def("shoal.draw.rect(x, y, width, height, color?, outline?)", bind.Drawing, "Fills a box, or with the width of an outline draws that.",
			in6out0(func(x, y, width, height float32, color *draw.Color, outline float32) {
				p.mark(func(l *draw.List) { l.Rect(rect(x, y, width, height), paintOf(color, outline)) })
			})),
		def("shoal.draw.circle(x, y, radius, color?, outline?)", bind.Drawing, "Fills a circle, or draws its outline.",
			in5out0(func(x, y, radius float32, color *draw.Color, outline float32) {
				p.mark(func(l *draw.List) { l.Circle(geom.XY(x, y), radius, paintOf(color, outline)) })
			})),
		def("shoal.draw.line(x1, y1, x2, y2, color?, width?)", bind.Drawing, "Draws a line.",
			in6out0(func(x1, y1, x2, y2 float32, color *draw.Color, width float32) {
				p.mark(func(l *draw.List) { l.Line(geom.XY(x1, y1), geom.XY(x2, y2), paintOf(color, width)) })
			})),
		def("shoal.draw.polygon(corners, color?, outline?)", bind.Drawing, "Fills the shape with corners {{x, y}, {x, y}, ...}, or draws its outline.",
			func(corners []geom.Vec2, color *draw.Color, outline float32) {
				p.mark(func(l *draw.List) { l.Polygon(corners, paintOf(color, outline)) })
			}),
		def("shoal.draw.text(text: string|number, x, y, style?)", bind.Drawing, "Writes a text, with its top left at a point unless the style has an anchor.",
			func(text string, x, y float32, style render.TextStyle) {
				fonts := p.drawing.fonts
				p.mark(func(l *draw.List) { fonts.Draw(l, text, geom.XY(x, y), style) })
			}),
		def("shoal.draw.measure(text: string|number, style?)", outside, "Returns the width and height of a text.",
			func(text string, style render.TextStyle) (x, y float32) {
				p.VM.Charge(layoutCost)
				return xy(render.FontsOf(p.world).Measure(text, style))
			}),
		def("shoal.draw.image(image, x, y, options?)", bind.Drawing, "Draws an image, or a part of it, centred on a point as a Sprite is.", in4out1(p.drawImage)),
	}
}

func (p *program) drawImage(id asset.ID, x, y float32, o imageOptions) error {
	image, err := render.Images(p.files.store).Get(id)
	if err != nil {
		return err
	}
	if !o.filled { // no options were given
		o = ecs.WithDefaults(o)
	}
	src := cmp.Or(o.Src, image.Bounds())
	quad := draw.QuadOf(image, src, geom.RectAround(geom.Vec2{}, src.Size().Mul(o.Scale)))
	quad.Tint = o.Tint
	quad.Blend = o.Blend
	quad.Filter = o.Filter
	if o.FlipX {
		quad = quad.FlipX()
	}
	if o.FlipY {
		quad = quad.FlipY()
	}
	quad = quad.Transformed(geom.Rotation(o.Angle).Then(geom.Translation(geom.XY(x, y))))
	p.mark(func(l *draw.List) { l.Quad(quad) })
	return nil
}
