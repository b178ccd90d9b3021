// Package shadow works out what a light reaches. Put shapes in [Walls], and ask it for each
// light's [Outline].
package shadow

import (
	"slices"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/spatial"
)

// Walls is the shapes that stop light. Its zero value is empty. Once it has grown, filling
// it again allocates nothing.
type Walls struct {
	// Each shape's corners lie together, in the order in which its edges that stop a light
	// go clockwise round that light.
	corners []geom.Vec2
	shapes  []shape
	index   spatial.BVH[int32]
	indexed []geom.Rect // what the index has for each shape; it outlasts Reset, since few shapes move
	stale   bool
	near    []int32
}

type shape struct {
	bounds   geom.Rect
	from, to int32 // in corners
	dark     bool
}

// Reset removes every shape.
func (w *Walls) Reset() {
	w.corners = w.corners[:0]
	w.shapes = w.shapes[:0]
	w.stale = true
}

// Add adds a polygon, wound either way, or with two corners a segment. A dark shape stops
// light at its near side, and any other at its far side. One that is outside area, or not
// finite, is left out.
func (w *Walls) Add(corners []geom.Vec2, dark bool, area geom.Rect) {
	if len(corners) < 2 {
		return
	}
	bounds := geom.Rect{Min: corners[0], Max: corners[0]}
	var turn float32
	for i, p := range corners[1:] {
		bounds = bounds.Union(geom.Rect{Min: p, Max: p})
		turn += corners[i].Sub(corners[0]).Cross(p.Sub(corners[0]))
	}
	if turn-turn != 0 || !bounds.Overlaps(area) {
		return
	}
	from := len(w.corners)
	w.corners = append(w.corners, corners...)
	if clockwise := turn > 0; clockwise == dark {
		slices.Reverse(w.corners[from:])
	}
	w.stale = true
	w.shapes = append(w.shapes, shape{bounds, int32(from), int32(len(w.corners)), dark})
}

// reindex brings the index up to date: by a refit while the shapes are as many as they were.
func (w *Walls) reindex() {
	if len(w.indexed) != len(w.shapes) {
		w.index.Reset()
		w.indexed = w.indexed[:0]
	}
	for i := range w.shapes {
		switch bounds := w.shapes[i].bounds; {
		case i == len(w.indexed):
			w.index.Add(bounds, int32(i)) // whose id is i too
			w.indexed = append(w.indexed, bounds)
		case bounds != w.indexed[i]:
			w.index.Move(i, bounds)
			w.indexed[i] = bounds
		}
	}
	w.index.Update()
	w.stale = false
}

// Trace sets o to what a light reaches. A shape that holds the light does not stop it, nor
// does one further off than reach.
func (w *Walls) Trace(o *Outline, light geom.Vec2, radius, reach float32) {
	if w.stale {
		w.reindex()
	}
	w.near = w.index.AppendInCircle(w.near[:0], light, reach)
	o.begin(radius)

	// The nearer shapes go first, so that most of the others are found hidden and change nothing.
	far := w.near[:0]
	for _, i := range w.near {
		s := &w.shapes[i]
		switch distance := s.bounds.DistSq(light); {
		case distance > radius*radius/3:
			far = append(far, i)
		case distance > 0 || !holds(w.corners[s.from:s.to], light):
			w.block(o, s, light)
		}
	}
	for _, i := range far {
		w.block(o, &w.shapes[i], light)
	}
	o.end()
}

func (w *Walls) block(o *Outline, s *shape, light geom.Vec2) {
	corners := w.corners[s.from:s.to]
	by := Lit
	if s.dark {
		by = Dark
	}
	a := corners[len(corners)-1].Sub(light)
	for _, corner := range corners {
		b := corner.Sub(light)
		if a.Cross(b) > 0 {
			o.block(a, b, by)
		}
		a = b
	}
}

// holds reports whether p is inside a polygon, by the even-odd rule.
func holds(corners []geom.Vec2, p geom.Vec2) (inside bool) {
	a := corners[len(corners)-1]
	for _, b := range corners {
		if (a.Y > p.Y) != (b.Y > p.Y) && (a.Sub(p).Cross(b.Sub(p)) > 0) == (b.Y > a.Y) {
			inside = !inside
		}
		a = b
	}
	return inside
}
