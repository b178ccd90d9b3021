package script

import (
	"cmp"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/script/internal/bind"
)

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

type sliceOptions struct {
	bind.ByName
	Src geom.Rect
	// The widths of the borders, in the image's pixels.
	Left, Top, Right, Bottom float32
	// The size at which one pixel of the image is drawn.
	Scale float32
	// Repeats the edges and the middle, which otherwise stretch.
	Tile bool
	// Moves what repeats, in the image's pixels.
	Scroll geom.Vec2
	Tint   draw.Color
	Filter draw.Filter
}

type stripOptions struct {
	bind.ByName
	// Runs along the ribbon, from its left edge at the first point.
	Image asset.ID
	Src   geom.Rect
	// Repeats the image, which otherwise stretches.
	Tile bool
	// The share of the width that is lost by the last point.
	Taper float32
	// The tints of the first point and of the last.
	Tint, EndTint draw.Color
	Filter        draw.Filter
}

type meshOptions struct {
	bind.ByName
	Image  asset.ID
	Tint   draw.Color
	Filter draw.Filter
}

type optionalColor = bind.Optional[draw.Color]

func (p *program) drawAPI() []bind.Func {
	return append([]bind.Func{
		def("shoal.draw.rect(x, y, width, height, color?, outline?)", bind.Drawing, "Fills a box, or with the width of an outline draws that.",
			in6out0(func(x, y, width, height float32, color optionalColor, outline float32) {
				p.mark(mark{kind: rectMark, a: geom.XY(x, y), b: geom.XY(width, height), paint: p.paintOf(color, outline)})
			})),
		def("shoal.draw.circle(x, y, radius, color?, outline?)", bind.Drawing, "Fills a circle, or draws its outline.",
			in5out0(func(x, y, radius float32, color optionalColor, outline float32) {
				p.mark(mark{kind: circleMark, a: geom.XY(x, y), b: geom.XY(radius, 0), paint: p.paintOf(color, outline)})
			})),
		def("shoal.draw.line(x1, y1, x2, y2, color?, width?)", bind.Drawing, "Draws a line.",
			in6out0(func(x1, y1, x2, y2 float32, color optionalColor, width float32) {
				p.mark(mark{kind: lineMark, a: geom.XY(x1, y1), b: geom.XY(x2, y2), paint: p.paintOf(color, width)})
			})),
		def("shoal.draw.path(points, color?, width?)", bind.Drawing, "Draws a line through the points {{x, y}, {x, y}, ...}.",
			in3out0(func(points bind.Borrowed[geom.Vec2], color optionalColor, width float32) {
				p.mark(mark{kind: pathMark, points: p.keepPoints(points), paint: p.paintOf(color, width)})
			})),
		def("shoal.draw.polygon(corners, color?, outline?)", bind.Drawing, "Fills the shape with corners {{x, y}, {x, y}, ...}, or draws its outline.",
			in3out0(func(corners bind.Borrowed[geom.Vec2], color optionalColor, outline float32) {
				p.mark(mark{kind: polygonMark, points: p.keepPoints(corners), paint: p.paintOf(color, outline)})
			})),
		def("shoal.draw.text(text: string|number, x, y, style?)", bind.Drawing, "Writes a text, with its top left at a point unless the style has an anchor.",
			in4out0(func(text string, x, y float32, style render.TextStyle) {
				p.mark(mark{kind: writeMark, a: geom.XY(x, y), index: keep(&p.drawing.texts, textMark{text, style})})
			})),
		def("shoal.draw.measure(text: string|number, style?)", outside, "Returns the width and height of a text.",
			in2out2(func(text string, style render.TextStyle) (x, y float32) {
				p.VM.Charge(layoutCost)
				return xy(render.FontsOf(p.world).Measure(text, style))
			})),
		def("shoal.draw.image(image, x, y, options?)", bind.Drawing, "Draws an image, or a part of it, centred on a point as a Sprite is.", in4out1(p.drawImage)),
		def("shoal.draw.nine_slice(image, x, y, width, height, options?)", bind.Drawing,
			"Fills a box with an image whose borders keep their size. With no borders and tile, all of it repeats.", in6out1(p.drawSlices)),
		def("shoal.draw.strip(points, width, options?)", bind.Drawing, "Draws a ribbon through the points, plain or with an image along it.", in3out1(p.drawStrip)),
		def("shoal.draw.mesh(vertices, indices?, options?)", bind.Drawing,
			"Draws triangles. A vertex is {x, y, u, v, color}, with u and v in the image's pixels. Indices name three vertices\n"+
				"for each triangle; with none, the vertices are taken three at a time.", in3out1(p.drawMesh)),
	}, p.drawStateAPI()...)
}

func (p *program) mark(m mark) {
	p.VM.Charge(500)
	p.drawing.add(m)
}

// pointCost is the budget that a point or an index of a shape takes.
const pointCost = 20

func (p *program) keepPoints(points []geom.Vec2) []geom.Vec2 {
	p.VM.Charge(pointCost * len(points))
	return keepAll(&p.drawing.points, points)
}

// paintOf draws in white if no colour is given.
func (p *program) paintOf(color optionalColor, width float32) draw.Paint {
	pen := &p.drawing.pen
	return draw.Paint{Color: color.Or(draw.White), Width: width, Blend: pen.blend, Smooth: pen.smooth}
}

// imageOf returns the image of an id, or for zero nil.
func (p *program) imageOf(id asset.ID) (*draw.Image, error) {
	if id == 0 {
		return nil, nil
	}
	return p.drawing.images.Get(id)
}

func (p *program) drawImage(id asset.ID, x, y float32, o imageOptions) error {
	image, err := p.drawing.images.Get(id)
	if err != nil {
		return err
	}
	if !o.filled { // no options were given
		o = imageOptions{Scale: geom.XY(1, 1), Tint: draw.White}
	}
	src := cmp.Or(o.Src, image.Bounds())
	quad := draw.QuadOf(image, src, geom.RectAround(geom.Vec2{}, src.Size().Mul(o.Scale)))
	quad.Tint = o.Tint
	quad.Blend = cmp.Or(o.Blend, p.drawing.pen.blend)
	quad.Filter = o.Filter
	if o.FlipX {
		quad = quad.FlipX()
	}
	if o.FlipY {
		quad = quad.FlipY()
	}
	quad = quad.Transformed(geom.Rotation(o.Angle).Then(geom.Translation(geom.XY(x, y))))
	p.mark(mark{kind: imageMark, index: keep(&p.drawing.pictures, slicedQuad{quad: quad})})
	return nil
}

func (p *program) drawSlices(id asset.ID, x, y, width, height float32, o sliceOptions) error {
	image, err := p.drawing.images.Get(id)
	if err != nil {
		return err
	}
	quad := draw.QuadOf(image, o.Src, rect(x, y, width, height))
	quad.Tint = cmp.Or(o.Tint, draw.White)
	quad.Blend = p.drawing.pen.blend
	quad.Filter = o.Filter
	slices := draw.Slices{Left: o.Left, Top: o.Top, Right: o.Right, Bottom: o.Bottom, Scale: o.Scale, Tile: o.Tile, Scroll: o.Scroll}
	p.mark(mark{kind: slicesMark, index: keep(&p.drawing.pictures, slicedQuad{quad, slices})})
	return nil
}

func (p *program) drawStrip(points bind.Borrowed[geom.Vec2], width float32, o stripOptions) error {
	image, err := p.imageOf(o.Image)
	if err != nil {
		return err
	}
	d := p.drawing
	if image == nil && d.pen.smooth {
		o.Filter = draw.Smooth
	}
	strip := draw.Strip{
		Image: image, Src: o.Src, Tile: o.Tile, Width: width, Taper: o.Taper,
		Tint: o.Tint, EndTint: o.EndTint, Blend: d.pen.blend, Filter: o.Filter,
	}
	p.mark(mark{kind: stripMark, points: p.keepPoints(points), index: keep(&d.strips, strip)})
	return nil
}

func (p *program) drawMesh(vertices bind.Borrowed[draw.Vertex], indices bind.Borrowed[draw.Index], o meshOptions) error {
	image, err := p.imageOf(o.Image)
	if err != nil {
		return err
	}
	p.VM.Charge(pointCost * (len(vertices) + len(indices)))
	d := p.drawing
	mesh := draw.Mesh{
		Image: image, Vertices: keepAll(&d.vertices, vertices), Indices: keepAll(&d.indices, indices),
		Tint: o.Tint, Blend: d.pen.blend, Filter: o.Filter,
	}
	if err := mesh.Check(); err != nil {
		return err
	}
	p.mark(mark{kind: meshMark, index: keep(&d.meshes, mesh)})
	return nil
}
