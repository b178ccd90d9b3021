package tiled

import (
	"image"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/chunked"
)

// Orientation is the way that a map's cells are laid out.
type Orientation uint8

// The orientations.
const (
	Orthogonal Orientation = iota
	Isometric
	Staggered
	Hexagonal
)

// Grid says where the cells of a map lie, in pixels. Its methods give the same
// bits on every CPU.
type Grid struct {
	Orientation Orientation
	// Width and Height are the size of a cell.
	Width, Height int
	// Leftward and Upward give the order in which an orthogonal map draws its cells.
	Leftward, Upward bool
	// OriginX is the x of the top corner of the cell (0, 0) of an isometric map.
	OriginX int
	// StaggerX says that a staggered or hexagonal map shifts every other column
	// rather than row, and StaggerEven that it shifts the even ones.
	StaggerX, StaggerEven bool
	// Side is the length of a hexagon's two flat sides.
	Side int
}

// Cell returns the box around a cell. A tile stands on its bottom left corner.
func (g *Grid) Cell(x, y int) geom.Rect {
	w, h := g.Width, g.Height
	left, top := int64(x)*int64(w), int64(y)*int64(h)
	switch g.Orientation {
	case Isometric:
		corner := geom.Vec2{
			X: float32(int64(x-y-1)*int64(w)+2*int64(g.OriginX)) / 2,
			Y: float32(int64(x+y)*int64(h)) / 2,
		}
		// The conversions round, so that no CPU fuses the division with a later sum.
		return geom.RectAt(geom.Vec2{X: float32(corner.X), Y: float32(corner.Y)}, geom.Vec2{X: float32(w), Y: float32(h)})
	case Staggered, Hexagonal:
		w, h = w&^1, h&^1 // Tiled rounds these cells down to an even size
		step := g.step()
		left, top = int64(x)*int64(step.X), int64(y)*int64(step.Y)
		if g.StaggerX && g.Shifted(x) {
			top += int64(h / 2)
		} else if !g.StaggerX && g.Shifted(y) {
			left += int64(w / 2)
		}
	}
	return geom.Rect{
		Min: geom.Vec2{X: float32(left), Y: float32(top)},
		Max: geom.Vec2{X: float32(left + int64(w)), Y: float32(top + int64(h))},
	}
}

// Shifted reports whether the given row of a staggered or hexagonal map, or
// with StaggerX the given column, is moved by half a cell.
func (g *Grid) Shifted(index int) bool { return (index&1 == 0) == g.StaggerEven }

// step returns the distance between the columns and between the rows of a
// staggered or hexagonal grid, whose cells have an even size.
func (g *Grid) step() image.Point {
	w, h := g.Width&^1, g.Height&^1
	if g.StaggerX {
		return image.Pt(max((w-g.Side)/2+g.Side, 1), max(h, 1))
	}
	return image.Pt(max(w, 1), max((h-g.Side)/2+g.Side, 1))
}

// AppendOutline appends the corners of a cell, clockwise.
func (g *Grid) AppendOutline(dst []geom.Vec2, x, y int) []geom.Vec2 {
	box := g.Cell(x, y)
	lo, hi := box.Min, box.Max
	mid := box.Center()
	half := float32(float32(g.Side) / 2)
	at := func(x, y float32) geom.Vec2 { return geom.Vec2{X: x, Y: y} }
	switch {
	case g.Orientation == Orthogonal:
		return append(dst, lo, at(hi.X, lo.Y), hi, at(lo.X, hi.Y))
	case g.Side == 0:
		return append(dst, at(mid.X, lo.Y), at(hi.X, mid.Y), at(mid.X, hi.Y), at(lo.X, mid.Y))
	case g.StaggerX:
		return append(dst, at(mid.X-half, lo.Y), at(mid.X+half, lo.Y), at(hi.X, mid.Y),
			at(mid.X+half, hi.Y), at(mid.X-half, hi.Y), at(lo.X, mid.Y))
	}
	return append(dst, at(mid.X, lo.Y), at(hi.X, mid.Y-half), at(hi.X, mid.Y+half),
		at(mid.X, hi.Y), at(lo.X, mid.Y+half), at(lo.X, mid.Y-half))
}

// CellAt returns the cell that holds a point.
func (g *Grid) CellAt(p geom.Vec2) (x, y int) {
	switch g.Orientation {
	case Isometric:
		u, v := (p.X-float32(g.OriginX))/float32(g.Width), p.Y/float32(g.Height)
		return floor(v + u), floor(v - u)
	case Staggered, Hexagonal:
		return g.staggeredAt(p)
	}
	return floor(p.X / float32(g.Width)), floor(p.Y / float32(g.Height))
}

// staggeredAt picks, of the four cells whose boxes may hold p, the one whose
// outline p is deepest inside.
func (g *Grid) staggeredAt(p geom.Vec2) (x, y int) {
	step := g.step()
	x0, y0 := floor(p.X/float32(step.X)), floor(p.Y/float32(step.Y))
	x, y = x0, y0
	var corners [6]geom.Vec2
	var best float32
	for i := range 4 {
		cx, cy := x0-i&1, y0-i>>1
		outline := g.AppendOutline(corners[:0], cx, cy)
		// The smallest cross product with an edge is negative outside the outline.
		depth := float32(maxTileSize)
		for j, a := range outline {
			edge := outline[(j+1)%len(outline)].Sub(a)
			depth = min(depth, edge.Cross(p.Sub(a)))
		}
		if i == 0 || depth > best {
			x, y = cx, cy
			best = depth
		}
	}
	return x, y
}

// floor rounds down. It clamps to a range that is wider than any map, and too narrow to overflow.
func floor(v float32) int {
	return int(geom.Int32(geom.Clamp(geom.Floor(v), -4*chunked.MaxCoordinate, 4*chunked.MaxCoordinate)))
}

// Bounds returns the box around an area of cells.
func (g *Grid) Bounds(area image.Rectangle) geom.Rect {
	if area.Empty() {
		return geom.Rect{}
	}
	lo, hi := area.Min, area.Max.Sub(image.Pt(1, 1))
	box := g.Cell(lo.X, lo.Y)
	// The second cell of a row or a column may stick out further than the corners do.
	second := image.Pt(min(lo.X+1, hi.X), min(lo.Y+1, hi.Y))
	secondLast := image.Pt(max(hi.X-1, lo.X), max(hi.Y-1, lo.Y))
	for _, c := range [...]image.Point{
		hi, {hi.X, lo.Y}, {lo.X, hi.Y},
		second, {lo.X, second.Y}, {second.X, lo.Y},
		secondLast, {hi.X, secondLast.Y}, {secondLast.X, hi.Y},
	} {
		box = box.Union(g.Cell(c.X, c.Y))
	}
	return box
}

// Project turns the coordinates of an object into pixels. Only an isometric
// map changes them: its objects are measured along the slanted axes.
func (g *Grid) Project(p geom.Vec2) geom.Vec2 {
	if g.Orientation != Isometric {
		return p
	}
	return geom.Vec2{
		X: (p.X-p.Y)*float32(g.Width)/float32(2*g.Height) + float32(g.OriginX),
		Y: float32((p.X + p.Y) / 2),
	}
}
