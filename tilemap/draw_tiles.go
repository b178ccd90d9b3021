package tilemap

import (
	"image"
	"math"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/chunked"
	"github.com/shoal/shoal/tiled"
)

// tileLayer draws the cells whose tiles may reach into the view, in the editor's order.
func (p *painter) tileLayer() {
	g := &p.Source.Grid
	p.chunkAt = image.Pt(math.MaxInt32, 0) // no chunk is there, so the first cell looks its own up
	// corners holds the top left corners of those cells.
	corners := geom.Rect{Min: p.view.Min.Sub(p.tileExtent.Max), Max: p.view.Max.Sub(p.tileExtent.Min)}
	switch g.Orientation {
	case tiled.Orthogonal:
		p.orthogonal(cellsUnder(g, corners, 0).Intersect(p.area))
	case tiled.Isometric:
		p.isometric(corners)
	default:
		p.staggered(cellsUnder(g, corners, 1).Intersect(p.area))
	}
}

// cellsUnder returns the cells from one corner of a box to the other, and a margin.
func cellsUnder(g *tiled.Grid, box geom.Rect, margin int) image.Rectangle {
	x0, y0 := g.CellAt(box.Min)
	x1, y1 := g.CellAt(box.Max)
	return image.Rectangle{Min: image.Pt(x0-margin, y0-margin), Max: image.Pt(x1+1+margin, y1+1+margin)}
}

func (p *painter) orthogonal(cells image.Rectangle) {
	g := &p.Source.Grid
	for row := range cells.Dy() {
		y := cells.Min.Y + row
		if g.Upward {
			y = cells.Max.Y - 1 - row
		}
		// In an empty chunk, x jumps to the chunk's last cell of this row.
		if g.Leftward {
			for x := cells.Max.X - 1; x >= cells.Min.X; x-- {
				if !p.cell(x, y) {
					x &^= chunked.Side - 1
				}
			}
			continue
		}
		for x := cells.Min.X; x < cells.Max.X; x++ {
			if !p.cell(x, y) {
				x |= chunked.Side - 1
			}
		}
	}
}

// isometric goes down the screen's rows, in each of which x+y is constant, and
// along each from the left, by x-y.
func (p *painter) isometric(corners geom.Rect) {
	g := &p.Source.Grid
	lo, hi := p.area.Min, p.area.Max.Sub(image.Pt(1, 1))
	// Measure the box in half cells from cell (0, 0): across is then x-y, and down is x+y.
	corners = corners.Move(g.Cell(0, 0).Min.Scale(-1))
	w, h := float32(g.Width)/2, float32(g.Height)/2
	left, right := floorDiv(corners.Min.X, w), floorDiv(corners.Max.X, w)
	top := max(floorDiv(corners.Min.Y, h), lo.X+lo.Y)
	bottom := min(floorDiv(corners.Max.Y, h), hi.X+hi.Y)
	shift := p.shift
	for sum := top; sum <= bottom; sum++ {
		p.shift = shift.Add(p.rowOffsets[sum&1])
		// The view bounds x, and so do the map's columns and, as y is sum-x, its rows.
		first := max((sum+left)>>1, lo.X, sum-hi.Y)
		last := min((sum+right)>>1, hi.X, sum-lo.Y)
		for x := first; x <= last; x++ {
			p.cell(x, sum-x)
		}
	}
}

func (p *painter) staggered(cells image.Rectangle) {
	g := &p.Source.Grid
	for y := cells.Min.Y; y < cells.Max.Y; y++ {
		if !g.StaggerX {
			for x := cells.Min.X; x < cells.Max.X; x++ {
				p.cell(x, y)
			}
			continue
		}
		// The shifted columns are lower, and so in front of the others.
		for _, lower := range [...]bool{false, true} {
			for x := cells.Min.X; x < cells.Max.X; x++ {
				if g.Shifted(x) == lower {
					p.cell(x, y)
				}
			}
		}
	}
}

// cell draws one cell. It returns false if the cell's whole chunk is empty.
func (p *painter) cell(x, y int) bool {
	at, index := chunked.Locate(x, y)
	if at != p.chunkAt {
		p.chunk = p.edits.chunk(p.layer, at, &p.scratch)
		p.chunkAt = at
	}
	if p.chunk == nil {
		return false
	}
	gid := p.chunk[index]
	if t := p.cellTile(p.layer, gid); t != nil {
		where := p.cellPlacement(t, gid, x, y)
		if where.overlaps(p.view) {
			p.quad(t, where, p.layer.tint)
		}
	}
	return true
}

// cellPlacement returns where the tile of a cell lies, and so its shapes too.
func (m *Map) cellPlacement(t *tile, gid tiled.GID, x, y int) placement {
	where := t.upright
	if gid.Flags() != 0 {
		where = m.flip(where, gid)
	}
	where.pos = where.pos.Add(m.tileCorner(x, y))
	return where
}

// tileCorner returns the top left corner of a cell, on a whole pixel: isometric cells
// of an odd size meet at half ones.
func (m *Map) tileCorner(x, y int) geom.Vec2 {
	g := &m.Source.Grid
	corner := g.Cell(x, y).Min
	if g.Orientation == tiled.Isometric {
		return geom.Vec2{X: geom.Floor(corner.X + float32(g.Width&1)), Y: geom.Floor(corner.Y + 0.5)}
	}
	return corner
}

// overlaps reports whether the box around p overlaps box.
func (p placement) overlaps(box geom.Rect) bool {
	// Compare twice the distance between the centres with the sum of the sizes.
	separation := p.pos.Add(p.pos).Add(p.right).Add(p.down).Sub(box.Min).Sub(box.Max)
	return geom.Abs(separation.X) < geom.Abs(p.right.X)+geom.Abs(p.down.X)+box.Max.X-box.Min.X &&
		geom.Abs(separation.Y) < geom.Abs(p.right.Y)+geom.Abs(p.down.Y)+box.Max.Y-box.Min.Y
}
