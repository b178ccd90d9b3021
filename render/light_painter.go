package render

import (
	"cmp"
	"math"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render/internal/shadow"
)

// lightPainter adds lamps to a light map, with nothing but textured triangles.
//
// A lamp is a fan over its visibility polygon. If its edges are all hard, that goes straight
// on the map. Soft edges are wedges that darken one lamp and no other, so such a lamp is first
// painted in a cell of its own, on a sheet that many share. Either way a few draw calls serve
// hundreds of lamps.
type lightPainter struct {
	lightImages
	outline shadow.Outline
	wedges  []shadow.Wedge
	rim     []geom.Vec2

	sheet   *draw.Image // nil until a cell is needed
	cursor  geom.Vec2   // the corner of the next cell; cells lie in rows
	nextRow float32
	cells   []lightCell // those on the sheet that are not yet on the map
}

type lightCell struct {
	quad   draw.Quad
	values draw.Values
}

const sheetSide = 1024

// paint adds the lamps to the list's target.
func (lp *lightPainter) paint(l *draw.List, lamps []lamp, walls *shadow.Walls) {
	lp.lightImages.make()
	var none shadow.Walls
	// The lamps that need no cell go first, so that they share a draw call.
	for _, soft := range [...]bool{false, true} {
		for i := range lamps {
			p := &lamps[i]
			if p.soft() != soft {
				continue
			}
			if p.NoShadows {
				none.Trace(&lp.outline, p.at, p.Radius)
			} else {
				walls.Trace(&lp.outline, p.at, p.Radius)
			}
			if soft {
				lp.paintCell(l, p)
			} else {
				l.Values(p.source(l))
				lp.fan(l, p, geom.Translation(p.at), p.tint)
			}
		}
	}
	lp.flush(l)
	l.Recycle(lp.sheet)
	lp.sheet = nil
}

func (p *lamp) isCone() bool { return p.Cone > 0 && p.Cone < 2*math.Pi }
func (p *lamp) soft() bool   { return p.isCone() || p.Softness > 0 && !p.NoShadows }

// source returns where the lamp is in the pixels of the light map, for normal maps.
func (p *lamp) source(l *draw.List) draw.Values {
	at := l.Current().Point(p.at)
	return draw.Values{X: at.X, Y: at.Y, Z: max(p.Height, 1) / l.Pixel()}
}

// fan draws what the lamp reaches. Place takes points that are measured from the lamp to the list.
func (lp *lightPainter) fan(l *draw.List, p *lamp, place geom.Transform, tint draw.Color) {
	t := draw.Triangle{Image: cmp.Or(p.image, lp.falloff), Blend: draw.Add, Filter: draw.Smooth}
	half := t.Image.Size().Scale(0.5)
	turn := geom.Transform{X: geom.XY(p.heading.X, -p.heading.Y), Y: geom.XY(p.heading.Y, p.heading.X)}
	src := turn.Then(geom.Scaling(half.Scale(1 / p.Radius))).Then(geom.Translation(half))
	vertex := func(at geom.Vec2, tint draw.Color) draw.Vertex {
		return draw.Vertex{Pos: place.Point(at), Src: src.Point(at), Tint: tint}
	}
	triangle := func(a, b, c draw.Vertex) {
		t.Corners = [3]draw.Vertex{a, b, c}
		l.Triangle(t)
	}

	center := vertex(geom.Vec2{}, tint)
	sectors := lp.outline.Sectors
	before := sectors[len(sectors)-1]
	for i, s := range sectors {
		// Where a neighbour is shorter, this sector gets a corner at its end too. Or the two
		// would round their common side apart, and leave stray pixels along it.
		after := sectors[(i+1)%len(sectors)]
		from, to := vertex(s.From, tint), vertex(s.To, tint)
		nearFrom, nearTo := from, to
		if nearer(before.To, s.From) {
			nearFrom = vertex(before.To, tint)
			triangle(nearFrom, from, to)
		}
		if nearer(after.From, s.To) {
			nearTo = vertex(after.From, tint)
			triangle(nearFrom, to, nearTo)
		}
		triangle(center, nearFrom, nearTo)

		if s.End == shadow.Dark && p.Depth > 0 {
			deepFrom, deepTo := vertex(p.sunk(s.From), draw.Transparent), vertex(p.sunk(s.To), draw.Transparent)
			triangle(from, deepFrom, deepTo)
			triangle(from, deepTo, to)
		}
		before = s
	}
}

func nearer(a, b geom.Vec2) bool { return a.Dot(a) < b.Dot(b) }

// sunk returns where the light that meets a wall at a point dies out, within the lamp's square.
func (p *lamp) sunk(at geom.Vec2) geom.Vec2 {
	return at.Scale(min(1+p.Depth/at.Len(), p.Radius/max(geom.Abs(at.X), geom.Abs(at.Y))))
}

// paintCell paints a lamp on the sheet.
func (lp *lightPainter) paintCell(l *draw.List, p *lamp) {
	// A large lamp whose shadows are soft anyway needs only half of the map's detail.
	const small = 128
	texels := 2 * p.Radius / l.Pixel()
	if p.Softness > 0 && texels > small {
		texels /= 2
	}
	texels = geom.Clamp(texels, 1, sheetSide-2)
	texel := 2 * p.Radius / texels

	// The cell's texels keep their places in the world, so shadows do not crawl as the lamp moves.
	corner := p.bounds().Min.Scale(1 / texel)
	corner = geom.XY(geom.Floor(corner.X), geom.Floor(corner.Y)).Scale(texel)
	side := geom.Floor(texels) + 2
	cell := lp.takeCell(l, side)
	place := geom.Translation(p.at.Sub(corner)).Then(geom.Scaling(geom.XY(1/texel, 1/texel))).Then(geom.Translation(cell.Min))

	q := draw.QuadOf(lp.sheet, cell, geom.RectAt(corner, cell.Size().Scale(texel)))
	q.Tint = p.tint
	q.Blend = draw.Add
	q.Filter = draw.Smooth
	lp.cells = append(lp.cells, lightCell{q, p.source(l)})

	l.Push()
	l.Target(lp.sheet)
	lp.fan(l, p, place, draw.White)
	lp.wedges = lp.wedges[:0]
	if p.Softness > 0 {
		lp.wedges = lp.outline.AppendPenumbras(lp.wedges, p.Softness, p.Radius)
	}
	for _, w := range lp.wedges {
		lp.shade(l, w, p.Radius, place)
	}
	if p.isCone() {
		lp.cutCone(l, p, place)
	}
	l.Pop()
}

// takeCell finds room on the sheet. When that is full, its cells go to the map, and it starts afresh.
func (lp *lightPainter) takeCell(l *draw.List, side float32) geom.Rect {
	if lp.cursor.X+side > sheetSide {
		lp.cursor = geom.XY(0, lp.nextRow)
	}
	if lp.cursor.Y+side > sheetSide {
		lp.flush(l)
	}
	if lp.sheet == nil {
		lp.sheet = l.Scratch(sheetSide, sheetSide)
	}
	if bottom := lp.cursor.Y + side; bottom > lp.nextRow {
		// Clear only the rows that are used.
		l.Push()
		l.Target(lp.sheet)
		l.Clip(geom.Rect{Min: geom.XY(0, lp.nextRow), Max: geom.XY(sheetSide, bottom)})
		l.Clear(draw.Black)
		l.Pop()
		lp.nextRow = bottom
	}
	cell := geom.RectAt(lp.cursor, geom.XY(side, side))
	lp.cursor.X += side
	return cell
}

func (lp *lightPainter) flush(l *draw.List) {
	for _, c := range lp.cells {
		l.Values(c.values)
		l.Quad(c.quad)
	}
	clear(lp.cells)
	lp.cells = lp.cells[:0]
	lp.cursor = geom.Vec2{}
	lp.nextRow = 0
}

// cutCone blacks out what is outside a lamp's beam, and feathers the beam's sides.
func (lp *lightPainter) cutCone(l *draw.List, p *lamp, place geom.Transform) {
	half := p.Cone / 2
	feather := geom.Clamp(half*p.Feather, 0.01, min(half, 2))
	for _, side := range [...]float32{-1, 1} {
		edge := p.heading.Rotate(side * half)
		lp.shade(l, shadow.Wedge{Dark: edge, Bright: p.heading.Rotate(side * (half - feather))}, p.Radius, place)

		behind := shadow.Wedge{Dark: edge, Bright: p.heading.Scale(-1)}
		lp.rim = behind.AppendRim(lp.rim[:0], p.Radius)
		vertex := func(at geom.Vec2) draw.Vertex { return draw.Vertex{Pos: place.Point(at), Tint: draw.Black} }
		for i := range len(lp.rim) - 1 {
			l.Triangle(draw.Triangle{Corners: [3]draw.Vertex{vertex(geom.Vec2{}), vertex(lp.rim[i]), vertex(lp.rim[i+1])}})
		}
	}
}

// shade darkens a wedge, wholly along its dark side and not at all along its bright one.
func (lp *lightPainter) shade(l *draw.List, w shadow.Wedge, radius float32, place geom.Transform) {
	// It starts a little inside the shadow, so that rounding leaves no lit pixel between the two.
	const overlap = 0.02
	wider := w
	wider.Dark = w.Dark.Sub(w.Bright.Sub(w.Dark).Limit(overlap))
	lp.rim = wider.AppendRim(lp.rim[:0], radius)

	// The picture's axes run along the wedge's sides, and it is just large enough.
	along := geom.Transform{X: w.Dark, Y: w.Bright, Origin: w.Apex}.Inverse()
	var reach float32
	for _, at := range lp.rim {
		src := along.Point(at)
		reach = max(reach, src.X, src.Y)
	}
	vertex := func(at geom.Vec2) draw.Vertex {
		src := along.Point(at).Scale((penumbraSide - 1) / reach).Add(geom.XY(0.5, 0.5))
		return draw.Vertex{Pos: place.Point(at), Src: src, Tint: draw.White}
	}
	apex, from := vertex(w.Apex), vertex(lp.rim[0])
	for _, at := range lp.rim[1:] {
		to := vertex(at)
		l.Triangle(draw.Triangle{Image: lp.penumbra, Corners: [3]draw.Vertex{apex, from, to}, Filter: draw.Smooth})
		from = to
	}
}
