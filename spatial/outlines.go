package spatial

import "github.com/shoal/shoal/geom"

// AppendNodes appends the cells that hold points and overlap view, for
// drawing. Points outside the bounds count as in the cells of the border.
func (g *Grid) AppendNodes(dst []geom.Rect, view geom.Rect) []geom.Rect {
	return g.cells.appendOutlines(dst, view)
}

// AppendNodes is [Grid.AppendNodes] for the cells into which the last call
// of [Flock.AppendNeighborhoods] sorted the boids.
func (f *Flock) AppendNodes(dst []geom.Rect, view geom.Rect) []geom.Rect {
	if f.search == nil {
		return dst
	}
	return f.search.cells.appendOutlines(dst, view)
}

func (s *cellSort) appendOutlines(dst []geom.Rect, view geom.Rect) []geom.Rect {
	if len(s.order) == 0 {
		return dst
	}
	size := s.bounds.Size()
	size = geom.Vec2{X: size.X / float32(s.columns), Y: size.Y / float32(s.cells/s.columns)}
	b := s.cellsIn(view)
	for row := b.first; row <= b.last; row += s.columns {
		for cell := row; cell < row+b.width; cell++ {
			if s.starts[cell] == s.starts[cell+1] {
				continue
			}
			corner := geom.Vec2{X: float32(cell % s.columns), Y: float32(cell / s.columns)}.Mul(size)
			if box := geom.RectAt(s.bounds.Min.Add(corner), size); box.Overlaps(view) {
				dst = append(dst, box)
			}
		}
	}
	return dst
}

// AppendNodes appends the squares of the leaves that overlap view, for drawing.
func (t *Quadtree[T]) AppendNodes(dst []geom.Rect, view geom.Rect) []geom.Rect {
	return t.appendOutlines(dst, &t.nodes[quadRoot], view)
}

func (t *Quadtree[T]) appendOutlines(dst []geom.Rect, n *quadNode, view geom.Rect) []geom.Rect {
	square := geom.RectAround(n.center, geom.Vec2{X: n.side, Y: n.side})
	if !square.Overlaps(view) {
		return dst
	}
	children := t.childrenOf(n)
	if children == nil {
		return append(dst, square)
	}
	for i := range children {
		dst = t.appendOutlines(dst, &children[i], view)
	}
	return dst
}
