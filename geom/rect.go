package geom

// Rect is an axis-aligned box. Min is its top left corner.
type Rect struct{ Min, Max Vec2 }

// RectAt returns the box with the given top left corner and size.
func RectAt(corner, size Vec2) Rect { return Rect{corner, corner.Add(size)} }

// RectAround returns the box with the given centre and size.
func RectAround(center, size Vec2) Rect {
	half := size.Scale(0.5)
	return Rect{center.Sub(half), center.Add(half)}
}

// Size returns the width and height of r.
func (r Rect) Size() Vec2 { return r.Max.Sub(r.Min) }

// Center returns the middle of r.
func (r Rect) Center() Vec2 { return r.Min.Add(r.Max).Scale(0.5) }

// Overlaps reports whether each box begins before the other ends, on both axes.
// Touching is not overlapping, and a box with a NaN overlaps nothing.
func (r Rect) Overlaps(s Rect) bool {
	return r.Min.X < s.Max.X && s.Min.X < r.Max.X && r.Min.Y < s.Max.Y && s.Min.Y < r.Max.Y
}

// Contains reports whether p is in r. The top and left edges are inside; the
// bottom and right edges are not.
func (r Rect) Contains(p Vec2) bool {
	return r.Min.X <= p.X && p.X < r.Max.X && r.Min.Y <= p.Y && p.Y < r.Max.Y
}

// Union returns the smallest box that holds r and s.
func (r Rect) Union(s Rect) Rect {
	return Rect{
		Vec2{min(r.Min.X, s.Min.X), min(r.Min.Y, s.Min.Y)},
		Vec2{max(r.Max.X, s.Max.X), max(r.Max.Y, s.Max.Y)},
	}
}

// Move returns r shifted by d.
func (r Rect) Move(d Vec2) Rect { return Rect{r.Min.Add(d), r.Max.Add(d)} }

// Grow returns r with each edge moved outwards by margin.
func (r Rect) Grow(margin float32) Rect {
	m := Vec2{margin, margin}
	return Rect{r.Min.Sub(m), r.Max.Add(m)}
}

// Clamp returns the point of r, edges included, that is nearest to p.
func (r Rect) Clamp(p Vec2) Vec2 {
	return Vec2{Clamp(p.X, r.Min.X, r.Max.X), Clamp(p.Y, r.Min.Y, r.Max.Y)}
}
