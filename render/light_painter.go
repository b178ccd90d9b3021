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
	mesh    lightMesh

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
	lp.makeImages()
	// The lamps that need no cell go first, so that they share a draw call.
	for _, soft := range [...]bool{false, true} {
		for i := range lamps {
			p := &lamps[i]
			if p.soft() != soft {
				continue
			}
			if p.NoShadows {
				lp.outline.Reset(p.Radius)
			} else {
				walls.Trace(&lp.outline, p.at, p.Radius, p.reach())
			}
			if soft {
				lp.paintCell(l, p)
			} else {
				l.Values(p.source(l))
				lp.mesh.origin = p.at
				lp.mesh.scale = 1
				lp.mesh.fan(l, p, lp.outline.Sectors, cmp.Or(p.image, lp.falloff), p.tint)
			}
		}
	}
	lp.flush(l)
	l.Recycle(lp.sheet)
	lp.sheet = nil
}

func (p *lamp) isCone() bool { return p.Cone < 2*math.Pi }
func (p *lamp) soft() bool   { return p.isCone() || p.Softness > 0 && !p.NoShadows }

// reach returns the distance past which a shadow cannot be seen. The even fading is below
// 1/255 for the last 3.6% of the radius.
func (p *lamp) reach() float32 {
	if p.image != nil {
		return p.Radius
	}
	return 0.964 * p.Radius
}

// source returns where the lamp is in the pixels of the light map, for normal maps.
func (p *lamp) source(l *draw.List) draw.Values {
	at := l.Current().Point(p.at)
	return draw.Values{X: at.X, Y: at.Y, Z: max(p.Height, 1) / l.Pixel()}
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
	lp.mesh.origin = cell.Min.Add(p.at.Sub(corner).Scale(1 / texel))
	lp.mesh.scale = 1 / texel

	q := draw.QuadOf(lp.sheet, cell, geom.RectAt(corner, cell.Size().Scale(texel)))
	q.Tint = p.tint
	q.Blend = draw.Add
	q.Filter = draw.Smooth
	lp.cells = append(lp.cells, lightCell{q, p.source(l)})

	l.Push()
	l.Target(lp.sheet)
	lp.mesh.fan(l, p, lp.outline.Sectors, cmp.Or(p.image, lp.falloff), draw.White)
	lp.wedges = lp.wedges[:0]
	if p.Softness > 0 {
		lp.wedges = lp.outline.AppendPenumbras(lp.wedges, p.Softness, p.reach())
	}
	for _, w := range lp.wedges {
		lp.mesh.shade(w, p.Radius)
	}
	if p.isCone() {
		lp.mesh.cutCone(p)
	}
	lp.mesh.draw(l, lp.penumbra, draw.Alpha)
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
