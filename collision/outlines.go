package collision

import (
	"iter"

	"github.com/shoal/shoal/geom"
)

// Outlines yields the corners of each piece that touches area and is not one-way. They are
// good until the next, and not to be changed. It writes those of a box in scratch.
func (m *Mesh) Outlines(area geom.Rect, scratch *[4]geom.Vec2) iter.Seq[[]geom.Vec2] {
	return func(yield func([]geom.Vec2) bool) {
		if !m.bounds.Overlaps(area) {
			return
		}
		for i := range m.pieces {
			p := &m.pieces[i]
			if p.oneWay || !p.core.Overlaps(area) {
				continue
			}
			corners := p.corners()
			if corners == nil {
				box := p.core
				*scratch = [4]geom.Vec2{box.Min, {X: box.Max.X, Y: box.Min.Y}, box.Max, {X: box.Min.X, Y: box.Max.Y}}
				corners = scratch[:]
			}
			if !yield(corners) {
				return
			}
		}
	}
}
