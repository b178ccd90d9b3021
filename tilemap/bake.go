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

// baker gathers the shapes that collide in part of a map, in the map's pixels. It keeps
// its slices from one use to the next.
type baker struct {
	*Map
	// boxes and oneWayBoxes are axis-aligned.
	boxes, oneWayBoxes []geom.Rect
	// polygons are all other shapes. Their points are slices of points.
	polygons []part
	points   []geom.Vec2

	masks   []mask
	runs    []geom.Rect
	scratch tileChunk
}

// mask marks the wholly solid cells of a region, a bit for each. Layers with the same
// offset share one, so that their cells merge.
type mask struct {
	offset geom.Vec2
	oneWay bool
	rows   [regionSize]uint64
}

func (b *baker) reset(m *Map) {
	b.Map = m
	b.boxes = b.boxes[:0]
	b.oneWayBoxes = b.oneWayBoxes[:0]
	b.polygons = b.polygons[:0]
	b.points = b.points[:0]
	b.masks = b.masks[:0]
}

// merge joins neighbouring boxes. One-way boxes are not stacked: each row can be stood on.
func (b *baker) merge() {
	b.boxes = mergeBoxes(b.boxes, true)
	b.oneWayBoxes = mergeBoxes(b.oneWayBoxes, false)
}

// addShape takes the points from first on as one shape, and moves them by offset.
func (b *baker) addShape(first int, offset geom.Vec2, oneWay bool) {
	points := b.points[first:]
	for i := range points {
		points[i] = points[i].Add(offset)
	}
	box, ok := asBox(points)
	switch {
	case !ok:
		b.polygons = append(b.polygons, part{slices.Clip(points), oneWay})
		return
	case oneWay:
		b.oneWayBoxes = append(b.oneWayBoxes, box)
	default:
		b.boxes = append(b.boxes, box)
	}
	b.points = b.points[:first]
}

// tileParts gathers the collision shapes of a tile that lies at a placement.
func (b *baker) tileParts(t *tile, where placement, offset geom.Vec2, oneWay bool) {
	for _, p := range t.parts {
		first := len(b.points)
		b.points = t.appendPlaced(b.points, p.points, where)
		b.addShape(first, offset, oneWay || p.oneWay)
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

// chunk gathers the tiles that have shapes, and marks the wholly solid cells in a mask.
func (b *baker) chunk(l *layer, chunk *tileChunk, corner image.Point) {
	var marks *mask
	for i, gid := range chunk {
		t := b.cellTile(l, gid)
		if t == nil {
			continue
		}
		x, y := corner.X+i%chunked.Side, corner.Y+i/chunked.Side
		switch s := t.solidity.in(l.solidity); {
		case s.never:
		case len(t.parts) > 0:
			b.tileParts(t, b.cellPlacement(t, gid, x, y), l.Offset, s.oneWay)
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
	// Find the runs of set bits in each row.
	b.runs = b.runs[:0]
	for y, row := range m.rows {
		for row != 0 {
			from := bits.TrailingZeros64(row)
			to := from + bits.TrailingZeros64(^(row >> from))
			row = row >> to << to // clears the run
			b.runs = append(b.runs, geom.Rect{Min: vecOf(image.Pt(from, y)), Max: vecOf(image.Pt(to, y+1))})
		}
	}
	g := &b.Source.Grid
	if g.Orientation == tiled.Isometric {
		// Merge here, in cells: in pixels these blocks are not boxes, and merge would miss them.
		b.runs = mergeBoxes(b.runs, !m.oneWay)
	}
	for _, run := range b.runs {
		x0, y0 := corner.X+int(run.Min.X), corner.Y+int(run.Min.Y)
		x1, y1 := corner.X+int(run.Max.X)-1, corner.Y+int(run.Max.Y)-1
		switch first := len(b.points); g.Orientation {
		case tiled.Orthogonal, tiled.Isometric:
			// Each corner of the block is the same corner of the cell that lies there.
			for i, cell := range [...]image.Point{{x0, y0}, {x1, y0}, {x1, y1}, {x0, y1}} {
				var outline [4]geom.Vec2
				b.points = append(b.points, g.AppendOutline(outline[:0], cell.X, cell.Y)[i])
			}
			b.addShape(first, m.offset, m.oneWay)
		default:
			for x := x0; x <= x1; x++ {
				first = len(b.points)
				b.points = g.AppendOutline(b.points, x, y0)
				b.addShape(first, m.offset, m.oneWay)
			}
		}
	}
}

// scenery resets the baker, and gathers the objects of a map that do not become entities.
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
		b.tileParts(t, b.objectPlacement(o, t), l.Offset, s.oneWay)
	case s.solid:
		for _, p := range appendParts(nil, b.appendOutline(nil, o), o.Shape, s.oneWay) {
			first := len(b.points)
			b.points = append(b.points, p.points...)
			b.addShape(first, l.Offset, p.oneWay)
		}
	}
}
