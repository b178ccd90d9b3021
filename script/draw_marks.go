package script

import (
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
)

// drawing is what one system has asked to draw in this frame. It is painted later, once for
// each view, when no script may run. It allocates nothing once it has grown.
type drawing struct {
	canvas *render.Canvas
	fonts  *render.Fonts
	images *asset.Cache[*draw.Image]
	screen bool

	marks     []mark
	onTargets []mark // painted once, before any view
	// What marks name by their index.
	points    []geom.Vec2
	vertices  []draw.Vertex
	indices   []draw.Index
	pictures  []slicedQuad
	texts     []textMark
	strips    []draw.Strip
	meshes    []draw.Mesh
	materials []render.Material

	pen  pen
	pens []pen // those that pushes have saved

	painter render.Painter
	prepare func(*draw.List)
}

// pen is the state that applies as marks are made. The rest is the list's, as they are painted.
type pen struct {
	blend    draw.Blend
	smooth   bool
	onTarget bool
	floor    int // how many pens belong to a call under way, and cannot be popped
	masks    int // in force
}

// mark is one call of a script.
type mark struct {
	kind   markKind
	a, b   geom.Vec2
	paint  draw.Paint
	points []geom.Vec2
	index  int
}

type markKind uint8

const (
	rectMark markKind = iota
	circleMark
	lineMark
	pathMark
	polygonMark
	imageMark
	slicesMark
	stripMark
	meshMark
	writeMark
	clearMark

	translateMark
	rotateMark
	scaleMark
	clipMark
	materialMark
	targetMark

	pushMark
	popMark
	// A mask is followed by its shapes and a popMark, and then by what it masks.
	maskMark
	invertedMaskMark
)

type slicedQuad struct {
	quad   draw.Quad
	slices draw.Slices
}

type textMark struct {
	text  string
	style render.TextStyle
}

func newDrawing(s ecs.Scope, screen bool) *drawing {
	d := &drawing{canvas: render.CanvasOf(s), fonts: render.FontsOf(s), screen: screen}
	d.images = render.Images(ecs.ReadResource[asset.Store](s))
	d.painter = func(l *draw.List, _ *render.View) { d.play(l, d.marks) }
	d.prepare = func(l *draw.List) { d.play(l, d.onTargets) }
	return d
}

func emptied[T any](s []T) []T {
	clear(s)
	return s[:0]
}

func (d *drawing) empty() {
	d.marks = d.marks[:0]
	d.onTargets = d.onTargets[:0]
	d.points = d.points[:0]
	d.vertices = d.vertices[:0]
	d.indices = d.indices[:0]
	d.pictures = emptied(d.pictures)
	d.texts = emptied(d.texts)
	d.strips = emptied(d.strips)
	d.meshes = emptied(d.meshes)
	d.materials = emptied(d.materials)
	d.pen = pen{}
	d.pens = d.pens[:0]
}

// begin starts a system's drawing of this frame.
func (d *drawing) begin(layer int16) {
	d.empty()
	d.canvas.Prepare(d.prepare)
	if d.screen {
		d.canvas.Screen(layer, d.painter)
	} else {
		d.canvas.World(layer, d.painter)
	}
}

func (d *drawing) add(m mark) {
	if d.pen.onTarget {
		d.onTargets = append(d.onTargets, m)
	} else {
		d.marks = append(d.marks, m)
	}
}

// keep appends a value to one of a drawing's slices, and returns its index.
func keep[T any](all *[]T, value T) int {
	*all = append(*all, value)
	return len(*all) - 1
}

// keepAll appends values to one of a drawing's slices, and returns their copies.
func keepAll[T any](all *[]T, values []T) []T {
	*all = append(*all, values...)
	return (*all)[len(*all)-len(values):]
}

// play paints marks up to the pop that matches none of their pushes, and returns those after it.
func (d *drawing) play(l *draw.List, marks []mark) []mark {
	for len(marks) > 0 {
		m := &marks[0]
		marks = marks[1:]
		switch m.kind {
		case pushMark:
			l.Push()
			marks = d.play(l, marks)
			l.Pop()
		case popMark:
			return marks
		case maskMark, invertedMaskMark:
			next := func() { marks = d.play(l, marks) }
			l.Masked(m.kind == invertedMaskMark, next, next)
			return marks
		default:
			d.paint(l, m)
		}
	}
	return nil
}

func (d *drawing) paint(l *draw.List, m *mark) {
	switch m.kind {
	case rectMark:
		l.Rect(geom.RectAt(m.a, m.b), m.paint)
	case circleMark:
		l.Circle(m.a, m.b.X, m.paint)
	case lineMark:
		l.Line(m.a, m.b, m.paint)
	case pathMark:
		l.Path(m.points, m.paint)
	case polygonMark:
		l.Polygon(m.points, m.paint)
	case imageMark:
		l.Quad(d.pictures[m.index].quad)
	case slicesMark:
		l.NineSlice(d.pictures[m.index].quad, d.pictures[m.index].slices)
	case stripMark:
		l.Strip(m.points, d.strips[m.index])
	case meshMark:
		l.Mesh(d.meshes[m.index])
	case writeMark:
		d.fonts.Draw(l, d.texts[m.index].text, m.a, d.texts[m.index].style)
	case clearMark:
		l.Clear(m.paint.Color)
	case translateMark:
		l.Transform(geom.Translation(m.a))
	case rotateMark:
		l.Transform(geom.Rotation(m.a.X))
	case scaleMark:
		l.Transform(geom.Scaling(m.a))
	case clipMark:
		l.Clip(geom.RectAt(m.a, m.b))
	case materialMark:
		d.canvas.Shade(l, &d.materials[m.index])
	case targetMark:
		l.Target(d.pictures[m.index].quad.Image)
	}
}
