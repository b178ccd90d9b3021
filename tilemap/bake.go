package tilemap

import (
	"image"
	"math/bits"
	"slices"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/chunked"
	"github.com/shoal/shoal/tiled"
)

// Colliders are baked a region at a time, so that a changed tile costs the same
// on a map of any size. A row of a region is one word of bits.
const (
	regionShift  = 2
	regionChunks = 1 << regionShift
	regionSize   = regionChunks * chunked.Side
)

func regionOf(chunk image.Point) image.Point {
	return image.Pt(chunk.X>>regionShift, chunk.Y>>regionShift)
}

// baker gathers the shapes that collide in part of a map, in the map's pixels.
type baker struct {
	*Map
	// boxes and ledges are upright; a ledge is one-way.
	boxes, ledges []geom.Rect
	// others are not, and their points are in points.
	others []part
	points []geom.Vec2

	masks   []mask
	runs    []geom.Rect
	scratch tileChunk
}

// mask marks the wholly solid cells of the layers that are alike.
type mask struct {
	offset geom.Vec2
	oneWay bool
	rows   [regionSize]uint64
}

func (b *baker) reset(m *Map) {
	b.Map, b.boxes, b.ledges, b.others, b.points, b.masks = m, b.boxes[:0], b.ledges[:0], b.others[:0], b.points[:0], b.masks[:0]
}

func (b *baker) merge() {
	b.boxes, b.ledges = mergeBoxes(b.boxes, true), mergeBoxes(b.ledges, false)
}

// keep takes the points from first on as one part.
func (b *baker) keep(first int, offset geom.Vec2, oneWay bool) {
	points := b.points[first:]
	for i := range points {
		points[i] = points[i].Add(offset)
	}
	box, ok := asBox(points)
	switch {
	case !ok:
		b.others = append(b.others, part{slices.Clip(points), oneWay})
		return
	case oneWay:
		b.ledges = append(b.ledges, box)
	default:
		b.boxes = append(b.boxes, box)
	}
	b.points = b.points[:first]
}

func (b *baker) tileParts(t *tile, where patch, offset geom.Vec2, oneWay bool) {
	for _, p := range t.parts {
		first := len(b.points)
		b.points = t.appendPlaced(b.points, p.points, where)
		b.keep(first, offset, oneWay || p.oneWay)
	}
}

// region gathers the tiles of a region.
func (b *baker) region(es edits, region image.Point) {
	for _, l := range b.solidLayers {
		for i := range regionChunks * regionChunks {
			at := region.Mul(regionChunks).Add(image.Pt(i%regionChunks, i/regionChunks))
			if chunk := es.chunk(l, at, &b.scratch); chunk != nil {
				b.chunk(l, chunk, at.Mul(chunked.Side))
			}
		}
	}
	for i := range b.masks {
		b.wholeCells(&b.masks[i], region.Mul(regionSize))
	}
	b.merge()
}

func (b *baker) chunk(l *layer, chunk *tileChunk, corner image.Point) {
	var marks *mask
	for i, gid := range chunk {
		t := b.tile(gid)
		if t == nil {
			continue
		}
		x, y := corner.X+i%chunked.Side, corner.Y+i/chunked.Side
		switch s := t.solidity.in(l.solidity); {
		case s.never:
		case len(t.parts) > 0:
			b.tileParts(t, b.cellPatch(t, gid, x, y), l.Offset, s.oneWay)
		case s.solid:
			if marks == nil || marks.oneWay != s.oneWay {
				marks = b.maskFor(l.Offset, s.oneWay)
			}
			marks.rows[y&(regionSize-1)] |= 1 << (x & (regionSize - 1))
		}
	}
}

func (b *baker) maskFor(offset geom.Vec2, oneWay bool) *mask {
	for i := range b.masks {
		if m := &b.masks[i]; m.offset == offset && m.oneWay == oneWay {
			return m
		}
	}
	b.masks = append(b.masks, mask{offset: offset, oneWay: oneWay})
	return &b.masks[len(b.masks)-1]
}

// wholeCells turns a mask into shapes. Where a block of cells is convex, as on
// orthogonal and isometric maps, it is one shape.
func (b *baker) wholeCells(m *mask, corner image.Point) {
	b.runs = b.runs[:0]
	for y, row := range m.rows {
		for row != 0 {
			from := bits.TrailingZeros64(row)
			to := from + bits.TrailingZeros64(^(row >> from))
			row = row >> to << to
			b.runs = append(b.runs, geom.Rect{Min: vecOf(image.Pt(from, y)), Max: vecOf(image.Pt(to, y+1))})
		}
	}
	g := &b.Source.Grid
	if g.Orientation == tiled.Isometric {
		b.runs = mergeBoxes(b.runs, !m.oneWay)
	}
	for _, run := range b.runs {
		x0, y0, x1, y1 := corner.X+int(run.Min.X), corner.Y+int(run.Min.Y), corner.X+int(run.Max.X)-1, corner.Y+int(run.Max.Y)-1
		switch first := len(b.points); g.Orientation {
		case tiled.Orthogonal, tiled.Isometric:
			for i, cell := range [...]image.Point{{x0, y0}, {x1, y0}, {x1, y1}, {x0, y1}} {
				var outline [4]geom.Vec2
				b.points = append(b.points, g.AppendOutline(outline[:0], cell.X, cell.Y)[i])
			}
			b.keep(first, m.offset, m.oneWay)
		default:
			for x := x0; x <= x1; x++ {
				first, b.points = len(b.points), g.AppendOutline(b.points, x, y0)
				b.keep(first, m.offset, m.oneWay)
			}
		}
	}
}

// scenery gathers, afresh, the objects of a map that do not become entities.
func (b *baker) scenery(m *Map) {
	b.reset(m)
	for i := range m.layers {
		l := &m.layers[i]
		for _, o := range l.Objects {
			if !l.spawns(o) {
				b.object(l, o)
			}
		}
	}
	b.merge()
}

// object gathers an object of a layer, if it collides.
func (b *baker) object(l *layer, o *tiled.Object) {
	s := solidityOf(o.Properties).in(l.solidity)
	switch t := b.tile(o.GID); {
	case s.never:
	case t != nil && len(t.parts) > 0:
		b.tileParts(t, b.objectPatch(o, t), l.Offset, s.oneWay)
	case s.solid:
		for _, p := range appendParts(nil, b.appendOutline(nil, o), o.Shape, s.oneWay) {
			first := len(b.points)
			b.points = append(b.points, p.points...)
			b.keep(first, l.Offset, p.oneWay)
		}
	}
}
