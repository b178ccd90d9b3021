package collision

import "github.com/shoal/shoal/geom"

// coast is the move of a body that has no gravity, and nothing near its way: most of
// a horde, on most ticks. It gives the bits that slider.move would, or else reports
// false and changes nothing.
func (s *Space) coast(b *Body, c *Collider, at, scale, velocity, nudge geom.Vec2, seconds float32) (to geom.Vec2, ok bool) {
	if c == nil || b.Gravity != 0 || !(geom.Abs(b.Step) < 1e30) {
		return to, false
	}
	offset, half, radius := c.measure(scale)
	start, d := wide(at).add(wide(offset)), wide(velocity).scale(float64(seconds)).add(wide(nudge))
	to = wide(at).add(start.add(d).sub(start)).narrow()

	// The margin is many times a probe's slop, and the rounding of this box.
	reach := d.abs().add(vec{float64(half.X + radius), float64(half.Y + radius)})
	margin := float64((reach.x+reach.y)*0x1p-6) + float64(start.abs().dot(vec{0x1p-17, 0x1p-17})) + 0x1p-14
	if nearZero := wide(to).abs(); !(nearZero.x > margin && nearZero.y > margin && margin < 1e25) {
		return to, false // slider.store has a rule for the first, and move for the last
	}
	reach = reach.add(vec{margin, margin})
	box := geom.Rect{Min: start.sub(reach).narrow(), Max: start.add(reach).narrow()}
	want := sieve{layer: c.Layer.or(Default), mask: c.Mask.or(All)}
	if s.stills.walls.mayHold(box, &want) {
		return to, false
	}
	for _, bin := range s.solids.bins {
		if bin.suits(&want) && bin.bounds.Overlaps(box.Grow(2*s.solids.mostMoved)) {
			return to, false
		}
	}
	b.forget()
	b.Drop = false
	return to, true
}
