package collision

import (
	"slices"

	"github.com/shoal/shoal/geom"
)

// moveFreely is the fast path for a body that has no gravity, and nothing near its
// way: most of a horde, on most ticks. It gives the same bits as moveAndSlide, or else
// reports false and changes nothing. So a change to how a body moves when it meets
// nothing must be made here too; TestFreeMotionGivesTheBitsOfAFullMove compares them.
func (s *Space) moveFreely(b *Body, c *Collider, at, scale, velocity, separation geom.Vec2, seconds float32) (to geom.Vec2, ok bool) {
	if c == nil || b.Gravity != 0 || !(geom.Abs(b.Step) < 1e30) {
		return to, false
	}

	// Move the shape's centre, and round just as moveAndSlide does.
	offset, half, radius := c.measure(scale)
	start := toVec(at).add(toVec(offset))
	motion := toVec(velocity).scale(float64(seconds)).add(toVec(separation))
	moved := start.add(motion).sub(start)
	to = toVec(at).add(moved).toVec2()

	// The margin has the three terms of the slop (see newCastShape), each at least 16
	// times as large. That covers the slop, and the rounding of the box below.
	extent := motion.abs().add(vec{float64(half.X + radius), float64(half.Y + radius)})
	margin := float64((extent.x+extent.y)*0x1p-6) + float64(start.abs().dot(vec{0x1p-17, 0x1p-17})) + 0x1p-14
	// The full move has its own rules for a position near zero, and for a huge one.
	if fromZero := toVec(to).abs(); !(fromZero.x > margin && fromZero.y > margin && margin < 1e25) {
		return to, false
	}

	// Give up if a wall or a solid may be near.
	extent = extent.add(vec{margin, margin})
	box := geom.Rect{Min: start.sub(extent).toVec2(), Max: start.add(extent).toVec2()}
	layer, mask := c.layers()
	filter := queryFilter{layer: layer, mask: mask}
	if s.static.walls.mayOverlap(box, &filter) {
		return to, false
	}
	if len(s.solids.bins) > 0 && s.solids.mayReach(box, &filter) || s.rigid.bodies > 0 && s.rigid.get().mayReach(box, &filter) {
		return to, false
	}

	b.clearResults()
	b.Drop = false
	return to, true
}

// mayReach reports false only if no solid of an index has come near a box in this tick.
func (ix *dynamicIndex) mayReach(box geom.Rect, filter *queryFilter) bool {
	return slices.ContainsFunc(ix.bins, func(b *bin) bool {
		return b.matches(filter) && b.bounds.Overlaps(box.Grow(2*ix.maxMoved))
	})
}
